//! A labelled position, as the data files store it.

use crate::rules::{Color, Position, Role};

/// The size of a sample in a data file.
pub const SAMPLE_BYTES: usize = 27;

/// A position and its score, both as the side to move sees them: its pieces count as White's and move up the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    occupied: u64,
    /// Four bits for each occupied square, from the lowest: the role's index, plus 6 for the opponent's pieces.
    pieces: u128,
    /// Stockfish's score in centipawns.
    score: i16,
    /// Plies since the last capture or pawn move.
    halfmove_clock: u8,
}

impl Sample {
    pub fn new(position: &Position, score: i16) -> Sample {
        let flip = if position.turn() == Color::White { 0 } else { 56 };
        let mut pieces: Vec<(usize, usize)> = Vec::new();
        for (side, color) in [position.turn(), !position.turn()].into_iter().enumerate() {
            for (index, role) in Role::ALL.into_iter().enumerate() {
                pieces.extend(
                    position.pieces(color, role).iter().map(|square| (square.index() ^ flip, 6 * side + index)),
                );
            }
        }
        pieces.sort_unstable();
        Sample {
            occupied: pieces.iter().map(|&(square, _)| 1 << square).sum(),
            pieces: pieces.iter().rev().fold(0, |all, &(_, piece)| all << 4 | piece as u128),
            score,
            halfmove_clock: position.halfmove_clock().min(255) as u8,
        }
    }

    /// Each piece's kind, from 0 to 11, with the index of its square.
    #[inline(always)]
    pub fn pieces(&self) -> impl Iterator<Item = (usize, usize)> {
        let (mut occupied, mut pieces) = (self.occupied, self.pieces);
        std::iter::from_fn(move || {
            let next = (occupied != 0).then(|| ((pieces & 15) as usize, occupied.trailing_zeros() as usize))?;
            occupied &= occupied - 1;
            pieces >>= 4;
            Some(next)
        })
    }

    /// The score to learn, in centipawns. Stockfish fades its scores as the halfmove clock runs, which the network cannot
    /// see, so that is undone.
    pub fn target(&self) -> f32 {
        f32::from(self.score.clamp(-3000, 3000)) * 200.0 / (200.0 - f32::from(self.halfmove_clock))
    }

    pub fn piece_count(&self) -> usize {
        self.occupied.count_ones() as usize
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.occupied.to_le_bytes());
        out.extend(self.pieces.to_le_bytes());
        out.extend(self.score.to_le_bytes());
        out.push(self.halfmove_clock);
    }

    pub fn read(bytes: &[u8; SAMPLE_BYTES]) -> Sample {
        Sample {
            occupied: u64::from_le_bytes(std::array::from_fn(|index| bytes[index])),
            pieces: u128::from_le_bytes(std::array::from_fn(|index| bytes[8 + index])),
            score: i16::from_le_bytes([bytes[24], bytes[25]]),
            halfmove_clock: bytes[26],
        }
    }
}
