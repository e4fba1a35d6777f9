//! Recording the visits of games, as they are replayed or from their stored moves.

use super::{Horizon, MoveCode, NO_MOVE, Word, horizon::Distance, lines::for_each_line};
use crate::{
    analysis::side_tags::ratings,
    game::{Game, Line, Observer},
    notation::{Outcome, pgn::Record},
    rules::{Color, Move, Position, Role},
};

/// A repetition further back than this is taken to be possible, so that a game's time stays linear in its length.
const LONGEST_LOOK_BACK: usize = 16;

/// The visits of the games of one chunk.
#[derive(Default)]
pub struct Visits {
    pub words: Vec<Word>,
    /// How many lines have been recorded, which numbers the next.
    pub lines: u32,
    /// How many games have reached the root.
    pub root_games: u64,
}

/// Adds one game to some [`Visits`]. As an observer it hears the main line, and passes over variations.
pub struct Recorder<'a> {
    horizon: &'a Horizon,
    visits: &'a mut Visits,
    /// The index of the game's first visit.
    first: usize,
    ratings: [u16; 2],
    /// The key of the current position, if that is within the horizon, and who is to move in it.
    key: Option<u64>,
    turn: Color,
    distance: Distance,
    /// Whether some position may have been visited twice.
    may_repeat: bool,
    open_variations: usize,
}

impl<'a> Recorder<'a> {
    pub fn new(horizon: &'a Horizon, record: Record<'_>, visits: &'a mut Visits) -> Recorder<'a> {
        Recorder {
            horizon,
            first: visits.words.len(),
            visits,
            ratings: ratings(record).map(|rating| rating.unwrap_or(0)),
            key: None,
            turn: Color::White,
            distance: Distance::default(),
            may_repeat: false,
            open_variations: 0,
        }
    }

    #[inline(always)]
    fn arrive(&mut self, position: &Position) {
        self.key = self.horizon.contains(&self.distance).then(|| position.key());
        self.turn = position.turn();
        // Coming back to a position takes four plies without a capture or a pawn's move.
        if self.key.is_some() & (position.halfmove_clock() >= 4) {
            self.look_for_repetition(position);
        }
    }

    fn look_for_repetition(&mut self, position: &Position) {
        let (visits, plies) = (&self.visits.words[self.first..], position.halfmove_clock() as usize);
        self.may_repeat |=
            plies > LONGEST_LOOK_BACK || visits.iter().rev().take(plies).any(|visit| Some(visit.key()) == self.key);
    }

    #[inline(always)]
    fn leave(&mut self, code: MoveCode) {
        if let Some(key) = self.key {
            self.visits.words.push(Word::visit(key, code, self.ratings[self.turn as usize], self.visits.lines));
        }
    }

    fn end_line(&mut self) {
        self.leave(NO_MOVE);
        self.visits.lines += 1;
    }

    fn hear(&mut self, line: Line<'_>, start: &Position) {
        let mut position = start.clone();
        self.start(start);
        for (played, _) in line.moves() {
            let captured = position.captured_by(played.mv);
            position.apply(played.mv);
            self.moved(played.mv, captured, false, &position);
        }
    }

    fn end_main_line(&mut self, result: Outcome) {
        self.end_line();
        self.visits.words[self.first..].iter_mut().for_each(|visit| *visit = visit.with_result(result));
    }

    /// Takes back what has been heard, for a game that turns out not to be chosen.
    pub fn discard(self) {
        self.visits.words.truncate(self.first);
    }

    /// Ends a game whose replay has been observed.
    pub fn finish(mut self, result: Outcome) {
        self.end_main_line(result);
        self.conclude();
    }

    /// Records a game that has been read with its moves.
    pub fn record(mut self, game: &Game, takes_variations: bool) {
        if let Some(start) = game.start() {
            self.hear(game.main_line(), start);
        }
        self.end_main_line(game.result());
        if takes_variations {
            // Nobody played a variation, so it says nothing of ratings or results.
            self.ratings = [0; 2];
            let mut is_main_line = true;
            for_each_line(game, |line, start| {
                if !std::mem::take(&mut is_main_line) {
                    self.may_repeat = true;
                    self.hear(line, start);
                    self.end_line();
                }
            });
        }
        self.conclude();
    }

    /// Sees to it that the game counts once for the root, and once for each move in each position.
    fn conclude(self) {
        let words = &mut self.visits.words[self.first..];
        self.visits.root_games += u64::from(words.iter().any(|visit| visit.key() == self.horizon.root_key()));
        if self.may_repeat {
            words.sort_unstable();
            // The last of equal visits is that of the earliest line, so the main line's result is the one that stays.
            for index in 1..words.len() {
                if words[index - 1].slot() == words[index].slot() {
                    words[index - 1] = words[index - 1].without_move();
                }
            }
        }
    }
}

impl Observer for Recorder<'_> {
    const WANTS_BOARD: bool = true;

    fn start(&mut self, position: &Position) {
        self.distance = self.horizon.distance(position);
        self.arrive(position);
    }

    #[inline(always)]
    fn moved(&mut self, mv: Move, captured: Option<Role>, _: bool, after: &Position) {
        if self.open_variations == 0 {
            self.leave(mv.polyglot_code());
            self.may_repeat |= mv.is_null();
            self.horizon.advance(&mut self.distance, mv, captured, after);
            self.arrive(after);
        }
    }

    fn open_variation(&mut self) {
        self.open_variations += 1;
    }

    fn close_variation(&mut self) {
        self.open_variations -= 1;
    }
}
