//! Ranking the players of a tournament.

use std::io::Write;

use super::{Destination, Error, Notice, Ranking, StatsFormat, TieBreak, Watcher, run::Run};
use crate::{
    Batch,
    analysis::standings::{Entries, GameEntry},
    formats::standings,
    game::{Detail, ValueKinds},
    io::Purpose,
    notation::values::is_placeholder,
    pipeline::{Job, PendingGame},
};

/// Takes the games as one tournament, and ranks its players by points and tie-breaks. The result of a game counts even
/// if its moves are broken.
///
/// ```
/// use pgnkit::{Batch, Source, ops::{Standings, TieBreak}};
///
/// let games = r#"[White "Alpha"][Black "Beta"] 1-0 [White "Gamma"][Black "ALPHA"] 1/2-1/2"#;
/// let batch = Batch::from_sources([Source::bytes("club.pgn", games)]);
/// let ranking = Standings::new(batch).tie_breaks([TieBreak::Wins]).run(&mut ())?;
/// let winner = &ranking.players()[0];
/// assert_eq!((winner.name.as_str(), winner.points, winner.tie_breaks[0]), ("Alpha", 1.5, Some(1.0)));
/// # Ok::<(), pgnkit::ops::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Standings {
    batch: Batch,
    tie_breaks: Option<Vec<TieBreak>>,
    format: StatsFormat,
}

impl Standings {
    /// Ranks the players in the games of `batch`.
    pub fn new(batch: Batch) -> Standings {
        Standings { batch, tie_breaks: None, format: StatsFormat::default() }
    }

    /// Sets the tie-breaks, in order. The default is `de`, `wins`, `sb` and `koya` in a round robin, and otherwise
    /// `bh-c1`, `bh`, `sb` and `wins`. One that is given twice counts once.
    pub fn tie_breaks(self, tie_breaks: impl IntoIterator<Item = TieBreak>) -> Standings {
        let mut list = Vec::new();
        for tie_break in tie_breaks {
            if !list.contains(&tie_break) {
                list.push(tie_break);
            }
        }
        Standings { tie_breaks: Some(list), ..self }
    }

    /// Sets the format for [`Standings::write`].
    pub fn format(self, format: StatsFormat) -> Standings {
        Standings { format, ..self }
    }

    /// Gives the standings, and writes nothing.
    pub fn run(self, watcher: &mut dyn Watcher) -> Result<Ranking, Error> {
        let mut run = Run::new(self.batch.clone(), watcher)?;
        let ranking = self.rank(&mut run)?;
        tell_remarks(&ranking, run.watcher);
        run.publish(None, None).map(|_| ranking)
    }

    /// Also writes them to `destination`.
    pub fn write<'a>(
        self,
        destination: impl Into<Destination<'a>>,
        watcher: &mut dyn Watcher,
    ) -> Result<Ranking, Error> {
        let mut run = Run::new(self.batch.clone(), watcher)?;
        let mut output = run.open_main(destination.into(), Purpose::Report)?;
        let ranking = self.rank(&mut run)?;
        // Standings that lack an input would pass for the whole.
        if !run.has_unreadable_input() {
            let bytes = match self.format {
                StatsFormat::Text => standings::text(&ranking).into_bytes(),
                StatsFormat::Json => standings::json(&ranking),
                StatsFormat::Csv => standings::csv(&ranking, !self.batch.raw_cells),
                StatsFormat::Html => standings::page(&ranking),
            };
            output.write_all(&bytes).and_then(|()| output.flush()).map_err(output.failure())?;
            // They come after the table, where they will be seen.
            tell_remarks(&ranking, run.watcher);
        }
        run.finish(Some(output), None).map(|_| ranking)
    }

    fn rank(&self, run: &mut Run<'_, '_>) -> Result<Ranking, Error> {
        // Only the results count, so what was played where a game breaks is not looked for.
        run.batch.options.suggestions = false;
        let mut entries = Entries::default();
        run.work(&EntryJob, |games, _| {
            games.into_iter().for_each(|(game, event)| entries.add(game, event));
            Ok(())
        })?;
        let mut ranking = Ranking::new(&entries, self.tie_breaks.as_deref());
        ranking.summary = run.summary.clone();
        Ok(ranking)
    }
}

fn tell_remarks(ranking: &Ranking, watcher: &mut dyn Watcher) {
    ranking.remarks().iter().for_each(|remark| watcher.notice(Notice::Remark(remark)));
}

/// Takes each game's entry and its event.
struct EntryJob;

impl Job for EntryJob {
    type Output = Vec<(Option<GameEntry>, Option<String>)>;

    fn run(&self, pending: &mut PendingGame<'_, '_>, games: &mut Self::Output) {
        if pending.read(Detail::Tags) {
            let event = pending.game.tag("Event").filter(|event| !is_placeholder(event));
            games.push((GameEntry::of(pending.game), event.map(|event| event.trim().to_owned())));
        }
    }

    fn uses(&self) -> ValueKinds {
        ValueKinds::RATING
    }
}
