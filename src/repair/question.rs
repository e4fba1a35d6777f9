//! What a person is asked about a doubtful move, and may answer.

use std::sync::Arc;

use super::{
    edit::{choices, worth_naming},
    lines::ReadLine,
    reading::Confirmed,
    reconstruction::Reconstruction,
    sheet::SheetBox,
};
use crate::rules::{Move, Position};

/// Each choice can then be picked with one digit.
const MOST_CHOICES: usize = 9;

/// A move that the search is unsure of, for a person to settle.
#[derive(Clone, Debug)]
pub struct Question {
    pub(super) moves_before: Vec<Move>,
    position: Position,
    written: Vec<String>,
    choices: Vec<(Move, f32)>,
    context: String,
    file: Option<Arc<str>>,
    number: u64,
}

impl Question {
    /// The position before the move. An answer confirms the moves that lead to it.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The move before, if there is one.
    pub fn last_move(&self) -> Option<Move> {
        self.moves_before.last().copied()
    }

    /// What each sheet has for the move. It is empty if the move seems to be left out.
    pub fn written(&self) -> &[String] {
        &self.written
    }

    /// The words of the sheet from here on, a few moves' worth.
    pub fn context(&self) -> &str {
        &self.context
    }

    /// The likely moves with their probabilities, the best first. There are none where the game could not be followed.
    pub fn choices(&self) -> &[(Move, f32)] {
        &self.choices
    }

    /// The name of the first sheet's file, if it came from one, and the game's place in it.
    pub fn source(&self) -> (Option<&str>, u64) {
        (self.file.as_deref(), self.number)
    }
}

/// What a person says to a [`Question`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer {
    /// This was played. A move that is not legal there counts as [`Answer::Leave`].
    Play(Move),
    /// The game ended before this move.
    EndsHere,
    /// Ask no more about this game, and take the likeliest reading.
    Leave,
}

impl Reconstruction {
    /// The question about the first doubtful move of the main line that has not been confirmed.
    pub(super) fn ask_about(&self, line: &ReadLine, confirmed: &Confirmed, text: &str) -> Option<Question> {
        let mut moves_before = line.reading.moves();
        let doubtful = line.edits.iter().find(|edit| edit.is_doubtful() && edit.ply as usize > confirmed.moves.len());
        let step = doubtful.map(|edit| line.reading.steps[edit.step]);
        let place = step.map(|step| step.place()).or(line.reading.lost)?;
        moves_before.truncate(doubtful.map_or(usize::MAX, |edit| edit.ply as usize - 1));
        if confirmed.is_whole || moves_before.len() < confirmed.moves.len() {
            return None;
        }
        let position = line.start.after_all(&moves_before);
        let words = |it: &SheetBox| it.words().map(|word| text[word.span.range()].to_owned()).collect::<Vec<_>>();
        let shown = |it: &SheetBox| {
            let mut words = words(it);
            words.dedup();
            words.join("/")
        };
        let choices = choices(&line.reading, moves_before.len() as u32, &position);
        Some(Question {
            written: if step.is_some_and(|step| step.is_insertion()) { Vec::new() } else { words(&line.boxes[place]) },
            context: line.boxes[place..].iter().take(8).map(shown).collect::<Vec<_>>().join(" "),
            choices: worth_naming(&choices).take(MOST_CHOICES).collect(),
            position,
            moves_before,
            file: self.sources[0].0.clone(),
            number: self.sources[0].1,
        })
    }
}
