//! The sheets of an Excel workbook, as the CSV that Excel would save them as.

use std::{
    borrow::Cow,
    fmt::Display,
    io::{self, BufReader, BufWriter, Read, Seek, Write},
};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, Xlsx, XlsxFormulaMetadata};
use zip::{ZipReadOptions, read::ZipFileEntry};

use super::{
    Stream, TableOrigin, Visitor,
    compression::PACKED_BUFFER,
    failure::{is_damage, refusal},
    unpacker::{Label, ReadSeek, Unpacker},
};
use crate::io::buffers::ByteStream;
use crate::io::inputs::Expectation;

/// The limit on a workbook's XML, of which all shared strings are held in memory, and on the CSV of all its sheets.
const LARGEST_WORKBOOK: u64 = 512 << 20;

/// The limit on its styles, which take many times their size in memory.
const LARGEST_STYLES: u64 = 16 << 20;

/// Every row is as wide as the widest, so one far-away cell would multiply the text.
const MOST_COLUMNS: u32 = 1024;

/// The limit on its sheets. Finding each takes a search through all.
const MOST_SHEETS: usize = 4096;

/// A sheet's CSV goes to a temporary file once it is longer than this.
const SHEET_IN_MEMORY: usize = 8 << 20;

impl<V: Visitor> Unpacker<'_, V> {
    pub fn workbook(
        &mut self,
        label: Label<'_>,
        parts: Vec<ZipFileEntry<'static>>,
        file: &mut dyn ReadSeek,
    ) -> Result<(), V::Stop> {
        let accepted = self.visitor.accepted();
        let mut file = BufReader::with_capacity(PACKED_BUFFER, file);
        let mut workbook = match self.check_parts(parts, &mut file).and_then(|()| open(file)) {
            Ok(workbook) => workbook,
            Err(error) => return self.fail(label.name, error),
        };
        let mut room = LARGEST_WORKBOOK;
        for sheet in workbook.sheets_metadata().to_vec().into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
            if self.is_done() {
                break;
            }
            let name = &format!("{}/{}", label.name, sheet.name);
            let room_before = room;
            let csv = to_csv(&mut workbook, &sheet.name, &mut room);
            match self.meter.count_unpacked(room_before - room).and(csv) {
                Ok(mut csv) => self.visitor.stream(Stream {
                    name,
                    expectation: Expectation::Maybe,
                    table: Some(TableOrigin::Sheet),
                    is_part: false,
                    start: Vec::new(),
                    bytes: &mut ByteStream::of_reader(&mut csv, &self.spares, None),
                })?,
                Err(error) => return self.fail(name, error),
            }
        }
        self.expect_games(label, accepted, "no sheet of the workbook has a header with a moves, san, uci or fen column")
    }

    /// Holds the parts to the limits. The crate unpacks them out of the meter's sight, and stated sizes may be false.
    fn check_parts(&self, parts: Vec<ZipFileEntry<'static>>, file: &mut (impl Read + Seek)) -> io::Result<()> {
        let is_styles = |part: &ZipFileEntry<'_>| part.name_raw().to_ascii_lowercase().ends_with(b"styles.xml");
        if parts.iter().fold(0, |sum, part| part.size().saturating_add(sum)) > LARGEST_WORKBOOK {
            return Err(too_large());
        }
        if parts.iter().any(|part| is_styles(part) && part.size() > LARGEST_STYLES) {
            return Err(refusal(format!("the workbook's styles are over the limit of {} MiB", LARGEST_STYLES >> 20)));
        }
        for part in parts {
            let size = part.size();
            let unpacked = part
                .with_reader(file, ZipReadOptions::new())
                .map_err(super::zip::explain)
                .and_then(|content| io::copy(&mut self.meter.layer(content).take(size + 1), &mut io::sink()))
                .map_err(|error| if is_damage(&error) { malformed(error) } else { error })?;
            if unpacked > size {
                return Err(malformed("a part is larger than it says"));
            }
        }
        Ok(())
    }
}

fn malformed(cause: impl Display) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("the workbook is malformed: {cause}"))
}

fn too_large() -> io::Error {
    refusal(format!("the workbook unpacks to more than the limit of {} MiB; save it as CSV", LARGEST_WORKBOOK >> 20))
}

fn open<R: Read + Seek>(mut file: R) -> io::Result<Xlsx<R>> {
    file.rewind()?;
    let workbook = Xlsx::new(file).map_err(malformed)?;
    if workbook.sheets_metadata().len() > MOST_SHEETS {
        return Err(refusal(format!("the workbook has more than the limit of {MOST_SHEETS} sheets")));
    }
    Ok(workbook)
}

