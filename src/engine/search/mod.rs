//! The built-in engine's search. This file deals with the *root*, which is the position that a move is wanted for.
//!
//! It uses *iterative deepening*: it searches one ply deep, then two, and so on until a limit is reached. So it always
//! has an answer, and each depth fills the tables that order the moves of the next.
//!
//! Scores are in the evaluator's units, which are near centipawns, from the side of the player to move. A search looks
//! for a score inside a *window*: the mover is already sure of `alpha` by another line, and the opponent can already hold
//! the mover to `beta`. The *principal variation* (PV) is the line that both sides are expected to play.

mod alpha_beta;
mod control;
mod node;
mod pruning;
mod quiescence;
mod singular;

use std::{collections::TryReserveError, sync::Arc, time::Instant};

pub use control::SearchControl;
use node::SearchNode;

use super::{
    Analyser, Analysis, EngineError, Limit, PrincipalVariation, Query,
    eval::{Evaluator, NetworkEvaluator},
    ordering::{HistoryTables, is_quiet},
    transposition::TranspositionTable,
};
use crate::{
    notation::score::Score,
    rules::{Move, Position},
};

/// The score for giving mate at the root. A mate `n` plies later scores `MATE - n`, so that a sooner one is preferred.
const MATE: i32 = 31_000;
/// No line is followed further than this many plies from the root.
const MAX_PLY: usize = 100;
/// Scores from here up are mates.
const MATE_THRESHOLD: i32 = MATE - MAX_PLY as i32 - 1;
/// The value of [`Searcher::next_check`] while the limits are not enforced.
const NEVER: u64 = u64::MAX;

/// What the search keeps for one ply of the line that it is in.
#[derive(Clone, Default)]
struct StackFrame {
    /// The principal variation from here.
    pv: Vec<Move>,
    /// The quiet move that last caused a cutoff at this ply.
    killer: Option<Move>,
    /// The evaluation without any search, or `None` in check, where it means little.
    static_eval: Option<i32>,
    /// The `move_index` of the move that led here, or `None` after a null move.
    previous_move: Option<usize>,
    /// The move that is left out, while the search tests whether it is singular.
    excluded: Option<Move>,
}

/// The built-in engine, with the tables that it keeps between searches.
pub struct Searcher {
    tt: TranspositionTable,
    history: HistoryTables,
    evaluator: Box<dyn Evaluator>,
    /// Indexed by the ply, counted from the root.
    frames: Vec<StackFrame>,
    /// For finding repetitions: the keys of the game's positions and then of the searched line, up to the position
    /// before the current one.
    keys: Vec<u64>,
    /// How many positions this search has visited.
    nodes: u64,
    /// The node count at which the limits are next looked at. Reading the clock at every node would be slow.
    next_check: u64,
    limit: Limit,
    started: Instant,
    /// Once this is set the search unwinds, and the scores that it returns mean nothing.
    is_stopped: bool,
    pub control: Arc<SearchControl>,
}

impl Searcher {
    pub fn new(table_bytes: usize) -> Searcher {
        Searcher {
            tt: TranspositionTable::new(table_bytes),
            history: HistoryTables::new(),
            evaluator: Box::new(NetworkEvaluator::new()),
            frames: vec![StackFrame::default(); MAX_PLY + 2],
            keys: Vec::new(),
            nodes: 0,
            next_check: 0,
            limit: Limit::default(),
            started: Instant::now(),
            is_stopped: false,
            control: Arc::default(),
        }
    }

    /// A searcher whose transposition table is no larger than `limit` can fill, which keeps it in the cache.
    pub fn for_limit(limit: Limit) -> Searcher {
        Searcher::new(limit.nodes.map_or(u64::MAX, |nodes| nodes.saturating_mul(24)).clamp(1 << 16, 32 << 20) as usize)
    }

    /// Resizes and empties the transposition table. After an error it has one slot.
    pub fn resize_table(&mut self, bytes: usize) -> Result<(), TryReserveError> {
        self.tt.resize(bytes)
    }

    /// Clears all that earlier searches have learnt.
    pub fn forget(&mut self) {
        self.tt.clear();
        self.history.clear();
    }

