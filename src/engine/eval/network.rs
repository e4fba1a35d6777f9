//! The network's shape and its weights: (768 → 256) × 2 → 1, an *efficiently updatable neural network* (NNUE).
//!
//! An *input* is a kind of piece on a square. Each side has its own *view* of the board: from its own end, and mirrored
//! so that its king is on the queen's side. The weights of a view's inputs add up to its *accumulator*. Both accumulators,
//! the mover's first, are clipped and squared, and weighed into the score. That last step has several sets of weights,
//! or *buckets*, which are chosen by the number of pieces.

use std::sync::LazyLock;

pub const INPUTS: usize = 12 * 64;
pub const HIDDEN: usize = 256;
pub const BUCKETS: usize = 8;

/// What 1 is as an integer in an accumulator, and in an output weight.
pub const ACCUMULATOR_ONE: i32 = 255;
pub const OUTPUT_ONE: i32 = 64;
/// An output of 1 is this many of the search's units.
pub const UNITS_PER_OUTPUT: i32 = 260;

/// The weights of one input, or of one view in a bucket. Its alignment suits the widest vector instructions.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Neurons(pub [i16; HIDDEN]);

/// How many rows of [`HIDDEN`] weights the file has: the inputs', the accumulator's biases, two for each bucket, and one
/// that starts with the buckets' biases. Each weight is a little-endian `i16`.
pub const ROWS: usize = INPUTS + 1 + 2 * BUCKETS + 1;
pub const BIAS_ROW: usize = INPUTS;
pub const FIRST_OUTPUT_ROW: usize = BIAS_ROW + 1;
pub const OUTPUT_BIAS_ROW: usize = ROWS - 1;

/// It is unpacked when first needed, so commands without an engine never touch it.
pub static WEIGHTS: LazyLock<Vec<Neurons>> = LazyLock::new(|| {
    let bytes: &[u8; ROWS * HIDDEN * 2] = include_bytes!("weights.bin");
    bytes.as_chunks().0.as_chunks().0.iter().map(|row| Neurons(row.map(i16::from_le_bytes))).collect()
});

/// What to XOR a square's index with to get its index in a view, given the viewer's king.
#[inline(always)]
pub fn orientation(is_from_far_end: bool, king: usize) -> usize {
    (usize::from(is_from_far_end) * 56) ^ (usize::from(king % 8 >= 4) * 7)
}

/// The input for a piece. `role` is its index from pawn to king, and `square` is its index in the view.
#[inline(always)]
pub fn input(is_enemy: bool, role: usize, square: usize) -> usize {
    (usize::from(is_enemy) * 6 + role) * 64 + square
}

#[inline(always)]
pub fn bucket(pieces: usize) -> usize {
    (pieces.saturating_sub(2) / 4).min(BUCKETS - 1)
}
