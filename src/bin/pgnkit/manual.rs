//! `pgnkit completions`, `pgnkit man` and `pgnkit licenses`

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;
use clap::{Command, CommandFactory};

use pgnkit::ops::Destination;

use crate::{Cli, Exit};

/// Write the script that completes pgnkit's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pgnkit completions bash > ~/.local/share/bash-completion/completions/pgnkit
  pgnkit completions fish > ~/.config/fish/completions/pgnkit.fish")]
pub struct Completions {
    /// The shell that the script is for
    shell: clap_complete::Shell,
}

/// Write the manual page of pgnkit or of one of its commands, or all the pages
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pgnkit man convert | man -l -
  pgnkit man -o ~/.local/share/man/man1")]
pub struct Man {
    /// The command whose page is wanted [default: the page of pgnkit itself]
    command: Option<String>,
    /// Write every page into FOLDER, as pgnkit.1, pgnkit-validate.1 and so on
    #[arg(short, long, value_name = "FOLDER", conflicts_with = "command")]
    output: Option<PathBuf>,
}

/// Write pgnkit's licence, and the notices of the libraries that it is built with
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pgnkit licenses > NOTICES.txt")]
pub struct Licenses;

pub fn licenses(_: Licenses) -> anyhow::Result<Exit> {
    const TEXT: &str =
        concat!(include_str!("../../../LICENSE"), "\n", include_str!("../../../THIRD-PARTY-NOTICES.txt"));
    io::stdout().write_all(TEXT.as_bytes())?;
    Ok(Exit::Clean)
}

pub fn completions(args: Completions) -> anyhow::Result<Exit> {
    // The generator would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "pgnkit", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Exit::Clean)
}

pub fn man(args: Man) -> anyhow::Result<Exit> {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    if let Some(folder) = &args.output {
        return write_pages(&program, folder).map(|()| Exit::Clean);
    }
    let command = match &args.command {
        Some(name) => program.find_subcommand(name).with_context(|| format!("there is no command {name}"))?,
        None => &program,
    };
    io::stdout().write_all(page(command)?.as_bytes())?;
    Ok(Exit::Clean)
}

fn write_pages(program: &Command, folder: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot write into {}", folder.display()))?;
    for command in program.get_subcommands().chain([program]) {
        let name = command.get_display_name().unwrap_or(command.get_name());
        Destination::from(folder.join(format!("{name}.1"))).write_all(page(command)?.as_bytes())?;
    }
    Ok(())
}

fn page(command: &Command) -> io::Result<String> {
    let mut page = Vec::new();
    clap_mangen::Man::new(command.clone()).source(concat!("pgnkit ", env!("CARGO_PKG_VERSION"))).render(&mut page)?;
    // The generator has one heading for all that follows the flags.
    let page = String::from_utf8_lossy(&page).replace(".SH EXTRA\nExamples:\n", ".SH EXAMPLES\n");
    Ok(page.replace("\nExamples:\n", "\n.SH EXAMPLES\n").replace(".SH EXTRA", ".SH NOTES"))
}
