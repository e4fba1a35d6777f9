//! Writing the rows of a table as Parquet.
//!
//! A Parquet file is made of *row groups*. Each holds a *column chunk* for each column, and that is made of *pages*,
//! which are compressed one by one. The work goes through four stages, of which the two long ones are tasks for any
//! thread:
//!
//! 1. [`cutter`] cuts the rows into runs of a page's length.
//! 2. A task makes an Arrow record batch of such a run, and encodes a [`page`] of each column.
//! 3. When the pages fill a row group, a task for each column joins them into a [`column_chunk`].
//! 4. The calling thread writes the chunks.
//!
//! The `parquet` crate writes the page headers and the file's index. Its own encoders go cell by cell, and cannot share
//! the pages of one column among threads.

mod column_chunk;
mod cutter;
mod encoding;
mod page;
mod record_batches;
mod statistics;
#[cfg(test)]
mod tests;

use std::{
    io::{self, Write},
    sync::Arc,
};

use arrow_schema::SchemaRef;
use parquet::{
    basic::{LogicalType, Repetition, TimeUnit, Type as Physical},
    errors::{ParquetError, Result},
    file::{properties::WriterProperties, writer::SerializedFileWriter},
    schema::types,
};

pub use self::record_batches::{RecordBatchSink, RecordBatches};
use self::{column_chunk::ColumnChunk, cutter::PageCutter, encoding::Compressor, page::Page};
use super::{
    CellType, Column,
    batch::{self, BatchSlice, ColumnBatch},
};
use crate::threads::{OrderedTasks, Threads};

/// Where pages and row groups end.
#[derive(Clone, Copy)]
struct Limits {
    /// It may not pass 65,536, since a page's cells are numbered in 16 bits.
    page_rows: usize,
    /// The size of a page's cells, in all its columns together.
    page_bytes: usize,
    row_group_rows: usize,
    /// The size of a row group's encoded pages, which are held in memory. Smaller groups would make the file's index
    /// larger, and that stays in memory to the end.
    row_group_bytes: usize,
    /// It may not pass 65,536 either.
    dictionary_entries: usize,
}

const LIMITS: Limits = Limits {
    page_rows: 1 << 14,
    page_bytes: 4 << 20,
    row_group_rows: 1 << 20,
    row_group_bytes: 32 << 20,
    dictionary_entries: 1 << 16,
};

/// A page of each column, and the rows that they were made from.
type EncodedPages = (Result<Vec<Page>>, Vec<BatchSlice>);

/// A Parquet file that is being written.
pub struct ParquetWriter<W: Write + Send> {
    file: SerializedFileWriter<W>,
    schema: SchemaRef,
    limits: Limits,
    cutter: PageCutter,
    page_tasks: OrderedTasks<EncodedPages>,
    row_group: RowGroup,
    chunk_tasks: OrderedTasks<Result<ColumnChunk>>,
    /// The first chunks of the row group that is to be written next.
    chunks: Vec<ColumnChunk>,
}

/// The row group that is being filled.
#[derive(Default)]
struct RowGroup {
    /// The pages of each column.
    pages: Vec<Vec<Page>>,
    rows: usize,
    bytes: usize,
}

/// Unwraps an I/O error, so that the caller can tell a closed pipe by its kind.
fn io_error(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |cause| *cause),
        other => io::Error::other(other),
    }
}

fn parquet_schema(columns: &[Column]) -> Result<types::Type> {
    let field = |column: &Column| {
        let (physical, logical) = match column.cell_type {
            CellType::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
            CellType::Integer => (Physical::INT64, None),
            CellType::Timestamp => (Physical::INT64, Some(LogicalType::timestamp(true, TimeUnit::MILLIS))),
            CellType::Float => (Physical::DOUBLE, None),
            CellType::Boolean => (Physical::BOOLEAN, None),
        };
        let field = types::Type::primitive_type_builder(&column.name, physical).with_logical_type(logical);
        field.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
    };
    types::Type::group_type_builder("pgnkit").with_fields(columns.iter().map(field).collect::<Result<_>>()?).build()
}

