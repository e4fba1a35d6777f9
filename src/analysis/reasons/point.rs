//! What a good move does. The checks run from the most pressing point to the mildest, and the first that holds is given.

use super::{Haul, positional::is_passed, wording};
use crate::{
    analysis::motifs::{Combination, Step, forked_by},
    engine::PrincipalVariation,
    notation::score::Score,
    rules::{Bitboard, Color, Move, Position, Rank, Role, Square, attacks},
};

/// Whether nothing can take back after the capture `mv`.
fn is_free(position: &Position, mv: Move) -> bool {
    position.captured_by(mv).is_some() && position.after(mv).move_list().iter().all(|reply| reply.to != mv.to)
}

/// The material that the capture `mv` wins once the exchange is over, in pawns. Any other move wins none.
fn gain(position: &Position, mv: Move) -> i32 {
    position
        .captured_by(mv)
        .map_or(0, |victim| if is_free(position, mv) { victim.value() } else { position.exchange(mv) })
}

/// The point of the first move of `variation`, or failing one a plain account of the move, for a hint that must say something.
pub fn for_move(position: &Position, variation: &PrincipalVariation) -> String {
    let mv = variation.moves[0];
    point_of(position, variation).unwrap_or_else(|| match Step::new(position, mv).victim() {
        Some(victim) => format!("takes {victim}"),
        None if position.is_check() && mv.role == Role::King => "moves the king out of check".to_owned(),
        None if position.is_check() => "blocks the check".to_owned(),
        None if let Some(room) = room_gained(position, mv) => room,
        None if position.after(mv).is_check() => "gives check".to_owned(),
        None if mv.role == Role::Pawn => format!("advances the pawn to {}", mv.to),
        None => format!("moves the {} to {}", mv.role, mv.to),
    })
}

/// The point of the first move of `variation`, as a phrase such as `takes the centre`, if there is one to tell.
pub fn point_of(position: &Position, variation: &PrincipalVariation) -> Option<String> {
    let line = Combination::new(position, &variation.moves, None);
    let step = &line.steps[0];
    let (mv, haul) = (step.mv, Haul::of(&line, false));
    // A pawn that falls only several moves later is not what the move is about.
    let wins =
        (haul.pawns > i32::from(haul.line.steps.len() > 3)).then(|| wording::winning_idea(&haul, &haul.tactics()));
    Some(match (variation.score, step.victim(), &forked_by(step)[..]) {
        _ if step.after.is_checkmate() => "gives checkmate".to_owned(),
        _ if step.after.is_stalemate() => "draws by stalemate".to_owned(),
        _ if position.move_list().len() == 1 => "is the only legal move".to_owned(),
        // A longer mate is beyond a beginner, who is better told what the move does now.
        (Score::Mate(moves @ 1..=6), ..) => format!("forces mate in {moves}"),
        _ if let Some(role) = mv.promotion() => format!("promotes the pawn to a {role}"),
        (_, Some(victim), _) if is_free(position, mv) && haul.won == [victim] => {
            format!("takes the undefended {} on {}", victim.role, victim.square)
        }
        _ if let Some(wins) = wins => wins,
        (_, Some(victim), _) if gain(position, mv) == 0 && victim.role == mv.role => format!("trades {}s", mv.role),
        (_, Some(victim), _) if gain(position, mv) == 0 => format!("trades the {} for {victim}", mv.role),
        (_, Some(_), _) => return None,
        (_, _, [first, second, ..]) => format!("forks {first} and {second}"),
        _ if position.is_check() => return None,
        _ => return threat(position, mv).or_else(|| rule_of_thumb(position, mv, position.turn())),
    })
}

