//! Listing the files that a run reads: each source, and the game files in each folder.

use std::{
    io,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use super::{
    BatchError, Content, Source,
    identity::{FileId, StandardStream},
};

pub const STANDARD_INPUT: &str = "-";

/// How sure we are that a file is meant to hold games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expectation {
    /// It was named, or has a chess format's extension: if it holds no game, that is an error.
    Games,
    /// It was found, and may be anything: it is read only if it looks like games.
    Maybe,
}

/// One file to read.
#[derive(Debug)]
pub struct Input {
    /// Its path, or the name of its `content`.
    pub path: PathBuf,
    pub content: Option<Content>,
    pub expectation: Expectation,
    /// In bytes. A pipe has none.
    pub size: Option<u64>,
    /// Whether it is a folder without any game file, which is listed so that it gets a finding.
    pub is_empty_folder: bool,
}

/// The extensions of compressed files and archives, with those that cannot be unpacked: they must be reported.
const PACKED: [&str; 28] = [
    ".zst", ".zstd", ".gz", ".gzip", ".bz2", ".xz", ".lzma", ".lz4", ".zip", ".zipx", ".7z", ".xlsx", ".xlsm", ".tar",
    ".tgz", ".tbz", ".tbz2", ".txz", ".tzst", ".tlz", ".taz", ".rar", ".z", ".lz", ".lzo", ".br", ".7z.001",
    ".zip.001",
];

/// `name`, which is in lower case, without the extension of its outermost packing.
fn strip_packing(name: &str) -> Option<&str> {
    PACKED.iter().find_map(|extension| name.strip_suffix(extension))
}

/// Whether a file's name says that it is compressed or an archive.
pub fn is_packed(name: &str) -> bool {
    strip_packing(&name.to_ascii_lowercase()).is_some() && !is_lock_file(name)
}

/// Excel keeps a file `~$book.xlsx` beside a workbook that is open.
fn is_lock_file(name: &str) -> bool {
    name.rsplit(['/', '\\']).next().is_some_and(|file| file.starts_with("~$") && file.contains(".xls"))
}

/// What a file's name promises, or `None` if it is no game file.
pub fn expectation(name: &str) -> Option<Expectation> {
    let lower_case = name.to_ascii_lowercase();
    let unpacked = std::iter::successors(Some(lower_case.as_str()), |name| strip_packing(name)).last()?;
    match unpacked.rsplit_once('.').map(|(_, extension)| extension) {
        Some("pgn" | "fen" | "epd" | "uci") => Some(Expectation::Games),
        Some("json" | "jsonl" | "ndjson" | "csv" | "tsv" | "txt" | "parquet") => Some(Expectation::Maybe),
        _ => is_packed(name).then_some(Expectation::Maybe),
    }
}

/// The files of `sources` in order, with an error in the place of each that cannot be found.
pub fn list(sources: &[Source]) -> Vec<Result<Input, BatchError>> {
    let mut inputs = Vec::new();
    for source in sources {
        let named = |size| Input::new(&source.name, Expectation::Games, size);
        match source.as_path() {
            None => {
                let size = source.content.as_ref().and_then(Content::size);
                inputs.push(Ok(Input { content: source.content.clone(), ..named(size) }));
            }
            Some(path) if path == STANDARD_INPUT => inputs.push(Ok(named(None))),
            Some(folder) if folder.is_dir() => {
                let before = inputs.len();
                let redirected = redirected_outputs();
                inputs.extend(
                    search(folder).filter(|input| !input.as_ref().is_ok_and(|it| it.is_our_output(&redirected))),
                );
                if inputs.len() == before {
                    inputs.push(Ok(Input { is_empty_folder: true, ..named(Some(0)) }));
                }
            }
            Some(path) => inputs.push(file(path, Expectation::Games)),
        }
    }
    inputs
}

/// The files that the shell has sent standard output and standard error to.
fn redirected_outputs() -> Vec<FileId> {
    let streams = [StandardStream::Output, StandardStream::Error].into_iter().filter_map(StandardStream::metadata);
    streams.filter(|metadata| metadata.is_file()).filter_map(|metadata| FileId::of(&metadata)).collect()
}

impl Input {
    fn new(path: &Path, expectation: Expectation, size: Option<u64>) -> Input {
        Input { path: path.to_owned(), content: None, expectation, size, is_empty_folder: false }
    }

    /// Whether it is a report or an empty file that the shell has opened for this run's output, as in
    /// `validate games/ > games/report.txt`.
    fn is_our_output(&self, redirected: &[FileId]) -> bool {
        (self.expectation == Expectation::Maybe || self.size == Some(0))
            && !redirected.is_empty()
            && redirected.contains(&FileId::of_path(&self.path))
    }
}

fn file(path: &Path, expectation: Expectation) -> Result<Input, BatchError> {
    let metadata = path.metadata().map_err(|cause| unreadable(path, cause))?;
    Ok(Input::new(path, expectation, metadata.is_file().then_some(metadata.len())))
}

fn unreadable(path: &Path, cause: io::Error) -> BatchError {
    BatchError::Input { name: path.display().to_string(), cause }
}

fn search(folder: &Path) -> impl Iterator<Item = Result<Input, BatchError>> {
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_game_file = |path: &Path| expectation(&path.file_name()?.to_string_lossy());
    WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown).filter_map(
        move |entry| match entry {
            Ok(entry) => Some(file(entry.path(), is_game_file(entry.path()).filter(|_| entry.file_type().is_file())?)),
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                // A link that loops, or a dead link that names no game file, hides no games.
                let cause = error
                    .into_io_error()
                    .filter(|cause| cause.kind() != io::ErrorKind::NotFound || is_game_file(&path).is_some())?;
                Some(Err(unreadable(&path, cause)))
            }
        },
    )
}
