//! What the rules say better than the network can learn: who cannot win, how to mate a bare king, and the 50-move rule.

use crate::rules::{Board, Color, Position, Role};

/// No evaluation goes beyond this, which keeps it clear of the scores for mates.
const LARGEST_SCORE: i32 = 12_000;

/// The network's `output` for `position`, with these corrections.
#[inline]
pub fn corrected(position: &Position, output: i32) -> i32 {
    let (board, us) = (position.board(), position.turn());
    let leader = if output > 0 { us } else { !us };
    let lead = pawnless_lead(board, leader, output.abs()).unwrap_or(output.abs());
    // A lead that makes no progress fades, as the 50-move rule nears.
    let lead = lead.min(LARGEST_SCORE) * (256 - position.halfmove_clock().min(100) as i32) / 256;
    if leader == us { lead } else { -lead }
}

/// The size of a `lead` where the leader has no pawns and too little to win with, or the other side has a bare king. It
/// is `None` in every other position.
#[inline]
fn pawnless_lead(board: &Board, leader: Color, lead: i32) -> Option<i32> {
    let (pawns, is_bare) = (board.pieces(leader, Role::Pawn), !board.side(!leader).has_many());
    if pawns.any() && !is_bare {
        return None;
    }
    let piece_value = |color| -> i32 {
        Role::PROMOTIONS.into_iter().map(|role| role.value() * board.pieces(color, role).len() as i32).sum()
    };
    let (ours, theirs) = (piece_value(leader), piece_value(!leader));
    let only_knights = ours == 3 * board.pieces(leader, Role::Knight).len() as i32 && ours <= 6;
    if pawns.is_empty() && (ours - theirs < 4 || only_knights) {
        return Some(lead / if ours < 5 || only_knights { 16 } else { 2 });
    }
    // Mating a bare king means driving it to the edge and walking up to it. The network only knows that it is won.
    let king = board.king(!leader);
    let progress = 20 * (6 - king.centrality()) + 12 * (7 - king.distance(board.king(leader)));
    (is_bare && ours >= 5).then(|| 2500 + 100 * (ours + pawns.len() as i32) + progress + lead / 16)
}
