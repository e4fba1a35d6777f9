//! One column of a row group, decoded a few rows at a time and written as the cells of a CSV.
//!
//! Parquet stores only the values that are there. A *definition level* for each place says whether it has one, and in a
//! list a *repetition level* of 0 says that the place starts a row.

use parquet::{
    column::reader::{ColumnReader, ColumnReaderImpl},
    data_type::{ByteArray, DataType},
    errors::ParquetError,
    schema::types::ColumnDescriptor,
};

use super::text::{Meaning, Stored, push_quoted};

/// A column's name: its path with dots, as a flattened table would have it, without the layers that make a list.
pub fn name(column: &ColumnDescriptor) -> String {
    let is_layer = |part: &str| matches!(part, "list" | "element" | "item" | "bag" | "array" | "array_element");
    let parts = column.path().parts().iter().enumerate();
    let named = parts.filter(|(depth, part)| *depth == 0 || column.max_rep_level() == 0 || !is_layer(part));
    Vec::from_iter(named.map(|(_, part)| part.replace(char::is_control, " "))).join(".")
}

pub struct Cells {
    reader: ColumnReader,
    meaning: Meaning,
    /// The definition level of a place that has a value.
    defined: i16,
    list: Option<ListForm>,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    values: Vec<Stored>,
    /// The indexes of the next place and the next value.
    next_place: usize,
    next_value: usize,
    cell: Vec<u8>,
}

/// How a list becomes one cell.
#[derive(Clone, Copy)]
enum ListForm {
    /// With spaces between the items, as moves are written.
    Words,
    Json,
}

impl Cells {
    pub fn new(column: &ColumnDescriptor, reader: ColumnReader) -> Cells {
        let name = name(column).to_lowercase();
        let form = if matches!(&*name, "moves" | "san" | "uci") { ListForm::Words } else { ListForm::Json };
        Cells {
            reader,
            meaning: Meaning::of(column, &name),
            defined: column.max_def_level(),
            list: (column.max_rep_level() > 0).then_some(form),
            definitions: Vec::new(),
            repetitions: Vec::new(),
            values: Vec::new(),
            next_place: 0,
            next_value: 0,
            cell: Vec::new(),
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

    /// Appends the value at the next place to the cell, and says whether there is one.
    fn take_value(&mut self) -> bool {
        let is_defined = self.definitions.get(self.next_place).is_none_or(|&level| level == self.defined);
        let value = self.values.get(self.next_value).filter(|_| is_defined);
        self.next_place += 1;
        self.next_value += usize::from(is_defined);
        value.map(|value| self.meaning.write(value, &mut self.cell)).is_some()
    }

    /// Appends the next row's cell to `out`.
    pub fn write_next(&mut self, out: &mut Vec<u8>) {
        self.cell.clear();
        match self.list {
            None => _ = self.take_value(),
            Some(form) => self.take_list(form),
        }
        push_quoted(&self.cell, out);
    }

    fn take_list(&mut self, form: ListForm) {
        let mut items: Vec<Option<String>> = Vec::new();
        while items.is_empty() || self.repetitions.get(self.next_place).is_some_and(|&level| level > 0) {
            items.push(self.take_value().then(|| String::from_utf8_lossy(&self.cell).into_owned()));
            self.cell.clear();
        }
        let as_json = |item: Option<String>| match item.as_deref().map(str::parse) {
            Some(Ok(number)) if self.meaning != Meaning::Text => serde_json::Value::Number(number),
            _ => item.into(),
        };
        let text = match form {
            _ if items.iter().all(Option::is_none) => String::new(),
            ListForm::Words => Vec::from_iter(items.into_iter().flatten()).join(" "),
            ListForm::Json => serde_json::Value::from_iter(items.into_iter().map(as_json)).to_string(),
        };
        self.cell.extend(text.bytes());
    }
}
