//! The public set of squares. It wraps a [`Bitboard`], whose many other operations are not promised to users.

use std::{
    fmt,
    iter::FusedIterator,
    ops::{BitAnd, BitOr, BitXor, Not},
};

use super::{Bitboard, Square};

/// A set of squares, also known as a bitboard. It has `&`, `|`, `^` and `!`, and iterates from a1, b1… to h8.
///
/// ```
/// use pgnkit::{Color, Position};
///
/// let position = Position::default();
/// let free = position.attacks_from("g1".parse()?) & !position.occupied_by(Color::White);
/// assert_eq!(free.iter().map(|square| square.to_string()).collect::<Vec<_>>(), ["f3", "h3"]);
/// # Ok::<(), pgnkit::SquareError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct SquareSet(pub(crate) Bitboard);

impl SquareSet {
    /// The set with no squares.
    pub const EMPTY: SquareSet = SquareSet(Bitboard::EMPTY);

    /// The set that has the square with [`Square::index`] `n` if `bits` has bit `n`.
    pub const fn from_bits(bits: u64) -> SquareSet {
        SquareSet(Bitboard(bits))
    }

    /// The set as a number, with a1 as its lowest bit and h8 as its highest.
    pub const fn bits(self) -> u64 {
        self.0.0
    }

    /// The number of squares.
    pub const fn len(self) -> usize {
        self.0.len() as usize
    }

    /// Whether the set has no squares.
    pub const fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// Whether `square` is in the set.
    pub const fn contains(self, square: Square) -> bool {
        self.0.contains(square)
    }

    /// The squares, from a1 to h8.
    pub const fn iter(self) -> SquareSetIter {
        SquareSetIter(self)
    }
}

/// An iterator over the squares of a [`SquareSet`].
///
/// ```
/// assert_eq!(pgnkit::Position::default().occupied().iter().len(), 32);
/// ```
#[derive(Clone, Debug)]
pub struct SquareSetIter(SquareSet);

impl Iterator for SquareSetIter {
    type Item = Square;

    #[inline]
    fn next(&mut self) -> Option<Square> {
        let SquareSet(rest) = &mut self.0;
        rest.first().inspect(|&square| *rest ^= square)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl ExactSizeIterator for SquareSetIter {}

impl FusedIterator for SquareSetIter {}

impl IntoIterator for SquareSet {
    type Item = Square;
    type IntoIter = SquareSetIter;

    fn into_iter(self) -> SquareSetIter {
        self.iter()
    }
}

impl FromIterator<Square> for SquareSet {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> SquareSet {
        SquareSet(squares.into_iter().fold(Bitboard::EMPTY, |set, square| set | square))
    }
}

impl From<Square> for SquareSet {
    fn from(square: Square) -> SquareSet {
        SquareSet(square.into())
    }
}

impl Not for SquareSet {
    type Output = SquareSet;

    fn not(self) -> SquareSet {
        SquareSet(!self.0)
    }
}

impl BitAnd for SquareSet {
    type Output = SquareSet;

    fn bitand(self, other: SquareSet) -> SquareSet {
        SquareSet(self.0 & other.0)
    }
}

impl BitOr for SquareSet {
    type Output = SquareSet;

    fn bitor(self, other: SquareSet) -> SquareSet {
        SquareSet(self.0 | other.0)
    }
}

impl BitXor for SquareSet {
    type Output = SquareSet;

    fn bitxor(self, other: SquareSet) -> SquareSet {
        SquareSet(self.0 ^ other.0)
    }
}

impl fmt::Debug for SquareSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
