//! Parquet tables as input.

use std::{fs, sync::Arc};

use parquet::{
    basic::Compression,
    data_type::{ByteArray, ByteArrayType, DataType, Int32Type},
    file::{
        properties::WriterProperties,
        writer::{SerializedFileWriter, SerializedRowGroupWriter},
    },
    schema::parser::parse_message_type,
};

use super::{SAMPLE, folder, run, run_in};

const LICHESS: &str = "message games {
    optional binary White (STRING);
    optional int32 WhiteElo (INTEGER(16, true));
    optional int32 UTCDate (DATE);
    optional int32 UTCTime (TIME(MILLIS, true));
    optional binary movetext (STRING);
}";

fn add_column<T: DataType>(group: &mut SerializedRowGroupWriter<'_, &mut Vec<u8>>, cells: Vec<Option<T::T>>) {
    let levels: Vec<i16> = cells.iter().map(|cell| cell.is_some().into()).collect();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<T>().write_batch(&Vec::from_iter(cells.into_iter().flatten()), Some(&levels), None).unwrap();
    column.close().unwrap();
}

/// A table in Lichess's form, with `groups` row groups of `rows` games. Every third game has no rating.
fn lichess_table(groups: i32, rows: i32, compression: Compression) -> Vec<u8> {
    let (mut bytes, properties) = (Vec::new(), WriterProperties::builder().set_compression(compression).build());
    let schema = Arc::new(parse_message_type(LICHESS).unwrap());
    let mut file = SerializedFileWriter::new(&mut bytes, schema, properties.into()).unwrap();
    for first in (0..groups).map(|group| group * rows) {
        let (mut group, games) = (file.next_row_group().unwrap(), first..first + rows);
        let text = |text: String| Some(ByteArray::from(text.as_str()));
        let moves = |game| format!("1. e4 {{ [%clk 0:03:00] }} 1... e5 {{ game {game},\n\"quoted\" }} 1-0");
        add_column::<ByteArrayType>(&mut group, games.clone().map(|game| text(format!("'Łukasz {game}"))).collect());
        add_column::<Int32Type>(&mut group, games.clone().map(|game| (game % 3 < 2).then_some(1500 + game)).collect());
        add_column::<Int32Type>(&mut group, games.clone().map(|_| Some(19_791)).collect());
        add_column::<Int32Type>(&mut group, games.clone().map(|_| Some(52_205_000)).collect());
        add_column::<ByteArrayType>(&mut group, games.map(|game| text(moves(game))).collect());
        group.close().unwrap();
    }
    file.close().unwrap();
    bytes
}

#[test]
fn our_own_game_table_reads_back_as_its_csv_does() {
    let folder = folder(&[("in.pgn", SAMPLE.as_bytes())]);
    let run = |command: &str| run_in(folder.path(), command, "");
    run("convert in.pgn -o games.parquet");
    run("convert in.pgn -o games.csv");
    let read_back = run("convert games.parquet");
    assert_eq!((read_back.exit, &read_back.out), (0, &run("convert games.csv").out), "{}", read_back.err);
    let columns = "--format csv --columns white,date,result,time_control,san";
    assert_eq!(run(&format!("convert games.parquet {columns}")).out, run(&format!("convert in.pgn {columns}")).out);
}

#[test]
fn typed_cells_become_tags() {
    let converted = run("convert --format jsonl", lichess_table(1, 3, Compression::SNAPPY));
    let games = converted.json_lines();
    assert_eq!((converted.exit, games.len()), (0, 3), "{}", converted.err);
    for (tag, value) in
        [("White", "'Łukasz 1"), ("WhiteElo", "1501"), ("UTCDate", "2024.03.09"), ("UTCTime", "14:30:05")]
    {
        assert_eq!(games[1]["tags"][tag], value);
    }
    assert!(games[2]["tags"].get("WhiteElo").is_none());
    assert_eq!(games[1]["result"], "1-0");
    assert!(games[1]["moves"][1]["comments"][0].as_str().unwrap().contains("\"quoted\""));
}

#[test]
fn row_groups_come_in_order_from_any_number_of_jobs_and_any_source() {
    let table = lichess_table(7, 300, Compression::ZSTD(Default::default()));
    let folder = folder(&[("all/a.parquet", &table), ("a.parquet.zst", &zstd::encode_all(&table[..], 1).unwrap())]);
    let expected: Vec<String> = (0..2100).map(|game| format!("'Łukasz {game}")).collect();
    for input in ["all -j1", "all -j3", "a.parquet.zst", "-"] {
        let run = run_in(folder.path(), &format!("convert {input} --format csv --raw-cells --columns white"), &table);
        assert!(run.column("white") == expected, "{input}: {}", run.err);
    }
    let shard = |part| run_in(folder.path(), &format!("stats all --byte-shard {part}/3 --format json"), "").json();
    assert_eq!((1..=3).map(|part| shard(part)["games"].as_u64().unwrap()).sum::<u64>(), 2100);
}

