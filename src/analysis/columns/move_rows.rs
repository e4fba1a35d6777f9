//! What the columns of the move table are made from: a game's main line, as lists with an entry for each move.

use std::cell::OnceCell;

use crate::{
    analysis::judge::{self, START_SCORE},
    game::{
        Annotations, Game, Played, Plies,
        comment_data::{self, CommentData},
    },
    notation::score::Score,
    rules::{Color, Ending, Move, Position},
};

/// What holds in the position after a move.
#[derive(Clone, Copy)]
pub struct Standing {
    pub material: i32,
    pub ending: Option<Ending>,
}

/// The rows of one game. A list that takes work is made when the first column asks for it.
pub struct MoveRows<'a> {
    pub game: &'a Game,
    moves: Vec<(Played, Annotations<'a>)>,
    has_annotations: bool,
    standings: OnceCell<Vec<Standing>>,
    comment_data: OnceCell<Vec<CommentData>>,
}

impl<'a> MoveRows<'a> {
    pub fn new(game: &'a Game) -> MoveRows<'a> {
        let mut moves = Vec::with_capacity(game.verdict.plies as usize);
        let mut has_annotations = false;
        for (played, notes) in game.main_line().moves() {
            has_annotations |= !notes.is_empty();
            moves.push((played, notes));
        }
        MoveRows { game, moves, has_annotations, standings: OnceCell::new(), comment_data: OnceCell::new() }
    }

    pub fn len(&self) -> usize {
        self.moves.len()
    }

    /// How many of the moves are written, where an expression has chosen among them.
    pub fn chosen_count(&self) -> usize {
        match &self.game.chosen_moves[..] {
            [] => self.len(),
            chosen => chosen.iter().take(self.len()).filter(|&&is_chosen| is_chosen).count(),
        }
    }

    pub fn start(&self) -> Position {
        self.game.start().cloned().unwrap_or_default()
    }

    /// The side that moves first, and the other.
    pub fn movers(&self) -> [Color; 2] {
        let first = self.game.start().map_or(Color::White, Position::turn);
        [first, !first]
    }

    /// What `value` gives for the start, and then for the position after each move.
    pub fn map_positions<T>(&self, value: impl Fn(&Position) -> T) -> impl Iterator<Item = T> {
        let mut position = self.start();
        std::iter::once(value(&position)).chain(self.played().map(move |played| {
            position.apply(played.mv);
            value(&position)
        }))
    }

    pub fn played(&self) -> impl ExactSizeIterator<Item = Played> + Clone {
        self.moves.iter().map(|&(played, _)| played)
    }

    /// Each move's annotations, or nothing if no move has any.
    pub fn annotations(&self) -> impl Iterator<Item = Annotations<'a>> {
        self.moves[..if self.has_annotations { self.len() } else { 0 }].iter().map(|&(_, notes)| notes)
    }

    /// Starts going through the positions.
    #[inline(always)]
    pub fn replay(&self) -> Replay<'_> {
        Replay { cursor: self.game.plies(), standings: Vec::with_capacity(self.len()), kept: &self.standings }
    }

    pub fn standings(&self) -> &[Standing] {
        if self.standings.get().is_none() {
            let mut replay = self.replay();
            while replay.advance().is_some() {}
            replay.finish();
        }
        self.standings.get().map_or(&[], Vec::as_slice)
    }

    /// Each move's clock and score, or nothing if no move has annotations.
    pub fn comment_data(&self) -> std::slice::Iter<'_, CommentData> {
        let read = || if self.has_annotations { comment_data::read(self.game) } else { Vec::new() };
        self.comment_data.get_or_init(read).iter()
    }

    /// The score after each move, or nothing if no move has one.
    pub fn scores(&self) -> impl Iterator<Item = Option<Score>> + Clone {
        let standings = if self.comment_data().any(|data| data.score.is_some()) { self.standings() } else { &[] };
        self.comment_data().zip(standings).map(|(data, standing)| data.score_if_unfinished(|| standing.ending))
    }

    /// For each move, the scores before and after it from the mover's side, if the file has both. It is empty if no move
    /// has a score.
    pub fn score_changes(&self) -> Vec<Option<[Score; 2]>> {
        let movers = self.movers();
        let mut last = (self.start() == Position::default()).then_some(START_SCORE);
        let mut is_finished = false;
        let change = |(index, score): (usize, Option<Score>)| {
            let mover = movers[index % 2];
            let by_rule = judge::final_score(self.standings()[index].ending, !mover);
            let before = std::mem::replace(&mut last, by_rule.or(score));
            let was_finished = std::mem::replace(&mut is_finished, by_rule.is_some());
            Some([before.filter(|_| !was_finished)?, last?].map(|score| score.flipped_if(mover == Color::Black)))
        };
        self.scores().enumerate().map(change).collect()
    }
}

/// Goes through the positions of the main line. It notes their standings on the way, so that a table whose columns need
/// both plays the moves only once.
pub struct Replay<'a> {
    cursor: Plies<'a>,
    standings: Vec<Standing>,
    kept: &'a OnceCell<Vec<Standing>>,
}

impl Replay<'_> {
    #[inline(always)]
    pub fn position(&self) -> &Position {
        self.cursor.position()
    }

    /// Plays the next move.
    #[inline(always)]
    pub fn advance(&mut self) -> Option<Move> {
        let (played, _) = self.cursor.advance()?;
        self.standings.push(Standing { material: self.cursor.material(), ending: self.cursor.ending() });
        Some(played.mv)
    }

    /// Leaves the standings with the rows. Every move must have been played.
    pub fn finish(self) {
        self.kept.get_or_init(|| self.standings);
    }
}
