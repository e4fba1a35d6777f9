//! The table of names: a CSV of `written,name`, which `names` proposes and `convert` applies.

use std::collections::HashMap;

use super::{
    cells::unguarded,
    write::table::{CsvRows, RowSink, Value},
};
use crate::{
    analysis::{
        editing::{EditError, Renames},
        spellings::NameGroup,
    },
    game::with_line_feeds,
    notation::quoted,
};

const HEADER: [&str; 2] = ["written", "name"];

/// How many lines may stand above the header.
const TITLE_LINES: usize = 20;

/// A row for each spelling. With `guards_cells`, a name that a spreadsheet would run as a formula gets a leading `'`.
pub fn write(groups: &[NameGroup], guards_cells: bool) -> Vec<u8> {
    let mut out = Vec::new();
    let dialect = CsvRows::dialect(b',');
    let mut rows = CsvRows::new(&mut out, &dialect, guards_cells);
    rows.row(HEADER.map(Value::Text));
    for group in groups {
        group.spellings.iter().for_each(|written| rows.row([written, &group.name].map(|name| Value::Text(name))));
    }
    out
}

/// Where a table has its names.
struct Layout {
    delimiter: u8,
    /// The number of the header's line, or 0 if there is none.
    header_line: u64,
    /// The indexes of `written` and `name`.
    columns: [usize; 2],
    /// A header may name further columns, such as a person's remarks.
    width: usize,
}

impl Layout {
    fn of(text: &str) -> Layout {
        let as_header = |line: &str, header_line, delimiter| {
            let names = cells(line, delimiter);
            let [written, name] = HEADER.map(|wanted| names.iter().position(|it| it.eq_ignore_ascii_case(wanted)));
            Some(Layout { delimiter, header_line, columns: [written?, name?], width: names.len() })
        };
        let mut lines = (1..).zip(text.lines()).take(TITLE_LINES + 1);
        let header = lines.find_map(|(number, line)| b",\t;".iter().find_map(|&byte| as_header(line, number, byte)));
        header.unwrap_or_else(|| {
            let first_line = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
            let delimiter = [b'\t', b';'].into_iter().find(|&byte| cells(first_line, byte).len() > 1).unwrap_or(b',');
            Layout { delimiter, header_line: 0, columns: [0, 1], width: HEADER.len() }
        })
    }
}

/// Reads the `text` of `file`. The header may be left out. A spreadsheet may have saved it with semicolons or tabs, with a
/// title above, or with the columns in another order.
pub fn read(file: &str, text: &str, has_guards: bool) -> Result<Renames, EditError> {
    let text = &with_line_feeds(text);
    let Layout { delimiter, header_line, columns, width } = Layout::of(text);
    let rows_start: usize = text.split_inclusive('\n').take(header_line as usize).map(str::len).sum();
    let mut names: HashMap<String, String> = HashMap::new();
    for row in reader(&text[rows_start..], delimiter).into_records().flatten() {
        let line = header_line + row.position().map_or(1, csv::Position::line);
        let refusal = |cause: String| Err(EditError::BadNames { file: file.to_owned(), line, cause });
        let cell = |index| row.get(index).map_or("", |cell| if has_guards { unguarded(cell) } else { cell });
        let [written, name] = columns.map(cell);
        if row.iter().all(str::is_empty) {
            continue;
        } else if row.iter().skip(width).any(|cell| !cell.is_empty()) {
            return refusal("a row has two cells, written and name; a name with a comma needs quotes".to_owned());
        } else if written.is_empty() || name.is_empty() {
            return refusal("a row needs the written name and the new one, like Carlsen M,Magnus Carlsen".to_owned());
        } else if let Some(other) = names.insert(written.to_owned(), name.to_owned()).filter(|other| other != name) {
            return refusal(format!("{} is to become both {} and {}", quoted(written), quoted(&other), quoted(name)));
        }
    }
    Ok(names.into_iter().collect())
}

/// Rows may differ in length and the text is UTF-8, so reading it cannot fail.
fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(delimiter).from_reader(text.as_bytes())
}

fn cells(line: &str, delimiter: u8) -> csv::StringRecord {
    reader(line, delimiter).into_records().flatten().next().unwrap_or_default()
}
