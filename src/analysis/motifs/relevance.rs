//! Choosing the tactics that a line's outcome hangs on. A fork or a pin may just be there, with no part in what happens.

use super::{Combination, Motif, Placed, Step, Tactic, pins, safety};
use crate::rules::{Role, attacks};

pub fn telling(line: &Combination) -> Vec<Tactic> {
    let is_mate = line.end().is_checkmate();
    let mut tactics = line.tagged_tactics();
    tactics.extend(pins::to_other_pieces(line));
    tactics.retain(|tactic| {
        let step = &line.steps[tactic.ply];
        let later = || line.attacks().filter(|&(ply, _)| ply > tactic.ply).map(|(_, later)| later);
        let falls = |target: &Placed| later().filter_map(Step::victim).any(|victim| victim.role == target.role);
        match (tactic.motif, &tactic.targets[..]) {
            (Motif::Fork, targets) => is_mate || targets.iter().any(falls),
            (Motif::Pin, [pinned, behind]) => {
                // The pinned piece would otherwise take the piece that has just moved, or block its check.
                let remedies = attacks::between(step.to(), behind.square).only_if(step.after.is_check()) | step.to();
                falls(pinned) || (safety::reach(&step.after, pinned.square) & remedies).any()
            }
            // Taking a pawn on the way is seldom the point of a line that wins more.
            (Motif::Skewer | Motif::DiscoveredAttack, [.., Placed { role: Role::Pawn, .. }]) => {
                is_mate || later().filter_map(Step::victim).all(|victim| victim.role == Role::Pawn)
            }
            _ => true,
        }
    });
    // A piece may be trapped some moves before it is taken.
    for trap in tactics.iter_mut().filter(|tactic| tactic.motif == Motif::TrappedPiece) {
        let prey = trap.targets[0];
        let holds = |step: &Step| {
            Placed::on(&step.after, prey.square) == Some(prey) && safety::is_trapped(&step.after, prey.square)
        };
        while trap.ply >= 2 && holds(&line.steps[trap.ply - 2]) {
            trap.ply -= 2;
        }
    }
    // What the last move does besides taking is by the way, if an earlier one has done the work.
    let is_last = |tactic: &Tactic| {
        tactic.ply + 1 == line.steps.len() && matches!(tactic.motif, Motif::DiscoveredAttack | Motif::DoubleCheck)
    };
    if !is_mate && tactics.iter().any(|tactic| tactic.motif == Motif::Fork) {
        tactics.retain(|tactic| !is_last(tactic));
    }
    tactics
}
