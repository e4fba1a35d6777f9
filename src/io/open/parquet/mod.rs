//! A Parquet table, as the CSV that has the same cells. It is then read as any other table is.
//!
//! Each *row group* of the file can be decoded on its own, and so is a frame for any thread to take.

mod cells;
mod field;
mod guard;
mod text;

use std::{
    fs::File,
    io::{self, BufReader, Read},
    sync::Arc,
};

use bytes::Bytes;
use parquet::{
    basic::Compression,
    column::reader::get_column_reader,
    errors::ParquetError,
    file::{
        metadata::{ParquetMetaData, ParquetMetaDataReader},
        reader::{ChunkReader, Length},
        serialized_reader::SerializedPageReader,
    },
};

use self::{cells::Cells, field::Field, guard::decoded};
use super::{
    Visitor,
    ahead::{FileRange, bytes_at},
    failure::{damage, refusal},
    unpacker::{Label, Unpacker},
};
use crate::io::buffers::ByteStream;

/// How many rows of each column are decoded at a time.
const ROWS_AT_A_TIME: usize = 256;

/// Each column holds a page in memory while its row group is read.
const MOST_COLUMNS: usize = 1024;

/// Lists are read and written by recursion.
const DEEPEST_LIST: i16 = 32;

/// A file that is read by offset. The crate's own reader of a `File` seeks, which threads would do to each other.
struct SharedFile {
    file: Arc<File>,
    size: u64,
}

impl Length for SharedFile {
    fn len(&self) -> u64 {
        self.size
    }
}

impl ChunkReader for SharedFile {
    type T = BufReader<FileRange>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        Ok(BufReader::new(FileRange::new(&self.file, start, self.size)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes, ParquetError> {
        let is_inside = start.saturating_add(length as u64) <= self.size;
        let bytes = is_inside.then(|| bytes_at(&self.file, start, length)).transpose()?;
        bytes
            .filter(|bytes| bytes.len() == length)
            .map(Bytes::from)
            .ok_or(ParquetError::EOF("a part is missing".into()))
    }
}

/// A Parquet file whose index has been read.
pub struct ParquetFile {
    file: Arc<SharedFile>,
    metadata: ParquetMetaData,
    fields: Vec<Field>,
}

impl ParquetFile {
    pub fn open(file: &Arc<File>, size: u64) -> io::Result<Arc<ParquetFile>> {
        if bytes_at(file, size.saturating_sub(4), 4)? == b"PARE" {
            return Err(refusal("it is an encrypted Parquet file"));
        }
        let file = Arc::new(SharedFile { file: file.clone(), size });
        let metadata = decoded(|| ParquetMetaDataReader::new().parse_and_finish(&*file))?;
        if metadata.file_metadata().schema_descr().num_columns() > MOST_COLUMNS {
            return Err(refusal(format!("the table has more than the limit of {MOST_COLUMNS} columns")));
        }
        if metadata.file_metadata().schema_descr().columns().iter().any(|it| it.max_rep_level() > DEEPEST_LIST) {
            return Err(refusal(format!("the table has lists inside one another more than {DEEPEST_LIST} deep")));
        }
        for chunk in metadata.row_groups().iter().flat_map(|group| group.columns()) {
            if matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO) {
                return Err(refusal("it is compressed with Brotli or LZO; write it with zstd, Snappy, gzip or lz4"));
            }
            let offsets =
                [chunk.dictionary_page_offset().unwrap_or(0), chunk.data_page_offset(), chunk.compressed_size()];
            if offsets.into_iter().any(|offset| !u64::try_from(offset).is_ok_and(|offset| offset <= size)) {
                return Err(damage("the Parquet file is damaged: its index points outside it"));
            }
        }
        let fields = field::fields(metadata.file_metadata().schema_descr());
        Ok(Arc::new(ParquetFile { file, metadata, fields }))
    }

    /// The text of the header and then that of each row group, with about how many bytes of the file each takes.
    pub fn parts(self: Arc<Self>) -> impl Iterator<Item = (TableText, u64)> + Send {
        let mut header = Vec::new();
        for field in &self.fields {
            text::push_quoted(field.name.as_bytes(), &mut header);
            header.push(b',');
        }
        header.pop();
        header.push(b'\n');
        let header = (TableText { text: io::Cursor::new(header), rows: None }, 1);
        [header].into_iter().chain((0..self.metadata.num_row_groups()).map(move |index| {
            let group = self.metadata.row_group(index);
            let size = group.columns().iter().fold(1, |size, chunk| chunk.compressed_size().unsigned_abs() + size);
            let rows_left = usize::try_from(group.num_rows()).unwrap_or(0);
            let rows =
                RowGroup { file: self.clone(), index, columns: Vec::new(), rows_left, rows_ready: 0, cell: Vec::new() };
            (TableText { text: io::Cursor::default(), rows: Some(rows) }, size)
        }))
    }
}

/// A reader of some lines of the CSV.
pub struct TableText {
    /// The line in hand.
    text: io::Cursor<Vec<u8>>,
    rows: Option<RowGroup>,
}

struct RowGroup {
    file: Arc<ParquetFile>,
    index: usize,
    /// Empty until the first row is asked for.
    columns: Vec<Cells>,
    rows_left: usize,
    /// How many of those have been decoded.
    rows_ready: usize,
    /// Spare memory for a cell before it is quoted.
    cell: Vec<u8>,
}

impl RowGroup {
    fn decode_more(&mut self) -> Result<(), ParquetError> {
        if self.columns.is_empty() {
            let names =
                self.file.fields.iter().flat_map(|field| field.columns.clone().map(|_| field.name.to_lowercase()));
            for (chunk, name) in self.file.metadata.row_group(self.index).columns().iter().zip(names) {
                let pages = SerializedPageReader::new(self.file.file.clone(), chunk, self.rows_left, None)?;
                let reader = get_column_reader(chunk.column_descr_ptr(), Box::new(pages));
                self.columns.push(Cells::new(chunk.column_descr(), &name, reader));
            }
        }
        self.rows_ready = self.rows_left.min(ROWS_AT_A_TIME);
        self.columns.iter_mut().try_for_each(|cells| cells.decode(self.rows_ready))
    }

