//! Sharing a run among its threads.
//!
//! The calling thread cuts the input and takes the results. Everything else is work that any thread may do: the outputs'
//! tasks, the chunks, and unpacking ahead. Rayon's threads do it as *runners*, each of which goes on until none is left,
//! and the calling thread does it whenever it would otherwise wait.

use std::{
    io,
    num::NonZero,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::Receiver,
    },
    thread::{self, Thread},
};

use rayon::Scope;

use super::{
    Batch, Job,
    delivery::Sink,
    feed::{Workers, feed},
    work_queue::WorkQueue,
    worker::{ChunkResult, ChunkTask, Shared},
};
use crate::{
    analysis::{Misses, dedupe::KnownGames},
    game::Summary,
    io::{
        BatchError, inputs,
        open::ahead::{Helpers, Need, ReadAhead},
    },
    threads::{Threads, locked},
};

/// More threads than this only cost memory.
const MOST_JOBS: usize = 512;

impl Batch {
    /// How many threads work on games.
    pub(crate) fn threads(&self) -> usize {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        if self.jobs == 0 { cores() } else { self.jobs.min(MOST_JOBS) }
    }

    /// Runs `job` on every chosen game, until the input ends or `sink` says to stop. `misses` sees every game.
    pub(crate) fn run<J: Job>(
        &self,
        job: &J,
        threads: &Threads,
        misses: &Misses,
        sink: &mut Sink<'_, J::Output>,
    ) -> Result<Summary, BatchError> {
        let jobs = threads.count();
        let inputs = inputs::list(&self.sources);
        let files = inputs.iter().enumerate().filter_map(|(index, input)| Some((index, input.as_ref().ok()?)));
        let byte_shard = self.selection.byte_shard.map(|shard| (shard.number - 1, shard.count));
        // A job that spreads its own work must run in the pool, which then needs a thread in the caller's place.
        let caller_works = jobs == 1 || !job.spreads_its_work();
        let whole_pool = Threads::new(jobs + 1);
        let pool = if caller_works { threads.pool() } else { whole_pool.pool() };
        let pool = pool.map_err(|cause| BatchError::Threads { cause })?;
        let shared = Shared { batch: self, misses };
        let scheduler = Scheduler {
            threads,
            chunks: WorkQueue::new(job, &shared),
            ahead: ReadAhead::new(files, byte_shard, jobs),
            caller: thread::current(),
            caller_works,
            runners: Mutex::new(Runners {
                idle: pool.map_or(0, rayon::ThreadPool::current_num_threads),
                is_due: false,
            }),
            is_closed: AtomicBool::new(false),
        };
        // Under a limit, later chunks are worked on in case they are wanted. An engine takes too long for that.
        let is_one_at_a_time = jobs == 1 || !caller_works && self.selection.limit.is_some();
        let most_bytes = if is_one_at_a_time { 0 } else { jobs * self.chunks_per_job * self.chunk_bytes };
        let run = |wake: &dyn Fn()| {
            let _closer = OnDrop(|| scheduler.is_closed.store(true, Relaxed));
            feed(self, inputs, sink, &Caller { scheduler: &scheduler, wake }, &scheduler.ahead, most_bytes)
        };
        let summary = match pool {
            Some(pool) => pool.in_place_scope(|scope| run(&|| scheduler.wake(scope))),
            None => run(&|| {}),
        }?;
        match self.selection.new_to.as_ref().and_then(KnownGames::take_failure) {
            Some(cause) => Err(BatchError::Input { name: "the index of known games".to_owned(), cause }),
            None => Ok(summary),
        }
    }
}

/// Calls its function when it is dropped, and so also in a panic.
struct OnDrop<F: Fn()>(F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

struct Scheduler<'a, J: Job> {
    threads: &'a Threads,
    chunks: WorkQueue<'a, J>,
    ahead: ReadAhead,
    /// It sleeps when it has nothing to do, and is woken after each piece of work.
    caller: Thread,
    caller_works: bool,
    runners: Mutex<Runners>,
    /// Whether the run has ended, or a thread has panicked. No more work is started then.
    is_closed: AtomicBool,
}

struct Runners {
    /// How many more may be started.
    idle: usize,
    /// Whether work has come while all were running. One that was just about to stop must then look again.
    is_due: bool,
}

impl<J: Job> Scheduler<'_, J> {
    /// Starts a runner, unless all are running.
    fn wake<'scope>(&'scope self, scope: &Scope<'scope>) {
        let mut runners = locked(&self.runners);
        if runners.idle == 0 {
            runners.is_due = true;
        } else {
            runners.idle -= 1;
            drop(runners);
            scope.spawn(|scope| self.run(scope));
        }
    }

    fn run<'scope>(&'scope self, scope: &Scope<'scope>) {
        let _alarm = OnDrop(|| {
            if thread::panicking() {
                self.is_closed.store(true, Relaxed);
                self.caller.unpark();
            }
        });
        let wake = || self.wake(scope);
        while !self.is_closed.load(Relaxed) {
            // The outputs come first since they free memory, and then whatever the calling thread waits for.
            let has_worked = self.threads.run_task()
                || self.ahead.work(Need::Urgent)
                || self.chunks.work(&wake)
                || self.ahead.work(Need::Any);
            if has_worked {
                self.caller.unpark();
                wake();
                continue;
            }
            let mut runners = locked(&self.runners);
            if !std::mem::take(&mut runners.is_due) {
                runners.idle += 1;
                return;
            }
        }
    }
}

/// The scheduler, as the calling thread uses it.
struct Caller<'a, 'run, J: Job> {
    scheduler: &'a Scheduler<'run, J>,
    wake: &'a dyn Fn(),
}

impl<J: Job> Helpers for Caller<'_, '_, J> {
    fn wake(&self) {
        (self.wake)();
    }

    fn work_or_wait(&self) -> io::Result<()> {
        let Scheduler { threads, chunks, ahead, caller_works, is_closed, .. } = self.scheduler;
        if is_closed.load(Relaxed) {
            // The pool raises that thread's panic again when the run ends.
            return Err(io::Error::other("a thread has stopped"));
        }
        if *caller_works && (threads.run_task() || chunks.work(self.wake) || ahead.work(Need::Any)) {
            self.wake();
        } else {
            thread::park();
        }
        Ok(())
    }
}

impl<J: Job> Workers<J::Output> for Caller<'_, '_, J> {
    fn start(&self, task: ChunkTask, is_urgent: bool) -> Receiver<ChunkResult<J::Output>> {
        let result = self.scheduler.chunks.add(task, is_urgent);
        self.wake();
        result
    }
}
