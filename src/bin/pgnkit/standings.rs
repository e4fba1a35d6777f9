//! `pgnkit standings`

use pgnkit::ops::{Standings, StatsFormat, TieBreak};

use crate::{
    Exit, choices, console::Console, input_flags::Input, output_flags::OutputFlags, selection_flags::SelectionFlags,
};

/// Rank a tournament's players, with tie-breaks and a crosstable, or give engines their ratings
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pgnkit standings club.pgn
  pgnkit standings open.pgn --tiebreaks bh-c1,bh,aro-c1 -o standings.html
  pgnkit standings engines.pgn --format json")]
pub struct Args {
    /// In order, from de, sb, wins, black-wins, koya, bh, bh-c1, aro and aro-c1 [default: de,wins,sb,koya in a round
    /// robin, else bh-c1,bh,sb,wins]
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    tiebreaks: Option<Vec<TieBreak>>,
    /// The output's format [default: by the extension of -o, else text]
    #[arg(long, ignore_case = true, value_parser = choices::stats_formats().parser())]
    format: Option<StatsFormat>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    pub input: Input,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let Args { tiebreaks, format, output, selection, input } = args;
    let format = output.format(format, choices::stats_formats(), StatsFormat::Text)?;
    let mut standings = Standings::new(input.batch()?.select(selection.read(&input)?)).format(format);
    if let Some(tie_breaks) = tiebreaks {
        standings = standings.tie_breaks(tie_breaks);
    }
    let mut console = Console::new(input.quiet, false);
    let result = standings.write(output.destination(), &mut console);
    console.conclude(result.map(|ranking| ranking.summary().clone()))
}
