//! Writing a game in the PGN standard's *export format*: the strict form, with the tags in a fixed order, the moves in
//! SAN and lines of fewer than 80 characters.

use std::borrow::Cow;

use super::{layout::Layout, tags};
use crate::{
    analysis::{
        editing::{SETUP_TAGS, TagEdits},
        own_scores,
        signature::{rewritten, without_marks},
    },
    game::{Annotations, Game, Line, Played},
    notation::{
        Language, MoveText, Notation, ShortText, clock::WrittenClock, commands::without_commands,
        engine_comment::without_engine_data,
    },
    rules::{Color, Position},
};

/// A part of a game that PGN output can leave out.
///
/// ```
/// use pgnkit::{Format, GameWriter, Options, Strip, WriteOptions, read_games};
///
/// let mut options = WriteOptions::default();
/// options.strip = vec![Strip::Tags, Strip::Clocks];
/// let mut writer = GameWriter::with_options(Vec::new(), Format::Pgn, &options)?;
/// writer.write(&read_games("1. e4 {[%clk 0:05:00] Quick} *", &Options::default())[0])?;
/// assert_eq!(writer.finish()?, b"1. e4 {Quick} *\n\n");
/// # Ok::<(), pgnkit::WriteError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Strip {
    /// Every comment, and with them the clocks and scores.
    Comments,
    /// Every variation.
    Variations,
    /// The numeric annotation glyphs, such as `$1` for `!`.
    Nags,
    /// `[%clk]`, `[%emt]` and an engine's times.
    Clocks,
    /// `[%eval]` and an engine's scores.
    Evals,
    /// All tags but `FEN`, `SetUp` and `Variant`, without which the moves mean nothing.
    Tags,
    /// The markers by which `annotate` finds its own notes again, and `[%material]`. The notes stay.
    Marks,
}

impl Strip {
    /// Every part.
    pub const ALL: &[Strip] =
        &[Strip::Comments, Strip::Variations, Strip::Nags, Strip::Clocks, Strip::Evals, Strip::Tags, Strip::Marks];

    /// The name in lower case, such as `clocks`.
    pub fn name(self) -> &'static str {
        match self {
            Strip::Comments => "comments",
            Strip::Variations => "variations",
            Strip::Nags => "nags",
            Strip::Clocks => "clocks",
            Strip::Evals => "evals",
            Strip::Tags => "tags",
            Strip::Marks => "marks",
        }
    }
}

/// What is left out of the PGN, and how its moves are written.
#[derive(Clone, Debug, Default)]
pub struct Style {
    pub strip: Vec<Strip>,
    pub notation: Notation,
    /// The language of the piece letters, unless it is English.
    pub language: Option<Language>,
    /// The most bytes in a line, where 0 is no limit. `None` is the standard's.
    pub line_width: Option<usize>,
    /// The edits that the games have had, so that a tag which was dropped does not come back as a placeholder.
    pub tags: TagEdits,
}

impl Style {
    fn strips(&self, part: Strip) -> bool {
        self.strip.contains(&part)
    }

    fn keeps_tag(&self, name: &str) -> bool {
        let is_void = || {
            name == own_scores::TAG
                && [Strip::Marks, Strip::Evals, Strip::Comments].iter().any(|part| self.strips(*part))
        };
        let is_needed = || SETUP_TAGS.contains(&name) || self.tags.value_set_for(name).is_some();
        (!self.tags.drops_any() || self.tags.keeps(name))
            && (self.strip.is_empty() || is_needed() || !self.strips(Strip::Tags) && !is_void())
    }

    /// What is left of a comment once the stripped parts are taken out, if anything is.
    fn filter<'a>(&self, comment: &'a str) -> Option<Cow<'a, str>> {
        let (clocks, evals) = (self.strips(Strip::Clocks), self.strips(Strip::Evals));
        let marks = self.strips(Strip::Marks);
        if self.strips(Strip::Comments) || !(clocks || evals || marks) || comment.is_empty() {
            return (!self.strips(Strip::Comments)).then_some(comment.into());
        }
        let strip = |text: &str| {
            let kept = without_commands(text, |command| match command.name {
                "clk" | "emt" | "egt" | "mct" | "timestamp" => clocks,
                "eval" | "evp" => evals,
                _ => false,
            });
            if clocks && WrittenClock::read_bare(&kept).is_some() {
                return String::new();
            }
            without_engine_data(&kept, |datum| if datum.is_time() { clocks } else { evals })
        };
        let kept = if clocks || evals { rewritten(comment, strip) } else { comment.to_owned() };
        let kept = if marks { without_marks(&kept) } else { kept };
        (!kept.is_empty()).then_some(kept.into())
    }
}

