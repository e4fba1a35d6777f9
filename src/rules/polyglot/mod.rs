//! The Polyglot key: the hash under which opening books in the Polyglot format (`.bin`) file a position.
//!
//! The format fixes 781 random numbers, one for each fact that can hold of a position. The key is the exclusive or of
//! the numbers of the facts that do hold.

mod moves;
mod numbers;

use numbers::NUMBERS;

use super::{Color, Position, Rank, Role, Square, Wing, attacks};

/// The numbers start with 64 squares for each of the 12 pieces. Those of the four castling rights follow.
const CASTLING: usize = 768;
/// Where the numbers of the eight en passant files start.
const EN_PASSANT: usize = 772;
const WHITE_TO_MOVE: usize = 780;

impl Position {
    /// The key of this position in a Polyglot opening book. It ignores the counters, and is the same in every program.
    ///
    /// The format counts the en passant file whenever a pawn stands beside the one that has just advanced two squares,
    /// even if the capture is illegal. This key does too, for a position that was reached by moves or read from a FEN
    /// that names the square. But `==`, [`Position::id`] and [`Position::fen`] go by the laws and leave such a square
    /// out, so in that rare case a position that is rebuilt from its FEN or id has another key.
    ///
    /// The format does not cover Chess960. There each castling right counts by its wing, whichever its rook.
    ///
    /// ```
    /// assert_eq!(pgnkit::Position::default().polyglot_key(), 0x463b_9618_1691_fc9c);
    /// ```
    pub fn polyglot_key(&self) -> u64 {
        let mut key = self.turn.pick(NUMBERS[WHITE_TO_MOVE], 0);
        for color in Color::ALL {
            for (role_number, role) in Role::ALL.into_iter().enumerate() {
                let piece_number = 2 * role_number + color.pick(1, 0);
                for square in self.board.pieces(color, role) {
                    key ^= NUMBERS[64 * piece_number + square.index()];
                }
            }
            for wing in Wing::ALL {
                if self.castling_rook(color, wing).is_some() {
                    key ^= NUMBERS[CASTLING + color.pick(0, 2) + wing.pick(0, 1)];
                }
            }
        }
        if let Some(file) = self.double_step {
            let skipped = Square::new(file, self.turn.pick(Rank::Sixth, Rank::Third));
            if (attacks::pawn(!self.turn, skipped) & self.board.pieces(self.turn, Role::Pawn)).any() {
                key ^= NUMBERS[EN_PASSANT + file as usize];
            }
        }
        key
    }
}
