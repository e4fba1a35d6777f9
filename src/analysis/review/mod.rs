//! Reviewing a game: scoring each position of its main line with an engine, and judging each move by how much the score
//! drops.
//!
//! Scores that the game's comments already give can be reused. The engine then searches only the positions that have
//! none, and those around a bad move.

mod explain;
mod passes;
mod report;
mod scored;

pub use report::{MoveReview, Review};

use self::{
    passes::Passes,
    report::BestLine,
    scored::{ScoredPosition, judge_by_scores, known_scores},
};
use super::judge::{self, to_tenths};
use crate::{
    engine::{Engine, EngineError, PrincipalVariation},
    game::Game,
    notation::score::Score,
    rules::{Color, Move},
};

/// How many plies of a better line are shown.
const SHOWN_PLIES: usize = 8;

/// Where a review takes its scores from, and whether it needs the engine's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReviewScope {
    /// The engine scores every position.
    Fresh,
    /// The scores in the game's comments stand.
    ReusedScores,
    /// They stand, and no better moves or reasons are wanted. Only a position without a score is searched.
    OnlyScores,
}

impl Engine {
    /// Scores and judges each move of the main line. Of a broken game, those are the moves that could be played.
    ///
    /// It runs on the calling thread, unless that belongs to a rayon pool, whose threads then share the positions.
    pub fn review(&self, game: &Game) -> Result<Review, EngineError> {
        review(game, self, ReviewScope::Fresh, &|| false)
    }

    /// Like [`Engine::review`], but takes the scores that the game's comments give, such as `[%eval 0.31]`. Only the
    /// positions with no score, and those before and after a bad move, are searched.
    pub fn review_reusing_scores(&self, game: &Game) -> Result<Review, EngineError> {
        review(game, self, ReviewScope::ReusedScores, &|| false)
    }
}

/// The score at the start and after each move of the main line, from White's side, by the quick pass alone. With
/// `reuses_scores`, those in the game's comments stand.
pub fn quick_scores(
    game: &Game,
    engine: &Engine,
    reuses_scores: bool,
    is_cancelled: &(dyn Fn() -> bool + Sync),
) -> Result<Vec<Score>, EngineError> {
    let start = game.start().ok_or_else(EngineError::no_start)?;
    let moves: Vec<Move> = game.moves().collect();
    let mut positions = known_scores(game, reuses_scores);
    let needed = (0..positions.len()).filter(|&ply| positions[ply].score.is_none()).collect();
    Passes { engine, start, moves: &moves, positions: &mut positions, is_cancelled }.glance(needed)?;
    Ok(positions.iter().map(|scored| scored.score_for(Color::White)).collect())
}

/// Reviews `game`. `is_cancelled` is asked before each search.
pub fn review(
    game: &Game,
    engine: &Engine,
    scope: ReviewScope,
    is_cancelled: &(dyn Fn() -> bool + Sync),
) -> Result<Review, EngineError> {
    let start = game.start().ok_or_else(EngineError::no_start)?;
    let moves: Vec<Move> = game.moves().collect();
    // Here a ply is an index: `positions[ply]` is the position before `moves[ply]`.
    let mut positions = known_scores(game, scope != ReviewScope::Fresh);
    if let Some(book) = engine.book() {
        for (scored, mv) in positions.iter_mut().zip(&moves) {
            scored.follows_book = book.moves(&scored.position).iter().any(|(own, _)| own == mv);
        }
    }
    let is_needed = |ply: usize| positions[ply].score.is_none() || scope == ReviewScope::Fresh && ply < moves.len();
    let needed: Vec<usize> = (0..positions.len()).filter(|&ply| !moves.is_empty() && is_needed(ply)).collect();
    let mut passes = Passes { engine, start, moves: &moves, positions: &mut positions, is_cancelled };
    passes.score(needed)?;
    let is_users = |ply: usize| passes.positions[ply].is_users_score || passes.positions[ply + 1].is_users_score;
    let is_bad = |ply: usize| judge_by_scores(&passes.positions[ply], &passes.positions[ply + 1]).is_some();
    // A verdict of the user's scores stands whatever the engine prefers, so only its explanation would need a search.
    let (by_user, bad_moves): (Vec<usize>, Vec<usize>) =
        (0..moves.len()).filter(|&ply| is_bad(ply)).partition(|&ply| scope == ReviewScope::OnlyScores && is_users(ply));
    by_user.into_iter().for_each(|ply| passes.positions[ply].variations.clear());

    // Explaining a bad move takes the engine's lines from before it and after it.
    let mut unsearched: Vec<usize> = bad_moves.iter().flat_map(|&ply| [ply, ply + 1]).collect();
    unsearched.retain(|&ply| passes.positions[ply].variations.is_empty());
    unsearched.dedup();
    passes.search(unsearched, 1)?;

    // The user's scores may condemn the very move that the engine prefers. They stand, and its second choice is shown.
    let is_disputed = |&ply: &usize| {
        let (before, after) = (&passes.positions[ply], &passes.positions[ply + 1]);
        before.best_move() == Some(moves[ply]) && (before.is_users_score || after.is_users_score)
    };
    let disputed: Vec<usize> = bad_moves.into_iter().filter(is_disputed).collect();
    passes.search(disputed.clone(), 2)?;
    for ply in disputed {
        if positions[ply].variations.len() > 1 {
            positions[ply].variations.retain(|variation| variation.moves[0] != moves[ply]);
        }
    }
    Ok(summarize(&positions, &moves))
}

