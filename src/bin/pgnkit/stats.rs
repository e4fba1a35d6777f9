//! `pgnkit stats`

use std::num::NonZero;

use anyhow::bail;
use pgnkit::ops::{Error, GroupBy, Sprt, Stats, StatsFormat};

use crate::{
    Exit, choices, console::Console, input_flags::Input, output_flags::OutputFlags, selection_flags::SelectionFlags,
};

/// Count results, endings, lengths, moves, ratings and material, for all games, a player or an engine match
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pgnkit stats games.pgn --by family --top 10
  pgnkit stats games.pgn --by family,month -o families.csv
  pgnkit stats lichess.pgn.zst --player DrNykterstein -o report.html
  pgnkit stats match.pgn --match --sprt 0,2
  pgnkit stats --merge january.json february.json")]
pub struct Args {
    /// Group by player, opening, family, eco, event, year, month, speed, rating, ending, termination, first-move or
    /// tag:NAME, or by two of them
    #[arg(long, value_name = "KEY[,KEY]", value_delimiter = ',')]
    by: Vec<GroupBy>,
    /// How many groups the text and the page show [default: 20 in text, 500 on the page]
    #[arg(long, value_name = "N", value_parser = crate::choices::at_least_one::<NonZero<usize>>)]
    top: Option<NonZero<usize>>,
    /// Pair an engine match's games by opening, and estimate the difference in strength
    #[arg(long = "match", conflicts_with_all = ["shard", "byte_shard"])]
    is_match: bool,
    /// Test the match between two hypotheses in normalised Elo, with α = β = 0.05
    #[arg(long, value_name = "ELO0,ELO1", requires = "is_match", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Add up earlier JSON outputs, given as the inputs
    #[arg(long)]
    merge: bool,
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
    let Args { by, top, is_match, sprt, merge, format, output, selection, input } = args;
    let format = output.format(format, choices::stats_formats(), StatsFormat::Text)?;
    let mut stats =
        Stats::new(input.batch()?.select(selection.read(&input)?)).engine_match(is_match).merge(merge).format(format);
    stats = match &by[..] {
        [] => stats,
        [key] => stats.by(key.clone()),
        [first, second] => stats.by(first.clone()).then_by(second.clone()),
        _ => bail!("--by takes one key or two, like --by family,month"),
    };
    if let Some(sprt) = sprt {
        stats = stats.sprt(sprt);
    }
    if let Some(groups) = top {
        stats = stats.top(groups.get());
    }
    let mut console = Console::new(input.quiet, false);
    let result = stats.write(output.destination(), &mut console);
    if let Err(Error::Unsupported(_)) = result {
        bail!("--merge adds up finished statistics, so games can no longer be chosen");
    }
    // Merged statistics tell of broken games that this run has not read.
    let has_broken_games = result.as_ref().is_ok_and(|statistics| statistics.invalid() > 0);
    let exit = console.conclude(result.map(|statistics| statistics.summary().clone()))?;
    Ok(if has_broken_games { Exit::Faults } else { exit })
}
