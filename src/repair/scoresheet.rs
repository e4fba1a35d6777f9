//! One player's record of a game, held as text so that it can wait for the other player's, or for a person's answers.

use std::sync::Arc;

use super::{
    pair::align,
    question::{Answer, Question},
    reading::Confirmed,
    reconstruction::{Reconstruction, reconstruct},
    sheet::{SheetBox, Spelled, replayed},
    word::Word,
};
use crate::{
    game::{Location, Options},
    notation::{
        Language,
        pgn::{Reader, Records},
    },
    rules::Position,
};

/// One game as somebody wrote it down, slips and all. `_` in place of a move is a box that cannot be read.
///
/// ```
/// use pgnkit::{Options, RepairStatus, Scoresheet};
///
/// let white = Scoresheet::new("1. e4 e5 2. Nf3 _ 3. d4 exd4 4. Nxd4 *");
/// let black = Scoresheet::new("1. e4 e5 2. Nf3 d6 3. d4 ed 4. NxP *");
/// let game = white.repair_with(&black, &Options::default());
/// assert_eq!((game.status(), game.san().as_str()), (RepairStatus::Repaired, "e4 e5 Nf3 d6 d4 exd4 Nxd4"));
/// ```
#[derive(Clone, Debug)]
pub struct Scoresheet {
    pub(crate) text: String,
    pub(crate) file: Option<Arc<str>>,
    pub(crate) number: u64,
    /// Where `text` starts in its file.
    pub(crate) origin: Location,
    /// Why `text` is not the whole game, if its file was cut off or it was too large.
    pub(crate) fault: Option<String>,
}

impl Scoresheet {
    /// The sheet of the first game in `pgn`.
    pub fn new(pgn: impl Into<String>) -> Scoresheet {
        Scoresheet { text: pgn.into(), file: None, number: 1, origin: Location::START, fault: None }
    }

    /// The likeliest legal game for what is written. A valid game comes back unchanged.
    pub fn repair(&self, options: &Options) -> Reconstruction {
        reconstruct(&[self], options, &Confirmed::default())
    }

    /// The likeliest legal game for this sheet and the `other` player's together. It has the annotations of both.
    pub fn repair_with(&self, other: &Scoresheet, options: &Options) -> Reconstruction {
        reconstruct(&[self, other], options, &Confirmed::default())
    }

    /// Like [`Scoresheet::repair`], or with `other` like [`Scoresheet::repair_with`], but each doubtful move is put to
    /// `ask`, and the search runs again after each answer.
    pub fn repair_asking(
        &self,
        other: Option<&Scoresheet>,
        options: &Options,
        mut ask: impl FnMut(&Question) -> Answer,
    ) -> Reconstruction {
        let sheets: Vec<&Scoresheet> = [self].into_iter().chain(other).collect();
        let mut confirmed = Confirmed::default();
        loop {
            let reconstruction = reconstruct(&sheets, options, &confirmed);
            let Some(question) = &reconstruction.question else { return reconstruction };
            confirmed.moves.clone_from(&question.moves_before);
            match ask(question) {
                Answer::Play(mv) if question.position().is_legal(mv) => confirmed.moves.push(mv),
                Answer::EndsHere => confirmed.is_whole = true,
                Answer::Play(_) | Answer::Leave => return reconstruction,
            }
        }
    }

    /// Whether the `other` sheet has enough of the same moves to be of the same game. Without names to go by,
    /// two lines that both replay are two games as soon as they part.
    pub(crate) fn is_of_same_game(&self, other: &Scoresheet, has_names: bool) -> bool {
        let [first, second] = [self, other].map(|sheet| {
            let records = first_game(&sheet.text, 0);
            let record = records.iter(&sheet.text).last();
            record.map_or_else(Vec::new, |record| {
                Spelled::new(record, Language::English).main_line(&Position::default()).boxes
            })
        });
        let whole =
            |boxes: &[SheetBox]| Some(replayed(&Position::default(), boxes)).filter(|it| it.len() == boxes.len());
        if !has_names
            && whole(&first).zip(whole(&second)).is_some_and(|(a, b)| !a.starts_with(&b) && !b.starts_with(&a))
        {
            return false;
        }
        let written = |boxes: &[SheetBox]| boxes.iter().filter(|it| !it.is_blank()).count();
        let fewest = written(&first).min(written(&second));
        // Only the squares are compared, since the two players may write in different languages.
        let is_agreed = |words: &[Option<Word>; 2]| match words {
            [Some(one), Some(other)] => {
                one.letters.last_chunk::<2>().is_some_and(|square| other.letters.ends_with(square))
            }
            _ => false,
        };
        2 * align(first, second).iter().filter(|sheet_box| is_agreed(&sheet_box.words)).count() >= fewest
    }
}

/// The records of `text` from `at` on, up to and with the first that is a game.
pub(super) fn first_game(text: &str, at: usize) -> Records {
    let mut records = Records::default();
    let mut next = at;
    while next < text.len() && records.raw_games.last().is_none_or(|last| last.game_start.is_none()) {
        next = Reader::new(text, next, &mut records).read_until(next + 1);
    }
    records
}
