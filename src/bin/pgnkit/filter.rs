//! `pgnkit filter`

use std::path::PathBuf;

use anyhow::bail;
use pgnkit::{
    ops::{Error, Filter, SortKey, Split, tidy_up},
    text::with_commas,
};

use crate::{
    Exit, console::Console, input_flags::Input, interrupt::on_interrupt, output_flags::GameOutputFlags,
    selection_flags::SelectionFlags,
};

/// Choose games and write them as they were written: without duplicates, sorted or split, if you like
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pgnkit filter games.pgn --at 'count(QqBbNn) = 0 and count(Rr) = 2' -o rook-endings.pgn
  pgnkit filter games.pgn --player Carlsen --eco B20-B99 --since 2020
  pgnkit filter old.pgn new.pgn --dedupe --sort date,event,round -o all.pgn
  pgnkit filter games.pgn --split-by Event -o events/")]
pub struct Args {
    /// Keep only the fullest copy of each game, whatever the spelling of the names
    #[arg(long, conflicts_with_all = ["shard", "byte_shard"])]
    dedupe: bool,
    /// Write the copies that go to FILE, each with the reason. Implies --dedupe
    #[arg(long, value_name = "FILE", conflicts_with_all = ["shard", "byte_shard"])]
    duplicates: Option<PathBuf>,
    /// Sort by these tags, plies or keys of stats --by. Numbers count as numbers, and -date puts the latest first
    #[arg(long, value_delimiter = ',', value_name = "A,B", conflicts_with_all = ["shard", "byte_shard"], allow_hyphen_values = true)]
    sort: Vec<SortKey>,
    /// Write a file for each value of a tag or a key of stats --by, such as year, or for every N games, into the folder that -o names
    #[arg(long, value_name = "KEY|N", requires = "output", conflicts_with_all = ["shard", "byte_shard"])]
    split_by: Option<Split>,
    #[command(flatten)]
    outputs: GameOutputFlags,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    pub input: Input,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let Args { dedupe, duplicates, sort, split_by, outputs, selection, input } = args;
    let dedupes = dedupe || duplicates.is_some();
    let mut filter = Filter::new(input.batch()?.select(selection.read(&input)?)).dedupe(dedupes).sort(sort);
    if let Some(path) = duplicates {
        filter = filter.duplicates(path);
    }
    if let Some(path) = &outputs.rejects {
        filter = filter.rejects(path);
    }
    if let Some(split) = split_by {
        if !outputs.main.is_file() {
            bail!("--split-by needs a folder for -o");
        }
        on_interrupt(tidy_up);
        filter = filter.split(split);
    }
    let mut console = Console::new(input.quiet, outputs.main.is_terminal());
    let result = filter.write(outputs.main.destination(), &mut console);
    match &result {
        Err(Error::UnknownExtension { .. }) => {
            bail!("filter writes pgn, fen, epd, uci or jsonl; for other formats, convert takes the same choices")
        }
        Ok(done) if dedupes => {
            let noun = if done.duplicates == 1 { "duplicate" } else { "duplicates" };
            console.say(&format!("{} {noun} dropped\n", with_commas(done.duplicates)));
        }
        _ => {}
    }
    console.conclude(result.map(|done| done.summary))
}
