//! Reading the collection that other games must be new to.

use std::{io, ops::ControlFlow};

use super::{
    Error,
    run::{Arrival, Run},
};
use crate::{
    Batch, BatchError, Code,
    analysis::dedupe::{KnownGame, KnownGames, KnownGamesBuilder},
    game::Detail,
    io::inputs,
    pipeline::{Job, PendingGame},
};

impl KnownGames {
    /// Reads and indexes the games of `batch`. Its broken games count too, and match only their own text. An input that
    /// is cut off or has no games is an error, since games would pass for new that are not.
    ///
    /// ```
    /// use pgnkit::{Batch, Selection, select::KnownGames};
    ///
    /// let mut selection = Selection::default();
    /// selection.new_to = Some(KnownGames::read(Batch::new(["testdata/sample.pgn"]))?);
    /// assert_eq!(Batch::new(["testdata/sample.pgn"]).select(selection).validate(|_| {})?.games, 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read(mut batch: Batch) -> Result<KnownGames, Error> {
        batch.options.suggestions = false;
        let files = inputs::list(&batch.sources).into_iter().flatten().filter(|input| input.content.is_none());
        let paths = files.map(|input| input.path).collect();
        let name = batch.sources.first().map_or(String::new(), |source| source.name().into_owned());
        let unusable = |name: &str, cause| Error::Batch(BatchError::Input { name: name.to_owned(), cause });
        let mut known = KnownGamesBuilder::default();
        let mut watcher = ();
        let mut run = Run::new(batch, &mut watcher)?;
        run.work_until(&KnownGamesJob, |arrival, _| match arrival {
            Arrival::Output(games) => {
                games.iter().try_for_each(|game| known.add(game)).map_err(|cause| unusable(&name, cause))?;
                Ok(ControlFlow::Continue(()))
            }
            Arrival::Report(report) if matches!(report.finding().code(), Code::Truncated | Code::NoGames) => {
                Err(unusable(report.file(), io::Error::other(report.finding().message().to_owned())))
            }
            Arrival::Report(_) => Ok(ControlFlow::Continue(())),
        })?;
        match run.publish(None, None) {
            Err(Error::Unreadable { first, .. }) => Err(first.into()),
            result => result.map(|_| known.finish(paths)),
        }
    }
}

struct KnownGamesJob;

impl Job for KnownGamesJob {
    type Output = Vec<KnownGame>;

    fn run(&self, pending: &mut PendingGame<'_, '_>, games: &mut Vec<KnownGame>) {
        if pending.read(Detail::Moves) {
            games.push(KnownGame::of(pending.game, pending.record));
        }
    }
}
