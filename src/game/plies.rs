//! The cursor that steps through a line of a game with a board.
//!
//! A *ply* is one move by one side. [`Plies`] is the cursor, and as an iterator it yields a [`Ply`] for each move.
//! The loops that must be fastest call [`Plies::advance`] instead, and look at the cursor's own position.

use std::sync::{Arc, OnceLock};

use super::{
    Game,
    comment_data::{self, CommentData},
    line::{AnnotatedMoves, Annotations, Line, Played},
};
use crate::{
    notation::{MoveText, Notation, score::Score},
    rules::{Color, Ending, History, Move, Position},
};

/// A cursor over the main line of a game, or over a variation. It is an iterator of [`Ply`].
///
/// ```
/// let game = &pgnkit::read_games("{A trap} 1. f3 e5 2. g4 Qh4# 0-1", &pgnkit::Options::default())[0];
/// assert!(game.plies().starting_comments().eq(["A trap"]));
/// for ply in game.plies() {
///     assert_eq!(ply.ending().is_some(), ply.san() == "Qh4#");
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Plies<'a> {
    line: Line<'a>,
    /// The game, if `line` is its main line. Its tags and result help to read the clocks and scores.
    game: Option<&'a Game>,
    remaining: AnnotatedMoves<'a>,
    position: Position,
    /// The positions up to `position`, which tell repetitions.
    history: History,
    /// The value of [`Position::material`], which is cheaper to update than to count again.
    material: i32,
    /// How many plies lie between the game's start and the start of `line`.
    plies_before_line: usize,
    /// How many plies lie between the game's start and `position`.
    plies_played: usize,
    /// The clocks and scores that all the line's plies share. It is allocated with the first [`Ply`].
    data: Option<Arc<LazyCommentData<'a>>>,
}

impl Game {
    /// A cursor at the start of the main line. For a broken game, it goes as far as the moves could be played.
    ///
    /// A game with no [`Game::start`] has no plies, and its cursor stands at the standard starting position.
    pub fn plies(&self) -> Plies<'_> {
        let start = self.start().cloned().unwrap_or_default();
        let mut history = History::with_capacity(self.verdict.plies as usize + 1);
        history.restart(&start);
        Plies { game: Some(self), ..Plies::resume(self.main_line(), start, history, 0) }
    }
}

impl<'a> Plies<'a> {
    /// A cursor over `line`, whose moves must be legal from `start`.
    #[inline]
    pub(crate) fn new(line: Line<'a>, start: Position) -> Plies<'a> {
        let mut history = History::default();
        history.restart(&start);
        Plies::resume(line, start, history, 0)
    }

    /// A cursor over a line that branches off after `plies_played` plies, which have led to `position`.
    #[inline]
    fn resume(line: Line<'a>, position: Position, history: History, plies_played: usize) -> Plies<'a> {
        Plies {
            line,
            game: None,
            remaining: line.moves(),
            material: position.material(),
            position,
            history,
            plies_before_line: plies_played,
            plies_played,
            data: None,
        }
    }

    /// The comments before the line's first move.
    pub fn starting_comments(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.line.introduction().all_comments()
    }

    /// The NAGs before the line's first move.
    pub fn starting_nags(&self) -> impl Iterator<Item = u8> + use<'a> {
        self.line.introduction().nags()
    }

    /// The position where the cursor stands: at first the line's start, and then the one after the last ply yielded.
    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The ending that holds where the cursor stands, counting the repetitions on the way there.
    #[inline]
    pub fn ending(&self) -> Option<Ending> {
        self.history.ending_in_game(&self.position, !self.remaining.is_finished())
    }

    /// How many plies lie between the game's start and the cursor.
    #[inline]
    pub fn plies_played(&self) -> usize {
        self.plies_played
    }

    /// White's material minus Black's, where the cursor stands.
    #[inline]
    pub(crate) fn material(&self) -> i32 {
        self.material
    }

    /// Plays the next move, and gives it with its annotations. Unlike [`Iterator::next`], this copies no position.
    #[inline(always)]
    pub(crate) fn advance(&mut self) -> Option<(Played, Annotations<'a>)> {
        let (played, notes) = self.remaining.next()?;
        self.play(played.mv);
        Some((played, notes))
    }

    #[inline(always)]
    fn play(&mut self, mv: Move) {
        self.material += self.position.material_change(mv);
        self.position.apply(mv);
        self.history.record(mv, &self.position);
        self.plies_played += 1;
    }
}

impl<'a> Iterator for Plies<'a> {
    type Item = Ply<'a>;

