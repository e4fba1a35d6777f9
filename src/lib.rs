//! Read, validate, annotate, convert and count chess game records, on every core.
//!
//! ```
//! let text = "1. e4 {[%clk 0:04:58]} e5 (1... c5) 2. Nf3 *";
//! for game in pgnkit::Games::new(text.as_bytes()) {
//!     for ply in game?.plies() {
//!         println!("{} leads to {}, with {:?} on the clock", ply.san(), ply.after(), ply.clock());
//!     }
//! }
//! # Ok::<(), pgnkit::ReadError>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Read games from any reader, one at a time | [`Games`], or [`read_games`] for a string |
//! | Read files and folders, on every core | [`Batch`], with a [`Selection`] to choose games |
//! | Walk a game's moves, positions, comments, clocks and scores | [`Game::plies`] |
//! | Edit a game, or build one from nothing | [`GameTree`] |
//! | Rebuild a game from a faulty scoresheet | [`Scoresheet`] |
//! | Write games in any format | [`GameWriter`] |
//! | Do what a command of the `pgnkit` program does | [`ops`] |
//! | Play moves, and read and write SAN, UCI and FEN | [`Position`] |
//! | Find good moves, or review a game | [`Engine`] |
//! | Name an opening | [`Openings`] |
//! | Keep a game in progress | [`play`] |
//!
//! The Cargo features `cli` and `tui` add only to the program, so a library user sets `default-features = false`, and
//! takes those of `parquet`, `sevenz` and `xlsx` that are wanted.
//!
//! What is documented here keeps working in later releases. The wording of messages and the output of `Debug` may
//! change, so a program should go by [`Code`], [`Finding::reason`] and the variants of errors.

mod analysis;
mod engine;
mod formats;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod game;
mod io;
mod notation;
pub mod ops;
mod pipeline;
pub mod play;
mod repair;
mod rules;
mod threads;

pub use analysis::{Judgement, Motif, MoveReview, Opening, Openings, OpeningsError, Review, Selection};
/// For the `pgnkit tune` command alone. It is no part of the library's promise.
#[cfg(feature = "tune")]
#[doc(hidden)]
pub use engine::train::{make_pieces, train};
pub use engine::{
    Analysis, Book, BookError, ELO_RANGE, Engine, EngineError, EngineErrorKind, EngineOptions, Level, Limit,
    PrincipalVariation, UciOptions, uci_server::serve_uci,
};
pub use formats::{
    InputFormat,
    snapshot::Snapshot,
    write::{
        export::{ExportError, Format},
        pgn::Strip,
        table::Rows,
        writer::{GameWriter, WriteError, WriteOptions},
    },
};
pub use game::{
    Code, EditKind, Finding, Game, GameTree, NodeId, Options, Plies, Ply, Report, Severity, Suggestion, Summary,
    TreeError, TreeNode,
};
pub use io::{BatchError, Source};
pub use notation::{Date, FenError, Language, MoveError, Notation, Outcome, ParseError, Score};
pub use pipeline::{Batch, Cancellation, Event, Games, Progress, ReadError};
/// For the `pgnkit tune` command alone. It is no part of the library's promise.
#[cfg(feature = "tune")]
#[doc(hidden)]
pub use repair::fit_plausibility;
pub use repair::{Answer, Edit, Question, Reconstruction, RepairStatus, Scoresheet, read_games};
pub use rules::{
    Color, Draws, Ending, File, Move, PerftCounts, Piece, Position, PositionId, Rank, Role, SetupRepair, Square,
    SquareError, SquareSet, SquareSetIter, Variant, Wing,
};
/// For the benchmarks alone. It is no part of the library's promise.
#[doc(hidden)]
pub use threads::timing;

/// The values that a [`Selection`] chooses games by. Nearly all are read from text with `parse`.
pub mod select {
    pub use crate::analysis::{
        EmptyRange, Miss, NameQuery,
        criteria::{EcoRange, Pieces, PositionTest, Shard, Speed, TagTest},
        dedupe::KnownGames,
        expression::{GameTest, MoveTest},
    };
}

/// Helpers for showing text to a person.
pub mod text {
    pub use crate::{
        formats::{cells::printable, with_commas},
        notation::quoted,
    };
}

/// Runs the examples of the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
