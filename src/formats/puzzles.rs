//! Writing puzzles as CSV in Lichess's form, as PGN, or as a page.

use super::{
    html,
    write::{
        pgn::{self, Style},
        table::{CsvRows, RowSink, Value},
    },
};
use crate::{
    analysis::{motifs, puzzles::Puzzle},
    game::{Game, GameTree, TreeError},
};

/// The formats that puzzles are written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PuzzleFormat {
    /// The columns `PuzzleId`, `FEN`, `Moves` and `Themes` of Lichess's puzzle database, and `file`, `game` and `ply`.
    #[default]
    Csv,
    /// A game for each puzzle, which starts with the mistake.
    Pgn,
    /// An offline page to solve them on. It prints as a sheet of diagrams, with the answers at the end.
    Html,
}

/// The tags of its game that a puzzle keeps.
const KEPT_TAGS: [&str; 6] = ["Event", "Site", "Date", "Round", "White", "Black"];

impl PuzzleFormat {
    /// What comes before the first puzzle.
    pub(crate) fn head(self) -> String {
        match self {
            PuzzleFormat::Csv => "PuzzleId,FEN,Moves,Themes,file,game,ply\n".to_owned(),
            PuzzleFormat::Pgn => String::new(),
            PuzzleFormat::Html => html::puzzles::head(),
        }
    }

    /// What comes after the last.
    pub(crate) fn foot(self) -> String {
        if self == PuzzleFormat::Html { html::puzzles::foot() } else { String::new() }
    }

    /// Appends `puzzle`, which comes from `game`.
    pub(crate) fn write(self, puzzle: &Puzzle, game: &Game, guards_cells: bool, out: &mut Vec<u8>) {
        match self {
            PuzzleFormat::Csv => {
                let moves: Vec<String> = puzzle.moves().map(|step| step.before.uci(step.mv)).collect();
                let texts =
                    [&puzzle.id, &puzzle.mistake.before.fen(), &moves.join(" "), &motifs::names(&puzzle.themes)];
                let source =
                    [Value::text(game.file()), Value::integer(Some(game.number())), Value::integer(Some(puzzle.ply))];
                let cells = texts.into_iter().map(|text| Value::Text(text)).chain(source);
                CsvRows::new(out, &CsvRows::dialect(b','), guards_cells).row(cells);
            }
            // The moves are legal and the tags' names are fixed, so making the game cannot fail.
            PuzzleFormat::Pgn => as_game(puzzle, game).iter().for_each(|game| pgn::write(game, &Style::default(), out)),
            PuzzleFormat::Html => html::puzzles::write(puzzle, game, out),
        }
    }
}

fn as_game(puzzle: &Puzzle, source: &Game) -> Result<Game, TreeError> {
    let mut tree = GameTree::from_position(puzzle.mistake.before.clone());
    for (name, value) in KEPT_TAGS.into_iter().filter_map(|name| Some((name, source.tag(name)?))) {
        tree.set_tag(name, value)?;
    }
    tree.set_tag("PuzzleId", &puzzle.id)?;
    tree.set_tag("Themes", &motifs::names(&puzzle.themes))?;
    let mistake = tree.add_move(tree.root(), puzzle.mistake.mv)?;
    tree.add_comment(mistake, &format!("{} to play.", puzzle.solution.attacker()))?;
    tree.add_moves(mistake, &puzzle.solution.moves())?;
    tree.to_game()
}
