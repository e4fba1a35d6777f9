//! Positions and moves as arrays of numbers, for training a model.

use std::ops::Range;

use super::columns::MoveRows;
use crate::{
    game::Game,
    notation::{
        Outcome, Score,
        shortcuts::{self, lone_clock, score_and_clock},
        values,
    },
    rules::{Color, Move, Position, Role, Wing},
};

/// Declares the struct, and what is done alike to each of its lists with an item for each row.
macro_rules! plane_batch {
    ($($(#[$doc:meta])* $field:ident: $type:ty,)*) => {
        /// A row for each move of some games, with the position before it. Each list has an item for each row, except
        /// those of the legal moves.
        ///
        /// Squares are numbered from 0 for a1 and 1 for b1 to 63 for h8. A kind of piece is 1 for a pawn, and then 2 to 6
        /// for a knight, bishop, rook, queen and king.
        #[derive(Clone, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub struct PlaneBatch {
            $($(#[$doc])* pub $field: Vec<$type>,)*
            /// The legal moves of all the rows, one after another and in the form of `moves`, if they were asked for.
            pub legal_moves: Vec<[u8; 3]>,
            /// For each row, where its moves end in `legal_moves`. It is empty unless they were asked for.
            pub legal_ends: Vec<usize>,
        }

        impl PlaneBatch {
            pub(crate) fn with_capacity(rows: usize) -> PlaneBatch {
                PlaneBatch { $($field: Vec::with_capacity(rows),)* ..PlaneBatch::default() }
            }

            pub(crate) fn clear(&mut self) {
                $(self.$field.clear();)*
                self.legal_moves.clear();
                self.legal_ends.clear();
            }

            /// Adds a copy of some `rows` of `other`.
            pub(crate) fn extend_from(&mut self, other: &PlaneBatch, rows: Range<usize>) {
                $(self.$field.extend_from_slice(&other.$field[rows.clone()]);)*
                if let Some(ends @ [.., last]) = other.legal_ends.get(rows.clone()) {
                    let start = other.legal_ends[..rows.start].last().copied().unwrap_or(0);
                    self.legal_ends.extend(ends.iter().map(|end| self.legal_moves.len() + end - start));
                    self.legal_moves.extend_from_slice(&other.legal_moves[start..*last]);
                }
            }
        }
    };
}

plane_batch! {
    /// What stands on each square: 0 for nothing, the kind of a white piece, or 6 more for a black one.
    boards: [u8; 64],
    /// Whether White is to move.
    turns: bool,
    /// The rights to castle: White's short and long, and then Black's.
    castling: [bool; 4],
    /// The square on which a pawn may legally take en passant, or -1.
    en_passant: i8,
    /// The plies since the last capture or pawn move.
    halfmove_clocks: u32,
    /// The move's origin, its destination, and the kind of piece that it promotes to or 0. Castling is the king's move,
    /// which in Chess960 goes to its rook. A null move is all zeros.
    moves: [u8; 3],
    /// White's rating and Black's, or 0 for one that is not known.
    ratings: [i16; 2],
    /// The seconds on the mover's clock after the move, or NaN.
    clocks: f32,
    /// The file's score after the move, in centipawns from White's side. It is infinite for a mate, and NaN for none.
    scores: f32,
    /// White's points in the game, or NaN if it has no result.
    results: f32,
    /// The game's number in its file, from 1.
    games: u64,
    /// The game's place among all that have rows, from 0. It tells the games of several files apart.
    game_indexes: u64,
    /// The move's number in its game, from 1.
    plies: u32,
}

fn kind(role: Role) -> u8 {
    role as u8 + 1
}

fn piece_codes(position: &Position) -> [u8; 64] {
    let mut codes = [0; 64];
    for (color, role) in Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| (color, role))) {
        let squares = position.board().pieces(color, role);
        squares.into_iter().for_each(|square| codes[square.index()] = kind(role) + color.pick(0, 6));
    }
    codes
}

fn castling_rights(position: &Position) -> [bool; 4] {
    let [white, black] = Color::ALL.map(|color| Wing::ALL.map(|wing| position.castling_rook(color, wing).is_some()));
    [white[0], white[1], black[0], black[1]]
}

#[inline]
fn move_codes(mv: Move, chess960: bool) -> [u8; 3] {
    let Some((from, landing)) = mv.squares() else { return [0; 3] };
    [from.index() as u8, if chess960 { mv.to } else { landing }.index() as u8, mv.promotion().map_or(0, kind)]
}

fn centipawns(score: Option<Score>) -> f32 {
    match score {
        Some(Score::Centipawns(centipawns)) => centipawns as f32,
        Some(Score::Mate(moves)) => f32::INFINITY.copysign(moves as f32),
        None => f32::NAN,
    }
}

impl PlaneBatch {
    /// How many rows it has.
    pub fn len(&self) -> usize {
        self.moves.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    /// Adds a row for each chosen move of the main line.
    pub(crate) fn add_game(&mut self, game: &Game, has_legal_moves: bool) {
        let (mut position, chess960) = (game.start().cloned().unwrap_or_default(), game.is_chess960());
        let (mut board, mut castling) = (piece_codes(&position), castling_rights(&position));
        for (ply, (played, _)) in (1..).zip(game.main_line().moves()) {
            let mv = played.mv;
            if game.is_ply_chosen(ply as usize) {
                self.boards.push(board);
                self.castling.push(castling);
                self.add_state(&position, has_legal_moves);
                self.moves.push(move_codes(mv, chess960));
                self.plies.push(ply);
            }
            let rooks_before = position.castling_rooks();
            position.apply(mv);
            if position.castling_rooks() != rooks_before {
                castling = castling_rights(&position);
            }
            if mv.is_plain() {
                board[mv.to.index()] = std::mem::take(&mut board[mv.from.index()]);
            } else {
                board = piece_codes(&position);
            }
        }
        if self.add_plain_comments(game, &position).is_none() {
            self.add_any_comments(game);
        }
        let rating = |tag| game.tag(tag).and_then(values::rating).and_then(|it| i16::try_from(it).ok()).unwrap_or(0);
        let points = match game.result() {
            Outcome::Unknown => f32::NAN,
            result => result.winner().map_or(0.5, |winner| winner.pick(1.0, 0.0)),
        };
        self.ratings.resize(self.moves.len(), ["WhiteElo", "BlackElo"].map(rating));
        self.results.resize(self.moves.len(), points);
        self.games.resize(self.moves.len(), game.number());
        self.game_indexes.resize(self.moves.len(), self.game_indexes.last().map_or(0, |last| last + 1));
    }

    /// Gives the rows of `game` their clocks and scores, and replaces any that they have.
    fn add_any_comments(&mut self, game: &Game) {
        let rows = MoveRows::new(game);
        let first_row = self.len() - rows.chosen_count();
        self.clocks.truncate(first_row);
        self.scores.truncate(first_row);
        let (mut clocks, mut scores) = (rows.comment_data().map(|data| data.clock), rows.scores());
        for ply in 1..=rows.len() {
            let (clock, score) = (clocks.next().flatten(), scores.next().flatten());
            if game.is_ply_chosen(ply) {
                self.add_clock_and_score(clock, score);
            }
        }
    }

    /// A shortcut for [`PlaneBatch::add_any_comments`]. It gives up at a comment that is not in one of Lichess's forms,
    /// since other values must be settled against the rest of the game. `last` is the game's last position.
    fn add_plain_comments(&mut self, game: &Game, last: &Position) -> Option<()> {
        for (ply, (played, notes)) in (1..).zip(game.main_line().moves()) {
            // A null move can follow a stalemate, where the score would not count.
            played.mv.squares().filter(|_| shortcuts::are_on())?;
            let (clock, score) = match notes.only_comment() {
                Some(comment) => match lone_clock(comment) {
                    Some(clock) => (Some(clock), None),
                    None => score_and_clock(comment).map(|(score, clock)| (Some(clock), Some(score)))?,
                },
                None => notes.is_empty().then_some((None, None))?,
            };
            let is_finished = || ply == game.verdict.plies as usize && !last.has_legal_move();
            if game.is_ply_chosen(ply) {
                self.add_clock_and_score(clock, score.filter(|&score| score != Score::Mate(0) && !is_finished()));
            }
        }
        Some(())
    }

    #[inline]
    fn add_clock_and_score(&mut self, clock: Option<f64>, score: Option<Score>) {
        self.clocks.push(clock.map_or(f32::NAN, |seconds| seconds as f32));
        self.scores.push(centipawns(score));
    }

    /// Adds what a position has besides its pieces and its rights to castle.
    #[inline(always)]
    fn add_state(&mut self, position: &Position, has_legal_moves: bool) {
        self.turns.push(position.turn() == Color::White);
        self.en_passant.push(position.en_passant().map_or(-1, |square| square.index() as i8));
        self.halfmove_clocks.push(position.halfmove_clock());
        if has_legal_moves {
            self.legal_moves
                .extend(position.legal_moves().into_iter().map(|mv| move_codes(mv, position.is_chess960())));
            self.legal_ends.push(self.legal_moves.len());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Options, read_games};

    #[test]
    fn the_shortcut_gives_the_same_clocks_and_scores() {
        let notes = [
            "{[%clk 0:02:59]}",
            "{[%eval -0.31] [%clk 0:01:00]}",
            "{[%eval #-2] [%clk 0:00:09]}",
            "{[%eval #0] [%clk 0:00:09]}",
            "",
            "{[%clk 1:30]}",
            "$2 {+0.30/12 4s}",
        ];
        let mut random = fastrand::Rng::with_seed(19);
        for _ in 0..300 {
            let moves = &["f3", "e5", "g4", "Qh4#"][..random.usize(1..=4)];
            let text: String = moves.iter().map(|mv| format!("{mv} {} ", random.choice(notes).unwrap())).collect();
            let mut game = read_games(&format!("1. {text}*"), &Options::default()).remove(0);
            game.chosen_moves = moves.iter().map(|_| random.u8(..4) > 0).collect();
            let rows = || {
                let mut rows = PlaneBatch::default();
                (0..2).for_each(|_| rows.add_game(&game, false));
                assert_eq!([rows.clocks.len(), rows.scores.len()], [rows.len(); 2]);
                // NaN is equal to itself only as text.
                format!("{:?} {:?}", rows.clocks, rows.scores)
            };
            assert_eq!(rows(), shortcuts::turned_off(rows), "{text}");
        }
    }
}
