//! One position's place in the search tree, and how its result goes into and out of the transposition table.

use super::MATE_THRESHOLD;
use crate::{
    engine::transposition::{Bound, TtEntry},
    rules::Move,
};

/// What a position is to be searched for.
#[derive(Clone, Copy)]
pub struct SearchNode {
    /// How many more plies to search. The quiescence search counts on below 0.
    pub depth: i32,
    /// How many plies from the root the position is.
    pub ply: usize,
    /// The score that the mover is already sure of by another line. Only a higher one matters.
    pub alpha: i32,
    /// The score that the opponent can already hold the mover to. Reaching it ends the search here: a *cutoff*.
    pub beta: i32,
    /// Whether this is a *cut node*, where some move should refute the opponent's last.
    pub expects_cutoff: bool,
}

impl SearchNode {
    /// Whether the principal variation may run through here, so that an exact score is needed. Every other node has
    /// a *null window*, with `beta` just above `alpha`, and only asks on which side of it the score lies.
    pub fn is_pv(self) -> bool {
        self.beta - self.alpha > 1
    }

    /// The node after a move. `alpha` and `beta` are from this node's side, and are turned round for the opponent.
    pub fn child(self, depth: i32, alpha: i32, beta: i32) -> SearchNode {
        let expects_cutoff = beta - alpha == 1 && !self.expects_cutoff;
        SearchNode { depth, ply: self.ply + 1, alpha: -beta, beta: -alpha, expects_cutoff }
    }

    /// Converts a mate score for the table (`direction` 1) or back from it (-1). The search counts the distance to
    /// mate from the root, but an entry must count it from its own position, which may be met again at another ply.
    fn shift_mate(self, score: i32, direction: i32) -> i32 {
        if score.abs() >= MATE_THRESHOLD { score + direction * score.signum() * self.ply as i32 } else { score }
    }

    /// The stored score, if it makes searching needless: it comes from a search at least as deep, and is exact or a
    /// bound outside the window. PV nodes are always searched, because the table keeps no line.
    pub fn tt_cutoff(self, entry: TtEntry) -> Option<i32> {
        let score = self.shift_mate(entry.score.into(), -1);
        let is_enough = match entry.bound {
            Bound::Exact => true,
            Bound::Lower => score >= self.beta,
            Bound::Upper => score <= self.alpha,
        };
        (is_enough && i32::from(entry.depth) >= self.depth && !self.is_pv()).then_some(score)
    }

    /// `static_eval`, or the stored score where that is known to be nearer the truth.
    pub fn refined(self, static_eval: i32, entry: Option<TtEntry>) -> i32 {
        match entry.filter(|entry| i32::from(entry.score).abs() < MATE_THRESHOLD).map(|it| (it.bound, it.score.into()))
        {
            Some((Bound::Exact, score)) => score,
            Some((Bound::Lower, score)) => static_eval.max(score),
            Some((Bound::Upper, score)) => static_eval.min(score),
            None => static_eval,
        }
    }

    /// The entry for a search of this node. It has a `best_move` if some move raised `alpha`.
    pub fn tt_entry(self, score: i32, static_eval: i32, best_move: Option<Move>) -> TtEntry {
        let bound = match best_move {
            _ if score >= self.beta => Bound::Lower,
            Some(_) if self.depth > 0 => Bound::Exact,
            // A quiescence score inside the window comes here too, which is safe: an exact score is also a bound.
            _ => Bound::Upper,
        };
        TtEntry {
            best_move,
            score: self.shift_mate(score, 1) as i16,
            static_eval: static_eval as i16,
            depth: self.depth.max(0) as u8,
            bound,
        }
    }
}
