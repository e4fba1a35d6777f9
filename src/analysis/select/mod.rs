//! Choosing games: first by their tags, and then, for those that are left, by their moves.
//!
//! A game is looked at as it was played, and with `either_colour` also *mirrored*: with the colours swapped and the board
//! turned over. It must meet all the criteria in one of those two views.

mod by_moves;
mod by_tags;
pub mod criteria;
pub mod expression;
mod misses;
mod move_watcher;
mod name_search;
mod random;

use criteria::{EcoRange, Pieces, PositionTest, Shard, Speed, TagTest};
use expression::{GameTest, MoveTest, Program};
pub use misses::{Miss, Misses};
pub use move_watcher::MoveWatcher;
pub use random::game_hash;

use super::{dedupe::KnownGames, names::NameQuery};
use crate::{
    game::{Detail, ValueKinds},
    notation::{Outcome, values::Date},
    rules::{Color, Ending},
};

/// Which games a [`Batch`](crate::Batch) chooses. A game must meet every field that is set. The default chooses all.
///
/// ```
/// use pgnkit::{Batch, Ending, Selection};
///
/// let mut selection = Selection::default();
/// selection.players.push("morphy".parse()?);
/// selection.endings.push(Ending::Checkmate);
/// assert_eq!(Batch::new(["testdata/sample.pgn"]).select(selection).validate(|_| {})?.games, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Each of these plays, with either colour.
    pub players: Vec<NameQuery>,
    /// The player with White.
    pub white: Option<NameQuery>,
    /// The player with Black.
    pub black: Option<NameQuery>,
    /// The result is one of these.
    pub results: Vec<Outcome>,
    /// Both players are rated at least this.
    pub min_elo: Option<u16>,
    /// Both players are rated at most this.
    pub max_elo: Option<u16>,
    /// Played on or after this day, month or year.
    pub since: Option<Date>,
    /// Played on or before this day, month or year.
    pub until: Option<Date>,
    /// The `ECO` tag is in one of these ranges.
    pub eco: Vec<EcoRange>,
    /// The time control has one of these paces.
    pub speeds: Vec<Speed>,
    /// The tags pass each of these tests.
    pub tags: Vec<TagTest>,
    /// The main line has at least this many plies.
    pub min_plies: Option<u32>,
    /// The main line has at most this many plies.
    pub max_plies: Option<u32>,
    /// The last position is one of these endings.
    pub endings: Vec<Ending>,
    /// The main line reaches this position.
    pub position: Option<PositionTest>,
    /// The main line reaches this material.
    pub pieces: Option<Pieces>,
    /// Some main-line move has an engine's score.
    pub has_eval: bool,
    /// The game replays without an error.
    pub is_valid: bool,
    /// About this share of the games, from 0 to 1. They are the same ones on any machine.
    pub sample: Option<f64>,
    /// The seed for `sample` and for `random` in expressions. Another seed picks other games.
    pub sample_seed: u64,
    /// Only the first so many games that are chosen.
    pub limit: Option<u64>,
    /// One share of the games, for one of several machines that each read all the input.
    pub shard: Option<Shard>,
    /// One share of each file's bytes, so that a machine need not read or unpack the rest. It takes PGN that is plain or
    /// in many frames; any other file is shared out as by `shard`. The games and lines of a share are counted from its
    /// own start, and so its file is named like `games.pgn#2of8`.
    pub byte_shard: Option<Shard>,
    /// The game meets each of these expressions.
    pub game_tests: Vec<GameTest>,
    /// Each of these expressions is met by some main-line move. Where a run writes moves or positions, it writes only
    /// those that meet one of them.
    pub move_tests: Vec<MoveTest>,
    /// The main line reaches this position too. [`PositionTest::after`] makes it from moves.
    pub line: Option<PositionTest>,
    /// `position`, `line`, `pieces` and `move_tests` are looked for in the variations too.
    pub variations: bool,
    /// A game is also chosen if it meets the criteria with the colours swapped and the board turned over.
    pub either_colour: bool,
    /// The games that would not be chosen are chosen instead. `limit` and the shards still apply afterwards.
    pub invert: bool,
    /// The game is no duplicate of one of these.
    pub new_to: Option<KnownGames>,
}

/// A pair of bounds in a [`Selection`] that no game can lie between.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EmptyRange {
    /// `min_elo` is above `max_elo`.
    #[error("the least rating is above the greatest")]
    Elo,
    /// `min_plies` is above `max_plies`.
    #[error("the least number of plies is above the greatest")]
    Plies,
    /// `since` is after `until`.
    #[error("the first date is after the last")]
    Date,
}

