//! The alpha-beta search below the root.
//!
//! It is written as *negamax*: every score is from the side of the player to move, so a move's score is minus that of
//! the position after it. [`SearchNode`] explains `alpha`, `beta` and cutoffs. A *quiet* move neither captures nor
//! makes a queen, and *TT* is the transposition table, which caches the results of earlier searches.

use arrayvec::ArrayVec;

use super::{
    MATE, MATE_THRESHOLD, MAX_PLY, SearchNode, Searcher,
    pruning::{is_futile, is_late_move, late_move_reduction, reverse_futility},
    singular::Singularity,
};
use crate::{
    engine::ordering::{self, MovePicker, PreviousMoves},
    rules::{Move, Position},
};

impl Searcher {
    /// The score of `mv`, for which the position `after` it is searched to `node.depth`.
    ///
    /// Principal variation search expects the first move to be the best. So any other gets only a cheap test of whether
    /// it beats `alpha`, with a null window and `reduction` plies less. Nothing is lost, since a move that passes the
    /// test is searched again in full.
    pub(super) fn principal_variation_search(
        &mut self,
        position: &Position,
        mv: Move,
        after: &Position,
        node: SearchNode,
        is_first: bool,
        reduction: i32,
    ) -> i32 {
        let SearchNode { depth, alpha, beta, .. } = node;
        self.keys.push(position.key());
        self.frames[node.ply + 1].previous_move = Some(ordering::move_index(position, mv));
        let mut score = alpha + 1;
        if !is_first {
            score = -self.alpha_beta(after, node.child(depth - reduction, alpha, alpha + 1));
            if score > alpha && reduction > 0 {
                score = -self.alpha_beta(after, node.child(depth, alpha, alpha + 1));
            }
        }
        if is_first || score > alpha && node.is_pv() {
            score = -self.alpha_beta(after, node.child(depth, alpha, beta));
        }
        self.keys.pop();
        score
    }

    /// Whether the position is drawn by repetition, the 50-move rule or lack of material.
    ///
    /// One repetition is enough if both occurrences lie inside the search, since the side that chose to repeat can do
    /// so again. A position from the game itself must stand for the third time.
    fn is_drawn(&self, position: &Position, ply: usize) -> bool {
        let clock = position.halfmove_clock() as usize;
        let key = position.key();
        // A position can recur only 4, 6, 8… plies later, and not across a capture or pawn move.
        let earlier = self.keys.iter().rev().take(clock).enumerate().skip(3).step_by(2);
        let weight: usize =
            earlier.filter(|&(_, &other)| other == key).map(|(back, _)| 1 + usize::from(back + 1 < ply)).sum();
        weight >= 2 || clock >= 100 && !position.is_checkmate() || position.is_insufficient_material()
    }

    /// The score of `position`. If it lies outside the window, it is only a bound on the true score.
    pub(super) fn alpha_beta(&mut self, position: &Position, mut node: SearchNode) -> i32 {
        let ply = node.ply;
        self.frames[ply].pv.clear();
        if self.is_drawn(position, ply) {
            self.count_node();
            return 0;
        }
        // Check extension: a check has few answers and often decides something, so it earns one more ply.
        let in_check = position.is_check();
        node.depth = node.depth.max(0) + i32::from(in_check);
        if node.depth == 0 || ply >= MAX_PLY - 20 {
            return self.quiescence(position, SearchNode { depth: 0, ..node }, in_check);
        }
        self.count_node();

        // Mate distance pruning: no score can be worse than being mated now, or better than mating with the next move.
        node.alpha = node.alpha.max(ply as i32 - MATE);
        node.beta = node.beta.min(MATE - ply as i32 - 1);
        if self.is_stopped || node.alpha >= node.beta {
            return node.alpha;
        }

        // Keys ignore the halfmove clock, so a stored score is not trusted when the 50-move rule is near.
        let entry = self.tt.get(position.key());
        if let Some(score) = entry.and_then(|entry| node.tt_cutoff(entry)).filter(|_| position.halfmove_clock() < 90) {
            return score;
        }

        let static_eval = entry.map_or_else(|| self.evaluator.evaluate(position), |entry| entry.static_eval.into());
        let is_improving =
            !in_check && ply >= 2 && self.frames[ply - 2].static_eval.is_none_or(|earlier| static_eval > earlier);
        self.frames[ply].static_eval = (!in_check).then_some(static_eval);
        self.frames[ply + 1].killer = None;
        if !in_check && !node.is_pv() && node.beta.abs() < MATE_THRESHOLD {
            let estimate = node.refined(static_eval, entry);
            if let Some(score) = reverse_futility(node, estimate, is_improving) {
                return score;
            }
            if let Some(score) = self.null_move(position, node, estimate) {
                return score;
            }
        }

        // Internal iterative reduction: with no TT move the ordering is poor and the search costly. A shallower one
        // is cheap, and leaves a TT move for the next visit.
        let tt_move = entry.and_then(|entry| entry.best_move);
        node.depth -= i32::from(tt_move.is_none() && node.depth >= 5);

        let extension = match entry.map(|entry| self.singularity(position, node, entry, is_improving)) {
            Some(Singularity::Cutoff(score)) => return score,
            Some(Singularity::Extend(plies)) => plies,
            None => 0,
        };
        let (score, best_move) = self.search_moves(position, node, tt_move, extension, is_improving);
        if !self.is_stopped {
            self.tt.put(position.key(), node.tt_entry(score, static_eval, best_move));
        }
        score
    }

