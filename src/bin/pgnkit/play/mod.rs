//! `pgnkit play`: its flags, and the choice between its two interfaces, the full screen and the line mode. The game
//! itself is the library's [`Session`].

mod command;
mod help;
mod lines;
#[cfg(feature = "tui")]
mod screen;
mod wording;

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Context;

use self::wording::save_failure;
use crate::{Exit, choices, fen_flag::position_of_flag};
use pgnkit::{
    Book, Color, Level, Move,
    play::{SaveFile, Session, Settings},
    text::printable,
};

/// Play a game against the CPU or a friend
#[derive(clap::Args)]
#[command(after_help = "\
When standard input is not a terminal, it reads one command a line: a move, hint, undo, moves [SQUARE], threats, warnings, board, resign, review, rematch or quit.

Examples:
  pgnkit play --level easy
  pgnkit play --continue
  pgnkit play --opponent friend --save ours.pgn")]
pub struct Args {
    /// Your side against the CPU [default: white]
    #[arg(long)]
    side: Option<Side>,
    /// Who plays the other side [default: cpu]
    #[arg(long)]
    opponent: Option<Opponent>,
    /// How well the CPU plays [default: normal]
    #[arg(long, value_parser = choices::levels().parser())]
    level: Option<Level>,
    /// The CPU plays at about this Elo, in place of a level
    #[arg(long, value_name = "N", conflicts_with = "level", value_parser = choices::elo)]
    elo: Option<u32>,
    /// The CPU opens from this Polyglot book. The save remembers it
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Start from this position
    #[arg(long, conflicts_with = "resumes")]
    fen: Option<String>,
    /// Fixes the CPU's luck, and a random side
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Where the game is saved after every move [default: pgnkit/game.pgn in your state folder]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on with the saved game, with its own side, opponent, level and book
    #[arg(long = "continue")]
    resumes: bool,
    /// Allow no taking back
    #[arg(long)]
    no_undo: bool,
    /// Do not mark where a chosen piece can go
    #[arg(long)]
    no_markers: bool,
    /// Do not mark your attacked pieces
    #[arg(long)]
    no_threats: bool,
    /// Do not list the moves
    #[arg(long)]
    no_move_list: bool,
    /// Ask before playing a move of yours that is a blunder
    #[arg(long)]
    warn_blunders: bool,
    /// Draw the pieces as letters. NO_COLOR=1 turns colour off
    #[arg(long)]
    ascii: bool,
    /// Read one command a line even on a terminal, as for a screen reader
    #[arg(long)]
    lines: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    White,
    Black,
    Random,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Opponent {
    Cpu,
    Friend,
}

/// The kinds of help that the player can switch off.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "tui"), allow(dead_code))]
struct Aids {
    /// Whether moves may be taken back.
    undo: bool,
    /// Whether the full screen marks where the chosen piece can go.
    markers: bool,
    /// Whether the full screen marks the player's attacked pieces.
    threats: bool,
    /// Whether the moves so far are listed.
    move_list: bool,
    /// Whether a blunder is played only if it is entered twice.
    warnings: bool,
    /// The move that the player has just been warned of.
    warned_of: Option<Move>,
}

fn new_session(args: &Args) -> anyhow::Result<Session> {
    let seed = args.seed.unwrap_or_else(|| fastrand::u32(..).into());
    let side = match (args.opponent, args.side) {
        (Some(Opponent::Friend), _) => None,
        (_, Some(Side::Black)) => Some(Color::Black),
        (_, Some(Side::Random)) => fastrand::Rng::with_seed(seed).choice(Color::ALL),
        _ => Some(Color::White),
    };
    let settings = Settings::new(side, args.level.unwrap_or(Level::Normal), seed);
    let settings = args.elo.map_or(settings, |elo| settings.with_elo(elo));
    Ok(Session::new(settings, position_of_flag(args.fen.as_deref(), false)?))
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let state_folder =
        || dirs::state_dir().or_else(dirs::data_local_dir).map(|folder| folder.join("pgnkit").join("game.pgn"));
    let path = args.save.clone().or_else(state_folder).context("there is no state folder; name a file with --save")?;
    let book = args.book.as_ref().map(Book::open).transpose()?;
    let with_book = |session: Session| book.into_iter().fold(session, Session::with_book);
    let (mut save, session) = if args.resumes {
        SaveFile::resume(path).map(|(save, session)| (save, with_book(session))).map_err(save_failure)?
    } else {
        let session = with_book(new_session(&args)?);
        let (save, kept) = SaveFile::begin(path, &session).map_err(save_failure)?;
        if let Some(kept) = kept {
            writeln!(io::stdout(), "{}", wording::earlier_game(&kept))?;
        }
        (save, session)
    };
    if let Some(error) = session.book_error() {
        let warning = format!("warning: {error}; the CPU plays without it, unless --book names another");
        let _ = writeln!(io::stderr(), "{}", printable(&warning));
    }
    let aids = Aids {
        undo: !args.no_undo,
        markers: !args.no_markers,
        threats: !args.no_threats,
        move_list: !args.no_move_list,
        warnings: args.warn_blunders,
        warned_of: None,
    };
    #[cfg(feature = "tui")]
    if let Some(look) = look(&args) {
        let played = screen::play(session, aids, look, &mut save);
        // The copies are listed again, because on the screen the next move may have hidden one before it was read.
        save.kept_copies().iter().try_for_each(|copy| writeln!(io::stdout(), "{copy}"))?;
        let closing_words = wording::closing_words(&played?);
        let next = closing_words
            .as_ref()
            .map_or("pgnkit play --continue resumes it", |_| "pgnkit annotate --hints reviews it");
        writeln!(
            io::stdout(),
            "{}The game is saved in {}; {next}.",
            closing_words.map_or(String::new(), |closing_words| closing_words + "\n"),
            save.path().display()
        )?;
        return Ok(Exit::Clean);
    }
    lines::play(session, aids, &mut save, io::stdin().lock(), io::stdout().lock())?;
    Ok(Exit::Clean)
}

/// How the full screen should look, or `None` if the line mode is to be used.
#[cfg(feature = "tui")]
fn look(args: &Args) -> Option<screen::Look> {
    use std::io::IsTerminal;

    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable).unwrap_or_default();
    let unicode = !args.ascii && (cfg!(windows) || locale.to_ascii_lowercase().contains("utf"));
    let has_screen = !args.lines
        && io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && variable("TERM").is_none_or(|name| name != "dumb");
    has_screen.then(|| screen::Look { color: variable("NO_COLOR").is_none(), unicode })
}