impl Selection {
    /// Fails if no game could meet the bounds.
    pub fn check(&self) -> Result<(), EmptyRange> {
        if self.min_elo.zip(self.max_elo).is_some_and(|(min, max)| min > max) {
            Err(EmptyRange::Elo)
        } else if self.min_plies.zip(self.max_plies).is_some_and(|(min, max)| min > max) {
            Err(EmptyRange::Plies)
        } else if self.since.zip(self.until).is_some_and(|(since, until)| since.days().0 > until.days().1) {
            Err(EmptyRange::Date)
        } else {
            Ok(())
        }
    }

    /// For each view of a game, whether it is the mirrored one.
    fn views(&self) -> impl Iterator<Item = bool> {
        [false, true].into_iter().take(1 + usize::from(self.either_colour))
    }

    /// Every expression, as written.
    fn programs(&self) -> impl Iterator<Item = &Program> {
        let expressions = self.game_tests.iter().map(|test| &test.0).chain(self.move_tests.iter().map(|test| &test.0));
        expressions.map(|expression| expression.program(false))
    }

    fn bounds_rating(&self) -> bool {
        self.min_elo.is_some() || self.max_elo.is_some()
    }

    fn bounds_date(&self) -> bool {
        self.since.is_some() || self.until.is_some()
    }

    /// The kinds of value that it parses, such as dates, so that unreadable ones can be warned of.
    pub(crate) fn uses(&self) -> ValueKinds {
        self.programs().fold(ValueKinds::NONE, |all, program| all | program.uses())
            | ValueKinds::DATE.only_if(self.bounds_date())
            | ValueKinds::RATING.only_if(self.bounds_rating())
            | ValueKinds::TIME_CONTROL.only_if(!self.speeds.is_empty())
            | ValueKinds::RESULT.only_if(!self.results.is_empty())
            | ValueKinds::SCORE.only_if(self.has_eval)
    }

    /// Starts watching for the names and tags that it asks for, to say at the end which of them no game had.
    pub(crate) fn misses(&self) -> Misses {
        let mut misses = Misses::default();
        self.players.iter().for_each(|query| misses.watch_name(query, None));
        let side = |color: Color| (!self.either_colour).then_some(color);
        self.white.iter().for_each(|query| misses.watch_name(query, side(Color::White)));
        self.black.iter().for_each(|query| misses.watch_name(query, side(Color::Black)));
        for name in self.tags.iter().map(TagTest::name).chain(self.programs().flat_map(Program::tag_names)) {
            misses.watch_tag(&[name, &expression::twin_name(name)][..self.views().count()]);
        }
        let typed_tags = [
            (self.bounds_date(), &["Date", "UTCDate"][..]),
            (self.bounds_rating(), &["WhiteElo"]),
            (!self.speeds.is_empty(), &["TimeControl"]),
            (!self.eco.is_empty(), &["ECO"]),
        ];
        typed_tags.into_iter().filter(|&(is_used, _)| is_used).for_each(|(_, names)| misses.watch_tag(names));
        misses
    }

    /// Whether every game is chosen.
    pub fn is_empty(&self) -> bool {
        let is_shared_out = self.limit.is_some() || self.byte_shard.is_some();
        !self.goes_by_tags() && !self.goes_by_moves() && self.game_tests.is_empty() && !self.invert && !is_shared_out
    }

    /// Whether it has a criterion, other than an expression on games, that takes a replay.
    fn goes_by_moves(&self) -> bool {
        self.has_eval
            || self.is_valid
            || self.min_plies.or(self.max_plies).is_some()
            || !self.endings.is_empty()
            || !self.move_tests.is_empty()
            || self.looks_for_position()
            || self.new_to.is_some()
    }

    fn looks_for_position(&self) -> bool {
        self.position.is_some() || self.line.is_some() || self.pieces.is_some()
    }

    /// Whether it can rule games out by their tags alone, so that it pays to read the tags before the moves.
    pub(crate) fn goes_by_tags(&self) -> bool {
        let lists = [self.players.len(), self.results.len(), self.eco.len(), self.speeds.len(), self.tags.len()];
        lists != [0; 5]
            || self.bounds_rating()
            || self.bounds_date()
            || self.white.is_some()
            || self.black.is_some()
            || self.sample.is_some()
            || self.shard.is_some()
            || self.programs().any(Program::reads_header)
            || self.game_tests.iter().any(|test| test.0.program(false).uses_random())
    }

    /// How much of a game [`Selection::matches_moves`] needs.
    pub(crate) fn detail(&self) -> Detail {
        let of_move_tests = if self.move_tests.is_empty() { Detail::Tags } else { Detail::Moves };
        self.detail_beside_counts().max(of_move_tests)
    }

    /// The same, where a [`MoveWatcher`] counts the pieces.
    fn detail_beside_counts(&self) -> Detail {
        let of_criteria = if self.has_eval {
            Detail::Annotations
        } else if self.looks_for_position() || self.new_to.is_some() {
            Detail::Moves
        } else {
            Detail::Tags
        };
        self.programs().map(Program::detail).fold(of_criteria, Detail::max)
    }
}
