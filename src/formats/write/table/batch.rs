//! The rows of some games by column, and turning them into an Arrow [`RecordBatch`].

use std::{ops::Range, sync::Arc};

use arrow_array::{
    ArrayRef, BooleanArray, Float64Array, Int64Array, RecordBatch, StringArray, TimestampMillisecondArray,
    new_null_array,
};
use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, DataType, Field, Schema, SchemaRef, TimeUnit};

use super::{CellType, Column, ColumnBuffer};

/// The rows of some games. It has no columns until it is first written to.
#[derive(Default)]
pub struct ColumnBatch {
    columns: Vec<ColumnBuffer>,
}

impl ColumnBatch {
    /// The buffer of each column. The first call makes them, of these types.
    pub(super) fn buffers(&mut self, types: impl Iterator<Item = CellType>) -> &mut [ColumnBuffer] {
        if self.columns.is_empty() {
            self.columns.extend(types.map(ColumnBuffer::new));
        }
        &mut self.columns
    }

    pub fn row_count(&self) -> usize {
        self.columns.first().map_or(0, ColumnBuffer::len)
    }

    /// About how much memory `rows` take. It depends on nothing but their cells.
    pub fn bytes(&self, rows: Range<usize>) -> usize {
        let text = |cells: &ColumnBuffer| cells.offsets.get(rows.end).map_or(0, |end| end - cells.offsets[rows.start]);
        self.columns.iter().map(|cells| 8 * rows.len() + text(cells)).sum()
    }

    pub fn clear(&mut self) {
        self.columns.iter_mut().for_each(ColumnBuffer::clear);
    }

    /// Adds a copy of the rows of `other`, which has the same columns.
    pub fn append(&mut self, other: &ColumnBatch) {
        for (own, cells) in self.buffers(other.columns.iter().map(|it| it.cell_type)).iter_mut().zip(&other.columns) {
            own.is_valid.extend(&cells.is_valid);
            own.integers.extend(&cells.integers);
            own.floats.extend(&cells.floats);
            own.booleans.extend(&cells.booleans);
            own.offsets.extend(cells.offsets[1..].iter().map(|end| own.text.len() + end));
            own.text.extend(&cells.text);
            own.is_plain &= cells.is_plain;
        }
    }
}

/// Some of the rows of a batch.
pub struct BatchSlice {
    pub batch: Arc<ColumnBatch>,
    pub rows: Range<usize>,
}

/// The Arrow schema of a table. Any cell may be null.
pub fn schema(columns: &[Column]) -> SchemaRef {
    let data_type = |column: &Column| match column.cell_type {
        CellType::Text => DataType::Utf8,
        CellType::Integer => DataType::Int64,
        CellType::Float => DataType::Float64,
        CellType::Boolean => DataType::Boolean,
        CellType::Timestamp => DataType::Timestamp(TimeUnit::Millisecond, Some("UTC".into())),
    };
    Arc::new(Schema::new(Vec::from_iter(columns.iter().map(|it| Field::new(&*it.name, data_type(it), true)))))
}

/// Copies the rows of `slices`, none of which is empty, into one record batch. Their own memory can then be used again.
pub fn record_batch(schema: &SchemaRef, slices: &[BatchSlice]) -> Result<RecordBatch, ArrowError> {
    let column = |(index, field): (usize, &Arc<Field>)| {
        let pieces: Vec<Piece<'_>> = slices.iter().map(|it| (&it.batch.columns[index], it.rows.clone())).collect();
        array(field.data_type(), &pieces)
    };
    RecordBatch::try_new(schema.clone(), schema.fields().iter().enumerate().map(column).collect::<Result<_, _>>()?)
}

/// Some of the cells of one column.
type Piece<'a> = (&'a ColumnBuffer, Range<usize>);

fn array(data_type: &DataType, pieces: &[Piece<'_>]) -> Result<ArrayRef, ArrowError> {
    let length: usize = pieces.iter().map(|(_, rows)| rows.len()).sum();
    let nulls = match pieces.iter().map(|(cells, rows)| cells.valid_count(rows.clone())).sum() {
        0 => return Ok(new_null_array(data_type, length)),
        valid_count if valid_count == length => None,
        _ => Some(bitmap(&joined(pieces, |cells| &cells.is_valid)).into()),
    };
    Ok(match data_type {
        DataType::Int64 => Arc::new(Int64Array::try_new(joined(pieces, |cells| &cells.integers).into(), nulls)?),
        DataType::Float64 => Arc::new(Float64Array::try_new(joined(pieces, |cells| &cells.floats).into(), nulls)?),
        DataType::Boolean => Arc::new(BooleanArray::new(bitmap(&joined(pieces, |cells| &cells.booleans)), nulls)),
        DataType::Timestamp(_, zone) => {
            let times = TimestampMillisecondArray::try_new(joined(pieces, |cells| &cells.integers).into(), nulls)?;
            Arc::new(times.with_timezone_opt(zone.clone()))
        }
        _ => Arc::new(string_array(pieces, length, nulls)?),
    })
}

fn joined<T: Copy>(pieces: &[Piece<'_>], list: impl Fn(&ColumnBuffer) -> &Vec<T>) -> Vec<T> {
    Vec::from_iter(pieces.iter().map(|(cells, rows)| &list(cells)[rows.clone()])).concat()
}

fn bitmap(truths: &[bool]) -> BooleanBuffer {
    // The product has the lowest bit of each of the eight bytes in its top byte.
    let pack =
        |bits: &[bool; 8]| (u64::from_le_bytes(bits.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    let (whole, rest) = truths.as_chunks();
    let last = std::array::from_fn(|index| rest.get(index) == Some(&true));
    BooleanBuffer::new(Buffer::from_vec(whole.iter().chain([&last]).map(pack).collect()), 0, truths.len())
}

fn string_array(pieces: &[Piece<'_>], length: usize, nulls: Option<NullBuffer>) -> Result<StringArray, ArrowError> {
    let texts = pieces.iter().map(|(cells, rows)| &cells.text[cells.offsets[rows.start]..cells.offsets[rows.end]]);
    let text = Vec::from_iter(texts).concat();
    if i32::try_from(text.len()).is_err() {
        return Err(ArrowError::OffsetOverflowError(text.len()));
    }
    let mut offsets = Vec::with_capacity(length + 1);
    offsets.push(0);
    for (cells, rows) in pieces {
        let (start, new_start) = (cells.offsets[rows.start], offsets[offsets.len() - 1]);
        offsets.extend(cells.offsets[rows.start + 1..=rows.end].iter().map(|end| new_start + (end - start) as i32));
    }
    StringArray::try_new(OffsetBuffer::new(offsets.into()), Buffer::from_vec(text), nulls)
}
