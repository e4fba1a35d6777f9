//! Whether a piece is safe where it stands, as a player sees at a glance.

use crate::rules::{Bitboard, Color, Position, Role, Square, attacks};

/// A piece's value in pawns, with the king above all others.
pub fn worth(role: Role) -> i32 {
    if role == Role::King { 100 } else { role.value() }
}

pub fn attackers(position: &Position, square: Square, by: Color) -> Bitboard {
    position.attackers(square, by).0
}

/// The squares that the piece on `square` attacks or defends.
pub fn reach(position: &Position, square: Square) -> Bitboard {
    position.attacks_from(square).0
}

/// Whether nothing could take back on `square`. A defender that stands behind one of the attackers counts.
pub fn is_undefended(position: &Position, square: Square) -> bool {
    let (board, Some(piece)) = (position.board(), position.piece_at(square)) else { return false };
    let without_one = attackers(position, square, !piece.color).into_iter().map(|attacker| board.occupied() ^ attacker);
    [board.occupied()]
        .into_iter()
        .chain(without_one)
        .all(|occupied| board.attackers(square, piece.color, occupied).is_empty())
}

/// Whether the piece on `square` is *en prise*: attacked, and either undefended or worth more than an attacker.
pub fn is_en_prise(position: &Position, square: Square) -> bool {
    let Some(piece) = position.piece_at(square) else { return false };
    let enemies = attackers(position, square, !piece.color);
    let is_cheaper = |enemy| position.board().role_at(enemy).is_some_and(|role| worth(role) < worth(piece.role));
    enemies.any() && (is_undefended(position, square) || enemies.into_iter().any(is_cheaper))
}

/// The enemy piece that would attack `behind` if the piece on `front` left their line.
pub fn pinner(position: &Position, front: Square, behind: Square) -> Option<Square> {
    let board = position.board();
    let enemies = board.side(!position.piece_at(behind)?.color);
    let unveiled = board.sliders_attacking(behind, board.occupied() ^ front) & enemies;
    unveiled.into_iter().find(|&slider| attacks::between(slider, behind).contains(front))
}

/// Whether the mover's piece on `square` is en prise there and wherever it can go, with no fair trade to make.
pub fn is_trapped(position: &Position, square: Square) -> bool {
    let Some(role) = position.board().role_at(square).filter(|role| !matches!(role, Role::Pawn | Role::King)) else {
        return false;
    };
    let is_pinned = pinner(position, square, position.board().king(position.turn())).is_some();
    let mut escapes = position.move_list().into_iter().filter(|mv| mv.from == square);
    let escapes = escapes.any(|mv| {
        position.captured_by(mv).is_some_and(|victim| victim.value() >= role.value())
            || !is_en_prise(&position.after(mv), mv.to)
    });
    !position.is_check() && !is_pinned && is_en_prise(position, square) && !escapes
}
