//! A table as Arrow record batches in memory, in place of a file. They are cut as Parquet's pages are.

use std::io;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;

use super::{Column, ColumnBatch, LIMITS, Limits, PageCutter, batch};

/// Large enough that a data frame has few pieces, and small enough that a stream takes little memory.
const BATCH: Limits = Limits { page_rows: 1 << 16, page_bytes: 8 << 20, ..LIMITS };

/// Takes each batch. An error ends the run.
pub type RecordBatchSink = Box<dyn FnMut(RecordBatch) -> io::Result<()> + Send>;

pub struct RecordBatches {
    schema: SchemaRef,
    cutter: PageCutter,
    sink: RecordBatchSink,
}

impl RecordBatches {
    pub fn schema(columns: &[Column]) -> SchemaRef {
        batch::schema(columns)
    }

    pub fn new(columns: &[Column], sink: RecordBatchSink) -> RecordBatches {
        RecordBatches { schema: batch::schema(columns), cutter: PageCutter::new(BATCH), sink }
    }

    /// Takes the rows of `batch`, and leaves it empty.
    pub fn add(&mut self, batch: &mut ColumnBatch) -> io::Result<()> {
        self.cutter.add(batch);
        self.send_full_batches()
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.cutter.finish();
        self.send_full_batches()
    }

    fn send_full_batches(&mut self) -> io::Result<()> {
        while let Some(rows) = self.cutter.next_page() {
            (self.sink)(batch::record_batch(&self.schema, &rows).map_err(io::Error::other)?)?;
            self.cutter.recycle(rows);
        }
        Ok(())
    }
}
