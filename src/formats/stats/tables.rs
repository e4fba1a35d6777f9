//! Laying statistics out as titled tables, which both the text report and the HTML page show.

use serde::Serialize;

use super::{
    group_order::{ListedGroup, in_plan_order, largest_first},
    json::OUTCOMES,
    weaknesses,
};
use crate::{
    analysis::stats::{
        Counts, Example, LEADS, LENGTH_BUCKET, LONGEST_BUCKET, MatchResult, Phase, Plan, PlayerStats, RATING_BUCKET,
        Spread,
    },
    formats::with_commas,
    rules::Ending,
};

/// In the table of final material, leads of this many pawns or more share one row.
const WIDEST_BALANCE: i32 = 9;

/// How a table's values are drawn.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Chart {
    None,
    /// A bar beside each row.
    Bars,
    /// The rows are buckets in order.
    Histogram,
    /// The rows are points in time.
    Line,
    /// Each row has wins, draws and losses.
    Results,
}

#[derive(Serialize)]
pub struct Row {
    pub cells: Vec<String>,
    /// The numbers that the chart draws for this row.
    pub values: Vec<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub examples: Vec<Example>,
}

impl Row {
    pub fn new(cells: Vec<String>, values: Vec<f64>) -> Row {
        Row { cells, values, examples: Vec::new() }
    }
}

#[derive(Serialize)]
pub struct ReportTable {
    pub title: String,
    pub columns: Vec<&'static str>,
    pub chart: Chart,
    pub rows: Vec<Row>,
    /// A remark shown with the title. It may be empty.
    pub note: String,
    /// Whether the rows come in the order that their names have by nature, as the phases of a game do.
    pub is_ordered: bool,
}

impl ReportTable {
    pub fn ordered(self) -> ReportTable {
        ReportTable { is_ordered: true, ..self }
    }

    pub fn noted(self, note: &str) -> ReportTable {
        ReportTable {
            note: if self.note.is_empty() { note.to_owned() } else { format!("{}. {note}", self.note) },
            ..self
        }
    }
}

