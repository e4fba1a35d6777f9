//! What a review says of a game and of each move in it.

use crate::{
    analysis::{judge::Judgement, motifs::Motif, reasons::Fault},
    notation::score::Score,
    rules::{Color, Move},
};

/// An engine's review of a game's main line. Moves are judged and scored as on Lichess, so the figures compare.
///
/// ```
/// use pgnkit::{Color, Engine, EngineOptions, Options, read_games};
///
/// let game = &read_games("1. f3 e5 2. g4 Qh4# 0-1", &Options::default())[0];
/// let review = Engine::start(&EngineOptions::default())?.review(game)?;
/// assert!(review.moves().len() == 4 && review.accuracy(Color::White) < review.accuracy(Color::Black));
/// # Ok::<(), pgnkit::EngineError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Review {
    pub(crate) moves: Vec<MoveReview>,
    /// White's, then Black's.
    pub(crate) accuracy: [Option<f64>; 2],
    /// The average centipawn loss: White's, then Black's.
    pub(crate) acpl: [Option<f64>; 2],
}

impl Review {
    /// The review of each move, in the order of [`Game::plies`](crate::Game::plies).
    pub fn moves(&self) -> &[MoveReview] {
        &self.moves
    }

    /// How well `color` played, from 0 to 100. A side that made no move, or only the mating one, has no figure.
    pub fn accuracy(&self, color: Color) -> Option<f64> {
        color.pick(self.accuracy[0], self.accuracy[1])
    }

    /// How many centipawns the moves of `color` gave away, on average.
    pub fn average_centipawn_loss(&self, color: Color) -> Option<f64> {
        color.pick(self.acpl[0], self.acpl[1])
    }
}

/// An engine's review of one move.
///
/// ```
/// use pgnkit::{Engine, EngineOptions, Judgement, Options, read_games};
///
/// let game = &read_games("1. f3 e5 2. g4 Qh4# 0-1", &Options::default())[0];
/// let review = Engine::start(&EngineOptions::default())?.review(game)?;
/// let g4 = &review.moves()[2];
/// assert_eq!((g4.judgement(), g4.fault()), (Some(Judgement::Blunder), Some("allows mate in 1")));
/// # Ok::<(), pgnkit::EngineError>(())
/// ```
#[derive(Clone, Debug)]
pub struct MoveReview {
    pub(crate) score: Option<Score>,
    /// Whether the score is from the user's own comment, and so need not be written into the game again.
    pub(crate) is_users_score: bool,
    pub(crate) win_percent: f64,
    pub(crate) best: Option<BestLine>,
    pub(crate) judgement: Option<Judgement>,
    pub(crate) accuracy: f64,
    /// A move has one exactly if it has a judgement.
    pub(crate) explanation: Option<Explanation>,
}

/// The engine's choice in the position before a move.
#[derive(Clone, Debug)]
pub struct BestLine {
    /// Its move, and the first few that would follow.
    pub line: Vec<Move>,
    /// Its move in SAN and in UCI.
    pub san: String,
    pub uci: String,
}

/// Why a move is bad, in words.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub fault: Fault,
    /// The fault's words with the line that shows it, as in `allows mate in 1 (4. Qxf7#)`.
    pub reason: String,
    /// What the better move does, if there is anything to tell.
    pub point: Option<String>,
}

impl MoveReview {
    /// The score after the move, from White's side. Checkmate has none.
    pub fn score(&self) -> Option<Score> {
        self.score
    }

    /// White's winning chances after the move, from 0 to 100.
    pub fn win_percent(&self) -> f64 {
        self.win_percent
    }

    /// How much of the mover's winning chances the move kept, as a grade from 0 to 100.
    pub fn accuracy(&self) -> f64 {
        self.accuracy
    }

    /// How bad the move is, if it is bad.
    pub fn judgement(&self) -> Option<Judgement> {
        self.judgement
    }

    /// The engine's choice in the position before the move, which may be the move played. There is none where the
    /// engine was not asked, because the game's own scores were reused or the game was already over by rule.
    pub fn best_move(&self) -> Option<Move> {
        self.best_line().first().copied()
    }

    /// [`MoveReview::best_move`] and the first few moves that would follow it.
    pub fn best_line(&self) -> &[Move] {
        self.best.as_ref().map_or(&[], |best| &best.line)
    }

    /// For a move with a judgement, what is wrong with it, such as "allows mate in 1". The wording may change.
    pub fn fault(&self) -> Option<&str> {
        self.explanation.as_ref().map(|explanation| explanation.fault.words.as_str())
    }

    /// [`MoveReview::fault`] with the line that shows it, such as "allows mate in 1 (2... Qh4#)".
    pub fn reason(&self) -> Option<&str> {
        self.explanation.as_ref().map(|explanation| explanation.reason.as_str())
    }

    /// The opponent's moves that punish this one. There are none if its fault lies in what it misses.
    pub fn refutation(&self) -> &[Move] {
        self.explanation.as_ref().filter(|it| !it.fault.is_missed).map_or(&[], |explanation| &explanation.fault.line)
    }

    /// The tactical ideas of the refutation, or of the line that was missed.
    pub fn motifs(&self) -> &[Motif] {
        self.explanation.as_ref().map_or(&[], |explanation| &explanation.fault.motifs)
    }

    /// The whole verdict on a bad move, as `Blunder: allows mate in 1 (4. Qxf7#). Better is g6, which…`.
    pub fn advice(&self) -> Option<String> {
        let (name, better, explanation) = (self.judgement?.name(), self.best.as_ref()?, self.explanation.as_ref()?);
        // A reason that tells of the missed move has made its point.
        let point = explanation.point.as_ref().filter(|_| !explanation.fault.is_missed);
        let point = point.map_or(String::new(), |point| format!(", which {point}"));
        Some(format!(
            "{}{}: {}. Better is {}{point}.",
            name[..1].to_uppercase(),
            &name[1..],
            explanation.reason,
            better.san
        ))
    }

    /// For a move with a judgement, what the engine's choice does, such as "takes the centre", unless there is nothing
    /// to tell. The wording may change.
    pub fn better_move_point(&self) -> Option<&str> {
        self.explanation.as_ref().and_then(|explanation| explanation.point.as_deref())
    }
}
