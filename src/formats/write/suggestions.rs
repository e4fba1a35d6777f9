//! Writing the engine's best moves for a game's positions, as the rows of a table or as text for a terminal.

use super::table::{RowSink, Value};
use crate::{
    analysis::suggest::{Choice, Suggested, id},
    formats::cells::printable,
    game::{Game, move_label},
    notation::score::Score,
    rules::{Color, Position},
};

/// The names of the cells that [`rows`] gives, in order.
#[rustfmt::skip]
pub const COLUMNS: [&str; 15] = [
    "file", "game", "ply", "rank", "fen", "id", "best_san", "best_uci", "eval_cp", "eval_mate", "depth", "nodes", "pv",
    "reason", "solved",
];

/// The score of `choice` from White's side. The engine gives it from the mover's.
fn white_score(position: &Position, choice: &Choice) -> Score {
    choice.variation.score.flipped_if(position.turn() == Color::Black)
}

/// Gives `sink` a row for each choice in each position. A position where the game is over has one row, with no move.
pub fn rows(game: &Game, all: &[Suggested], sink: &mut impl RowSink) {
    let id = id(game);
    for Suggested { ply, position, ending, choices } in all {
        let fen = position.fen();
        for (rank, choice) in (1..).zip(choices.iter().map(Some).chain(ending.map(|_| None))) {
            let line = choice.map(|choice| &choice.variation.moves);
            let score = choice.map(|choice| white_score(position, choice));
            let (san, uci) = (line.map(|line| position.san(line[0])), line.map(|line| position.uci(line[0])));
            let pv = line.map(|line| {
                position
                    .numbered_line(line)
                    .split(' ')
                    .filter(|word| !word.ends_with('.'))
                    .collect::<Vec<_>>()
                    .join(" ")
            });
            sink.row([
                Value::text(game.file()),
                Value::integer(Some(game.number())),
                Value::integer(Some(*ply)),
                Value::Integer(rank),
                Value::Text(&fen),
                Value::text(id.as_deref()),
                Value::text(san.as_deref()),
                Value::text(uci.as_deref()),
                Value::integer(score.and_then(Score::centipawns)),
                Value::integer(score.and_then(Score::mate)),
                Value::integer(choice.map(|choice| choice.variation.depth)),
                Value::integer(choice.map(|choice| choice.nodes)),
                Value::text(pv.as_deref()),
                Value::text(choice.map(|choice| choice.reason.as_str())),
                choice.and_then(|choice| choice.solves).map_or(Value::Null, Value::Boolean),
            ]);
        }
    }
}

/// A heading, and a line for each choice with its score, its reason and the moves that would follow. For a game, each
/// position's first line starts with the move that was played.
pub fn text(game: &Game, all: &[Suggested]) -> String {
    let mut lines = Vec::new();
    let played: Vec<_> = game.moves().collect();
    match all {
        [] => return String::new(),
        [only] if played.is_empty() => {
            lines.push(format!("{}{}", id(game).map_or(String::new(), |id| printable(&id) + "  "), only.position))
        }
        _ => {
            let [white, black] = ["White", "Black"].map(|tag| printable(game.tag(tag).unwrap_or("?")));
            lines.push(format!("Game {}: {white} – {black}", game.number()));
        }
    }
    let width = if played.is_empty() { 0 } else { 15 };
    for Suggested { ply, position, ending, choices } in all {
        let mut played =
            played.get(*ply).map_or(String::new(), |&mv| format!("{} {}", move_label(position), position.san(mv)));
        lines.extend(ending.map(|ending| format!("  {played:width$}The game is over: {ending}")));
        for choice in choices {
            let score = match white_score(position, choice) {
                score @ Score::Centipawns(1..) => format!("+{score}"),
                score => score.to_string(),
            };
            let line = &choice.variation.moves;
            let verdict = choice.solves.map_or("", |solves| if solves { "  solved" } else { "  NOT SOLVED" });
            // Only the position's first choice shows the move that was played.
            let played = std::mem::take(&mut played);
            let san = position.san(line[0]);
            let follows = position.numbered_line(&line[..line.len().min(6)]);
            lines.push(format!("  {played:width$}{san:7} {score:>6}  {} ({follows}){verdict}", choice.reason));
        }
    }
    lines.join("\n") + "\n"
}
