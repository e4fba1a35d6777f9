//! `pgnkit uci`: runs the built-in engine for a chess GUI.

use std::{
    io::{self, Read, Write},
    path::PathBuf,
};

use anyhow::Context;

use super::Exit;
use pgnkit::{Book, serve_uci};

/// Run the built-in engine for a chess GUI, over the Universal Chess Interface
#[derive(clap::Args)]
#[command(after_help = "\
In the GUI, add an engine with the command `pgnkit uci`. Its options are Hash, MultiPV, Ponder, \
Move Overhead, UCI_LimitStrength, UCI_Elo, UCI_Chess960, Level, Seed, OwnBook and BookFile.

Examples:
  printf 'position startpos moves e2e4\\ngo depth 10\\n' | pgnkit uci
  pgnkit uci bench")]
pub struct Args {
    /// Run this one UCI command, such as bench, and exit
    command: Vec<String>,
    /// Start with OwnBook on, and this Polyglot book as BookFile
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let mut settings = String::new();
    if let Some(path) = &args.book {
        // In a command, a bad book would get only an `info` line, which a GUI may never show.
        Book::open(path)?;
        let path =
            path.to_str().filter(|path| !path.contains('\n')).context("UCI cannot express the path of --book")?;
        settings = format!("setoption name OwnBook value true\nsetoption name BookFile value {path}\n");
    }
    if args.command.is_empty() {
        serve_uci(settings.as_bytes().chain(io::stdin().lock()), say)?;
    } else {
        serve_uci((settings + &args.command.join(" ")).as_bytes(), say)?;
    }
    Ok(Exit::Clean)
}

/// Writes one line for the GUI. A failed write ends the program here, because this may run on the search thread while
/// the main one waits for input.
fn say(line: &str) {
    if let Err(cause) = writeln!(io::stdout(), "{line}") {
        std::process::exit(crate::errors::failure(&cause.into()) as i32);
    }
}