/// Appends the tags, the moves that could be replayed, and the result.
pub fn write(game: &Game, style: &Style, out: &mut Vec<u8>) {
    let before = out.len();
    for (name, value) in tags::for_export(game, true) {
        if style.keeps_tag(name) {
            tags::write_pair(name, &value, out);
        }
    }
    if out.len() > before {
        out.push(b'\n');
    }
    let layout = Layout::new(out).with_width(style.line_width);
    let mut writer = MovetextWriter { layout, style, chess960: game.is_chess960(), needs_number: true };
    if let Some(start) = game.start() {
        writer.line(game.main_line(), numbered_ply(start));
    }
    writer.layout.word([game.result().as_str()]);
    out.extend_from_slice(b"\n\n");
}

/// The move number and the side to move in one number that rises by one with each ply: twice the move number, and one
/// more for Black. With it, a writer can number moves without a board.
pub fn numbered_ply(position: &Position) -> u32 {
    2 * position.move_number() + position.turn() as u32
}

impl Game {
    /// The game in the PGN standard's export format. Of a broken game, this is only what could be replayed.
    ///
    /// ```
    /// let games = pgnkit::read_games("1.e2-e4 e5!? 2.Sf3 ½-½", &pgnkit::Options::default());
    /// assert!(games[0].to_pgn().ends_with("\n1. e4 e5 $5 2. Nf3 1/2-1/2\n\n"));
    /// ```
    pub fn to_pgn(&self) -> String {
        let mut bytes = Vec::new();
        write(self, &Style::default(), &mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// Writes the *movetext*: the moves with their numbers and annotations.
struct MovetextWriter<'a> {
    layout: Layout<'a>,
    style: &'a Style,
    chess960: bool,
    /// Whether Black's move needs its number too, because something has come between it and White's.
    needs_number: bool,
}

impl MovetextWriter<'_> {
    /// `ply` is the [`numbered_ply`] of the first move.
    fn line(&mut self, line: Line<'_>, mut ply: u32) {
        self.annotations(line.introduction(), ply);
        let is_standard = self.style.notation == Notation::San && self.style.language.is_none();
        for (Played { mv, san }, notes) in line.moves() {
            let turn = Color::ALL[ply as usize % 2];
            let is_numbered = std::mem::take(&mut self.needs_number) | (turn == Color::White);
            match ShortText::move_number(ply / 2, turn).filter(|_| is_standard) {
                Some(number) => {
                    self.layout.short_move(if is_numbered { number } else { ShortText::EMPTY }, ShortText::san(san));
                }
                None => {
                    let number = MoveText::numbered(ply / 2, turn, is_numbered);
                    let text = number.with_move(self.style.notation, mv, san, self.chess960);
                    match self.style.language {
                        Some(language) => self.layout.word([&language.translated(&text.to_string())]),
                        None => self.layout.move_text(&text),
                    }
                }
            }
            // Nearly every move has no annotation or one comment, so those two cases are kept quick.
            match notes.only_comment() {
                _ if notes.is_empty() => {}
                Some(comment) if self.style.strip.is_empty() => {
                    self.layout.comment(comment);
                    self.needs_number = true;
                }
                _ => self.annotations(notes, ply),
            }
            ply += 1;
        }
    }

    fn annotations(&mut self, notes: Annotations<'_>, ply: u32) {
        for nag in notes.nags().filter(|_| !self.style.strips(Strip::Nags)) {
            self.layout.word(["$", itoa::Buffer::new().format(nag)]);
            self.needs_number = true;
        }
        self.comments(notes);
        for (variation, after) in notes.variations() {
            // A variation with only comments would be left as `()` once they are stripped.
            let is_void = || variation.moves().next().is_none() && self.style.strips(Strip::Comments);
            if !self.style.strips(Strip::Variations) && !is_void() {
                self.layout.open();
                self.needs_number = true;
                self.line(variation, ply);
                self.layout.close();
                self.needs_number = true;
            }
            self.comments(after);
        }
    }

    fn comments(&mut self, notes: Annotations<'_>) {
        for comment in notes.leading_comments().filter_map(|comment| self.style.filter(comment)) {
            self.layout.comment(&comment);
            self.needs_number = true;
        }
    }
}
