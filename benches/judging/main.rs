//! Measures how well a review agrees with a stronger analysis, for the built-in engine and for another in equal time.
//!
//! `cargo bench --bench judging -- FILE [--engine PATH] [--games N]`
//!
//! FILE has games with scores, such as Lichess gives for those that its server has analysed.

mod score;

use std::{
    error::Error,
    path::PathBuf,
    time::{Duration, Instant},
};

use clap::Parser;
use pgnkit::{Batch, Engine, EngineOptions, Game, Limit, UciOptions};
use score::Agreement;

#[derive(Parser)]
struct Args {
    file: Option<PathBuf>,
    /// A UCI engine, which gets as long for each position as the built-in one has taken on average
    #[arg(long)]
    engine: Option<PathBuf>,
    /// Take at most so many games
    #[arg(long, default_value_t = usize::MAX)]
    games: usize,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// Prints the row for one engine, and gives the time that it has taken.
fn measure(name: &str, options: &EngineOptions, games: &[Game]) -> Result<Duration, Box<dyn Error>> {
    let (engine, started) = (Engine::start(options)?, Instant::now());
    let mut agreement = Agreement::default();
    games.iter().try_for_each(|game| agreement.add(game, &engine))?;
    println!("| {name} {agreement}");
    Ok(started.elapsed())
}

fn main() -> Result<(), Box<dyn Error>> {
    let args = Args::parse();
    let Some(file) = args.file else {
        eprintln!("skipped: name a file of analysed games");
        return Ok(());
    };
    let mut games: Vec<Game> = Batch::new([file]).games().collect::<Result<_, _>>()?;
    games.retain(|game| game.is_valid() && game.plies().any(|ply| ply.score().is_some()));
    games.truncate(args.games);
    println!(
        "| {} games | Blunders found | False marks | Their scores ÷ ours | ms a ply |\n|---|--:|--:|--:|--:|",
        games.len()
    );
    let mut options = EngineOptions::default();
    let taken = measure("Built-in", &options, &games)?;
    if let Some(program) = args.engine {
        let plies: usize = games.iter().map(|game| game.moves().count()).sum();
        options.limit = Limit::time(taken / plies.max(1) as u32);
        options.uci = Some(UciOptions::new(&program));
        measure(&program.to_string_lossy(), &options, &games)?;
    }
    Ok(())
}
