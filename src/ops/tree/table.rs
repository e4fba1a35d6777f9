//! Adding up visits into the table of moves, in tasks and in bounded memory.
//!
//! The keys are divided among *shards*. A shard collects visits, and every so often sorts them and merges them into its
//! packed entries. Unlike a hash table, that leaves next to no memory unused, and works within a core's cache. When the
//! shards have grown too large, their entries are handed to a [`Sorter`], and they start afresh.

use std::{
    io, mem,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use super::{
    in_memory::{IndexedShard, SHARDS, TableInMemory, bucket_of, shard_of},
    spilled::{self, SpilledTable},
};
use crate::{
    analysis::opening_tree::{MoveTable, Visits, Word, merge},
    io::sorter::{SortSizes, Sorter},
    threads::{OrderedTasks, Threads, locked},
};

/// A task is given visits once there are so many, so that it has enough for each shard to be worth the lock.
const VISITS_PER_TASK: usize = 16 << 10;
/// A shard collects at least so many visits before it merges them.
const LEAST_UNMERGED: usize = 512;

/// A counting sort of `words` into so many `groups`. Gives them with the offset at which each group starts, and then the
/// one at which the last ends.
fn grouped(
    words: impl Iterator<Item = Word> + Clone,
    groups: usize,
    group_of: impl Fn(u64) -> usize,
) -> (Vec<Word>, Vec<u32>) {
    // Each group's count is two places on, so that once it has been filled, its start is in its own place.
    let mut starts = vec![0; groups + 2];
    words.clone().for_each(|word| starts[group_of(word.key()) + 2] += 1);
    (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
    let mut sorted = vec![Word::default(); starts[groups + 1] as usize];
    words.for_each(|word| {
        let next = &mut starts[group_of(word.key()) + 1];
        sorted[*next as usize] = word;
        *next += 1;
    });
    starts.pop();
    (sorted, starts)
}

#[derive(Default)]
struct Shard {
    entries: Vec<Word>,
    unmerged: Vec<Word>,
}

impl Shard {
    fn bytes(&self) -> usize {
        size_of::<Word>() * (self.entries.len() + self.unmerged.capacity())
    }

    fn add(&mut self, visits: &[Word]) {
        if self.unmerged.len() + visits.len() > self.unmerged.capacity() {
            self.merge();
            // Room in proportion to the entries means that each is copied only a few times.
            self.unmerged.reserve_exact(LEAST_UNMERGED.max(self.entries.len() / 4).max(visits.len()));
        }
        self.unmerged.extend_from_slice(visits);
    }

    fn merge(&mut self) {
        if !self.unmerged.is_empty() {
            // Keys are spread evenly, so with a bucket for each visit, few buckets are left with anything to sort.
            let buckets = self.unmerged.len();
            let (mut visits, starts) = grouped(self.unmerged.iter().copied(), buckets, |key| bucket_of(key, buckets));
            for bounds in starts.windows(2).filter(|bounds| bounds[1] - bounds[0] > 1) {
                visits[bounds[0] as usize..bounds[1] as usize].sort_unstable_by_key(|visit| visit.slot());
            }
            self.entries = merge(&self.entries, &visits);
            self.unmerged.clear();
        }
    }
}

struct Shards {
    all: Vec<Mutex<Shard>>,
    bytes: AtomicUsize,
}

impl Shards {
    /// Adds the visits of some chunks, each with the number of lines before it. The shards are taken in turn from `first`.
    fn add(&self, chunks: &[(Vec<Word>, u32)], first: usize) {
        let visits = chunks.iter().flat_map(|(words, lines)| words.iter().map(|word| word.after_lines(*lines)));
        let (visits, starts) = grouped(visits, SHARDS, shard_of);
        let mut growth = 0_usize;
        for index in (first..first + SHARDS).map(|index| index % SHARDS) {
            let mut shard = locked(&self.all[index]);
            growth = growth.wrapping_sub(shard.bytes());
            shard.add(&visits[starts[index] as usize..starts[index + 1] as usize]);
            growth = growth.wrapping_add(shard.bytes());
        }
        self.bytes.fetch_add(growth, Relaxed);
    }

    /// Empties a shard, and gives its packed entries.
    fn take(&self, index: usize) -> Vec<Word> {
        let mut shard = mem::take(&mut *locked(&self.all[index]));
        shard.merge();
        shard.entries
    }
}

pub struct TableBuilder<'a> {
    threads: &'a Threads,
    shards: Arc<Shards>,
    memory: usize,
    /// The chunks that no task has been given yet, and how many visits they have.
    waiting: Vec<(Vec<Word>, u32)>,
    waiting_visits: usize,
    lines: u32,
    tasks: OrderedTasks<()>,
    task_count: usize,
    sorter: Sorter<'a>,
    has_spilled: bool,
}

impl<'a> TableBuilder<'a> {
    pub fn new(threads: &'a Threads, memory: usize, is_cancelled: &'a dyn Fn() -> bool) -> TableBuilder<'a> {
        let sizes = SortSizes::default();
        TableBuilder {
            threads,
            shards: Arc::new(Shards { all: (0..SHARDS).map(|_| Mutex::default()).collect(), bytes: 0.into() }),
            memory,
            waiting: Vec::new(),
            waiting_visits: 0,
            lines: 0,
            tasks: OrderedTasks::new(threads, 2),
            task_count: 0,
            sorter: Sorter::new(threads, SortSizes { room: sizes.room.min(memory), ..sizes }, is_cancelled),
            has_spilled: false,
        }
    }

    /// Takes the visits of the next chunk.
    pub fn add(&mut self, visits: Visits) -> io::Result<()> {
        self.waiting_visits += visits.words.len();
        if !visits.words.is_empty() {
            self.waiting.push((visits.words, self.lines));
        }
        self.lines = self.lines.saturating_add(visits.lines);
        if self.waiting_visits > VISITS_PER_TASK.min(self.memory / size_of::<Word>()) {
            self.start_task();
            while self.tasks.next_ready().is_some() {}
        }
        if self.shards.bytes.load(Relaxed) > self.memory { self.spill() } else { Ok(()) }
    }

    fn start_task(&mut self) {
        let (chunks, shards) = (mem::take(&mut self.waiting), self.shards.clone());
        self.waiting_visits = 0;
        self.task_count += 1;
        // Tasks that run together start far apart, so that one does not follow the other from lock to lock.
        let first = usize::from((self.task_count as u8).reverse_bits());
        self.tasks.push(move || shards.add(&chunks, first));
    }

    /// Has tasks empty the shards and do `work` on their entries, and hands the results to `take` in order.
    fn drain<T: Send + 'static>(
        &mut self,
        work: fn(Vec<Word>) -> T,
        mut take: impl FnMut(T, &mut Sorter<'a>) -> io::Result<()>,
    ) -> io::Result<()> {
        self.start_task();
        while self.tasks.wait_for_next().is_some() {}
        self.shards.bytes.store(0, Relaxed);
        let mut tasks = OrderedTasks::new(self.threads, 4);
        for index in 0..SHARDS {
            let shards = self.shards.clone();
            tasks.push(move || work(shards.take(index)));
            std::iter::from_fn(|| tasks.next_ready()).try_for_each(|done| take(done, &mut self.sorter))?;
        }
        std::iter::from_fn(|| tasks.wait_for_next()).try_for_each(|done| take(done, &mut self.sorter))
    }

    fn spill(&mut self) -> io::Result<()> {
        self.has_spilled = true;
        self.drain(|entries| spilled::to_records(&entries), |records, sorter| sorter.add(records))
    }

    pub fn finish(mut self) -> io::Result<Box<dyn MoveTable>> {
        if self.has_spilled {
            self.spill()?;
            return Ok(Box::new(SpilledTable::new(self.sorter)?));
        }
        let mut shards = Vec::with_capacity(SHARDS);
        self.drain(IndexedShard::new, |shard, _| {
            shards.push(shard);
            Ok(())
        })?;
        Ok(Box::new(TableInMemory(shards)))
    }
}
