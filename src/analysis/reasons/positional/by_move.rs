//! The aims that one move of the attacker's reaches by itself.

use super::{
    aims::Kind,
    features::{has_queen, is_outpost, is_passed, is_pawn_ending, officers, rank_for, shelter, shut_in},
};
use crate::{
    analysis::motifs::{Combination, Placed, Step, forked_by, safety},
    rules::{Bitboard, Move, Position, Role, Square},
};

/// Each aim's kind, weight and words.
pub fn by_move(line: &Combination, step: &Step, reply: Option<&Step>) -> Vec<(Kind, u8, String)> {
    let (us, to, after) = (line.attacker(), step.to(), &step.after);
    let (rank, is_endgame) = (rank_for(us, to), officers(after, !us).len() <= 2 && !has_queen(after, !us));
    let their_king = after.board().king(!us);
    let own = match step.mv.role {
        _ if step.mv.castling_wing().is_some() => Some((Kind::Castling, 2, "castles into safety".to_owned())),
        Role::Pawn if is_passed(after, us, to) && rank >= 4 => {
            let words = if is_passed(&step.before, us, step.mv.from) {
                "pushes the passed pawn to"
            } else {
                "makes a passed pawn on"
            };
            Some((Kind::PassedPawn, rank as u8 - 1 + 2 * u8::from(is_endgame), format!("{words} {to}")))
        }
        Role::Pawn if to.is_central() && !is_endgame => {
            Some((Kind::Centre, 2, format!("takes the centre with the pawn on {to}")))
        }
        Role::Pawn if rank >= 5 && !is_endgame && step.victim().is_none() => {
            Some((Kind::Centre, 2, format!("gains space with the pawn on {to}")))
        }
        Role::Rook if rank == 7 && rank_for(us, step.mv.from) != 7 => {
            Some((Kind::Invasion, 4, format!("invades with the rook on {to}")))
        }
        Role::Rook
            if to.file() != step.mv.from.file()
                && (Bitboard::file(to.file()) & after.board().all(Role::Pawn)).is_empty() =>
        {
            Some((Kind::OpenFile, 3, format!("takes the open {}-file", to.file())))
        }
        Role::Knight if is_outpost(after, us, to) => {
            Some((Kind::Invasion, 4, format!("settles the knight on the outpost {to}")))
        }
        Role::King if is_pawn_ending(after) && to.distance(their_king) == 2 && to.file() == their_king.file() => {
            Some((Kind::ActiveKing, 5, format!("takes the opposition with the king on {to}")))
        }
        Role::King if is_endgame && rank >= 4 && rank > rank_for(us, step.mv.from) => {
            Some((Kind::ActiveKing, 4, format!("brings the king in to {to}")))
        }
        _ => None,
    };
    let shuts_in = shut_in(&step.before, after, !us).map(|piece| (Kind::ShutIn, 4, format!("shuts in {piece}")));
    let threatens = mate_threat(step).map(|square| (Kind::KingAttack, 7, format!("threatens mate on {square}")));
    let pins = new_pin(step).map(|[pinned, behind]| (Kind::Pin, 4, format!("pins {pinned} to {behind}")));
    let attacks = new_target(step).map(|target| (Kind::Threat, 4, format!("threatens to win {target}")));
    [own, shuts_in, threatens, pins, attacks, tactic(step, reply), pawn_break(step)].into_iter().flatten().collect()
}

/// The square on which the mover could now mate if the opponent passed.
fn mate_threat(step: &Step) -> Option<Square> {
    let again = Some(&step.after).filter(|after| !after.is_check())?.after(Move::PASS);
    again.move_list().into_iter().find(|&mv| again.after(mv).is_checkmate()).map(|mv| mv.to)
}

/// A piece that the mover could now win if the opponent passed, and could not before. One that can simply step aside from a
/// lesser piece is only chased.
fn new_target(step: &Step) -> Option<Placed> {
    let again = Some(&step.after).filter(|after| !after.is_check() && step.victim().is_none())?.after(Move::PASS);
    let won = |position: &Position| {
        let captures = position.move_list().into_iter().filter(|&mv| position.exchange(mv) > 0);
        captures.filter_map(|mv| Some((mv.role, Step::new(position, mv).victim()?))).collect::<Vec<_>>()
    };
    let earlier = won(&step.before);
    let is_new = |&(by, target): &(Role, Placed)| {
        by.value() >= target.role.value()
            && (by != target.role || by == Role::Pawn)
            && earlier.iter().all(|&(_, other)| other != target)
    };
    won(&again).into_iter().filter(is_new).map(|(_, target)| target).max_by_key(|target| target.role.value())
}

/// A piece that the move pins to the king or the queen, and that king or queen.
fn new_pin(step: &Step) -> Option<[Placed; 2]> {
    let (after, them) = (&step.after, step.after.turn());
    let placed = |squares: Bitboard| squares.into_iter().filter_map(|square| Placed::on(after, square));
    let mut pairs = placed(officers(after, them))
        .flat_map(|front| placed(after.board().side(them)).map(move |behind| [front, behind]));
    pairs.find(|[front, behind]| {
        let is_costly = safety::worth(behind.role) > safety::worth(step.role()).max(safety::worth(front.role)).max(5);
        is_costly && safety::pinner(after, front.square, behind.square) == Some(step.to())
    })
}

/// A fork or a trap, which costs the defender something even where the line does not yet show what.
fn tactic(step: &Step, reply: Option<&Step>) -> Option<(Kind, u8, String)> {
    let after = &step.after;
    let attacked = safety::reach(after, step.to()) & officers(after, after.turn());
    // A piece with nowhere to go is still saved by a block or a guard.
    let is_saved =
        |square| reply.is_some_and(|reply| reply.mv.from != square && !safety::is_en_prise(&reply.after, square));
    let trapped = attacked
        .into_iter()
        .find(|&square| safety::is_trapped(after, square) && !is_saved(square))
        .and_then(|square| Placed::on(after, square));
    match (&forked_by(step)[..], trapped) {
        ([first, second, ..], _) => Some((Kind::Tactic, 8, format!("forks {first} and {second}"))),
        (_, trapped) => trapped.map(|piece| (Kind::Tactic, 8, format!("traps {piece}"))),
    }
}

/// A pawn advances against one in the centre or in front of the king.
fn pawn_break(step: &Step) -> Option<(Kind, u8, String)> {
    let (after, them) = (&step.after, step.after.turn());
    let targets = safety::reach(after, step.to()) & after.board().pieces(them, Role::Pawn);
    let target = targets.first().filter(|_| step.role() == Role::Pawn && step.victim().is_none())?;
    let king = Placed::king(after, them);
    let is_before_king =
        target.distance(king.square) <= 2 && (target.file() as u8).abs_diff(king.square.file() as u8) <= 1;
    match () {
        _ if is_before_king && shelter(after, them) > 0 && has_queen(after, !them) => {
            Some((Kind::PawnBreak, 6, format!("storms the pawns in front of {king}")))
        }
        _ => (2..=5)
            .contains(&(target.file() as u8))
            .then(|| (Kind::PawnBreak, 4, format!("strikes at the pawn on {target} in the centre"))),
    }
}
