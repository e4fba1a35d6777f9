//! The motifs of a line that ends in checkmate.

use super::{Combination, Motif, Placed, Tactic, safety::attackers};
use crate::rules::{Bitboard, Role, attacks};

pub fn find(line: &Combination) -> Vec<Tactic> {
    let (end, defender) = (line.end(), !line.attacker());
    if line.steps.len().is_multiple_of(2) || !end.is_checkmate() {
        return Vec::new();
    }
    let (board, king) = (end.board(), Placed::king(end, defender));
    let (neighbours, checkers, back_rank) =
        (attacks::king(king.square), end.checkers().0, Bitboard::rank(defender.back_rank()));
    let is_walled_in = |squares: Bitboard| (squares & !board.side(defender)).is_empty();
    let front = neighbours & !back_rank;
    let pattern = if (checkers & board.all(Role::Knight)).any() && is_walled_in(neighbours) {
        Some(Motif::SmotheredMate)
    } else {
        // If the pieces in front are attacked as well, the mate owes more to that attack than to the back rank.
        let is_only_wall =
            is_walled_in(front) && front.into_iter().all(|square| attackers(end, square, !defender).is_empty());
        (back_rank.contains(king.square) && (checkers & back_rank).any() && is_only_wall).then_some(Motif::BackRankMate)
    };
    let motifs = [Motif::Mate, Motif::mate_in(line.steps.len().div_ceil(2))].into_iter().chain(pattern);
    motifs.map(|motif| Tactic::new(motif, line.steps.len() - 1, [king])).collect()
}
