//! The edits of a reading, each with how sure it is.

use super::{lattice::Step, lines::ReadLine, reading::Reading, sheet::SheetBox, word::Word};
use crate::{
    game::{EditKind, move_label},
    notation::pgn::Span,
    rules::{Move, Position},
};

/// An edit with less confidence than this is doubtful.
const SURE: f32 = 0.9;
/// How many other moves are named, and how likely each must be.
const MOST_ALTERNATIVES: usize = 3;
const LEAST_PROBABILITY: f32 = 0.005;

/// One change to what was written.
///
/// ```
/// use pgnkit::{EditKind, Options, Scoresheet};
///
/// let sheet = Scoresheet::new("1. e4 e5 2. Nf3 Nf3 3. Bb5 a6 4. Bxc6 *");
/// let reconstruction = sheet.repair(&Options::default());
/// let edit = &reconstruction.edits()[0];
/// assert_eq!((edit.ply(), edit.kind(), edit.written(), edit.san()), (4, EditKind::Replace, Some("Nf3"), Some("Nc6")));
/// assert!(edit.confidence() > 0.9);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub(crate) ply: u32,
    pub(crate) kind: EditKind,
    pub(crate) written: Option<String>,
    pub(crate) san: Option<String>,
    pub(crate) confidence: f32,
    pub(crate) alternatives: Vec<String>,
    pub(crate) in_variation: bool,
    pub(crate) sheet: Option<u8>,
    /// The move's number as a scoresheet has it, such as `24...`.
    pub(crate) label: String,
    /// The word, or else the one after it.
    pub(crate) span: Span,
    /// The index of its step in the reading.
    pub(super) step: usize,
}

impl Edit {
    /// The ply in the repaired game, counted from 1. A deleted word has that of the move after it.
    pub fn ply(&self) -> u32 {
        self.ply
    }

    /// Whether a word is replaced, a move inserted or a word deleted.
    pub fn kind(&self) -> EditKind {
        self.kind
    }

    /// What was written, unless the move is inserted.
    pub fn written(&self) -> Option<&str> {
        self.written.as_deref()
    }

    /// The move in SAN, unless the word is deleted.
    pub fn san(&self) -> Option<&str> {
        self.san.as_deref()
    }

    /// The probability that it is right, from 0 to 1: the share of all the competing readings that agree with it.
    pub fn confidence(&self) -> f32 {
        self.confidence
    }

    /// The confidence as a whole percentage, rounded down.
    pub(crate) fn percent(&self) -> u32 {
        (self.confidence * 100.0 + 0.001) as u32
    }

    /// Whether the confidence is under 0.9.
    pub fn is_doubtful(&self) -> bool {
        self.confidence < SURE
    }

    /// Up to three other moves that may have been played at this ply, the likeliest first.
    pub fn alternatives(&self) -> &[String] {
        &self.alternatives
    }

    /// Whether it is in a variation.
    pub fn is_in_variation(&self) -> bool {
        self.in_variation
    }

    /// Of two sheets, the one that it corrects: 1 or 2. It is `None` for a move that both lack, and for a lone sheet.
    pub fn sheet(&self) -> Option<u8> {
        self.sheet
    }
}

/// The moves that the readings have after so many `plies`, with their probabilities and the likeliest first. Only those
/// are given that are legal in `position`.
pub fn choices(reading: &Reading, plies: u32, position: &Position) -> Vec<(Move, f32)> {
    let mut choices: Vec<(Move, f32)> = Vec::new();
    for weighed in reading.weighed.iter().filter(|it| it.plies == plies) {
        let Some(mv) = weighed.step.played() else { continue };
        match choices.iter_mut().find(|(known, _)| *known == mv) {
            Some((_, probability)) => *probability += weighed.probability,
            None => choices.push((mv, weighed.probability)),
        }
    }
    choices.retain(|&(mv, _)| position.is_legal(mv));
    choices.sort_by(|a, b| b.1.total_cmp(&a.1));
    choices
}

/// Those of `choices` that are likely enough to be shown to a person.
pub fn worth_naming(choices: &[(Move, f32)]) -> impl Iterator<Item = (Move, f32)> {
    choices.iter().copied().filter(|&(_, probability)| probability >= LEAST_PROBABILITY)
}

/// The probability that box `place` is no move. Of a move that is written twice, either box may go.
fn deletion_probability(line: &ReadLine, place: usize) -> f32 {
    let is_same = |other: &SheetBox| other.words().any(|word| line.boxes[place].words().any(|own| own.is_like(word)));
    let is_equivalent = |other: usize| other == place || other.abs_diff(place) <= 4 && is_same(&line.boxes[other]);
    let deletions =
        line.reading.weighed.iter().filter(|it| it.step.played().is_none() && is_equivalent(it.step.place()));
    deletions.map(|it| it.probability).sum()
}

/// What `step` does to each of the words in its box: the kind of edit, the sheet's index, and the word.
fn changes<'a>(
    step: Step,
    position: &Position,
    sheet_box: &'a SheetBox,
) -> Vec<(EditKind, Option<usize>, Option<&'a Word>)> {
    let change = |(sheet, word): (usize, &'a Option<Word>)| {
        let kind = match (step.played(), word) {
            (Some(mv), Some(word)) if word.resolve(position) != Some(mv) => EditKind::Replace,
            (Some(_), None) if sheet_box.is_disputed => EditKind::Insert,
            (None, Some(_)) => EditKind::Delete,
            _ => return None,
        };
        Some((kind, Some(sheet), word.as_ref()))
    };
    match step.is_insertion() {
        true => vec![(EditKind::Insert, None, None)],
        false => sheet_box.words.iter().enumerate().filter_map(change).collect(),
    }
}

/// The edits of `line`, whose words are spans of `text`.
pub fn edits(line: &ReadLine, text: &str) -> Vec<Edit> {
    let is_pair = line.has_two_sheets();
    let mut edits = Vec::new();
    let mut plies = 0;
    for (index, (step, position)) in line.reading.with_positions(&line.start).enumerate() {
        let sheet_box = &line.boxes[step.place()];
        let changes = changes(step, &position, sheet_box);
        // Most steps change nothing, and finding the choices takes a pass over all the readings.
        let choices = if changes.is_empty() { Vec::new() } else { choices(&line.reading, plies, &position) };
        for (kind, sheet, word) in changes {
            let confidence = match step.played() {
                Some(mv) => choices.iter().find(|&&(own, _)| own == mv).map_or(0.0, |&(_, probability)| probability),
                None => deletion_probability(line, step.place()),
            };
            // For a deleted word, the move that follows is no alternative.
            let next = step.played().or_else(|| line.reading.steps[index..].iter().find_map(|step| step.played()));
            let others = worth_naming(&choices).filter(|&(mv, _)| Some(mv) != next);
            edits.push(Edit {
                ply: line.start_plies + plies + 1,
                kind,
                written: word.map(|word| text[word.span.range()].to_owned()),
                san: step.played().map(|mv| position.san(mv)),
                // Rounding down keeps the figure that is shown on the same side of 0.9 as the edit is.
                confidence: (confidence.min(1.0) * 1000.0 + 0.01).floor() / 1000.0,
                alternatives: others.take(MOST_ALTERNATIVES).map(|(mv, _)| position.san(mv)).collect(),
                in_variation: !line.is_main_line,
                sheet: sheet.filter(|_| is_pair).map(|sheet| sheet as u8 + 1),
                label: move_label(&position),
                span: word.or(sheet_box.words().next()).map_or_else(Span::default, |word| word.span),
                step: index,
            });
        }
        plies += u32::from(step.played().is_some());
    }
    edits
}
