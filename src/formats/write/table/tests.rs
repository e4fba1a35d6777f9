//! The move table, which is made by column, must be what going through the plies cell by cell gives.

use std::fmt::Write;

use fastrand::Rng;

use super::*;
use crate::{
    Options, Ply,
    notation::score::Score,
    read_games,
    rules::{Ending, random_lines},
};

/// Random games. Some have no annotations, some only clocks, and some every kind, with text that needs escaping.
pub fn random_games(seed: u64, count: usize) -> Vec<Game> {
    const NOTES: [&str; 12] = [
        "",
        "{}",
        "$1",
        "$3 $140 {one} {two}",
        "{[%eval -0.31] [%clk 0:01:02.5]}",
        "{[%eval #3] [%clk 1:30:00]}",
        "{+12.31/18 0.125s}",
        "{d=9, n=1234567, wv=0.40}",
        "{=1+1}",
        "{a, \"b\"\\\tc\nd}",
        "{½–½}",
        "{A comment that is longer than any fixed copy, so that it has to be copied by its length, as are few others}",
    ];
    let mut random = Rng::with_seed(seed);
    let mut pgn = String::new();
    for (mut position, moves) in random_lines(seed, count) {
        let white = random.choice(["", "Alpha", "Beta, \\\"B\\\"", "-Gamma", NOTES[11]]).unwrap();
        let date = format!("20{}.03.09", random.u8(10..30));
        writeln!(pgn, "[White \"{white}\"]\n[Date \"{date}\"]\n[TimeControl \"180+2\"]\n[FEN \"{position}\"]\n")
            .unwrap();
        pgn.insert_str(pgn.len() - 1, &format!("[UTCDate \"{date}\"]\n[UTCTime \"12:00:00\"]\n"));
        let style = random.usize(..=NOTES.len() + 3);
        for mv in moves {
            let clock = format!("{{[%clk 0:0{}:{:02}]}}", random.u8(..4), random.u8(..60));
            let note = NOTES.get(..=style).map_or(&*clock, |notes| random.choice(notes).unwrap());
            write!(pgn, "{} {note} ", position.san(mv)).unwrap();
            position.apply(mv);
        }
        pgn.push_str("*\n\n");
    }
    read_games(&pgn, &Options::default())
}

pub fn table(rows: Rows, names: &str) -> TableWriter {
    let names: Vec<String> = names.split(',').map(String::from).collect();
    TableWriter { columns: choose(&names, rows, false).unwrap(), rows }
}

/// Gives `sink` the rows of `game`, with each move's cells taken from its [`Ply`].
pub fn write_plainly(table: &TableWriter, game: &Game, sink: &mut impl RowSink) {
    let plies = if table.rows == Rows::Games { vec![None] } else { game.plies().map(Some).collect() };
    for ply in plies {
        for (index, column) in table.columns.iter().enumerate() {
            match column.game_cell(game, None, &mut Vec::new()) {
                Some(value) => sink.cell(index, value),
                None => sink.cell(index, move_cell(&column.name, game, ply.as_ref().unwrap(), &mut String::new())),
            }
        }
        sink.end_row();
    }
}

fn move_cell<'a>(name: &str, game: &Game, ply: &Ply<'_>, text: &'a mut String) -> Value<'a> {
    let data = || crate::game::comment_data::read(game)[ply.number() - 1];
    let words: Vec<String> = match name {
        "ply" => return Value::integer(Some(ply.number())),
        "check" => return Value::Boolean(ply.after().is_check()),
        "capture" => return Value::Boolean(ply.before().captured_by(ply.mv()).is_some()),
        "material" => return Value::integer(Some(ply.after().material())),
        "ending" => return Value::text(ply.ending().map(Ending::code)),
        "clock" => return Value::float(ply.clock()),
        "time_spent" => return Value::float(ply.time_spent()),
        "eval_cp" => return Value::integer(ply.score().and_then(Score::centipawns)),
        "eval_mate" => return Value::integer(ply.score().and_then(Score::mate)),
        "depth" => return Value::integer(data().depth),
        "nodes" => return Value::integer(data().nodes),
        "side" => vec![ply.before().turn().name().to_owned()],
        "san" => vec![ply.san()],
        "uci" => vec![ply.uci()],
        "fen" => vec![ply.after().fen()],
        "nags" => ply.nags().map(|nag| nag.to_string()).collect(),
        "comment" => ply.comments().map(String::from).collect(),
        _ => unreachable!("the tests ask for no column {name}"),
    };
    *text = words.join(" ");
    Value::text((!words.is_empty()).then_some(text))
}

#[test]
fn templates_give_the_rows_that_cells_give() {
    let games = random_games(4, 40);
    assert!(games.iter().all(Game::is_valid));
    let mut scratch = Scratch::default();
    for names in ["default", "white,nodes,fen,final_fen,comment", "comment", "clock", "white", "ending", "san"] {
        let table = table(Rows::Moves, names);
        let (mut quick, mut plain) = (Vec::new(), Vec::new());
        let keys = &JsonRows::keys(table.names());
        for game in &games {
            for (delimiter, guards_cells) in [(b',', true), (b'\t', false)] {
                let quoter = &CsvRows::dialect(delimiter);
                let syntax = CsvSyntax { quoter, guards_cells, has_one_column: table.columns.len() == 1 };
                table.write_text(game, None, &syntax, &mut scratch, &mut quick);
                write_plainly(&table, game, &mut CsvRows::new(&mut plain, quoter, guards_cells));
            }
            table.write_text(game, None, &JsonSyntax { keys, terminator: "\n" }, &mut scratch, &mut quick);
            write_plainly(&table, game, &mut JsonRows { out: &mut plain, keys, terminator: "\n" });
        }
        let (quick, plain) = (String::from_utf8(quick).unwrap(), String::from_utf8(plain).unwrap());
        quick.split('\n').zip(plain.split('\n')).for_each(|(quick, plain)| assert_eq!(quick, plain, "{names}"));
        assert_eq!(quick.len(), plain.len());
    }
}
