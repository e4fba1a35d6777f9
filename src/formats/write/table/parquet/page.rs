//! Encoding an Arrow array as one page, as far as that can be done without the other pages of its column chunk.
//!
//! A chunk's pages share one dictionary. So that they can still be encoded side by side, each first gets a dictionary of
//! its own, which is small enough to merge quickly.

use std::{collections::HashMap, hash::Hash};

use arrow_array::{
    Array, ArrayRef, BooleanArray, StringArray,
    cast::AsArray,
    types::{Float64Type, Int64Type, TimestampMillisecondType},
};
use arrow_buffer::BooleanBuffer;
use arrow_schema::DataType;
use foldhash::fast::RandomState;
use parquet::errors::{ParquetError, Result};

use super::encoding::{Compressed, Compressor, PlainValues, definition_levels};

/// Of a page with many more cells of text, so many show whether that repeats enough for a dictionary.
const SAMPLED_CELLS: usize = 1024;

pub struct Page {
    pub rows: usize,
    pub nulls: usize,
    /// The values that occur in it, each once. Text that seldom repeats has none listed.
    pub distinct: PlainValues,
    pub body: Body,
}

pub enum Body {
    /// The finished page, in the plain encoding.
    Plain(Compressed),
    /// The definition levels, and for each cell that is not null, the index of its value in [`Page::distinct`].
    Indexed { levels: Vec<u8>, indexes: Vec<u16> },
}

impl Page {
    /// Encodes at most 65,536 cells.
    pub fn encode(array: &ArrayRef, compressor: &mut Compressor) -> Result<Page> {
        let mut levels = definition_levels(array);
        let (distinct, indexes) = match array.data_type() {
            DataType::Boolean => {
                let distinct = push_plain_booleans(array.as_boolean(), &mut levels);
                return Ok(Page::new(array, distinct, Body::Plain(compressor.compress(&levels)?)));
            }
            _ if array.null_count() == array.len() => Default::default(),
            DataType::Int64 => {
                let numbers = &array.as_primitive::<Int64Type>().values()[..];
                index_numbers(array, |row| numbers[row] as u64)
            }
            DataType::Timestamp(..) => {
                let times = &array.as_primitive::<TimestampMillisecondType>().values()[..];
                index_numbers(array, |row| times[row] as u64)
            }
            DataType::Float64 => {
                let numbers = &array.as_primitive::<Float64Type>().values()[..];
                index_numbers(array, |row| numbers[row].to_bits())
            }
            DataType::Utf8 => {
                let texts = array.as_string::<i32>();
                let Some(indexed) = index_texts(texts) else {
                    levels.reserve(texts.value_data().len() + 4 * texts.len());
                    for_each_valid(texts, |row| push_plain_text(texts.value(row).as_bytes(), &mut levels));
                    return Ok(Page::new(array, PlainValues::default(), Body::Plain(compressor.compress(&levels)?)));
                };
                indexed
            }
            other => return Err(ParquetError::General(format!("no column has the type {other}"))),
        };
        Ok(Page::new(array, distinct, Body::Indexed { levels, indexes }))
    }

    fn new(array: &dyn Array, distinct: PlainValues, body: Body) -> Page {
        Page { rows: array.len(), nulls: array.null_count(), distinct, body }
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        let body = match &self.body {
            Body::Plain(page) => page.bytes.len(),
            Body::Indexed { levels, indexes } => levels.len() + 2 * indexes.len(),
        };
        body + self.distinct.bytes.len() + 4 * self.distinct.len()
    }
}

#[inline(always)]
fn for_each_valid(array: &dyn Array, visit: impl FnMut(usize)) {
    match array.nulls() {
        Some(nulls) => nulls.valid_indices().for_each(visit),
        None => (0..array.len()).for_each(visit),
    }
}

/// What `index_of` gives for each row that is not null.
#[inline(always)]
fn map_valid(array: &dyn Array, index_of: impl FnMut(usize) -> u16) -> Vec<u16> {
    let mut indexes = Vec::with_capacity(array.len() - array.null_count());
    match array.nulls() {
        Some(nulls) => indexes.extend(nulls.valid_indices().map(index_of)),
        None => indexes.extend((0..array.len()).map(index_of)),
    }
    indexes
}

#[inline(always)]
fn push_plain_text(text: &[u8], out: &mut Vec<u8>) {
    out.extend_from_slice(&(text.len() as u32).to_le_bytes());
    out.extend_from_slice(text);
}

