//! How a page gets its moves. It has no positions but the first: `board.js` works out the others, which keeps it small.

use crate::rules::Move;

/// A move's SAN and then its squares, as in `Nf3 g1f3`. Castling names the king's square and the rook's.
pub fn move_code(san: impl std::fmt::Display, mv: Move) -> String {
    if mv.is_null() { san.to_string() } else { format!("{san} {}{}", mv.from, mv.to) }
}
