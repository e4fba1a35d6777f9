//! `pgnkit show`

use std::{
    io::{self, IsTerminal},
    num::NonZero,
};

use pgnkit::{
    Batch, Severity, Source,
    ops::{Error, Show, SnapshotFormat},
};

use crate::{
    Exit, choices, console::Console, errors::in_flag_terms, fen_flag::position_of_flag, input_flags::Input,
    output_flags::OutputFlags,
};

/// Draw one position, with its check, ending, material, legal moves and threatened pieces
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pgnkit show --moves \"e4 e5 Nf3\"
  pgnkit show --fen \"7k/8/6K1/8/8/8/8/R7 w\" --format json
  pgnkit show games.pgn --game 3 --ply 20 -o board.svg")]
pub struct Args {
    /// Which game of the input, counted from 1 [default: 1]
    #[arg(long, value_name = "N", conflicts_with_all = ["fen", "moves"], value_parser = crate::choices::at_least_one::<NonZero<u64>>)]
    game: Option<NonZero<u64>>,
    /// After how many plies; 0 is the start [default: the last]
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// Start from this position
    #[arg(long, conflicts_with = "paths")]
    fen: Option<String>,
    /// Play these moves, written as in a PGN file
    #[arg(long, conflicts_with = "paths", allow_hyphen_values = true)]
    moves: Option<String>,
    /// How the position is shown [default: by the extension of -o, else text]
    #[arg(long, ignore_case = true, value_parser = choices::snapshot_formats().parser())]
    format: Option<SnapshotFormat>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    input: Input,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let Args { game, ply, fen, moves, format, output, input } = args;
    let format = output.format(format, choices::snapshot_formats(), SnapshotFormat::Text)?;
    let mut console = Console::new(input.quiet, false);
    let mut show = |batch: Batch| {
        let show = Show::new(batch).game(game.unwrap_or(NonZero::<u64>::MIN)).format(format);
        match ply {
            Some(ply) => show.ply(ply),
            None => show,
        }
        .write(output.destination(), &mut console)
    };
    let of_flags = || {
        let start = position_of_flag(fen.as_deref(), input.chess960)?;
        input.batch_of([Source::moves("--moves", &start, moves.as_deref().unwrap_or_default())])
    };
    let names_no_game = input.paths.is_empty() && game.is_none();
    let uses_flags = fen.is_some() || moves.is_some() || names_no_game && io::stdin().is_terminal();
    let result = match show(if uses_flags { of_flags()? } else { input.batch()? }) {
        // With nothing named and nothing piped in, the usual start is shown.
        Err(Error::NoSuchGame { games: 0, .. }) if names_no_game => show(of_flags()?),
        result => result,
    };
    let shown = match result {
        Err(Error::Unreadable { .. }) => return Ok(Exit::Failed),
        result => result.map_err(in_flag_terms)?,
    };
    let mut findings = shown.game.iter().flat_map(|game| game.findings());
    let has_error = findings.any(|finding| finding.severity() == Severity::Error);
    Ok(if shown.is_drawn && !has_error { Exit::Clean } else { Exit::Faults })
}
