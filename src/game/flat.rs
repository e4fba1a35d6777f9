//! [`Game`]: a replayed game that owns its tags, moves, comments and variations.
//!
//! This is the *flat form*: one string for all the text, and one list for all the moves and annotations. A worker reads
//! each game into the memory of the one before, so reading allocates next to nothing.

use std::sync::Arc;

use super::{
    Finding, LineBuilder, Observer, Options, Replayer, Status, Verdict,
    builder::{GameBuilder, GameText, StartOnly},
    comment_data,
    line::{Element, Line, Played},
    start,
    tags::Tags,
};
use crate::{
    notation::{
        Notation, Outcome, ShortText,
        pgn::Record,
        values::{Date, TimeControl},
    },
    rules::{Ending, Move, Position},
};

/// How much of a game is kept when it is read. Each level includes those before it, and takes longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// The tags, the starting position and the verdict.
    Tags,
    /// Also the moves, with their variations and NAGs.
    Moves,
    /// Also the comments.
    Annotations,
}

/// A game that has been replayed. A broken one has its findings, and the moves up to where it breaks.
///
/// ```
/// use pgnkit::{Ending, Options, Outcome, read_games};
///
/// let game = &read_games("[White \"Alpha\"]\n1. f3 e5 2. g4 Qh4# 0-1", &Options::default())[0];
/// assert_eq!((game.tag("White"), game.result()), (Some("Alpha"), Outcome::BlackWins));
/// assert_eq!(game.ending(), Some(Ending::Checkmate));
///
/// assert!(game.plies().map(|ply| ply.uci()).eq(["f2f3", "e7e5", "g2g4", "d8h4"]));
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    text: GameText,
    tags: Tags,
    /// The main line, with its annotations and variations inside it.
    elements: Vec<Element>,
    start: Option<Position>,
    /// The seconds on the first clock, which show whether the time control is in minutes or seconds. It is kept even
    /// when the comments are not.
    first_clock: Option<f64>,
    pub(crate) file: Option<Arc<str>>,
    pub(crate) number: u64,
    pub(crate) verdict: Verdict,
    /// For each move of the main line, whether an expression has chosen it for the output. If this is empty, all are.
    pub(crate) chosen_moves: Vec<bool>,
}

impl Game {
    /// A game with nothing in it, for [`Game::read`] to fill.
    pub(crate) fn empty() -> Game {
        Game {
            text: GameText::default(),
            tags: Tags::default(),
            elements: Vec::new(),
            start: None,
            first_clock: None,
            file: None,
            number: 0,
            verdict: Verdict::default(),
            chosen_moves: Vec::new(),
        }
    }

