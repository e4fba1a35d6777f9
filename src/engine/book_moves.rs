//! Putting a book's moves ahead of the engine's own choices. A book has no scores, so each of its moves is searched.

use super::{Analysis, Engine, EngineError, PrincipalVariation, Query};
use crate::{
    notation::score::Score,
    rules::{Move, Position},
};

impl Engine {
    /// Like [`Engine::analyse_plies`], but the moves of the engine's book come first, the heaviest of them first.
    pub(crate) fn choose_moves(
        &self,
        start: &Position,
        moves: &[Move],
        plies: &[usize],
        lines: usize,
        is_cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<Vec<Analysis>, EngineError> {
        let mut analyses = self.analyse_plies(start, moves, plies, lines, is_cancelled)?;
        let Some(book) = self.book() else { return Ok(analyses) };
        for (&ply, analysis) in plies.iter().zip(&mut analyses) {
            let mut variations = Vec::new();
            for (mv, _) in book.moves(&start.after_all(&moves[..ply])).into_iter().take(lines.max(1)) {
                variations.push(match analysis.variations.iter().position(|found| found.first_move() == mv) {
                    Some(index) => analysis.variations.remove(index),
                    None => {
                        let line = [&moves[..ply], &[mv]].concat();
                        self.score_last_move(start, &line, &mut analysis.nodes, is_cancelled)?
                    }
                });
            }
            analysis.variations.splice(..0, variations);
            analysis.variations.truncate(lines.max(1));
        }
        Ok(analyses)
    }

    /// The variation that starts with the last of `moves`. The positions that it takes are added to `nodes`.
    fn score_last_move(
        &self,
        start: &Position,
        moves: &[Move],
        nodes: &mut u64,
        is_cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<PrincipalVariation, EngineError> {
        let (after, last) = (start.after_all(moves), &moves[moves.len() - 1..]);
        let query = Query { start, moves, limit: self.limit(), lines: 1 };
        let replies = if after.has_legal_move() { self.analyse_series(&[vec![query]], is_cancelled)? } else { vec![] };
        *nodes += replies.iter().map(Analysis::nodes).sum::<u64>();
        let Some(reply) = replies.first().and_then(Analysis::best) else {
            let score = if after.is_check() { Score::Mate(1) } else { Score::Centipawns(0) };
            return Ok(PrincipalVariation { score, depth: 1, moves: last.to_vec() });
        };
        let score = match -reply.score {
            // The move itself is one of those that it takes to mate.
            Score::Mate(moves @ 1..) => Score::Mate(moves.saturating_add(1)),
            score => score,
        };
        Ok(PrincipalVariation { score, depth: reply.depth + 1, moves: [last, &reply.moves].concat() })
    }
}
