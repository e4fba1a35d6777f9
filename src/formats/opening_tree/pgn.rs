//! The tree as one PGN game, whose main line has the commonest moves and whose variations have the others.

use std::io;

use super::transposition_target;
use crate::{
    analysis::opening_tree::{Entry, Graph, Note, Step, Walk},
    formats::write::layout::Layout,
    notation::{MoveText, Notation, san::San},
    rules::{Color, Move, Position},
};

/// How many moves are written at a time, so that the text of a large tree is never all in memory.
const MOVES_PER_PART: usize = 50_000;

pub struct PgnWriter<'a> {
    graph: &'a Graph,
    /// Whether comments give the games and results.
    has_figures: bool,
    /// Whether Black's move needs its number too, because something has come between it and White's.
    needs_number: bool,
    /// How many of the graph's notes have been written.
    pub notes_written: usize,
}

impl<'a> PgnWriter<'a> {
    pub fn new(graph: &'a Graph, has_figures: bool) -> PgnWriter<'a> {
        PgnWriter { graph, has_figures, needs_number: true, notes_written: 0 }
    }

    /// The tags, with the empty line after them.
    pub fn tags(&self) -> String {
        let start = &self.graph.root.start;
        let variant = if start.is_chess960() { "[Variant \"Chess960\"]\n" } else { "" };
        let setup =
            if *start == Position::default() { String::new() } else { format!("[SetUp \"1\"]\n[FEN \"{start}\"]\n") };
        format!(
            "[Event \"Opening tree\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"?\"]\n[Black \"?\"]\n\
             [Result \"*\"]\n{variant}{setup}\n"
        )
    }

    /// Appends the next part of the movetext. `walk` must be in PGN's order, and the last part leaves it finished.
    pub fn push_part(&mut self, walk: &mut Walk, is_first: bool, out: &mut Vec<u8>) -> io::Result<()> {
        let mut layout = Layout::new(out);
        if is_first {
            let root = &self.graph.root;
            let mut position = root.start.clone();
            self.position_note(&position, &mut layout);
            for &mv in &root.moves {
                self.annotated_move(&position, mv, &mut layout);
                position.apply(mv);
                self.position_note(&position, &mut layout);
            }
        }
        for _ in 0..MOVES_PER_PART {
            let Some(step) = walk.step()? else { break };
            self.step(&step, &mut layout);
        }
        if walk.is_finished() {
            layout.word(["*"]);
            out.extend_from_slice(b"\n\n");
        } else {
            layout.end_line();
        }
        Ok(())
    }

    fn step(&mut self, step: &Step, layout: &mut Layout<'_>) {
        let branch = &step.branch;
        if !branch.is_first {
            layout.open();
            self.needs_number = true;
        }
        let note = self.annotated_move(&branch.before, branch.mv, layout);
        if !step.is_detour {
            self.position_note(&step.after, layout);
        }
        // A move that every game made would mostly repeat the figures of the move before.
        if self.has_figures && (branch.depth == 1 || branch.entry.games < branch.position_games) {
            self.comment(&figures(&branch.entry), layout);
        }
        if step.transposes() {
            let text = format!("Transposes to {}", transposition_target(self.graph, step));
            // An earlier merge may be among the inputs.
            let is_said = |comment: &String| comment.split_whitespace().eq(text.split(' '));
            if !note.is_some_and(|note| note.comments.iter().any(is_said)) {
                self.comment(&text, layout);
            }
        }
        for _ in 0..step.closes {
            layout.close();
            self.needs_number = true;
        }
    }

    /// Writes a move with its note, and gives that.
    fn annotated_move(&mut self, before: &Position, mv: Move, layout: &mut Layout<'_>) -> Option<&'a Note> {
        let note = self.graph.notes.on_move(before.key(), mv.polyglot_code());
        self.notes_written += usize::from(note.is_some());
        note.iter().flat_map(|note| &note.starting_comments).for_each(|text| self.comment(text, layout));
        let is_numbered = std::mem::take(&mut self.needs_number) || before.turn() == Color::White;
        let number = MoveText::numbered(before.move_number(), before.turn(), is_numbered);
        layout.move_text(&number.with_move(Notation::San, mv, San::of(before, mv), false));
        for &nag in &note?.nags {
            layout.word(["$", itoa::Buffer::new().format(nag)]);
            self.needs_number = true;
        }
        note?.comments.iter().for_each(|text| self.comment(text, layout));
        note
    }

    fn position_note(&mut self, position: &Position, layout: &mut Layout<'_>) {
        if let Some(note) = self.graph.notes.on_position(position.key()) {
            self.notes_written += 1;
            note.all_comments().for_each(|text| self.comment(text, layout));
        }
    }

    fn comment(&mut self, text: &str, layout: &mut Layout<'_>) {
        layout.comment(text);
        self.needs_number = true;
    }
}

/// Such as `160 games: +60 =45 -55, Elo 2210`, from White's side.
fn figures(entry: &Entry) -> String {
    let Entry { games, white_wins, draws, black_wins, .. } = *entry;
    let elo = entry.mean_elo().map_or(String::new(), |elo| format!(", Elo {elo}"));
    format!("{games} game{}: +{white_wins} ={draws} -{black_wins}{elo}", if games == 1 { "" } else { "s" })
}
