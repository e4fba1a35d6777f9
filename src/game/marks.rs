//! Checking a move's `+`, `#` and `x` against the board.

use crate::{
    notation::san::{Mark, San},
    rules::{Move, Position},
};

/// What `written`, which stands for `mv`, claims that is not so.
pub fn false_claim(written: San, before: &Position, mv: Move) -> Option<String> {
    if written.mark == Mark::None && !written.claims_capture() {
        return None;
    }
    let (captured, after) = (before.captured_by(mv).is_some(), before.after(mv));
    let king = match written.mark {
        Mark::Check if !after.is_check() => Some("is marked as check, but gives none"),
        Mark::Mate if !after.is_check() => Some("is marked as mate, but does not even give check"),
        Mark::Mate if !after.is_checkmate() => Some("is marked as mate, but is only a check"),
        _ => None,
    };
    let capture = (written.claims_capture() && !captured).then_some("is marked as a capture, but takes nothing");
    let claims: Vec<&str> = capture.into_iter().chain(king).collect();
    (!claims.is_empty()).then(|| claims.join(", and "))
}
