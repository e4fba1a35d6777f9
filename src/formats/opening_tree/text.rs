//! The tree for a terminal: a line for each move, with its figures first so that they stay aligned at any depth.

use std::iter;

use super::{note_on, transposition_target, with_move};
use crate::{
    analysis::opening_tree::{Graph, Step},
    formats::{cells::printable, with_commas},
    notation::{MoveText, Notation},
    rules::Position,
};

/// What the root is, and the names of the columns. `all_games` is how many games were chosen.
pub fn head(graph: &Graph, all_games: u64, has_moves: bool) -> String {
    let root = &graph.root;
    let place = match root.start.numbered_line(&root.moves) {
        _ if root.start != Position::default() => root.position.fen(),
        line if line.is_empty() => "The starting position".to_owned(),
        line => line,
    };
    let opening = root.opening().map_or(String::new(), |opening| format!(" ({})", opening.name()));
    let columns = if has_moves { "\n    Games  Share  White   Draw  Black   Elo  Move\n" } else { "" };
    let noun = if all_games == 1 { "game" } else { "games" };
    format!("{place}{opening}: {} of {} {noun}\n{columns}", with_commas(graph.games), with_commas(all_games))
}

/// Appends `number` and `unit` at the right of a column of `width`, or a dash for no number.
fn push_cell(number: Option<u64>, unit: &str, width: usize, out: &mut Vec<u8>) {
    let mut digits = itoa::Buffer::new();
    let (digits, unit) = number.map_or(("-", ""), |number| (digits.format(number), unit));
    out.extend(iter::repeat_n(b' ', width.saturating_sub(digits.len() + unit.len())));
    out.extend_from_slice(digits.as_bytes());
    out.extend_from_slice(unit.as_bytes());
}

pub fn push_move(graph: &Graph, step: &Step, out: &mut Vec<u8>) {
    let (branch, entry) = (&step.branch, &step.branch.entry);
    let percent = |part: u64, whole: u64| (100 * part + whole / 2).checked_div(whole);
    let finished = entry.white_wins + entry.draws + entry.black_wins;
    push_cell(Some(entry.games), "", 9, out);
    push_cell(percent(entry.games, branch.position_games), "%", 7, out);
    for games in [entry.white_wins, entry.draws, entry.black_wins] {
        push_cell(percent(games, finished), "%", 7, out);
    }
    push_cell(entry.mean_elo().map(u64::from), "", 6, out);
    out.extend(iter::repeat_n(b' ', 2 * usize::from(branch.depth)));
    let number = MoveText::numbered(branch.before.move_number(), branch.before.turn(), true);
    with_move(number, Notation::San, step).push_to(out);
    if let Some(note) = note_on(graph, step) {
        note.nags.iter().for_each(|nag| out.extend(format!(" ${nag}").bytes()));
        note.all_comments()
            .for_each(|text| out.extend(format!(" {{{}}}", printable(&text.replace('\n', " "))).bytes()));
    }
    if let Some(opening) = step.new_opening() {
        out.extend_from_slice(b"  ");
        out.extend_from_slice(opening.name().as_bytes());
    }
    if step.transposes() {
        out.extend(format!("  (transposes to {})", transposition_target(graph, step)).bytes());
    }
    out.push(b'\n');
}
