//! `pgnkit tree`

use std::{num::NonZero, path::PathBuf};

use anyhow::{anyhow, bail};
use pgnkit::ops::{Error, OpeningTreeError, Tree, TreeFormat};

use crate::{
    Exit, choices, console::Console, fen_flag::position_of_flag, input_flags::Input, output_flags::OutputFlags,
    selection_flags::SelectionFlags,
};

/// Explore the openings of games, merge repertoires, make a book, or see where games left a repertoire
#[derive(clap::Args)]
#[command(after_help = "\
Transpositions merge: a move's figures count each game that played it in that position, once. With
--variations the tree takes the games' variations too, and keeps their comments and NAGs.

Examples:
  pgnkit tree games.pgn --black Carlsen --moves \"e4 c5\"
  pgnkit tree games.pgn --min-games 2 -o openings.html
  pgnkit tree games.pgn --min-elo 2400 --plies 16 -o book.bin
  pgnkit tree mine.pgn yours.pgn --variations -o ours.pgn
  pgnkit tree games.pgn --against repertoire.pgn")]
pub struct Args {
    /// Start the tree after these moves, such as "e4 c5"
    #[arg(long, conflicts_with = "fen")]
    moves: Option<String>,
    /// Start it from this position
    #[arg(long)]
    fen: Option<String>,
    /// How deep it goes from there, up to 500 [default: 2 in text, else 20; 500 with --variations]
    #[arg(long, value_name = "N")]
    plies: Option<usize>,
    /// Leave out the moves that fewer games have played
    #[arg(long, value_name = "N", default_value = "1", value_parser = crate::choices::at_least_one::<NonZero<u64>>)]
    min_games: NonZero<u64>,
    /// Say where each game left this repertoire, which is PGN with variations or a Polyglot .bin
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// The output's format [default: by the extension of -o, where .bin is polyglot, else text]
    #[arg(long, ignore_case = true, value_parser = choices::tree_formats().parser())]
    format: Option<TreeFormat>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    pub input: Input,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let Args { moves, fen, plies, min_games, against, format, output, selection, input } = args;
    let format = output.format(format, choices::tree_formats(), TreeFormat::Text)?;
    if format == TreeFormat::Polyglot && output.is_terminal() {
        bail!("a Polyglot book is not for the terminal; name a file with -o");
    }
    let selection = selection.read(&input)?;
    let variations = selection.variations;
    let mut tree = Tree::new(input.batch()?.select(selection))
        .moves(moves.as_deref().unwrap_or_default())
        .min_games(min_games.get())
        .variations(variations)
        .format(format);
    if fen.is_some() {
        tree = tree.position(position_of_flag(fen.as_deref(), input.chess960)?);
    }
    if let Some(plies) = plies {
        tree = tree.plies(plies);
    }
    let mut console = Console::new(input.quiet, against.is_some() && output.is_terminal());
    let result = match against {
        Some(path) => tree.against(path).write(output.destination(), &mut console).map(|done| done.summary),
        None => tree.write(output.destination(), &mut console).map(|tree| tree.summary().clone()),
    };
    match result {
        Err(Error::OpeningTree(error)) => Err(in_flag_terms(error)),
        Err(Error::Unsupported(_)) => bail!("--against writes only text or json"),
        result => console.conclude(result),
    }
}

fn in_flag_terms(error: OpeningTreeError) -> anyhow::Error {
    match error {
        OpeningTreeError::BadMove { .. } => anyhow!("--moves: {error}"),
        OpeningTreeError::BadDepth { .. } => anyhow!("--plies: {error}"),
        OpeningTreeError::TooManyComments => {
            anyhow!("{error}; leave out --variations, or first use convert --strip clocks,evals")
        }
        error => error.into(),
    }
}