    fn next(&mut self) -> Option<Ply<'a>> {
        let (played, notes) = self.remaining.next()?;
        let before = self.position.clone();
        let history_before = notes.variations().next().map(|_| self.history.repeatable_part(&before));
        let index = self.plies_played - self.plies_before_line;
        let new_data = || {
            let first_mover = if index.is_multiple_of(2) { before.turn() } else { !before.turn() };
            Arc::new(LazyCommentData { line: self.line, game: self.game, first_mover, by_ply: OnceLock::new() })
        };
        let data = self.data.get_or_insert_with(new_data).clone();
        self.play(played.mv);
        Some(Ply {
            number: self.plies_played,
            index,
            played,
            notes,
            before,
            after: self.position.clone(),
            ending: self.ending(),
            repetitions: self.history.repetitions(&self.position),
            history_before,
            data,
        })
    }
}

impl std::iter::FusedIterator for Plies<'_> {}

/// The clocks and scores of one line, read when the first is asked for. They are read all at once, because only the
/// whole line shows which units and sides its comments use.
#[derive(Debug)]
struct LazyCommentData<'a> {
    line: Line<'a>,
    /// The game, if `line` is its main line.
    game: Option<&'a Game>,
    first_mover: Color,
    by_ply: OnceLock<Vec<CommentData>>,
}

/// One move of a game, with the positions around it and its annotations. It does not borrow the cursor, so it can be
/// kept or collected.
///
/// ```
/// use pgnkit::{Options, Score, read_games};
///
/// let game = &read_games("1. e4! {[%clk 0:05:00] [%eval 0.3]} (1. d4 d5) *", &Options::default())[0];
/// let ply = game.plies().next().unwrap();
/// assert_eq!((ply.clock(), ply.score()), (Some(300.0), Some(Score::Centipawns(30))));
/// assert!(ply.nags().eq([1]) && ply.variations().flatten().map(|ply| ply.san()).eq(["d4", "d5"]));
/// ```
#[derive(Clone, Debug)]
pub struct Ply<'a> {
    number: usize,
    /// The move's place in its own line, counted from 0.
    index: usize,
    played: Played,
    notes: Annotations<'a>,
    before: Position,
    after: Position,
    ending: Option<Ending>,
    repetitions: usize,
    /// The history that the move's variations continue. A move with none is spared the copy.
    history_before: Option<History>,
    data: Arc<LazyCommentData<'a>>,
}

impl<'a> Ply<'a> {
    /// The ply's number, counted from 1 at the game's starting position. A variation continues the count.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The move.
    pub fn mv(&self) -> Move {
        self.played.mv
    }

    /// The move in standard algebraic notation, with its `+` or `#`.
    pub fn san(&self) -> String {
        MoveText::of(Notation::San, self.played.mv, self.played.san, self.before.is_chess960()).to_string()
    }

    /// The move as engines write it. See [`Position::uci`].
    pub fn uci(&self) -> String {
        self.before.uci(self.played.mv)
    }

    /// The position in which the move is played.
    pub fn before(&self) -> &Position {
        &self.before
    }

    /// The position that the move leads to.
    pub fn after(&self) -> &Position {
        &self.after
    }

    /// The ending that holds after the move. The game may go on past one that only allows a claim.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// How often the position after the move has stood, this time included. A null move starts the count afresh.
    pub fn repetitions(&self) -> usize {
        self.repetitions
    }

    /// The comments that follow the move, as written, with commands such as `[%clk 0:05:00]` left in.
    pub fn comments(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.notes.all_comments()
    }

    /// The move's numeric annotation glyphs (NAGs), such as 1 for `!` and 4 for `??`.
    pub fn nags(&self) -> impl Iterator<Item = u8> + use<'a> {
        self.notes.nags()
    }

    /// A cursor for each line that is given in place of this move. Each starts at [`Ply::before`].
    pub fn variations(&self) -> impl Iterator<Item = Plies<'a>> {
        self.notes.variations().map(|(line, _)| {
            let history = self.history_before.clone().unwrap_or_default();
            Plies::resume(line, self.before.clone(), history, self.number - 1)
        })
    }

    /// The seconds left on the mover's clock after the move, if a comment gives them.
    pub fn clock(&self) -> Option<f64> {
        self.comment_data().clock
    }

    /// The seconds that the move took: as a comment gives them, or in the main line as the clocks imply.
    pub fn time_spent(&self) -> Option<f64> {
        self.comment_data().elapsed
    }

    /// The score that a comment gives after the move, from White's side. Checkmate and stalemate have none.
    pub fn score(&self) -> Option<Score> {
        self.comment_data().score_if_unfinished(|| self.ending)
    }

    fn comment_data(&self) -> &CommentData {
        let LazyCommentData { line, game, first_mover, by_ply } = &*self.data;
        let read = || game.map_or_else(|| comment_data::read_variation(*line, *first_mover), comment_data::read);
        &by_ply.get_or_init(read)[self.index]
    }
}
