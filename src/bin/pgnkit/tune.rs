//! `pgnkit tune` and `pgnkit tune-repair`, which only a build with the `tune` feature has.

use std::path::PathBuf;

use anyhow::Context;

use super::Exit;

/// Train the engine's network on positions that Stockfish labels
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cargo run --release --features tune -- tune src/engine/eval/weights.bin --data ../samples"
)]
pub struct Args {
    /// Where the weights are written
    file: PathBuf,
    /// The folder of labelled positions. Only the pieces that it lacks are made, so a run can be resumed
    #[arg(long, value_name = "FOLDER")]
    data: PathBuf,
    /// How many pieces of 100,000 positions to train on
    #[arg(long, default_value_t = 240)]
    pieces: u64,
    #[arg(long, default_value_t = 12)]
    epochs: usize,
    #[arg(long, value_name = "PATH", default_value = "/usr/games/stockfish")]
    stockfish: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let labelling =
        || format!("cannot make the positions in {} with {}", args.data.display(), args.stockfish.display());
    pgnkit::make_pieces(&args.data, args.pieces, &args.stockfish).with_context(labelling)?;
    let report = |trained, held_out| eprintln!("loss {trained:.6}, and {held_out:.6} on positions that are kept back");
    std::fs::write(&args.file, pgnkit::train(&args.data, args.pieces, args.epochs, report)?)?;
    Ok(Exit::Clean)
}

/// Train the network with which repair judges how likely a person is to play a move
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cargo run --release --features tune -- tune-repair src/repair/plausibility/weights.bin games/"
)]
pub struct RepairArgs {
    /// Where the weights are written
    file: PathBuf,
    /// People's games
    #[arg(required = true)]
    games: Vec<PathBuf>,
}

pub fn fit_repair(args: RepairArgs) -> anyhow::Result<Exit> {
    let games: Vec<pgnkit::Game> = pgnkit::Batch::new(args.games).games().collect::<Result<_, _>>()?;
    let weights = pgnkit::fit_plausibility(&games, |cost| eprintln!("a held-out move costs {cost:.3}"));
    Ok(std::fs::write(&args.file, weights).map(|()| Exit::Clean)?)
}
