//! What the columns hold once a game's colours are swapped and its board is turned over.

use crate::{notation::Outcome, rules::Position};

/// How a column's cell changes.
pub enum Mirror {
    Same,
    Negated,
    Mapped(fn(&str) -> String),
}

/// The name of the other side's column or tag, such as `black_elo` for `white_elo`. Any other name is its own twin.
pub fn twin_name(name: &str) -> String {
    let (prefix, rest) = name.split_at(if name.starts_with("tag:") { "tag:".len() } else { 0 });
    match rest.split_at_checked("white".len()) {
        Some((side, rest)) if side.eq_ignore_ascii_case("white") => format!("{prefix}Black{rest}"),
        Some((side, rest)) if side.eq_ignore_ascii_case("black") => format!("{prefix}White{rest}"),
        _ => name.to_owned(),
    }
}

pub fn of_column(name: &str) -> Mirror {
    match name.to_ascii_lowercase().as_str() {
        "material" | "eval_cp" | "eval_mate" => Mirror::Negated,
        "result" | "tag:result" => Mirror::Mapped(result),
        "side" => Mirror::Mapped(|side| if side == "white" { "black" } else { "white" }.to_owned()),
        "san" | "uci" | "from" | "to" => Mirror::Mapped(turned_ranks),
        "fen" | "fen_before" | "start_fen" | "final_fen" => Mirror::Mapped(fen),
        _ => Mirror::Same,
    }
}

fn result(text: &str) -> String {
    Outcome::from_tag(text).map_or(text, |result| result.mirrored().as_str()).to_owned()
}

/// In a move, every digit from 1 to 8 is a rank.
fn turned_ranks(moves: &str) -> String {
    moves.chars().map(|c| if matches!(c, '1'..='8') { char::from(b'1' + b'8' - c as u8) } else { c }).collect()
}

fn fen(text: &str) -> String {
    Position::from_fen(text).map_or_else(|_| text.to_owned(), |position| position.mirrored().fen())
}
