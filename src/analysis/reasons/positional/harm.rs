//! The harm that a move does by itself, where the best move does none.

use super::{
    aims,
    features::{can_castle, has_queen, pressure, rank_for, safe_squares, shelter, shut_in},
};
use crate::{
    analysis::{
        motifs::{Placed, Step, safety},
        reasons::{Mistake, fault::QUIET_PLIES},
    },
    rules::{File, Move, Position, Role},
};

/// The rules of development hold up to this move.
const LAST_OPENING_MOVE: u32 = 12;

/// What the move spoils for good, with its weight.
pub fn lasting(mistake: &Mistake) -> Option<(u8, String)> {
    let (played, best) = (&mistake.played, mistake.missed.steps.first()?);
    let (us, before, after) = (played.before.turn(), &played.before, &played.after);
    let king = Placed::king(after, us);
    let faces_queen = has_queen(mistake.refutation.first(QUIET_PLIES).end(), !us);
    let is_attacked = aims::reached(&mistake.refutation).iter().any(|aim| aim.kind == aims::Kind::KingAttack);
    let has_less_shelter = shelter(after, us) < shelter(before, us).min(shelter(&best.after, us));
    let is_in_reach = mistake.refutation.first(QUIET_PLIES).attacks().any(|(_, step)| pressure(&step.after, !us) > 0);
    if played.mv.role == Role::Pawn && faces_queen && has_less_shelter && is_in_reach {
        return Some((if is_attacked { 7 } else { 4 }, format!("weakens the shelter of {king}")));
    }
    let walks = played.mv.role == Role::King && played.mv.castling_wing().is_none();
    if walks && faces_queen && can_castle(before, us) && best.mv.role != Role::King {
        return Some((6, format!("gives up castling, and leaves {king} in the centre")));
    }
    if played.victim().is_some() && played.victim() == best.victim() {
        return Some((
            4,
            format!("takes on {} with the {}, where the {} was right", played.to(), played.mv.role, best.mv.role),
        ))
        .filter(|_| played.mv.role != best.mv.role);
    }
    bad_trade(mistake).or_else(|| shut_in(before, after, us).map(|piece| (4, format!("shuts in {piece}"))))
}

/// A trade of pieces that the move starts and the best move avoids, where there is a rule against it.
fn bad_trade(mistake: &Mistake) -> Option<(u8, String)> {
    let (played, reply) = (&mistake.played, mistake.refutation.steps.first()?);
    let (us, role) = (played.before.turn(), played.mv.role);
    let taken = played.victim().filter(|taken| role != Role::Pawn && taken.role.value() == role.value())?;
    if reply.to() != played.to() || mistake.missed.steps[0].to() == played.to() {
        return None;
    }
    let has_pair = played.before.board().pieces(us, Role::Bishop).has_many();
    match (role, taken.role) {
        (Role::Bishop, Role::Knight) if has_pair => Some((5, "gives up the bishop pair".to_owned())),
        _ if mistake.missed.lead(&played.before) < 0 => Some((5, "trades pieces while behind in material".to_owned())),
        (Role::Queen, _) if pressure(&played.before, us) >= 2 => {
            Some((5, "trades queens, which ends the attack".to_owned()))
        }
        _ => None,
    }
}

/// What the move costs in time, squares or activity. An aim of the same weight is the more concrete reason.
pub fn passing(mistake: &Mistake) -> impl Iterator<Item = (u8, String)> {
    let causes = mistake.missed.steps.first().map(|best| {
        [
            (4, lost_guard(mistake, best)),
            (4, lost_time(mistake)),
            (4, loose_king(mistake)),
            (3, released_tension(mistake, best)),
            (3, neglect(mistake, best)),
            (3, passivity(mistake, best)),
        ]
    });
    causes.into_iter().flatten().filter_map(|(weight, words)| Some((weight, words?)))
}

/// The reply goes to a square that the moved piece has guarded, where it would be taken after the best move.
fn lost_guard(mistake: &Mistake, best: &Step) -> Option<String> {
    let (played, reply) = (&mistake.played, mistake.refutation.steps.first()?);
    let square = reply.to();
    let has_left = safety::reach(&played.before, played.mv.from).contains(square)
        && !safety::reach(&played.after, played.to()).contains(square);
    let loses = |position: &Position| position.move_list().contains(&reply.mv) && position.exchange(reply.mv) < 0;
    (has_left && reply.victim().is_none() && loses(&best.after) && !loses(&played.after))
        .then(|| format!("gives up the guard of {square}, which allows {}", reply.san()))
}

