//! Spending a review's time where it counts: a quick pass over the game, and then a deeper look wherever a mark is in
//! doubt.
//!
//! Here a ply is an index: `positions[ply]` is the position before `moves[ply]`. Neighbouring positions are searched from
//! the last to the first, in one series. So the search of each knows how the move that was played has turned out.

use super::scored::{ScoredPosition, judge_by_scores};
use crate::{
    analysis::judge::win_percent,
    engine::{Engine, EngineError, Limit, Query},
    rules::{Color, Move, Position},
};

/// The most positions in one series. Only different series can run side by side.
const LONGEST_SERIES: usize = 10;
/// A move gets the deeper look if the quick one says that it loses so many points of winning chances in 100. Below that
/// no mark is likely, and above it the blunder is plain.
const LEAST_DOUBTFUL_DROP: f64 = 3.5;
const MOST_DOUBTFUL_DROP: f64 = 25.0;
/// A move that still loses this much after the deeper look would keep a mark anyway.
const CONFIRMED_DROP: f64 = 9.0;

pub struct Passes<'a> {
    pub engine: &'a Engine,
    pub start: &'a Position,
    pub moves: &'a [Move],
    pub positions: &'a mut [ScoredPosition],
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl Passes<'_> {
    /// Searches the positions at `plies`, which must be in order, for the best `lines` moves with the engine's own limit.
    pub fn search(&mut self, mut plies: Vec<usize>, lines: usize) -> Result<(), EngineError> {
        plies.retain(|&ply| !self.positions[ply].is_finished);
        let analyses = self.engine.analyse_plies(self.start, self.moves, &plies, lines, self.is_cancelled)?;
        plies.into_iter().zip(analyses).for_each(|(ply, analysis)| self.positions[ply].learn(analysis));
        Ok(())
    }

    /// Scores the positions at `plies` with no deeper look.
    pub fn glance(&mut self, plies: Vec<usize>) -> Result<(), EngineError> {
        match self.engine.review_limits() {
            Some((quick, _)) => self.search_backwards(plies, quick),
            None => self.search(plies, 1),
        }
    }

    /// Scores the positions at `plies`, in two passes if the engine works so.
    pub fn score(&mut self, plies: Vec<usize>) -> Result<(), EngineError> {
        let Some((quick, deep)) = self.engine.review_limits() else { return self.search(plies, 1) };
        self.search_backwards(plies, quick)?;
        // A deeper score may put the move before or after it in doubt.
        loop {
            let doubtful = (0..self.moves.len()).filter(|&ply| self.is_in_doubt(ply));
            let mut plies: Vec<usize> = doubtful.flat_map(|ply| [ply, ply + 1]).collect();
            plies.retain(|&ply| !std::mem::replace(&mut self.positions[ply].is_deep, true));
            if plies.is_empty() {
                return self.confirm_marks(deep);
            }
            self.search_backwards(plies, deep)?;
        }
    }

    fn search_backwards(&mut self, mut plies: Vec<usize>, limit: Limit) -> Result<(), EngineError> {
        plies.retain(|&ply| !self.positions[ply].is_finished);
        plies.reverse();
        let query = |&ply: &usize| Query { start: self.start, moves: &self.moves[..ply], limit, lines: 1 };
        let runs = plies.chunk_by(|later, earlier| *later == earlier + 1).flat_map(|run| run.chunks(LONGEST_SERIES));
        let series: Vec<Vec<Query<'_>>> = runs.map(|run| run.iter().map(query).collect()).collect();
        let analyses = self.engine.analyse_series(&series, self.is_cancelled)?;
        plies.into_iter().zip(analyses).for_each(|(ply, analysis)| self.positions[ply].learn(analysis));
        Ok(())
    }

    /// How many points of winning chances the move at `ply` gives away.
    fn drop(&self, ply: usize) -> f64 {
        let mover = self.positions[ply].position.turn();
        win_percent(self.positions[ply].score_for(mover)) - win_percent(self.positions[ply + 1].score_for(mover))
    }

    fn is_in_doubt(&self, ply: usize) -> bool {
        let (before, after) = (&self.positions[ply], &self.positions[ply + 1]);
        let may_be_marked = self.drop(ply) >= LEAST_DOUBTFUL_DROP || judge_by_scores(before, after).is_some();
        may_be_marked && self.drop(ply) < MOST_DOUBTFUL_DROP && !(before.is_given && after.is_given)
    }

    /// Looks as deeply at the better move as at the one played, for each mark that is in doubt. The best of many moves
    /// tends to be one that a search overrates, so the score before the move may have to come down.
    fn confirm_marks(&mut self, limit: Limit) -> Result<(), EngineError> {
        let better_line = |ply: usize| {
            let (before, after) = (&self.positions[ply], &self.positions[ply + 1]);
            let better = before.best_move().filter(|&best| best != self.moves[ply] && !before.is_given)?;
            let is_marked = judge_by_scores(before, after).is_some() && self.drop(ply) < CONFIRMED_DROP;
            let line = [&self.moves[..ply], &[better]].concat();
            (is_marked && before.position.after(better).has_legal_move()).then_some((ply, line))
        };
        let lines: Vec<(usize, Vec<Move>)> = (0..self.moves.len()).filter_map(better_line).collect();
        let series =
            Vec::from_iter(lines.iter().map(|(_, moves)| vec![Query { start: self.start, moves, limit, lines: 1 }]));
        for ((ply, _), analysis) in lines.iter().zip(self.engine.analyse_series(&series, self.is_cancelled)?) {
            let mover = self.positions[*ply].position.turn();
            let Some(reply) = analysis.best() else { continue };
            let (better, played) = (reply.score.flipped_if(true), self.positions[ply + 1].score_for(mover));
            let best = if win_percent(better) > win_percent(played) { better } else { played };
            if win_percent(best) < win_percent(self.positions[*ply].score_for(mover)) {
                self.positions[*ply].score = Some(best.flipped_if(mover == Color::Black));
            }
        }
        Ok(())
    }
}
