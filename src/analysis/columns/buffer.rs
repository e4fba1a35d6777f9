//! The cells of one column, in the layout of an Arrow array but able to grow and to be used again.

use std::ops::Range;

use super::{CellType, Value};
use crate::notation::ShortText;

/// The cells of one column. Only the lists for its type are used, and a null cell has a zero or empty value in them.
#[derive(Clone)]
pub struct ColumnBuffer {
    pub cell_type: CellType,
    /// For each cell, whether it is not null.
    pub is_valid: Vec<bool>,
    pub integers: Vec<i64>,
    pub floats: Vec<f64>,
    pub booleans: Vec<bool>,
    /// The text cells end to end.
    pub text: Vec<u8>,
    /// A zero, and then the offset in `text` at which each cell ends.
    pub offsets: Vec<usize>,
    /// Whether it is known that no text cell needs escaping, nor a guard against a spreadsheet.
    pub is_plain: bool,
}

/// Adds values to a list, and to `is_valid` whether each is there.
#[inline(always)]
fn extend<T: Default>(list: &mut Vec<T>, is_valid: &mut Vec<bool>, values: impl Iterator<Item = Option<T>> + Clone) {
    is_valid.extend(values.clone().map(|value| value.is_some()));
    list.extend(values.map(Option::unwrap_or_default));
}

fn retain<T>(list: &mut Vec<T>, first_row: usize, chosen: &[bool]) {
    let tail = list.split_off(first_row.min(list.len()));
    list.extend(tail.into_iter().zip(chosen).filter_map(|(value, &is_chosen)| is_chosen.then_some(value)));
}

impl ColumnBuffer {
    pub fn new(cell_type: CellType) -> ColumnBuffer {
        ColumnBuffer {
            cell_type,
            is_valid: Vec::new(),
            integers: Vec::new(),
            floats: Vec::new(),
            booleans: Vec::new(),
            text: Vec::new(),
            offsets: vec![0],
            is_plain: true,
        }
    }

    pub fn len(&self) -> usize {
        self.is_valid.len()
    }

    /// How many of the cells in `rows` are not null.
    pub fn valid_count(&self, rows: Range<usize>) -> usize {
        // Summing in bytes lets the compiler take a whole vector of cells at a time.
        let count = |cells: &[bool]| usize::from(cells.iter().fold(0, |sum: u8, &is_valid| sum + u8::from(is_valid)));
        self.is_valid[rows].chunks(128).map(count).sum()
    }

    pub fn clear(&mut self) {
        self.is_valid.clear();
        self.integers.clear();
        self.floats.clear();
        self.booleans.clear();
        self.text.clear();
        self.offsets.truncate(1);
        self.is_plain = true;
    }

