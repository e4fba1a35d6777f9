//! The Polyglot code of a move: 15 bits, with six for each square and three for a promotion.

use crate::rules::{Move, PieceMove, Position, Role, Square, WrittenMove};

/// The format has no null move. Books use this code, which is no move from a1 to a1, for an entry that has none.
const NULL_MOVE: u16 = 0;

impl Move {
    /// The move as a Polyglot book has it, in which the king castles by taking its own rook.
    #[inline]
    pub(crate) fn polyglot_code(self) -> u16 {
        // The format numbers the promotions as `Role` does, from 1 for a knight to 4 for a queen.
        let promotion = self.promotion().map_or(0, |role| role as usize);
        (promotion << 12 | self.from.index() << 6 | self.to.index()) as u16
    }
}

impl Position {
    /// The legal move or null move that has this Polyglot code. Castling may also name the king's destination, as in
    /// some books.
    pub(crate) fn move_of_polyglot_code(&self, code: u16) -> Option<Move> {
        if code == NULL_MOVE {
            return self.resolve(WrittenMove::Pass).ok();
        }
        let [from, to] = [code >> 6, code].map(|bits| Square::from_low_bits(bits as u8 & 63));
        let promotion = match usize::from(code >> 12) {
            0 => None,
            number @ 1..=4 => Some(Role::ALL[number]),
            _ => return None,
        };
        let (role, file, rank) = (Some(self.board.role_at(from)?), Some(from.file()), Some(from.rank()));
        self.resolve(WrittenMove::Piece(PieceMove { role, file, rank, capture: false, to, promotion })).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_are_those_of_the_format_and_read_back() {
        let position = Position::from_fen("1n2k3/P7/8/3pP3/8/8/8/R3K2R w KQ d6").unwrap();
        for (san, code) in [("O-O", 0o407), ("O-O-O", 0o400), ("a8=N", 0o16070), ("axb8=Q", 0o46071), ("exd6", 0o4453)]
        {
            assert_eq!(position.parse_move(san).unwrap().polyglot_code(), code, "{san}");
        }
        for mv in position.legal_moves().into_iter().chain([Move::PASS]) {
            assert_eq!(position.move_of_polyglot_code(mv.polyglot_code()), Some(mv));
        }
        let is_sound = |code| position.move_of_polyglot_code(code).is_none_or(|mv| position.is_legal(mv));
        assert!((0..=u16::MAX).all(is_sound));
    }
}