    fn write_row(&mut self, out: &mut Vec<u8>) -> io::Result<()> {
        if self.rows_ready == 0 {
            decoded(|| self.decode_more())?;
        }
        for field in &self.file.fields {
            let columns = self.columns.get_mut(field.columns.clone());
            self.cell.clear();
            field.write_next(
                columns.ok_or_else(|| damage("a part of the Parquet file lacks a column"))?,
                &mut self.cell,
            );
            text::push_quoted(&self.cell, out);
            out.push(b',');
        }
        out.pop();
        out.push(b'\n');
        self.rows_ready -= 1;
        self.rows_left -= 1;
        Ok(())
    }
}

impl Read for TableText {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let is_used_up = self.text.position() == self.text.get_ref().len() as u64;
        if let Some(rows) = self.rows.as_mut().filter(|rows| is_used_up && rows.rows_left > 0) {
            self.text.set_position(0);
            self.text.get_mut().clear();
            rows.write_row(self.text.get_mut())?;
        }
        self.text.read(buffer)
    }
}

/// A reader of all the parts, one after another.
struct WholeText<P> {
    parts: P,
    current: Option<TableText>,
}

impl<P: Iterator<Item = (TableText, u64)>> Read for WholeText<P> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(part) = &mut self.current {
            match part.read(buffer)? {
                0 if !buffer.is_empty() => self.current = self.parts.next().map(|(text, _)| text),
                length => return Ok(length),
            }
        }
        Ok(0)
    }
}

impl<V: Visitor> Unpacker<'_, V> {
    /// Visits a table that has no frames, such as one from a pipe or in an archive. Its index is at its end, so it is
    /// first copied to a temporary file.
    pub fn parquet(&mut self, label: Label<'_>, bytes: &mut dyn Read) -> Result<(), V::Stop> {
        let no_copy = |error: io::Error| match super::is_damage(&error) {
            true => error,
            false => io::Error::new(error.kind(), format!("cannot make a temporary copy: {error}")),
        };
        let copy = tempfile::tempfile().and_then(|mut copy| Ok((io::copy(bytes, &mut copy)?, copy)));
        match copy.map_err(no_copy).and_then(|(size, copy)| ParquetFile::open(&Arc::new(copy), size)) {
            Ok(file) => {
                let mut parts = file.parts();
                let mut text = self.meter.layer(WholeText { current: parts.next().map(|(text, _)| text), parts });
                self.parquet_text(label, &mut ByteStream::of_reader(&mut text, &self.spares, None))
            }
            Err(error) => self.fail(label.name, error),
        }
    }
}