    pub fn value(&self, row: usize) -> Value<'_> {
        let text = || &self.text[self.offsets[row]..self.offsets[row + 1]];
        match self.cell_type {
            _ if !self.is_valid[row] => Value::Null,
            CellType::Integer => Value::Integer(self.integers[row]),
            CellType::Timestamp => Value::Timestamp(self.integers[row]),
            CellType::Float => Value::Float(self.floats[row]),
            CellType::Boolean => Value::Boolean(self.booleans[row]),
            CellType::Text if self.is_plain => Value::Plain(text()),
            CellType::Text => Value::text(str::from_utf8(text()).ok()),
        }
    }

    /// Adds `count` cells of `value`, which must be null or of the column's type.
    pub fn push_repeated(&mut self, value: Value<'_>, count: usize) {
        let length = self.len() + count;
        self.is_valid.resize(length, !matches!(value, Value::Null));
        match (value, self.cell_type) {
            (Value::Integer(number) | Value::Timestamp(number), _) => self.integers.resize(length, number),
            (Value::Float(number), _) => self.floats.resize(length, number),
            (Value::Boolean(truth), _) => self.booleans.resize(length, truth),
            (Value::Plain(text), _) => {
                self.is_plain &= !text.starts_with(b"-");
                self.repeat_text(text, count);
            }
            (Value::Text(text), _) => {
                self.is_plain = false;
                self.repeat_text(text.as_bytes(), count);
            }
            (Value::Null, CellType::Integer | CellType::Timestamp) => self.integers.resize(length, 0),
            (Value::Null, CellType::Float) => self.floats.resize(length, 0.0),
            (Value::Null, CellType::Boolean) => self.booleans.resize(length, false),
            (Value::Null, CellType::Text) => self.offsets.resize(length + 1, self.text.len()),
        }
    }

    fn repeat_text(&mut self, text: &[u8], count: usize) {
        let start = self.text.len();
        let end = start + count * text.len();
        self.offsets.extend((1..count + 1).map(|copies| start + copies * text.len()));
        self.text.extend_from_slice(if count > 0 { text } else { &[] });
        // Each turn doubles the copies.
        while self.text.len() < end {
            self.text.extend_from_within(start..self.text.len().min(start + end - self.text.len()));
        }
    }

    /// Adds nulls until there are `length` cells.
    pub fn pad_to(&mut self, length: usize) {
        if self.len() < length {
            self.push_repeated(Value::Null, length - self.len());
        }
    }

    /// Of the cells from `first_row` on, keeps those that are `chosen`. An empty list chooses all.
    #[inline]
    pub fn retain_from(&mut self, first_row: usize, chosen: &[bool]) {
        if chosen.is_empty() {
            return;
        }
        if self.cell_type == CellType::Text {
            let ends = self.offsets.split_off(first_row + 1);
            let mut start = self.offsets[first_row];
            let mut kept_end = start;
            for (end, &is_chosen) in ends.into_iter().zip(chosen) {
                if is_chosen {
                    self.text.copy_within(start..end, kept_end);
                    kept_end += end - start;
                    self.offsets.push(kept_end);
                }
                start = end;
            }
            self.text.truncate(kept_end);
        }
        retain(&mut self.is_valid, first_row, chosen);
        retain(&mut self.integers, first_row, chosen);
        retain(&mut self.floats, first_row, chosen);
        retain(&mut self.booleans, first_row, chosen);
    }

    /// Adds integers. One that is too large for the column becomes null.
    #[inline(always)]
    pub fn push_integers(&mut self, numbers: impl Iterator<Item = Option<impl TryInto<i64>>> + Clone) {
        extend(&mut self.integers, &mut self.is_valid, numbers.map(|number| number?.try_into().ok()));
    }

    #[inline(always)]
    pub fn push_floats(&mut self, numbers: impl Iterator<Item = Option<f64>> + Clone) {
        extend(&mut self.floats, &mut self.is_valid, numbers);
    }

    #[inline(always)]
    pub fn push_booleans(&mut self, truths: impl Iterator<Item = bool> + Clone) {
        extend(&mut self.booleans, &mut self.is_valid, truths.map(Some));
    }

    /// Adds cells that need no escaping.
    #[inline(always)]
    pub fn push_short_texts(&mut self, texts: impl ExactSizeIterator<Item = ShortText>) {
        let mut end = self.text.len();
        self.is_valid.resize(self.len() + texts.len(), true);
        self.text.resize(end + 8 * texts.len(), 0);
        let room = &mut self.text[..];
        self.offsets.extend(texts.map(move |text| {
            end = text.write_at(room, end);
            end
        }));
        self.text.truncate(self.offsets[self.len()]);
    }

    /// Adds a cell of any text for each item. `write` appends it in UTF-8, or gives false for a null.
    #[inline(always)]
    pub fn push_written<T>(&mut self, items: impl Iterator<Item = T>, mut write: impl FnMut(T, &mut Vec<u8>) -> bool) {
        self.is_plain = false;
        for item in items {
            self.is_valid.push(write(item, &mut self.text));
            self.offsets.push(self.text.len());
        }
    }

    /// Adds the cells of a column that is mostly null. Each item comes with its place among the new cells, and `write`
    /// appends its text, which must need no escaping. The nulls after the last are left out.
    #[inline(always)]
    pub fn push_sparse<T>(&mut self, items: impl Iterator<Item = (usize, T)>, write: impl Fn(T, &mut Vec<u8>)) {
        let first_row = self.len();
        for (index, item) in items {
            self.pad_to(first_row + index);
            write(item, &mut self.text);
            self.offsets.push(self.text.len());
            self.is_valid.push(true);
        }
    }
}
