//! The tree as an EPD book, such as engine matches start from: each position in which a line ends, once.

use super::push_number;
use crate::{analysis::opening_tree::Step, notation::fen::write_epd};

/// Appends the position after `step`, if a line of at most `plies` ends there and play can go on. The walk must be a ply
/// deeper than that, or it could not tell which of those positions it has had before.
pub fn push_position(step: &Step, plies: u16, out: &mut Vec<u8>) {
    let depth = step.branch.depth;
    let is_end = depth == plies || depth < plies && !step.has_moves;
    if !is_end || step.is_detour || !step.after.has_legal_move() {
        return;
    }
    write_epd(&step.after, out);
    for (opcode, number) in [(" hmvc ", step.after.halfmove_clock()), (" fmvn ", step.after.move_number())] {
        out.extend_from_slice(opcode.as_bytes());
        push_number(number, out);
        out.push(b';');
    }
    if let Some(opening) = step.opening {
        out.extend(format!(" c0 \"{}\";", opening.name().replace('"', "'")).bytes());
    }
    out.push(b'\n');
}
