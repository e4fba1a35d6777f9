//! Finding good moves.
//!
//! An [`Analyser`] searches one position at a time. There are two: the built-in [`Searcher`], and a client for any
//! program that speaks the Universal Chess Interface (UCI). The public [`Engine`] is a pool of analysers that threads
//! share, and [`uci_server`] offers the built-in one to other programs over UCI.

mod bench;
mod book;
mod book_moves;
mod error;
mod eval;
mod level;
mod options;
mod ordering;
mod pool;
mod search;
#[cfg(feature = "tune")]
pub mod train;
mod transposition;
mod uci_client;
pub mod uci_server;

pub use book::{Book, BookError};
pub use error::{EngineError, EngineErrorKind};
pub use level::{ELO_RANGE, Level, Player};
pub use options::{DEFAULT_NODES, EngineOptions, Limit, UciOptions};
pub use pool::{Engine, end_uci_engines};
pub use search::Searcher;
#[cfg(any(test, fuzzing))]
pub use uci_client::Reply;

use crate::{
    notation::score::Score,
    rules::{Move, Position},
};

/// What an analyser is asked: the position after `moves` from `start`, which must have a legal move. The moves are
/// given so that it can see repetitions.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    pub start: &'a Position,
    pub moves: &'a [Move],
    pub limit: Limit,
    /// How many different first moves are wanted.
    pub lines: usize,
}

impl Query<'_> {
    /// The moves that matter for repetitions, and the position that they start from. They begin after the last null
    /// move.
    fn recent(&self) -> (Position, &[Move]) {
        /// How many plies are kept at most. After 150 with no capture or pawn move, the 75-move rule ends the game.
        const REMEMBERED: usize = 160;
        let after_null = self.moves.iter().rposition(|mv| mv.is_null()).map_or(0, |null| null + 1);
        let (early, recent) = self.moves.split_at(after_null.max(self.moves.len().saturating_sub(REMEMBERED)));
        (self.start.after_all(early), recent)
    }

    pub fn position(&self) -> Position {
        self.start.after_all(self.moves)
    }
}

/// One move, with the play that the engine expects to follow and the score that results.
///
/// ```
/// use pgnkit::{Engine, EngineOptions, Position, Score};
///
/// let position = Position::from_fen("7k/8/6K1/8/8/8/8/R7 w")?;
/// let analysis = Engine::start(&EngineOptions::default())?.analyse(&position, 1)?;
/// let best = analysis.best().unwrap();
/// assert_eq!((position.san(best.first_move()).as_str(), best.score()), ("Ra8#", Score::Mate(1)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PrincipalVariation {
    pub(crate) score: Score,
    pub(crate) depth: u32,
    pub(crate) moves: Vec<Move>,
}

impl PrincipalVariation {
    /// The score, from the side of the player to move.
    pub fn score(&self) -> Score {
        self.score
    }

    /// How many plies deep it was searched.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The move to play.
    pub fn first_move(&self) -> Move {
        self.moves[0]
    }

    /// That move and those expected after it. They are legal in turn, and there is at least one.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }
}

/// What an engine has found in one position.
///
/// ```
/// let engine = pgnkit::Engine::start(&pgnkit::EngineOptions::default())?;
/// let analysis = engine.analyse(&pgnkit::Position::default(), 3)?;
/// assert!(analysis.variations().len() == 3 && analysis.nodes() > 0);
/// # Ok::<(), pgnkit::EngineError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Analysis {
    pub(crate) variations: Vec<PrincipalVariation>,
    pub(crate) nodes: u64,
}

impl Analysis {
    /// A variation for each of the best moves, the engine's choice first. It is empty only if there is no legal move.
    pub fn variations(&self) -> &[PrincipalVariation] {
        &self.variations
    }

    /// The engine's choice, unless there is no legal move.
    pub fn best(&self) -> Option<&PrincipalVariation> {
        self.variations.first()
    }

    /// How many positions were searched.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }
}

/// Something that searches one position at a time: the built-in engine, or one process of a UCI engine.
pub trait Analyser: Send {
    /// Gives at least one variation.
    fn analyse(&mut self, query: Query<'_>) -> Result<Analysis, EngineError>;

    /// Like [`Analyser::analyse`], but it may build on its searches since the last call of that. The result then depends on
    /// those too.
    fn analyse_further(&mut self, query: Query<'_>) -> Result<Analysis, EngineError> {
        self.analyse(query)
    }

    /// How many different first moves it can give for one position.
    fn most_lines(&self) -> usize {
        usize::MAX
    }

    /// Why it must not be given a game that begins at `start`, if that is so.
    fn refusal(&self, _start: &Position) -> Option<String> {
        None
    }
}
