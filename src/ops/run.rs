//! What every operation does around its own job: opening the outputs safely, running the pipeline for a watcher, and
//! giving the files their names once all has gone well.

use std::{io::Write, ops::ControlFlow};

use super::{Destination, Error, Notice, OutputError, Watcher};
use crate::{
    Batch, BatchError, Report, Summary,
    analysis::Misses,
    engine::end_uci_engines,
    formats::write::separator::{GameSeparator, PgnBuffer},
    io::{OpenOutput, Output, PartFolder, Purpose, RunFiles, StandardStream, remove_drafts},
    pipeline::{Delivery, Job},
    threads::Threads,
};

/// Fails if the shell has sent standard error to one of `batch`'s inputs. A program that prints findings there should
/// ask first, or it would read its own words.
pub fn check_standard_error(batch: &Batch) -> Result<(), OutputError> {
    // Listing the inputs takes time, and nothing but a regular file can be one of them.
    match StandardStream::Error.metadata() {
        Some(metadata) if metadata.is_file() => {
            RunFiles::new(&batch.sources, false, &Threads::new(1)).check_stream(StandardStream::Error)
        }
        _ => Ok(()),
    }
}

/// Removes the drafts of every running operation and ends every UCI engine, for a program that a signal is about to end.
/// The operations then wait for good, so that nothing half done is published.
pub fn tidy_up() {
    remove_drafts();
    end_uci_engines();
}

/// What a job has made of one chunk, or a finding, for an operation that writes its findings out.
pub(super) enum Arrival<'a, T> {
    Output(T),
    Report(&'a Report),
}

/// One run of an operation.
pub(super) struct Run<'a, 'w> {
    pub batch: Batch,
    pub watcher: &'w mut dyn Watcher,
    /// The threads that the pipeline and the outputs share.
    pub threads: Threads,
    pub summary: Summary,
    /// The names and tags that the run's choices ask for.
    pub misses: Misses,
    first_unreadable: Option<BatchError>,
    /// `None` until an output is opened.
    files: Option<RunFiles>,
    /// The outputs other than the main one.
    asides: Vec<OpenOutput<'a>>,
    /// What the main output is for, and whether it replaces a file that has something in it.
    main: Option<(Purpose, bool)>,
}

impl<'a, 'w> Run<'a, 'w> {
    pub fn new(batch: Batch, watcher: &'w mut dyn Watcher) -> Result<Run<'a, 'w>, Error> {
        batch.selection.check()?;
        Ok(Run {
            misses: batch.selection.misses(),
            threads: Threads::new(batch.threads()),
            batch,
            watcher,
            summary: Summary::default(),
            first_unreadable: None,
            files: None,
            asides: Vec::new(),
            main: None,
        })
    }

    /// The files of this run. The first destination to be opened says whether they get backups.
    pub fn files(&mut self, destination: &Destination<'_>) -> &mut RunFiles {
        self.files.get_or_insert_with(|| {
            let mut files = RunFiles::new(&self.batch.sources, destination.makes_backups, &self.threads);
            self.batch.selection.new_to.iter().flat_map(|known| known.paths()).for_each(|path| files.protect(path));
            files
        })
    }

