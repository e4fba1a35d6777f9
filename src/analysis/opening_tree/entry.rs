//! The figures of one move in one position, and the packed form in which tables hold them.
//!
//! Most moves of a tree are played in only one game. Such an entry is just that game's visit, in one 16-byte *word*.
//! Words sort by position and then by move. From the top, a word has these fields:
//!
//! | Bits | Field |
//! |--:|---|
//! | 64 | The position's key |
//! | 15 | The move's code |
//! | 1 | Whether the entry has several games, and so is followed by words with its counts |
//! | 16 | The mover's rating, or 0 |
//! | 30 | The number of the game's line in the input, counted down so that the greatest word is the earliest |
//! | 2 | The result |

use std::iter;

use super::{MoveCode, NO_MOVE};
use crate::notation::Outcome;

const CODE_SHIFT: u32 = 49;
const HAS_COUNTS: u128 = 1 << 48;
const RATING_SHIFT: u32 = 32;
const LINE_SHIFT: u32 = 2;
/// Lines past this one share its number, which only orders equally common moves and picks examples.
const LAST_LINE: u32 = (1 << 30) - 1;
/// How many words follow an entry of several games.
const COUNT_WORDS: usize = 3;

/// A visit, or a part of a packed entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Word(pub u128);

impl Word {
    /// A visit whose result is not known.
    #[inline(always)]
    pub(super) fn visit(key: u64, code: MoveCode, rating: u16, line: u32) -> Word {
        let countdown = u64::from(LAST_LINE.saturating_sub(line));
        let rest = u64::from(code) << CODE_SHIFT | u64::from(rating) << RATING_SHIFT | countdown << LINE_SHIFT;
        Word::of_halves(key, rest)
    }

    fn of_halves(high: u64, low: u64) -> Word {
        Word(u128::from(high) << 64 | u128::from(low))
    }

    fn halves(self) -> [u64; 2] {
        [(self.0 >> 64) as u64, self.0 as u64]
    }

    pub fn key(self) -> u64 {
        self.halves()[0]
    }

    /// The position and the move, which are what an entry is for.
    pub fn slot(self) -> u128 {
        self.0 >> CODE_SHIFT
    }

    fn countdown(self) -> u32 {
        (self.0 >> LINE_SHIFT) as u32 & LAST_LINE
    }

    /// How many words the entry has that starts with this one.
    pub fn entry_length(self) -> usize {
        if self.0 & HAS_COUNTS == 0 { 1 } else { 1 + COUNT_WORDS }
    }

    pub(super) fn with_result(self, result: Outcome) -> Word {
        Word(
            self.0
                | match result {
                    Outcome::Unknown => 0,
                    Outcome::WhiteWins => 1,
                    Outcome::Draw => 2,
                    Outcome::BlackWins => 3,
                },
        )
    }

    pub(super) fn without_move(self) -> Word {
        Word(self.0 | u128::from(NO_MOVE) << CODE_SHIFT)
    }

    /// This visit with its line numbered from the start of the input, given how many lines precede its chunk.
    pub fn after_lines(self, lines: u32) -> Word {
        Word(self.0 - (u128::from(lines.min(self.countdown())) << LINE_SHIFT))
    }
}

/// What the games that played one move in one position add up to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The visit with the highest rating, and of those the earliest.
    example: Word,
    pub games: u64,
    pub white_wins: u64,
    pub draws: u64,
    pub black_wins: u64,
    rated_games: u64,
    rating_sum: u64,
}

impl Entry {
    #[inline(always)]
    fn of_visit(visit: Word) -> Entry {
        let rating = u64::from((visit.0 >> RATING_SHIFT) as u16);
        let [white_wins, draws, black_wins] = [1, 2, 3].map(|result| u64::from(visit.0 & 3 == result));
        let rated_games = u64::from(rating > 0);
        Entry { example: visit, games: 1, white_wins, draws, black_wins, rated_games, rating_sum: rating }
    }