/// Appends a bit for each cell that is not null, and gives the values that occur.
fn push_plain_booleans(array: &BooleanArray, out: &mut Vec<u8>) -> PlainValues {
    let bits =
        if array.null_count() == 0 { array.values().clone() } else { BooleanBuffer::from_iter(array.iter().flatten()) };
    out.extend_from_slice(&bits.sliced()[..bits.len().div_ceil(8)]);
    let trues = bits.count_set_bits();
    let mut distinct = PlainValues::default();
    for (byte, _) in [(0, bits.len() - trues), (1, trues)].into_iter().filter(|&(_, count)| count > 0) {
        distinct.push(|out| out.push(byte));
    }
    distinct
}

/// Numbers values in the order in which they first occur. Each is known by a key, which may be quicker to compare.
pub struct Dictionary<K> {
    indexes: HashMap<K, u16, RandomState>,
    pub values: PlainValues,
}

impl<K: Hash + Eq> Dictionary<K> {
    pub fn new() -> Dictionary<K> {
        // A sparse table spares most look-ups a second comparison, and most pages any growing.
        let indexes = HashMap::with_capacity_and_hasher(2048, RandomState::default());
        Dictionary { indexes, values: PlainValues::default() }
    }

    /// The index of the value with `key`. If that is new, `write` appends it in the plain encoding.
    #[inline(always)]
    pub fn index(&mut self, key: K, write: impl FnOnce(&mut Vec<u8>)) -> u16 {
        match self.indexes.get(&key) {
            Some(&index) => index,
            None => self.insert(key, write),
        }
    }

    #[inline(never)]
    fn insert(&mut self, key: K, write: impl FnOnce(&mut Vec<u8>)) -> u16 {
        let index = self.values.len() as u16;
        self.indexes.insert(key, index);
        self.values.push(write);
        index
    }
}

fn index_numbers(array: &dyn Array, bits: impl Fn(usize) -> u64) -> (PlainValues, Vec<u16>) {
    let mut dictionary = Dictionary::new();
    let indexes = map_valid(array, |row| {
        let bits = bits(row);
        dictionary.index(bits, move |out| out.extend_from_slice(&bits.to_le_bytes()))
    });
    (dictionary.values, indexes)
}

/// `None` if the text seldom repeats, as FENs do. A dictionary would then only cost time.
fn index_texts(array: &StringArray) -> Option<(PlainValues, Vec<u16>)> {
    let (bytes, offsets) = (array.value_data(), array.value_offsets());
    let text = |row: usize| &bytes[offsets[row] as usize..offsets[row + 1] as usize];
    let lengths = offsets.iter().zip(&offsets[1..]).map(|(start, end)| end - start);
    // These are the bits that some length has, and those that all have.
    let (in_some, in_all) = lengths.fold((0, !0), |(in_some, in_all), length| (in_some | length, in_all & length));
    let first = text(0).len();
    if in_some == in_all && bytes[first..] == bytes[..bytes.len() - first] && array.null_count() == 0 {
        // Every cell is the same as the next, as the name of a large file is.
        let mut only = PlainValues::default();
        only.push(|out| push_plain_text(text(0), out));
        return Some((only, vec![0; array.len()]));
    }
    if in_some < 8 {
        // Text as short as a move fits in one integer with its length, and is then as quick to look up as a number.
        let padded = [bytes, &[0; 8]].concat();
        let mut dictionary = Dictionary::new();
        let indexes = map_valid(array, |row| {
            let length = (offsets[row + 1] - offsets[row]) as u64;
            let word = padded[offsets[row] as usize..].first_chunk().map_or(0, |&word| u64::from_le_bytes(word));
            let key = word & ((1 << (8 * length)) - 1) | length << 56;
            dictionary.index(key, move |out| push_plain_text(text(row), out))
        });
        return Some((dictionary.values, indexes));
    }
    // Longer text is often a game's own, which stays the same for all its moves.
    let mut dictionary = Dictionary::new();
    let is_sampled = array.len() - array.null_count() > 4 * SAMPLED_CELLS;
    let mut previous: Option<(&[u8], u16)> = None;
    let mut indexes = Vec::with_capacity(array.len() - array.null_count());
    for text in (0..array.len()).filter(|&row| array.is_valid(row)).map(text) {
        let same_as_previous = previous.filter(|&(previous, _)| previous == text).map(|(_, index)| index);
        let index = same_as_previous.unwrap_or_else(|| dictionary.index(text, |out| push_plain_text(text, out)));
        previous = Some((text, index));
        indexes.push(index);
        if indexes.len() == SAMPLED_CELLS && is_sampled && dictionary.values.len() > SAMPLED_CELLS / 4 * 3 {
            return None;
        }
    }
    Some((dictionary.values, indexes))
}
