//! Why a move is bad when it neither loses nor misses material or mate.
//!
//! The move may do harm by itself, the opponent may reach one of the [`aims`], which the best move would have denied, or the mover may
//! have missed one. The weightiest of these is the reason.

mod aims;
mod by_move;
mod by_reply;
mod features;

pub use self::features::is_passed;
use self::features::{can_castle, has_queen, is_pawn_ending, pressure, shelter, shut_in};
use super::{Fault, Mistake, fault::QUIET_PLIES};
use crate::{
    analysis::{
        judge::capped,
        motifs::{Combination, Placed},
    },
    rules::Role,
};

/// A cause of this weight or more can decide a game.
const WEIGHTY: u8 = 7;

pub fn has_weighty_cause(mistake: &Mistake) -> bool {
    causes(mistake).iter().any(|&(weight, _)| weight >= WEIGHTY)
}

pub fn fault(mistake: &Mistake) -> Fault {
    // Of equal weights the first counts.
    causes(mistake)
        .into_iter()
        .rev()
        .max_by_key(|&(weight, _)| weight)
        .map_or_else(|| by_scores(mistake), |(_, fault)| fault)
}

/// Every cause that holds, with its weight.
fn causes(mistake: &Mistake) -> Vec<(u8, Fault)> {
    let Mistake { played, refutation, missed, .. } = mistake;
    let shown = refutation.first(QUIET_PLIES);
    let own = ending(mistake)
        .into_iter()
        .chain(harm(mistake).map(|(weight, words)| (weight, Fault::new(words, &shown, false))));
    let mut causes: Vec<(u8, Fault)> = own.collect();
    // Each side's aims are compared with what it reaches in the other line.
    let after_best = missed.steps.first().map(|best| Combination::against(best.clone(), &missed.moves()[1..]));
    let with_played = Combination::new(&played.before, &[&[played.mv], &refutation.moves()[..]].concat(), None);
    for (line, other, is_missed) in [(refutation, after_best, false), (missed, Some(with_played), true)] {
        let anyway = other.as_ref().map_or(Vec::new(), aims::reached);
        for aim in aims::reached(line).into_iter().filter(|aim| anyway.iter().all(|other| other.kind != aim.kind)) {
            let link = if aim.plies <= 2 { "which".to_owned() } else { format!("after which {}", line.attacker()) };
            let words = format!(
                "{} {}, {link} {}",
                if is_missed { "misses" } else { "allows" },
                line.steps[0].san(),
                aim.words
            );
            causes.push((aim.weight, Fault::new(words, &line.first(aim.plies.max(QUIET_PLIES)), is_missed)));
        }
    }
    // A small plus, such as a gain of time, does not explain a large swing.
    causes.retain(|&(weight, _)| weight >= 4 || mistake.loss() <= 90 * i32::from(weight));
    causes
}

/// The opponent saves a worse game by checking for ever.
pub fn perpetual_check(mistake: &Mistake) -> Option<Fault> {
    let line = mistake.refutation.first(7);
    let only_checks = line.steps.len() >= 3 && line.attacks().all(|(_, step)| step.after.is_check());
    let words = format!("allows a perpetual check on {}", Placed::king(&line.start, !line.attacker()));
    (only_checks && capped(mistake.after) == 0 && capped(mistake.before) >= 100)
        .then(|| Fault::new(words, &line, false))
}

/// A draw that the move allows, or a pawn ending that it goes into or spoils.
fn ending(mistake: &Mistake) -> Option<(u8, Fault)> {
    let (line, start) = (mistake.refutation.first(7), &mistake.played.before);
    let (before, after) = (capped(mistake.before), capped(mistake.after));
    let is_drawn = after.abs() <= 25 && before >= 100;
    let pawns_only = line.steps.iter().position(|step| is_pawn_ending(&step.after)).filter(|&ply| ply < QUIET_PLIES);
    let outcome = if after <= -200 { Some("lost") } else { (after.abs() <= 60 && before >= 150).then_some("drawn") };
    let words = match outcome {
        _ if is_drawn && line.end().is_insufficient_material() => "leaves too little to mate with".to_owned(),
        _ if is_drawn && line.steps.is_empty() => "lets the game end in a draw".to_owned(),
        Some(outcome) if pawns_only.is_some() && !is_pawn_ending(start) => format!("goes into a {outcome} pawn ending"),
        Some(outcome) if is_pawn_ending(start) && before > -200 => {
            let means = aims::reached(&line).into_iter().max_by_key(|aim| aim.weight);
            format!(
                "leaves the pawn ending {outcome}{}",
                means.map_or(String::new(), |aim| format!(": {} {}", line.attacker(), aim.words))
            )
        }
        _ => return None,
    };
    Some((9, Fault::new(words, &line, false)))
}

/// What the move itself spoils, where the best move does not.
fn harm(mistake: &Mistake) -> Option<(u8, String)> {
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

/// With nothing to name on the board, the reason says who now stands better, and shows the line.
fn by_scores(mistake: &Mistake) -> Fault {
    let them = mistake.refutation.attacker();
    let (before, after) = (capped(mistake.before), capped(mistake.after));
    // A lead that is given away was in the missed line, and one that is handed over is in the refutation.
    let is_missed = before >= 100 && after > -100 || mistake.refutation.steps.is_empty();
    let line = if is_missed { &mistake.missed } else { &mistake.refutation }.first(QUIET_PLIES);
    let first = line.steps.first().map_or(String::new(), |step| step.san());
    let words = match () {
        _ if is_missed && after >= 100 => format!("misses {first}, which keeps more of the advantage"),
        _ if is_missed && before >= 100 => format!("misses {first}, which keeps the advantage"),
        _ if is_missed => format!("misses {first}"),
        _ if before <= -100 => format!("allows {first}, which adds to {them}'s advantage"),
        _ if after <= -100 => format!("allows {first}, which gives {them} the advantage"),
        _ => format!("allows {first}, which gives {them} the easier game"),
    };
    Fault::new(words, &line, is_missed)
}
