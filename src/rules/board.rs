//! The board: where the pieces stand, and which of them attack a square. It knows nothing of whose turn it is.
//!
//! A *slider* is a bishop, rook or queen, which other pieces can block. A *leaper* is any other piece.

use super::{Color, File, Piece, Rank, Role, Square, attacks, bitboard::Bitboard, zobrist};

/// The placement of the pieces, indexed both by square and by role and colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    /// One set per role, then a spare that stays empty, so that clearing an empty square needs no branch.
    by_slot: [Bitboard; 7],
    by_color: [Bitboard; 2],
    roles: [Option<Role>; 64],
    /// The Zobrist hash of the placement, which every change keeps up to date.
    key: u64,
}

/// The index into [`Board::by_slot`] for what stands on a square.
const fn slot(role: Option<Role>) -> usize {
    match role {
        Some(role) => role as usize,
        None => 6,
    }
}

impl Board {
    pub const EMPTY: Board =
        Board { by_slot: [Bitboard::EMPTY; 7], by_color: [Bitboard::EMPTY; 2], roles: [None; 64], key: 0 };

    /// The starting position of standard chess.
    pub const START: Board = {
        use Role::*;
        let back_rank = [Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook];
        let mut board = Board::EMPTY;
        let mut index = 0;
        while index < 8 {
            let file = File::ALL[index];
            board.put(Color::White, back_rank[index], Square::new(file, Rank::First));
            board.put(Color::White, Pawn, Square::new(file, Rank::Second));
            board.put(Color::Black, Pawn, Square::new(file, Rank::Seventh));
            board.put(Color::Black, back_rank[index], Square::new(file, Rank::Eighth));
            index += 1;
        }
        board
    };

    /// Puts a piece on an empty square.
    #[inline]
    pub const fn put(&mut self, color: Color, role: Role, square: Square) {
        self.by_slot[role as usize].0 |= Bitboard::square(square).0;
        self.by_color[color as usize].0 |= Bitboard::square(square).0;
        self.roles[square.index()] = Some(role);
        self.key ^= zobrist::piece(color, role as usize, square);
    }

    /// Clears a square that is empty or holds a piece of `color`, and returns what stood there.
    #[inline]
    pub fn take(&mut self, color: Color, square: Square) -> Option<Role> {
        let role = self.roles[square.index()].take();
        self.by_slot[slot(role)] &= !Bitboard::square(square);
        self.by_color[color as usize] &= !Bitboard::square(square);
        self.key ^= zobrist::piece(color, slot(role), square);
        role
    }

    /// The squares on which the two boards differ.
    #[inline(always)]
    pub fn differences(&self, other: &Board) -> Bitboard {
        let sets = self.by_slot[..6].iter().zip(&other.by_slot).chain(self.by_color.iter().zip(&other.by_color));
        sets.fold(Bitboard::EMPTY, |all, (&own, &others)| all | (own ^ others))
    }

    /// Moves a piece to an empty square.
    #[inline]
    pub fn shift(&mut self, color: Color, role: Role, from: Square, to: Square) {
        let both = Bitboard::square(from) | to;
        self.by_slot[role as usize] ^= both;
        self.by_color[color as usize] ^= both;
        self.roles[from.index()] = None;
        self.roles[to.index()] = Some(role);
        self.key ^= zobrist::piece(color, role as usize, from) ^ zobrist::piece(color, role as usize, to);
    }

    /// The Zobrist hash of the placement alone.
    pub fn key(&self) -> u64 {
        self.key
    }

    pub fn role_at(&self, square: Square) -> Option<Role> {
        self.roles[square.index()]
    }

    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let color = if self.side(Color::White).contains(square) { Color::White } else { Color::Black };
        self.role_at(square).map(|role| Piece { color, role })
    }

    /// The FEN letter of the piece on an occupied square.
    #[inline]
    pub fn letter_at(&self, square: Square) -> u8 {
        // Setting bit 5 turns an ASCII capital into lower case.
        b"PNBRQK?"[slot(self.role_at(square))] | u8::from(self.side(Color::Black).contains(square)) << 5
    }

    /// The squares of all the pieces of `color`.
    pub fn side(&self, color: Color) -> Bitboard {
        self.by_color[color as usize]
    }

    /// The squares of both sides' pieces of `role`.
    pub fn all(&self, role: Role) -> Bitboard {
        self.by_slot[role as usize]
    }

    pub fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.side(color) & self.all(role)
    }

    pub fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    pub fn occupied_on(&self, rank: Rank) -> Bitboard {
        self.occupied() & Bitboard::rank(rank)
    }

    /// The square of the king of `color`, which must be on the board.
    pub fn king(&self, color: Color) -> Square {
        self.pieces(color, Role::King).lowest()
    }

    /// The sliders of either side that attack `target` when `occupied` squares block.
    #[inline]
    pub fn sliders_attacking(&self, target: Square, occupied: Bitboard) -> Bitboard {
        let queens = self.all(Role::Queen);
        (attacks::rook(target, occupied) & (self.all(Role::Rook) | queens))
            | (attacks::bishop(target, occupied) & (self.all(Role::Bishop) | queens))
    }

    /// Whether any of `enemies`, which are pieces of `by`, attacks `target` when `occupied` squares block.
    #[inline(always)]
    pub fn is_attacked(&self, target: Square, by: Color, enemies: Bitboard, occupied: Bitboard) -> bool {
        let queens = self.all(Role::Queen);
        // Nothing lies between a leaper and its target, so one test serves for every piece that is lined up.
        let lined_up = (attacks::pawn(!by, target) & self.all(Role::Pawn))
            | (attacks::knight(target) & self.all(Role::Knight))
            | (attacks::king(target) & self.all(Role::King))
            | (attacks::straight_lines(target) & (self.all(Role::Rook) | queens))
            | (attacks::diagonals(target) & (self.all(Role::Bishop) | queens));
        (lined_up & enemies).into_iter().any(|enemy| (attacks::between(target, enemy) & occupied).is_empty())
    }

    /// The pieces of `by` that attack `target` when `occupied` squares block.
    #[inline]
    pub fn attackers(&self, target: Square, by: Color, occupied: Bitboard) -> Bitboard {
        let leapers = (attacks::pawn(!by, target) & self.all(Role::Pawn))
            | (attacks::knight(target) & self.all(Role::Knight))
            | (attacks::king(target) & self.all(Role::King));
        (leapers | self.sliders_attacking(target, occupied)) & self.side(by)
    }
}
