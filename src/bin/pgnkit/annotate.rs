//! `pgnkit annotate`

use std::path::PathBuf;

use anyhow::{anyhow, bail};
use pgnkit::{
    Format,
    ops::{Annotate, Error},
};

use crate::{
    Exit, choices,
    console::Console,
    engine_flags::{BookFlag, EngineFlags},
    input_flags::Input,
    output_flags::{GameOutputFlags, TableFlags},
    selection_flags::SelectionFlags,
};

/// Add results, endings, material and opening names to games, and with --hints an engine's review
#[derive(clap::Args)]
#[command(after_help = "\
Your own comments, marks and variations stay. A later run replaces what an earlier one wrote, and nothing else.

Examples:
  pgnkit annotate games.pgn -o annotated.pgn
  pgnkit annotate club/ --hints -o review.html
  pgnkit annotate games.pgn --hints --engine stockfish --nodes 500000 --rows moves -o moves.csv")]
pub struct Args {
    /// Score every move, and mark each bad one with a better line and a reason
    #[arg(long)]
    hints: bool,
    /// Take scores from the file's [%eval] where it has them. Implies --hints
    #[arg(long)]
    reuse_evals: bool,
    /// Change a result that the board contradicts
    #[arg(long)]
    fix_results: bool,
    /// Replace existing ECO and Opening tags
    #[arg(long)]
    reclassify: bool,
    /// Name openings from this TSV file or folder, with eco, name and pgn columns [default: Lichess's catalogue]
    #[arg(long, value_name = "PATH")]
    openings: Option<PathBuf>,
    /// The output's format [default: by the extension of -o, else pgn]
    #[arg(long, ignore_case = true, value_parser = choices::annotated_formats().parser())]
    format: Option<Format>,
    #[command(flatten)]
    table: TableFlags,
    #[command(flatten)]
    outputs: GameOutputFlags,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    book: BookFlag,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    pub input: Input,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let hints = args.hints || args.reuse_evals;
    if (args.engine.is_given() || args.book.is_given()) && !hints {
        bail!("the engine runs only with --hints");
    }
    let format = args.outputs.main.format(args.format, choices::annotated_formats(), Format::Pgn)?;
    let output = args.outputs.game_output(format, args.table)?;
    let mut console = Console::new(args.input.quiet, args.outputs.main.is_terminal());
    let mut annotate = Annotate::new(args.input.batch()?.select(args.selection.read(&args.input)?))
        .reuse_evals(args.reuse_evals)
        .fix_results(args.fix_results)
        .reclassify(args.reclassify);
    if hints {
        annotate = annotate.hints(args.book.add_to(args.engine.prepare(1, &mut console))?);
    }
    if let Some(path) = &args.openings {
        annotate = annotate.openings(path);
    }
    match (annotate.write(output, &mut console), args.openings) {
        (
            Err(error @ (Error::Openings { .. } | Error::NoOpenings { .. } | Error::UnreadableOpenings(_))),
            Some(path),
        ) => Err(anyhow!(error).context(format!("cannot use --openings {}", path.display()))),
        (result, _) => console.conclude(result),
    }
}