pub fn table(title: &str, columns: &[&'static str], chart: Chart, rows: impl IntoIterator<Item = Row>) -> ReportTable {
    ReportTable {
        title: title.to_owned(),
        columns: columns.to_vec(),
        chart,
        rows: rows.into_iter().collect(),
        note: String::new(),
        is_ordered: false,
    }
}

pub fn percent(share: Option<f64>) -> String {
    share.filter(|share| share.is_finite()).map_or("–".to_owned(), |share| format!("{:.1}%", 100.0 * share))
}

/// A table of counts, each with its percentage of `total`.
fn shares(
    title: &str,
    columns: [&'static str; 2],
    chart: Chart,
    total: u64,
    counts: impl IntoIterator<Item = (String, u64)>,
) -> ReportTable {
    let row = |(label, count)| {
        Row::new(vec![label, with_commas(count), percent(Some(count as f64 / total as f64))], vec![count as f64])
    };
    table(title, &[columns[0], columns[1], "Share"], chart, counts.into_iter().filter(|_| total > 0).map(row))
}

/// A table with a row for each bucket of `width` numbers. The bucket that starts at `last` has no upper end.
fn histogram(title: &str, columns: [&'static str; 2], spread: &Spread, width: u32, last: u32) -> ReportTable {
    let ends = spread.histogram.first_key_value().zip(spread.histogram.last_key_value());
    let buckets =
        ends.into_iter().flat_map(|((&first, _), (&end, _))| (first..=end.min(1 << 16)).step_by(width as usize));
    let label = |least| if least == last { format!("{least}+") } else { format!("{least}-{}", least + width - 1) };
    let counts = buckets.map(|least| (label(least), spread.histogram.get(&least).copied().unwrap_or(0)));
    ReportTable {
        note: format!("Mean {:.1}", spread.mean().unwrap_or(0.0)),
        ..shares(title, columns, Chart::Histogram, spread.count, counts)
    }
}

/// A table of the wins, draws and losses of the first `top` groups. `whose` says from whose side they are counted.
fn results(title: &str, groups: &[ListedGroup<'_>], top: usize, whose: &str) -> ReportTable {
    let rows = groups.iter().take(top).map(|listed| {
        let group = listed.group;
        let counts = [group.games, group.wins, group.draws, group.losses].map(with_commas);
        let figures = [percent(group.score()), group.performance().map_or("–".to_owned(), |rating| rating.to_string())];
        Row::new(
            [listed.label()].into_iter().chain(counts).chain(figures).collect(),
            [group.wins, group.draws, group.losses].map(|games| games as f64).to_vec(),
        )
    });
    let more = groups
        .len()
        .checked_sub(top)
        .filter(|&more| more > 0)
        .map_or(String::new(), |more| format!("; {} more with --top", with_commas(more as u64)));
    let columns = ["", "Games", "Wins", "Draws", "Losses", "Score", "Performance"];
    ReportTable { note: format!("Wins and losses are {whose}{more}"), ..table(title, &columns, Chart::Results, rows) }
}

fn player(player: &PlayerStats, top: usize) -> Vec<ReportTable> {
    let mut by_colour = player.by_colour.clone();
    by_colour.extend((player.overall.games > 0).then(|| ("all".to_owned(), player.overall.clone())));
    let rating = |(month, ratings): (&String, &Spread)| {
        let mean = ratings.mean().unwrap_or(0.0).round();
        Row::new(vec![month.clone(), mean.to_string(), with_commas(ratings.count)], vec![mean])
    };
    let phases = Phase::NAMES.into_iter().zip(&player.phases).filter_map(|(name, phase)| {
        let counts = [phase.moves, phase.inaccuracies, phase.mistakes, phase.blunders].map(with_commas);
        let accuracy = phase.accuracy()?;
        Some(Row::new(
            [name.to_owned(), percent(Some(accuracy / 100.0))].into_iter().chain(counts).collect(),
            vec![accuracy],
        ))
    });
    let names =
        player.names.iter().filter(|_| player.names.len() > 1).take(top).map(|(name, &games)| (name.clone(), games));
    // Statistics that the first release stored have no families, and would be missing from that table.
    let has_families = player.by_family.values().map(|group| group.games).sum::<u64>() == player.overall.games;
    let openings = if has_families { &player.by_family } else { &player.by_opening };
    let mut tables = vec![
        shares("Names that match", ["", "Games"], Chart::None, player.overall.games, names),
        results("By colour", &largest_first(&by_colour), usize::MAX, "the player's"),
        results("By opening", &largest_first(openings), top, "the player's"),
        results("By speed", &largest_first(&player.by_speed), usize::MAX, "the player's"),
        shares("How games were lost", ["", "Games"], Chart::Bars, player.overall.losses, player.losses.clone())
            .noted("Resignation is inferred where the record gives no other cause"),
        table("Rating over time", &["Month", "Rating", "Games"], Chart::Line, player.ratings.iter().map(rating)),
        table(
            "Accuracy by phase",
            &["", "Accuracy", "Moves", "Inaccuracies", "Mistakes", "Blunders"],
            Chart::Bars,
            phases,
        ),
    ];
    tables.extend(weaknesses::tables(&player.weaknesses, top));
    tables
}

fn engine_match(result: &MatchResult) -> Vec<ReportTable> {
    let with_error = |value: Option<f64>, error: Option<f64>| match (value, error) {
        (Some(value), Some(error)) => format!("{value:.2} ± {error:.2}"),
        (value, _) => value.map_or("–".to_owned(), |value| format!("{value:.2}")),
    };
    let figures = [
        ("Wins, draws, losses", format!("+{} ={} -{}", result.wins, result.draws, result.losses)),
        ("Elo", with_error(result.elo, result.elo_error)),
        ("Normalised Elo", with_error(result.nelo, result.nelo_error)),
        ("Likelihood of superiority", percent(result.los)),
        ("Games without a pair", with_commas(result.unpaired as u64)),
        ("Games of other players", with_commas(result.other_games as u64)),
    ];
    let sprt = result.sprt.iter().flat_map(|sprt| {
        let verdict = match sprt.verdict {
            "continue" => "none yet; more games are needed".to_owned(),
            accepted => format!("{accepted} is accepted"),
        };
        [
            ("SPRT: H0, H1 in normalised Elo", format!("{}, {}", sprt.elo0, sprt.elo1)),
            ("LLR", format!("{:.2} ({:.2}, {:.2})", sprt.llr, sprt.lower, sprt.upper)),
            ("Verdict", verdict),
        ]
    });
    let rows =
        figures.into_iter().chain(sprt).map(|(name, figure)| Row::new(vec![name.to_owned(), figure], Vec::new()));
    let pairs = ["0", "0.5", "1", "1.5", "2"].map(str::to_owned).into_iter().zip(result.pentanomial);
    vec![
        ReportTable {
            note: "Errors are at 95%".to_owned(),
            ..table(&format!("Match: {}", result.players.join(" against ")), &["", ""], Chart::None, rows)
        },
        shares("Pairs by points", ["Points", "Pairs"], Chart::Histogram, result.pentanomial.iter().sum(), pairs),
    ]
}

pub fn title(plan: &Plan) -> String {
    plan.player.as_ref().map_or("Statistics".to_owned(), |name| format!("Report on {name}"))
}

/// The sentences that say whose score a report gives, or that it has nothing to give.
pub fn preface(stats: &Counts, plan: &Plan) -> Vec<String> {
    let player = &stats.player;
    let score = |wins: u64, draws: u64, losses: u64| {
        let share = (wins as f64 + draws as f64 / 2.0) / (wins + draws + losses) as f64;
        let [wins, draws, losses] = [wins, draws, losses].map(with_commas);
        format!("{} (+{wins} ={draws} −{losses})", percent(Some(share)))
    };
    let [white_wins, black_wins, draws, _] = stats.results;
    let whose = match &plan.player {
        _ if stats.games == 0 => {
            return vec!["No game was found that meets the choices, so there is nothing to count.".to_owned()];
        }
        _ if stats.lengths.count == 0 => {
            return vec!["Every game is broken or was skipped, so there is nothing to count.".to_owned()];
        }
        Some(name) => format!(
            "Scores are those of {name}, who scored {}.",
            score(player.overall.wins, player.overall.draws, player.overall.losses)
        ),
        None if plan.keys().contains(&"player") => "Scores are each player's own.".to_owned(),
        None => format!("Scores are White's, who scored {}.", score(white_wins, draws, black_wins)),
    };
    let lacks_scores = plan.player.is_some() && player.phases.iter().all(|phase| phase.moves == 0);
    let advice = "These games have no engine scores. Annotate them with hints to see accuracy and weaknesses.";
    [whose].into_iter().chain(lacks_scores.then(|| advice.to_owned())).collect()
}

/// The totals at the top of a report, each as its name and its number.
pub fn headline(stats: &Counts) -> Vec<(String, String)> {
    let noun = |one, several, count: u64| (if count == 1 { one } else { several }, count);
    let counts = [
        noun("game", "games", stats.games),
        noun("ply", "plies", stats.lengths.sum),
        ("broken", stats.invalid),
        ("skipped", stats.skipped),
    ];
    counts.map(|(name, count)| (name.to_owned(), with_commas(count))).into()
}

/// Every table that has rows. Those that `plan` asks for come before the standard ones.
pub fn all(stats: &Counts, plan: &Plan, top: usize) -> Vec<ReportTable> {
    let valid = stats.lengths.count;
    let plies = stats.lengths.sum;
    let moves = &stats.moves;
    let mut tables =
        if plan.is_match { engine_match(&MatchResult::of(&stats.match_games, plan.sprt)) } else { Vec::new() };
    if let Some(by) = &plan.by {
        let whose = if plan.keys().contains(&"player") || plan.player.is_some() { "the player's" } else { "White's" };
        tables.push(results(
            &format!("By {}", by.replace(',', " and ")),
            &in_plan_order(&stats.groups, plan),
            top,
            whose,
        ));
    }
    tables.extend(player(&stats.player, top));
    let endings = Ending::ALL
        .map(|ending| ending.code().replace('-', " "))
        .into_iter()
        .zip(stats.endings)
        .filter(|&(_, games)| games > 0);
    let kinds = [
        ("captures", moves.captures),
        ("checks", moves.checks),
        ("short castles", moves.castles_short),
        ("long castles", moves.castles_long),
        ("promotions", moves.promotions),
        ("underpromotions", moves.underpromotions),
        ("en passant", moves.en_passant),
    ];
    let balance = |pawns: i32| {
        let games = stats
            .final_material
            .iter()
            .filter(|(balance, _)| i32::clamp(**balance, -WIDEST_BALANCE, WIDEST_BALANCE) == pawns)
            .map(|(_, games)| games)
            .sum();
        let beyond = if pawns == WIDEST_BALANCE {
            " or more"
        } else if pawns == -WIDEST_BALANCE {
            " or less"
        } else {
            ""
        };
        (if pawns == 0 { "0".to_owned() } else { format!("{pawns:+}{beyond}") }, games)
    };
    let leads = LEADS.into_iter().zip(&stats.leads).filter(|(_, lead)| lead.held > 0).map(|(pawns, lead)| {
        let rate = lead.won as f64 / lead.held as f64;
        Row::new(
            vec![format!("+{pawns} or more"), with_commas(lead.held), with_commas(lead.won), percent(Some(rate))],
            vec![rate],
        )
    });
    let standard = [
        shares(
            "Results",
            ["", "Games"],
            Chart::Bars,
            valid,
            OUTCOMES.map(|result| result.to_string()).into_iter().zip(stats.results),
        ),
        shares("Endings on the board", ["", "Games"], Chart::Bars, valid, endings),
        shares("Moves", ["", "Moves"], Chart::Bars, plies, kinds.map(|(name, count)| (name.to_owned(), count))),
        table("Leads in material", &["", "Held", "Won", "Rate"], Chart::Bars, leads),
        histogram("Length", ["Plies", "Games"], &stats.lengths, LENGTH_BUCKET, LONGEST_BUCKET),
        histogram("Ratings", ["Rating", "Players"], &stats.ratings, RATING_BUCKET, u32::MAX),
        shares(
            "Final material",
            ["White's lead", "Games"],
            Chart::Histogram,
            valid,
            (-WIDEST_BALANCE..=WIDEST_BALANCE).map(balance),
        ),
    ];
    tables.extend(standard.map(|table| if plan.player.is_some() { table.noted("Counts both sides") } else { table }));
    tables.retain(|table| !table.rows.is_empty());
    tables
}
