//! The statistics of one chosen player: results, ratings over time, and accuracy in each phase of the game.

use std::collections::BTreeMap;

use super::{Group, GroupBy, Groups, Spread, Weaknesses, counters, name, rating};
use crate::{
    analysis::{
        judge::{self, Judgement},
        motifs::Step,
    },
    game::{Game, comment_data},
    notation::{score::Score, values::Termination},
    rules::{Color, Ending, Position, Role},
};

counters! {
    /// The player's moves in one phase of the game. Only those with a score before and after them are counted.
    Phase {
        moves: u64,
        /// The sum of the moves' accuracies, in hundredths of a percent.
        accuracy_sum: u64,
        inaccuracies: u64,
        mistakes: u64,
        blunders: u64,
    }
}

impl Phase {
    pub const NAMES: [&str; 3] = ["opening", "middlegame", "endgame"];

    /// The index in [`Phase::NAMES`] of the phase that `position` is in. It goes by the number of pieces other than
    /// pawns and kings, and by the move number.
    pub fn of(position: &Position) -> usize {
        let board = position.board();
        match (board.occupied() & !board.all(Role::Pawn)).len() - 2 {
            ..=6 => 2,
            pieces => usize::from(pieces <= 10 || position.move_number() > 12),
        }
    }

    pub fn accuracy(&self) -> Option<f64> {
        (self.moves > 0).then(|| self.accuracy_sum as f64 / self.moves as f64 / 100.0)
    }
}

counters! {
    PlayerStats {
        /// Each name that matched the player's, with its number of games.
        names: BTreeMap<String, u64>,
        overall: Group,
        by_colour: Groups,
        by_opening: Groups,
        /// Statistics that the first release stored have no families and no weaknesses.
        #[serde(default)]
        by_family: Groups,
        by_speed: Groups,
        /// The number of losses by cause, such as `time`.
        losses: BTreeMap<String, u64>,
        /// The player's ratings by month, or by year where that is all that is known.
        ratings: BTreeMap<String, Spread>,
        phases: [Phase; 3],
        #[serde(default)]
        weaknesses: Weaknesses,
    }
}

impl PlayerStats {
    /// Adds a game in which the player had `side`.
    pub fn count(&mut self, game: &Game, side: Color) {
        *self.names.entry(name(game, side).to_owned()).or_default() += 1;
        self.overall.count(game, side);
        self.by_colour.entry(side.name().to_owned()).or_default().count(game, side);
        let groups = [&mut self.by_opening, &mut self.by_family, &mut self.by_speed];
        for (by, groups) in [GroupBy::Opening, GroupBy::Family, GroupBy::Speed].into_iter().zip(groups) {
            GroupBy::for_each_group(&[by], game, Some(side), |key, side| {
                groups.entry(key.to_owned()).or_default().count(game, side)
            });
        }
        if game.result().winner() == Some(!side) {
            *self.losses.entry(cause_of_loss(game).to_owned()).or_default() += 1;
        }
        if let Some((date, rating)) = game.date().zip(rating(game, side)) {
            let spread = self.ratings.entry(date.iso().chars().take(7).collect()).or_default();
            spread.count += 1;
            spread.sum += u64::from(rating);
        }
        self.count_moves(game, side);
    }

    fn count_moves(&mut self, game: &Game, side: Color) {
        let moves = scored_moves(game, side);
        for scored in &moves {
            let (phase, judgement) = (&mut self.phases[Phase::of(&scored.step.before)], scored.judgement());
            phase.moves += 1;
            phase.accuracy_sum += (100.0 * judge::move_accuracy(scored.before, scored.after)).round() as u64;
            phase.inaccuracies += u64::from(judgement == Some(Judgement::Inaccuracy));
            phase.mistakes += u64::from(judgement == Some(Judgement::Mistake));
            phase.blunders += u64::from(judgement == Some(Judgement::Blunder));
        }
        self.weaknesses.count(game, &moves);
    }
}

/// A move of the player's, with the game's own scores from the player's side.
pub struct ScoredMove {
    /// How many moves of the game come before it.
    pub index: usize,
    pub step: Step,
    pub before: Score,
    pub after: Score,
    /// The seconds that were left after it.
    pub clock: Option<f64>,
}

impl ScoredMove {
    pub fn judgement(&self) -> Option<Judgement> {
        judge::judge(self.before, self.after)
    }
}

/// The moves of `side` that have a score before and after them.
fn scored_moves(game: &Game, side: Color) -> Vec<ScoredMove> {
    let Some(mut position) = game.start().cloned() else { return Vec::new() };
    let mut before = (position == Position::default()).then_some(judge::START_SCORE.flipped_if(side == Color::Black));
    let mut moves = Vec::new();
    for (index, (mv, data)) in game.moves().zip(comment_data::read(game)).enumerate() {
        let step = (position.turn() == side && before.is_some()).then(|| Step::new(&position, mv));
        position.apply(mv);
        // Lichess leaves a mating move out of accuracy.
        let after = data.score.filter(|_| !position.is_checkmate()).map(|score| score.flipped_if(side == Color::Black));
        if let (Some(step), Some(before), Some(after)) = (step, before, after) {
            moves.push(ScoredMove { index, step, before, after, clock: data.clock });
        }
        before = after;
    }
    moves
}

fn cause_of_loss(game: &Game) -> &'static str {
    match Termination::read(game.tag("Termination")) {
        _ if game.ending() == Some(Ending::Checkmate) => "checkmate",
        Termination::Time => "time",
        Termination::Forfeit => "forfeit",
        _ if game.verdict.plies < 2 => "forfeit",
        Termination::Other => "other",
        Termination::Normal | Termination::Resignation => "resignation",
    }
}
