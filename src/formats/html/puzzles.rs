//! The puzzle page, on which a reader solves puzzles, and which prints as a sheet with the answers at the end.

use serde::Serialize;

use super::moves::move_code;
use crate::{
    analysis::{Motif, motifs::Step, puzzles::Puzzle},
    game::{Game, move_label},
};

/// The page up to where the puzzles go.
pub fn head() -> String {
    super::scripted_head("Puzzles", include_str!("puzzles.css"), include_str!("puzzles.html"))
}

/// The page after the puzzles.
pub fn foot() -> String {
    super::foot(&[include_str!("board.js"), include_str!("puzzles.js")])
}

#[derive(Serialize)]
struct PagePuzzle<'a> {
    /// The position before the mistake.
    fen: String,
    /// The mistake and then the solution.
    moves: Vec<String>,
    /// The legal moves at each of the solver's turns, with spaces between them, since the page does not know the rules.
    choices: Vec<String>,
    /// The mistake and the solution as they are printed.
    mistake: String,
    answer: String,
    themes: Vec<String>,
    /// The tags that say which game it comes from.
    source: [Option<&'a str>; 4],
}

/// Appends one puzzle's data to the page.
pub fn write(puzzle: &Puzzle, game: &Game, out: &mut Vec<u8>) {
    let Puzzle { mistake, solution, .. } = puzzle;
    let legal = |(_, step): (usize, &Step)| {
        step.before.move_list().into_iter().map(|mv| move_code(step.before.san(mv), mv)).collect::<Vec<_>>().join(" ")
    };
    let data = PagePuzzle {
        fen: mistake.before.fen(),
        moves: puzzle.moves().map(|step| move_code(step.san(), step.mv)).collect(),
        choices: solution.attacks().map(legal).collect(),
        mistake: format!("{} {}", move_label(&mistake.before), mistake.san()),
        answer: solution.start.numbered_line(&solution.moves()),
        themes: puzzle.themes.iter().map(|theme| Motif::words_for(theme.name())).collect(),
        source: ["White", "Black", "Event", "Date"].map(|name| game.tag(name)),
    };
    super::push_data(&data, out);
}
