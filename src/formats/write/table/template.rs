//! Writing the rows of one game's moves as text.
//!
//! Much of a row is the same throughout a game: the delimiters or JSON keys, the game's own cells, and the columns that
//! are null for every move. That is encoded once, as a *template*. The other columns are its *slots*. Each of those is
//! encoded in one loop over its cells, and then the rows are put together by copying.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::{CellType, ColumnBuffer, Value, text::TextSyntax};
use crate::notation::ShortText;

/// Text is copied in fixed lengths, these two, since that takes a few instructions and any other length takes a call.
/// What is copied in excess is overwritten by the next text.
const SHORT_COPY: usize = 16;
const LONG_COPY: usize = 96;

static TRUTHS: [ShortText; 2] = [ShortText::new(b"false"), ShortText::new(b"true")];

/// A column whose cells differ from row to row.
struct Slot {
    /// The offset in the template at which its cell goes.
    place: usize,
    /// The encoded cells end to end, and then room for a copy to read on.
    text: Vec<u8>,
    /// A zero, and then the offset in `text` at which each cell ends.
    offsets: Vec<usize>,
}

/// The template and slots of one game. It keeps their memory for the next.
#[derive(Default)]
pub struct RowTemplate {
    text: Vec<u8>,
    /// Only the first `slot_count` belong to this game.
    slots: Vec<Slot>,
    slot_count: usize,
}

impl RowTemplate {
    pub fn clear(&mut self) {
        self.text.clear();
        self.slot_count = 0;
    }

    /// Adds a column that has `value` in every row.
    pub fn push_constant(&mut self, syntax: &impl TextSyntax, column: usize, value: Value<'_>) {
        syntax.start_cell(column, &mut self.text);
        syntax.push_value(value, &mut self.text);
    }

    /// Adds a column of `rows` cells, and leaves `cells` with no meaning. Cells that it lacks at the end are null.
    pub fn push_column(&mut self, syntax: &impl TextSyntax, column: usize, cells: &mut ColumnBuffer, rows: usize) {
        let valid_count = cells.valid_count(0..cells.len());
        if valid_count == 0 {
            return self.push_constant(syntax, column, Value::Null);
        }
        cells.pad_to(rows);
        let quotes = (cells.cell_type == CellType::Text).then(|| syntax.verbatim(cells, valid_count < rows)).flatten();
        syntax.start_cell(column, &mut self.text);
        self.text.extend_from_slice(quotes.unwrap_or_default());
        if self.slot_count == self.slots.len() {
            self.slots.push(Slot { place: 0, text: Vec::new(), offsets: vec![0] });
        }
        let slot = &mut self.slots[self.slot_count];
        self.slot_count += 1;
        slot.place = self.text.len();
        if let Some(quotes) = quotes {
            self.text.extend_from_slice(quotes);
            std::mem::swap(&mut slot.text, &mut cells.text);
            std::mem::swap(&mut slot.offsets, &mut cells.offsets);
        } else {
            slot.encode(syntax, cells);
        }
        slot.text.extend_from_slice(&[0; LONG_COPY]);
    }

    /// Ends the template, and appends `rows` rows.
    pub fn write(&mut self, syntax: &impl TextSyntax, rows: usize, out: &mut Vec<u8>) {
        syntax.end_row(&mut self.text);
        let length = self.text.len();
        self.text.extend_from_slice(&[0; LONG_COPY]);
        let slots = &self.slots[..self.slot_count];
        let mut steps = Vec::with_capacity(2 * slots.len() + 1);
        let mut place = 0;
        for slot in slots {
            let mut lead = std::mem::replace(&mut place, slot.place)..slot.place;
            if lead.len() >= SHORT_COPY {
                steps.push(Step::constant(&self.text, lead.clone()));
                lead.start = lead.end;
            }
            steps.push(Step { text: &slot.text, offsets: &slot.offsets[..=rows], ..Step::constant(&self.text, lead) });
        }
        steps.push(Step::constant(&self.text, place..length));
        let start = out.len();
        let end = start + rows * length + slots.iter().map(|slot| slot.offsets[rows]).sum::<usize>();
        out.resize(end + SHORT_COPY + LONG_COPY, 0);
        dispatch!(Level::new(), _ => copy_rows(&steps, rows, &mut out[start..]));
        out.truncate(end);
    }
}