    /// Tries the moves in turn until one causes a cutoff. Returns the best score, and its move if it raised `alpha`.
    pub(super) fn search_moves(
        &mut self,
        position: &Position,
        node: SearchNode,
        tt_move: Option<Move>,
        tt_move_extension: i32,
        is_improving: bool,
    ) -> (i32, Option<Move>) {
        let SearchNode { depth, ply, mut alpha, beta, .. } = node;
        let static_eval = self.frames[ply].static_eval;
        let killer = self.frames[ply].killer;
        let previous_moves: PreviousMoves = [ply, ply - 1].map(|ply| self.frames[ply].previous_move.unwrap_or(0));
        let mut picker = MovePicker::new();
        picker.fill(position, true, tt_move, killer, |mv| self.history.score(position, mv, previous_moves));
        if picker.is_empty() {
            let in_check = static_eval.is_none();
            return (if in_check { ply as i32 - MATE } else { 0 }, None);
        }
        let mut best_score = -MATE;
        let mut best_move = None;
        let mut tried = 0;
        let mut failed_quiets = ArrayVec::<Move, 32>::new();
        while let Some((mv, is_losing)) = picker.next(position) {
            if Some(mv) == self.frames[ply].excluded {
                continue;
            }
            let is_quiet = ordering::is_quiet(position, mv);
            let after = position.after(mv);
            let gives_check = after.is_check();
            tried += 1;
            // No move is skipped in check, or until one is known that avoids mate, so a mate is never claimed falsely.
            if let Some(static_eval) =
                static_eval.filter(|_| best_score > -MATE_THRESHOLD && !gives_check && depth <= 9)
            {
                // A late move would be searched less deeply, so it is judged by that depth.
                let reduced = (depth - late_move_reduction(depth, tried)).max(0);
                if is_quiet && (is_late_move(depth, tried, is_improving) || is_futile(reduced, static_eval, alpha)) {
                    picker.drop_quiet_moves(position);
                    continue;
                }
                // Static exchange (SEE) pruning: a sacrifice of more than a pawn for each ply left seldom pays in time.
                let affordable = if is_quiet { reduced * 2 / 3 } else { depth };
                if (is_losing || is_quiet && reduced <= 3) && position.exchange(mv) < -affordable {
                    continue;
                }
            }
            let mut reduction = 0;
            if depth >= 3 && tried > 2 && (is_quiet || is_losing) {
                // A move is reduced less for each sign that it may matter.
                let merit =
                    i32::from(node.is_pv()) + i32::from(gives_check) + i32::from(Some(mv) == killer || is_losing);
                let history = if is_quiet { self.history.score(position, mv, previous_moves) / 8192 } else { 0 };
                // At a cut node an early move should have done the job, so a late one is the less likely to.
                let doubt = i32::from(!is_improving) + i32::from(node.expects_cutoff);
                reduction = (late_move_reduction(depth, tried) + doubt - merit - history).clamp(0, depth - 2);
            }
            let extension = if Some(mv) == tt_move { tt_move_extension } else { 0 };
            // A reduced move is expected to be refuted, so the position after it is always a cut node.
            let shallower = SearchNode {
                depth: depth - 1 + extension,
                alpha,
                expects_cutoff: node.expects_cutoff && reduction == 0,
                ..node
            };
            let score = self.principal_variation_search(position, mv, &after, shallower, tried == 1, reduction);
            if self.is_stopped {
                break;
            }
            best_score = best_score.max(score);
            if score > alpha {
                alpha = score;
                best_move = Some(mv);
                self.update_pv(node, mv);
            }
            if score >= beta {
                // From now on this move is tried sooner, and the quiet moves that failed before it later.
                if is_quiet {
                    let bonus = (250 * depth - 100).min(2000);
                    self.frames[ply].killer = best_move;
                    self.history.update(position, mv, previous_moves, bonus);
                    for &failed in &failed_quiets {
                        self.history.update(position, failed, previous_moves, -bonus);
                    }
                }
                break;
            }
            if is_quiet {
                // Once the list is full, further moves go unpunished.
                let _ = failed_quiets.try_push(mv);
            }
        }
        (best_score, best_move)
    }

    /// Makes this node's principal variation `mv`, followed by the one that was just found after it.
    pub(super) fn update_pv(&mut self, node: SearchNode, mv: Move) {
        if let (true, [own, child, ..]) = (node.is_pv(), &mut self.frames[node.ply..]) {
            own.pv.clear();
            own.pv.push(mv);
            own.pv.extend_from_slice(&child.pv);
        }
    }
}