    /// The entry at the start of `words`, which must hold all of it.
    #[inline]
    fn read(words: &[Word]) -> Entry {
        if words[0].entry_length() == 1 {
            return Entry::of_visit(words[0]);
        }
        let [[games, white_wins], [draws, black_wins], [rated_games, rating_sum]] =
            [1, 2, 3].map(|index| words[index].halves());
        Entry { example: Word(words[0].0 ^ HAS_COUNTS), games, white_wins, draws, black_wins, rated_games, rating_sum }
    }

    #[inline]
    pub fn pack(&self, out: &mut Vec<Word>) {
        if self.games == 1 {
            return out.push(self.example);
        }
        out.extend([
            Word(self.example.0 | HAS_COUNTS),
            Word::of_halves(self.games, self.white_wins),
            Word::of_halves(self.draws, self.black_wins),
            Word::of_halves(self.rated_games, self.rating_sum),
        ]);
    }

    /// Adds the games of an entry for the same position and move.
    #[inline(always)]
    pub fn add(&mut self, other: &Entry) {
        self.example = self.example.max(other.example);
        self.games += other.games;
        self.white_wins += other.white_wins;
        self.draws += other.draws;
        self.black_wins += other.black_wins;
        self.rated_games += other.rated_games;
        self.rating_sum += other.rating_sum;
    }

    pub fn key(&self) -> u64 {
        self.example.key()
    }

    pub fn code(&self) -> MoveCode {
        self.example.slot() as MoveCode & NO_MOVE
    }

    /// The mean rating of the players who made the move, to the nearest point.
    pub fn mean_elo(&self) -> Option<u32> {
        (self.rating_sum + self.rated_games / 2).checked_div(self.rated_games).map(|mean| mean as u32)
    }

    /// The number of the line in which the highest-rated player made the move.
    pub fn example_line(&self) -> u32 {
        LAST_LINE - self.example.countdown()
    }
}

/// The entries that are packed in `words`.
pub fn unpack(mut words: &[Word]) -> impl Iterator<Item = Entry> {
    iter::from_fn(move || {
        let packed;
        (packed, words) = words.split_at_checked(words.first()?.entry_length())?;
        Some(Entry::read(packed))
    })
}

/// The packed `entries` with `visits` added to them. Both must be in the order of their slots, and so is the result.
pub fn merge(mut entries: &[Word], visits: &[Word]) -> Vec<Word> {
    // At worst, each two visits become an entry with counts.
    let mut merged = Vec::with_capacity(entries.len() + 2 * visits.len());
    for same in visits.chunk_by(|a, b| a.slot() == b.slot()) {
        let slot = same[0].slot();
        let mut earlier = 0;
        while let Some(word) = entries.get(earlier).filter(|word| word.slot() < slot) {
            earlier += word.entry_length();
        }
        merged.extend_from_slice(&entries[..earlier]);
        entries = &entries[earlier..];
        let mut total = Entry::of_visit(same[0]);
        same[1..].iter().for_each(|&visit| total.add(&Entry::of_visit(visit)));
        if let Some(word) = entries.first().filter(|word| word.slot() == slot) {
            total.add(&Entry::read(entries));
            entries = &entries[word.entry_length()..];
        }
        total.pack(&mut merged);
    }
    merged.extend_from_slice(entries);
    merged.shrink_to_fit();
    merged
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn visits_add_up_across_merges() {
        let first = [Word::visit(1, 9, 0, 0), Word::visit(2, 9, 2000, 0).with_result(Outcome::Draw)];
        let later = [Word::visit(2, 9, 0, 1), Word::visit(2, 9, 2301, 2).with_result(Outcome::BlackWins)];
        let words = merge(&merge(&[], &first), &later.map(|visit| visit.after_lines(10)));
        let [single, shared] = unpack(&words).collect::<Vec<_>>()[..] else { panic!("{words:?}") };
        assert_eq!((words.len(), single.games, single.code(), single.mean_elo()), (5, 1, 9, None));
        assert_eq!((shared.key(), shared.games, shared.white_wins, shared.draws, shared.black_wins), (2, 3, 0, 1, 1));
        assert_eq!((shared.mean_elo(), shared.example_line()), (Some(2151), 12));
    }
}
