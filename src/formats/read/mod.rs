//! Telling an input's format from its content, and reading every format into the tags and tokens that PGN gives.
//!
//! A *record* is the text of one game: a PGN game, a line, a JSON object or a table's row. The *head* is the start of
//! an input, from which its format is told.

mod builder;
mod json;
mod lines;
mod names;
mod record;
mod sites;
mod table;

use std::{borrow::Cow, sync::Arc};

use crate::notation::{
    fen, is_space,
    pgn::{self, Reader, Records, SourceFormat},
};

/// A format that games are read from. It is told from the content, unless [`Batch::format`](crate::Batch::format)
/// names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputFormat {
    /// Portable Game Notation.
    Pgn,
    /// One FEN per line, each a game with no moves.
    Fen,
    /// One EPD position per line. Its operations become the tag `EpdOperations`.
    Epd,
    /// One UCI `position` command per line.
    Uci,
    /// An array of JSON games: pgnkit's own, or the records of another program.
    Json,
    /// One JSON game per line.
    Jsonl,
    /// A table with one game per row, separated by commas or semicolons.
    Csv,
    /// A table with one game per row, separated by tabs.
    Tsv,
}

impl InputFormat {
    /// Every format.
    pub const ALL: &[InputFormat] = {
        use InputFormat::*;
        &[Pgn, Fen, Epd, Uci, Json, Jsonl, Csv, Tsv]
    };

    /// The name in lower case, which is also the usual file extension.
    pub fn name(self) -> &'static str {
        match self {
            InputFormat::Pgn => "pgn",
            InputFormat::Fen => "fen",
            InputFormat::Epd => "epd",
            InputFormat::Uci => "uci",
            InputFormat::Json => "json",
            InputFormat::Jsonl => "jsonl",
            InputFormat::Csv => "csv",
            InputFormat::Tsv => "tsv",
        }
    }
}

/// What stands in place of a dropped field's name where a game table says that a game was broken.
pub const ERROR_CELL: &str = "the error cell";

/// Why a table of moves, such as pgnkit itself writes, is refused as an input.
const MOVE_TABLE: &str = "it is a table with a move a row, and only a game a row can be read";

/// How one input is read.
#[derive(Clone, Debug)]
pub enum Syntax {
    Pgn,
    Positions,
    Uci,
    Json,
    Table(Arc<table::Header>),
    /// The whole text is one game's moves, played from this FEN.
    Moves(String),
}

