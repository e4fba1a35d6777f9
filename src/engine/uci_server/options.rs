//! The options of the built-in engine that a GUI can set with UCI's `setoption`.

use std::{ops::RangeInclusive, time::Duration};

use crate::{
    engine::{Book, ELO_RANGE, Level, Player},
    notation::quoted,
};

const DEFAULT_HASH_MB: usize = 16;
const LARGEST_HASH_MB: usize = 4096;
const MOST_LINES: usize = 256;
const DEFAULT_ELO: usize = 1500;
const DEFAULT_OVERHEAD_MS: usize = 20;
const LONGEST_OVERHEAD_MS: usize = 5000;

#[derive(Clone)]
pub struct ServerOptions {
    /// The size of the transposition table.
    pub hash_megabytes: usize,
    /// `MultiPV`: how many first moves to report.
    pub lines: usize,
    pub chess960: bool,
    /// Whether the GUI may ask for pondering, and so wants a move to ponder on.
    pub ponder: bool,
    level: Level,
    seed: u64,
    /// `UCI_LimitStrength`: whether `elo` overrules `level`.
    limits_strength: bool,
    elo: usize,
    overhead_milliseconds: usize,
    /// `OwnBook`: whether `book` is used.
    uses_book: bool,
    book: Option<Book>,
}

impl Default for ServerOptions {
    fn default() -> ServerOptions {
        ServerOptions {
            hash_megabytes: DEFAULT_HASH_MB,
            lines: 1,
            chess960: false,
            ponder: false,
            level: Level::Best,
            seed: 0,
            limits_strength: false,
            elo: DEFAULT_ELO,
            overhead_milliseconds: DEFAULT_OVERHEAD_MS,
            uses_book: false,
            book: None,
        }
    }
}

impl ServerOptions {
    pub fn player(&self) -> Player {
        Player { level: self.level, elo: self.limits_strength.then_some(self.elo as u32), seed: self.seed }
    }

    /// The book to play from.
    pub fn book(&self) -> Option<&Book> {
        self.book.as_ref().filter(|_| self.uses_book)
    }

    /// `Move Overhead`: the time that is kept back for a move to reach the GUI and stop its clock.
    pub fn overhead(&self) -> Duration {
        Duration::from_millis(self.overhead_milliseconds as u64)
    }

    /// The `option` lines of the answer to `uci`.
    pub fn list() -> String {
        let (weakest, strongest) = ELO_RANGE.into_inner();
        format!(
            "option name Hash type spin default {DEFAULT_HASH_MB} min 1 max {LARGEST_HASH_MB}\n\
             option name MultiPV type spin default 1 min 1 max {MOST_LINES}\n\
             option name Ponder type check default false\n\
             option name Move Overhead type spin default {DEFAULT_OVERHEAD_MS} min 0 max {LONGEST_OVERHEAD_MS}\n\
             option name UCI_LimitStrength type check default false\n\
             option name UCI_Elo type spin default {DEFAULT_ELO} min {weakest} max {strongest}\n\
             option name UCI_Chess960 type check default false\n\
             option name Level type combo default best var easy var normal var hard var best\n\
             option name Seed type spin default 0 min 0 max 2147483647\n\
             option name OwnBook type check default false\n\
             option name BookFile type string default <empty>"
        )
    }

    /// Sets `BookFile`. A path that cannot be used leaves no book, so that an earlier one is not played by mistake.
    fn set_book(&mut self, path: &str) -> Result<(), String> {
        self.book = None;
        if !matches!(path, "" | "<empty>") {
            self.book = Some(Book::open(path).map_err(|error| error.to_string())?);
        }
        Ok(())
    }

    /// Reads the `words` after `setoption`, which come from `line`. The error says what was not set as asked.
    pub fn set(&mut self, words: &[&str], line: &str) -> Result<(), String> {
        let words = words.iter().position(|&word| word == "name").map_or(words, |name| &words[name + 1..]);
        if let [name, "value", ..] = words
            && name.eq_ignore_ascii_case("BookFile")
        {
            // A path may have spaces, so it is the rest of the line as that was written.
            return self.set_book(line.split_once("value").map_or("", |(_, path)| path.trim()));
        }
        let refusal = || format!("cannot set {}", quoted(&words.join(" ")));
        let [name @ .., "value", value] = words else { return Err(refusal()) };
        let name = name.join(" ");
        // UCI calls a yes-or-no option a `check`, and a number in a range a `spin`.
        let check = || value.to_ascii_lowercase().parse::<bool>().map_err(|_| refusal());
        let spin = |option: &mut usize, range: RangeInclusive<usize>| {
            let asked: usize = value.parse().map_err(|_| refusal())?;
            let (least, most) = range.into_inner();
            *option = asked.clamp(least, most);
            if *option == asked { Ok(()) } else { Err(format!("{name} is from {least} to {most}, so it is {option}")) }
        };
        match name.to_ascii_lowercase().as_str() {
            "hash" => spin(&mut self.hash_megabytes, 1..=LARGEST_HASH_MB)?,
            "multipv" => spin(&mut self.lines, 1..=MOST_LINES)?,
            "ponder" => self.ponder = check()?,
            "ownbook" => self.uses_book = check()?,
            "uci_chess960" => self.chess960 = check()?,
            "move overhead" => spin(&mut self.overhead_milliseconds, 0..=LONGEST_OVERHEAD_MS)?,
            "uci_limitstrength" => self.limits_strength = check()?,
            "uci_elo" => spin(&mut self.elo, *ELO_RANGE.start() as usize..=*ELO_RANGE.end() as usize)?,
            "level" => self.level = Level::named(value).ok_or_else(refusal)?,
            "seed" => self.seed = value.parse().map_err(|_| refusal())?,
            _ => return Err(refusal()),
        }
        Ok(())
    }
}
