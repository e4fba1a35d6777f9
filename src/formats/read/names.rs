//! What the name of a table's column or a JSON object's member means. Both are called *fields*.
//!
//! Names are compared *folded*, without case or separators: `White Elo`, `WhiteElo` and `white_elo` are one name. A
//! field inside an object goes by its path, so Lichess's `players.white.rating` is the same in its own JSON and in a
//! table that was flattened from it.

use crate::{
    notation::{is_space, pgn},
    rules::Color::{self, Black, White},
};

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// The moves. Where a record has several such fields, the one with the lowest rank is read, since it holds the
    /// most.
    Moves { rank: u8 },
    /// This standard tag.
    Tag(&'static str),
    /// Another program's name for this standard tag.
    Alias(&'static str),
    /// The start position, or the current one if the record gives its start in another way.
    Fen,
    /// Seconds or milliseconds since 1970, or a date and time as text.
    Timestamp,
    /// `white`, `black`, `draw` or a player's name.
    Winner,
    /// Lichess's word for how the game ended.
    Status,
    /// Chess.com's word for how the game ended for one side.
    SideResult(Color),
    /// Chess.com's name of the variant.
    Rules,
    /// A time control whose base is in minutes.
    MinutesControl,
    /// The seconds that each side starts with.
    ClockBase,
    /// The seconds that are added for each move.
    ClockIncrement,
    /// The days allowed for each move of a correspondence game.
    DaysPerMove,
    /// The level of Lichess's computer player, which stands in for that side's name.
    ComputerLevel(Color),
    /// A list with the clock after each move, in hundredths of a second.
    Clocks,
    /// A list with the score after each move.
    Analysis,
    /// A value that follows from the game, and so need not be kept.
    Derived,
    /// Like `Derived` if the value is a number. Otherwise it is the user's own field.
    DerivedNumber,
    /// The game table's mark of a broken game, which it has only as far as that could be replayed.
    Error,
    /// A word such as `blitz`, which need not be kept if the record has a time control.
    Speed,
    /// An object whose fields are read as the record's own.
    Object,
    /// Anything else. A plain value becomes a tag of the field's name.
    Other,
}

/// A table or a JSON object with any of these fields is taken to hold games.
pub const GAME_FIELDS: [&str; 8] = ["pgn", "movetext", "moves", "san", "uci", "fen", "startfen", "initialfen"];

/// `name` in lower case, without spaces, underscores or dots.
pub fn folded(name: &str) -> String {
    name.chars().filter(|&c| !is_space(c) && c != '_' && c != '.').flat_map(char::to_lowercase).collect()
}

pub fn meaning(name: &str) -> Meaning {
    let key = folded(name);
    match key.as_str() {
        "pgn" => Meaning::Moves { rank: 0 },
        "movetext" => Meaning::Moves { rank: 1 },
        "moves" => Meaning::Moves { rank: 2 },
        "san" => Meaning::Moves { rank: 3 },
        "uci" => Meaning::Moves { rank: 4 },
        "fen" => Meaning::Fen,
        "startfen" => Meaning::Tag("FEN"),
        "initialfen" | "initialsetup" => Meaning::Alias("FEN"),
        "openingeco" | "openingcode" | "ecocode" => Meaning::Alias("ECO"),
        "openingname" => Meaning::Alias("Opening"),
        "createdat" | "starttime" | "endtime" | "timestamp" => Meaning::Timestamp,
        "winner" => Meaning::Winner,
        "status" | "statusname" | "victorystatus" => Meaning::Status,
        "rules" | "variantkey" => Meaning::Rules,
        "incrementcode" => Meaning::MinutesControl,
        "clockinitial" => Meaning::ClockBase,
        "clockincrement" => Meaning::ClockIncrement,
        "daysperturn" => Meaning::DaysPerMove,
        "clocks" => Meaning::Clocks,
        "analysis" => Meaning::Analysis,
        "file" | "ending" | "finalfen" => Meaning::Derived,
        "error" => Meaning::Error,
        "game" | "plies" | "material" | "timebase" | "timeincrement" | "whiteacpl" | "blackacpl" => {
            Meaning::DerivedNumber
        }
        "clocktotaltime" => Meaning::DerivedNumber,
        "speed" => Meaning::Speed,
        "players" | "clock" | "accuracies" | "division" => Meaning::Object,
        "accuracieswhite" => Meaning::Alias("WhiteAccuracy"),
        "accuraciesblack" => Meaning::Alias("BlackAccuracy"),
        _ => match pgn::KNOWN_TAGS.into_iter().find(|known| known.eq_ignore_ascii_case(&key)) {
            Some(known) => Meaning::Tag(known),
            None => of_one_side(&key).unwrap_or(Meaning::Other),
        },
    }
}

/// The meaning of a name such as `whiterating` or `playersblackusername`.
fn of_one_side(key: &str) -> Option<Meaning> {
    let key = key.strip_prefix("players").unwrap_or(key);
    let (side, rest) =
        key.strip_prefix("white").map(|rest| (White, rest)).or(key.strip_prefix("black").map(|rest| (Black, rest)))?;
    let alias = |white, black| Meaning::Alias(side.pick(white, black));
    Some(match rest {
        "" | "user" | "analysis" => Meaning::Object,
        "name" | "username" | "player" | "id" | "userid" => alias("White", "Black"),
        "rating" => alias("WhiteElo", "BlackElo"),
        "ratingdiff" => alias("WhiteRatingDiff", "BlackRatingDiff"),
        "title" | "usertitle" => alias("WhiteTitle", "BlackTitle"),
        "team" => alias("WhiteTeam", "BlackTeam"),
        "berserk" => alias("WhiteBerserk", "BlackBerserk"),
        "ailevel" => Meaning::ComputerLevel(side),
        "result" => Meaning::SideResult(side),
        _ => return None,
    })
}

/// Whether an object under this name has fields that are read as the record's own.
pub fn is_flattened(meaning: Meaning) -> bool {
    matches!(meaning, Meaning::Object | Meaning::Status | Meaning::Tag("White" | "Black" | "Opening" | "Variant"))
}

/// Whether the field is an id, such as `white_id`. It is used as the player's name only if no other field gives one.
pub fn is_last_resort(name: &str) -> bool {
    name.get(name.len().saturating_sub(2)..).is_some_and(|end| end.eq_ignore_ascii_case("id"))
}
