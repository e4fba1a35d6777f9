//! The columns that are made from an engine's review.

use super::{
    CellSource,
    CellType::{Float, Text},
    Column, Value, column,
    value::plain,
};
use crate::analysis::{MoveReview, motifs};

/// The columns that an engine's review adds to the game table.
pub static OF_GAMES: &[Column] = &[
    column("white_accuracy", Float, CellSource::GameReview(|review| Value::float(review.accuracy[0]))),
    column("black_accuracy", Float, CellSource::GameReview(|review| Value::float(review.accuracy[1]))),
    column("white_acpl", Float, CellSource::GameReview(|review| Value::float(review.acpl[0]))),
    column("black_acpl", Float, CellSource::GameReview(|review| Value::float(review.acpl[1]))),
];

/// The columns that an engine's review adds to the move table.
pub static OF_MOVES: &[Column] = &[
    column("best_san", Text, CellSource::MoveReview(|review| Value::text(review.best.as_ref().map(|best| &*best.san)))),
    column("best_uci", Text, CellSource::MoveReview(|review| Value::text(review.best.as_ref().map(|best| &*best.uci)))),
    column(
        "judgement",
        Text,
        CellSource::MoveReview(|review| plain(review.judgement.map(|judgement| judgement.name()))),
    ),
    column("accuracy", Float, CellSource::MoveReview(|review| Value::Float(rounded_accuracy(review.accuracy)))),
    column("reason", Text, CellSource::MoveReview(|review| Value::text(review.reason()))),
];

/// The columns of a review that are given only when they are named.
pub static EXTRA_OF_MOVES: &[Column] = &[column("motifs", Text, CellSource::MoveReviewText(motif_names))];

fn motif_names(review: &MoveReview) -> Option<String> {
    Some(motifs::names(review.motifs())).filter(|names| !names.is_empty())
}

pub fn rounded_accuracy(accuracy: f64) -> f64 {
    (accuracy * 100.0).round() / 100.0
}
