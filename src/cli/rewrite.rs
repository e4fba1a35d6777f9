//! What the commands that write games share: `-o`, `--rejects`, and the care that replacing an input takes.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};

use super::{
    Exit,
    console::Console,
    destination::{self, Destination},
};
use crate::{
    Batch, Summary,
    batch::{Compression, Output},
    formats::write::joined::{Joined, Seam},
};

#[derive(clap::Args)]
pub struct Targets {
    #[command(flatten)]
    pub destination: Destination,
    /// Write broken games to FILE, as they were written, instead of to the output
    #[arg(long, value_name = "FILE")]
    pub rejects: Option<PathBuf>,
}

/// A run that writes games.
pub struct Rewrite<'a> {
    targets: &'a Targets,
    rejects: Option<Output>,
    rejects_seam: Seam,
    other: Option<Output>,
    replaces_input: bool,
}

impl Targets {
    /// Opens the outputs. `is_lossless` says whether the output keeps all of each game, or only lacks what was asked.
    pub fn open(&self, batch: &Batch, is_lossless: bool) -> anyhow::Result<(Output, Rewrite<'_>)> {
        let replaced = self.destination.path().filter(|path| batch.reads(path));
        if let Some(path) = replaced.filter(|path| !is_lossless || Compression::of(path).0 == Some(Compression::Zip)) {
            bail!(
                "{} is one of the inputs, and not all that it holds would be carried over; choose another name for -o",
                path.display()
            );
        }
        let is_taken = |path: &&Path| {
            batch.reads(path) || self.destination.path().is_some_and(|output| destination::is_same_file(path, output))
        };
        if let Some(rejects) = self.rejects.as_deref().filter(is_taken) {
            bail!("--rejects needs a file of its own, and {} is an input or the output", rejects.display());
        }
        let rejects = self.rejects.as_deref().map(destination::create).transpose()?;
        Ok((
            self.destination.open()?,
            Rewrite {
                targets: self,
                rejects,
                rejects_seam: Seam::default(),
                other: None,
                replaces_input: replaced.is_some(),
            },
        ))
    }
}

impl Rewrite<'_> {
    pub fn reject(&mut self, games: &Joined) -> io::Result<()> {
        let Some(rejects) = &mut self.rejects else { return Ok(()) };
        rejects
            .write_all(self.rejects_seam.before_games(games).as_bytes())
            .and_then(|()| rejects.write_all(&games.text))
    }

    /// Takes one more file, to appear with the others.
    pub fn add(&mut self, output: Option<Output>) {
        self.other = output;
    }

    /// Gives the files their names, once all are whole, unless the run has failed.
    pub fn conclude(self, output: io::Result<Output>, mut console: Console, summary: &Summary) -> anyhow::Result<Exit> {
        let destination = &self.targets.destination;
        console.clear();
        if console.has_unreadable_input && destination.path().is_some() {
            return Ok(console.conclude(summary));
        }
        if let Some(loss) = console.first_loss.as_ref().filter(|_| self.replaces_input) {
            bail!(
                "the input is left as it was, because some of it could not be carried over ({loss}); choose another name for -o"
            );
        }
        let output =
            output.and_then(|output| output.finish(self.replaces_input)).with_context(|| destination.failure())?;
        let others = self.rejects.into_iter().chain(self.other).filter(|_| !console.has_unreadable_input);
        let others: io::Result<Vec<_>> = others.map(|other| other.finish(self.replaces_input)).collect();
        others
            .and_then(|others| others.into_iter().try_for_each(|other| other.publish()))
            .context("cannot write the games that were set aside")?;
        output.publish().with_context(|| destination.failure())?;
        Ok(console.conclude(summary))
    }
}
