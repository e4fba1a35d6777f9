//! Sorting more records than fit in memory, by an external merge sort on all of a run's threads.
//!
//! Whenever a few megabytes of records have come in, a task sorts them and writes them to a temporary file as a *sorted
//! run*. To merge such runs, the calling thread only cuts the keys into *ranges*, and a task for each range reads that
//! range's records from every run. So the calling thread never touches a record.

mod ranges;
mod records;
mod sorted_run;
mod spill_file;
#[cfg(test)]
mod tests;

use std::{io, mem, sync::Arc};

use self::{ranges::Ranges, sorted_run::SortedRun, spill_file::SpillFiles};
pub use self::{
    records::{SortBuffer, SortRecord},
    spill_file::SpillFile,
};
use crate::threads::{OrderedTasks, Threads};

/// The sizes that a sorter works with. They change its speed and memory, and never its results.
#[derive(Clone, Copy, Debug)]
pub struct SortSizes {
    /// The bytes of records that one task sorts into a run.
    pub room: usize,
    /// The most bytes in a block, which is the least that is read from a run.
    pub block: usize,
    /// About how many bytes of records one task of a merge takes.
    pub range: usize,
    /// How many runs of one level are merged into a run of the next.
    pub fan_in: usize,
}

impl Default for SortSizes {
    /// A range costs one block of needless reading for each run, so it is several times as large as those blocks together.
    fn default() -> SortSizes {
        SortSizes { room: 4 << 20, block: 4 << 10, range: 1 << 20, fan_in: 64 }
    }
}

/// Records go in as [`SortBuffer`]s, and come out in the order of their keys, and then of their ids.
pub struct Sorter<'a> {
    threads: &'a Threads,
    sizes: SortSizes,
    is_cancelled: &'a dyn Fn() -> bool,
    /// The records that no task has been given yet, and the memory that sorting them takes.
    waiting: Vec<SortBuffer>,
    waiting_bytes: usize,
    /// The tasks that are writing the next runs of the first level.
    spills: OrderedTasks<io::Result<SortedRun>>,
    /// How many runs the first level has, with those that are still being written.
    spill_count: usize,
    /// At each index, the runs that so many rounds of merging have made.
    levels: Vec<Level>,
}

/// The runs of one level share their files, so few are open, and the disk space is freed once those runs are merged.
struct Level {
    runs: Vec<SortedRun>,
    files: SpillFiles,
}

impl Level {
    fn new(threads: &Threads) -> Level {
        Level { runs: Vec::new(), files: SpillFiles::new(threads.count()) }
    }
}

impl<'a> Sorter<'a> {
    /// Once `is_cancelled` says so, a merge stops with an error.
    pub fn new(threads: &'a Threads, sizes: SortSizes, is_cancelled: &'a dyn Fn() -> bool) -> Sorter<'a> {
        Sorter {
            threads,
            sizes,
            is_cancelled,
            waiting: Vec::new(),
            waiting_bytes: 0,
            spills: OrderedTasks::new(threads, 1),
            spill_count: 0,
            levels: vec![Level::new(threads)],
        }
    }

    pub fn add(&mut self, records: SortBuffer) -> io::Result<()> {
        if records.is_empty() {
            return Ok(());
        }
        self.waiting_bytes += records.memory();
        self.waiting.push(records);
        if self.waiting_bytes < self.sizes.room {
            return Ok(());
        }
        self.spill()?;
        if self.spill_count == self.sizes.fan_in { self.merge_full_levels() } else { Ok(()) }
    }

    /// Has tasks do `work` on every range of the sorted records, and hands the results to `take` in order. Records with
    /// the same key and id are in one range, in no set order.
    pub fn drain<T: Send + 'static>(
        mut self,
        work: impl Fn(&[SortRecord<'_>]) -> io::Result<T> + Send + Sync + 'static,
        mut take: impl FnMut(T) -> io::Result<()>,
    ) -> io::Result<()> {
        // A small input needs no temporary file.
        if self.spill_count == 0 && self.levels.len() == 1 {
            let buffers = self.waiting;
            return take(self.threads.spawn(move || work(&records::sorted(&buffers))).wait()?);
        }
        if !self.waiting.is_empty() {
            self.spill()?;
        }
        self.wait_for_spills()?;
        let levels = mem::take(&mut self.levels);
        self.merge(levels, work, take)
    }

    /// Has a task write the waiting records as a run.
    fn spill(&mut self) -> io::Result<()> {
        let buffers = mem::take(&mut self.waiting);
        let files = self.levels[0].files.clone();
        let sizes = self.sizes;
        self.waiting_bytes = 0;
        self.spill_count += 1;
        self.spills.push(move || SortedRun::write(&records::sorted(&buffers), &files, sizes));
        while let Some(run) = self.spills.next_ready() {
            self.levels[0].runs.push(run?);
        }
        Ok(())
    }

    fn wait_for_spills(&mut self) -> io::Result<()> {
        while let Some(run) = self.spills.wait_for_next() {
            self.levels[0].runs.push(run?);
        }
        Ok(())
    }

    /// Turns each full level into one run of the next, so that no merge has to read from very many runs.
    fn merge_full_levels(&mut self) -> io::Result<()> {
        self.wait_for_spills()?;
        self.spill_count = 0;
        let sizes = self.sizes;
        while let Some(depth) = self.levels.iter().position(|level| level.runs.len() == sizes.fan_in) {
            let full = mem::replace(&mut self.levels[depth], Level::new(self.threads));
            if depth + 1 == self.levels.len() {
                self.levels.push(Level::new(self.threads));
            }
            let files = self.levels[depth + 1].files.clone();
            let mut merged = SortedRun::default();
            let append = |piece| {
                merged.append(piece);
                Ok(())
            };
            self.merge(vec![full], move |records| SortedRun::write(records, &files, sizes), append)?;
            self.levels[depth + 1].runs.push(merged);
        }
        Ok(())
    }

    /// Does what [`Sorter::drain`] does for the runs of `levels`, and then closes their files.
    fn merge<T: Send + 'static>(
        &self,
        levels: Vec<Level>,
        work: impl Fn(&[SortRecord<'_>]) -> io::Result<T> + Send + Sync + 'static,
        mut take: impl FnMut(T) -> io::Result<()>,
    ) -> io::Result<()> {
        let files: Vec<Arc<SpillFile>> = levels.iter().flat_map(|level| level.files.all()).collect();
        let mut ranges = Ranges::new(levels.into_iter().flat_map(|level| level.runs), self.sizes.range)?;
        let work = Arc::new(work);
        let mut tasks = OrderedTasks::new(self.threads, 2);
        while let Some(range) = ranges.next()? {
            if (self.is_cancelled)() {
                return Err(io::Error::other("the sort was cancelled"));
            }
            let work = work.clone();
            tasks.push(move || range.read(&*work));
            while let Some(result) = tasks.next_ready() {
                take(result?)?;
            }
        }
        while let Some(result) = tasks.wait_for_next() {
            take(result?)?;
        }
        drop(ranges);
        // Closing a file frees its pages in the system's cache, which takes about as long as reading them.
        let closings: Vec<_> = files.into_iter().map(|file| self.threads.spawn(move || drop(file))).collect();
        closings.into_iter().for_each(|closing| closing.wait());
        Ok(())
    }
}
