//! Why an operation could not do its job.

use std::path::PathBuf;

use super::{EditError, OutputError, WatcherError};
use crate::{BatchError, EngineError, ExportError, OpeningsError, Summary, select::EmptyRange};

/// Why an operation could not do its job. A broken game is no such reason: it gets a finding.
///
/// Whatever the error, no file has been changed.
///
/// ```
/// use pgnkit::{Batch, ops::{Error, Validate}};
///
/// let error = Validate::new(Batch::new(["missing.pgn", "testdata/sample.pgn"])).run(&mut ()).unwrap_err();
/// assert!(matches!(error, Error::Unreadable { summary, .. } if summary.games == 3));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An input could not be read. The others were, and a [`Watcher`](super::Watcher) has heard of each such input.
    #[error("{first}")]
    #[non_exhaustive]
    Unreadable {
        /// The first input that could not be read.
        first: BatchError,
        /// What the other inputs held.
        summary: Box<Summary>,
    },
    /// The run was cancelled, or its threads could not be started.
    #[error(transparent)]
    Batch(#[from] BatchError),
    /// An output was refused, or could not be written.
    #[error(transparent)]
    Output(#[from] OutputError),
    /// The watcher has stopped the run with this error.
    #[error(transparent)]
    Stopped(WatcherError),
    /// The selection has a range that no game can lie in.
    #[error(transparent)]
    EmptyRange(#[from] EmptyRange),
    /// The output's format has no such rows or columns.
    #[error(transparent)]
    Export(#[from] ExportError),
    /// The games cannot be edited as was asked.
    #[error(transparent)]
    Edit(#[from] EditError),
    /// An engine could not be started, or has failed.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// A table of openings cannot be used.
    #[error("{}{cause}", file.as_ref().map_or(String::new(), |file| format!("{file}: ")))]
    #[non_exhaustive]
    Openings {
        /// The table's name, unless it is the built-in one.
        file: Option<String>,
        /// What is wrong with it.
        cause: OpeningsError,
    },
    /// A file or folder of openings cannot be read.
    #[error(transparent)]
    UnreadableOpenings(BatchError),
    /// A file or folder of openings has none.
    #[error("it has no openings; a row is like B20<TAB>Sicilian Defense<TAB>1. e4 c5")]
    #[non_exhaustive]
    NoOpenings {
        /// The file or folder.
        path: PathBuf,
    },
    /// The output's extension names no format that the operation writes.
    #[error("the extension .{extension} names no format of this operation")]
    #[non_exhaustive]
    UnknownExtension {
        /// Without its dot, and without that of any compression.
        extension: String,
    },
    /// The operation cannot write the format that was asked for, or not with these settings.
    #[error("{0}")]
    Unsupported(&'static str),
    /// The output would replace an input that has text which belongs to no whole game.
    #[error("the input is left as it was, because some of it could not be carried over ({place})")]
    #[non_exhaustive]
    InputNotCarried {
        /// The code, file and line of the first finding about such text.
        place: String,
    },
    /// A file is not statistics that can be added to the others.
    #[error("cannot merge {file}: {cause}")]
    #[non_exhaustive]
    BadStatistics {
        /// The file's name.
        file: String,
        /// What is wrong with it.
        cause: String,
    },
    /// Statistics were counted with another grouping, player or match setting than those that they are added to.
    #[error("cannot merge {file}: it was counted with another grouping, player or match setting")]
    #[non_exhaustive]
    OtherPlan {
        /// The file's name.
        file: String,
    },
    /// An opening tree cannot be made as it was asked for.
    #[error(transparent)]
    OpeningTree(#[from] super::OpeningTreeError),
    /// There are no statistics to merge.
    #[error("there is nothing to merge")]
    NothingToMerge,
    /// The input has fewer games than the one that is wanted.
    #[error("there is no game {wanted}: the input has {games}")]
    #[non_exhaustive]
    NoSuchGame {
        /// Counted from 1.
        wanted: u64,
        /// How many there are.
        games: u64,
    },
    /// The game has fewer plies than are wanted.
    #[error("there is no ply {wanted}: the game has {plies}")]
    #[non_exhaustive]
    NoSuchPly {
        /// Counted from 1.
        wanted: usize,
        /// How many there are.
        plies: usize,
    },
}

impl From<OpeningsError> for Error {
    fn from(cause: OpeningsError) -> Error {
        Error::Openings { file: None, cause }
    }
}
