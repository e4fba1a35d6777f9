//! What a coach would say: a warning before a blunder, and a review once the game is over.

use super::{PlayError, Session};
use crate::{
    analysis::{Judgement, Review, judge, motifs::Step, reasons::Mistake},
    engine::{Engine, EngineOptions, Limit, Query, Searcher},
    rules::Move,
};

/// A warning must come at once, and a blunder seldom takes more to see.
const WARNING_LIMIT: Limit = Limit::nodes(60_000);

impl Session {
    /// If `mv` would be a blunder, what is wrong with it, as a phrase such as `allows mate in 1`. It is not played.
    ///
    /// ```
    /// use pgnkit::{Level, play::{Session, Settings}};
    ///
    /// let session = Session::new(Settings::new(None, Level::Easy, 0), "r5k1/5ppp/8/8/8/8/5PPP/4R1K1 w".parse()?);
    /// assert!(session.blunder_warning(session.parse_move("Ra1")?).is_some());
    /// assert_eq!(session.blunder_warning(session.parse_move("h3")?), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn blunder_warning(&self, mv: Move) -> Option<String> {
        let position = self.players_position().ok().filter(|position| position.is_legal(mv) && !mv.is_null())?;
        let played = Some(Step::new(&position, mv)).filter(|played| !played.after.is_checkmate())?;
        let mut searcher = Searcher::for_limit(WARNING_LIMIT);
        let mut best_after = |moves: &[Move]| {
            searcher
                .search(Query { start: &self.start, moves, limit: WARNING_LIMIT, lines: 1 }, &[], |_| true)
                .variations
                .pop()
        };
        let reply = played.after.has_legal_move().then(|| best_after(&[&self.moves[..], &[mv]].concat())).flatten();
        let best = best_after(&self.moves).filter(|best| best.moves[0] != mv)?;
        let previous = self.played().last().map(|(before, mv)| Step::new(&before, mv));
        let mistake = Mistake::new(previous, played, &best, reply.as_ref());
        let fault = (judge::judge(mistake.before, mistake.after)? == Judgement::Blunder).then(|| mistake.fault())?;
        // Naming the move that is missed would be a hint that nobody has asked for.
        Some(if fault.is_missed { "misses something much better".to_owned() } else { fault.words })
    }

    /// The engine's review of the finished game. It takes a few seconds.
    pub fn review(&self) -> Result<Review, PlayError> {
        self.end().ok_or(PlayError::NotOver)?;
        let review = Engine::start(&EngineOptions::default()).and_then(|engine| engine.review(&self.to_game()));
        review.map_err(|error| PlayError::NoReview(error.to_string()))
    }

    /// A new game after this finished one, from the same start and against the same opponent, with the colours changed.
    pub fn rematch(&self) -> Result<Session, PlayError> {
        self.end().ok_or(PlayError::NotOver)?;
        Ok(Session { book: self.book.clone(), ..Session::new(self.settings.for_rematch(), self.start.clone()) })
    }
}
