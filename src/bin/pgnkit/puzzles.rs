//! `pgnkit puzzles`

use anyhow::bail;
use pgnkit::ops::{PuzzleFormat, Puzzles};

use crate::{
    Exit, choices, console::Console, engine_flags::EngineFlags, input_flags::Input, output_flags::OutputFlags,
    selection_flags::SelectionFlags,
};

/// Make puzzles from the mistakes that allowed one clearly best line
#[derive(clap::Args)]
#[command(after_help = "\
With --player, only the puzzles that this player missed. The page prints as a sheet of diagrams with the answers at the end.

Examples:
  pgnkit puzzles games.pgn -o puzzles.csv
  pgnkit puzzles club.pgn --player Alpha -o homework.html
  pgnkit puzzles --retag lichess_db_puzzle.csv.zst -o themes.csv")]
pub struct Args {
    /// Take each game as a puzzle, a mistake and its solution, and give it its themes with no engine
    #[arg(long)]
    retag: bool,
    /// Find the mistakes by the file's [%eval] where it has them, which is much quicker
    #[arg(long, conflicts_with = "retag")]
    reuse_evals: bool,
    /// The output's format [default: by the extension of -o, else csv]
    #[arg(long, ignore_case = true, value_parser = choices::puzzle_formats().parser())]
    format: Option<PuzzleFormat>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    pub input: Input,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let Args { retag, reuse_evals, format, output, engine, selection, input } = args;
    if retag && engine.is_given() {
        bail!("no engine runs with --retag");
    }
    let format = output.format(format, choices::puzzle_formats(), PuzzleFormat::Csv)?;
    let mut console = Console::new(input.quiet, output.is_terminal());
    let puzzles = Puzzles::new(input.batch()?.select(selection.read(&input)?)).engine(engine.prepare(1, &mut console));
    let result = puzzles.retag(retag).reuse_evals(reuse_evals).format(format).write(output.destination(), &mut console);
    console.conclude(result.map(|made| made.summary))
}
