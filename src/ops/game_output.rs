//! Where and how [`Convert`](super::Convert) and [`Annotate`](super::Annotate) write games.

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
};

use super::{
    Destination, EpdOperation, Error,
    run::{Rejects, Run},
    suggest::tell_engine_errors,
};
#[cfg(feature = "parquet")]
use crate::formats::write::table::parquet::{RecordBatchSink, RecordBatches};
use crate::{
    EngineError, Format, Game, Language, Notation, Review, Rows, Strip, Summary,
    formats::write::{
        export::{Export, Part},
        original,
        pgn::Style,
        separator::PgnBuffer,
    },
    game::Status,
    io::Purpose,
    pipeline::{Job, PendingGame},
    threads::locked,
};

/// About how many bytes of input a thread takes at a time where each gives dozens of output. It keeps the memory down.
const EXPANDING_CHUNK_BYTES: usize = 128 << 10;
const EXPANDING_CHUNKS_PER_JOB: usize = 6;

/// A destination for games, with their format. A path alone is one too, and its extension then picks the format.
///
/// ```
/// use pgnkit::{Batch, Strip, ops::{Convert, Destination, GameOutput}};
///
/// let mut pgn = Vec::new();
/// let output = GameOutput::new(Destination::writer(&mut pgn)).strip([Strip::Tags, Strip::Comments]);
/// Convert::new(Batch::new(["testdata/sample.pgn"])).write(output, &mut ())?;
/// assert!(pgn.starts_with(b"1. e4 e5 2. Nf3 d6"));
/// # Ok::<(), pgnkit::ops::Error>(())
/// ```
#[derive(Debug)]
pub struct GameOutput<'a> {
    destination: Destination<'a>,
    rejects: Option<Destination<'a>>,
    format: Option<Format>,
    rows: Option<Rows>,
    columns: Vec<String>,
    strip: Vec<Strip>,
    notation: Option<Notation>,
    language: Option<Language>,
    line_width: Option<usize>,
    operations: Vec<EpdOperation>,
    #[cfg(feature = "parquet")]
    batch_sink: Option<BatchSink>,
}

#[cfg(feature = "parquet")]
struct BatchSink(RecordBatchSink);

#[cfg(feature = "parquet")]
impl std::fmt::Debug for BatchSink {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("BatchSink")
    }
}

impl<'a> GameOutput<'a> {
    /// Games go to `destination`, in the format that its extension names, or else as PGN.
    pub fn new(destination: impl Into<Destination<'a>>) -> GameOutput<'a> {
        let destination = destination.into();
        GameOutput {
            destination,
            rejects: None,
            format: None,
            rows: None,
            columns: Vec::new(),
            strip: Vec::new(),
            notation: None,
            language: None,
            line_width: None,
            operations: Vec::new(),
            #[cfg(feature = "parquet")]
            batch_sink: None,
        }
    }

    /// Sets the format, whatever the extension says.
    pub fn format(self, format: Format) -> GameOutput<'a> {
        GameOutput { format: Some(format), ..self }
    }

