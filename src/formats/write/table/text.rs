//! How the cells of a table are written as text: in CSV, TSV and JSON.

use std::io::Write;

use super::{ColumnBuffer, RowSink, Value};
use crate::{
    formats::{
        cells,
        write::{json, push_number},
    },
    notation::{ShortText, values::timestamp},
};

/// How one text format writes the parts of a row.
pub trait TextSyntax {
    /// Appends what comes before the value of a column.
    fn start_cell(&self, column: usize, out: &mut Vec<u8>);
    fn push_value(&self, value: Value<'_>, out: &mut Vec<u8>);
    fn end_row(&self, out: &mut Vec<u8>);
    /// What [`TextSyntax::push_value`] writes for a null.
    fn null(&self) -> ShortText;
    /// If every cell of a text column is written just as it is, what stands on both sides of it. In doubt, `None`.
    fn verbatim(&self, cells: &ColumnBuffer, has_nulls: bool) -> Option<&'static [u8]>;
}

/// Appends a number. A whole one is written without a decimal point.
fn push_float(number: f64, out: &mut Vec<u8>) {
    if number == f64::from(number as i32) {
        return push_number(number as i32, out);
    }
    // Times are whole milliseconds. With so few digits, no other decimal as short stands for the same number.
    let thousandths = (number * 1000.0 + 0.5) as u32;
    if f64::from(thousandths) / 1000.0 == number {
        push_number(thousandths / 1000, out);
        let digit = |place: u32| b'0' + (thousandths / place % 10) as u8;
        out.extend_from_slice(&[b'.', digit(100), digit(10), digit(1)]);
        let zeros = usize::from(thousandths.is_multiple_of(10)) + usize::from(thousandths.is_multiple_of(100));
        out.truncate(out.len() - zeros);
    } else {
        // Writing to memory cannot fail.
        let _ = write!(out, "{number}");
    }
}

/// Appends a value that reads the same in every text format.
#[inline]
fn push_scalar(value: Value<'_>, out: &mut Vec<u8>) {
    match value {
        Value::Integer(number) => push_number(number, out),
        Value::Float(number) => push_float(number, out),
        Value::Boolean(truth) => out.extend_from_slice(if truth { b"true" } else { b"false" }),
        Value::Timestamp(time) => out.extend_from_slice(timestamp::iso(time).as_bytes()),
        Value::Null | Value::Text(_) | Value::Plain(_) => {}
    }
}

/// Readers of CSV skip an empty line, so a row of one empty cell is written as this.
const EMPTY_ROW: ShortText = ShortText::new(b"\"\"");

/// CSV or TSV.
pub struct CsvSyntax<'a> {
    /// Decides which cells need quotes. It is asked only about users' text, where the `csv` crate's own writer would
    /// scan every cell.
    pub quoter: &'a csv_core::Writer,
    /// Whether text that a spreadsheet would run as a formula gets a leading `'`.
    pub guards_cells: bool,
    /// Whether each cell is a whole row, and so may not be empty.
    pub has_one_column: bool,
}

impl CsvSyntax<'_> {
    fn push_text(&self, text: &str, out: &mut Vec<u8>) {
        let text = if self.guards_cells { cells::guarded(text) } else { text.into() };
        if !self.quoter.should_quote(text.as_bytes()) {
            return out.extend_from_slice(text.as_bytes());
        }
        out.push(b'"');
        let start = out.len();
        out.resize(start + 2 * text.len(), 0);
        let (_, _, written) = csv_core::quote(text.as_bytes(), &mut out[start..], b'"', b'\\', true);
        out.truncate(start + written);
        out.push(b'"');
    }
}

impl TextSyntax for CsvSyntax<'_> {
    #[inline]
    fn start_cell(&self, column: usize, out: &mut Vec<u8>) {
        if column > 0 {
            out.push(self.quoter.get_delimiter());
        }
    }

    #[inline]
    fn push_value(&self, value: Value<'_>, out: &mut Vec<u8>) {
        match value {
            Value::Null | Value::Text("") | Value::Plain([]) => self.null().push_to(out),
            Value::Text(text) => self.push_text(text, out),
            // A null move is written `--`, which a spreadsheet would take for a formula.
            Value::Plain(bytes @ [b'-', ..]) => self.push_text(&String::from_utf8_lossy(bytes), out),
            Value::Plain(bytes) => out.extend_from_slice(bytes),
            scalar => push_scalar(scalar, out),
        }
    }

    fn end_row(&self, out: &mut Vec<u8>) {
        out.push(b'\n');
    }

    #[inline]
    fn null(&self) -> ShortText {
        if self.has_one_column { EMPTY_ROW } else { ShortText::EMPTY }
    }

    fn verbatim(&self, cells: &ColumnBuffer, _: bool) -> Option<&'static [u8]> {
        let ColumnBuffer { text, offsets, is_plain, .. } = cells;
        let needs_guard = || offsets.iter().any(|&start| text.get(start).is_some_and(|&it| cells::may_need_guard(it)));
        let delimiter = self.quoter.get_delimiter();
        // The quoter would take a step for each byte, where this takes one for a whole vector.
        let is_special = |byte| (byte == delimiter) | (byte == b'"') | (byte == b'\n') | (byte == b'\r');
        let needs_quotes = || text.iter().fold(false, |found, &byte| found | is_special(byte));
        let needs_care = self.has_one_column && offsets.windows(2).any(|cell| cell[0] == cell[1])
            || !is_plain && (needs_quotes() || self.guards_cells && needs_guard());
        (!needs_care).then_some(b"")
    }
}

