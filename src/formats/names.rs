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
    notation::quoted,
};

const HEADER: [&str; 2] = ["written", "name"];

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

/// Reads the `text` of `file`. The header may be left out. A spreadsheet may have saved it with semicolons or tabs.
pub fn read(file: &str, text: &str, has_guards: bool) -> Result<Renames, EditError> {
    let first_line = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let delimiter = [b'\t', b';'].into_iter().find(|&byte| cells(first_line, byte).len() > 1).unwrap_or(b',');
    let mut names: HashMap<String, String> = HashMap::new();
    // A header may name further columns, such as a person's remarks.
    let mut width = HEADER.len();
    for (index, row) in reader(text, delimiter).into_records().flatten().enumerate() {
        let line = row.position().map_or(1, csv::Position::line);
        let refusal = |cause: String| Err(EditError::BadNames { file: file.to_owned(), line, cause });
        let cell = |index| row.get(index).map_or("", |cell| if has_guards { unguarded(cell) } else { cell });
        let (written, name) = (cell(0), cell(1));
        if index == 0 && written.eq_ignore_ascii_case(HEADER[0]) && name.eq_ignore_ascii_case(HEADER[1]) {
            width = row.len();
        } else if row.iter().all(str::is_empty) {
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