/// The sheet as CSV, with its empty rows too so that findings give the row's number. Takes its length from `room`.
fn to_csv<R: Read + Seek>(workbook: &mut Xlsx<R>, sheet: &str, room: &mut u64) -> io::Result<impl Read + use<R>> {
    // The table reader refuses a row that is wider than the header, and the width that a sheet states may be wrong.
    let mut last_column = 0;
    for_each_cell(workbook, sheet, |_, column, text| {
        last_column = last_column.max(column);
        spend(room, text.len() as u64)
    })?;
    let mut csv = BufWriter::new(tempfile::spooled_tempfile(SHEET_IN_MEMORY));
    let mut separate = |csv: &mut BufWriter<_>, separator: &[u8], count: u32| {
        spend(room, count.into())?;
        csv.write_all(&separator.repeat(count as usize))
    };
    let mut previous: Option<(u32, u32)> = None;
    for_each_cell(workbook, sheet, |row, column, text| {
        match previous.replace((row, column)) {
            Some(previous) if previous >= (row, column) => return Err(malformed("its cells are out of order")),
            Some((previous_row, previous_column)) if previous_row == row => {
                separate(&mut csv, b",", column - previous_column)?;
            }
            earlier => {
                let (previous_row, previous_column) = earlier.unwrap_or((0, last_column));
                separate(&mut csv, b",", last_column - previous_column)?;
                separate(&mut csv, b"\n", row - previous_row)?;
                separate(&mut csv, b",", column)?;
            }
        }
        if text.contains([',', ';', '"', '\n', '\r']) {
            write!(csv, "\"{}\"", text.replace('"', "\"\""))
        } else {
            csv.write_all(text.as_bytes())
        }
    })?;
    separate(&mut csv, b",", previous.map_or(0, |(_, column)| last_column.saturating_sub(column)))?;
    csv.write_all(b"\n")?;
    let mut csv = csv.into_inner().map_err(io::IntoInnerError::into_error)?;
    csv.rewind()?;
    Ok(csv)
}

fn spend(room: &mut u64, length: u64) -> io::Result<()> {
    *room = room.checked_sub(length).ok_or_else(too_large)?;
    Ok(())
}

/// Calls `visit` with the row, column and text of each cell that is not empty.
fn for_each_cell<R: Read + Seek>(
    workbook: &mut Xlsx<R>,
    sheet: &str,
    mut visit: impl FnMut(u32, u32, &str) -> io::Result<()>,
) -> io::Result<()> {
    // A `Range` would take memory for every cell between the corners, empty or not.
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(malformed)?;
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(malformed)? {
        let (row, column) = cell.pos;
        let text = match (&cell.value, &cell.formula) {
            // Scripts save formulas without their values. Such a cell must not pass for an empty one.
            (
                DataRef::Empty,
                Some(XlsxFormulaMetadata::Normal { formula } | XlsxFormulaMetadata::Shared { formula, .. }),
            ) => format!("={formula}").into(),
            (DataRef::Empty, Some(_)) => "=…".into(),
            (value, _) => cell_text(value),
        };
        if text.is_empty() {
            continue;
        }
        if column >= MOST_COLUMNS {
            let (row, column) = (u64::from(row) + 1, u64::from(column) + 1);
            return Err(refusal(format!("row {row} has a value in column {column}, past the limit of {MOST_COLUMNS}")));
        }
        visit(row, column, &text)?;
    }
    Ok(())
}

fn cell_text<'a>(value: &'a DataRef<'_>) -> Cow<'a, str> {
    match value {
        DataRef::Empty => "".into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DurationIso(text) => text.into(),
        DataRef::DateTimeIso(text) => text.trim_end_matches('Z').trim_end_matches("T00:00:00").into(),
        DataRef::Int(number) => number.to_string().into(),
        DataRef::Float(number) => number_text(*number).into(),
        DataRef::Bool(truth) => if *truth { "TRUE" } else { "FALSE" }.into(),
        DataRef::DateTime(moment) => moment_text(moment).into(),
        DataRef::Error(error) => error.to_string().into(),
    }
}

/// With the 15 digits that Excel shows, so that 1.1 stays 1.1 after arithmetic. A whole number has no point.
fn number_text(number: f64) -> String {
    let shown = if number.fract() == 0.0 { number } else { format!("{number:.14e}").parse().unwrap_or(number) };
    shown.to_string()
}

/// `2024-03-14`, `2024-03-14T18:30:00`, or for a time of day or a duration `18:30:00`.
fn moment_text(moment: &ExcelDateTime) -> String {
    /// The serial number of the last day of the year 9999, where Excel's dates end.
    const LAST_DAY: f64 = 2_958_465.0;
    let days = moment.as_f64();
    if !(0.0..=LAST_DAY).contains(&days) {
        return number_text(days);
    }
    if moment.is_duration() || days < 1.0 {
        let seconds = (days * 86_400.0).round() as u64;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match moment.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
        }
    }
}
