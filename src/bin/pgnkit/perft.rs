//! `pgnkit perft`: counts the move sequences from a position.

use std::{
    io::{self, Write},
    num::NonZero,
};

use super::{Exit, fen_flag::position_of_flag};

/// Count the move sequences of a given length: the usual test of a move generator
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pgnkit perft --depth 5
  pgnkit perft --depth 3 --divide --fen \"4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1\"")]
pub struct Args {
    /// The length in plies
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=64))]
    depth: u32,
    /// The position [default: the usual start]
    #[arg(long)]
    fen: Option<String>,
    /// Read the position as Chess960
    #[arg(long)]
    chess960: bool,
    /// First give the count after each move
    #[arg(long)]
    divide: bool,
    /// How many threads count [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = crate::choices::at_least_one::<NonZero<usize>>)]
    jobs: Option<NonZero<usize>>,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let position = position_of_flag(args.fen.as_deref(), args.chess960)?;
    let counts = position.perft_divide(args.depth, args.jobs.map_or(0, NonZero::get))?;
    let mut out = io::stdout().lock();
    if args.divide {
        let mut rows: Vec<(String, u64)> =
            counts.by_move.iter().map(|&(mv, count)| (position.uci(mv), count)).collect();
        rows.sort();
        for (uci, count) in rows {
            writeln!(out, "{uci}: {count}")?;
        }
    }
    writeln!(out, "{}", counts.total)?;
    Ok(Exit::Clean)
}
