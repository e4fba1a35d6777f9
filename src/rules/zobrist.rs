//! The random numbers behind a position's hash key.

use super::{Color, Square, attacks::table, bitboard::Bitboard};

/// SplitMix64's last step. Samples and shards rest on it too, so it must never change.
pub const fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

const fn random(seed: usize) -> u64 {
    mix((seed as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// By square, colour and slot. The slots after the six roles stand for an empty square, and hash to nothing.
static PIECES: [[[u64; 8]; 2]; 64] = table!(square in 0..64, [[0; 8]; 2] => table!(color in 0..2, [0; 8] =>
    table!(slot in 0..8, 0 => if slot < 6 { random((color * 8 + slot) * 64 + square) } else { 0 })));

pub const fn piece(color: Color, slot: usize, square: Square) -> u64 {
    PIECES[square.index()][color as usize][slot]
}

/// The key of everything but the pieces. These fit side by side in one word, which an odd multiplier spreads.
pub const fn state(turn: Color, castling_rooks: Bitboard, en_passant: Bitboard) -> u64 {
    let packed = castling_rooks.0.rotate_left(8) | en_passant.0 | (turn as u64) << 24;
    packed.wrapping_mul(random(1024) | 1)
}
