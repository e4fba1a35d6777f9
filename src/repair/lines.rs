//! Reading every line of a game, and rewriting its tokens so that they replay.
//!
//! A variation starts from a position of the line around it, so the outer line is read first.

use std::ops::Range;

use super::{
    edit::{Edit, edits},
    reading::{Confirmed, Effort, Reading, read_line},
    sheet::{SheetBox, Spelled, replayed},
    word::Word,
    wording,
};
use crate::{
    notation::{
        pgn::{Span, Token, TokenKind},
        san::{Mark, San},
    },
    rules::{Move, Position},
};

/// How many boxes are searched in all the variations of one game. Further broken ones are not followed.
const MOST_VARIATION_BOXES: usize = 2000;

/// One line with its reading.
pub struct ReadLine {
    pub start: Position,
    /// Plies from the game's start to `start`.
    pub start_plies: u32,
    pub is_main_line: bool,
    pub boxes: Vec<SheetBox>,
    pub reading: Reading,
    pub edits: Vec<Edit>,
}

impl ReadLine {
    /// Whether a second sheet has any word of this line.
    pub fn has_two_sheets(&self) -> bool {
        self.boxes.iter().any(|sheet_box| sheet_box.words[1].is_some())
    }

    /// The first word of `sheet` that could not be followed.
    pub fn lost_word(&self, sheet: usize) -> Option<&Word> {
        self.boxes[self.reading.lost?..].iter().find_map(|sheet_box| sheet_box.words[sheet].as_ref())
    }
}

/// Builds the tokens of a repaired game. They have no move numbers and no result.
pub struct Rewriter<'a> {
    /// One sheet, or two whose spans count in the same text.
    sheets: &'a [Spelled<'a>],
    effort: Effort,
    boxes_left: usize,
    pub tokens: Vec<Token>,
    /// The text of each `Note` token.
    pub notes: Vec<String>,
    /// The lines that have edits or could not be followed, each after its variations.
    pub lines: Vec<ReadLine>,
}

impl<'a> Rewriter<'a> {
    pub fn new(sheets: &'a [Spelled<'a>], effort: Effort) -> Rewriter<'a> {
        Rewriter {
            sheets,
            effort,
            boxes_left: MOST_VARIATION_BOXES,
            tokens: Vec::new(),
            notes: Vec::new(),
            lines: Vec::new(),
        }
    }

    pub fn add_note(&mut self, note: String) {
        self.tokens.push(Token { kind: TokenKind::Note(self.notes.len() as u32), span: Span::default() });
        self.notes.push(note);
    }

    /// Reads and adds the main line, as far as it can be followed. `introductions` are the tokens before each sheet's
    /// first word.
    pub fn main_line(
        &mut self,
        start: &Position,
        boxes: Vec<SheetBox>,
        introductions: &[Range<usize>],
        confirmed: &Confirmed,
    ) {
        let reading = read_line(start, &boxes, true, self.effort, confirmed);
        for (sheet, introduction) in introductions.iter().enumerate() {
            self.annotations(sheet, introduction.clone(), start, 0);
        }
        self.line(ReadLine {
            start: start.clone(),
            start_plies: 0,
            is_main_line: true,
            boxes,
            reading,
            edits: Vec::new(),
        });
    }

    fn line(&mut self, mut line: ReadLine) {
        line.edits = edits(&line, self.sheets[0].record.text);
        let mut edits = line.edits.iter().peekable();
        // The position and the plies before the last move, where a variation would start.
        let mut branch = (line.start.clone(), line.start_plies);
        let mut plies = line.start_plies;
        for (index, (step, position)) in line.reading.with_positions(&line.start).enumerate() {
            let sheet_box = &line.boxes[step.place()];
            if let Some(mv) = step.played() {
                let kept =
                    sheet_box.words().find(|word| step.source().is_some() && word.resolve(&position) == Some(mv));
                let span = kept.or(sheet_box.words().next()).map_or_else(Span::default, |word| word.span);
                self.tokens.push(Token { kind: TokenKind::Move(written_as(mv, kept)), span });
                branch = (position, plies);
                plies += 1;
            }
            while let Some(edit) = edits.next_if(|edit| edit.step == index) {
                self.add_note(wording::note(edit));
            }
            for (sheet, word) in sheet_box.words.iter().enumerate().filter(|_| !step.is_insertion()) {
                word.iter().for_each(|word| self.annotations(sheet, word.annotations.clone(), &branch.0, branch.1));
            }
        }
        if line.reading.lost.is_some() {
            self.add_note(wording::lost_note(&line));
        }
        if line.reading.lost.is_some() || !line.edits.is_empty() {
            self.lines.push(line);
        }
    }

    /// Adds the comments, NAGs and variations among the `tokens` of `sheet`. The variations start from `branch`.
    fn annotations(&mut self, sheet: usize, tokens: Range<usize>, branch: &Position, plies: u32) {
        let mut index = tokens.start;
        while index < tokens.end {
            let token = self.sheets[sheet].record.tokens[index];
            match token.kind {
                TokenKind::Open => index = self.variation(sheet, index, branch, plies),
                TokenKind::Number(_) | TokenKind::Punctuation => {}
                TokenKind::Comment if wording::is_lost_note(self.sheets[sheet].record.slice(token.span)) => {}
                TokenKind::Novelty => self.tokens.push(Token { kind: TokenKind::Nag(crate::game::NOVELTY), ..token }),
                _ => self.tokens.push(token),
            }
            index += 1;
        }
    }

    /// Adds the variation that opens at the token `open`, and gives the index of the token that closes it.
    fn variation(&mut self, sheet: usize, open: usize, start: &Position, start_plies: u32) -> usize {
        let record = self.sheets[sheet].record;
        let mut written = self.sheets[sheet].line(open + 1, None);
        written.boxes.iter_mut().for_each(|sheet_box| sheet_box.words.swap(0, sheet));
        let reading = self.read_variation(start, &written.boxes);
        self.tokens.push(record.tokens[open]);
        self.annotations(sheet, written.introduction, start, start_plies);
        let line = ReadLine {
            start: start.clone(),
            start_plies,
            is_main_line: false,
            boxes: written.boxes,
            reading,
            edits: Vec::new(),
        };
        let lost = line.lost_word(sheet).map(|word| word.span.start());
        self.line(line);
        // A variation cannot be left broken in a game that replays, so the rest of it is kept as text.
        if let Some(rest) = lost {
            let end = record.tokens.get(written.end).map_or(record.raw.span.end(), |close| close.span.start());
            self.add_note(wording::as_comment(record.text.get(rest..end).unwrap_or_default()));
        }
        self.tokens.extend(record.tokens.get(written.end).filter(|token| token.kind == TokenKind::Close));
        written.end
    }

    #[inline(never)]
    fn read_variation(&mut self, start: &Position, boxes: &[SheetBox]) -> Reading {
        let plain = replayed(start, boxes);
        if plain.len() == boxes.len() {
            return Reading::plain(&plain, None);
        }
        // Even a short search takes some setting up.
        let Some(left) = self.boxes_left.checked_sub(boxes.len() + 20) else {
            return Reading::plain(&plain, Some(plain.len()));
        };
        self.boxes_left = left;
        read_line(start, boxes, false, self.effort, &Confirmed::default())
    }
}

/// `mv` in a form that needs no more reading. A word that is `kept` keeps its marks, so that wrong ones are reported.
fn written_as(mv: Move, kept: Option<&Word>) -> San {
    let (claims_capture, mark) = kept.map_or((false, Mark::None), |word| (word.claims_capture, word.mark));
    San { written_move: mv.coordinates().capturing(claims_capture), mark }
}
