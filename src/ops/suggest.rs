//! Giving the best moves in every position of some games.

use std::io::Write;

use super::{Destination, ENGINE_CHUNK_BYTES, Error, Notice, ReportFormat, Watcher, run::Run};
use crate::{
    Batch, Cancellation, Draws, Engine, EngineError, EngineOptions, Level, Summary,
    analysis::suggest::suggest,
    formats::write::{
        suggestions,
        table::{CsvRows, JsonRows},
    },
    game::Detail,
    io::Purpose,
    pipeline::{Job, PendingGame},
};

/// Gives the best moves, with scores and reasons, for every position of the main line of each game.
///
/// For one position, [`Engine::analyse`] is simpler.
///
/// ```
/// use pgnkit::{Batch, Source, ops::{Destination, Suggest}};
///
/// let test = Source::bytes("test", "7k/8/6K1/8/8/8/8/R7 w - - bm Ra8;");
/// let done = Suggest::new(Batch::from_sources([test])).write(Destination::writer(&mut Vec::new()), &mut ())?;
/// assert_eq!((done.solved, done.tests), (1, 1));
/// # Ok::<(), pgnkit::ops::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Suggest {
    batch: Batch,
    engine: EngineOptions,
    lines: usize,
    format: ReportFormat,
}

/// What [`Suggest`] has done.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Suggested {
    /// What was read.
    pub summary: Summary,
    /// How many positions had an answer to test against, as an EPD's `bm` is.
    pub tests: usize,
    /// In how many of those the first choice was right.
    pub solved: usize,
}

impl Suggest {
    /// Suggests one move for each position of `batch`, with the built-in engine.
    pub fn new(batch: Batch) -> Suggest {
        Suggest { batch, engine: EngineOptions::default(), lines: 1, format: ReportFormat::default() }
    }

    /// Sets the engine, its strength and its limit.
    pub fn engine(self, engine: EngineOptions) -> Suggest {
        Suggest { engine, ..self }
    }

    /// Sets how many moves are given for each position, which is at least one.
    pub fn lines(self, lines: usize) -> Suggest {
        Suggest { lines: lines.max(1), ..self }
    }

    /// Sets how they are written.
    pub fn format(self, format: ReportFormat) -> Suggest {
        Suggest { format, ..self }
    }

    /// Writes the suggestions to `destination`.
    pub fn write<'a>(
        self,
        destination: impl Into<Destination<'a>>,
        watcher: &mut dyn Watcher,
    ) -> Result<Suggested, Error> {
        let mut run = Run::new(self.batch.chunk_size(ENGINE_CHUNK_BYTES), watcher)?;
        let job = SuggestJob {
            engine: start_engine(&self.engine, self.lines, run.watcher)?,
            lines: self.lines,
            draws: run.batch.options.draws,
            format: self.format,
            guards_cells: !run.batch.raw_cells,
            cancellation: run.batch.cancellation.clone(),
        };
        let destination = destination.into();
        self.engine.book.iter().for_each(|book| run.files(&destination).protect(book.path()));
        let mut output = run.open_main(destination, Purpose::Report)?;
        let failure = output.failure();
        if self.format == ReportFormat::Csv {
            writeln!(output, "{}", suggestions::COLUMNS.join(",")).map_err(&failure)?;
        }
        let mut tests = 0;
        let mut solved = 0;
        run.work(&job, |rows, watcher| {
            tell_engine_errors(rows.engine_errors, watcher)?;
            tests += rows.solved.len();
            solved += rows.solved.iter().filter(|&&is_solved| is_solved).count();
            Ok(output.write_all(&rows.bytes).and_then(|()| output.flush()).map_err(&failure)?)
        })?;
        if self.format == ReportFormat::Text && tests > 0 {
            writeln!(output, "Solved {solved} of {tests}").map_err(&failure)?;
        }
        Ok(Suggested { summary: run.finish(Some(output), None)?, tests, solved })
    }
}

/// Starts an engine that is to give `lines` moves for each position, and tells `watcher` if it cannot.
pub(super) fn start_engine(options: &EngineOptions, lines: usize, watcher: &mut dyn Watcher) -> Result<Engine, Error> {
    let engine = Engine::start(options)?;
    // The levels below the best choose among several moves.
    let needed = if options.level == Level::Best && options.elo.is_none() { lines } else { lines.max(2) };
    if engine.most_lines() < needed {
        watcher.notice(Notice::FewLines(engine.most_lines()));
    }
    Ok(engine)
}

/// Fails with the first fatal error. The others only cost one game its hints, and are told to `watcher`.
pub(super) fn tell_engine_errors(errors: Vec<EngineError>, watcher: &mut dyn Watcher) -> Result<(), Error> {
    for error in errors {
        if error.is_fatal() {
            return Err(error.into());
        }
        watcher.notice(Notice::Engine(&error));
    }
    Ok(())
}

struct SuggestJob {
    engine: Engine,
    lines: usize,
    draws: Draws,
    format: ReportFormat,
    guards_cells: bool,
    cancellation: Cancellation,
}

/// The suggestions for the games of one chunk.
#[derive(Default)]
struct SuggestionRows {
    bytes: Vec<u8>,
    /// For each test position, whether the first choice solves it.
    solved: Vec<bool>,
    engine_errors: Vec<EngineError>,
}

impl Job for SuggestJob {
    type Output = SuggestionRows;

    fn run(&self, pending: &mut PendingGame<'_, '_>, rows: &mut SuggestionRows) {
        if !pending.read(Detail::Moves) {
            return;
        }
        let game = &*pending.game;
        let positions = match suggest(game, &self.engine, self.lines, self.draws, &|| self.cancellation.is_cancelled())
        {
            Ok(positions) => positions,
            Err(error) => return rows.engine_errors.push(error),
        };
        rows.solved.extend(positions.iter().filter_map(|position| position.choices.first()?.solves));
        let out = &mut rows.bytes;
        match self.format {
            ReportFormat::Text => out.extend_from_slice(suggestions::text(game, &positions).as_bytes()),
            ReportFormat::Csv => {
                suggestions::rows(game, &positions, &mut CsvRows::new(out, &CsvRows::dialect(b','), self.guards_cells))
            }
            ReportFormat::Jsonl => {
                let keys = &JsonRows::keys(suggestions::COLUMNS.into_iter());
                suggestions::rows(game, &positions, &mut JsonRows { out, keys, terminator: "\n" });
            }
        }
    }

    fn spreads_its_work(&self) -> bool {
        true
    }
}
