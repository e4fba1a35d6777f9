//! One column of a row group, decoded a few rows at a time and written as text.
//!
//! Parquet stores only the values that are there. A *definition level* for each place says whether it has one, and in a
//! list a *repetition level* says how deep the list is that the place continues. At 0 it starts a row.

use parquet::{
    column::reader::{ColumnReader, ColumnReaderImpl},
    data_type::{ByteArray, DataType},
    errors::ParquetError,
    schema::types::ColumnDescriptor,
};

use serde_json::Value;

use super::text::{Meaning, Stored};

pub struct Cells {
    reader: ColumnReader,
    meaning: Meaning,
    /// The definition level of a place that has a value.
    defined: i16,
    /// How many lists its values are inside.
    depth: i16,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    values: Vec<Stored>,
    /// The indexes of the next place and the next value.
    next_place: usize,
    next_value: usize,
}

impl Cells {
    /// `name` is the name of its field, in lower case.
    pub fn new(column: &ColumnDescriptor, name: &str, reader: ColumnReader) -> Cells {
        Cells {
            reader,
            meaning: Meaning::of(column, name),
            defined: column.max_def_level(),
            depth: column.max_rep_level(),
            definitions: Vec::new(),
            repetitions: Vec::new(),
            values: Vec::new(),
            next_place: 0,
            next_value: 0,
        }
    }

    /// Replaces the rows in hand with the next `rows`.
    pub fn decode(&mut self, rows: usize) -> Result<(), ParquetError> {
        fn read<T: DataType>(
            reader: &mut ColumnReaderImpl<T>,
            rows: usize,
            [definitions, repetitions]: [&mut Vec<i16>; 2],
            store: impl Fn(T::T) -> Stored,
        ) -> Result<Vec<Stored>, ParquetError> {
            let mut values = Vec::new();
            definitions.clear();
            repetitions.clear();
            match reader.read_records(rows, Some(definitions), Some(repetitions), &mut values)? {
                (read, ..) if read == rows => Ok(values.into_iter().map(store).collect()),
                _ => Err(ParquetError::EOF("a column has too few rows".into())),
            }
        }
        let levels = [&mut self.definitions, &mut self.repetitions];
        self.values = match &mut self.reader {
            ColumnReader::BoolColumnReader(reader) => read(reader, rows, levels, Stored::Boolean),
            ColumnReader::Int32ColumnReader(reader) => read(reader, rows, levels, |it| Stored::Integer(it.into())),
            ColumnReader::Int64ColumnReader(reader) => read(reader, rows, levels, Stored::Integer),
            ColumnReader::Int96ColumnReader(reader) => read(reader, rows, levels, |it| Stored::Integer(it.to_millis())),
            ColumnReader::FloatColumnReader(reader) => read(reader, rows, levels, Stored::Float),
            ColumnReader::DoubleColumnReader(reader) => read(reader, rows, levels, Stored::Double),
            ColumnReader::ByteArrayColumnReader(reader) => read(reader, rows, levels, Stored::Bytes),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                read(reader, rows, levels, |it| Stored::Bytes(ByteArray::from(it)))
            }
        }?;
        (self.next_place, self.next_value) = (0, 0);
        Ok(())
    }

    /// Appends the value at the next place to `out`, and says whether there is one.
    pub fn take_value(&mut self, out: &mut Vec<u8>) -> bool {
        let is_defined = self.definitions.get(self.next_place).is_none_or(|&level| level == self.defined);
        let value = self.values.get(self.next_value).filter(|_| is_defined);
        self.next_place += 1;
        self.next_value += usize::from(is_defined);
        value.map(|value| self.meaning.write(value, out)).is_some()
    }

    /// The items of the next row's list. An empty list has one null.
    pub fn take_list(&mut self) -> Vec<Value> {
        self.take_items(1)
    }

    fn take_items(&mut self, depth: i16) -> Vec<Value> {
        let mut items = Vec::new();
        while items.is_empty() || self.repetitions.get(self.next_place) == Some(&depth) {
            items.push(if depth < self.depth { self.take_inner_list(depth + 1) } else { self.take_item() });
        }
        items
    }

    fn take_inner_list(&mut self, depth: i16) -> Value {
        let items = self.take_items(depth);
        if items == [Value::Null] { Value::Null } else { items.into() }
    }

    fn take_item(&mut self) -> Value {
        let mut text = Vec::new();
        if !self.take_value(&mut text) {
            return Value::Null;
        }
        match serde_json::from_slice(&text) {
            Ok(value @ (Value::Number(_) | Value::Bool(_))) if self.meaning != Meaning::Text => value,
            _ => String::from_utf8_lossy(&text).into(),
        }
    }
}
