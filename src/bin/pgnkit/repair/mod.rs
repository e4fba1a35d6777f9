//! `pgnkit repair`

mod dialogue;

use anyhow::bail;
use pgnkit::{
    ops::{Repair, RepairFormat, Repaired},
    text::with_commas,
};

use crate::{
    Exit, choices, console::Console, input_flags::Input, output_flags::OutputFlags, selection_flags::SelectionFlags,
};

/// Find the likeliest legal game for a faulty scoresheet, and say how sure each edit is
#[derive(clap::Args)]
#[command(after_help = "\
Write _ for a box that cannot be read. A valid game is never changed.

Examples:
  pgnkit repair sheets.pgn -o games.pgn
  pgnkit repair sheets.pgn --format text
  pgnkit repair white.pgn black.pgn --pair --interactive -o games.pgn")]
pub struct Args {
    /// Take two games with the same players and round as both players' sheets of one game
    #[arg(long)]
    pair: bool,
    /// Show the board and ask at each doubtful edit
    #[arg(short, long)]
    interactive: bool,
    /// The output's format [default: by the extension of -o, else pgn]
    #[arg(long, ignore_case = true, value_parser = choices::repair_formats().parser())]
    format: Option<RepairFormat>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    pub input: Input,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let Args { pair, interactive, format, output, selection, input } = args;
    if interactive && (input.paths.is_empty() || input.paths.iter().any(|path| path.as_os_str() == "-")) {
        bail!("--interactive reads your answers from standard input, so the games must come from a file");
    }
    let format = output.format(format, choices::repair_formats(), RepairFormat::Pgn)?;
    let repair = Repair::new(input.batch()?.select(selection.read(&input)?)).format(format).pair(pair);
    let mut console = Console::new(input.quiet, interactive || output.is_terminal());
    let result = if interactive {
        let mut dialogue = dialogue::Dialogue::default();
        repair.write_asking(output.destination(), &mut console, |question| dialogue.ask(question))
    } else {
        repair.write(output.destination(), &mut console)
    };
    console.totals = result.as_ref().ok().map(totals);
    let has_failed = result.as_ref().is_ok_and(|done| done.failed > 0);
    let exit = console.conclude(result.map(|done| done.summary))?;
    Ok(if has_failed { Exit::Faults } else { exit })
}

fn totals(done: &Repaired) -> String {
    let count =
        |number: u64, noun: &str| format!("{} {noun}{}", with_commas(number), if number == 1 { "" } else { "s" });
    let [unchanged, repaired, failed, doubtful] =
        [done.unchanged, done.repaired, done.failed, done.doubtful_edits].map(with_commas);
    let (games, edits) = (count(done.summary.games, "game"), count(done.edits, "edit"));
    format!("{games}: {unchanged} unchanged, {repaired} repaired, {failed} failed; {edits}, {doubtful} doubtful\n")
}
