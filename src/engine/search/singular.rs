//! Singular extensions. A move is *singular* if it is far better than every other. All then hangs on that one move, so
//! it is searched a ply deeper.

use super::{MATE_THRESHOLD, SearchNode, Searcher};
use crate::{
    engine::transposition::{Bound, TtEntry},
    rules::Position,
};

/// What the test says of a node's TT move.
pub enum Singularity {
    /// It is to be searched so many plies deeper, or if negative less deep.
    Extend(i32),
    /// Multi-cut: another move reaches `beta` as well, so one of the two will hold, and this score can be given at once.
    Cutoff(i32),
}

impl Searcher {
    /// Searches the other moves to half the depth, to see whether any comes near the score in `entry`.
    pub(super) fn singularity(
        &mut self,
        position: &Position,
        node: SearchNode,
        entry: TtEntry,
        is_improving: bool,
    ) -> Singularity {
        let tt_score = i32::from(entry.score);
        let is_trusted =
            entry.bound != Bound::Upper && i32::from(entry.depth) >= node.depth - 3 && tt_score.abs() < MATE_THRESHOLD;
        if node.depth < 6 || !is_trusted || entry.best_move.is_none() || node.ply > 40 {
            return Singularity::Extend(0);
        }
        let beta = tt_score - 2 * node.depth;
        self.frames[node.ply].excluded = entry.best_move;
        let test = SearchNode { depth: (node.depth - 1) / 2, alpha: beta - 1, beta, ..node };
        let (score, _) = self.search_moves(position, test, None, 0, is_improving);
        self.frames[node.ply].excluded = None;
        match () {
            _ if score < beta => Singularity::Extend(1),
            _ if beta >= node.beta => Singularity::Cutoff(beta),
            _ => Singularity::Extend(-i32::from(tt_score >= node.beta)),
        }
    }
}
