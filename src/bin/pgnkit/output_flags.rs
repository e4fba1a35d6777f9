//! The flags that say where the output goes, and in what shape.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
};

use anyhow::{Context, bail};
use pgnkit::{
    Format, Rows,
    ops::{Destination, GameOutput},
};

use crate::choices::{self, Choices};

#[derive(clap::Args)]
pub struct OutputFlags {
    /// Write to FILE, whole or not at all. Its extension picks the format and compression
    #[arg(short, long = "output", value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep no NAME.bak of a file that is replaced, even where games or notes are lost with it
    #[arg(long)]
    no_backup: bool,
}

impl OutputFlags {
    pub fn destination(&self) -> Destination<'static> {
        self.output.as_ref().map_or_else(Destination::stdout, Destination::from).backups(!self.no_backup)
    }

    pub fn is_file(&self) -> bool {
        self.destination().file().is_some()
    }

    pub fn is_terminal(&self) -> bool {
        !self.is_file() && io::stdout().is_terminal()
    }

    /// The format that was asked for, or else the one of `choices` that the extension names, or else `default`.
    pub fn format<F: Copy + Send + Sync + 'static>(
        &self,
        asked: Option<F>,
        choices: Choices<F>,
        default: F,
    ) -> anyhow::Result<F> {
        let (None, Some(extension)) = (asked, self.destination().extension()) else {
            return Ok(asked.unwrap_or(default));
        };
        choices.find(&extension).with_context(|| {
            let names = choices.names().join(", ");
            format!("the extension .{extension} names no format of this command; choose one with --format: {names}")
        })
    }
}

#[derive(clap::Args)]
pub struct TableFlags {
    /// A row for each game or for each main-line move [default: games, but moves in a format of positions]
    #[arg(long, value_parser = choices::rows().parser())]
    rows: Option<Rows>,
    /// The table's columns: their names, tag:NAME for any tag, and default for the usual list
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    columns: Vec<String>,
}

/// The outputs of a command that writes games.
#[derive(clap::Args)]
pub struct GameOutputFlags {
    #[command(flatten)]
    pub main: OutputFlags,
    /// Write broken games to FILE, as they were written, instead of to the output
    #[arg(long, value_name = "FILE")]
    pub rejects: Option<PathBuf>,
}

impl GameOutputFlags {
    pub fn game_output(&self, format: Format, table: TableFlags) -> anyhow::Result<GameOutput<'static>> {
        if format.name() == "parquet" && self.main.is_terminal() {
            bail!("Parquet is not for the terminal; name a file with -o");
        }
        let mut output = GameOutput::new(self.main.destination()).format(format).columns(table.columns);
        if let Some(rows) = table.rows {
            output = output.rows(rows);
        }
        if let Some(rejects) = &self.rejects {
            output = output.rejects(rejects);
        }
        Ok(output)
    }
}
