//! Castling, by the Chess960 rules, of which standard castling is one case.

use std::fmt;

use super::{Color, File, Illegal, Move, Position, Rank, Role, Square, attacks, bitboard::Bitboard, moves::Special};

/// The side of the board that the king castles to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wing {
    /// Short castling, `O-O`.
    Kingside,
    /// Long castling, `O-O-O`.
    Queenside,
}

impl Wing {
    pub(crate) const ALL: [Wing; 2] = [Wing::Kingside, Wing::Queenside];

    pub(crate) fn of_rook(king: Square, rook: Square) -> Wing {
        if rook > king { Wing::Kingside } else { Wing::Queenside }
    }

    pub(crate) fn pick<T>(self, kingside: T, queenside: T) -> T {
        if self == Wing::Kingside { kingside } else { queenside }
    }

    pub(crate) fn king_target(self, rank: Rank) -> Square {
        Square::new(self.pick(File::G, File::C), rank)
    }

    pub(super) fn rook_target(self, rank: Rank) -> Square {
        Square::new(self.pick(File::F, File::D), rank)
    }
}

impl fmt::Display for Wing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.pick("kingside", "queenside"))
    }
}

impl Position {
    /// The rook with which `color` still has the right to castle on `wing`.
    pub fn castling_rook(&self, color: Color, wing: Wing) -> Option<Square> {
        let king = self.board.king(color);
        (self.castling_rooks & self.board.side(color)).into_iter().find(|&rook| Wing::of_rook(king, rook) == wing)
    }

    /// The move that castles on `wing`, or why there is none.
    pub(super) fn castle(&self, wing: Wing) -> Result<Move, Illegal> {
        let (us, rank) = (self.turn, self.turn.back_rank());
        let rook = self.castling_rook(us, wing).ok_or(Illegal::CastlingRights { color: us, wing })?;
        let king = self.board.king(us);
        let (king_to, rook_to) = (wing.king_target(rank), wing.rook_target(rank));
        let others = self.board.occupied() ^ king ^ rook;
        let lanes = attacks::between(king, king_to) | king_to | attacks::between(rook, rook_to) | rook_to;
        if let Some(blocker) = self.nearest(lanes & others, king) {
            return Err(Illegal::CastlingBlocked { blocker });
        }
        if self.is_check()
            && let Some(checker) = self.nearest(self.checkers(), king)
        {
            return Err(Illegal::CastlingInCheck { checker });
        }
        // Only the king's squares must be safe: the rook may cross an attacked b1.
        for square in attacks::between(king, king_to) {
            self.refuse_if_attacked(square, others | rook, false)?;
        }
        // The rook may have shielded the king's destination from the square that it leaves.
        self.refuse_if_attacked(king_to, others | rook_to, true)?;
        Ok(Move { role: Role::King, from: king, to: rook, special: Special::Castle })
    }

    #[inline(always)]
    fn refuse_if_attacked(&self, square: Square, occupied: Bitboard, lands: bool) -> Result<(), Illegal> {
        if !self.board.is_attacked(square, !self.turn, self.board.side(!self.turn), occupied) {
            return Ok(());
        }
        match self.nearest(self.board.attackers(square, !self.turn, occupied), square) {
            Some(attacker) => Err(Illegal::CastlingAttacked { square, attacker, lands }),
            None => Ok(()),
        }
    }
}
