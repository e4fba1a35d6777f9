//! The lasting features of a position that a coach would point at.

use crate::{
    analysis::motifs::{Placed, safety},
    rules::{Bitboard, Color, Position, Role, Square, attacks},
};

/// The rank of `square` from the side of `color`, from 1 to 8.
pub fn rank_for(color: Color, square: Square) -> i32 {
    color.pick(square.rank() as i32 + 1, 8 - square.rank() as i32)
}

pub fn has_queen(position: &Position, color: Color) -> bool {
    position.board().pieces(color, Role::Queen).any()
}

/// The pieces of `color` other than pawns and the king.
pub fn officers(position: &Position, color: Color) -> Bitboard {
    let board = position.board();
    board.side(color) & !board.all(Role::Pawn) & !board.all(Role::King)
}

pub fn is_pawn_ending(position: &Position) -> bool {
    Color::ALL.into_iter().all(|color| officers(position, color).is_empty()) && position.board().all(Role::Pawn).any()
}

pub fn can_castle(position: &Position, color: Color) -> bool {
    (position.castling_rooks() & position.board().side(color)).any()
}

/// How well pawns shield a king that stands on a wing: 2 for each just in front of it, and 1 for each a step further.
pub fn shelter(position: &Position, color: Color) -> u32 {
    let board = position.board();
    let king = board.king(color);
    let near = (Bitboard::square(king) | Bitboard::square(king).sideways()).forward(color);
    let pawns = board.pieces(color, Role::Pawn);
    let is_on_wing = rank_for(color, king) <= 2 && !matches!(king.file() as u8, 3 | 4);
    if is_on_wing { 2 * (pawns & near).len() + (pawns & near.forward(color)).len() } else { 0 }
}

/// How many pieces of `color` bear on the squares around the enemy king.
pub fn pressure(position: &Position, color: Color) -> usize {
    let zone = attacks::king(position.board().king(!color));
    officers(position, color).into_iter().filter(|&square| (safety::reach(position, square) & zone).any()).count()
}

/// How many pieces of `color` stand within three steps of the enemy king, or bear on the squares around it.
pub fn pieces_near_king(position: &Position, color: Color) -> usize {
    let king = position.board().king(!color);
    let is_near =
        |&square: &Square| square.distance(king) <= 3 || (safety::reach(position, square) & attacks::king(king)).any();
    officers(position, color).into_iter().filter(is_near).count()
}

/// Whether no enemy pawn stands ahead of `square`, on its file or beside it.
pub fn is_passed(position: &Position, color: Color, square: Square) -> bool {
    let ahead = Bitboard::square(square).ahead(color);
    ((ahead | ahead.sideways()) & position.board().pieces(!color, Role::Pawn)).is_empty()
}

/// Whether `square` is in the enemy's half, guarded by a pawn of `color`, and out of reach of the enemy's pawns for good.
pub fn is_outpost(position: &Position, color: Color, square: Square) -> bool {
    let board = position.board();
    let is_guarded = (attacks::pawn(!color, square) & board.pieces(color, Role::Pawn)).any();
    let chasers = Bitboard::square(square).ahead(color).sideways() & board.pieces(!color, Role::Pawn);
    rank_for(color, square) >= 5 && is_guarded && chasers.is_empty()
}

/// How many squares the piece on `square` can go to without being taken by a pawn.
pub fn safe_squares(position: &Position, square: Square) -> usize {
    let (board, Some(piece)) = (position.board(), position.piece_at(square)) else { return 0 };
    let is_safe = |&to: &Square| (attacks::pawn(piece.color, to) & board.pieces(!piece.color, Role::Pawn)).is_empty();
    (safety::reach(position, square) & !board.side(piece.color)).into_iter().filter(is_safe).count()
}

/// A piece of `color` that has stayed where it was, had room `before`, and has one safe square at most `after`.
pub fn shut_in(before: &Position, after: &Position, color: Color) -> Option<Placed> {
    let stayed =
        (officers(before, color) & officers(after, color)).into_iter().filter_map(|square| Placed::on(after, square));
    let mut minors = stayed.filter(|piece| piece.role.value() == 3 && Placed::on(before, piece.square) == Some(*piece));
    minors.find(|piece| safe_squares(before, piece.square) >= 4 && safe_squares(after, piece.square) <= 1)
}
