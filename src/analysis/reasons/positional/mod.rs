//! Why a move is bad when it neither loses nor misses material or mate.
//!
//! The move may do [`harm`] by itself, the opponent may reach one of the [`aims`], which the best move would have denied, or the mover may
//! have missed one. The weightiest of these is the reason.

mod aims;
mod by_move;
mod by_reply;
mod features;
mod harm;

use std::cmp::Reverse;

pub use self::features::is_passed;
use self::features::is_pawn_ending;
use super::{Fault, Mistake, fault::QUIET_PLIES};
use crate::analysis::{
    judge::capped,
    motifs::{Combination, Placed},
};

/// A cause of this weight or more can decide a game.
const WEIGHTY: u8 = 7;

/// Whether the position has a better reason than a pawn that is lost, or with `is_missed` one that is not won.
pub fn outweighs_pawn(mistake: &Mistake, is_missed: bool) -> bool {
    causes(mistake).iter().any(|(weight, fault)| weight + u8::from(is_missed && !fault.is_missed) >= WEIGHTY)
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
    let shown = mistake.refutation.first(QUIET_PLIES);
    let (allowed, missed) = (by_aims(mistake, false), by_aims(mistake, true));
    // The harm is what the move does, and the opponent's aim is why that matters.
    let harm = harm::lasting(mistake).map(|(weight, words)| match &allowed {
        Some((other, fault)) if *other >= 4 => {
            let king = Placed::king(&mistake.played.after, !shown.attacker()).to_string();
            let aim = if words.contains(&king) { fault.words.replace(&king, "that king") } else { fault.words.clone() };
            (weight.max(*other), Fault { words: format!("{words}, and {aim}"), ..fault.clone() })
        }
        _ => (weight, Fault::new(words, &shown, false)),
    });
    let passing = harm::passing(mistake).map(|(weight, words)| (weight, Fault::new(words, &shown, false)));
    // A small plus, such as a gain of time, does not explain a large swing.
    let is_enough = |&(weight, _): &(u8, Fault)| weight >= 4 || mistake.loss() <= 90 * i32::from(weight);
    [ending(mistake), harm, allowed, missed].into_iter().flatten().chain(passing).filter(is_enough).collect()
}

/// The weightiest aim of the refutation or of the missed line, which the same side does not reach in the other one.
fn by_aims(mistake: &Mistake, is_missed: bool) -> Option<(u8, Fault)> {
    let Mistake { played, refutation, missed, .. } = mistake;
    let (line, other) = if is_missed {
        (missed, Some(Combination::new(&played.before, &[&[played.mv], &refutation.moves()[..]].concat(), None)))
    } else {
        (refutation, missed.steps.first().map(|best| Combination::against(best.clone(), &missed.moves()[1..])))
    };
    let anyway = other.as_ref().map_or(Vec::new(), aims::reached);
    // A side that is clearly worse even with its best move has missed a defence, and no attack.
    let must_defend = is_missed && capped(mistake.before) <= -150;
    let mut aims = aims::reached(line);
    aims.retain(|aim| {
        anyway.iter().all(|other| other.kind != aim.kind)
            && !(must_defend && aim.kind == aims::Kind::KingAttack && aim.plies > 1)
    });
    aims.sort_by_key(|aim| Reverse(aim.weight));
    let (main, lesser) = aims.split_first()?;
    let is_at_once = |aim: &aims::Aim| aim.plies <= 2;
    // What the first move does by itself is easiest to see, so it is told too.
    let is_other = |kind: aims::Kind| kind != main.kind && !(kind.is_attack() && main.kind.is_attack());
    let first = lesser.iter().find(|aim| is_at_once(aim) && aim.weight >= 3 && is_other(aim.kind));
    let idea = match (first, is_at_once(main)) {
        (None, true) => format!("which {}", main.words),
        (Some(first), true) => format!("which {} and {}", main.words, first.words),
        (None, false) => format!("after which {} {}", line.attacker(), main.words),
        (Some(first), false) => format!("which {}; then {} {}", first.words, line.attacker(), main.words),
    };
    let words = format!("{} {}, {idea}", if is_missed { "misses" } else { "allows" }, line.steps[0].san());
    Some((main.weight, Fault::new(words, &line.first(main.plies.max(QUIET_PLIES)), is_missed)))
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
