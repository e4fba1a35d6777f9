//! Writing games.
//!
//! The code for each format appends one game to a buffer, so that worker threads can do the work. [`export`] chooses
//! among the formats and joins the buffers into a file, and [`writer`] is its public face.

pub mod epd_labels;
pub mod export;
mod export_file;
mod format;
pub mod json;
pub mod layout;
pub mod original;
pub mod pgn;
pub mod positions;
pub mod separator;
pub mod suggestions;
pub mod table;
mod tags;
pub mod writer;

fn push_number(number: impl itoa::Integer, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}
