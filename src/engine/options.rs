//! The choices that an [`Engine`](super::Engine) is started with: which engine, how strong, and how long it searches.

use std::{path::PathBuf, time::Duration};

use super::{Book, Level};

/// The positions that are searched for a move if no limit is set.
pub const DEFAULT_NODES: u64 = 120_000;

/// How an [`Engine`](crate::Engine) is set up. The default is the built-in engine at full strength.
///
/// ```
/// use pgnkit::{EngineOptions, Level, Limit};
///
/// let mut options = EngineOptions::default();
/// options.level = Level::Hard;
/// options.limit = Limit::depth(4);
/// assert!(pgnkit::Engine::start(&options).is_ok());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EngineOptions {
    /// How well the engine chooses its moves.
    pub level: Level,
    /// A strength on the Elo scale, which overrules `level`. It is kept within [`ELO_RANGE`](crate::ELO_RANGE).
    pub elo: Option<u32>,
    /// Fixes the random choices of the levels below [`Level::Best`].
    pub seed: u64,
    /// When the search of one position stops.
    pub limit: Limit,
    /// The UCI engine to run in place of the built-in one.
    pub uci: Option<UciOptions>,
    /// An opening book. Its moves come first in an analysis, and a review never calls one of them a mistake.
    pub book: Option<Book>,
}

/// An engine that is a program of its own, and speaks the Universal Chess Interface (UCI).
///
/// ```
/// let mut stockfish = pgnkit::UciOptions::new("stockfish");
/// stockfish.options.push(("Hash".to_owned(), "64".to_owned()));
/// let mut options = pgnkit::EngineOptions::default();
/// options.uci = Some(stockfish);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UciOptions {
    /// The program's path, or its name on the `PATH`.
    pub program: PathBuf,
    /// The names and values of the engine's own options to set.
    pub options: Vec<(String, String)>,
    /// How long any answer may take. With `None` that is ten seconds, and more for a long search.
    pub timeout: Option<Duration>,
}

impl UciOptions {
    /// The options for running `program` as it comes.
    pub fn new(program: impl Into<PathBuf>) -> UciOptions {
        UciOptions { program: program.into(), options: Vec::new(), timeout: None }
    }
}

/// When a search stops: at the first of the limits that are set.
///
/// ```
/// let mut limit = pgnkit::Limit::nodes(50_000);
/// limit.depth = Some(12);
/// assert_eq!(limit.time, None);
/// ```
///
/// The default sets none, and an [`Engine`](crate::Engine) then searches 120,000 positions. Without a time limit, the
/// built-in engine gives the same results on any machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limit {
    /// How many positions are searched.
    pub nodes: Option<u64>,
    /// How many plies deep the search goes.
    pub depth: Option<u32>,
    /// How long it takes.
    pub time: Option<Duration>,
}

impl Limit {
    /// A limit on the number of positions alone.
    pub const fn nodes(nodes: u64) -> Limit {
        Limit { nodes: Some(nodes), depth: None, time: None }
    }

    /// A limit on the depth alone, in plies.
    pub const fn depth(depth: u32) -> Limit {
        Limit { nodes: None, depth: Some(depth), time: None }
    }

    /// A limit on the time alone.
    pub const fn time(time: Duration) -> Limit {
        Limit { nodes: None, depth: None, time: Some(time) }
    }

    /// A limit with about a third of the work. The first few plies cost next to nothing, so they are never saved on.
    pub(super) fn third(self) -> Limit {
        Limit {
            nodes: self.nodes.map(|nodes| nodes.div_ceil(3)),
            depth: self.depth.map(|depth| depth.saturating_sub(2).max(depth.min(4))),
            time: self.time.map(|time| time / 3),
        }
    }

    /// A limit with about four times the work.
    pub(crate) fn quadrupled(self) -> Limit {
        Limit {
            nodes: self.nodes.map(|nodes| nodes.saturating_mul(4)),
            depth: self.depth.map(|depth| depth.saturating_add(2)),
            time: self.time.map(|time| time.saturating_mul(4)),
        }
    }

    /// This limit, made sure to end a search. UCI engines take a limit of zero for no limit, so that is raised to one.
    pub(super) fn bounded(self) -> Limit {
        if self == Limit::default() {
            return Limit::nodes(DEFAULT_NODES);
        }
        Limit {
            nodes: self.nodes.map(|nodes| nodes.max(1)),
            depth: self.depth.map(|depth| depth.max(1)),
            time: self.time.map(|time| time.max(Duration::from_millis(1))),
        }
    }
}