#[test]
fn a_damaged_table_is_reported() {
    let table = lichess_table(2, 3, Compression::UNCOMPRESSED);
    let cut = run("validate", &table[..table.len() - 20]);
    assert!(cut.exit != 0 && format!("{}{}", cut.out, cut.err).contains("cut off or damaged"), "{}", cut.out);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        let mut spoiled = table.clone();
        spoiled[random.usize(4..table.len() - 4)] = random.u8(..);
        let run = run("validate", spoiled);
        assert!(run.exit <= 2 && !run.err.contains("panicked"), "{}", run.err);
    }
}

#[test]
fn a_page_on_which_the_parquet_crate_panics_is_only_damage() {
    for run in super::archives::three_ways("validate", "a.parquet", &super::archives::seed("parquet-corrupt-page")) {
        assert!(run.exit == 1 && run.out.contains("damaged") && run.err.is_empty(), "{}{}", run.out, run.err);
    }
}

#[test]
fn a_move_table_is_refused_and_an_input_table_is_never_replaced() {
    let folder = folder(&[("in.pgn", SAMPLE.as_bytes())]);
    let run = |command: &str| run_in(folder.path(), command, "");
    run("convert in.pgn --rows moves -o moves.parquet");
    let refused = run("convert moves.parquet");
    assert!(refused.exit != 0 && refused.err.contains("a move a row"), "{}", refused.err);

    run("convert in.pgn -o games.parquet");
    let before = fs::read(folder.path().join("games.parquet")).unwrap();
    assert_eq!(run("convert games.parquet --format pgn -o games.parquet").exit, 2);
    assert_eq!(run("convert games.parquet --limit 1 -o games.parquet").exit, 2);
    assert_eq!(fs::read(folder.path().join("games.parquet")).unwrap(), before);
}

#[test]
fn lists_of_objects_and_of_lists_keep_their_shape() {
    let schema = "message games {
        optional binary moves (STRING);
        optional group analysis (LIST) { repeated group list { optional group element {
            optional int32 eval;
            optional int32 mate;
        } } }
        optional group grid (LIST) { repeated group list { required group element (LIST) { repeated group list {
            required int32 element;
        } } } }
    }";
    let (mut bytes, schema) = (Vec::new(), Arc::new(parse_message_type(schema).unwrap()));
    let mut file = SerializedFileWriter::new(&mut bytes, schema, Arc::default()).unwrap();
    let mut group = file.next_row_group().unwrap();
    add_column::<ByteArrayType>(&mut group, vec![Some("f3 e5 g4".into()), Some("d4".into())]);
    for (values, definitions, repetitions) in [
        (&[-50, -60][..], [4, 4, 3, 0], [0, 1, 1, 0]),
        (&[-1], [3, 3, 4, 0], [0, 1, 1, 0]),
        (&[1, 2, 3], [3, 3, 3, 1], [0, 1, 2, 0]),
    ] {
        let mut column = group.next_column().unwrap().unwrap();
        column.typed::<Int32Type>().write_batch(values, Some(&definitions), Some(&repetitions)).unwrap();
        column.close().unwrap();
    }
    group.close().unwrap();
    file.close().unwrap();
    let moves = run("convert --format csv --rows moves --columns eval_cp,eval_mate,tag:grid", bytes);
    assert_eq!(moves.column("eval_cp"), ["-50", "-60", "", ""], "{}", moves.err);
    assert_eq!(moves.column("eval_mate"), ["", "", "-1", ""]);
    assert_eq!(moves.column("tag:grid")[2..], ["[[1],[2,3]]", ""]);
}

#[test]
fn a_game_table_keeps_its_timestamps_and_tells_of_broken_games() {
    let games = "[UTCDate \"2024.03.09\"]\n[UTCTime \"14:30:05\"]\n\n1. e4 e5 2. Ke3 Nf6 1-0\n";
    let folder = folder(&[("in.pgn", games.as_bytes())]);
    let run = |command: &str| run_in(folder.path(), command, "");
    for table in ["games.parquet", "games.csv"] {
        run(&format!("convert in.pgn --columns default,timestamp -o {table}"));
        let read_back = run(&format!("convert {table} --format csv --columns timestamp"));
        assert_eq!(read_back.column("timestamp"), ["2024-03-09T14:30:05Z"]);
        assert!(read_back.err.contains("its game was broken"), "{}", read_back.err);
    }
}
