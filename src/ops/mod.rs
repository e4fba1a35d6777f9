//! The things that a user does with games, one file for each: [`Validate`], [`Convert`], [`Annotate`], [`Suggest`],
//! [`Puzzles`], [`Repair`], [`Filter`], [`Stats`], [`Standings`], [`Tree`], [`Names`], [`Planes`], [`ReadGames`] and [`Show`].
//!
//! Each operation is a builder that starts from a [`Batch`](crate::Batch), which says what is read, how, and which games
//! are chosen. Its `run` or `write` takes a [`Watcher`], which hears of findings and progress and may stop the work;
//! `&mut ()` hears nothing. Files appear whole or not at all, and no output may harm an input or another output.
//!
//! ```
//! use pgnkit::{Batch, Format, ops::{Convert, Destination, GameOutput}};
//!
//! let mut csv = Vec::new();
//! let output = GameOutput::new(Destination::writer(&mut csv)).format(Format::Csv).columns(["game", "plies"]);
//! let summary = Convert::new(Batch::new(["testdata/sample.pgn"])).write(output, &mut ())?;
//! assert_eq!((summary.games, csv), (3, b"game,plies\n1,33\n2,8\n3,14\n".to_vec()));
//! # Ok::<(), pgnkit::ops::Error>(())
//! ```

mod annotate;
mod arrange;
mod convert;
mod error;
mod filter;
mod game_output;
mod known_games;
mod names;
mod planes;
mod puzzles;
mod read_games;
mod repair;
mod run;
mod show;
mod standings;
mod statistics;
mod stats;
mod suggest;
mod totals;
mod tree;
mod validate;
mod watcher;

pub use annotate::Annotate;
pub use arrange::Split;
pub use convert::Convert;
pub use error::Error;
pub use filter::{Filter, Filtered};
pub use game_output::GameOutput;
pub use names::{Names, ProposedNames};
pub use planes::Planes;
pub use puzzles::{Puzzles, PuzzlesMade};
pub use read_games::{ReadGame, ReadGames};
pub use repair::{Repair, RepairFormat, Repaired};
pub use run::{check_standard_error, tidy_up};
pub use show::{Show, Shown, SnapshotFormat};
pub use standings::Standings;
pub use statistics::{GroupFigures, Statistics, StatsFormat};
pub use stats::Stats;
pub use suggest::{Suggest, Suggested};
pub use tree::{Against, Compared, OpeningMove, OpeningTree, OpeningTreeError, Tree, TreeFormat};
pub use validate::{ReportFormat, Validate};
pub use watcher::{Notice, Watcher, WatcherError};

pub use crate::{
    analysis::{
        editing::{EditError, Renames},
        opening_tree::{Departure, DepartureKind},
        order::SortKey,
        planes::PlaneBatch,
        spellings::NameGroup,
        standings::{RankedPlayer, Ranking, TieBreak},
        stats::{GroupBy, Sprt},
    },
    formats::{opening_tree::departures::DepartureCounts, puzzles::PuzzleFormat, write::epd_labels::EpdOperation},
    io::{Destination, OutputError},
};

/// About how many bytes of input a thread takes at a time where an engine runs. A game takes an engine seconds, so each
/// should go to a thread as soon as it is read.
const ENGINE_CHUNK_BYTES: usize = 256;
