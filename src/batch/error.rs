//! Why a run could not do its job.

use std::io;

/// Why a [`Batch`](crate::Batch) could not do its job. A broken game is no such reason: it gets a finding.
///
/// ```
/// let error = pgnkit::Batch::new(["missing.pgn"]).validate(|_| {}).unwrap_err();
/// assert!(matches!(error, pgnkit::BatchError::Input { name, .. } if name == "missing.pgn"));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BatchError {
    /// An input could not be opened or read. The other inputs were read all the same.
    #[error("cannot read {name}: {cause}")]
    #[non_exhaustive]
    Input {
        /// The input's name.
        name: String,
        /// What the system said.
        cause: io::Error,
    },
    /// No encoding has this name.
    #[error("there is no encoding called {label:?}; try utf-8, utf-16le, windows-1252, windows-1251 or koi8-r")]
    #[non_exhaustive]
    UnknownEncoding {
        /// The name that was given.
        label: String,
    },
    /// The worker threads could not be run.
    #[error("cannot run the worker threads: {cause}")]
    #[non_exhaustive]
    Threads {
        /// What went wrong.
        cause: io::Error,
    },
}

/// What ends a run early.
#[derive(Debug, thiserror::Error)]
pub enum Stop {
    #[error("cannot write the output")]
    Output(#[source] io::Error),
    /// The job cannot go on, as when an engine fails.
    #[error("{0}")]
    Job(String),
    #[error(transparent)]
    Batch(#[from] BatchError),
}
