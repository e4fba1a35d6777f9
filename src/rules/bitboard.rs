//! Bitboards: sets of squares held in the bits of a `u64`, with a1 as the lowest bit and h8 as the highest.
//!
//! This is the crate's own working type. Users get the smaller interface of [`SquareSet`](super::SquareSet).

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::{Color, File, Rank, Square};

/// A set of squares, one bit each. Iterates from a1 to h8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(pub u64);

impl Bitboard {
    pub const EMPTY: Bitboard = Bitboard(0);
    pub const ALL: Bitboard = Bitboard(u64::MAX);
    /// The dark squares.
    pub const DARK: Bitboard = Bitboard(0xaa55_aa55_aa55_aa55);
    /// The first and eighth ranks, where pawns promote.
    pub const BACK_RANKS: Bitboard = Bitboard(0xff00_0000_0000_00ff);

    pub const fn square(square: Square) -> Bitboard {
        Bitboard(1 << square.index())
    }

    pub const fn file(file: File) -> Bitboard {
        Bitboard(0x0101_0101_0101_0101 << file as u8)
    }

    pub const fn rank(rank: Rank) -> Bitboard {
        Bitboard(0xff << (8 * rank as u8))
    }

    /// Whether the set has at least one square.
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the set has at least two squares.
    pub const fn has_many(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// Every square moved one step the way that the pawns of `color` go.
    pub const fn forward(self, color: Color) -> Bitboard {
        Bitboard(color.pick(self.0 << 8, self.0 >> 8))
    }

    /// The squares to the left and right of these.
    pub const fn sideways(self) -> Bitboard {
        Bitboard((self.0 & !Bitboard::file(File::H).0) << 1 | (self.0 & !Bitboard::file(File::A).0) >> 1)
    }

    /// All the squares in front of these, as the pawns of `color` go.
    #[inline(always)]
    pub fn ahead(self, color: Color) -> Bitboard {
        [8, 16, 32]
            .into_iter()
            .fold(self.forward(color), |all, shift| all | Bitboard(color.pick(all.0 << shift, all.0 >> shift)))
    }

    /// The set mirrored from top to bottom, so that a1 becomes a8.
    pub const fn flipped(self) -> Bitboard {
        Bitboard(self.0.swap_bytes())
    }

    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square.index() & 1 != 0
    }

    pub const fn first(self) -> Option<Square> {
        if self.any() { Some(self.lowest()) } else { None }
    }

    /// The first square of a set that is known not to be empty.
    pub const fn lowest(self) -> Square {
        Square::from_low_bits(self.0.trailing_zeros() as u8)
    }

    /// The set itself if `condition` holds, else the empty set, without a branch.
    pub const fn only_if(self, condition: bool) -> Bitboard {
        Bitboard(self.0 & (condition as u64).wrapping_neg())
    }
}

/// An iterator over the squares of a bitboard.
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    fn next(&mut self) -> Option<Square> {
        let square = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

impl From<Square> for Bitboard {
    fn from(square: Square) -> Bitboard {
        Bitboard::square(square)
    }
}

impl Not for Bitboard {
    type Output = Bitboard;

    fn not(self) -> Bitboard {
        Bitboard(!self.0)
    }
}

/// Implements an operator and its assigning form, with a bitboard or a single square on the right.
macro_rules! set_operator {
    ($operator:ident, $method:ident, $assigning:ident, $assign:ident) => {
        impl<T: Into<Bitboard>> $operator<T> for Bitboard {
            type Output = Bitboard;

            fn $method(self, other: T) -> Bitboard {
                Bitboard(self.0.$method(other.into().0))
            }
        }

        impl<T: Into<Bitboard>> $assigning<T> for Bitboard {
            fn $assign(&mut self, other: T) {
                self.0.$assign(other.into().0);
            }
        }
    };
}

set_operator!(BitAnd, bitand, BitAndAssign, bitand_assign);
set_operator!(BitOr, bitor, BitOrAssign, bitor_assign);
set_operator!(BitXor, bitxor, BitXorAssign, bitxor_assign);
