//! The aims that a move of the attacker's has reached once the defender has answered it.

use super::{
    aims::Kind,
    features::{can_castle, has_queen, shelter},
};
use crate::{
    analysis::motifs::{Combination, Placed, Step, safety},
    rules::{Bitboard, Role},
};

/// Each aim's kind, weight and words. `earlier` is the defender's move before `step`, if that is in the line.
pub fn by_reply(line: &Combination, earlier: Option<&Step>, step: &Step, reply: &Step) -> Vec<(Kind, u8, String)> {
    let (us, before, after) = (line.attacker(), &step.before, &reply.after);
    let (them, has_queen_left) = (!us, has_queen(line.end(), us));
    let mover = Placed { role: reply.mv.role, square: reply.mv.from };
    let is_trade = step.victim().is_some() && reply.victim().is_some();
    let is_chased = !matches!(mover.role, Role::Pawn | Role::King)
        && step.victim().or(reply.victim()).is_none()
        && safety::is_en_prise(&step.after, mover.square)
        && safety::reach(&step.after, step.to()).contains(mover.square);
    let walks = mover.role == Role::King && reply.mv.castling_wing().is_none();
    let opens_shelter = !walks
        && (step.victim().is_some() || reply.victim().is_some())
        && shelter(after, them) + 2 <= shelter(before, them);
    let doubled = after.board().pieces(them, Role::Pawn) & Bitboard::file(reply.to().file());
    let is_isolated =
        (Bitboard::file(reply.to().file()).sideways() & after.board().pieces(them, Role::Pawn)).is_empty();
    // Doubled pawns are not what a queen is given up for.
    let is_sacrifice = line.lead(after) < line.lead(before) - 2;
    let doubles = is_trade && !is_sacrifice && mover.role == Role::Pawn && doubled.has_many();
    // A knight's pawn that takes towards the centre leaves the rook's pawn on its own.
    let splits_wing = matches!((mover.square.file() as u8, reply.to().file() as u8), (1, 2) | (6, 5));
    let traded = step.victim().filter(|victim| {
        victim.role != Role::Pawn && victim.role.value() == step.role().value() && reply.to() == step.to()
    });
    let bishops = |color| line.end().board().pieces(color, Role::Bishop).len();
    let takes_bishop = step.mv.role == Role::Knight && before.board().pieces(them, Role::Bishop).has_many();
    let trades_queens = is_trade
        && has_queen(before, us)
        && has_queen(before, them)
        && !has_queen(after, us)
        && !has_queen(after, them);
    let opens_centre = step.victim().is_some_and(|victim| victim.role == Role::Pawn)
        && step.mv.role == Role::Pawn
        && earlier.is_none_or(|earlier| earlier.to() != step.to())
        && matches!(step.to().file() as u8, 3 | 4)
        && matches!(line.end().board().king(them).file() as u8, 3 | 4)
        && !matches!(line.end().board().king(us).file() as u8, 3 | 4);
    [
        (
            opens_centre && has_queen_left,
            Kind::Castling,
            5,
            format!("opens the centre against {}", Placed::king(before, them)),
        ),
        (
            opens_shelter && has_queen_left,
            Kind::Shelter,
            6,
            format!("breaks up the shelter of {}", Placed::king(before, them)),
        ),
        (
            walks && step.after.is_check() && can_castle(before, them),
            Kind::Castling,
            if has_queen_left { 6 } else { 4 },
            format!("drives the king to {}, so that it cannot castle", reply.to()),
        ),
        (
            trades_queens && line.lead(after) >= 1,
            Kind::QueenTrade,
            5,
            "trades queens while ahead in material".to_owned(),
        ),
        (
            is_chased,
            Kind::Tempo,
            if mover.role == Role::Queen { 4 } else { 3 },
            format!("drives away {mover} with gain of time"),
        ),
        (
            doubles && splits_wing && !is_isolated,
            Kind::Structure,
            4,
            format!("doubles {them}'s pawns on the {}-file", reply.to().file()),
        ),
        (
            doubles && is_isolated,
            Kind::Structure,
            4,
            format!("inflicts doubled, isolated pawns on the {}-file", reply.to().file()),
        ),
        (
            is_trade && takes_bishop && bishops(us) == 2 && bishops(them) < 2,
            Kind::BishopPair,
            3,
            "wins the bishop pair".to_owned(),
        ),
        (traded.is_some(), Kind::Trade, 2, traded.map_or(String::new(), |piece| format!("trades off {piece}"))),
    ]
    .into_iter()
    .filter_map(|(holds, kind, weight, words)| holds.then_some((kind, weight, words)))
    .collect()
}
