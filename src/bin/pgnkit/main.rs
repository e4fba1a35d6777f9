//! The `pgnkit` program. Each command has a file, which turns its flags into one call of the library.

mod annotate;
mod choices;
mod console;
mod convert;
mod edit_flags;
mod engine_flags;
mod errors;
mod fen_flag;
mod filter;
mod input_flags;
mod interrupt;
mod manual;
mod names;
mod output_flags;
mod perft;
mod play;
mod progress_bar;
mod puzzles;
mod repair;
mod selection_flags;
mod show;
mod standings;
mod stats;
mod suggest;
mod tree;
#[cfg(feature = "tune")]
mod tune;
mod uci;
mod validate;

use std::{
    ffi::OsString,
    io::{self, IsTerminal},
    process::ExitCode,
};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use pgnkit::timing;

/// Validate, annotate, convert and count chess game records, on every core.
#[derive(Parser)]
#[command(name = "pgnkit", version, max_term_width = 100, after_help = HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const HELP: &str = "\
Examples:
  pgnkit validate games.pgn
  pgnkit repair scoresheets.pgn -o games.pgn
  pgnkit convert lichess.pgn.zst -o games.parquet
  pgnkit annotate club/ --hints -o review.html
  pgnkit stats games.pgn --player Carlsen
  pgnkit play --level easy

Exit status: 0 if no game has an error, 1 if one has, 2 if the command could not do its job.";

#[derive(Subcommand)]
enum Command {
    Validate(validate::Args),
    Repair(repair::Args),
    Convert(convert::Args),
    Annotate(annotate::Args),
    Suggest(suggest::Args),
    Puzzles(puzzles::Args),
    Stats(stats::Args),
    Standings(standings::Args),
    Tree(tree::Args),
    Filter(filter::Args),
    Names(names::Args),
    Show(show::Args),
    Play(play::Args),
    Perft(perft::Args),
    Uci(uci::Args),
    Completions(manual::Completions),
    Man(manual::Man),
    #[command(alias = "licences")]
    Licenses(manual::Licenses),
    #[cfg(feature = "tune")]
    Tune(tune::Args),
    #[cfg(feature = "tune")]
    TuneRepair(tune::RepairArgs),
}

/// How a command that ran to its end went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Clean = 0,
    Faults = 1,
    Failed = 2,
}

impl Command {
    /// Whether the command would sit waiting for games to be typed.
    fn waits_for_typing(&self) -> bool {
        let inputs = match self {
            Command::Validate(args) => &args.input,
            Command::Convert(args) => &args.input,
            Command::Annotate(args) => &args.input,
            Command::Suggest(args) if args.fen.is_none() => &args.input,
            Command::Puzzles(args) => &args.input,
            Command::Stats(args) => &args.input,
            Command::Tree(args) => &args.input,
            Command::Filter(args) => &args.input,
            Command::Repair(args) => &args.input,
            Command::Standings(args) => &args.input,
            Command::Names(args) => &args.input,
            _ => return false,
        };
        inputs.paths.is_empty() && io::stdin().is_terminal()
    }

    fn run(self) -> anyhow::Result<Exit> {
        match self {
            Command::Validate(args) => validate::run(args),
            Command::Convert(args) => convert::run(args),
            Command::Annotate(args) => annotate::run(args),
            Command::Suggest(args) => suggest::run(args),
            Command::Puzzles(args) => puzzles::run(args),
            Command::Stats(args) => stats::run(args),
            Command::Tree(args) => tree::run(args),
            Command::Filter(args) => filter::run(args),
            Command::Repair(args) => repair::run(args),
            Command::Standings(args) => standings::run(args),
            Command::Names(args) => names::run(args),
            Command::Show(args) => show::run(args),
            Command::Play(args) => play::run(args),
            Command::Completions(args) => manual::completions(args),
            Command::Man(args) => manual::man(args),
            Command::Licenses(args) => manual::licenses(args),
            Command::Perft(args) => perft::run(args),
            Command::Uci(args) => uci::run(args),
            #[cfg(feature = "tune")]
            Command::Tune(args) => tune::run(args),
            #[cfg(feature = "tune")]
            Command::TuneRepair(args) => tune::fit_repair(args),
        }
    }
}

/// The benchmark sets this, to learn how many seconds of CPU time only one thread could have spent.
const TIMING_VARIABLE: &str = "PGNKIT_CPU_TIMES";

/// Runs the program. The Python package builds this file as a library, and calls [`run`] itself.
pub fn main() -> ExitCode {
    ExitCode::from(run(std::env::args_os().collect()))
}

/// Runs the command that `arguments` name, of which the first is the program's own name, and gives the exit status.
pub fn run(arguments: Vec<OsString>) -> u8 {
    let mut definition = Cli::command();
    let matches = definition.try_get_matches_from_mut(arguments).unwrap_or_else(|error| error.exit());
    let command = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command;
    if command.waits_for_typing() {
        let help = matches.subcommand_name().and_then(|name| definition.find_subcommand_mut(name));
        let _ = help.map(clap::Command::print_help);
        return Exit::Failed as u8;
    }
    let is_timed = std::env::var_os(TIMING_VARIABLE).is_some();
    if is_timed {
        timing::start();
    }
    let before = is_timed.then(timing::cpu_times);
    let exit = command.run().unwrap_or_else(|error| errors::failure(&error));
    if let Some(before) = before {
        let after = timing::cpu_times();
        eprintln!("serial {} shared {}", (after.serial - before.serial).as_secs_f64(), after.shared.as_secs_f64());
    }
    exit as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_in_the_help_is_accepted() {
        let program = Cli::command();
        for command in
            program.get_subcommands().chain([&program]).filter(|command| !command.get_name().starts_with("tune"))
        {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<&str> =
                help.lines().filter_map(|line| line.split_once(" pgnkit ")).map(|it| it.1).collect();
            assert!(help.contains("Examples:\n") && !examples.is_empty(), "{}", command.get_name());
            for example in examples {
                let parts = example.split(if example.contains('\'') { '\'' } else { '"' }).enumerate();
                let words = parts.flat_map(|(index, part)| part.split(move |c| c == ' ' && index % 2 == 0));
                let words = words.filter(|word| !word.is_empty()).take_while(|word| !matches!(*word, "|" | ">"));
                let parsed = Cli::try_parse_from(["pgnkit"].into_iter().chain(words));
                assert_eq!(parsed.err().map(|error| error.to_string()), None, "{example}");
            }
        }
    }
}
