//! Reading CSV and TSV with one game per row, as spreadsheets save them.

use csv::{Reader, ReaderBuilder, StringRecord};

use super::{
    builder::RecordBuilder,
    names::{self, GAME_FIELDS, Meaning, folded},
    record::{self, Field, Fields},
};
use crate::{
    formats::cells,
    notation::{is_space, pgn},
};

/// How many lines of title may stand above the header.
const TITLE_LINES: usize = 20;

#[derive(Debug)]
struct HeaderCell {
    name: String,
    meaning: Meaning,
}

/// A table's header row, with all else that is needed to read the rows below it.
#[derive(Debug)]
pub struct Header {
    delimiter: u8,
    columns: Vec<HeaderCell>,
    /// Whether a cell keeps the leading `'` that guards against formulas. See [`cells`].
    raw_cells: bool,
    /// Whether spaces follow the separators, and so are no part of the cells.
    is_padded: bool,
    /// Whether there is text above the header.
    pub has_title: bool,
    /// The offset at which the header ends and the rows start.
    pub end: usize,
}

fn reader(text: &str, delimiter: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes())
}

impl HeaderCell {
    fn new(name: &str, index: usize) -> HeaderCell {
        let name = match name.trim_matches(is_space) {
            "" => format!("Column{}", index + 1),
            name => name.to_owned(),
        };
        let meaning = match name.strip_prefix("tag:") {
            Some(tag) => {
                pgn::known_index(tag.as_bytes()).map_or(Meaning::Other, |known| Meaning::Tag(pgn::KNOWN_TAGS[known]))
            }
            None => names::meaning(&name),
        };
        HeaderCell { name, meaning }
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
            let game_columns = || GAME_FIELDS.into_iter();
            let has_games = |(_, names): &(u8, StringRecord)| game_columns().any(|column| has(names, column));
            // Setting up a CSV reader takes longer than reading a small file, so a cheap test comes first.
            let letters = folded(line);
            let may_be_header = game_columns().any(|column| letters.contains(column));
            let split =
                delimiters.iter().filter(|_| may_be_header).filter_map(|&delimiter| names(delimiter)).filter(has_games);
            // The delimiter that gives the most columns wins.
            if let Some((delimiter, names)) = split.rev().max_by_key(|(_, names)| names.len()) {
                if has(&names, "ply") && has(&names, "game") && !has(&names, "moves") {
                    return Some(Err(super::MOVE_TABLE));
                }
                let columns = names.iter().enumerate().map(|(index, name)| HeaderCell::new(name, index)).collect();
                return Some(Ok(Header {
                    delimiter,
                    columns,
                    raw_cells,
                    is_padded: names.iter().any(|name| name.starts_with(' ')),
                    has_title: !head[..start].trim_matches(is_space).is_empty(),
                    end,
                }));
            }
            start = end;
        }
        None
    }

    /// Calls `visit` with each row's cells and its start and end offsets, until that gives false.
    fn rows(&self, text: &str, mut visit: impl FnMut(&StringRecord, usize, usize) -> bool) {
        let mut reader = reader(text, self.delimiter);
        let mut row = StringRecord::new();
        let mut start = 0;
        // Reading from valid text with any number of cells allowed cannot fail.
        while reader.read_record(&mut row).unwrap_or(false) {
            let end = reader.position().byte() as usize;
            if !visit(&row, std::mem::replace(&mut start, end), end) {
                break;
            }
        }
    }

    /// The last offset at or before `horizon` where a row ends.
    pub fn last_boundary(&self, text: &str, horizon: usize) -> Option<usize> {
        let mut last = None;
        self.rows(text, |_, _, end| {
            last = Some(end).filter(|&end| end <= horizon).or(last);
            end <= horizon
        });
        last
    }

    /// Adds a game for each row. Empty rows are skipped, and so is a repeated header, as where files were joined.
    pub fn read(&self, text: &str, builder: &mut RecordBuilder<'_>) {
        self.rows(text, |row, start, end| {
            let is_header_again = || {
                let is_name = |(index, (cell, column)): (usize, (&str, &HeaderCell))| {
                    folded(&HeaderCell::new(cell, index).name) == folded(&column.name)
                };
                row.len() == self.columns.len() && row.iter().zip(&self.columns).enumerate().all(is_name)
            };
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
        let filled = || self.columns.iter().zip(row).filter(|(_, cell)| !cell.trim().is_empty());
        row.len() > self.columns.len()
            || row.iter().any(|cell| cell.contains('\n'))
            || filled().any(|(column, _)| record::indicates_game(column.meaning))
    }

    fn read_row(&self, row: &StringRecord, line: &str, game: &mut RecordBuilder<'_>) {
        if row.iter().skip(self.columns.len()).any(|cell| !cell.trim().is_empty()) {
            let cells = row.len();
            let columns = self.columns.len();
            return game.fault(format!(
                "the row has {cells} cells, but the header has {columns}; a cell that holds the separator needs quotes"
            ));
        }
        // Where possible a cell is taken as a slice of the line, so that findings can point at it in the input.
        let in_place = |cell| line.find(cell).map_or(cell, |at| &line[at..at + str::len(cell)]);
        let mut fields = Fields { keeps_aliases: true, ..Fields::default() };
        for (HeaderCell { name, meaning }, cell) in
            self.columns.iter().zip(row).filter(|(_, cell)| !cell.trim().is_empty())
        {
            let cell = if self.is_padded { cell.trim_matches(' ') } else { cell };
            let cell = if self.raw_cells { cell } else { cells::unguarded(cell) };
            let text = match meaning {
                Meaning::Moves { .. } | Meaning::Fen | Meaning::Tag("FEN") => in_place(cell),
                _ => cell,
            };
            match meaning {
                // A data frame writes a list into a cell as JSON, or nearly so.
                Meaning::Clocks => fields.clocks = serde_json::from_str(cell).unwrap_or_default(),
                Meaning::Analysis => {
                    let as_python_writes = |_| serde_json::from_str(&cell.replace('\'', "\""));
                    fields.analysis = serde_json::from_str(cell).or_else(as_python_writes).unwrap_or_default()
                }
                _ => {}
            }
            fields.plain.push(Field { name: name.into(), meaning: *meaning, text: text.into() });
        }
        fields.add_to(game);
        if !fields.has_moves() && line.matches('"').count() % 2 == 1 {
            game.fault("a quote in this row is never closed".to_owned());
        }
    }
}
