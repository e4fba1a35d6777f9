//! Expressions over the columns of the tables, by which games and moves are chosen.
//!
//! The [grammar](crate::notation::expression) reads the text. [`compile`] checks its names and types and makes a
//! [`Program`], and a second one for the game with its colours swapped. A program is then run in one of the [`scopes`],
//! which give it its cells.

mod compile;
mod mirror;
mod program;
mod scopes;
#[cfg(test)]
mod tests;
mod vocabulary;
mod zones;

use std::{fmt, str::FromStr, sync::Arc};

use unicode_width::UnicodeWidthStr;

pub(super) use self::{mirror::twin_name, program::Program};
use crate::{
    analysis::columns::Rows,
    notation::{
        ParseError,
        expression::{self, Fault},
        pgn::Span,
    },
};

/// An expression that a game must meet, over the columns of the game table and `tag:NAME`.
///
/// ```
/// use pgnkit::{Batch, Selection, select::GameTest};
///
/// let mut selection = Selection::default();
/// selection.game_tests.push(r#"plies > 10 and result = "1-0""#.parse()?);
/// assert_eq!(Batch::new(["testdata/sample.pgn"]).select(selection).validate(|_| {})?.games, 1);
///
/// let error = "whit_elo > 2000".parse::<GameTest>().unwrap_err();
/// assert!(error.to_string().contains("white_elo"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct GameTest(pub(super) Expression);

/// An expression that some move of a game must meet. Beside all that a [`GameTest`] may use, it has the columns of the
/// move table and `count`.
///
/// ```
/// use pgnkit::{Batch, Format, Rows, Selection, ops::{Convert, Destination, GameOutput}};
///
/// let mut selection = Selection::default();
/// selection.move_tests.push(r#"ending = "checkmate" and count(Q) = 0"#.parse()?);
/// let mut csv = Vec::new();
/// let output = GameOutput::new(Destination::writer(&mut csv)).format(Format::Csv).rows(Rows::Moves).columns(["san"]);
/// Convert::new(Batch::new(["testdata/sample.pgn"]).select(selection)).write(output, &mut ())?;
/// assert_eq!(csv, b"san\nRd8#\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct MoveTest(pub(super) Expression);

impl FromStr for GameTest {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<GameTest, ParseError> {
        Expression::new(text, Rows::Games).map(GameTest)
    }
}

impl FromStr for MoveTest {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<MoveTest, ParseError> {
        Expression::new(text, Rows::Moves).map(MoveTest)
    }
}

#[derive(Clone)]
pub(super) struct Expression {
    text: Arc<str>,
    /// The program as written, and the one for swapped colours.
    programs: Arc<[Program; 2]>,
}

impl Expression {
    fn new(text: &str, rows: Rows) -> Result<Expression, ParseError> {
        let programs = expression::parse(text)
            .and_then(|term| Ok([compile::program(&term, rows, false)?, compile::program(&term, rows, true)?]));
        Ok(Expression { text: text.into(), programs: programs.map_err(|fault| marked(text, &fault))?.into() })
    }

    #[inline]
    pub fn program(&self, is_mirrored: bool) -> &Program {
        &self.programs[usize::from(is_mirrored)]
    }
}

impl fmt::Debug for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

/// The message of `fault`, and under it the part of `text` around the spot, which is marked.
fn marked(text: &str, fault: &Fault<'_>) -> ParseError {
    /// How many characters are shown of the spot, and on each side of it.
    const SHOWN: usize = 50;
    let span = Span::of(fault.spot, text);
    let flat = |c: char| if c.is_control() { ' ' } else { c };
    let start_of = |part: &str| {
        let dots = part.chars().nth(SHOWN).map(|_| '…');
        String::from_iter(part.chars().take(SHOWN).map(flat).chain(dots))
    };
    let reversed = |part: &str| String::from_iter(part.chars().rev());
    let before = reversed(&start_of(&reversed(&text[..span.start()])));
    let (spot, after) = (start_of(fault.spot), start_of(&text[span.end()..]));
    let (indent, marks) = (" ".repeat(before.width()), "^".repeat(spot.width().max(1)));
    ParseError::new(format!("{}\n\n  {before}{spot}{after}\n  {indent}{marks}", fault.message))
}
