//! `pgnkit suggest`

use std::num::NonZero;

use pgnkit::{
    Source,
    ops::{ReportFormat, Suggest},
};

use crate::{
    Exit, choices,
    console::Console,
    engine_flags::{BookFlag, EngineFlags},
    fen_flag::position_of_flag,
    input_flags::Input,
    output_flags::OutputFlags,
    selection_flags::SelectionFlags,
};

/// Give the best moves, with scores and reasons, for a position or for every position of some games
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pgnkit suggest --fen \"7k/8/6K1/8/8/8/8/R7 w\"
  pgnkit suggest game.pgn --multipv 3 --format csv
  pgnkit suggest tactics.epd --nodes 300000")]
pub struct Args {
    /// The position, in place of any input
    #[arg(long, conflicts_with = "paths")]
    pub fen: Option<String>,
    /// How many moves to give for each position
    #[arg(long, value_name = "N", default_value = "1", value_parser = crate::choices::at_least_one::<NonZero<usize>>)]
    multipv: NonZero<usize>,
    /// The output's format [default: by the extension of -o, else text]
    #[arg(long, ignore_case = true, value_parser = choices::report_formats().parser())]
    format: Option<ReportFormat>,
    #[command(flatten)]
    output: OutputFlags,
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
    let Args { fen, multipv, format, output, engine, book, selection, input } = args;
    let format = output.format(format, choices::report_formats(), ReportFormat::Text)?;
    let batch = match &fen {
        Some(fen) => input.batch_of([Source::moves("--fen", &position_of_flag(Some(fen), input.chess960)?, "")])?,
        None => input.batch()?,
    };
    let mut console = Console::new(input.quiet, output.is_terminal());
    let engine = book.add_to(engine.prepare(multipv.get(), &mut console))?;
    let suggest =
        Suggest::new(batch.select(selection.read(&input)?)).engine(engine).lines(multipv.get()).format(format);
    let result = suggest.write(output.destination(), &mut console);
    console.conclude(result.map(|done| done.summary))
}
