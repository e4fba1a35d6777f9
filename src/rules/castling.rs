//! Castling, by the Chess960 rules, of which standard castling is one case.
//!
//! Wherever they start, king and rook end on the g- and f-files when castling kingside, and on the c- and d-files
//! when castling queenside.

use std::fmt;

use super::{Color, File, Illegal, Move, Position, Rank, Role, Square, attacks, bitboard::Bitboard, moves::Special};

/// The side of the board that the king castles to.
///
/// ```
/// use pgnkit::{Color, Position, Wing};
///
/// let position = Position::from_fen("4k3/8/8/8/8/8/8/R3K2R w K")?;
/// assert_eq!(position.castling_rook(Color::White, Wing::Kingside), "h1".parse().ok());
/// assert_eq!(position.castling_rook(Color::White, Wing::Queenside), None);
/// # Ok::<(), pgnkit::FenError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wing {
    /// Short castling, `O-O`.
    Kingside,
    /// Long castling, `O-O-O`.
    Queenside,
}

impl Wing {
    pub(crate) const ALL: [Wing; 2] = [Wing::Kingside, Wing::Queenside];

    /// The wing on which `rook` stands, seen from a king on the same rank.
    pub(crate) fn of_rook(king: Square, rook: Square) -> Wing {
        if rook > king { Wing::Kingside } else { Wing::Queenside }
    }

    /// The one of two values that belongs to this wing.
    pub(crate) fn pick<T>(self, kingside: T, queenside: T) -> T {
        if self == Wing::Kingside { kingside } else { queenside }
    }

    /// Where the king lands.
    pub(crate) fn king_target(self, rank: Rank) -> Square {
        Square::new(self.pick(File::G, File::C), rank)
    }

    /// Where the rook lands.
    pub(crate) fn rook_target(self, rank: Rank) -> Square {
        Square::new(self.pick(File::F, File::D), rank)
    }
}

impl fmt::Display for Wing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.pick("kingside", "queenside"))
    }
}

impl Position {
    /// The rooks of both sides that may still castle.
    pub(crate) fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    /// The rook with which `color` still has the right to castle on `wing`.
    pub fn castling_rook(&self, color: Color, wing: Wing) -> Option<Square> {
        let king = self.board.king(color);
        (self.castling_rooks & self.board.side(color)).into_iter().find(|&rook| Wing::of_rook(king, rook) == wing)
    }

    /// The move that castles on `wing`, or why there is none.
    pub(super) fn castle(&self, wing: Wing) -> Result<Move, Illegal> {
        let us = self.turn;
        let rank = us.back_rank();
        let rook = self.castling_rook(us, wing).ok_or(Illegal::CastlingRights { color: us, wing })?;
        let king = self.board.king(us);
        let (king_to, rook_to) = (wing.king_target(rank), wing.rook_target(rank));
        let others = self.board.occupied() ^ king ^ rook;
        let paths = attacks::between(king, king_to) | king_to | attacks::between(rook, rook_to) | rook_to;
        if let Some(blocker) = self.nearest(paths & others, king) {
            return Err(Illegal::CastlingBlocked { blocker });
        }
        if self.is_check()
            && let Some(checker) = self.nearest(self.checking_pieces(), king)
        {
            return Err(Illegal::CastlingInCheck { checker });
        }
        // Only the king's squares must be safe: the rook may cross an attacked b1.
        for square in attacks::between(king, king_to) {
            self.refuse_if_attacked(square, others | rook, false)?;
        }
        // In Chess960 the rook may have been blocking an attack on the king's destination, so test with it moved.
        self.refuse_if_attacked(king_to, others | rook_to, true)?;
        Ok(Move { role: Role::King, from: king, to: rook, special: Special::Castle })
    }

    /// Fails if the enemy attacks `square`, which the king `lands` on or else passes through.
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