fn encode_pages(schema: &SchemaRef, rows: &[BatchSlice]) -> Result<Vec<Page>> {
    let batch = batch::record_batch(schema, rows).map_err(io::Error::other)?;
    let mut compressor = Compressor::with_small_table()?;
    batch.columns().iter().map(|array| Page::encode(array, &mut compressor)).collect()
}

impl<W: Write + Send> ParquetWriter<W> {
    pub fn new(out: W, columns: &[Column], threads: &Threads) -> io::Result<ParquetWriter<W>> {
        ParquetWriter::with_limits(out, columns, threads, LIMITS).map_err(io_error)
    }

    fn with_limits(out: W, columns: &[Column], threads: &Threads, limits: Limits) -> Result<ParquetWriter<W>> {
        // An index of pages would stay in memory until the end of the file.
        let properties = WriterProperties::builder().set_offset_index_disabled(true).build();
        Ok(ParquetWriter {
            file: SerializedFileWriter::new(out, Arc::new(parquet_schema(columns)?), Arc::new(properties))?,
            schema: batch::schema(columns),
            limits,
            cutter: PageCutter::new(limits),
            page_tasks: OrderedTasks::new(threads, 2),
            row_group: RowGroup::default(),
            // A row group has a task for each column, so this lets one group be under way for every four threads.
            chunk_tasks: OrderedTasks::new(threads, columns.len().div_ceil(4)),
            chunks: Vec::new(),
        })
    }

    /// Takes the rows of `batch`, and leaves it empty.
    pub fn add(&mut self, batch: &mut ColumnBatch) -> io::Result<()> {
        self.cutter.add(batch);
        self.advance().map_err(io_error)
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.drain().and_then(|()| self.file.into_inner()).map_err(io_error)
    }

    /// Moves everything that is ready on to its next stage.
    fn advance(&mut self) -> Result<()> {
        loop {
            while let Some(pages) = self.page_tasks.next_ready() {
                self.add_pages(pages)?;
            }
            let Some(rows) = self.cutter.next_page() else { return self.write_ready_chunks() };
            let schema = self.schema.clone();
            self.page_tasks.push(move || (encode_pages(&schema, &rows), rows));
        }
    }

    /// Takes the last rows through every stage.
    fn drain(&mut self) -> Result<()> {
        self.cutter.finish();
        self.advance()?;
        while let Some(pages) = self.page_tasks.wait_for_next() {
            self.add_pages(pages)?;
        }
        self.end_row_group();
        while let Some(chunk) = self.chunk_tasks.wait_for_next() {
            self.add_chunk(chunk?)?;
        }
        Ok(())
    }

    fn add_pages(&mut self, (pages, rows): EncodedPages) -> Result<()> {
        let group = &mut self.row_group;
        group.rows += rows.iter().map(|slice| slice.rows.len()).sum::<usize>();
        self.cutter.recycle(rows);
        group.pages.resize_with(self.schema.fields().len(), Vec::new);
        for (column, page) in group.pages.iter_mut().zip(pages?) {
            group.bytes += page.bytes();
            column.push(page);
        }
        if group.rows >= self.limits.row_group_rows || group.bytes >= self.limits.row_group_bytes {
            self.end_row_group();
        }
        self.write_ready_chunks()
    }

    fn end_row_group(&mut self) {
        for (index, pages) in std::mem::take(&mut self.row_group).pages.into_iter().enumerate() {
            let (descriptor, most_entries) = (self.file.schema_descr().column(index), self.limits.dictionary_entries);
            self.chunk_tasks.push(move || ColumnChunk::encode(descriptor, pages, most_entries));
        }
    }

    fn write_ready_chunks(&mut self) -> Result<()> {
        while let Some(chunk) = self.chunk_tasks.next_ready() {
            self.add_chunk(chunk?)?;
        }
        Ok(())
    }

    /// Takes the next chunk, and writes its row group if that is then whole.
    fn add_chunk(&mut self, chunk: ColumnChunk) -> Result<()> {
        self.chunks.push(chunk);
        if self.chunks.len() < self.schema.fields().len() {
            return Ok(());
        }
        let mut group = self.file.next_row_group()?;
        self.chunks.drain(..).try_for_each(|chunk| group.append_column(&chunk.pages, chunk.summary))?;
        group.close().map(drop)
    }
}
