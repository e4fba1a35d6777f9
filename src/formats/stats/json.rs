//! Writing statistics as JSON, and reading them back to be merged.
//!
//! The JSON has the *figures*, such as means and scores, which are for people and scripts. It also has the raw `counts`
//! that they come from, which are what `stats --merge` adds up.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{
    group_order::{ListedGroup, in_plan_order, largest_first},
    weaknesses,
};
use crate::{
    analysis::stats::{Counts, Group, Groups, LEADS, MatchResult, Phase, Plan, PlayerStats, Spread},
    notation::Outcome,
    rules::Ending,
};

/// The version of the stored counts. A count that older files lack starts at nothing. Any other change to their
/// shape needs a new version, and a way to read the old.
const VERSION: u32 = 1;

pub const OUTCOMES: [Outcome; 4] = [Outcome::WhiteWins, Outcome::BlackWins, Outcome::Draw, Outcome::Unknown];

fn rounded(number: Option<f64>, places: i32) -> Option<f64> {
    number.map(|number| (number * 10_f64.powi(places)).round() / 10_f64.powi(places))
}

fn group(key: &str, group: &Group) -> Value {
    let Group { games, wins, draws, losses, .. } = group;
    json!({"key": key, "games": games, "wins": wins, "draws": draws, "losses": losses, "score": group.score(), "performance": group.performance()})
}

fn listed_group(listed: &ListedGroup<'_>) -> Value {
    let mut json = group(&listed.label(), listed.group);
    if listed.second_key.is_some() {
        json["keys"] = listed.keys().collect();
    }
    json
}

fn groups(groups: &Groups) -> Value {
    largest_first(groups).iter().map(listed_group).collect()
}

fn object<K: ToString>(members: impl IntoIterator<Item = (K, Value)>) -> Value {
    members.into_iter().map(|(key, value)| (key.to_string(), value)).collect::<Map<_, _>>().into()
}

fn spread(spread: &Spread) -> Value {
    json!({"count": spread.count, "mean": rounded(spread.mean(), 2), "histogram": spread.histogram})
}

fn player(player: &PlayerStats, name: &str) -> Value {
    let phase = |it: &Phase| json!({"moves": it.moves, "accuracy": rounded(it.accuracy(), 1), "inaccuracies": it.inaccuracies, "mistakes": it.mistakes, "blunders": it.blunders});
    json!({
        "names": player.names,
        "overall": group(name, &player.overall),
        "by_colour": groups(&player.by_colour),
        "by_opening": groups(&player.by_opening),
        "by_family": groups(&player.by_family),
        "by_speed": groups(&player.by_speed),
        "losses": player.losses,
        "rating": object(player.ratings.iter().map(|(month, ratings)| (month, json!(rounded(ratings.mean(), 0))))),
        "phases": object(Phase::NAMES.into_iter().zip(player.phases.iter().map(phase))),
        "weaknesses": weaknesses::figures(&player.weaknesses),
    })
}

/// The figures without the groups, which may be too many to copy into a JSON value.
fn basics(stats: &Counts, plan: &Plan) -> Value {
    let leads = stats.leads.iter().map(|lead| json!({"held": lead.held, "won": lead.won, "rate": rounded(Some(lead.won as f64 / lead.held as f64), 4)}));
    let mut figures = json!({
        "version": VERSION,
        "games": stats.games,
        "invalid": stats.invalid,
        "skipped": stats.skipped,
        "plies": stats.lengths.sum,
        "results": object(OUTCOMES.into_iter().zip(stats.results.map(Value::from))),
        "endings": object(Ending::ALL.map(Ending::code).into_iter().zip(stats.endings.map(Value::from)).filter(|(_, games)| games != 0)),
        "moves": stats.moves,
        "lengths": spread(&stats.lengths),
        "ratings": spread(&stats.ratings),
        "material": {"final": stats.final_material, "leads": object(LEADS.into_iter().zip(leads))},
    });
    if let Some(name) = &plan.player {
        figures["player"] = player(&stats.player, name);
    }
    if plan.is_match {
        figures["match"] = json!(MatchResult::of(&stats.match_games, plan.sprt));
    }
    figures
}

/// All the figures, as one JSON value.
pub fn figures(stats: &Counts, plan: &Plan) -> Value {
    let mut figures = basics(stats, plan);
    figures["groups"] = in_plan_order(&stats.groups, plan).iter().map(listed_group).collect();
    figures
}

/// Writes the figures, the plan and the counts as one line of JSON.
pub fn write(stats: &Counts, plan: &Plan, out: &mut impl std::io::Write) -> std::io::Result<()> {
    let basics = basics(stats, plan).to_string();
    // The closing brace is left off, so that the large parts can be streamed into the same object.
    write!(out, "{},\"groups\":[", &basics[..basics.len() - 1])?;
    for (index, listed) in in_plan_order(&stats.groups, plan).iter().enumerate() {
        write!(out, "{}{}", if index > 0 { "," } else { "" }, listed_group(listed))?;
    }
    write!(out, "],\"plan\":{},\"counts\":", json!(plan))?;
    serde_json::to_writer(&mut *out, stats)?;
    out.write_all(b"}\n")
}

/// Reads what [`write()`] wrote. `text` may hold several such outputs, one after another.
pub fn read(text: &str) -> Result<Vec<(Plan, Counts)>, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    #[derive(Deserialize)]
    struct Stored {
        plan: Plan,
        counts: Counts,
    }
    let refuse = |cause: serde_json::Error| format!("it is not statistics in the JSON that stats writes ({cause})");
    for stored in serde_json::Deserializer::from_str(text).into_iter::<Versioned>() {
        let version = stored.map_err(refuse)?.version;
        if version > VERSION {
            return Err(format!("it is in format version {version}, which needs a newer pgnkit"));
        }
    }
    let all: Vec<Stored> =
        serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>().map_err(refuse)?;
    if all.is_empty() {
        Err("it is empty".to_owned())
    } else {
        Ok(all.into_iter().map(|stored| (stored.plan, stored.counts)).collect())
    }
}
