//! Judging moves and scoring accuracy with Lichess's formulas, so that the numbers compare with that site's.
//!
//! A score is first turned into *winning chances*, which level off as a lead grows. A move is judged by how much of the
//! mover's chances it gives away.

use crate::{
    notation::score::Score,
    rules::{Color, Draws, Ending},
};

/// The score that Lichess gives the usual start.
pub const START_SCORE: Score = Score::Centipawns(15);

/// How bad a bad move is. A worse one compares as greater.
///
/// ```
/// use pgnkit::Judgement;
///
/// assert_eq!((Judgement::Blunder.name(), Judgement::Blunder.nag()), ("blunder", 4));
/// assert!(Judgement::Blunder > Judgement::Mistake);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Judgement {
    /// `?!`: the move gives away at least 5 points of winning chances in 100.
    Inaccuracy,
    /// `?`: at least 10 points.
    Mistake,
    /// `??`: at least 15 points.
    Blunder,
}

impl Judgement {
    /// `inaccuracy`, `mistake` or `blunder`.
    pub fn name(self) -> &'static str {
        match self {
            Judgement::Inaccuracy => "inaccuracy",
            Judgement::Mistake => "mistake",
            Judgement::Blunder => "blunder",
        }
    }

    /// The numeric annotation glyph (NAG) for the judgement's mark.
    pub fn nag(self) -> u8 {
        match self {
            Judgement::Inaccuracy => 6,
            Judgement::Mistake => 2,
            Judgement::Blunder => 4,
        }
    }
}

/// The score from White's side of a position with `turn` to move, if its `ending` ends the game.
pub fn final_score(ending: Option<Ending>, turn: Color) -> Option<Score> {
    ending.filter(|ending| ending.ends_game(Draws::Claimed)).map(|ending| match ending {
        Ending::Checkmate => Score::Mate(turn.pick(-1, 1)),
        _ => Score::Centipawns(0),
    })
}

/// Centipawns within ±1000. A mate counts as the limit.
pub fn capped(score: Score) -> i32 {
    match score {
        Score::Centipawns(centipawns) => centipawns.clamp(-1000, 1000),
        Score::Mate(moves) => 1000 * moves.signum(),
    }
}

/// The winning chances, from −1 for a sure loss to 1 for a sure win.
fn winning_chances(centipawns: i32) -> f64 {
    2.0 / (1.0 + (-0.003_682_08 * f64::from(centipawns)).exp()) - 1.0
}

/// The winning chances on a scale from 0 to 100.
pub fn win_percent(score: Score) -> f64 {
    50.0 + 50.0 * winning_chances(capped(score))
}

/// Judges a move by the scores before and after it, both from the mover's side.
pub fn judge(before: Score, after: Score) -> Option<Judgement> {
    // Allowing or missing a mate matters less if the game is decided anyway, by a lead of `margin` centipawns.
    let by_margin = |margin: i32| match margin {
        1000.. => Judgement::Inaccuracy,
        701.. => Judgement::Mistake,
        _ => Judgement::Blunder,
    };
    match (before, after) {
        (Score::Centipawns(before), Score::Mate(..0)) => Some(by_margin(before.saturating_neg())),
        (Score::Mate(1..), Score::Centipawns(after)) => Some(by_margin(after)),
        (Score::Mate(1..), Score::Mate(..0)) => Some(Judgement::Blunder),
        (Score::Centipawns(before), Score::Centipawns(after)) => {
            // Unlike accuracy, this goes by the scores uncapped.
            let drop = winning_chances(before) - winning_chances(after);
            let grades = [(0.3, Judgement::Blunder), (0.2, Judgement::Mistake), (0.1, Judgement::Inaccuracy)];
            grades.into_iter().find_map(|(least, judgement)| (drop >= least).then_some(judgement))
        }
        _ => None,
    }
}

/// A move's accuracy from 0 to 100, by the scores before and after it, both from the mover's side.
pub fn move_accuracy(before: Score, after: Score) -> f64 {
    let drop = win_percent(before) - win_percent(after);
    if drop <= 0.0 { 100.0 } else { (103.1668 * (-0.04354 * drop).exp() - 2.1669).clamp(0.0, 100.0) }
}

/// The weight of each move in the game's accuracy: how much the winning chances vary around it, so that sharp play
/// counts more. `scores` has the start's score and one after each move.
pub fn volatilities(scores: &[Score]) -> Vec<f64> {
    let percents: Vec<f64> = scores.iter().map(|&score| win_percent(score)).collect();
    let size = ((scores.len() - 1) / 10).clamp(2, 8).min(scores.len());
    let deviation = |after: usize| {
        let window = &percents[(after + 1).saturating_sub(size)..][..size];
        let mean = window.iter().sum::<f64>() / size as f64;
        (window.iter().map(|percent| (percent - mean).powi(2)).sum::<f64>() / size as f64).sqrt().clamp(0.5, 12.0)
    };
    (1..scores.len()).map(deviation).collect()
}

/// One side's accuracy, from the accuracy and the volatility of each of its moves. It is the average of their harmonic
/// mean and their weighted mean.
pub fn game_accuracy(moves: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let mut count = 0.0;
    let mut inverses = 0.0;
    let mut weighted = 0.0;
    let mut weights = 0.0;
    for (accuracy, weight) in moves {
        count += 1.0;
        inverses += 1.0 / accuracy.max(1.0);
        weighted += accuracy * weight;
        weights += weight;
    }
    (count > 0.0).then(|| (count / inverses + weighted / weights) / 2.0)
}

pub fn to_tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}

#[cfg(test)]
mod tests {
    use super::{Judgement::*, Score::*, *};

    #[test]
    fn moves_are_judged_by_the_drop_in_winning_chances() {
        for (before, after, expected) in [
            (Centipawns(0), Centipawns(-54), None),
            (Centipawns(0), Centipawns(-55), Some(Inaccuracy)),
            (Centipawns(0), Centipawns(-111), Some(Mistake)),
            (Centipawns(0), Centipawns(-169), Some(Blunder)),
            (Centipawns(3000), Centipawns(900), None),
            (Centipawns(3000), Centipawns(750), Some(Inaccuracy)),
            (Centipawns(-700), Mate(-3), Some(Blunder)),
            (Centipawns(-701), Mate(-3), Some(Mistake)),
            (Centipawns(-1000), Mate(-3), Some(Inaccuracy)),
            (Mate(2), Centipawns(999), Some(Mistake)),
            (Mate(2), Mate(9), None),
            (Mate(2), Mate(-9), Some(Blunder)),
            (Mate(-9), Mate(-1), None),
        ] {
            assert_eq!(judge(before, after), expected, "{before} to {after}");
        }
    }

    #[test]
    fn accuracy_follows_the_formulas() {
        assert_eq!(to_tenths(move_accuracy(Centipawns(0), Centipawns(-100))), 67.2);
        assert_eq!(to_tenths(game_accuracy([(100.0, 0.5), (50.0, 12.0)].into_iter()).unwrap()), 59.3);
        assert_eq!(
            volatilities(&[Centipawns(0), Centipawns(0), Centipawns(100), Mate(1)])
                .into_iter()
                .map(to_tenths)
                .collect::<Vec<_>>(),
            [0.5, 4.6, 12.0]
        );
    }
}
