//! Results by player, opening, year and the other keys that games are grouped by.

use std::{borrow::Cow, collections::BTreeMap, str::FromStr};

use super::{counters, name, rating};
use crate::{
    analysis::Openings,
    game::{Game, ValueKinds},
    notation::{Outcome, ParseError, pgn::Record},
    rules::{Color, Ending},
};

/// The key of games that lack what they are grouped by.
const UNKNOWN: &str = "?";

/// Stands between the two keys of a group, where games are grouped by two. It is ASCII's unit separator.
pub const KEY_SEPARATOR: char = '\u{1f}';

/// How many rating points one group spans, when games are grouped by rating.
const RATING_BAND: u32 = 200;

counters! {
    /// The results of the games that share a key, from one side's point of view.
    Group {
        games: u64,
        wins: u64,
        draws: u64,
        losses: u64,
        /// The decided or drawn games against a rated opponent.
        rated_games: u64,
        /// The score in those games, at 2 for a win and 1 for a draw.
        rated_half_points: u64,
        opponent_rating_sum: u64,
    }
}

pub type Groups = BTreeMap<String, Group>;

/// The rating difference at which `score`, from 0 to 1, is to be expected.
pub fn elo_difference(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

impl Group {
    pub fn count(&mut self, game: &Game, side: Color) {
        self.games += 1;
        let (counter, half_points) = match (game.result(), game.result().winner()) {
            (Outcome::Unknown, _) => return,
            (_, None) => (&mut self.draws, 1),
            (_, Some(winner)) if winner == side => (&mut self.wins, 2),
            _ => (&mut self.losses, 0),
        };
        *counter += 1;
        if let Some(opponent) = rating(game, !side) {
            self.rated_games += 1;
            self.rated_half_points += half_points;
            self.opponent_rating_sum += u64::from(opponent);
        }
    }

    /// The share of the points that was won, from 0 to 1, in the games that have a result.
    pub fn score(&self) -> Option<f64> {
        let [wins, draws, losses] = [self.wins, self.draws, self.losses].map(|games| games as f64);
        Some((wins + draws / 2.0) / (wins + draws + losses)).filter(|score| score.is_finite())
    }

    /// The performance rating: the opponents' mean rating, plus the difference that the score implies, within ±800.
    pub fn performance(&self) -> Option<i64> {
        let games = Some(self.rated_games as f64).filter(|&games| games > 0.0)?;
        let difference = elo_difference(self.rated_half_points as f64 / games / 2.0).clamp(-800.0, 800.0);
        Some((self.opponent_rating_sum as f64 / games + difference).round() as i64)
    }
}

/// What statistics group games by. As text it is the name in lower case, such as `first-move`, or `tag:NAME`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GroupBy {
    /// Each game counts for both its players.
    Player,
    /// The `Opening` tag, or else the name from the built-in catalogue.
    Opening,
    /// The `ECO` tag, or else the code from the built-in catalogue.
    Eco,
    /// The `Event` tag.
    Event,
    /// The year in which the game was played.
    Year,
    /// The year and the month.
    Month,
    /// The pace of the time control.
    Speed,
    /// The players' mean rating, or the opponent's where a player is chosen, in bands of 200.
    Rating,
    /// The ending in the last position, such as checkmate.
    Ending,
    /// The `Termination` tag.
    Termination,
    /// The first move.
    FirstMove,
    /// The tag with this name.
    Tag(String),
    /// The opening's name up to its colon, from the built-in catalogue, whatever the tags say.
    Family,
}

const NAMED: [(&str, GroupBy); 12] = [
    ("player", GroupBy::Player),
    ("opening", GroupBy::Opening),
    ("family", GroupBy::Family),
    ("eco", GroupBy::Eco),
    ("event", GroupBy::Event),
    ("year", GroupBy::Year),
    ("month", GroupBy::Month),
    ("speed", GroupBy::Speed),
    ("rating", GroupBy::Rating),
    ("ending", GroupBy::Ending),
    ("termination", GroupBy::Termination),
    ("first-move", GroupBy::FirstMove),
];

impl FromStr for GroupBy {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<GroupBy, ParseError> {
        let tag = text.strip_prefix("tag:").filter(|name| !name.is_empty()).map(|name| GroupBy::Tag(name.to_owned()));
        let named = || NAMED.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|(_, key)| key);
        tag.or_else(named)
            .ok_or_else(|| ParseError::new(format!("a key is {} or tag:NAME", NAMED.map(|(name, _)| name).join(", "))))
    }
}