    /// A game that was built rather than read. The moves must be legal from `start`, and the caller sets the verdict.
    pub(super) fn from_parts<'a>(
        start: Position,
        tags: impl Iterator<Item = (&'a str, &'a str)>,
        main_line: LineBuilder,
    ) -> Game {
        let mut game = Game { start: Some(start), elements: main_line.elements, ..Game::empty() };
        game.text.add(&main_line.text);
        let comments = game.elements.iter().filter_map(|element| match element {
            Element::Comment(span) => Some(&main_line.text[span.range()]),
            _ => None,
        });
        game.first_clock = comment_data::first_clock_among(comments);
        tags.for_each(|(name, value)| game.tags.append(name, value, &mut game.text));
        game
    }

    /// Replaces this game with that of `record`, as it is written.
    pub(crate) fn read(&mut self, record: Record<'_>, replayer: &mut Replayer, detail: Detail) {
        self.read_with_notes(record, &[], replayer, detail);
    }

    /// Replays `record` for `observer` to hear, and keeps only the verdict.
    pub(crate) fn observe(&mut self, record: Record<'_>, replayer: &mut Replayer, observer: &mut impl Observer) {
        self.tags.clear();
        self.elements.clear();
        self.start = None;
        self.verdict = replayer.replay(record, observer);
    }

    /// Gives a game that has been [observed](Game::observe) its tags.
    pub(crate) fn add_tags(&mut self, record: Record<'_>) {
        self.read_tags(record, Detail::Tags);
        self.tag_forfeit();
    }

    /// Gives it its starting position too.
    pub(crate) fn add_tags_and_start(&mut self, record: Record<'_>, options: &Options) {
        self.add_tags(record);
        let start = |_| start::position(record, options.chess960, &mut Vec::new());
        self.start = self.verdict.last.as_ref().and_then(start);
    }

    fn read_tags(&mut self, record: Record<'_>, detail: Detail) {
        self.text.restart(record, detail);
        self.tags.read(record, &mut self.text);
        self.elements.clear();
        self.first_clock = self.tag("TimeControl").and_then(|_| comment_data::first_clock(record));
    }

    /// A forfeit such as `+/-` is written out as a plain result, so a `Termination` tag is added to say that it was
    /// one.
    fn tag_forfeit(&mut self) {
        if let Some(forfeit) = self.verdict.forfeit.filter(|_| self.tag("Termination").is_none()) {
            self.set_tag("Termination", forfeit.termination());
        }
    }

    /// Like [`Game::read`], for a record whose `Note` tokens stand for `notes`.
    pub(crate) fn read_with_notes(
        &mut self,
        record: Record<'_>,
        notes: &[String],
        replayer: &mut Replayer,
        detail: Detail,
    ) {
        self.read_tags(record, detail);
        if detail == Detail::Tags {
            let mut observer = StartOnly(None);
            self.verdict = replayer.replay(record, &mut observer);
            self.start = observer.0;
        } else {
            let mut builder = GameBuilder::new(record, detail, &mut self.text, &mut self.elements);
            builder.notes = notes;
            self.verdict = replayer.replay(record, &mut builder);
            self.start = builder.start;
        }
        self.tag_forfeit();
    }

    /// Replaces the moves and annotations with those that `write` adds to `builder`. It is given the old main line to
    /// copy from. The verdict stays as it is.
    pub(crate) fn rewrite(&mut self, builder: &mut LineBuilder, write: impl FnOnce(Line<'_>, &mut LineBuilder)) {
        builder.elements.clear();
        builder.text.clear();
        builder.text_offset = self.text.text.len();
        write(self.main_line(), builder);
        self.text.add(&builder.text);
        std::mem::swap(&mut self.elements, &mut builder.elements);
    }

    /// Replaces the moves and annotations with some of the game's own, and makes the verdict and `PlyCount` agree.
    pub(super) fn replace_line(&mut self, elements: &[Element]) {
        self.elements.clear();
        self.elements.extend_from_slice(elements);
        let mut cursor = self.plies();
        let plies = std::iter::from_fn(|| cursor.advance()).count() as u32;
        (self.verdict.last, self.verdict.ending) = (Some(cursor.position().clone()), cursor.ending());
        self.verdict.plies = plies;
        if self.tag("PlyCount").is_some() {
            self.set_tag("PlyCount", itoa::Buffer::new().format(plies));
        }
    }

    /// Removes each tag whose name is not `is_kept`. Says whether there were any.
    pub(crate) fn retain_tags(&mut self, is_kept: impl Fn(&str) -> bool) -> bool {
        self.tags.retain(is_kept, &self.text.text)
    }

    pub(crate) fn set_tag(&mut self, name: &str, value: &str) {
        self.tags.set(name, value, &mut self.text);
    }

    pub(crate) fn remove_tag(&mut self, name: &str) {
        self.retain_tags(|own| !own.eq_ignore_ascii_case(name));
    }

    /// A text that contains every tag and comment, and perhaps more. Searching it is a quick way to rule a word out.
    pub(crate) fn text(&self) -> &str {
        &self.text.text
    }

    /// The name of the file that the game came from, if it came from one.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The game's place in its file, counted from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The names and values of the tags, in the order written.
    pub fn tags(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.tags.iter(&self.text.text)
    }

    /// The value of the tag called `name`, in any case. Of a repeated tag, the last.
    #[inline]
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.get(name, &self.text.text)
    }

    pub(crate) fn date(&self) -> Option<Date> {
        Date::of_tags(|name| self.tag(name))
    }

    pub(crate) fn time_control(&self) -> Option<TimeControl> {
        TimeControl::read(self.tag("TimeControl")?, self.first_clock)
    }

    /// The class of the time control, such as `blitz`.
    pub(crate) fn speed(&self) -> Option<&'static str> {
        TimeControl::speed(self.tag("TimeControl")?, self.first_clock)
    }

    /// The starting position. A game with a bad FEN or of an unsupported variant has none.
    pub fn start(&self) -> Option<&Position> {
        self.start.as_ref()
    }

    pub(crate) fn is_chess960(&self) -> bool {
        self.start().is_some_and(Position::is_chess960)
    }

    /// The moves of the main line. [`Game::plies`] gives their positions and annotations too.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.main_line().moves().map(|(played, _)| played.mv)
    }

    /// Appends the main line in UCI, or else in SAN, with spaces between the moves.
    #[inline(always)]
    pub(crate) fn push_moves(&self, notation: Notation, out: &mut Vec<u8>) {
        let (before, chess960) = (out.len(), self.is_chess960());
        for (Played { mv, san }, _) in self.main_line().moves() {
            let text = if notation == Notation::Uci { ShortText::uci(mv, chess960) } else { ShortText::san(san) };
            text.then(ShortText::new(b" ")).push_to(out);
        }
        out.truncate(before.max(out.len().saturating_sub(1)));
    }

    pub(crate) fn main_line(&self) -> Line<'_> {
        Line { text: &self.text.text, elements: &self.elements }
    }

    /// Whether the move at `ply`, counted from 1, is wanted in the output. The start, at 0, is only if all moves are.
    pub(crate) fn is_ply_chosen(&self, ply: usize) -> bool {
        self.chosen_moves.is_empty() || ply > 0 && self.chosen_moves.get(ply - 1) == Some(&true)
    }

    /// The position after the last move of the main line that could be played.
    pub fn final_position(&self) -> Option<&Position> {
        self.verdict.last.as_ref()
    }

    /// The result, from the tag and the closing marker.
    pub fn result(&self) -> Outcome {
        self.verdict.result
    }

    /// The ending that holds in the final position, if the main line replays to its end.
    pub fn ending(&self) -> Option<Ending> {
        self.verdict.ending
    }

    /// Whether the game was replayed, variations and all, without an error.
    pub fn is_valid(&self) -> bool {
        self.verdict.status == Status::Valid
    }

    /// Errors, warnings and notes, in the order of the text.
    pub fn findings(&self) -> &[Finding] {
        &self.verdict.findings
    }
}