    pub fn open_main(&mut self, destination: Destination<'a>, purpose: Purpose) -> Result<Output<'a>, Error> {
        let earlier = destination.file().and_then(|path| path.metadata().ok());
        self.main = Some((purpose, earlier.is_some_and(|earlier| earlier.is_file() && earlier.len() > 0)));
        let files = self.files(&destination);
        let output = files.open(destination, purpose)?.output;
        self.batch.watches_ignored_lines = files.replaces_input();
        Ok(output)
    }

    /// Opens a file for games that are set aside.
    pub fn open_aside(&mut self, destination: Option<Destination<'a>>) -> Result<Option<Output<'a>>, Error> {
        let Some(destination) = destination else { return Ok(None) };
        Ok(Some(self.files(&destination).open(destination, Purpose::Aside)?.output))
    }

    /// Takes back what [`Run::open_aside`] gave, to be published with the main output.
    pub fn add_aside(&mut self, output: Option<Output<'a>>) {
        self.asides.extend(output.map(|output| OpenOutput { output, purpose: Purpose::Aside }));
    }

    /// Runs `job` on every game, and hands what it makes to `take`.
    pub fn work<J: Job>(
        &mut self,
        job: &J,
        mut take: impl FnMut(J::Output, &mut dyn Watcher) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.work_until(job, |arrival, watcher| {
            match arrival {
                Arrival::Output(output) => take(output, watcher)?,
                Arrival::Report(report) => watcher.finding(report).map_err(Error::Stopped)?,
            }
            Ok(ControlFlow::Continue(()))
        })
    }

    /// The same, but `take` gets the findings too, in the watcher's place, and may end the run early.
    pub fn work_until<J: Job>(
        &mut self,
        job: &J,
        mut take: impl FnMut(Arrival<'_, J::Output>, &mut dyn Watcher) -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), Error> {
        let mut failure = None;
        let mut deliver = |delivery: Delivery<'_, J::Output>| match delivery {
            Delivery::Output(output) => take(Arrival::Output(output), self.watcher),
            Delivery::Report(report) => take(Arrival::Report(report), self.watcher),
            Delivery::Progress(progress) => {
                self.watcher.progress(progress).map(ControlFlow::Continue).map_err(Error::Stopped)
            }
            Delivery::Unreadable(error) => {
                self.watcher.notice(Notice::Unreadable(&error));
                self.first_unreadable.get_or_insert(error);
                Ok(ControlFlow::Continue(()))
            }
        };
        self.summary = self.batch.run(job, &self.threads, &self.misses, &mut |delivery| {
            deliver(delivery).unwrap_or_else(|error| {
                failure = Some(error);
                ControlFlow::Break(())
            })
        })?;
        if let Some(error) = failure {
            return Err(error);
        }
        // An input without games has its own finding.
        if self.summary.games > 0 || self.summary.leaves_out {
            self.misses.all().iter().for_each(|miss| self.watcher.notice(Notice::Miss(miss)));
        }
        Ok(())
    }

    pub fn has_unreadable_input(&self) -> bool {
        self.first_unreadable.is_some()
    }

    /// Ends a run that has written games or figures. An input without games costs no earlier output.
    pub fn finish(self, main: Option<Output<'a>>, parts: Option<PartFolder>) -> Result<Summary, Error> {
        let Summary { games, errors, leaves_out, .. } = self.summary;
        if self.has_unreadable_input() {
            return self.publish(main, parts);
        }
        let replaces_input = self.files.as_ref().is_some_and(RunFiles::replaces_input);
        if let Some(place) = self.summary.first_loss.clone().filter(|_| replaces_input) {
            return Err(Error::InputNotCarried { place });
        }
        if matches!(self.main, Some((_, true))) && games == 0 && errors > 0 && !leaves_out {
            self.watcher.notice(Notice::EarlierOutputKept);
            return Ok(self.summary);
        }
        self.publish(main, parts)
    }

    /// Gives the files their names, unless an input could not be read.
    pub fn publish(self, main: Option<Output<'a>>, mut parts: Option<PartFolder>) -> Result<Summary, Error> {
        let main = main.zip(self.main).map(|(output, (purpose, _))| OpenOutput { output, purpose });
        if let Some(first) = self.first_unreadable {
            // A stream cannot be taken back, so it gets all that the other inputs gave.
            if let Some((files, stream)) = self.files.zip(main.filter(|main| main.output.is_stream())) {
                files.publish([stream], None, false)?;
            }
            return Err(Error::Unreadable { first, summary: Box::new(self.summary) });
        }
        let Some(files) = self.files else { return Ok(self.summary) };
        let backups = files.publish(self.asides.into_iter().chain(main), parts.as_mut(), self.summary.leaves_out)?;
        for backup in &backups {
            self.watcher.notice(Notice::Backup { of: &backup.of, kept_as: &backup.kept_as });
        }
        let stale = parts.as_ref().map_or(Vec::new(), PartFolder::stale_parts);
        stale.iter().for_each(|path| self.watcher.notice(Notice::StalePart(path)));
        Ok(self.summary)
    }
}

/// Where broken games go, as they were written.
pub(super) struct Rejects<'a> {
    pub output: Option<Output<'a>>,
    separator: GameSeparator,
}

impl<'a> Rejects<'a> {
    pub fn new(output: Option<Output<'a>>) -> Rejects<'a> {
        Rejects { output, separator: GameSeparator::default() }
    }

    pub fn add(&mut self, games: &PgnBuffer) -> Result<(), Error> {
        let Some(output) = self.output.as_mut().filter(|_| !games.text.is_empty()) else { return Ok(()) };
        // Where they share a stream with the findings, flushing keeps a finding from landing inside a game.
        let written = self.separator.write_games(output, games).and_then(|()| output.flush());
        Ok(written.map_err(output.failure())?)
    }
}