impl Syntax {
    /// The syntax of an input that starts with `head`, or why it can hold no games. `format` is the user's choice, if
    /// any. With `raw_cells`, a table's cells keep the leading `'` that guards against formulas.
    pub fn detect(head: &str, format: Option<InputFormat>, raw_cells: bool) -> Result<Syntax, &'static str> {
        let table = |delimiters: &[u8]| {
            table::Header::find(head, delimiters, raw_cells).map(|header| Ok(Syntax::Table(Arc::new(header?))))
        };
        const NO_HEADER: Result<Syntax, &str> =
            Err("it has no header with a pgn, movetext, moves, san, uci or fen column");
        let first_lines = || {
            head.split(['\n', '\r'])
                .map(|line| line.trim_matches(is_space))
                .filter(|line| !lines::is_blank(line))
                .take(20)
        };
        match format {
            Some(InputFormat::Pgn) => Ok(Syntax::Pgn),
            Some(InputFormat::Fen | InputFormat::Epd) => Ok(Syntax::Positions),
            Some(InputFormat::Uci) => Ok(Syntax::Uci),
            Some(InputFormat::Json | InputFormat::Jsonl) => Ok(Syntax::Json),
            Some(InputFormat::Csv) => table(b",;").unwrap_or(NO_HEADER),
            Some(InputFormat::Tsv) => table(b"\t").unwrap_or(NO_HEADER),
            None if pgn::starts_with_tag(head.trim_start_matches(is_space)) => Ok(Syntax::Pgn),
            None if json::starts_with_object(head) => json::check_for_games(head).map(|()| Syntax::Json),
            None => table(b",;\t").unwrap_or_else(|| {
                Ok(if has_tags(head) {
                    Syntax::Pgn
                } else if first_lines().any(lines::is_uci_position) {
                    Syntax::Uci
                } else if first_lines().any(fen::starts_with_board) {
                    Syntax::Positions
                } else {
                    Syntax::Pgn
                })
            }),
        }
    }

    /// How many bytes of title and header come before the first record.
    pub fn preamble(&self) -> usize {
        if let Syntax::Table(header) = self { header.end } else { 0 }
    }

    /// Whether `text` has a line that reading passes over, such as PGN's `%` or EPD's `#`.
    pub fn has_ignored_line(&self, text: &str) -> bool {
        let mut lines = text.split(['\n', '\r', '\u{feff}']);
        match self {
            Syntax::Pgn | Syntax::Moves(_) => lines.any(|line| line.starts_with('%')),
            Syntax::Table(header) => header.has_title,
            _ => lines.map(|line| line.trim_matches(is_space)).any(|line| !line.is_empty() && lines::is_blank(line)),
        }
    }

    /// The last place at or before `horizon` where one record ends. `text` starts with a record.
    pub fn last_boundary(&self, text: &str, horizon: usize) -> Option<usize> {
        match self {
            Syntax::Pgn => pgn::last_boundary(text, horizon),
            Syntax::Positions | Syntax::Uci => {
                memchr::memrchr2(b'\n', b'\r', &text.as_bytes()[..horizon]).map(|end| end + 1)
            }
            Syntax::Json => json::items(text).map(|item| item.span.end()).take_while(|&end| end <= horizon).last(),
            Syntax::Table(header) => header.last_boundary(text, horizon),
            Syntax::Moves(_) => None,
        }
    }

    /// The same in a `window` that may start anywhere. `None` if only the text before it could tell.
    pub fn nearby_boundary<'a>(&self, window: impl FnOnce() -> Cow<'a, str>, horizon: usize) -> Option<usize> {
        match self {
            Syntax::Pgn => pgn::nearby_boundary(&window(), horizon),
            Syntax::Positions | Syntax::Uci => self.last_boundary(&window(), horizon),
            Syntax::Json | Syntax::Table(_) | Syntax::Moves(_) => None,
        }
    }

    /// Where reading can resume in `text`, which starts inside a record too long to read.
    pub fn next_record(&self, text: &str, record_has_tags: bool) -> Option<usize> {
        match self {
            Syntax::Pgn => pgn::next_game(text, record_has_tags),
            _ => memchr::memchr2(b'\n', b'\r', text.as_bytes()),
        }
    }

    /// [`Syntax::read`] for PGN, which adds nothing to the text.
    pub fn read_pgn(text: &str, end: usize, skims: bool, records: &mut Records) {
        let reader = Reader::new(text, 0, records);
        if skims { reader.skimming() } else { reader }.read_until(end);
    }

    /// Reads the records in `text[..end]`. Text that has to be made for them, such as a tag's name, is appended to
    /// `text`. With `skims`, the moves of PGN games are passed over.
    pub fn read(&self, text: &mut String, end: usize, skims: bool, records: &mut Records) {
        let source = match self {
            Syntax::Pgn | Syntax::Moves(_) => SourceFormat::Pgn,
            Syntax::Positions => SourceFormat::Positions,
            Syntax::Uci => SourceFormat::Uci,
            Syntax::Json => SourceFormat::Json,
            Syntax::Table(_) => SourceFormat::Table,
        };
        let mut builder = builder::RecordBuilder::new(text, source, records);
        match self {
            Syntax::Pgn => return Syntax::read_pgn(text, end, skims, records),
            Syntax::Positions => lines::read_positions(&text[..end], &mut builder),
            Syntax::Uci => lines::read_uci(&text[..end], &mut builder),
            Syntax::Moves(fen) => builder.game(text, |game| {
                game.tag("FEN", fen);
                game.moves(text);
            }),
            Syntax::Json => json::read(text, end, &mut builder),
            Syntax::Table(header) => header.read(&text[..end], &mut builder),
        }
        let appendix = builder.into_appendix();
        text.push_str(&appendix);
    }
}

/// Whether a PGN tag section starts somewhere in `text`.
pub fn has_tags(text: &str) -> bool {
    pgn::find_section(text, 0, text.len()).is_some()
}
