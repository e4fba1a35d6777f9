//! The quiescence search, which takes over where the main search runs out of depth.
//!
//! An evaluation in the middle of an exchange would be wrong by a whole piece. So captures, promotions and answers to
//! check are played out first, until the position is calm. Scores are in centipawns for the side to move.

use super::{MATE, MATE_THRESHOLD, MAX_PLY, NEVER, SearchNode, Searcher};
use crate::{
    engine::ordering::{MovePicker, is_quiet},
    rules::Position,
};

impl Searcher {
    /// The score of `position` once the captures that pay have been made.
    pub(super) fn quiescence(&mut self, position: &Position, node: SearchNode, in_check: bool) -> i32 {
        self.count_node();
        self.frames[node.ply].pv.clear();
        let entry = self.tt.get(position.key());
        if let Some(score) = entry.and_then(|entry| node.tt_cutoff(entry)) {
            return score;
        }
        let static_eval = entry.map_or_else(|| self.evaluator.evaluate(position), |entry| entry.static_eval.into());
        // Only a king that is nearly alone gets stalemated often enough to be worth the test.
        if position.board().side(position.turn()).len() <= 3 && position.is_stalemate() {
            return 0;
        }
        // A board full of queens could take hours to play out, and no limit stops the first depth. Hence these caps.
        if node.ply >= MAX_PLY || node.depth < -8 || self.is_stopped || self.nodes > 200_000 && self.next_check == NEVER
        {
            return static_eval;
        }
        // Stand pat: nobody has to capture, so the mover can settle for the static evaluation, unless in check.
        let mut best_score = if in_check { node.ply as i32 - MATE } else { node.refined(static_eval, entry) };
        let mut best_move = None;
        let mut picker = MovePicker::new();
        if best_score < node.beta {
            picker.fill(position, in_check, entry.and_then(|entry| entry.best_move), None, |_| 0);
        }
        while let Some((mv, is_losing)) = picker.next(position) {
            let alpha = node.alpha.max(best_score);
            // The good captures come first. The other moves matter only as ways out of mate.
            if best_score > -MATE_THRESHOLD && (is_losing || is_quiet(position, mv)) {
                break;
            }
            let after = position.after(mv);
            let gives_check = after.is_check();
            // Delta pruning: a capture is skipped if even its whole gain, with a margin, would not reach `alpha`.
            if !in_check && !gives_check && static_eval + 120 * position.material_change(mv).abs() + 150 <= alpha {
                continue;
            }
            let score = -self.quiescence(&after, node.child(node.depth - 1, alpha, node.beta), gives_check);
            best_score = best_score.max(score);
            if score > alpha {
                best_move = Some(mv);
                self.update_pv(node, mv);
            }
            if score >= node.beta {
                break;
            }
        }
        if !self.is_stopped {
            self.tt.put(position.key(), node.tt_entry(best_score, static_eval, best_move));
        }
        best_score
    }
}
