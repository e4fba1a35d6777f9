//! The static evaluation: a position's score without any search.
//!
//! It comes from a small neural network, which [`network`] describes, and which `engine/train/` has trained on positions
//! that Stockfish labelled. All of it is integer arithmetic, so results are the same on every machine.

mod accumulator;
mod calibration;
mod endgames;
pub mod network;

pub use accumulator::NetworkEvaluator;

use crate::rules::Position;

/// What the search asks for the worth of a position.
pub trait Evaluator: Send {
    /// The score for the side to move, in the search's own units. It must depend only on `position`, though an evaluator
    /// may keep whatever makes the next answer quicker.
    fn evaluate(&mut self, position: &Position) -> i32;

    /// One of its scores in centipawns, on the scale on which Lichess's formulas for winning chances work.
    fn to_centipawns(&self, score: i32) -> i32;
}
