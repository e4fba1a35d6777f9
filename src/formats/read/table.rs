//! CSV and TSV with a game a row, as spreadsheets save them.

use std::borrow::Cow;

use csv::{Reader, ReaderBuilder, StringRecord};

use super::builder::Builder;
use crate::{
    formats::cells,
    notation::{is_space, pgn, values::Date},
};

/// How many lines of title may stand above the header.
const TITLE_LINES: usize = 20;

/// The columns that may hold the moves, the fullest kind first.
const MOVE_COLUMNS: [&str; 4] = ["pgn", "moves", "san", "uci"];

/// Our own columns that are worked out from the game, and so are no tags.
const DERIVED: [&str; 12] = [
    "file",
    "game",
    "timebase",
    "timeincrement",
    "speed",
    "plies",
    "ending",
    "material",
    "finalfen",
    "error",
    "whiteacpl",
    "blackacpl",
];

#[derive(Clone, Debug, PartialEq, Eq)]
enum Meaning {
    /// With its place in [`MOVE_COLUMNS`].
    Moves(usize),
    Tag(String),
    Derived,
}

#[derive(Debug)]
pub struct Header {
    delimiter: u8,
    columns: Vec<Meaning>,
    raw_cells: bool,
    /// Whether spaces follow the separators, and so are no part of the cells.
    is_padded: bool,
    /// Where the rows start.
    pub end: usize,
}

fn reader(text: &str, delimiter: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes())
}

/// Lower-case, without spaces or underscores: `White Elo`, `WhiteElo` and `white_elo` are one name.
fn folded(name: &str) -> String {
    name.chars().filter(|&c| !is_space(c) && c != '_').flat_map(char::to_lowercase).collect()
}

fn meaning(name: &str, index: usize) -> Meaning {
    let (name, key) = (name.trim_matches(is_space), folded(name));
    if let Some(kind) = MOVE_COLUMNS.iter().position(|column| *column == key) {
        return Meaning::Moves(kind);
    }
    match pgn::KNOWN_TAGS.into_iter().find(|known| known.eq_ignore_ascii_case(&key)) {
        Some(known) => Meaning::Tag(known.to_owned()),
        None if key == "startfen" => Meaning::Tag("FEN".to_owned()),
        None if DERIVED.contains(&key.as_str()) => Meaning::Derived,
        None if name.is_empty() => Meaning::Tag(format!("Column{}", index + 1)),
        None => Meaning::Tag(pgn::legal_name(name.strip_prefix("tag:").unwrap_or(name)).into_owned()),
    }
}

