//! Knowing which moves can change an expression's counts, so that it need not be run after the others.
//!
//! For one kind of piece, a *zone* is a set of squares that every `count` of it takes or leaves as a whole. A move within
//! a zone changes no count.

use crate::rules::{Bitboard, Color, Move, Piece, Role};

/// For each colour, role and square, the number of its zone. Zone 0 has the squares on which the piece is not counted.
pub struct Zones([[[u8; 64]; 6]; 2]);

impl Zones {
    pub const NONE: Zones = Zones([[[0; 64]; 6]; 2]);

    /// Divides the zones of `piece`, which one more `count` counts on `squares`.
    pub fn add(&mut self, piece: Piece, squares: Bitboard) {
        let zones = &mut self.0[piece.color as usize][piece.role as usize];
        let mut kinds = vec![(0, false)];
        for square in Bitboard::ALL {
            let kind = (zones[square.index()], squares.contains(square));
            let known = kinds.iter().position(|&other| other == kind);
            zones[square.index()] = known.unwrap_or(kinds.len()) as u8;
            kinds.extend(known.is_none().then_some(kind));
        }
    }

    /// False only if `mv` by `mover`, which took `captured`, has changed none of the counts.
    #[inline(always)]
    pub fn are_changed_by(&self, mv: Move, mover: Color, captured: Option<Role>) -> bool {
        let own = &self.0[mover as usize][mv.role as usize];
        let taken = &self.0[!mover as usize][captured.unwrap_or(Role::King) as usize];
        (own[mv.from.index()] != own[mv.to.index()])
            | (captured.is_some() & (taken[mv.to.index()] != 0))
            | !mv.is_plain()
    }
}
