//! Running an operation on a thread of its own, while Python's thread waits without the GIL.
//!
//! The waiting thread wakes several times a second. It then lets Python handle Ctrl-C, and tells the *monitor* of
//! `pgnkit/_monitor.py` what the operation has reported, so that the user's callbacks and warnings run where they expect.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError, SyncSender},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use pgnkit::{
    Batch, Cancellation, Progress, Report, Summary,
    ops::{Error, Notice, Watcher, WatcherError},
};
use pyo3::prelude::*;

use crate::{
    errors::{self, InternalError},
    findings,
    settings::Settings,
};

const WAKE_INTERVAL: Duration = Duration::from_millis(50);
/// How long a run that is stopped may take to remove its drafts. One that waits for a silent pipe is left behind.
const TIME_TO_STOP: Duration = Duration::from_secs(1);

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What the operation has reported since the monitor last heard.
#[derive(Default)]
struct News {
    reports: Vec<Report>,
    notices: Vec<String>,
    progress: Option<Progress>,
}

struct Reporter {
    news: Arc<Mutex<News>>,
    /// How many more findings about games are kept, and how many about whole files.
    room: [usize; 2],
}

impl Watcher for Reporter {
    fn finding(&mut self, report: &Report) -> Result<(), WatcherError> {
        let room = &mut self.room[usize::from(report.game().is_none())];
        if *room > 0 {
            *room -= 1;
            locked(&self.news).reports.push(report.clone());
        }
        Ok(())
    }

    fn progress(&mut self, progress: Progress) -> Result<(), WatcherError> {
        locked(&self.news).progress = Some(progress);
        Ok(())
    }

    fn notice(&mut self, notice: Notice<'_>) {
        // An unreadable input ends the run with an exception.
        if !matches!(notice, Notice::Unreadable(_)) {
            locked(&self.news).notices.push(notice.to_string());
        }
    }
}

/// Where an operation sends what it makes. Sending waits while Python has yet to take the last few items.
pub struct Outlet<T>(SyncSender<T>);

impl<T> Outlet<T> {
    pub fn send(&self, item: T) -> Result<(), WatcherError> {
        self.0.send(item).map_err(|_| "the results are no longer wanted".into())
    }
}

/// An operation that is under way, and makes items of type `T`. Dropping it stops the operation.
pub struct Run<T> {
    /// The lock only lets the GIL be released around it.
    items: Mutex<Receiver<T>>,
    news: Arc<Mutex<News>>,
    cancellation: Cancellation,
    monitor: Py<PyAny>,
    /// `None` once it has ended.
    thread: Option<JoinHandle<Result<Summary, Error>>>,
}

impl<T: Send + 'static> Run<T> {
    pub fn start(
        settings: &Settings,
        monitor: &Bound<'_, PyAny>,
        work: impl FnOnce(Batch, Outlet<T>, &mut dyn Watcher) -> Result<Summary, Error> + Send + 'static,
    ) -> PyResult<Run<T>> {
        let most_findings = monitor.getattr("most_findings")?.extract::<Option<usize>>()?.unwrap_or(usize::MAX);
        let (news, cancellation, (sender, items)) = (Arc::default(), Cancellation::new(), mpsc::sync_channel(2));
        let mut reporter = Reporter { news: Arc::clone(&news), room: [most_findings; 2] };
        let (settings, own_cancellation) = (settings.clone(), cancellation.clone());
        // This is the stack of a program's main thread, on which the library's limits on nesting count.
        let thread = thread::Builder::new()
            .stack_size(8 << 20)
            .spawn(move || work(settings.batch(&own_cancellation)?, Outlet(sender), &mut reporter))
            .map_err(|cause| InternalError::new_err(format!("cannot start a thread: {cause}")))?;
        Ok(Run { items: items.into(), news, cancellation, monitor: monitor.clone().unbind(), thread: Some(thread) })
    }

    /// The next item, or `None` at the end. After an exception the run is over.
    pub fn next(&mut self, py: Python<'_>) -> PyResult<Option<T>> {
        self.wait(py).inspect_err(|_| self.stop(py))
    }

    fn wait(&mut self, py: Python<'_>) -> PyResult<Option<T>> {
        while self.thread.is_some() {
            let items = &self.items;
            let received = py.detach(|| locked(items).recv_timeout(WAKE_INTERVAL));
            py.check_signals()?;
            match received {
                Ok(item) => return self.tell_news(py).map(|()| Some(item)),
                Err(RecvTimeoutError::Timeout) => self.tell_news(py)?,
                Err(RecvTimeoutError::Disconnected) => self.finish(py)?,
            }
        }
        Ok(None)
    }

    fn tell_news(&self, py: Python<'_>) -> PyResult<()> {
        let News { reports, notices, progress } = std::mem::take(&mut *locked(&self.news));
        if reports.is_empty() && notices.is_empty() && progress.is_none() {
            return Ok(());
        }
        let finding = |report: &Report| findings::finding(py, Some(report.file()), report.game(), report.finding());
        let findings = reports.iter().map(finding).collect::<PyResult<Vec<_>>>()?;
        let progress = progress.map(|it| (it.bytes, it.total_bytes, it.games));
        self.monitor.call_method1(py, "hear", (findings, notices, progress)).map(drop)
    }

    fn finish(&mut self, py: Python<'_>) -> PyResult<()> {
        let Some(thread) = self.thread.take() else { return Ok(()) };
        let outcome = py.detach(|| thread.join()).map_err(|panic| errors::of_panic(&*panic))?;
        self.tell_news(py)?;
        let summary = findings::summary(py, &outcome.map_err(|error| errors::of_operation(py, error))?)?;
        self.monitor.call_method1(py, "finish", (summary,)).map(drop)
    }

    /// Ends the run early, and waits a moment for it to tidy up.
    pub fn stop(&mut self, py: Python<'_>) {
        self.cancellation.cancel();
        // Without a receiver, a thread that is waiting to send goes on.
        self.items = mpsc::sync_channel(0).1.into();
        if let Some(thread) = self.thread.take() {
            let deadline = Instant::now() + TIME_TO_STOP;
            py.detach(|| {
                while !thread.is_finished() && Instant::now() < deadline {
                    thread::sleep(Duration::from_millis(1));
                }
            });
        }
        // The exception that has stopped the run matters more than one from clearing the progress line.
        let _ = self.monitor.call_method0(py, "close");
    }

    /// Waits for the end, and gives all the items.
    pub fn collect(mut self, py: Python<'_>) -> PyResult<Vec<T>> {
        std::iter::from_fn(|| self.next(py).transpose()).collect()
    }
}

impl<T> Drop for Run<T> {
    fn drop(&mut self) {
        self.cancellation.cancel();
    }
}
