//! Standard error: the progress bar, findings beside a command's own output, and inputs that cannot be read.

use std::{
    io::{self, IsTerminal, Write},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};

use super::{Exit, finding_text};
use crate::{
    BatchError, Code, Report, Summary,
    batch::Sink,
    formats::{cells::printable, with_commas},
};

/// A run that is over this soon shows no bar.
const QUIET_START: Duration = Duration::from_millis(300);

pub struct Console {
    started: Instant,
    is_terminal: bool,
    bar: Option<ProgressBar>,
    pub has_unreadable_input: bool,
    /// The first finding about text that no output can carry.
    pub first_loss: Option<String>,
}

impl Console {
    pub fn new() -> Console {
        Console {
            started: Instant::now(),
            is_terminal: io::stderr().is_terminal(),
            bar: None,
            has_unreadable_input: false,
            first_loss: None,
        }
    }

    pub fn progress(&mut self, read: u64, total: Option<u64>, games: u64) {
        if !self.is_terminal || self.started.elapsed() < QUIET_START {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let (bar, template) = match total {
                Some(total) => (ProgressBar::new(total), "{wide_bar} {percent:>3}% {bytes_per_sec} {msg}, {eta} left"),
                None => (ProgressBar::no_length(), "{spinner} {bytes} {bytes_per_sec} {msg}"),
            };
            let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
            bar.with_style(style).with_position(read).with_elapsed(self.started.elapsed())
        });
        bar.set_message(format!("{} games", with_commas(games)));
        bar.set_position(read);
    }

    /// Takes the bar off the screen while `write` runs.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    /// A message that cannot be shown is no reason to stop the work.
    pub fn say(&self, text: &str) {
        let _ = self.aside(|| anstream::stderr().write_all(text.as_bytes()));
    }

    pub fn report(&mut self, report: &Report) {
        let finding = report.finding();
        let is_loss = matches!(finding.code(), Code::StrayText | Code::TooLarge | Code::Truncated)
            || report.game().is_none() && finding.is_error();
        if is_loss && self.first_loss.is_none() {
            self.first_loss = Some(format!("{} at {}:{}", finding.code(), report.file(), finding.line()));
        }
        self.say(&finding_text::render(report, has_color(&io::stderr())));
    }

    pub fn unreadable(&mut self, error: BatchError) {
        self.has_unreadable_input = true;
        self.say(&format!("pgnkit: {}\n", printable(&error.to_string())));
    }

    pub fn clear(&mut self) {
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    /// Ends the run of a command whose findings go to standard error.
    pub fn conclude(mut self, summary: &Summary) -> Exit {
        self.clear();
        if summary.errors + summary.warnings > 0 {
            self.say(&finding_text::totals(summary));
        }
        self.exit(summary.errors > 0)
    }

    pub fn exit(&self, has_faults: bool) -> Exit {
        match has_faults {
            _ if self.has_unreadable_input => Exit::Failed,
            true => Exit::Faults,
            false => Exit::Clean,
        }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.clear();
    }
}

/// The sink of a command whose findings go to standard error, and whose results go to `take`.
pub struct Beside<'a, F> {
    pub console: &'a mut Console,
    pub take: F,
}

impl<T, F: FnMut(T) -> io::Result<()>> Sink<T> for Beside<'_, F> {
    fn report(&mut self, report: &Report) -> io::Result<()> {
        self.console.report(report);
        Ok(())
    }

    fn output(&mut self, output: T) -> io::Result<()> {
        if io::stdout().is_terminal() { self.console.aside(|| (self.take)(output)) } else { (self.take)(output) }
    }

    fn unreadable(&mut self, error: BatchError) {
        self.console.unreadable(error);
    }

    fn progress(&mut self, read: u64, total: Option<u64>, games: u64) {
        self.console.progress(read, total, games);
    }
}

/// Whether `stream` is a terminal whose user has not turned colour off.
pub fn has_color(stream: &(impl anstream::stream::RawStream + IsTerminal)) -> bool {
    IsTerminal::is_terminal(stream) && anstream::AutoStream::choice(stream) != anstream::ColorChoice::Never
}
