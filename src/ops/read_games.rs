//! Reading games for a front end, which wants progress and notices as well as the games.

use super::{Error, Watcher, WatcherError, run::Run};
use crate::{
    Batch, Game, Summary,
    formats::write::original,
    game::Detail,
    pipeline::{Job, PendingGame},
};

/// A chunk's games are several times the size of its text, so few are in flight.
const CHUNKS_PER_JOB: usize = 4;

/// Hands over the chosen games. [`Batch::games`] is simpler, but has no [`Watcher`] and not the text of a broken game.
///
/// ```
/// use pgnkit::{Batch, Source, ops::ReadGames};
///
/// let mut all = Vec::new();
/// let batch = Batch::from_sources([Source::bytes("sheet", "1. e4 e4 2. Nf3 *")]);
/// ReadGames::new(batch).run(|games| Ok(all.extend(games)), &mut ())?;
/// assert_eq!((all[0].game.moves().count(), all[0].as_written.as_deref()), (1, Some("1. e4 e4 2. Nf3 *\n\n")));
/// # Ok::<(), pgnkit::ops::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ReadGames {
    batch: Batch,
}

/// One game from [`ReadGames`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReadGame {
    /// The game, as far as it could be replayed.
    pub game: Game,
    /// If it is not valid, all of it as PGN, with the moves as they were written.
    pub as_written: Option<String>,
}

impl ReadGames {
    /// Reads the games of `batch`.
    pub fn new(batch: Batch) -> ReadGames {
        ReadGames { batch }
    }

    /// Hands the games to `take`, some at a time and in input order. An error of `take` stops the run, and comes back as
    /// [`Error::Stopped`].
    pub fn run(
        self,
        mut take: impl FnMut(Vec<ReadGame>) -> Result<(), WatcherError>,
        watcher: &mut dyn Watcher,
    ) -> Result<Summary, Error> {
        let mut run = Run::new(self.batch, watcher)?;
        run.batch.chunks_per_job = CHUNKS_PER_JOB;
        run.work(&ReadJob, |games, _| if games.is_empty() { Ok(()) } else { take(games).map_err(Error::Stopped) })?;
        run.publish(None, None)
    }
}

struct ReadJob;

impl Job for ReadJob {
    type Output = Vec<ReadGame>;

    fn run(&self, pending: &mut PendingGame<'_, '_>, games: &mut Vec<ReadGame>) {
        if pending.read(Detail::Annotations) {
            let as_written = (!pending.game.is_valid()).then(|| {
                let mut text = Vec::new();
                original::write(pending.record, &mut text);
                String::from_utf8_lossy(&text).into_owned()
            });
            games.push(ReadGame { game: pending.game.clone(), as_written });
        }
    }
}
