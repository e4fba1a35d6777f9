//! Keeping games until it is known which of them the page shows as examples.

use std::io;

use crate::{formats::opening_tree::page, game::Game, io::sorter::SpillFile};

/// Beyond this, the games go to a temporary file.
const BYTES_IN_MEMORY: usize = 16 << 20;

/// The games of one chunk, as the page's data.
#[derive(Default)]
pub struct ExampleGames {
    bytes: Vec<u8>,
    /// Each game's length in `bytes`, and how many lines it has.
    sizes: Vec<(usize, u32)>,
}

impl ExampleGames {
    /// Adds a game of so many lines. One that cannot be an example is `None`, and only takes up its numbers.
    pub fn add(&mut self, game: Option<&Game>, lines: u32) {
        let start = self.bytes.len();
        game.into_iter().for_each(|game| page::push_game(game, &mut self.bytes));
        self.sizes.push((self.bytes.len() - start, lines));
    }
}

/// The games of all the chunks, end to end: first in the file, and then in memory.
#[derive(Default)]
pub struct Examples {
    file: SpillFile,
    file_length: u64,
    recent: Vec<u8>,
    /// For each game that is kept, the number of its first line and the offset of its end.
    index: Vec<(u32, u64)>,
    lines: u32,
}

impl Examples {
    pub fn add(&mut self, games: ExampleGames) -> io::Result<()> {
        let mut end = self.file_length + self.recent.len() as u64;
        for (length, lines) in games.sizes {
            end += length as u64;
            self.index.extend((length > 0).then_some((self.lines, end)));
            self.lines = self.lines.saturating_add(lines);
        }
        self.recent.extend(games.bytes);
        if self.recent.len() > BYTES_IN_MEMORY {
            self.file.append(&self.recent)?;
            self.file_length = end;
            self.recent.clear();
        }
        Ok(())
    }

    /// The number of the first line of the game that has `line`. It names the game on the page.
    pub fn first_line(&self, line: u32) -> u32 {
        self.index.get(self.place(line)).map_or(0, |&(first, _)| first)
    }

    fn place(&self, line: u32) -> usize {
        self.index.partition_point(|&(first, _)| first <= line).saturating_sub(1)
    }

    /// The data of the game that has `line`.
    pub fn read(&self, line: u32) -> io::Result<Vec<u8>> {
        let place = self.place(line);
        let start = place.checked_sub(1).map_or(0, |earlier| self.index[earlier].1);
        let mut bytes = vec![0; (self.index[place].1 - start) as usize];
        match start.checked_sub(self.file_length) {
            Some(offset) => {
                let length = bytes.len();
                bytes.copy_from_slice(&self.recent[offset as usize..][..length]);
            }
            None => self.file.read(&mut bytes, start)?,
        }
        Ok(bytes)
    }
}
