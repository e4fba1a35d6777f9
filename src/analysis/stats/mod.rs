//! Statistics over games. A [`Counter`] adds the games of a chunk to a [`Tally`], and tallies add up to [`Counts`]. A
//! [`Plan`] records which optional statistics were asked for.
//!
//! Everything is a whole-number count or sum, so the counts of separate threads or runs merge to exactly those of a
//! single run.

mod counts;
mod engine_match;
mod group_table;
mod groups;
mod match_games;
mod player;
mod sprt;
mod tally;
mod weaknesses;

use std::collections::BTreeMap;

pub use counts::MoveCounter;
use counts::Moves;
pub use engine_match::{MatchResult, Z_95};
pub use group_table::GroupTable;
pub use groups::{Group, GroupBy, Groups, KEY_SEPARATOR};
pub use player::{Phase, PlayerStats};
use serde::{Deserialize, Serialize};
pub use sprt::Sprt;
pub use tally::Tally;
pub use weaknesses::{CLOCK_BANDS, Example, Weakness, Weaknesses};

use super::{names::NameQuery, side_tags};
use crate::{
    game::{Detail, Game, ValueKinds},
    notation::{pgn::Record, values},
    rules::Color,
};

/// Counts to which those of other games can be added.
pub trait Merge {
    fn merge(&mut self, other: Self);
}

impl Merge for u64 {
    fn merge(&mut self, other: u64) {
        *self = self.saturating_add(other);
    }
}

impl<K: Ord, V: Merge + Default> Merge for BTreeMap<K, V> {
    fn merge(&mut self, other: Self) {
        other.into_iter().for_each(|(key, value)| self.entry(key).or_default().merge(value));
    }
}

impl<T: Merge, const N: usize> Merge for [T; N] {
    fn merge(&mut self, other: Self) {
        self.iter_mut().zip(other).for_each(|(own, other)| own.merge(other));
    }
}

/// Declares a struct that merges field by field, and is stored as JSON under its fields' names.
macro_rules! counters {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
        }

        impl $crate::analysis::stats::Merge for $name {
            fn merge(&mut self, other: $name) {
                $($crate::analysis::stats::Merge::merge(&mut self.$field, other.$field);)*
            }
        }
    };
}
use counters;

counters! {
    /// A histogram of numbers, with their sum. A bucket's key is the least number that it holds.
    Spread {
        count: u64,
        sum: u64,
        histogram: BTreeMap<u32, u64>,
    }
}

impl Spread {
    pub fn mean(&self) -> Option<f64> {
        (self.count > 0).then(|| self.sum as f64 / self.count as f64)
    }
}

counters! {
    /// A lead in material of some size.
    Lead {
        /// How often a side held it.
        held: u64,
        /// How often that side then won.
        won: u64,
    }
}

/// The leads that are counted, in pawns.
pub const LEADS: [i32; 3] = [1, 3, 5];

/// The width of a bucket in the histogram of game lengths, in plies.
pub const LENGTH_BUCKET: u32 = 10;
/// Games of this many plies or more share the last bucket.
pub const LONGEST_BUCKET: u32 = 300;
/// The width of a bucket in the histogram of ratings.
pub const RATING_BUCKET: u32 = 100;

counters! {
    /// All that is counted for a set of games. Invalid and skipped games add only to the first three fields.
    Counts {
        games: u64,
        invalid: u64,
        skipped: u64,
        /// The number of games with each result, in the order of `Outcome`.
        results: [u64; 4],
        /// The number of games with each ending, in the order of `Ending::ALL`.
        endings: [u64; 7],
        moves: Moves,
        lengths: Spread,
        ratings: Spread,
        /// The number of games by White's lead in pawns at the end.
        final_material: BTreeMap<i32, u64>,
        /// One entry for each size in [`LEADS`].
        leads: [Lead; 3],
        groups: Groups,
        player: PlayerStats,
        match_games: match_games::MatchGames,
    }
}

