//! Translating the values in Lichess's and Chess.com's game records into PGN's tags and comment commands.

use serde_json::Value;

use crate::{
    notation::{Outcome, clock::clock_command, score::Score, values::Date},
    rules::Color,
};

/// For a Lichess status: the `Termination` tag of Lichess's own PGN, and whether a game with no winner is drawn.
pub fn termination(status: &str) -> Option<(&'static str, bool)> {
    Some(match status.to_ascii_lowercase().replace(' ', "").as_str() {
        "created" | "started" => ("Unterminated", false),
        "aborted" | "nostart" => ("Abandoned", false),
        "timeout" | "outoftime" => ("Time forfeit", true),
        "mate" | "resign" => ("Normal", false),
        "draw" | "stalemate" | "variantend" => ("Normal", true),
        "insufficientmaterialclaim" => ("Insufficient material", true),
        "cheat" => ("Rules infraction", false),
        "unknownfinish" => ("Unknown", false),
        _ => return None,
    })
}

/// The result that a `winner` field gives, other than by a player's name.
pub fn result_of_winner(winner: &str) -> Option<Outcome> {
    match winner.to_ascii_lowercase().as_str() {
        "white" | "w" => Some(Outcome::WhiteWins),
        "black" | "b" => Some(Outcome::BlackWins),
        "draw" => Some(Outcome::Draw),
        _ => None,
    }
}

/// The game's result, from Chess.com's `word` for how it ended for `side`. The many words for a loss give `None`, since
/// the other side then has `win`.
pub fn result_of_side(side: Color, word: &str) -> Option<Outcome> {
    match word {
        "win" => Some(side.pick(Outcome::WhiteWins, Outcome::BlackWins)),
        "agreed" | "repetition" | "stalemate" | "insufficient" | "50move" | "timevsinsufficient" => Some(Outcome::Draw),
        _ => None,
    }
}

/// Whether a `rules` field names a variant. It may also be plain chess, or a user's own field.
pub fn is_variant(rules: &str) -> bool {
    #[rustfmt::skip]
    const VARIANTS: [&str; 10] = [
        "chess960", "bughouse", "kingofthehill", "threecheck", "crazyhouse", "oddschess", "atomic", "antichess", "horde",
        "racingkings",
    ];
    VARIANTS.iter().any(|variant| variant.eq_ignore_ascii_case(rules))
}

/// The date of a timestamp, and its time of day in UTC if that is exact. It is not if a spreadsheet has rounded the
/// number, as in `1.50421E+12`.
pub fn date_and_time(timestamp: &str) -> Option<(Date, Option<String>)> {
    let Some(number) = timestamp.replace(',', ".").parse::<f64>().ok().filter(|number| (1e8..1e14).contains(number))
    else {
        let utc_time =
            timestamp.strip_suffix('Z').and_then(|text| text.split_once('T')).map(|(_, time)| time.to_owned());
        return Date::read(timestamp).filter(|_| timestamp.len() >= 10).map(|date| (date, utc_time));
    };
    // The unit is told by size: 1e11 seconds would be in the year 5138, and 1e11 milliseconds in 1973.
    let seconds = if number < 1e11 { number } else { number / 1000.0 } as u64;
    let time = format!("{:02}:{:02}:{:02}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    Some((Date::after_epoch(seconds / 86_400), (!timestamp.contains(['e', 'E'])).then_some(time)))
}

/// The `[%clk]` command for an item of Lichess's `clocks`.
pub fn clock(item: &Value) -> Option<String> {
    item.as_f64().filter(|centiseconds| (0.0..1e12).contains(centiseconds)).map(|it| clock_command(it as u64))
}

/// The `[%eval]` command for an item of Lichess's `analysis`.
pub fn evaluation(item: &Value) -> Option<String> {
    let number = |name| Some(item.get(name)?.as_f64()? as i32);
    let score = number("mate").map(Score::Mate).or(number("eval").map(Score::Centipawns))?;
    Some(format!("[%eval {score}]"))
}
