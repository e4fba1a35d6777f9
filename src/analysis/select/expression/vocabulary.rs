//! The words of an expression: which columns it may name, and which texts a column can equal. A wrong one would match
//! nothing without a word, so it is refused with the nearest right one.

use crate::{
    analysis::{
        columns::{Column, Rows},
        stats::Phase,
    },
    notation::{quoted, values::SPEEDS},
    rules::{Bitboard, Ending},
};

/// The column called `name` in an expression about `rows`, or why there is none.
pub fn column(name: &str, rows: Rows) -> Result<Column, String> {
    let offered = || rows.all_columns().chain(Rows::Games.all_columns());
    let is_it = |column: &&Column| column.is_named(name);
    if let Some(column) = Column::of_tag(name).or_else(|| offered().find(is_it).cloned()) {
        return Ok(column);
    }
    if Rows::Moves.all_columns().any(|column| column.is_named(name)) {
        return Err(of_moves_only(name));
    }
    if Rows::ALL.iter().flat_map(|rows| rows.all_review_columns()).any(|column| column.is_named(name)) {
        return Err(format!("{name} comes from an engine's review, which is made only after the games are chosen"));
    }
    let wanted: String = name.chars().take(40).flat_map(char::to_lowercase).collect();
    let distance = |known: &&str| strsim::osa_distance(&wanted, known);
    let nearest = offered().map(|column| &*column.name).chain(["random"]).min_by_key(distance).unwrap_or_default();
    let name = quoted(name);
    Err(format!("there is no column {name}; the nearest is {nearest}. A text needs quotes, and a tag is tag:NAME"))
}

pub fn of_moves_only(name: &str) -> String {
    format!("{name} is about one move, so it belongs in an expression on moves (--at)")
}

/// Why no cell of the column called `name` can equal `text`, if that is so.
pub fn why_impossible(name: &str, text: &str) -> Option<String> {
    let values: Vec<&str> = match name {
        "result" => vec!["1-0", "0-1", "1/2-1/2", "*"],
        "speed" => SPEEDS.into(),
        "ending" => Ending::ALL.map(Ending::code).into(),
        "side" => vec!["white", "black"],
        "phase" => Phase::NAMES.into(),
        "piece" => vec!["K", "Q", "R", "B", "N", "P"],
        "promotion" => vec!["Q", "R", "B", "N"],
        "judgement" => vec!["inaccuracy", "mistake", "blunder"],
        "from" | "to" if Bitboard::ALL.into_iter().all(|square| square.name() != text.as_bytes()) => {
            return Some(format!("{name} is a square, such as \"e4\""));
        }
        _ => return None,
    };
    let list = || values.iter().map(|value| quoted(value)).collect::<Vec<_>>().join(", ");
    (!values.contains(&text)).then(|| format!("{name} is one of {}; \"is null\" tests for none", list()))
}
