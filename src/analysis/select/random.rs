//! The hashes that samples and shards go by. They come from the file's name and the game's number, so that every machine
//! agrees on them.

use crate::{analysis::hash::fixed_hash, rules::mix};

/// The hash of game `number` of `file`, which is the same on every machine.
pub fn game_hash(file: &str, number: u64) -> u64 {
    // The folder is left out, since it differs from machine to machine.
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    mix(fixed_hash(name.as_bytes()).wrapping_add(mix(number)))
}

/// The number from 0 to 1 by which a game is sampled.
pub fn sample_fraction(file: &str, number: u64, seed: u64) -> f64 {
    fraction(seeded_hash(file, number, seed))
}

/// The number from 0 to 1 that `random` gives for the move at `ply` of a game, or with 0 for the game itself. It has nothing
/// to do with [`sample_fraction`], so that a sample can be split by it.
pub fn random_fraction(file: &str, number: u64, ply: usize, seed: u64) -> f64 {
    fraction(mix(seeded_hash(file, number, seed).wrapping_add(mix(ply as u64))))
}

fn seeded_hash(file: &str, number: u64, seed: u64) -> u64 {
    mix(game_hash(file, number) ^ mix(!seed))
}

fn fraction(hash: u64) -> f64 {
    // The top 53 bits give a number that a float holds exactly.
    (hash >> 11) as f64 / (1_u64 << 53) as f64
}
