//! The tree as a Polyglot book: an entry of 16 bytes for each move, in the order of the positions' keys.

use std::cmp::Reverse;

use crate::analysis::opening_tree::Step;

/// A move with its weight, as the four bytes that follow the key in a book.
pub type WeightedMove = [u8; 4];

/// The Polyglot key and the weighted move of `step`. `None` for a null move, which a book cannot hold.
///
/// The weight is the number of games. Where a position's commonest move has more than 16 bits hold, all its moves are
/// scaled down together, and none to 0, which would mean that it must not be played.
pub fn entry(step: &Step) -> Option<(u64, WeightedMove)> {
    let branch = &step.branch;
    let weight = weight(branch.entry.games, branch.most_games);
    let bits = u32::from(branch.entry.code()) << 16 | u32::from(weight);
    (!branch.mv.is_null()).then(|| (branch.before.polyglot_key(), bits.to_be_bytes()))
}

fn weight(games: u64, most_games: u64) -> u16 {
    let heaviest = u64::from(u16::MAX);
    (games * heaviest / most_games.max(heaviest)).max(1) as u16
}

/// Appends the entries of one position, the heaviest first.
pub fn push_position(key: u64, moves: &mut [WeightedMove], out: &mut Vec<u8>) {
    moves.sort_unstable_by_key(|&[code @ .., high, low]| (Reverse([high, low]), code));
    for weighted in moves {
        out.extend(key.to_be_bytes());
        out.extend(*weighted);
        // The last field is for engines that learn.
        out.extend([0; 4]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_are_games_until_they_would_overflow() {
        assert_eq!([1, 300, 65_535].map(|games| weight(games, 65_535)), [1, 300, 65_535]);
        assert_eq!([1, 500_000, 1_000_000].map(|games| weight(games, 1_000_000)), [1, 32_767, 65_535]);
    }
}
