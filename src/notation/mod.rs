//! The nom grammars and the writers for chess notations, and for the values inside their tags and comments.
//!
//! - SAN (standard algebraic notation) is how one move is written: `Nf3`.
//! - FEN (Forsyth–Edwards Notation) is a position on one line. EPD (Extended Position Description) adds notes to it.
//! - PGN (Portable Game Notation) is a whole game: tags such as `[White "Tal"]`, and then the moves.
//!
//! This file has the small parsers that all the grammars share.

pub mod clock;
pub mod commands;
pub mod descriptive;
pub mod engine_comment;
pub mod epd;
pub mod expression;
pub mod fen;
mod incremental_fen;
mod language;
mod outcome;
mod parse_error;
pub mod pgn;
pub mod san;
mod san_writer;
pub mod score;
mod short_text;
pub mod shortcuts;
mod symbols;
pub mod values;
pub mod written_data;

pub use fen::FenError;
pub use incremental_fen::IncrementalFen;
pub use language::Language;
pub use outcome::{Forfeit, Outcome};
pub use parse_error::ParseError;
pub use san::MoveError;
pub use san_writer::{MoveText, Notation};
pub use score::Score;
pub use short_text::ShortText;
pub use values::Date;

/// What a parser gives: the text that it has left, and its value. Errors carry nothing, because the callers word them.
type Parsed<'a, T> = nom::IResult<&'a str, T, ()>;

/// The error of a parser that does not match, which lets the next alternative be tried.
const MISS: nom::Err<()> = nom::Err::Error(());

/// Succeeds, without consuming anything, if `test` holds for the rest of the input.
#[inline]
fn followed_by(test: impl Fn(&str) -> bool) -> impl Fn(&str) -> Parsed<'_, ()> {
    move |input| if test(input) { Ok((input, ())) } else { Err(MISS) }
}

/// A hyphen, or any of the dashes that word processors turn it into.
fn dash(input: &str) -> Parsed<'_, char> {
    nom::character::complete::satisfy(is_dash)(input)
}

fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe58}' | '\u{fe63}' | '\u{ff0d}')
}

/// Whether `c` is white space, or one of the marks that files pick up at their ends: a byte-order mark, Ctrl-Z, NUL, or
/// the byte 0xFF, which is decoded as `ÿ`.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\0' | '\x1a' | '\u{feff}' | '\u{200b}' | 'ÿ')
}

/// The words of `text` with one space between them, however its lines were broken.
pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A user's text in quotes, for a message. It is cut to its first line and to 40 characters.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    let line = text.split(['\n', '\r']).next().unwrap_or_default();
    let shown = line.char_indices().nth(LONGEST).map_or(line, |(end, _)| &line[..end]);
    format!("\"{shown}{}\"", if shown.len() < text.len() { "…" } else { "" })
}
