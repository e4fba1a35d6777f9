//! Comparing a review's marks with the scores that a stronger analysis has left in a game.

use std::{fmt, time::Instant};

use pgnkit::{Color, Engine, EngineError, Game, Judgement, Score};

#[derive(Default)]
pub struct Agreement {
    plies: u32,
    seconds: f64,
    /// The moves on which the game's own scores drop by 0.3 or more, and how many are called a mistake or a blunder.
    blunders: u32,
    found: u32,
    /// The marks where neither score is a mate, and how many are on a drop of under 0.05.
    marks: u32,
    false_marks: u32,
    /// The sums of the game's score times the review's, and of the square of the review's, for scores within ±500.
    products: [f64; 2],
}

/// White's winning chances, from −1 to 1.
fn chances(score: Score) -> f64 {
    let centipawns = match score {
        Score::Centipawns(centipawns) => centipawns.clamp(-1000, 1000),
        Score::Mate(moves) => 1000 * moves.signum(),
    };
    2.0 / (1.0 + (-0.003_682_08 * f64::from(centipawns)).exp()) - 1.0
}

impl Agreement {
    /// Reviews `game`. A review does not look at the game's own scores.
    pub fn add(&mut self, game: &Game, engine: &Engine) -> Result<(), EngineError> {
        let started = Instant::now();
        let review = engine.review(game)?;
        self.seconds += started.elapsed().as_secs_f64();
        let mut before = Some(Score::Centipawns(15));
        for (ply, ours) in game.plies().zip(review.moves()) {
            self.plies += 1;
            let scores = std::mem::replace(&mut before, ply.score()).zip(ply.score());
            let Some((before, after)) = scores else { continue };
            let drop =
                (chances(before) - chances(after)) * if ply.before().turn() == Color::White { 1.0 } else { -1.0 };
            self.blunders += u32::from(drop >= 0.3);
            self.found += u32::from(drop >= 0.3 && ours.judgement() >= Some(Judgement::Mistake));
            let is_mark =
                ours.judgement().is_some() && matches!(scores, Some((Score::Centipawns(_), Score::Centipawns(_))));
            self.marks += u32::from(is_mark);
            self.false_marks += u32::from(is_mark && drop < 0.05);
            if let (Score::Centipawns(theirs @ -500..=500), Some(Score::Centipawns(own @ -500..=500))) =
                (after, ours.score())
            {
                self.products = [self.products[0] + f64::from(theirs * own), self.products[1] + f64::from(own * own)];
            }
        }
        Ok(())
    }
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = |part: u32, whole: u32| 100.0 * f64::from(part) / f64::from(whole);
        let (found, false_marks) = (percent(self.found, self.blunders), percent(self.false_marks, self.marks));
        let (scale, milliseconds) = (self.products[0] / self.products[1], 1e3 * self.seconds / f64::from(self.plies));
        write!(
            f,
            "| {found:.1}% of {} | {false_marks:.1}% of {} | {scale:.2} | {milliseconds:.1} |",
            self.blunders, self.marks
        )
    }
}
