//! The figures that [`Stats`](super::Stats) gives.

use std::io::{self, Write};

use super::Error;
use crate::{
    Ending, Outcome,
    analysis::stats::{Counts, Merge, Plan},
    formats::stats,
};

/// The formats that statistics are written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum StatsFormat {
    /// Tables for a terminal.
    #[default]
    Text,
    /// Every figure, with the counts that a merge adds up.
    Json,
    /// A row for each group, and one for each other figure.
    Csv,
    /// A page that works offline.
    Html,
}

/// Statistics over some games. The methods give the main figures, and [`Statistics::to_json`] gives all.
///
/// ```
/// use pgnkit::{Batch, Outcome, ops::{GroupBy, Stats}};
///
/// let statistics = Stats::new(Batch::new(["testdata/sample.pgn"])).by(GroupBy::FirstMove).run(&mut ())?;
/// assert_eq!((statistics.games(), statistics.result(Outcome::Draw)), (3, 1));
/// let commonest = &statistics.groups()[0];
/// assert_eq!((commonest.key.as_str(), commonest.games), ("e4", 2));
/// # Ok::<(), pgnkit::ops::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Statistics {
    pub(super) plan: Plan,
    pub(super) counts: Counts,
    pub(super) summary: crate::Summary,
}

/// The results of one group of games, such as one player's or one opening's.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroupFigures {
    /// What the games share. `?` stands for the games that lack it. Two keys have ` / ` between them.
    pub key: String,
    /// The one or two keys, each on its own.
    pub keys: Vec<String>,
    /// How many there are, with unfinished ones.
    pub games: u64,
    /// White's wins, or the player's where games are grouped by player or one is chosen.
    pub wins: u64,
    /// The draws.
    pub draws: u64,
    /// The same side's losses.
    pub losses: u64,
    /// From 0 to 1, over the games that have a result.
    pub score: Option<f64>,
    /// The rating that would be expected to make that score against these opponents.
    pub performance: Option<i64>,
}

impl Statistics {
    /// All the games that were chosen, with the broken and the skipped ones.
    pub fn games(&self) -> u64 {
        self.counts.games
    }

    /// The broken games, which stay out of every other figure.
    pub fn invalid(&self) -> u64 {
        self.counts.invalid
    }

    /// The games of unsupported variants, which stay out too.
    pub fn skipped(&self) -> u64 {
        self.counts.skipped
    }

    /// The moves of all main lines.
    pub fn plies(&self) -> u64 {
        self.counts.lengths.sum
    }

    /// How many games have this result.
    pub fn result(&self, result: Outcome) -> u64 {
        stats::json::OUTCOMES
            .iter()
            .zip(self.counts.results)
            .find(|&(&own, _)| own == result)
            .map_or(0, |(_, games)| games)
    }

    /// How many games stop in this ending.
    pub fn ending(&self, ending: Ending) -> u64 {
        Ending::ALL.iter().zip(self.counts.endings).find(|&(&own, _)| own == ending).map_or(0, |(_, games)| games)
    }

    /// The groups: years, months and ratings in their own order, and any others with the largest first.
    pub fn groups(&self) -> Vec<GroupFigures> {
        let groups = stats::group_order::in_plan_order(&self.counts.groups, &self.plan);
        let figures = groups.iter().map(|listed| (listed, listed.group)).map(|(listed, group)| GroupFigures {
            key: listed.label(),
            keys: listed.keys().map(str::to_owned).collect(),
            games: group.games,
            wins: group.wins,
            draws: group.draws,
            losses: group.losses,
            score: group.score(),
            performance: group.performance(),
        });
        figures.collect()
    }

    /// What was read, with its findings counted. Statistics that were merged have read no games.
    pub fn summary(&self) -> &crate::Summary {
        &self.summary
    }

    /// Adds the statistics of other games, which must have been counted in the same way.
    pub fn merge(&mut self, other: Statistics) -> Result<(), Error> {
        if self.plan != other.plan {
            return Err(Error::OtherPlan { file: "the statistics".to_owned() });
        }
        self.counts.merge(other.counts);
        Ok(())
    }

    /// Every figure, as JSON that [`Stats::merge`](super::Stats::merge) can read back.
    pub fn to_json(&self) -> String {
        let mut bytes = Vec::new();
        // Writing to memory cannot fail.
        let _ = stats::json::write(&self.counts, &self.plan, &mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// `top` is how many groups the text and the page show.
    pub(super) fn write(
        &self,
        format: StatsFormat,
        top: Option<usize>,
        guards_cells: bool,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let Statistics { plan, counts, .. } = self;
        match format {
            StatsFormat::Text => out.write_all(stats::text::write(counts, plan, top.unwrap_or(20)).as_bytes()),
            StatsFormat::Json => stats::json::write(counts, plan, out),
            StatsFormat::Csv => out.write_all(&stats::csv(counts, plan, guards_cells)),
            StatsFormat::Html => out.write_all(&stats::page(counts, plan, top.unwrap_or(500))),
        }
    }
}
