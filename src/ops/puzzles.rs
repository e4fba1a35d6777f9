//! Making puzzles from the mistakes in games, or giving finished puzzles their themes.

use std::io::Write;

use super::{
    Destination, ENGINE_CHUNK_BYTES, Error, Notice, PuzzleFormat, Watcher,
    run::Run,
    suggest::{start_engine, tell_engine_errors},
};
use crate::{
    Batch, Cancellation, EngineError, EngineOptions, Level, Summary,
    analysis::puzzles::{Puzzle, PuzzleFinder},
    game::{Detail, ValueKinds},
    io::Purpose,
    pipeline::{Job, PendingGame},
};

/// Finds the positions where a mistake has allowed one clearly best line. Where the batch chooses a player, it finds those
/// that the player has missed.
///
/// ```
/// use pgnkit::{Batch, Source, ops::{Destination, Puzzles}};
///
/// let game = Source::bytes("game", "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qf3 *");
/// let mut csv = Vec::new();
/// let made = Puzzles::new(Batch::from_sources([game])).write(Destination::writer(&mut csv), &mut ())?;
/// assert!(made.puzzles == 1 && String::from_utf8_lossy(&csv).contains("g8f6 h5f7,mate mateIn1"));
/// # Ok::<(), pgnkit::ops::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Puzzles {
    batch: Batch,
    engine: EngineOptions,
    reuses_evals: bool,
    retags: bool,
    format: PuzzleFormat,
}

/// What [`Puzzles`] has done.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PuzzlesMade {
    /// What was read.
    pub summary: Summary,
    /// How many puzzles were written.
    pub puzzles: usize,
}

impl Puzzles {
    /// Looks for puzzles in the games of `batch`, with the built-in engine.
    pub fn new(batch: Batch) -> Puzzles {
        Puzzles {
            batch,
            engine: EngineOptions::default(),
            reuses_evals: false,
            retags: false,
            format: PuzzleFormat::default(),
        }
    }

    /// Sets the engine and its limit. It must play at full strength, and be able to give two moves for a position.
    pub fn engine(self, engine: EngineOptions) -> Puzzles {
        Puzzles { engine, ..self }
    }

    /// Sets whether mistakes are found by the scores in the games' comments, where there are any.
    pub fn reuse_evals(self, reuses_evals: bool) -> Puzzles {
        Puzzles { reuses_evals, ..self }
    }

    /// Sets whether each game is itself a puzzle, a mistake and its solution, that only needs its themes. No engine runs then.
    pub fn retag(self, retags: bool) -> Puzzles {
        Puzzles { retags, ..self }
    }

    /// Sets how the puzzles are written.
    pub fn format(self, format: PuzzleFormat) -> Puzzles {
        Puzzles { format, ..self }
    }

    /// Writes the puzzles to `destination`.
    pub fn write<'a>(
        self,
        destination: impl Into<Destination<'a>>,
        watcher: &mut dyn Watcher,
    ) -> Result<PuzzlesMade, Error> {
        let finder = if self.retags { None } else { Some(self.finder(watcher)?) };
        let batch = if self.retags { self.batch } else { self.batch.chunk_size(ENGINE_CHUNK_BYTES) };
        let mut run = Run::new(batch, watcher)?;
        let job = PuzzleJob {
            finder,
            format: self.format,
            guards_cells: !run.batch.raw_cells,
            cancellation: run.batch.cancellation.clone(),
        };
        let mut output = run.open_main(destination.into(), Purpose::Report)?;
        let failure = output.failure();
        output.write_all(self.format.head().as_bytes()).map_err(&failure)?;
        let (mut puzzles, mut empty_games) = (0, 0);
        run.work(&job, |found, watcher| {
            tell_engine_errors(found.engine_errors, watcher)?;
            puzzles += found.puzzles;
            empty_games += found.empty_games;
            Ok(output.write_all(&found.bytes).and_then(|()| output.flush()).map_err(&failure)?)
        })?;
        output.write_all(self.format.foot().as_bytes()).map_err(&failure)?;
        if empty_games > 0 {
            run.watcher.notice(Notice::Remark(&format!(
                "games with under two moves or with a null move are no puzzles, which leaves out {empty_games}"
            )));
        } else if puzzles == 0 {
            run.watcher.notice(Notice::Remark("no puzzle was found"));
        }
        Ok(PuzzlesMade { summary: run.finish(Some(output), None)?, puzzles })
    }

    fn finder(&self, watcher: &mut dyn Watcher) -> Result<PuzzleFinder, Error> {
        if self.engine.level != Level::Best || self.engine.elo.is_some() {
            return Err(Error::Unsupported("puzzles need the engine at full strength"));
        }
        let engine = start_engine(&self.engine, 1, watcher)?;
        if engine.most_lines() < 2 {
            return Err(Error::Unsupported("puzzles need an engine with MultiPV, to check the second-best move"));
        }
        Ok(PuzzleFinder {
            engine,
            reuses_scores: self.reuses_evals,
            player: self.batch.selection.players.first().cloned(),
        })
    }
}

struct PuzzleJob {
    /// `None` if each game is itself a puzzle.
    finder: Option<PuzzleFinder>,
    format: PuzzleFormat,
    guards_cells: bool,
    cancellation: Cancellation,
}

/// The puzzles from the games of one chunk.
#[derive(Default)]
struct FoundPuzzles {
    bytes: Vec<u8>,
    puzzles: usize,
    /// How many games were to be retagged, and are no puzzles.
    empty_games: usize,
    engine_errors: Vec<EngineError>,
}

impl Job for PuzzleJob {
    type Output = FoundPuzzles;

    fn run(&self, pending: &mut PendingGame<'_, '_>, found: &mut FoundPuzzles) {
        if !pending.read(Detail::Annotations) || !pending.game.is_valid() {
            return;
        }
        let game = &*pending.game;
        let mut puzzles =
            match self.finder.as_ref().map(|finder| finder.find(game, &|| self.cancellation.is_cancelled())) {
                Some(Ok(puzzles)) => puzzles,
                Some(Err(error)) => return found.engine_errors.push(error),
                None => Vec::from_iter(Puzzle::of_game(game)),
            };
        found.empty_games += usize::from(self.finder.is_none() && puzzles.is_empty());
        puzzles.retain(|puzzle| game.is_ply_chosen(puzzle.ply));
        found.puzzles += puzzles.len();
        puzzles.iter().for_each(|puzzle| self.format.write(puzzle, game, self.guards_cells, &mut found.bytes));
    }

    fn uses(&self) -> ValueKinds {
        ValueKinds::SCORE.only_if(self.finder.as_ref().is_some_and(|finder| finder.reuses_scores))
    }

    fn spreads_its_work(&self) -> bool {
        self.finder.is_some()
    }
}
