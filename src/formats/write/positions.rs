//! Games as lines of text: positions in FEN or EPD, or the moves as a UCI `position` command.
//!
//! EPD is FEN without the two move counters, followed by *operations* such as `bm Nf3;`. A position that was read from
//! EPD keeps its operations in a tag, and they are written again.

use super::{
    epd_labels::{EpdOperation, Labels},
    tags::TABS_AND_BREAKS,
};
use crate::{
    game::Game,
    notation::{IncrementalFen, Notation, epd, fen, is_space},
    rules::Position,
};

/// Appends the position after each chosen main-line move, or with `every_move` off only the last. With `operations`, even
/// if they are none, it is EPD.
pub fn write_positions(game: &Game, every_move: bool, operations: Option<&[EpdOperation]>, out: &mut Vec<u8>) {
    let Some(last) = game.final_position() else { return };
    let labels = operations.filter(|operations| !operations.is_empty()).map(|operations| Labels::new(game, operations));
    let plies = game.verdict.plies as usize;
    if plies == 0 {
        match operations {
            Some(_) => write_epd(last, &own_operations(game, last, labels.as_ref()), out),
            None => fen::write(last, out),
        }
        return out.push(b'\n');
    }
    let mut write = |fen: &mut IncrementalFen, position: &Position, ply: usize| {
        match operations {
            Some(_) => fen.write_epd(position, out),
            None => fen.write(position, out),
        }
        labels.iter().for_each(|labels| labels.write(position, ply, out));
        out.push(b'\n');
    };
    if !every_move {
        return write(&mut IncrementalFen::new(last), last, plies);
    }
    let mut position = game.start().unwrap_or(last).clone();
    let mut fen = IncrementalFen::new(&position);
    for (ply, mv) in (1..).zip(game.moves()) {
        position.apply(mv);
        fen.update(mv, &position);
        if game.is_ply_chosen(ply) {
            write(&mut fen, &position, ply);
        }
    }
}

/// The operations of a position that is a game of its own: the `labels` that it lacks, and those that it was read with.
fn own_operations(game: &Game, position: &Position, labels: Option<&Labels<'_>>) -> String {
    let own = game.tag(epd::OPERATIONS_TAG).unwrap_or_default();
    let mut added = Vec::new();
    labels.iter().for_each(|labels| labels.write(position, 0, &mut added));
    let added = String::from_utf8_lossy(&added);
    let lacking = epd::operations(&added).filter(|it| epd::operations(own).all(|own| own.opcode != it.opcode));
    lacking.map(|it| format!("{} {}; ", it.opcode, it.operands)).chain([own.to_owned()]).collect()
}

fn write_epd(position: &Position, operations: &str, out: &mut Vec<u8>) {
    if operations.is_empty() {
        return fen::write_epd(position, out);
    }
    // An EPD line has only spaces between its words, as a PGN tag has.
    let operations = operations.replace(TABS_AND_BREAKS, " ");
    let operations = operations.trim_start_matches(|c| is_space(c) || c == ';');
    // Operations that start with a number would be read back as the counters, so the real counters go first.
    if epd::starts_like_counter(operations) {
        fen::write(position, out);
        return out.extend_from_slice(format!(" {operations}").as_bytes());
    }
    fen::write_epd(position, out);
    // EPD has no fields for the counters, so those that differ from the default become `hmvc` and `fmvn` operations.
    let counters = [("hmvc", position.halfmove_clock(), 0), ("fmvn", position.move_number(), 1)];
    let mut all: Vec<(&str, String)> =
        epd::operations(operations).map(|it| (it.opcode, it.operands.to_owned())).collect();
    let is_missing = |&(opcode, count, usual): &(&str, u32, u32)| count != usual && all.iter().all(|it| it.0 != opcode);
    let counters: Vec<_> = counters.into_iter().filter(is_missing).collect();
    // A string that is never closed must stay at the end, or it would swallow what follows.
    let unclosed = all.pop_if(|(_, operands)| epd::operations(&format!("a {operands};a")).count() == 1);
    all.extend(counters.into_iter().map(|(opcode, count, _)| (opcode, count.to_string())));
    // The standard asks for ASCII order. A number may not come first, though, as it would pass for a counter.
    all.sort_by_key(|&(opcode, _)| (epd::starts_like_counter(opcode), opcode));
    for (opcode, operands) in all {
        let gap = if operands.is_empty() { "" } else { " " };
        out.extend_from_slice(format!(" {opcode}{gap}{operands};").as_bytes());
    }
    if let Some((opcode, operands)) = unclosed {
        out.extend_from_slice(format!(" {opcode} {operands}").as_bytes());
    }
}

/// Appends the UCI `position` command that sets up the end of the main line.
pub fn write_uci(game: &Game, out: &mut Vec<u8>) {
    let Some(start) = game.start() else { return };
    if *start == Position::default() {
        out.extend_from_slice(b"position startpos");
    } else {
        out.extend_from_slice(b"position fen ");
        fen::write(start, out);
    }
    if game.verdict.plies > 0 {
        out.extend_from_slice(b" moves ");
        game.push_moves(Notation::Uci, out);
    }
    out.push(b'\n');
}
