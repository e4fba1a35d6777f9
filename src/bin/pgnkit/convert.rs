//! `pgnkit convert`

use anyhow::bail;
use pgnkit::{
    Format, Language, Notation, Strip,
    ops::{Convert, EpdOperation},
};

use crate::{
    Exit, choices,
    console::Console,
    edit_flags::EditFlags,
    input_flags::Input,
    output_flags::{GameOutputFlags, TableFlags},
    selection_flags::SelectionFlags,
};

/// Convert between PGN, JSON, CSV, Parquet, FEN, EPD and UCI, and edit games in bulk
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pgnkit convert messy.pgn -o clean.pgn --repair --rejects broken.pgn
  pgnkit convert lichess.pgn.zst -o games.parquet
  pgnkit convert games.pgn --format csv --rows moves --columns game,white,ply,san,clock
  pgnkit convert club.pgn --names names.csv --set-tag Site=Leeds --drop-tags Annotator -o club.pgn
  pgnkit convert games.pgn --at 'quiet and random < 0.1' --operations c9,ce -o tuning.epd
  pgnkit convert puzzles.csv -o puzzles.pgn.gz")]
pub struct Args {
    /// The output's format [default: by the extension of -o, else pgn]
    #[arg(long, ignore_case = true, value_parser = choices::converted_formats().parser())]
    format: Option<Format>,
    #[command(flatten)]
    table: TableFlags,
    /// For PGN: what to leave out
    #[arg(long, value_delimiter = ',', value_name = "PARTS", value_parser = choices::parts_to_strip().parser())]
    strip: Vec<Strip>,
    /// For PGN: how moves are written [default: san]
    #[arg(long, value_parser = choices::notations().parser())]
    notation: Option<Notation>,
    /// For PGN: the language of the piece letters, from en, de, fr, es, it, nl, pt and ru [default: en]
    #[arg(long, value_name = "LANG", ignore_case = true, hide_possible_values = true, value_parser = choices::languages().parser())]
    write_lang: Option<Language>,
    /// For PGN: the longest line of moves, or 0 for one line [default: 79]
    #[arg(long, value_name = "N")]
    wrap: Option<usize>,
    /// For EPD: labels for each position, from c9 (the result), ce (the score), bm (the next move), id, hmvc and fmvn
    #[arg(long, value_delimiter = ',', value_name = "A,B")]
    operations: Vec<EpdOperation>,
    /// Repair a broken game where that is near certain. A comment at each edit keeps what was written
    #[arg(long)]
    repair: bool,
    #[command(flatten)]
    outputs: GameOutputFlags,
    #[command(flatten)]
    edits: EditFlags,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    pub input: Input,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let Args { format, table, strip, notation, write_lang, wrap, operations, repair, outputs, edits, selection, input } =
        args;
    let format = outputs.main.format(format, choices::converted_formats(), Format::Pgn)?;
    if format != Format::Pgn && (notation.is_some() || !strip.is_empty()) {
        bail!("--strip and --notation are for PGN output; in a table, choose what you want with --columns");
    }
    if format != Format::Pgn && (write_lang.is_some() || wrap.is_some()) {
        bail!("--write-lang and --wrap are for PGN output");
    }
    if format != Format::Epd && !operations.is_empty() {
        bail!("--operations is for EPD output; add --format epd");
    }
    let mut output = outputs.game_output(format, table)?.strip(strip).operations(operations);
    if let Some(language) = write_lang {
        output = output.language(language);
    }
    if let Some(width) = wrap {
        output = output.wrap(width);
    }
    if let Some(notation) = notation {
        output = output.notation(notation);
    }
    let mut options = input.options();
    options.repair = repair;
    let batch = input.batch()?.options(options).select(selection.read(&input)?);
    let mut console = Console::new(input.quiet, outputs.main.is_terminal());
    let result = edits.add_to(Convert::new(batch)).write(output, &mut console);
    console.conclude(result)
}
