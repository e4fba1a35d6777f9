//! The tree as one JSON object, in which each move holds the moves after it.

use super::{note_on, push_number, with_move};
use crate::{
    analysis::opening_tree::{Graph, Step},
    formats::write::json::push,
    notation::{MoveText, Notation},
};

pub const FOOT: &str = "]}\n";

pub fn head(graph: &Graph) -> String {
    format!(r#"{{"fen":"{}","games":{},"moves":["#, graph.root.position.fen(), graph.games)
}

pub fn push_move(graph: &Graph, step: &Step, out: &mut Vec<u8>) {
    let (branch, entry) = (&step.branch, &step.branch.entry);
    out.extend_from_slice(if branch.is_first { br#"{"san":""# } else { br#",{"san":""# });
    with_move(MoveText::default(), Notation::San, step).push_to(out);
    out.extend_from_slice(br#"","uci":""#);
    MoveText::uci(branch.mv, branch.before.is_chess960()).push_to(out);
    for (name, number) in [
        (r#"","games":"#, entry.games),
        (r#","white_wins":"#, entry.white_wins),
        (r#","draws":"#, entry.draws),
        (r#","black_wins":"#, entry.black_wins),
    ] {
        out.extend_from_slice(name.as_bytes());
        push_number(number, out);
    }
    out.extend_from_slice(br#","mean_elo":"#);
    push(&entry.mean_elo(), out);
    out.extend_from_slice(br#","opening":"#);
    push(&step.opening.map(|opening| opening.name()), out);
    if let Some(note) = note_on(graph, step) {
        out.extend_from_slice(br#","nags":"#);
        push(&note.nags, out);
        out.extend_from_slice(br#","comments":"#);
        push(&note.all_comments().collect::<Vec<_>>(), out);
    }
    if step.transposes() {
        out.extend_from_slice(br#","transposes_to":"#);
        let is_chess960 = step.after.is_chess960();
        let line = graph.main_line_to(&step.after);
        push(&line.iter().map(|&mv| MoveText::uci(mv, is_chess960).to_string()).collect::<Vec<_>>(), out);
    }
    out.extend_from_slice(br#","moves":["#);
    (0..step.closes).for_each(|_| out.extend_from_slice(b"]}"));
}