fn is_given(value: &str) -> bool {
    !matches!(value.trim(), "" | UNKNOWN)
}

impl GroupBy {
    /// The text that stands for it, such as `year` or `tag:Site`.
    pub fn name(&self) -> String {
        match self {
            GroupBy::Tag(name) => format!("tag:{name}"),
            key => NAMED.into_iter().find(|(_, named)| named == key).map_or("", |(name, _)| name).to_owned(),
        }
    }

    /// Whether its groups read best in the order of their keys, rather than the largest first.
    pub(crate) fn is_ordered(&self) -> bool {
        matches!(self, GroupBy::Year | GroupBy::Month | GroupBy::Rating)
    }

    /// Whether the game's group follows from its moves, and not from its tags.
    pub(crate) fn needs_moves(&self, record: Record<'_>) -> bool {
        match self {
            GroupBy::Opening => !record.tag("Opening").is_some_and(|name| is_given(&name)),
            GroupBy::Eco => !record.tag("ECO").is_some_and(|code| is_given(&code)),
            key => matches!(key, GroupBy::FirstMove | GroupBy::Family),
        }
    }

    /// Calls `add` with the key of each group that `keys` put the game in, and the side that its result is seen from
    /// there. That is each player's where they are a key, or `side`, the chosen player's, or else White's.
    pub(crate) fn for_each_group(keys: &[GroupBy], game: &Game, side: Option<Color>, mut add: impl FnMut(&str, Color)) {
        let mut add_side = |side: Option<Color>| {
            let color = side.unwrap_or(Color::White);
            let value = |key: &GroupBy| match key {
                GroupBy::Player => name(game, color).into(),
                key => key.value(game, side).unwrap_or(UNKNOWN.into()),
            };
            match keys {
                [] => {}
                [key] => add(&value(key), color),
                [first, second, ..] => {
                    add(&format!("{}{KEY_SEPARATOR}{}", value(first).replace(KEY_SEPARATOR, " "), value(second)), color)
                }
            }
        };
        if keys.contains(&GroupBy::Player) {
            Color::ALL.map(Some).into_iter().for_each(add_side)
        } else {
            add_side(side)
        }
    }

    /// The kinds of value that it parses, such as dates, so that unreadable ones can be warned of.
    pub(crate) fn uses(&self) -> ValueKinds {
        match self {
            GroupBy::Year | GroupBy::Month => ValueKinds::DATE,
            GroupBy::Speed => ValueKinds::TIME_CONTROL,
            GroupBy::Rating => ValueKinds::RATING,
            _ => ValueKinds::NONE,
        }
    }

    /// The key of the game's group. `side` is the chosen player's, if any. `Player` gives `None`, since a game belongs
    /// to the groups of both its players.
    pub(crate) fn value<'a>(&self, game: &'a Game, side: Option<Color>) -> Option<Cow<'a, str>> {
        let tag = |name| game.tag(name).filter(|value| is_given(value)).map(|value| Cow::from(value.trim()));
        let date = |length| game.date()?.iso().get(..length).map(|part| part.to_owned().into());
        match self {
            GroupBy::Player => None,
            GroupBy::Opening => tag("Opening").or_else(|| Some(Openings::shared().of(game)?.name.as_str().into())),
            GroupBy::Eco => tag("ECO").or_else(|| Some(Openings::shared().of(game)?.eco.as_str().into())),
            GroupBy::Family => Some(Openings::shared().of(game)?.family().into()),
            GroupBy::Event => tag("Event"),
            GroupBy::Year => date(4),
            GroupBy::Month => date(7),
            GroupBy::Speed => game.speed().map(Cow::from),
            GroupBy::Rating => {
                let mean = || Some((rating(game, Color::White)? + rating(game, Color::Black)?) / 2);
                let least = side.map_or_else(mean, |side| rating(game, !side))? / RATING_BAND * RATING_BAND;
                Some(format!("{least}-{}", least + RATING_BAND - 1).into())
            }
            GroupBy::Ending => Some(game.ending().map_or("none", Ending::code).into()),
            GroupBy::Termination => tag("Termination"),
            GroupBy::FirstMove => Some(game.start()?.san(game.moves().next()?).into()),
            GroupBy::Tag(name) => tag(name),
        }
    }
}
