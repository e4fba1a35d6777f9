//! Pins that matter in a line. A pin's targets are the pinned piece and the one behind it.

use super::{
    Combination, Motif, Placed, Step, Tactic,
    safety::{attackers, is_undefended, pinner, reach, worth},
};
use crate::rules::{Bitboard, Position, Role, Square, attacks};

/// The pins to the king that stop a piece from making a good capture, or from saving itself.
pub fn to_the_king(line: &Combination) -> Vec<Tactic> {
    let mut tactics = Vec::new();
    for (ply, Step { after, .. }) in line.attacks() {
        let (board, king) = (after.board(), Placed::king(after, after.turn()));
        for pinned in board.side(after.turn()).into_iter().filter_map(|square| Placed::on(after, square)) {
            let Some(by) = pinner(after, pinned.square, king.square).and_then(|by| Placed::on(after, by)) else {
                continue;
            };
            let off_line = !attacks::through(king.square, by.square);
            let is_prey = |square| worth_on(after, square) > worth(pinned.role) || is_undefended(after, square);
            let cannot_take =
                (reach(after, pinned.square) & board.side(line.attacker()) & off_line).into_iter().any(is_prey);
            let is_helpless = is_undefended(after, pinned.square) && !reach(after, pinned.square).contains(by.square);
            let cannot_flee =
                worth(pinned.role) > worth(by.role) || is_helpless && (destinations(after, pinned) & off_line).any();
            tactics.extend((cannot_take || cannot_flee).then(|| Tactic::new(Motif::Pin, ply, [pinned, king])));
        }
    }
    tactics
}

/// The pins to other pieces, where the attacker takes the pinned piece later or takes what it only seems to guard.
pub fn to_other_pieces(line: &Combination) -> Vec<Tactic> {
    let mut tactics = Vec::new();
    for (ply, step) in line.attacks() {
        let (after, defender) = (&step.after, !line.attacker());
        let guards = attackers(after, step.to(), defender).only_if(step.victim().is_some());
        // A pinned piece that is attacked stays where it is, or costs the one behind it.
        let next_victim = line.steps.get(ply + 2).and_then(Step::victim);
        let has_stayed = |victim: &Placed| {
            Placed::on(after, victim.square) == Some(*victim) && line.steps[ply + 1].to() != victim.square
        };
        let doomed = next_victim.filter(|victim| {
            has_stayed(victim) && reach(after, step.to()).contains(victim.square) && victim.role != Role::Pawn
        });
        let fronts = guards.into_iter().filter(|_| !guards.has_many()).chain(doomed.map(|victim| victim.square));
        for pinned in fronts.filter_map(|square| Placed::on(after, square)) {
            let is_costly = |behind: &Placed| {
                let Some(by) = pinner(after, pinned.square, behind.square) else { return false };
                let is_lost = worth(behind.role) > worth_on(after, by) || is_undefended(after, behind.square);
                let takes_pinner = guards.contains(pinned.square) && by == step.to();
                is_lost && !takes_pinner && worth(behind.role) > worth(pinned.role)
            };
            let behind =
                after.board().side(defender).into_iter().filter_map(|square| Placed::on(after, square)).find(is_costly);
            tactics.extend(behind.map(|behind| Tactic::new(Motif::Pin, ply, [pinned, behind])));
        }
    }
    tactics
}

fn worth_on(position: &Position, square: Square) -> i32 {
    position.board().role_at(square).map_or(0, worth)
}

/// Where the mover's `piece` could go if it were not pinned.
fn destinations(position: &Position, piece: Placed) -> Bitboard {
    let (board, us) = (position.board(), position.turn());
    match piece.role {
        Role::Pawn => {
            (Bitboard::square(piece.square).forward(us) & !board.occupied())
                | (reach(position, piece.square) & board.side(!us))
        }
        _ => reach(position, piece.square) & !board.side(us),
    }
}
