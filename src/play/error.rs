//! The errors of playing a game and of saving it.

use std::{io, path::PathBuf};

use super::GameEnd;
use crate::{
    notation::MoveError,
    rules::{Move, Piece, Role, Square},
};

/// Why a player may not do something. It displays as whole sentences that can be shown to the player as they are.
///
/// ```
/// use pgnkit::{Level, Position, play::{PlayError, Session, Settings}};
///
/// let mut session = Session::new(Settings::new(None, Level::Easy, 0), Position::default());
/// assert_eq!(session.undo(), Err(PlayError::NothingToUndo));
/// assert_eq!(session.parse_move("Ke2").unwrap_err().to_string(), "White's own pawn stands on e2.");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// The game has ended.
    #[error("The game is over. {0}.")]
    GameOver(GameEnd),
    /// It is the CPU's turn.
    #[error("Wait for the CPU's move.")]
    CpusTurn,
    /// The move is unreadable, ambiguous or illegal.
    #[error("{}", sentence(.0))]
    BadMove(MoveError),
    /// The move is a null move.
    #[error("You cannot pass: in chess a player must move.")]
    NullMove,
    /// A pawn reaches the last rank, and no piece is named. The player must choose one of these moves.
    #[error("Say which piece the pawn becomes: a queen, rook, bishop or knight.")]
    PromotionMissing(Vec<Move>),
    /// The chosen square is empty.
    #[error("There is no piece on {0}.")]
    EmptySquare(Square),
    /// The chosen square has a piece of the side that is not to move.
    #[error("The {} on {square} is {}'s, and it is {}'s move.", piece.role, piece.color, !piece.color)]
    #[non_exhaustive]
    OpponentsPiece {
        /// The piece.
        piece: Piece,
        /// Where it stands.
        square: Square,
    },
    /// The chosen piece has no legal move.
    #[error("The {role} on {square} cannot move: {cause}.")]
    #[non_exhaustive]
    PieceCannotMove {
        /// The kind of piece.
        role: Role,
        /// Where it stands.
        square: Square,
        /// What stops it, in words.
        cause: String,
    },
    /// The engine gave no move for a hint.
    #[error("There is no move to hint at.")]
    NoHint,
    /// The player has not moved yet.
    #[error("There is no move to take back.")]
    NothingToUndo,
    /// No move can be taken back after a resignation.
    #[error("A resignation cannot be taken back.")]
    Resigned,
    /// A review or a rematch has been asked for during the game.
    #[error("That is for after the game. Finish it first, or resign.")]
    NotOver,
    /// The engine cannot review the game, for this reason.
    #[error("There is no review: {0}.")]
    NoReview(String),
}

/// The error's words with a capital and a full stop.
fn sentence(error: &MoveError) -> String {
    let text = error.to_string();
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    format!("{}{rest}.", first.to_uppercase())
}

/// Why a game cannot be saved or resumed. Each variant starts with the path of the file at fault.
///
/// ```
/// use pgnkit::play::{SaveError, SaveFile};
///
/// assert!(matches!(SaveFile::resume("no such game.pgn"), Err(SaveError::Missing(_))));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// There is no file to resume.
    #[error("there is no saved game at {0}")]
    Missing(PathBuf),
    /// The file holds something other than a saved game, for the reason given. It has not been changed.
    #[error("{0} is damaged or is no saved game: {1}")]
    Damaged(PathBuf, String),
    /// Another [`SaveFile`](super::SaveFile) has the file, in this process or another.
    #[error("{0} is in use by another game")]
    InUse(PathBuf),
    /// The session that was to be stored starts from another position than the file's game.
    #[error("{0} holds a game that starts from another position")]
    OtherGame(PathBuf),
    /// The file cannot be read or written.
    #[error("cannot use the save file {0}: {1}")]
    Unusable(PathBuf, io::Error),
}