/// The threat that `mv` meets, or else the one that it makes. A threat is what a side could do if the other passed.
fn threat(position: &Position, mv: Move) -> Option<String> {
    let passed = position.after(Move::PASS);
    let after = position.after(mv);
    let can_mate = |position: &Position| position.move_list().iter().any(|&mv| position.after(mv).is_checkmate());
    let best_capture = |position: &Position| {
        position
            .move_list()
            .into_iter()
            .map(|mv| (gain(position, mv), mv))
            .max_by_key(|&(gain, _)| gain)
            .filter(|&(gain, _)| gain > 0)
    };
    if can_mate(&passed) && !can_mate(&after) {
        return Some("stops the threat of mate".to_owned());
    }
    if let Some((danger, capture)) = best_capture(&passed)
        && !after.is_check()
        && best_capture(&after).is_none_or(|(left, _)| left < danger)
    {
        return if capture.to == mv.from {
            Some(format!("moves the attacked {} to safety", mv.role))
        } else {
            Some(format!("protects {}", Step::new(&passed, capture).victim()?))
        };
    }
    let again = Some(after.after(Move::PASS)).filter(|_| !after.is_check())?;
    if can_mate(&again) && !can_mate(position) {
        return Some("threatens mate".to_owned());
    }
    let (_, capture) = best_capture(&again)
        .filter(|&(gain, capture)| gain > 1 && capture.from == mv.to && position.exchange(mv) >= 0)?;
    Some(format!("attacks {}", Step::new(&again, capture).victim()?))
}

/// The rule of thumb that a quiet move follows.
fn rule_of_thumb(position: &Position, mv: Move, us: Color) -> Option<String> {
    let board = position.board();
    let after = position.after(mv);
    let their_king = board.king(!us);
    let is_endgame = (board.side(!us) & !board.all(Role::Pawn)).len() <= 3;
    let pawns_on_file =
        |square: Square| board.all(Role::Pawn).into_iter().filter(|pawn| pawn.file() == square.file()).count();
    // How many squares the enemy king could walk to, a step at a time, if nothing else moved.
    let room = |position: &Position| {
        let board = position.board();
        let occupied = board.occupied() ^ their_king;
        let mut room = Bitboard::square(their_king);
        for _ in 0..8 {
            let steps = room.into_iter().fold(room, |all, square| all | attacks::king(square)) & !room;
            room = steps
                .into_iter()
                .filter(|&square| board.attackers(square, us, occupied).is_empty())
                .fold(room, |all, square| all | square);
        }
        room.len()
    };
    let hunts_lone_king = !board.side(!us).has_many() && !position.cannot_mate(us);
    let is_home = mv.from.rank() == us.back_rank() && position.move_number() <= 20;
    Some(match mv.role {
        _ if mv.castling_wing().is_some() => "castles, so the king is safer and the rook joins in".to_owned(),
        Role::Pawn if is_passed(position, us, mv.to) => "pushes a passed pawn towards promotion".to_owned(),
        _ if hunts_lone_king && 8 * room(&after) <= 7 * room(position) => "drives the king to the edge".to_owned(),
        Role::King if hunts_lone_king && mv.to.distance(their_king) < mv.from.distance(their_king) => {
            "brings the king closer, to drive the other king to the edge".to_owned()
        }
        Role::Pawn if mv.to.is_central() => "takes the centre".to_owned(),
        Role::Knight | Role::Bishop if is_home => format!("develops a piece: the {}", mv.role),
        Role::King if is_endgame && mv.to.centrality() > mv.from.centrality() => {
            "brings the king towards the centre".to_owned()
        }
        Role::Rook if pawns_on_file(mv.to) == 0 && pawns_on_file(mv.from) > 0 => {
            "puts the rook on an open file".to_owned()
        }
        _ => return None,
    })
}

/// The room that `mv` makes for a piece. That is too slight to be its point, but helps a beginner.
fn room_gained(position: &Position, mv: Move) -> Option<String> {
    let (us, after) = (position.turn(), position.after(mv));
    let reach = |position: &Position, from| attacks::of(us, mv.role, from, position.board().occupied()).len();
    match mv.role {
        Role::Pawn if mv.from.rank() == us.pick(Rank::Second, Rank::Seventh) && frees_bishop(position, &after, us) => {
            Some("opens a way for the bishop".to_owned())
        }
        Role::Pawn | Role::King => None,
        role => (reach(&after, mv.to) > reach(position, mv.from) && !after.is_check())
            .then(|| format!("gives the {role} more room")),
    }
}

/// Whether a bishop of `us` can reach more squares after the move.
fn frees_bishop(before: &Position, after: &Position, us: Color) -> bool {
    let squares = |position: &Position, bishop| {
        (attacks::bishop(bishop, position.board().occupied()) & !position.board().side(us)).len()
    };
    before.board().pieces(us, Role::Bishop).into_iter().any(|bishop| squares(after, bishop) > squares(before, bishop))
}
