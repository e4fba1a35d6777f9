//! `pgnkit names`

use pgnkit::ops::Names;

use crate::{Exit, console::Console, input_flags::Input, output_flags::OutputFlags, selection_flags::SelectionFlags};

/// Group the spellings of each player's name, as a CSV to check and then apply with convert --names
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pgnkit names archive/ -o names.csv
  pgnkit convert archive/ --names names.csv -o all.pgn")]
pub struct Args {
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    selection: SelectionFlags,
    #[command(flatten)]
    pub input: Input,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let Args { output, selection, input } = args;
    let names = Names::new(input.batch()?.select(selection.read(&input)?));
    let mut console = Console::new(input.quiet, false);
    let result = names.write(output.destination(), &mut console);
    if let Ok(proposed) = &result {
        console.say(&format!("Spellings: {}. Players: {}.\n", proposed.spellings, proposed.players()));
    }
    console.conclude(result.map(|proposed| proposed.summary))
}
