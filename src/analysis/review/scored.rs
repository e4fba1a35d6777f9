//! The positions of a game under review, each with its score and the engine's lines.

use crate::{
    analysis::{
        annotate::remove_ours,
        judge::{self, Judgement, START_SCORE},
    },
    engine::{Analysis, PrincipalVariation},
    game::{Game, LineBuilder, Plies, comment_data},
    notation::score::Score,
    rules::{Color, Move, Position},
};

/// One position of the main line, with what is known of it so far.
pub struct ScoredPosition {
    pub position: Position,
    /// From White's side.
    pub score: Option<Score>,
    /// Whether the score is from the user's own comment, rather than from this review or an earlier one.
    pub is_users_score: bool,
    /// Whether the game is over here by rule, so that there is nothing to search.
    pub is_finished: bool,
    /// The engine's best moves. It is empty until the position has been searched.
    pub variations: Vec<PrincipalVariation>,
    /// Whether `score` was known without a search, so that no search changes it.
    pub is_given: bool,
    /// Whether it has had the deeper look.
    pub is_deep: bool,
    /// Whether the move that the game plays here is in the engine's book.
    pub follows_book: bool,
}

impl ScoredPosition {
    /// The position where `plies` stands. If the game is over there, the rules overrule `score`.
    pub fn at(plies: &Plies<'_>, score: Option<Score>, is_users_score: bool) -> ScoredPosition {
        let position = plies.position().clone();
        let final_score = judge::final_score(plies.ending(), position.turn());
        let score = final_score.or(score);
        ScoredPosition {
            position,
            score,
            is_users_score,
            is_finished: final_score.is_some(),
            variations: Vec::new(),
            is_given: score.is_some(),
            is_deep: false,
            follows_book: false,
        }
    }

    pub fn score_for(&self, color: Color) -> Score {
        self.score.unwrap_or(Score::Centipawns(0)).flipped_if(color == Color::Black)
    }

    /// Takes the lines of `analysis`, and its score unless one is given.
    pub fn learn(&mut self, analysis: Analysis) {
        if !self.is_given {
            self.score = analysis.best().map(|best| best.score.flipped_if(self.position.turn() == Color::Black));
        }
        self.variations = analysis.variations;
    }

    pub fn best_move(&self) -> Option<Move> {
        self.variations.first().map(PrincipalVariation::first_move)
    }
}

/// The start and the position after each move, with the scores that are known without a search.
pub fn known_scores(game: &Game, reuses_evals: bool) -> Vec<ScoredPosition> {
    let mut plies = game.plies();
    let start_score = (*plies.position() == Position::default()).then_some(START_SCORE);
    let mut positions = vec![ScoredPosition::at(&plies, start_score, false)];
    let mut users_game = game.clone();
    remove_ours(&mut users_game, &mut LineBuilder::default());
    let users_data = comment_data::read(&users_game);
    let all_data = comment_data::read(game);
    let reusable = |score: Option<Score>| score.filter(|&score| reuses_evals && score != Score::Mate(0));
    while plies.advance().is_some() {
        let index = plies.plies_played() - 1;
        let users_score = reusable(users_data[index].score);
        let score = users_score.or(reusable(all_data[index].score));
        positions.push(ScoredPosition::at(&plies, score, users_score.is_some()));
    }
    positions
}

pub fn judge_by_scores(before: &ScoredPosition, after: &ScoredPosition) -> Option<Judgement> {
    let us = before.position.turn();
    judge::judge(before.score_for(us), after.score_for(us)).filter(|_| !before.follows_book)
}