/// What is counted beyond the basics. Only statistics with the same plan can be merged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The name of the key that games are grouped by, or of two with a comma between them.
    pub by: Option<String>,
    /// The player to report on.
    pub player: Option<String>,
    #[serde(rename = "match")]
    pub is_match: bool,
    /// The test of a match. It needs no counts of its own, so it is not stored.
    #[serde(skip)]
    pub sprt: Option<Sprt>,
}

impl Plan {
    /// The names of the keys that games are grouped by.
    pub fn keys(&self) -> Vec<&str> {
        self.by.iter().flat_map(|by| by.split(',')).collect()
    }

    /// Whether it has every setting that `asked` has.
    pub fn has(&self, asked: &Plan) -> bool {
        (asked.by.is_none() || asked.by == self.by)
            && (asked.player.is_none() || asked.player == self.player)
            && (!asked.is_match || self.is_match)
    }
}

/// Adds games to a [`Tally`].
pub struct Counter {
    /// At most two keys.
    pub by: Vec<GroupBy>,
    pub player: Option<NameQuery>,
    pub is_match: bool,
}

impl Counter {
    pub fn plan(&self) -> Plan {
        Plan {
            by: self.by.iter().map(GroupBy::name).reduce(|first, second| format!("{first},{second}")),
            player: self.player.as_ref().map(|query| query.text.clone()),
            is_match: self.is_match,
            sprt: None,
        }
    }

    /// The kinds of value that it parses, such as dates, so that unreadable ones can be warned of.
    pub fn uses(&self) -> ValueKinds {
        let of_player = ValueKinds::DATE | ValueKinds::CLOCK | ValueKinds::TIME_CONTROL | ValueKinds::SCORE;
        let of_groups = self.by.iter().fold(ValueKinds::NONE, |all, key| all | key.uses());
        ValueKinds::RATING | ValueKinds::RESULT | of_groups | of_player.only_if(self.player.is_some())
    }

    /// How much of the game must be kept.
    pub fn detail(&self, record: Record<'_>) -> Detail {
        if self.is_match || self.player.is_some() {
            Detail::Annotations
        } else if self.by.iter().any(|key| key.needs_moves(record)) {
            Detail::Moves
        } else {
            Detail::Tags
        }
    }

    /// Whether [`Counter::count`] needs the game to have its tags. The basics take the two ratings from the record, which
    /// is much quicker, but cannot find one whose name is as irregular as `White Elo`.
    pub fn needs_tags(&self, record: Record<'_>) -> bool {
        !self.by.is_empty() || self.player.is_some() || self.is_match || record.tags.iter().any(|tag| !tag.is_regular)
    }

    /// Adds `game`, which was read from `record` and whose moves have been counted in `moves`, to `tally`.
    pub fn count(&self, game: &Game, record: Record<'_>, moves: &MoveCounter, tally: &mut Tally) {
        let ratings = match self.needs_tags(record) {
            true => Color::ALL.map(|color| rating(game, color)),
            false => side_tags::ratings(record).map(|rating| rating.map(u32::from)),
        };
        tally.add_basics(game, ratings, moves);
        if !game.is_valid() {
            return;
        }
        let is_player = |color: &Color| self.player.iter().any(|query| query.matches(name(game, *color)));
        let side = Color::ALL.into_iter().find(is_player);
        GroupBy::for_each_group(&self.by, game, side, |key, side| tally.groups.add(key).count(game, side));
        if let Some(side) = side {
            tally.counts.player.count(game, side);
        }
        if self.is_match {
            tally.counts.match_games.add(game);
        }
    }
}

fn name(game: &Game, color: Color) -> &str {
    game.tag(color.pick("White", "Black")).map_or("?", str::trim)
}

fn rating(game: &Game, color: Color) -> Option<u32> {
    game.tag(color.pick("WhiteElo", "BlackElo")).and_then(values::rating).map(u32::from)
}
