//! The hashes that samples and shards go by. They come from the file's name and the game's number, so that every machine
//! agrees on them.

use crate::{analysis::hash::fixed_hash, rules::mix};

/// The hash of game `number` of `file`, which is the same on every machine.
pub fn game_hash(file: &str, number: u64) -> u64 {
    // The folder is left out, since it differs from machine to machine.
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    mix(fixed_hash(name.as_bytes()).wrapping_add(mix(number)))
}

/// A number from 0 to 1 for the move at `ply` of a game, or with 0 for the game itself.
pub fn random_fraction(file: &str, number: u64, ply: usize, seed: u64) -> f64 {
    let of_game = mix(game_hash(file, number) ^ mix(!seed));
    let hash = if ply == 0 { of_game } else { mix(of_game.wrapping_add(mix(ply as u64))) };
    // The top 53 bits give a number that a float holds exactly.
    (hash >> 11) as f64 / (1_u64 << 53) as f64
}
