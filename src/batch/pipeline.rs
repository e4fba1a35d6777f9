//! The parallel pipeline. The calling thread reads and cuts the input, and takes the results. Rayon's threads work on
//! the chunks, and so does the calling thread whenever it would otherwise wait.

use std::{io, num::NonZero, sync::atomic::AtomicU64};

use super::{
    Batch, BatchError, Job, Sink, Stop,
    crew::Crew,
    feed::{Threads, feed},
};
use crate::game::Summary;

/// More threads than this only cost memory.
const MOST_JOBS: usize = 512;

/// Enough chunks in flight that no worker waits while the calling thread is busy.
const CHUNKS_PER_JOB: usize = 3;

impl Batch {
    /// Runs `job` on every game. Only a failed write or a failed job stops it.
    pub(crate) fn run<J: Job>(&self, job: &J, sink: &mut impl Sink<J::Output>) -> Result<Summary, Stop> {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let jobs = if self.jobs == 0 { cores() } else { self.jobs.min(MOST_JOBS) };
        let wanted = AtomicU64::new(self.selection.limit.unwrap_or(u64::MAX));
        let crew = Crew::new(job, self, &wanted);
        let (caller_works, is_limited) = (jobs == 1 || !job.spreads_its_work(), self.selection.limit.is_some());
        if jobs == 1 || is_limited && caller_works {
            return feed(self, sink, Threads { start: &|task| crew.add(task), help: &|| crew.work(), room: 0 });
        }
        // As many threads as jobs: one more would take turns on a core, and hold up every chunk after its own.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(jobs - usize::from(caller_works))
            .build()
            .map_err(|error| BatchError::Threads { cause: io::Error::other(error) })?;
        pool.in_place_scope(|scope| {
            let start = |task| {
                let result = crew.add(task);
                scope.spawn(|_| _ = crew.work());
                result
            };
            let room = if is_limited { 0 } else { jobs * CHUNKS_PER_JOB * self.chunk_bytes };
            let summary = feed(self, sink, Threads { start: &start, help: &|| caller_works && crew.work(), room });
            crew.dismiss();
            summary
        })
    }
}