    /// Sets what a table has a row for. The default is a game, but for FEN and EPD a move.
    pub fn rows(self, rows: Rows) -> GameOutput<'a> {
        GameOutput { rows: Some(rows), ..self }
    }

    /// Sets a table's columns by their names. `tag:NAME` is any tag, and `default` is the usual list.
    pub fn columns(self, names: impl IntoIterator<Item = impl Into<String>>) -> GameOutput<'a> {
        GameOutput { columns: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets what PGN leaves out.
    pub fn strip(self, parts: impl IntoIterator<Item = Strip>) -> GameOutput<'a> {
        GameOutput { strip: parts.into_iter().collect(), ..self }
    }

    /// Sets how PGN writes moves.
    pub fn notation(self, notation: Notation) -> GameOutput<'a> {
        GameOutput { notation: Some(notation), ..self }
    }

    /// Sets the language of the piece letters in PGN. Only English is standard.
    pub fn language(self, language: Language) -> GameOutput<'a> {
        GameOutput { language: Some(language), ..self }
    }

    /// Sets the most bytes in a line of moves in PGN. The default is 79, and with 0 each game's moves are on one line.
    pub fn wrap(self, width: usize) -> GameOutput<'a> {
        GameOutput { line_width: Some(width), ..self }
    }

    /// Sets the operations that label each position in EPD.
    pub fn operations(self, operations: impl IntoIterator<Item = EpdOperation>) -> GameOutput<'a> {
        GameOutput { operations: operations.into_iter().collect(), ..self }
    }

    /// Sends broken games to `destination` instead, as they were written.
    pub fn rejects(self, destination: impl Into<Destination<'a>>) -> GameOutput<'a> {
        GameOutput { rejects: Some(destination.into()), ..self }
    }

    /// Gives the table to `sink` as Arrow record batches, and writes nothing. It is for the Python package alone. Arrow's
    /// types change with each of its releases, so this is no part of the library's promise.
    #[cfg(feature = "parquet")]
    #[doc(hidden)]
    pub fn record_batches(self, sink: RecordBatchSink) -> GameOutput<'a> {
        GameOutput { format: Some(Format::Parquet), batch_sink: Some(BatchSink(sink)), ..self }
    }

    /// The schema of those batches, with or without an engine's hints. It is no part of the promise either.
    #[cfg(feature = "parquet")]
    #[doc(hidden)]
    pub fn arrow_schema(&self, has_hints: bool) -> Result<arrow_schema::SchemaRef, Error> {
        Ok(RecordBatches::schema(Export::new(Format::Parquet, self.rows, &self.columns, has_hints)?.columns()))
    }

    /// What the workers need in order to write games for this output. `has_hints` adds a review's columns.
    pub(super) fn encoder(&self, has_hints: bool, guards_cells: bool) -> Result<GameEncoder, Error> {
        let format = self.format.map_or_else(|| format_of(&self.destination, Format::Pgn), Ok)?;
        if format != Format::Pgn && (self.notation.is_some() || !self.strip.is_empty()) {
            return Err(Error::Unsupported("only PGN can be stripped or written in another notation"));
        }
        if format != Format::Pgn && (self.language.is_some() || self.line_width.is_some()) {
            return Err(Error::Unsupported("only PGN can be wrapped or written in another language"));
        }
        if self.language.is_some() && matches!(self.notation, Some(Notation::Uci | Notation::Figurine)) {
            return Err(Error::Unsupported("UCI and figurines have no language; SAN and LAN do"));
        }
        if format != Format::Epd && !self.operations.is_empty() {
            return Err(Error::Unsupported("only EPD has operations"));
        }
        let mut export = Export::new(format, self.rows, &self.columns, has_hints)?;
        export.style = Style {
            strip: self.strip.clone(),
            notation: self.notation.unwrap_or_default(),
            language: self.language.filter(|&language| language != Language::English),
            line_width: self.line_width,
            ..Style::default()
        };
        export.operations = EpdOperation::ALL.iter().copied().filter(|it| self.operations.contains(it)).collect();
        export.guards_cells = guards_cells;
        Ok(GameEncoder { export, has_rejects: self.rejects.is_some(), spare_parts: Mutex::default() })
    }

    /// Runs `job`, which writes with `encoder`, and sees its games safely here. `protected` are other files that it reads.
    pub(super) fn write(
        self,
        mut run: Run<'a, '_>,
        job: &impl Job<Output = EncodedGames>,
        encoder: &GameEncoder,
        protected: &[PathBuf],
    ) -> Result<Summary, Error> {
        let export = &encoder.export;
        if export.expands() {
            run.batch.chunk_bytes = run.batch.chunk_bytes.min(EXPANDING_CHUNK_BYTES);
            run.batch.chunks_per_job = EXPANDING_CHUNKS_PER_JOB;
        }
        protected.iter().for_each(|path| run.files(&self.destination).protect(path));
        let output =
            run.open_main(self.destination, if export.is_lossless() { Purpose::Rewrite } else { Purpose::Report })?;
        let failure = output.failure();
        let mut rejects = Rejects::new(run.open_aside(self.rejects)?);
        #[cfg(feature = "parquet")]
        let mut file = match self.batch_sink {
            Some(BatchSink(sink)) => export.begin_batches(output, sink),
            None => export.begin(output, &run.threads).map_err(&failure)?,
        };
        #[cfg(not(feature = "parquet"))]
        let mut file = export.begin(output, &run.threads).map_err(&failure)?;
        run.work(job, |games, watcher| {
            tell_engine_errors(games.engine_errors, watcher)?;
            if let Some(mut part) = games.part {
                // Whoever reads a stream may be waiting for these games.
                file.add(&mut part).and_then(|()| file.flush()).map_err(&failure)?;
                locked(&encoder.spare_parts).push(part);
            }
            rejects.add(&games.rejects)
        })?;
        run.add_aside(rejects.output);
        run.finish(Some(file.finish().map_err(&failure)?), None)
    }
}

impl<'a> From<Destination<'a>> for GameOutput<'a> {
    fn from(destination: Destination<'a>) -> GameOutput<'a> {
        GameOutput::new(destination)
    }
}

impl<P: AsRef<Path>> From<P> for GameOutput<'_> {
    fn from(path: P) -> Self {
        GameOutput::new(path)
    }
}

/// The format that the extension of `destination` names, or `default` if it says nothing.
pub(super) fn format_of(destination: &Destination<'_>, default: Format) -> Result<Format, Error> {
    let Some(extension) = destination.extension() else { return Ok(default) };
    Format::ALL.iter().copied().find(|format| format.name() == extension).ok_or(Error::UnknownExtension { extension })
}

/// Writes games into memory, on the workers.
pub(super) struct GameEncoder {
    pub export: Export,
    has_rejects: bool,
    /// Parts that have been written out. Fresh memory for each chunk would cost a page fault for every 4 KiB of output.
    spare_parts: Mutex<Vec<Part>>,
}

/// The games of one chunk, ready for the output.
#[derive(Default)]
pub(super) struct EncodedGames {
    /// `None` until a game is written.
    part: Option<Part>,
    rejects: PgnBuffer,
    pub engine_errors: Vec<EngineError>,
}

impl GameEncoder {
    /// Writes a game that has been read.
    pub fn write(&self, pending: &mut PendingGame<'_, '_>, review: Option<&Review>, games: &mut EncodedGames) {
        if self.rejects(pending.game) {
            games.rejects.add(|out| original::write(pending.record, out));
            pending.leaves_out = true;
        } else {
            self.export.write(pending.game, review, pending.record, self.part(games));
            pending.leaves_out |= self.export.strips();
        }
    }

    /// Whether `game` is set aside.
    pub fn rejects(&self, game: &Game) -> bool {
        self.has_rejects && game.verdict.status == Status::Invalid
    }

    /// Where the next of `games` is written.
    #[inline]
    pub fn part<'g>(&self, games: &'g mut EncodedGames) -> &'g mut Part {
        games.part.get_or_insert_with(|| locked(&self.spare_parts).pop().unwrap_or_default())
    }
}
