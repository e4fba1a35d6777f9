//! The motifs that show in one move of the attacker's.

use super::{
    Combination, Motif, Placed, Step, Tactic,
    safety::{is_en_prise, is_undefended, reach, worth},
};
use crate::rules::Role;

pub fn find(line: &Combination) -> Vec<Tactic> {
    let mut tactics = Vec::from_iter(hanging_piece(line).into_iter().chain(sacrifice(line)));
    for (ply, step) in line.attacks() {
        let (checkers, king) = (step.after.checkers(), Placed::king(&step.after, !line.attacker()));
        // A fork on the last move is never carried out.
        let forked = Some(forked_by(step)).filter(|forked| !forked.is_empty() && ply + 2 < line.steps.len());
        tactics.extend(forked.map(|forked| Tactic::new(Motif::Fork, ply, forked)));
        let is_discovered = !checkers.is_empty() && !checkers.contains(step.to()) && step.mv.castling_wing().is_none();
        tactics.extend(is_discovered.then(|| Tactic::new(Motif::DiscoveredAttack, ply, [king])));
        tactics.extend((checkers.len() > 1).then(|| Tactic::new(Motif::DoubleCheck, ply, [king])));
        tactics.extend(step.mv.promotion().map(|_| Tactic::new(Motif::Promotion, ply, [])));
    }
    tactics
}

/// The pieces that `step` forks, the most valuable first, or none. The forking piece must be safe, and gain by taking each.
pub fn forked_by(step: &Step) -> Vec<Placed> {
    let (after, from) = (&step.after, step.to());
    let is_target = |target: &Placed| {
        let is_free = is_undefended(after, target.square) && !reach(after, target.square).contains(from);
        target.role != Role::Pawn && (worth(target.role) > worth(step.role()) || is_free)
    };
    let attacked = reach(after, from) & after.board().side(after.turn());
    let mut targets: Vec<Placed> =
        attacked.into_iter().filter_map(|square| Placed::on(after, square)).filter(is_target).collect();
    targets.sort_by_key(|target| -worth(target.role));
    if targets.len() < 2 || step.role() == Role::King || is_en_prise(after, from) { Vec::new() } else { targets }
}

/// The line starts by taking an undefended piece, and does not give it back at once. Completing a trade does not count.
fn hanging_piece(line: &Combination) -> Option<Tactic> {
    let first = line.steps.first()?;
    let victim =
        first.victim().filter(|victim| victim.role != Role::Pawn && is_undefended(&line.start, victim.square))?;
    let lost = line.previous.as_ref().and_then(Step::victim);
    let is_trade = lost.is_some_and(|lost| lost.square == victim.square && lost.role.value() >= victim.role.value());
    let is_kept = line.steps.get(2).is_none_or(|next| line.lead(&next.after) >= line.lead(&first.after));
    (!is_trade && is_kept).then(|| Tactic::new(Motif::HangingPiece, 0, [victim]))
}

/// The attacker is two pawns or more down on the start, even after a move of their own. A pawn that the defender promotes
/// is no gift.
fn sacrifice(line: &Combination) -> Option<Tactic> {
    let (ply, _) = line.attacks().find(|(_, step)| line.lead(&step.after) <= line.lead(&line.start) - 2)?;
    let defender_promotes = line.steps.iter().skip(1).step_by(2).any(|step| step.mv.promotion().is_some());
    (!defender_promotes).then(|| Tactic::new(Motif::Sacrifice, ply.saturating_sub(2), []))
}
