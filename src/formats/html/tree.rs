//! The opening explorer: a page on which the tree is walked on a board, with example games.
//!
//! Its data is a line about the root, a line with all the moves, a line for each example game, and last a line with
//! those games' numbers.

use serde_json::json;

use super::{moves::move_code, push_data};
use crate::{
    analysis::opening_tree::{Graph, Step},
    formats::opening_tree::{note_on, with_move},
    game::Game,
    notation::{MoveText, Notation},
    rules::{Move, Position},
};

/// The codes of `moves`, which are played in turn from `start`.
fn line_codes(start: &Position, moves: &[Move]) -> Vec<String> {
    let mut position = start.clone();
    let play = |&mv: &Move| {
        let code = move_code(position.san(mv), mv);
        position.apply(mv);
        code
    };
    moves.iter().map(play).collect()
}

/// The page up to the first move. With `is_flipped`, Black is at the bottom of the board.
pub fn head(graph: &Graph, is_flipped: bool) -> Vec<u8> {
    let mut page =
        super::scripted_head("Opening tree", include_str!("tree.css"), include_str!("tree.html")).into_bytes();
    let root = &graph.root;
    let about = json!({
        "fen": root.start.fen(),
        "line": line_codes(&root.start, &root.moves),
        "games": graph.games,
        "opening": root.opening().map(|opening| opening.name()),
        "isFlipped": is_flipped,
    });
    push_data(&about, &mut page);
    page.push(b'[');
    page
}

/// Appends a move as an array: its code, games, wins, draws, losses, rating, example, rarer details and replies.
pub fn push_move(graph: &Graph, step: &Step, out: &mut Vec<u8>) {
    let entry = &step.branch.entry;
    let mut details = serde_json::Map::new();
    if let Some(opening) = step.new_opening() {
        details.insert("opening".to_owned(), json!(opening.name()));
    }
    if let Some(note) = note_on(graph, step) {
        details.insert("nags".to_owned(), json!(note.nags));
        details.insert("comments".to_owned(), json!(note.all_comments().collect::<Vec<_>>()));
    }
    if step.transposes() {
        details.insert("to".to_owned(), json!(line_codes(&graph.root.position, &graph.main_line_to(&step.after))));
    }
    if entry.games == step.branch.most_games && step.branch.position_games > entry.games {
        details.insert("of".to_owned(), json!(step.branch.position_games));
    }
    let code = move_code(with_move(MoveText::default(), Notation::San, step), step.branch.mv);
    let results = (entry.games, entry.white_wins, entry.draws, entry.black_wins);
    out.extend((!step.branch.is_first).then_some(b','));
    let elo = entry.mean_elo().unwrap_or(0);
    push_data(&(code, results.0, results.1, results.2, results.3, elo, entry.example_line(), details), out);
    // The array is opened again for the replies.
    out.truncate(out.len() - "]\n".len());
    out.extend_from_slice(b",[");
    (0..step.closes).for_each(|_| out.extend_from_slice(b"]]"));
}

/// What follows the last move.
pub const END_OF_MOVES: &str = "]\n";

/// Appends a game that may serve as an example.
pub fn push_game(game: &Game, out: &mut Vec<u8>) {
    let tags = ["White", "WhiteElo", "Black", "BlackElo", "Event", "Date"].map(|name| game.tag(name));
    let fen = game.start().filter(|&start| *start != Position::default()).map(Position::fen);
    let code = |(played, _): (crate::game::Played, _)| {
        move_code(MoveText::of(Notation::San, played.mv, played.san, false), played.mv)
    };
    let moves: Vec<String> = game.main_line().moves().map(code).collect();
    push_data(&(tags, game.result().as_str(), fen, moves), out);
}

/// The rest of the page, after the games with these numbers.
pub fn foot(examples: &[u32]) -> Vec<u8> {
    let mut page = Vec::new();
    push_data(&examples, &mut page);
    page.extend(super::foot(&[include_str!("board.js"), include_str!("tree.js")]).bytes());
    page
}
