//! Why an opening tree cannot be made.

use std::{io, path::PathBuf};

use crate::{BookError, MoveError, notation::quoted};

/// Why an opening tree cannot be made, or games cannot be compared with a repertoire.
///
/// ```
/// use pgnkit::{Batch, ops::{Error, OpeningTreeError, Tree}};
///
/// let error = Tree::new(Batch::new(["testdata/sample.pgn"])).moves("e4 e4").run(&mut ()).unwrap_err();
/// assert!(matches!(error, Error::OpeningTree(OpeningTreeError::BadMove { ply: 2, .. })));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpeningTreeError {
    /// One of the moves that lead to the root is unreadable, ambiguous or illegal.
    #[error("cannot play {} at ply {ply}: {cause}", quoted(.written))]
    #[non_exhaustive]
    BadMove {
        /// Its place among those moves, counted from 1.
        ply: usize,
        /// The move as it is written.
        written: String,
        /// What is wrong with it.
        cause: MoveError,
    },
    /// The depth is out of range.
    #[error("a tree is from 1 to {} plies deep, not {plies}", super::MOST_PLIES)]
    #[non_exhaustive]
    BadDepth {
        /// The depth that was asked for.
        plies: usize,
    },
    /// The comments of a merge do not fit in memory.
    #[error("the games' comments take more than {} MiB, which is too much to merge", super::MOST_NOTE_BYTES >> 20)]
    TooManyComments,
    /// A temporary file cannot be written or read.
    #[error("cannot keep the tree in a temporary file: {cause}")]
    #[non_exhaustive]
    TemporaryFile {
        /// What the system said.
        cause: io::Error,
    },
    /// The repertoire has no move that could be replayed, or none in the part that is to count.
    #[error("the repertoire {} has no moves to compare with", path.display())]
    #[non_exhaustive]
    EmptyRepertoire {
        /// Its file or folder.
        path: PathBuf,
    },
    /// The repertoire is a Polyglot book that cannot be used.
    #[error(transparent)]
    Book(#[from] BookError),
}