/// A part of a row: some of the template, which is its *lead*, and then the cell of a slot if it has one.
struct Step<'a> {
    /// The lead's first bytes, which for a step with a slot are all of it.
    lead: [u8; SHORT_COPY],
    lead_length: usize,
    /// The slot's text, or with no slot the template from the lead on.
    text: &'a [u8],
    /// The slot's offsets, or none.
    offsets: &'a [usize],
}

impl Step<'_> {
    fn constant(template: &[u8], lead: Range<usize>) -> Step<'_> {
        let text = &template[lead.start..];
        Step { lead: *text.first_chunk().expect("the template is padded"), lead_length: lead.len(), text, offsets: &[] }
    }
}

#[inline(always)]
fn copy_rows(steps: &[Step<'_>], rows: usize, mut out: &mut [u8]) {
    for row in 0..rows {
        for step in steps {
            // With room of a known size, only this needs a bounds check.
            let room = out.first_chunk_mut::<{ SHORT_COPY + LONG_COPY }>().expect("the output is padded");
            room[..SHORT_COPY].copy_from_slice(&step.lead);
            let (at, text, length) = match step.offsets.get(row..row + 2) {
                Some(&[start, end]) => (step.lead_length % SHORT_COPY, &step.text[start..], end - start),
                _ => (0, step.text, step.lead_length),
            };
            let padded = text.first_chunk::<LONG_COPY>().expect("the text is padded");
            room[at..at + SHORT_COPY].copy_from_slice(&padded[..SHORT_COPY]);
            if length > SHORT_COPY {
                room[at + SHORT_COPY..at + LONG_COPY].copy_from_slice(&padded[SHORT_COPY..]);
                if length > LONG_COPY {
                    copy_exactly(&text[..length], &mut out[at..]);
                }
            }
            out = &mut out[at + length..];
        }
    }
}

/// Copies the rare text that is too long for a fixed copy.
#[cold]
#[inline(never)]
fn copy_exactly(text: &[u8], out: &mut [u8]) {
    out[..text.len()].copy_from_slice(text);
}

impl Slot {
    fn encode(&mut self, syntax: &impl TextSyntax, cells: &ColumnBuffer) {
        let whole =
            |number: f64| ShortText::signed((number as i32).into()).filter(|_| f64::from(number as i32) == number);
        let truth = |truth: bool| Some(TRUTHS[usize::from(truth)]);
        let (is_valid, null) = (&cells.is_valid[..], syntax.null());
        let is_done = match cells.cell_type {
            CellType::Integer => self.encode_short(&cells.integers, is_valid, null, ShortText::signed),
            CellType::Float => self.encode_short(&cells.floats, is_valid, null, whole),
            CellType::Boolean => self.encode_short(&cells.booleans, is_valid, null, truth),
            CellType::Text | CellType::Timestamp => false,
        };
        if !is_done {
            self.text.clear();
            self.offsets.truncate(1);
            for row in 0..cells.len() {
                syntax.push_value(cells.value(row), &mut self.text);
                self.offsets.push(self.text.len());
            }
        }
    }

    /// Encodes cells whose text is short, and the same in every syntax. False if `short_text` has none for some value.
    #[inline(always)]
    fn encode_short<T: Copy>(
        &mut self,
        values: &[T],
        is_valid: &[bool],
        null: ShortText,
        short_text: impl Fn(T) -> Option<ShortText>,
    ) -> bool {
        self.text.resize(8 * values.len(), 0);
        self.offsets.resize(1 + values.len(), 0);
        let room = &mut self.text[..];
        let mut end = 0;
        for ((&value, &is_valid), offset) in values.iter().zip(is_valid).zip(&mut self.offsets[1..]) {
            let Some(text) = (if is_valid { short_text(value) } else { Some(null) }) else { return false };
            end = text.write_at(room, end);
            *offset = end;
        }
        true
    }
}