impl Header {
    /// The header near the start of `head`, if there is one, or why its table holds no games.
    pub fn find(head: &str, delimiters: &[u8], raw_cells: bool) -> Option<Result<Header, &'static str>> {
        let mut start = 0;
        for _ in 0..TITLE_LINES {
            start = head.len() - head[start..].trim_start_matches(['\n', '\r', '\u{feff}']).len();
            let end = pgn::line_end(head, start);
            let line = &head[start..end];
            if pgn::starts_with_tag(line) || pgn::starts_with_tag(head[end..].trim_start_matches(is_space)) {
                return None;
            }
            let names = |delimiter| Some((delimiter, reader(line, delimiter).records().next()?.ok()?));
            let has = |names: &StringRecord, wanted: &str| names.iter().any(|name| folded(name) == wanted);
            let game_columns = || ["fen", "startfen"].into_iter().chain(MOVE_COLUMNS);
            let has_games = |(_, names): &(u8, StringRecord)| game_columns().any(|column| has(names, column));
            // Setting a reader up takes longer than reading a small file.
            let letters = folded(line);
            let may_be_header = game_columns().any(|column| letters.contains(column));
            let split =
                delimiters.iter().filter(|_| may_be_header).filter_map(|&delimiter| names(delimiter)).filter(has_games);
            if let Some((delimiter, names)) = split.rev().max_by_key(|(_, names)| names.len()) {
                if has(&names, "ply") && has(&names, "game") && !has(&names, "moves") {
                    return Some(Err("it is a table with a move a row, and only a game a row can be read"));
                }
                let columns = names.iter().enumerate().map(|(index, name)| meaning(name, index)).collect();
                return Some(Ok(Header {
                    delimiter,
                    columns,
                    raw_cells,
                    is_padded: names.iter().any(|name| name.starts_with(' ')),
                    end,
                }));
            }
            start = end;
        }
        None
    }

    /// Each row's cells, with where the row starts and ends.
    fn rows(&self, text: &str, mut visit: impl FnMut(&StringRecord, usize, usize) -> bool) {
        let (mut reader, mut row, mut start) = (reader(text, self.delimiter), StringRecord::new(), 0);
        // Reading from valid text with any number of cells allowed cannot fail.
        while reader.read_record(&mut row).unwrap_or(false) {
            let end = reader.position().byte() as usize;
            if !visit(&row, std::mem::replace(&mut start, end), end) {
                break;
            }
        }
    }

    pub fn last_boundary(&self, text: &str, horizon: usize) -> Option<usize> {
        let mut last = None;
        self.rows(text, |_, _, end| {
            last = Some(end).filter(|&end| end <= horizon).or(last);
            end <= horizon
        });
        last
    }

    pub fn read(&self, text: &str, builder: &mut Builder<'_>) {
        self.rows(text, |row, start, end| {
            let is_header_again =
                || row.iter().enumerate().map(|(index, name)| meaning(name, index)).eq(self.columns.iter().cloned());
            if row.iter().any(|cell| !cell.trim_matches(is_space).is_empty()) && !is_header_again() {
                let line = text[start..end].trim_matches(['\n', '\r']);
                if self.holds_game(row) {
                    builder.game(line, |game| self.read_row(row, line, game))
                } else {
                    builder.stray(line)
                }
            }
            true
        });
    }

    /// False for a row of totals or units, which has no moves, position, player or result.
    fn holds_game(&self, row: &StringRecord) -> bool {
        let is_telling = |meaning: &Meaning| match meaning {
            Meaning::Tag(name) => matches!(name.as_str(), "FEN" | "White" | "Black" | "Result"),
            other => *other != Meaning::Derived,
        };
        let filled = || self.columns.iter().zip(row).filter(|(_, cell)| !cell.trim().is_empty());
        row.len() > self.columns.len()
            || row.iter().any(|cell| cell.contains('\n'))
            || filled().any(|(meaning, _)| is_telling(meaning))
    }

    fn read_row(&self, row: &StringRecord, line: &str, game: &mut Builder<'_>) {
        if row.iter().skip(self.columns.len()).any(|cell| !cell.trim().is_empty()) {
            let (cells, columns) = (row.len(), self.columns.len());
            return game.fault(format!(
                "the row has {cells} cells, but the header has {columns}; a cell that holds the separator needs quotes"
            ));
        }
        // A cell with no quote in it is in the line as it stands, and findings can point at it there.
        let in_place = |cell| line.find(cell).map_or(cell, |at| &line[at..at + str::len(cell)]);
        let mut moves: Option<(usize, &str)> = None;
        let mut names: Vec<&str> = Vec::new();
        for (meaning, cell) in self.columns.iter().zip(row).filter(|(_, cell)| !cell.trim().is_empty()) {
            let cell = if self.is_padded { cell.trim_matches(' ') } else { cell };
            let cell = if self.raw_cells { cell } else { cells::unguarded(cell) };
            match meaning {
                Meaning::Moves(kind) if moves.is_none_or(|(best, _)| *kind < best) => moves = Some((*kind, cell)),
                // `date` and `tag:Date` may stand side by side.
                Meaning::Tag(name) if !(pgn::KNOWN_TAGS.contains(&name.as_str()) && names.contains(&name.as_str())) => {
                    names.push(name);
                    let date = Date::read(cell).filter(|_| name == "Date").map(|date| Cow::Owned(date.pgn()));
                    game.tag(name, &date.unwrap_or_else(|| if name == "FEN" { in_place(cell) } else { cell }.into()));
                }
                _ => {}
            }
        }
        match moves {
            Some((_, cell)) if pgn::starts_with_tag(cell.trim_start()) => game.pgn(in_place(cell)),
            Some((_, cell)) => game.moves(in_place(cell)),
            None if line.matches('"').count() % 2 == 1 => game.fault("a quote in this row is never closed".to_owned()),
            None => {}
        }
    }
}
