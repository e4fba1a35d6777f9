//! What is written here, the `parquet` crate's reader must read back.

use bytes::Bytes;
use fastrand::Rng;
use parquet::{
    basic::Encoding,
    data_type::{AsBytes, ByteArray},
    file::reader::{FileReader, SerializedFileReader},
    record::Field,
};

use super::*;
use crate::{
    Game, Rows,
    formats::write::table::{
        RowSink, Scratch, TableWriter, Value,
        tests::{random_games, table, write_plainly},
    },
};

/// Limits that a few games pass many times over.
const SMALL: Limits = Limits {
    page_rows: 101,
    page_bytes: 27_000,
    row_group_rows: 700,
    row_group_bytes: 60_000,
    dictionary_entries: 300,
};

const MOVE_COLUMNS: &str = "default,nodes,white,date";

/// Writes `games` in batches of random sizes up to `most_in_batch`.
fn file(table: &TableWriter, games: &[Game], limits: Limits, jobs: usize, most_in_batch: usize) -> Bytes {
    let mut writer = ParquetWriter::with_limits(Vec::new(), &table.columns, &Threads::new(jobs), limits).unwrap();
    let (mut batch, mut scratch) = (ColumnBatch::default(), Scratch::default());
    let mut random = Rng::with_seed(5);
    let mut rest = games;
    while !rest.is_empty() {
        let some = rest.split_off(..random.usize(..=most_in_batch).min(rest.len())).unwrap();
        some.iter().for_each(|game| table.write_batch(game, None, &mut scratch, &mut batch));
        writer.add(&mut batch).unwrap();
    }
    writer.finish().unwrap().into()
}

/// Collects the cells of all rows in one list.
impl RowSink for Vec<Field> {
    fn cell(&mut self, _: usize, value: Value<'_>) {
        self.push(match value {
            Value::Null => Field::Null,
            Value::Text(text) => Field::Str(text.into()),
            Value::Plain(text) => Field::Str(String::from_utf8_lossy(text).into()),
            Value::Integer(number) => Field::Long(number),
            Value::Timestamp(time) => Field::TimestampMillis(time),
            Value::Float(number) => Field::Double(number),
            Value::Boolean(truth) => Field::Bool(truth),
        });
    }

    fn end_row(&mut self) {}
}

/// The cells of all rows in one list. It also checks each chunk's statistics against them.
fn read(file: Bytes) -> Vec<Field> {
    let reader = SerializedFileReader::new(file).unwrap();
    let mut all = Vec::new();
    for index in 0..reader.num_row_groups() {
        let group = reader.get_row_group(index).unwrap();
        let rows: Vec<_> = group.get_row_iter(None).unwrap().map(|row| row.unwrap().into_columns()).collect();
        for (column, chunk) in group.metadata().columns().iter().enumerate() {
            let is_bare = chunk.column_type() == Physical::BYTE_ARRAY && chunk.column_descr().name() != "date";
            assert_eq!(chunk.statistics().is_none(), is_bare);
            let Some(statistics) = chunk.statistics() else { continue };
            let mut values: Vec<(f64, ByteArray)> = rows.iter().filter_map(|row| sortable(&row[column].1)).collect();
            values.sort_by(|a, b| a.partial_cmp(b).unwrap());
            assert_eq!(statistics.null_count_opt(), Some((rows.len() - values.len()) as u64));
            assert_eq!(statistics.min_bytes_opt(), values.first().map(|(_, bytes)| bytes.data()));
            assert_eq!(statistics.max_bytes_opt(), values.last().map(|(_, bytes)| bytes.data()));
        }
        all.extend(rows.into_iter().flatten().map(|(_, field)| field));
    }
    all
}

/// A key that sorts as `field` does, with its bytes second.
fn sortable(field: &Field) -> Option<(f64, ByteArray)> {
    match field {
        Field::Long(number) | Field::TimestampMillis(number) => Some((*number as f64, number.as_bytes().into())),
        Field::Double(number) => Some((*number, number.as_bytes().into())),
        Field::Bool(truth) => Some((0.0, truth.as_bytes().into())),
        Field::Str(text) => Some((0.0, text.as_str().into())),
        _ => None,
    }
}

#[test]
fn every_cell_is_read_back() {
    let games = random_games(6, 40);
    for table in [table(Rows::Moves, MOVE_COLUMNS), table(Rows::Games, "default,timestamp")] {
        let mut expected = Vec::new();
        games.iter().for_each(|game| write_plainly(&table, game, &mut expected));
        for limits in [LIMITS, SMALL, Limits { page_bytes: 1, row_group_rows: 500, ..SMALL }] {
            let cells = read(file(&table, &games, limits, 1, 3));
            cells.iter().zip(&expected).for_each(|(cell, expected)| assert_eq!(cell, expected));
            assert_eq!(cells.len(), expected.len());
        }
        assert_eq!(read(file(&table, &[], LIMITS, 2, 1)), []);
    }
}

#[test]
fn neither_threads_nor_batches_change_the_bytes() {
    let (table, games) = (table(Rows::Moves, MOVE_COLUMNS), random_games(7, 60));
    let first = file(&table, &games, SMALL, 1, 1);
    for (jobs, most_in_batch) in [(1, 100), (2, 4), (9, 15)] {
        assert!(file(&table, &games, SMALL, jobs, most_in_batch) == first, "{jobs} jobs, {most_in_batch} games");
    }
}

#[test]
fn only_text_that_repeats_gets_a_dictionary() {
    let (table, games) = (table(Rows::Moves, "side,fen,san"), random_games(8, 90));
    let encodings = |limits| {
        let reader = SerializedFileReader::new(file(&table, &games, limits, 1, 3)).unwrap();
        let data_pages = |chunk: &parquet::file::metadata::ColumnChunkMetaData| {
            [Encoding::RLE_DICTIONARY, Encoding::PLAIN].map(|it| chunk.page_encoding_stats_mask().unwrap().is_set(it))
        };
        Vec::from_iter(reader.metadata().row_group(0).columns().iter().map(data_pages))
    };
    assert_eq!(encodings(LIMITS), [[true, false], [false, true], [true, false]]);
    let mut expected = Vec::new();
    games.iter().for_each(|game| write_plainly(&table, game, &mut expected));
    assert!(read(file(&table, &games, LIMITS, 1, 3)) == expected);
    // The moves fill so small a dictionary, and the later pages are plain.
    assert_eq!(encodings(SMALL)[2], [true, true]);
}
