//! Tables, JSON, SVG and the other formats that games are read from and written to.

pub mod board;
pub mod cells;
pub mod findings;
mod html;
pub mod names;
pub mod opening_tree;
pub mod puzzles;
mod read;
mod repair;
pub mod snapshot;
pub mod standings;
pub mod stats;
pub mod svg;
pub mod write;

pub use read::{ERROR_CELL, InputFormat, Syntax, has_tags};

/// The version of the JSON game format.
const JSON_VERSION: u32 = 1;

/// `number` with commas between the thousands, such as `1,234`.
pub fn with_commas(number: u64) -> String {
    let digits = number.to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>().join(",")
}