/// The piece goes straight back to where it came from.
fn lost_time(mistake: &Mistake) -> Option<String> {
    let (played, next) = (&mistake.played, mistake.refutation.steps.get(1)?);
    let goes_back = next.mv.from == played.to() && next.to() == played.mv.from;
    (goes_back && played.mv.role != Role::King && played.victim().or(next.victim()).is_none())
        .then(|| format!("loses time, since the {} has to go back to {}", played.mv.role, played.mv.from))
}

/// The f-pawn takes one step in the opening, while the king and its knight are still at home.
fn loose_king(mistake: &Mistake) -> Option<String> {
    let (played, before) = (&mistake.played, &mistake.played.before);
    let (us, to) = (before.turn(), played.to());
    let king = Placed::king(before, us);
    let is_step = played.mv.role == Role::Pawn && played.victim().is_none() && rank_for(us, to) == 3;
    let is_knights_square = before
        .board()
        .pieces(us, Role::Knight)
        .into_iter()
        .any(|knight| rank_for(us, knight) == 1 && safety::reach(before, knight).contains(to));
    let is_early = before.move_number() <= LAST_OPENING_MOVE && can_castle(before, us) && has_queen(before, !us);
    (is_step && to.file() == File::F && is_knights_square && is_early)
        .then(|| format!("takes {to} away from the knight, and opens a diagonal to {king}"))
}

/// A trade of pawns that the move starts, where the best move is no capture.
fn released_tension(mistake: &Mistake, best: &Step) -> Option<String> {
    let (played, reply) = (&mistake.played, mistake.refutation.steps.first()?);
    let takes_pawn = played.mv.role == Role::Pawn && played.victim().is_some_and(|it| it.role == Role::Pawn);
    let is_recapture =
        mistake.missed.previous.as_ref().is_some_and(|last| last.victim().is_some() && last.to() == played.to());
    (takes_pawn && !is_recapture && reply.to() == played.to() && best.victim().is_none())
        .then(|| format!("releases the tension too soon, by trading pawns on {}", played.to()))
}

/// With two minor pieces still at home, the move is no part of the development that the best move carries on.
fn neglect(mistake: &Mistake, best: &Step) -> Option<String> {
    let (played, before) = (&mistake.played, &mistake.played.before);
    let (us, board, role) = (before.turn(), before.board(), played.mv.role);
    let is_home = |square| rank_for(us, square) == 1;
    let minors = board.pieces(us, Role::Knight) | board.pieces(us, Role::Bishop);
    let develops = |mv: Move| {
        mv.castling_wing().is_some()
            || minors.contains(mv.from) && is_home(mv.from)
            || mv.role == Role::Pawn && mv.to.is_central()
    };
    let is_early =
        before.move_number() <= LAST_OPENING_MOVE && minors.into_iter().filter(|&it| is_home(it)).count() >= 2;
    let is_free_choice =
        played.victim().is_none() && !before.is_check() && !safety::is_en_prise(before, played.mv.from);
    if !is_early || !is_free_choice || develops(played.mv) || !develops(best.mv) {
        return None;
    }
    match role {
        Role::Knight | Role::Bishop => Some(format!("moves the {role} again while other pieces are still at home")),
        Role::Queen => Some("moves the queen while other pieces are still at home".to_owned()),
        Role::Pawn if matches!(played.to().file() as u8, 0 | 7) => {
            Some("spends a move on a rook's pawn while pieces are still at home".to_owned())
        }
        _ => None,
    }
}

/// The piece has at most half as many squares as it had, or would have had with the best move.
fn passivity(mistake: &Mistake, best: &Step) -> Option<String> {
    let (played, role) = (&mistake.played, mistake.played.mv.role);
    let otherwise = if best.mv.from == played.mv.from { best.to() } else { played.mv.from };
    let (room, other_room) = (safe_squares(&played.after, played.to()), safe_squares(&best.after, otherwise));
    let us = played.before.turn();
    let is_retreat = rank_for(us, played.to()) <= rank_for(us, otherwise) || matches!(played.to().file() as u8, 0 | 7);
    let is_quiet = !matches!(role, Role::Pawn | Role::King) && played.victim().is_none() && !played.after.is_check();
    (is_quiet && is_retreat && 2 * room <= other_room && room + 3 <= other_room)
        .then(|| format!("leaves {} with little to do", Placed { role, square: played.to() }))
}