    /// Counts a visited position, and now and then stops the search if a limit has been reached.
    #[inline]
    fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.next_check {
            let most = self.limit.nodes.unwrap_or(u64::MAX);
            self.next_check = most.min(self.nodes + 1024);
            let is_late = self.control.is_past(self.limit.time, self.started);
            self.is_stopped = self.nodes >= most || is_late || self.control.is_stopped();
        }
    }

    /// Searches by iterative deepening. It considers `only` the given first moves, or all if that is empty. After each
    /// depth it calls `go_on` with the result so far, and stops if that returns false.
    pub fn search(&mut self, query: Query<'_>, only: &[Move], mut go_on: impl FnMut(&Analysis) -> bool) -> Analysis {
        let (mut position, recent) = query.recent();
        self.keys.clear();
        for &mv in recent {
            self.keys.push(position.key());
            position.apply(mv);
        }
        for frame in &mut self.frames {
            frame.killer = None;
            frame.static_eval = None;
            frame.previous_move = Some(0);
        }
        self.nodes = 0;
        // The limits do not apply to the first depth, so that every move gets a score.
        self.next_check = NEVER;
        self.limit = query.limit;
        self.started = Instant::now();
        self.is_stopped = false;
        let root = |mv| RootMove { score: -MATE, depth: 0, pv: vec![mv] };
        let mut roots: Vec<RootMove> =
            position.move_list().into_iter().filter(|mv| only.is_empty() || only.contains(mv)).map(root).collect();
        let wanted = query.lines.min(roots.len());
        let report = |searcher: &Searcher, roots: &[RootMove]| Analysis {
            variations: roots[..wanted].iter().map(|root| root.variation(&*searcher.evaluator)).collect(),
            nodes: searcher.nodes,
        };
        for depth in 1..=query.limit.depth.unwrap_or(u32::MAX).clamp(1, MAX_PLY as u32 - 30) {
            // For several lines (MultiPV), find the best move, then the best of the rest, and so on.
            for rank in 0..wanted {
                self.aspiration_search(&position, &mut roots[rank..], depth);
            }
            roots[..wanted].sort_by_key(|root| -root.score);
            roots[..wanted].iter_mut().for_each(|root| self.lengthen(&position, root));
            // Well past the depth of a mate, looking further finds no shorter one.
            let is_settled = roots[..wanted].iter().all(|root| depth as i32 > 2 * (MATE - root.score.abs()) + 6);
            if self.is_stopped || !go_on(&report(self, &roots)) || is_settled {
                break;
            }
            self.next_check = self.nodes;
        }
        report(self, &roots)
    }

    /// Continues a line that a cutoff has ended early with the moves in the table, since explaining a move takes its line.
    fn lengthen(&self, position: &Position, root: &mut RootMove) {
        let mut end = position.after_all(&root.pv);
        while root.score != 0
            && root.pv.len() < root.depth as usize
            && let Some(mv) = self.tt.get(end.key()).and_then(|entry| entry.best_move).filter(|&mv| end.is_legal(mv))
        {
            root.pv.push(mv);
            end.apply(mv);
        }
    }

    /// Brings the best of `roots` to the front, using an *aspiration window*: a narrow one around the last score,
    /// which prunes more. This is sound because a score outside the window is searched again with a wider one.
    fn aspiration_search(&mut self, position: &Position, roots: &mut [RootMove], depth: u32) {
        let mut margin = if depth < 4 { 2 * MATE } else { 20 };
        let (mut alpha, mut beta) = (roots[0].score - margin, roots[0].score + margin);
        while !self.is_stopped {
            let score = self.search_root(position, roots, depth, alpha.max(-MATE), beta.min(MATE));
            margin *= 3;
            match score {
                _ if score <= alpha => alpha = score - margin,
                _ if score >= beta => beta = score + margin,
                _ => break,
            }
        }
    }

    /// Searches `roots` in order and returns the best score. Each move that raises `alpha` goes to the front.
    fn search_root(
        &mut self,
        position: &Position,
        roots: &mut [RootMove],
        depth: u32,
        mut alpha: i32,
        beta: i32,
    ) -> i32 {
        let mut best = -MATE;
        for index in 0..roots.len() {
            let mv = roots[index].pv[0];
            let after = position.after(mv);
            // A late move reduction, milder than the one below the root.
            let reduction = i32::from(depth > 3 && index > 3 && is_quiet(position, mv) && !after.is_check());
            let node = SearchNode { depth: depth as i32 - 1, ply: 0, alpha, beta, expects_cutoff: false };
            let score = self.principal_variation_search(position, mv, &after, node, index == 0, reduction);
            if self.is_stopped {
                break;
            }
            best = best.max(score);
            if score > alpha {
                // A cutoff leaves no whole line, so the move keeps its last one in case the search is stopped now.
                let keeps_line =
                    score >= beta && roots[index].pv.len() > self.frames[1].pv.len() && score < MATE_THRESHOLD;
                let pv = if keeps_line { roots[index].pv.clone() } else { [&[mv], &self.frames[1].pv[..]].concat() };
                roots[index] = RootMove { score, depth, pv };
                roots[..=index].rotate_right(1);
                alpha = score;
            }
            if score >= beta {
                break;
            }
        }
        best
    }
}

/// A legal move at the root, with the result of the last search in which it was the best so far.
struct RootMove {
    score: i32,
    depth: u32,
    /// The principal variation, which starts with the move itself.
    pv: Vec<Move>,
}

impl RootMove {
    fn variation(&self, evaluator: &dyn Evaluator) -> PrincipalVariation {
        let score = match self.score.abs() {
            MATE_THRESHOLD.. => Score::Mate(self.score.signum() * ((MATE - self.score.abs() + 1) / 2)),
            _ => Score::Centipawns(evaluator.to_centipawns(self.score)),
        };
        PrincipalVariation { score, depth: self.depth, moves: self.pv.clone() }
    }
}

impl Analyser for Searcher {
    /// Starts afresh, so that the result does not depend on which positions this engine had before.
    fn analyse(&mut self, query: Query<'_>) -> Result<Analysis, EngineError> {
        self.forget();
        self.analyse_further(query)
    }

    fn analyse_further(&mut self, query: Query<'_>) -> Result<Analysis, EngineError> {
        Ok(self.search(query, &[], |_| true))
    }
}
