//! Turning games into arrays for training a model.

use std::{num::NonZero, sync::Mutex};

use super::{Error, PlaneBatch, Watcher, WatcherError, run::Run};
use crate::{
    Batch, Summary,
    game::{Detail, ValueKinds},
    pipeline::{Job, PendingGame},
    threads::locked,
};

const DEFAULT_ROWS: NonZero<usize> = NonZero::new(4096).unwrap();
/// A larger batch grows as it fills, so that a size which no input reaches costs nothing.
const MOST_RESERVED_ROWS: usize = 1 << 20;
/// A chunk's rows are many times the size of its text, so few are in flight.
const CHUNKS_PER_JOB: usize = 4;

/// Gives each main-line move and the position before it as numbers, in batches of one size. A broken game has rows as far
/// as it could be replayed.
///
/// ```
/// use pgnkit::{Batch, Source, ops::Planes};
///
/// let mut moves = Vec::new();
/// let batch = Batch::from_sources([Source::bytes("game", "1. e4 e5 *")]);
/// Planes::new(batch).run(|rows| Ok(moves.extend(rows.moves)), &mut ())?;
/// assert_eq!(moves, [[12, 28, 0], [52, 36, 0]]);
/// # Ok::<(), pgnkit::ops::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Planes {
    batch: Batch,
    rows: NonZero<usize>,
    has_legal_moves: bool,
}

impl Planes {
    /// Takes the moves of the games of `batch`.
    pub fn new(batch: Batch) -> Planes {
        Planes { batch, rows: DEFAULT_ROWS, has_legal_moves: false }
    }

    /// Sets how many rows each batch but the last has. The default is 4,096.
    pub fn batch_size(self, rows: NonZero<usize>) -> Planes {
        Planes { rows, ..self }
    }

    /// Sets whether each position's legal moves are listed too.
    pub fn legal_moves(self, has_legal_moves: bool) -> Planes {
        Planes { has_legal_moves, ..self }
    }

    /// Hands each batch to `take`, in input order. An error of `take` stops the run, and comes back as
    /// [`Error::Stopped`].
    pub fn run(
        self,
        mut take: impl FnMut(PlaneBatch) -> Result<(), WatcherError>,
        watcher: &mut dyn Watcher,
    ) -> Result<Summary, Error> {
        let mut run = Run::new(self.batch, watcher)?;
        run.batch.chunks_per_job = CHUNKS_PER_JOB;
        let (size, job) =
            (self.rows.get(), PlanesJob { has_legal_moves: self.has_legal_moves, spares: Mutex::default() });
        let empty = || PlaneBatch::with_capacity(size.min(MOST_RESERVED_ROWS));
        let (mut filling, mut games_before) = (empty(), 0);
        run.work(&job, |chunk, _| {
            let Some(mut chunk) = chunk else { return Ok(()) };
            // A worker counts its games from 0.
            chunk.game_indexes.iter_mut().for_each(|index| *index += games_before);
            games_before = chunk.game_indexes.last().map_or(games_before, |last| last + 1);
            let mut taken = 0;
            while taken < chunk.len() {
                let more = (size - filling.len()).min(chunk.len() - taken);
                filling.extend_from(&chunk, taken..taken + more);
                taken += more;
                if filling.len() == size {
                    take(std::mem::replace(&mut filling, empty())).map_err(Error::Stopped)?;
                }
            }
            chunk.clear();
            locked(&job.spares).push(chunk);
            Ok(())
        })?;
        if !filling.is_empty() {
            take(filling).map_err(Error::Stopped)?;
        }
        run.publish(None, None)
    }
}

struct PlanesJob {
    has_legal_moves: bool,
    /// The memory of chunks that have been handed on. Fresh memory would cost a page fault for every forty rows.
    spares: Mutex<Vec<PlaneBatch>>,
}

impl Job for PlanesJob {
    type Output = Option<PlaneBatch>;

    fn run(&self, pending: &mut PendingGame<'_, '_>, rows: &mut Option<PlaneBatch>) {
        if pending.read(Detail::Annotations) {
            let rows = rows.get_or_insert_with(|| locked(&self.spares).pop().unwrap_or_default());
            rows.add_game(pending.game, self.has_legal_moves);
        }
    }

    fn uses(&self) -> ValueKinds {
        ValueKinds::RATING | ValueKinds::RESULT | ValueKinds::CLOCK | ValueKinds::SCORE
    }
}
