//! Labelling the positions of a game with EPD operations, such as its result, as engine tuners take them.

use std::str::FromStr;

use super::push_number;
use crate::{
    analysis::columns::MoveRows,
    game::{Game, Played},
    notation::{ParseError, Score, ShortText},
    rules::{Color, Position},
};

/// The EPD standard writes a mate in n plies as this number less n.
const MATE_SCORE: i32 = 32_767;
/// The greatest score that the standard does not take for a mate.
const GREATEST_CENTIPAWNS: i32 = 31_999;

/// A label for a position in EPD, taken from its game. It parses from its opcode.
///
/// ```
/// assert_eq!("c9".parse(), Ok(pgnkit::ops::EpdOperation::Result));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EpdOperation {
    /// `bm`: the move that was played next. The last position has none.
    NextMove,
    /// `c9`: the game's result.
    Result,
    /// `ce`: the score that the game's comments give the position, for the side to move, where they give one.
    Score,
    /// `fmvn`: the move number.
    MoveNumber,
    /// `hmvc`: the plies since the last capture or pawn move.
    HalfmoveClock,
    /// `id`: the file, the game's number and the ply.
    Id,
}

impl EpdOperation {
    /// Every operation, in the order of their opcodes, which is the order that the standard asks for.
    pub const ALL: &[EpdOperation] = {
        use EpdOperation::*;
        &[NextMove, Result, Score, MoveNumber, HalfmoveClock, Id]
    };

    /// The opcode, such as `bm`.
    pub fn opcode(self) -> &'static str {
        match self {
            EpdOperation::NextMove => "bm",
            EpdOperation::Result => "c9",
            EpdOperation::Score => "ce",
            EpdOperation::MoveNumber => "fmvn",
            EpdOperation::HalfmoveClock => "hmvc",
            EpdOperation::Id => "id",
        }
    }
}

impl FromStr for EpdOperation {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<EpdOperation, ParseError> {
        let all = || EpdOperation::ALL.iter().copied();
        all().find(|operation| operation.opcode().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
            ParseError::new(format!("an operation is one of {}", Vec::from_iter(all().map(Self::opcode)).join(", ")))
        })
    }
}

/// What the operations of one game's positions are made from.
pub struct Labels<'a> {
    game: &'a Game,
    operations: &'a [EpdOperation],
    moves: Vec<Played>,
    /// The score after each move, from White's side.
    scores: Vec<Option<Score>>,
}

impl<'a> Labels<'a> {
    pub fn new(game: &'a Game, operations: &'a [EpdOperation]) -> Labels<'a> {
        let rows = MoveRows::new(game);
        let scores = if operations.contains(&EpdOperation::Score) { rows.scores().collect() } else { Vec::new() };
        Labels { game, operations, moves: rows.played().collect(), scores }
    }

    /// Appends the operations of `position`, which stands after `ply` plies.
    pub fn write(&self, position: &Position, ply: usize, out: &mut Vec<u8>) {
        for &operation in self.operations {
            let before = out.len();
            out.extend([" ", operation.opcode(), " "].into_iter().flat_map(str::bytes));
            match self.write_operand(operation, position, ply, out) {
                Some(()) => out.push(b';'),
                None => out.truncate(before),
            }
        }
    }

    fn write_operand(&self, operation: EpdOperation, position: &Position, ply: usize, out: &mut Vec<u8>) -> Option<()> {
        let mut string = |text: &str| out.extend(["\"", text, "\""].into_iter().flat_map(str::bytes));
        match operation {
            EpdOperation::Result => string(self.game.result().as_str()),
            EpdOperation::Id => {
                // A string in EPD has no escapes, and many readers end it at a semicolon.
                let file =
                    self.game.file().unwrap_or_default().replace(|c: char| c.is_control() || "\";".contains(c), "_");
                string(&format!("{file} game {} ply {ply}", self.game.number()));
            }
            EpdOperation::NextMove => {
                ShortText::san(self.moves.get(ply).filter(|it| !it.mv.is_null())?.san).push_to(out)
            }
            EpdOperation::Score => {
                let score = (*self.scores.get(ply.checked_sub(1)?)?)?;
                push_number(centipawns(score.flipped_if(position.turn() == Color::Black)), out);
            }
            EpdOperation::MoveNumber => push_number(position.move_number(), out),
            EpdOperation::HalfmoveClock => push_number(position.halfmove_clock(), out),
        }
        Some(())
    }
}

/// The value of `ce` for the score of the side to move.
fn centipawns(score: Score) -> i32 {
    let longest_mate = (MATE_SCORE - GREATEST_CENTIPAWNS) / 2 - 1;
    match score {
        Score::Centipawns(centipawns) => centipawns.clamp(-GREATEST_CENTIPAWNS, GREATEST_CENTIPAWNS),
        Score::Mate(moves @ 1..) => MATE_SCORE - (2 * moves.min(longest_mate) - 1),
        Score::Mate(moves) => -MATE_SCORE - 2 * moves.max(-longest_mate),
    }
}