fn review_move(before: &ScoredPosition, mv: Move, after: &ScoredPosition) -> MoveReview {
    let position = &before.position;
    let best = before.variations.first();
    let scores = (before.score_for(position.turn()), after.score_for(position.turn()));
    // The engine's own choice is never judged, even if the score drops after it.
    let judgement = judge_by_scores(before, after).filter(|_| !before.is_finished && before.best_move() != Some(mv));
    let advise = |best: &PrincipalVariation| BestLine {
        line: best.moves.iter().copied().take(SHOWN_PLIES).collect(),
        san: position.san(best.moves[0]),
        uci: position.uci(best.moves[0]),
    };
    MoveReview {
        score: after.score.filter(|_| !after.position.is_checkmate()),
        is_users_score: after.is_users_score,
        win_percent: judge::win_percent(after.score_for(Color::White)),
        best: best.map(advise),
        judgement,
        accuracy: judge::move_accuracy(scores.0, scores.1),
        explanation: None,
    }
}

/// Reviews each move, and works out each side's accuracy and average centipawn loss.
fn summarize(positions: &[ScoredPosition], moves: &[Move]) -> Review {
    let mut reviews: Vec<MoveReview> =
        moves.iter().zip(positions.windows(2)).map(|(&mv, pair)| review_move(&pair[0], mv, &pair[1])).collect();
    explain::add_explanations(positions, moves, &mut reviews);
    // Lichess leaves a mating move out of both figures.
    let positions = positions
        .split_last()
        .filter(|(last, rest)| last.position.is_checkmate() && !rest.is_empty())
        .map_or(positions, |(_, rest)| rest);
    let weights =
        judge::volatilities(&positions.iter().map(|scored| scored.score_for(Color::White)).collect::<Vec<_>>());
    let plies_of = |color| (0..positions.len() - 1).filter(move |&ply| positions[ply].position.turn() == color);
    let accuracy = Color::ALL.map(|color| {
        judge::game_accuracy(plies_of(color).map(|ply| (reviews[ply].accuracy, weights[ply]))).map(to_tenths)
    });
    let acpl = Color::ALL.map(|color| {
        let loss = |ply: usize| {
            (judge::capped(positions[ply].score_for(color)) - judge::capped(positions[ply + 1].score_for(color))).max(0)
        };
        let total: f64 = plies_of(color).map(loss).map(f64::from).sum();
        let count = plies_of(color).count();
        (count > 0).then(|| to_tenths(total / count as f64))
    });
    Review { moves: reviews, accuracy, acpl }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::{EngineOptions, Limit, Options, read_games};

    #[test]
    fn cancelling_stops_between_positions_and_leaves_the_engine_usable() {
        let engine = Engine::start(&EngineOptions { limit: Limit::depth(1), ..EngineOptions::default() }).unwrap();
        let game = &read_games("1. e4 e5 2. Nf3 Nc6 *", &Options::default())[0];
        let asked = AtomicUsize::new(0);
        let result = review(game, &engine, ReviewScope::Fresh, &|| asked.fetch_add(1, Ordering::Relaxed) == 2);
        assert_eq!(
            (result.err().map(|error| error.kind()), asked.into_inner()),
            (Some(crate::EngineErrorKind::Cancelled), 3)
        );
        assert_eq!(engine.review(game).unwrap().moves().len(), 4);
    }
}
