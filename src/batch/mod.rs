//! Running a job over many games: opening, decoding and cutting input, the parallel pipeline, and safe output.

pub mod arrange;
mod chunks;
mod crew;
mod decode;
mod feed;
mod inputs;
mod job;
mod open;
mod order;
mod output;
mod pipeline;
mod report;
mod sniff;
mod sorter;
mod split;
mod worker;

use std::{
    collections::HashSet,
    io,
    path::{Path, PathBuf},
};

use encoding_rs::Encoding;
pub use job::{Entry, Job, Validate};
pub use order::Sink;
pub use output::{Compression, Output};
pub use report::Report;
pub use split::Folder;

use crate::{
    analysis::Selection,
    formats::InputFormat,
    game::{Game, Options, Summary},
    rules::Position,
};

/// Why a run could not do its job. A broken game is no such reason: it gets a finding.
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
    /// The results could not be written.
    #[error("cannot write the output: {0}")]
    Output(io::Error),
    /// The work on the games could not go on, as when an engine fails.
    #[error("{0}")]
    Failed(String),
    /// No encoding has this name.
    #[error("there is no encoding called {0:?}; try utf-8, utf-16le, windows-1252, windows-1251 or koi8-r")]
    UnknownEncoding(String),
    /// The worker threads could not be started.
    #[error("cannot start the worker threads: {0}")]
    Threads(String),
}

/// A run over files, folders or standard input, on every core and in bounded memory.
///
/// Results arrive in input order on the calling thread, and are the same for any number of jobs.
///
/// ```
/// let mut longest = 0;
/// let summary = pgnkit::Batch::new(["testdata/sample.pgn"])
///     .map(|game| game.moves().count(), |plies| longest = longest.max(plies))?;
/// assert_eq!((summary.games, longest), (3, 33));
/// # Ok::<(), pgnkit::BatchError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Batch {
    paths: Vec<PathBuf>,
    /// A flag's name, and the moves that it gives with the position that they start from. They are read in place of `paths`.
    typed: Option<(&'static str, Position, String)>,
    options: Options,
    pub(crate) selection: Selection,
    jobs: usize,
    format: Option<InputFormat>,
    encoding: Option<&'static Encoding>,
    pub(crate) raw_cells: bool,
    /// Large enough to make handing a chunk over cheap, and small enough to stay in a core's cache.
    pub(crate) chunk_bytes: usize,
}

impl Batch {
    /// A run over `paths`. A folder is searched for game files in name order, and `-` is standard input.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Batch {
        Batch {
            paths: paths.into_iter().map(Into::into).collect(),
            typed: None,
            options: Options::default(),
            selection: Selection::default(),
            jobs: 0,
            format: None,
            encoding: None,
            raw_cells: false,
            chunk_bytes: 256 << 10,
        }
    }

    /// Sets how games are read and judged.
    pub fn options(self, options: Options) -> Batch {
        Batch { options, ..self }
    }

    /// Sets how many threads work on games. 0, the default, is one for each core.
    pub fn jobs(self, jobs: usize) -> Batch {
        Batch { jobs, ..self }
    }

    /// Reads every input as `format`, whatever it looks like.
    pub fn format(self, format: InputFormat) -> Batch {
        Batch { format: Some(format), ..self }
    }

    /// Reads every input in the encoding called `label`, such as `windows-1251`, whatever it looks like.
    pub fn encoding(self, label: &str) -> Result<Batch, BatchError> {
        let encoding = decode::encoding(label).ok_or_else(|| BatchError::UnknownEncoding(label.to_owned()))?;
        Ok(Batch { encoding: Some(encoding), ..self })
    }

    /// Sets about how many bytes of input a thread takes at a time. It changes speed and memory, never results.
    pub fn chunk_size(self, bytes: usize) -> Batch {
        Batch { chunk_bytes: bytes.clamp(1, 16 << 20), ..self }
    }

    /// Replays every game, and hands each finding to `each`: those about whole files too.
    pub fn validate(&self, each: impl FnMut(&Report)) -> Result<Summary, BatchError> {
        self.run_for_caller(&Validate, each, |()| {})
    }

    /// Calls `work` for every game on the worker threads, and hands each result to `each`.
    pub fn map<T: Send>(
        &self,
        work: impl Fn(&Game) -> T + Sync,
        mut each: impl FnMut(T),
    ) -> Result<Summary, BatchError> {
        self.run_for_caller(&job::Map(work), |_| {}, |results| results.into_iter().for_each(&mut each))
    }

    fn run_for_caller<J: Job>(
        &self,
        job: &J,
        report: impl FnMut(&Report),
        output: impl FnMut(J::Output),
    ) -> Result<Summary, BatchError> {
        let mut sink = order::Callbacks { report, output, first_error: None };
        let summary = self.run(job, &mut sink)?;
        sink.first_error.map_or(Ok(summary), Err)
    }

    /// Reads one game, given by its moves, in place of any file.
    pub(crate) fn of_moves(self, flag: &'static str, start: &Position, moves: &str) -> Batch {
        Batch { paths: Vec::new(), typed: Some((flag, start.clone(), moves.to_owned())), ..self }
    }

    /// Whether writing `path` would replace one of the inputs.
    pub(crate) fn reads(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|target| self.files().contains(&target))
    }

    /// The inputs' true paths.
    pub(crate) fn files(&self) -> HashSet<PathBuf> {
        inputs::list(&self.paths).iter().flatten().filter_map(|input| input.path.canonicalize().ok()).collect()
    }

    /// The name and whole text of each input, for inputs that are no games.
    pub(crate) fn texts(&self) -> impl Iterator<Item = Result<(String, String), BatchError>> {
        inputs::list(&self.paths).into_iter().map(|input| {
            let path = input?.path;
            let text = open::whole_text(&path).map_err(|cause| inputs::unreadable(&path, cause))?;
            Ok((path.display().to_string(), text))
        })
    }
}
