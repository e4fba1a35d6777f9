//! `pgnkit perft`

use std::{
    io::{self, Write},
    num::NonZero,
};

use rayon::prelude::*;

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
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let position = position_of_flag(args.fen.as_deref(), args.chess960)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.jobs.map_or(0, |jobs| jobs.get().min(256))).build()?;
    let moves = if args.depth == 0 { Vec::new() } else { position.legal_moves() };
    let count = |&mv| (position.uci(mv), position.after(mv).perft(args.depth - 1));
    let mut counts: Vec<(String, u64)> = pool.install(|| moves.par_iter().map(count).collect());
    counts.sort();
    let mut out = io::stdout().lock();
    for (uci, nodes) in counts.iter().filter(|_| args.divide) {
        writeln!(out, "{uci}: {nodes}")?;
    }
    writeln!(out, "{}", counts.iter().map(|(_, nodes)| nodes).sum::<u64>() + u64::from(args.depth == 0))?;
    Ok(Exit::Clean)
}
