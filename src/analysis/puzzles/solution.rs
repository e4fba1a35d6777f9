//! Working out a puzzle's solution, with a search for the second-best move at each of the solver's turns.

use crate::{
    analysis::{
        judge::{capped, win_percent},
        motifs::{Combination, Step},
    },
    engine::{Analysis, Engine, EngineError, Limit, Query},
    notation::score::Score,
    rules::{Move, Position},
};

/// The solution must win by this many centipawns.
const WINNING_LEAD: i32 = 200;
/// A move is clearly best if the second best leaves so many points of winning chances in 100 less.
const CLEAR_MARGIN: f64 = 25.0;
/// No puzzle asks for more moves than this.
const MOST_MOVES: usize = 6;

pub struct Solver<'a> {
    pub engine: &'a Engine,
    /// The start of the game, so that repetitions are seen.
    pub start: &'a Position,
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl Solver<'_> {
    /// The one best line after `played`, whose last move is `mistake`. It starts and ends with a move of the solver's.
    pub fn solution(&self, played: &[Move], mistake: &Step) -> Result<Option<Vec<Move>>, EngineError> {
        let (limit, mut moves) = (self.engine.limit(), played.to_vec());
        // Most mistakes have several answers, which a shorter search shows.
        if mistake.after.move_list().len() < 2 || !is_clear(&self.search(&moves, limit, 2)?, 0.6 * CLEAR_MARGIN) {
            return Ok(None);
        }
        let mut is_mate = false;
        let mut solved = played.len();
        for turn in 0..MOST_MOVES {
            let analysis = self.search(&moves, limit.quadrupled(), 2)?;
            let Some(best) = analysis.best() else { break };
            is_mate |= turn == 0 && matches!(best.score, Score::Mate(1..));
            // Any mate in one ends a puzzle, but it cannot be all of one if there are several.
            if !is_clear(&analysis, CLEAR_MARGIN) && (turn == 0 || best.score != Score::Mate(1)) {
                break;
            }
            moves.push(best.moves[0]);
            // A puzzle does not end on a move that the solver has no choice about.
            if analysis.variations.len() > 1 || best.score == Score::Mate(1) {
                solved = moves.len();
            }
            let reply = match best.moves.get(1) {
                Some(&reply) => Some(reply),
                None => self.search(&moves, limit, 1)?.best().map(|reply| reply.moves[0]),
            };
            let Some(reply) = reply else { break };
            moves.push(reply);
        }
        let line = Combination::against(mistake.clone(), &moves[played.len()..solved]);
        let is_complete = if is_mate { line.end().is_checkmate() } else { is_worth_solving(&line) };
        Ok(is_complete.then(|| line.moves()))
    }

    /// The best `lines` moves after `moves`, or none if the game is over.
    fn search(&self, moves: &[Move], limit: Limit, lines: usize) -> Result<Analysis, EngineError> {
        let query = Query { start: self.start, moves, limit, lines };
        if !query.position().has_legal_move() {
            return Ok(Analysis::default());
        }
        Ok(self.engine.analyse_series(&[vec![query]], self.is_cancelled)?.pop().unwrap_or_default())
    }
}

/// Whether the best move wins, and the second best is worse by `margin`.
fn is_clear(analysis: &Analysis, margin: f64) -> bool {
    match &analysis.variations[..] {
        [best, second, ..] => match (best.score, second.score) {
            // A short mate stands out from any way of winning that is no mate.
            (Score::Mate(1..=2), Score::Centipawns(_)) => true,
            (Score::Mate(1), Score::Mate(2..)) => true,
            _ => capped(best.score) >= WINNING_LEAD && win_percent(best.score) - win_percent(second.score) >= margin,
        },
        only => !only.is_empty(),
    }
}

/// A single move is a puzzle only if it takes a piece for nothing, and not if it just completes a trade.
fn is_worth_solving(line: &Combination) -> bool {
    match (&line.steps[..], &line.previous) {
        ([only], Some(mistake)) => {
            line.lead(&line.start) + only.before.exchange(only.mv) >= line.lead(&mistake.before) + 3
        }
        (steps, _) => !steps.is_empty(),
    }
}
