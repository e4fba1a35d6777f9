//! Counting results, endings, lengths, moves, ratings and material, or adding up earlier counts.

use super::{Destination, Error, GroupBy, Notice, Sprt, Statistics, StatsFormat, Watcher, run::Run, totals::Totals};
use crate::{
    Batch,
    analysis::stats::{Counter, Counts, Merge, MoveCounter, Plan, Tally},
    formats::stats,
    game::{Detail, ValueKinds},
    io::{Purpose, read_texts},
    pipeline::{Job, PendingGame},
};

/// Takes statistics of games. Where the batch chooses a player, they include a report on that player.
///
/// ```
/// use pgnkit::{Batch, Source, ops::Stats};
///
/// let part = Stats::new(Batch::new(["testdata/sample.pgn"])).run(&mut ())?.to_json();
/// let parts = Batch::from_sources([Source::bytes("a", part.clone()), Source::bytes("b", part)]);
/// assert_eq!(Stats::new(parts).merge(true).run(&mut ())?.games(), 6);
/// # Ok::<(), pgnkit::ops::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stats {
    batch: Batch,
    by: Option<GroupBy>,
    then_by: Option<GroupBy>,
    is_match: bool,
    sprt: Option<Sprt>,
    merges: bool,
    format: StatsFormat,
    top: Option<usize>,
}

impl Stats {
    /// Counts the games of `batch`.
    pub fn new(batch: Batch) -> Stats {
        Stats {
            batch,
            by: None,
            then_by: None,
            is_match: false,
            sprt: None,
            merges: false,
            format: StatsFormat::default(),
            top: None,
        }
    }

    /// Also gives the results of each group of games.
    pub fn by(self, key: GroupBy) -> Stats {
        Stats { by: Some(key), ..self }
    }

    /// Divides each group by a second key.
    pub fn then_by(self, key: GroupBy) -> Stats {
        Stats { then_by: Some(key), ..self }
    }

    /// Sets whether the games are an engine match, to be paired by opening for an estimate of the difference in strength.
    pub fn engine_match(self, is_match: bool) -> Stats {
        Stats { is_match, ..self }
    }

    /// Takes the games as an engine match, and also says where this test of it stands.
    pub fn sprt(self, sprt: Sprt) -> Stats {
        Stats { is_match: true, sprt: Some(sprt), ..self }
    }

    /// Sets whether the inputs are earlier statistics in JSON, to be added up. No games can then be chosen.
    pub fn merge(self, merges: bool) -> Stats {
        Stats { merges, ..self }
    }

    /// Sets the format for [`Stats::write`].
    pub fn format(self, format: StatsFormat) -> Stats {
        Stats { format, ..self }
    }

    /// Sets how many groups text and HTML show. The default is 20 in text and 500 on the page.
    pub fn top(self, groups: usize) -> Stats {
        Stats { top: Some(groups), ..self }
    }

    /// Gives the statistics, and writes nothing.
    pub fn run(self, watcher: &mut dyn Watcher) -> Result<Statistics, Error> {
        let mut run = Run::new(self.batch.clone(), watcher)?;
        let statistics = self.count(&mut run)?;
        run.publish(None, None).map(|_| statistics)
    }

    /// Also writes them to `destination`.
    pub fn write<'a>(
        self,
        destination: impl Into<Destination<'a>>,
        watcher: &mut dyn Watcher,
    ) -> Result<Statistics, Error> {
        let mut run = Run::new(self.batch.clone(), watcher)?;
        // A merge may replace one of its parts, since it holds all their counts.
        let mut output =
            run.open_main(destination.into(), if self.merges { Purpose::Rewrite } else { Purpose::Report })?;
        let statistics = self.count(&mut run)?;
        run.summary.leaves_out |= self.merges && self.format != StatsFormat::Json;
        // Figures that lack an input would pass for the whole.
        if !run.has_unreadable_input() {
            let failure = output.failure();
            statistics.write(self.format, self.top, !self.batch.raw_cells, &mut output).map_err(failure)?;
        }
        run.finish(Some(output), None).map(|_| statistics)
    }

    fn count(&self, run: &mut Run<'_, '_>) -> Result<Statistics, Error> {
        let mut statistics = self.add_up(run)?;
        statistics.plan.sprt = self.sprt;
        statistics.counts.match_games.set_aside().iter().for_each(|remark| run.watcher.notice(Notice::Remark(remark)));
        Ok(statistics)
    }

    fn add_up(&self, run: &mut Run<'_, '_>) -> Result<Statistics, Error> {
        let player = self.batch.selection.players.first().filter(|_| !self.batch.selection.invert).cloned();
        let mut by: Vec<GroupBy> = self.by.iter().chain(&self.then_by).cloned().collect();
        by.dedup();
        let counter = Counter { by, player, is_match: self.is_match };
        if self.merges {
            return self.merged(&counter.plan());
        }
        // The search for what was played takes time, and a broken game counts for nothing here.
        run.batch.options.suggestions = false;
        let mut totals = Totals::new(&run.threads);
        run.work(&counter, |tally, _| {
            totals.add(tally);
            Ok(())
        })?;
        Ok(Statistics { plan: counter.plan(), counts: totals.finish(), summary: run.summary.clone() })
    }

    /// Adds up the inputs, one at a time. Whatever `asked` sets must be what they were counted with.
    fn merged(&self, asked: &Plan) -> Result<Statistics, Error> {
        let mut selection = self.batch.selection.clone();
        selection.players.clear();
        if !selection.is_empty() {
            return Err(Error::Unsupported("finished statistics are added up, so games can no longer be chosen"));
        }
        let mut merged: Option<Statistics> = None;
        read_texts(&self.batch.sources, |name, text| {
            self.batch.cancellation.check()?;
            let parts =
                stats::json::read(text).map_err(|cause| Error::BadStatistics { file: name.to_owned(), cause })?;
            for (plan, counts) in parts {
                let empty =
                    || Statistics { plan: plan.clone(), counts: Counts::default(), summary: Default::default() };
                let total = merged.get_or_insert_with(empty);
                if plan != total.plan || !plan.has(asked) {
                    return Err(Error::OtherPlan { file: name.to_owned() });
                }
                total.counts.merge(counts);
            }
            Ok(())
        })?;
        merged.ok_or(Error::NothingToMerge)
    }
}

impl Job for Counter {
    type Output = Tally;

    fn run(&self, pending: &mut PendingGame<'_, '_>, tally: &mut Tally) {
        let detail = self.detail(pending.record).max(pending.least_detail());
        if detail == Detail::Tags {
            // The moves are counted as they are replayed, and need not be kept.
            let mut moves = MoveCounter::default();
            if pending.observe(&mut moves) {
                if self.needs_tags(pending.record) {
                    pending.game.add_tags(pending.record);
                }
                self.count(pending.game, pending.record, &moves, tally);
            }
        } else if pending.read(detail) {
            self.count(pending.game, pending.record, &MoveCounter::of(pending.game), tally);
        }
    }

    fn uses(&self) -> ValueKinds {
        Counter::uses(self)
    }
}
