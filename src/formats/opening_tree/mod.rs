//! Writing an opening tree, and the places where games left a repertoire.
//!
//! Each format but PGN writes a move from its [`Step`] alone, so that threads can write different branches at once.

pub mod departures;
pub mod epd;
pub mod json;
mod pgn;
pub mod polyglot;
pub mod text;

pub use self::pgn::PgnWriter;
pub use super::html::tree as page;
use crate::{
    analysis::opening_tree::{Graph, Note, Step},
    notation::{MoveText, Notation, san::San},
};

fn push_number(number: impl itoa::Integer, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

/// `text` followed by the move of `step`.
pub(super) fn with_move(text: MoveText, notation: Notation, step: &Step) -> MoveText {
    let (before, mv) = (&step.branch.before, step.branch.mv);
    text.with_move(notation, mv, San::of(before, mv), before.is_chess960())
}

pub(super) fn note_on<'a>(graph: &'a Graph, step: &Step) -> Option<&'a Note> {
    graph.notes.on_move(step.branch.entry.key(), step.branch.entry.code())
}

/// Where the moves after `step` are shown, such as `1. d4 Nf6 2. c4 e6`.
fn transposition_target(graph: &Graph, step: &Step) -> String {
    let root = &graph.root;
    match [&root.moves[..], &graph.main_line_to(&step.after)].concat() {
        line if line.is_empty() => "the starting position".to_owned(),
        line => root.start.numbered_line(&line),
    }
}