/// A JSON object for each row.
pub struct JsonSyntax<'a> {
    /// The text before each column's value, as [`JsonRows::keys`] makes it.
    pub keys: &'a [Vec<u8>],
    /// What follows each object.
    pub terminator: &'static str,
}

impl TextSyntax for JsonSyntax<'_> {
    #[inline]
    fn start_cell(&self, column: usize, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.keys[column]);
    }

    #[inline]
    fn push_value(&self, value: Value<'_>, out: &mut Vec<u8>) {
        match value {
            Value::Null => self.null().push_to(out),
            Value::Text(text) => json::push(text, out),
            Value::Timestamp(time) => json::push(&timestamp::iso(time), out),
            Value::Plain(bytes) => [b"\"", bytes, b"\""].iter().for_each(|part| out.extend_from_slice(part)),
            scalar => push_scalar(scalar, out),
        }
    }

    fn end_row(&self, out: &mut Vec<u8>) {
        out.push(b'}');
        out.extend_from_slice(self.terminator.as_bytes());
    }

    #[inline]
    fn null(&self) -> ShortText {
        ShortText::new(b"null")
    }

    fn verbatim(&self, cells: &ColumnBuffer, has_nulls: bool) -> Option<&'static [u8]> {
        let needs_escapes =
            || cells.text.iter().fold(false, |found, byte| found | matches!(byte, ..b' ' | b'"' | b'\\'));
        (!has_nulls && (cells.is_plain || !needs_escapes())).then_some(b"\"")
    }
}

/// Writes rows as CSV or TSV, cell by cell.
pub struct CsvRows<'a> {
    out: &'a mut Vec<u8>,
    syntax: CsvSyntax<'a>,
    /// The offset in `out` at which the current row starts.
    row_start: usize,
}

impl<'a> CsvRows<'a> {
    /// The quoting rules for cells with `delimiter` between them.
    pub fn dialect(delimiter: u8) -> csv_core::Writer {
        csv_core::WriterBuilder::new().delimiter(delimiter).build()
    }

    pub fn new(out: &'a mut Vec<u8>, quoter: &'a csv_core::Writer, guards_cells: bool) -> CsvRows<'a> {
        CsvRows { row_start: out.len(), out, syntax: CsvSyntax { quoter, guards_cells, has_one_column: false } }
    }
}

impl RowSink for CsvRows<'_> {
    #[inline]
    fn cell(&mut self, column: usize, value: Value<'_>) {
        self.syntax.start_cell(column, self.out);
        self.syntax.push_value(value, self.out);
    }

    fn end_row(&mut self) {
        if self.out.len() == self.row_start {
            EMPTY_ROW.push_to(self.out);
        }
        self.syntax.end_row(self.out);
        self.row_start = self.out.len();
    }
}

/// Writes each row as a JSON object, cell by cell, followed by `terminator`.
pub struct JsonRows<'a> {
    pub out: &'a mut Vec<u8>,
    /// The text before each column's value, as [`JsonRows::keys`] makes it.
    pub keys: &'a [Vec<u8>],
    pub terminator: &'static str,
}

impl<'a> JsonRows<'a> {
    /// The text before each column's value: `{"name":` for the first, and `,"name":` for the others.
    pub fn keys(names: impl Iterator<Item = &'a str>) -> Vec<Vec<u8>> {
        let key = |(index, name)| {
            let mut key = vec![if index == 0 { b'{' } else { b',' }];
            json::push(name, &mut key);
            key.push(b':');
            key
        };
        names.enumerate().map(key).collect()
    }

    fn syntax(&self) -> JsonSyntax<'a> {
        JsonSyntax { keys: self.keys, terminator: self.terminator }
    }
}

impl RowSink for JsonRows<'_> {
    fn cell(&mut self, column: usize, value: Value<'_>) {
        self.syntax().start_cell(column, self.out);
        self.syntax().push_value(value, self.out);
    }

    fn end_row(&mut self) {
        self.syntax().end_row(self.out);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_is_written_as_it_displays() {
        let mut random = fastrand::Rng::with_seed(3);
        let times = (0..20_000).map(|index| f64::from(random.u32(..) >> (index % 32)) / 1000.0);
        let odd = [-0.25, 0.1 + 0.2, 1e-4, 4_294_967.295, 4_294_967.296, 1e15, f64::INFINITY, f64::NAN];
        for number in times.flat_map(|time| [time, time / 7.0]).chain(odd) {
            let mut out = Vec::new();
            push_float(number, &mut out);
            assert_eq!(String::from_utf8(out), Ok(number.to_string()));
        }
    }
}
