//! What a line wins once its exchanges are over.

use crate::{
    analysis::motifs::{Combination, Placed, Step, Tactic},
    rules::{Position, Role},
};

/// An engine's line is less sure the longer it gets, so what it wins later than this does not count. A mere pawn must be
/// won sooner still.
const MOST_PLIES: usize = 8;
const MOST_PLIES_FOR_PAWN: usize = 6;
/// A gain counts if it is still there so many plies later.
const KEPT_FOR_PLIES: usize = 6;

/// The material that the attacker wins.
pub struct Haul {
    /// The net gain in pawns, which is negative for a loss.
    pub pawns: i32,
    /// The line as far as it takes to win that.
    pub line: Combination,
    /// The pieces that are won and not just traded, the most valuable first, where they stand at the start.
    pub won: Vec<Placed>,
    /// Those that are given for them.
    pub given: Vec<Role>,
    /// Whether the attacker gains a piece by promotion.
    pub promotes: bool,
}

impl Haul {
    /// What `line` wins. With `from_mistake`, whatever the move before it took is set against that.
    pub fn of(line: &Combination, from_mistake: bool) -> Haul {
        let previous = line.previous.as_ref().filter(|_| from_mistake);
        let base = line.lead(previous.map_or(&line.start, |step| &step.before));
        let mut best: Option<(usize, i32)> = None;
        // Gains are counted after the defender's moves, so that each capture has had its answer.
        for plies in (2..=MOST_PLIES.min(line.steps.len() + 1)).step_by(2) {
            let pawns = lasting_lead(line, plies) - base;
            let is_worth_the_length = |(_, earlier): (usize, i32)| match earlier {
                ..0 if pawns <= 0 => pawns > earlier,
                ..=0 => pawns > i32::from(plies > MOST_PLIES_FOR_PAWN),
                1 | 2 => pawns >= earlier + 2,
                _ => pawns >= earlier + 3 && plies <= MOST_PLIES_FOR_PAWN,
            };
            if best.is_none_or(is_worth_the_length) {
                best = Some((plies, pawns));
            }
        }
        let (plies, pawns) = best.unwrap_or((0, line.lead(&line.start) - base));
        let is_answered = line.steps.get(plies.wrapping_sub(1)).is_some_and(changes_material);
        let line = line.first(if is_answered { plies } else { plies.saturating_sub(1) });
        let (won, given) = untraded(&line, previous);
        let promotes =
            line.attacks().any(|(ply, step)| step.mv.promotion().is_some() && !is_new_piece_taken(&line, ply));
        Haul { pawns, line, won, given, promotes }
    }

    /// The tactics by which it is won.
    pub fn tactics(&self) -> Vec<Tactic> {
        // They are judged on a line that ends with a move of the attacker's, as a puzzle does.
        self.line.first(self.line.steps.len().saturating_sub(1) | 1).telling_tactics()
    }
}

/// Whether the move at `ply` promotes, and the new piece is taken at once. Then it is only a pawn that is given.
fn is_new_piece_taken(line: &Combination, ply: usize) -> bool {
    let step = &line.steps[ply];
    step.mv.promotion().is_some() && line.steps.get(ply + 1).is_some_and(|reply| reply.to() == step.to())
}

fn changes_material(step: &Step) -> bool {
    step.before.material() != step.after.material()
}

/// The attacker's lead after `plies`, or the smaller one that is left of it a few moves later.
fn lasting_lead(line: &Combination, plies: usize) -> i32 {
    let lead_after = |plies: usize| match line.steps.get(plies - 1) {
        Some(step) => line.lead(&step.after),
        None => line.lead(line.end()) - best_exchange(line.end()),
    };
    // In the middle of an exchange that the defender has begun, the attacker is behind only for a move.
    let is_settled =
        |&plies: &usize| !changes_material(&line.steps[plies - 1]) && !line.steps[plies - 1].after.is_check();
    let later = (plies..=(plies + KEPT_FOR_PLIES).min(line.steps.len())).step_by(2).filter(is_settled).last();
    later.map_or(lead_after(plies), |later| lead_after(plies).min(lead_after(later)))
}

/// The most that the mover can win by an exchange on one square.
fn best_exchange(position: &Position) -> i32 {
    position.move_list().into_iter().map(|mv| position.exchange(mv)).fold(0, i32::max)
}

/// The pieces that the attacker takes and those that the defender takes, without the pairs of equal value.
fn untraded(line: &Combination, previous: Option<&Step>) -> (Vec<Placed>, Vec<Role>) {
    let mut won: Vec<(usize, Placed)> = line.attacks().filter_map(|(ply, step)| Some((ply, step.victim()?))).collect();
    let lost = line.attacks().filter_map(|(ply, _)| {
        let victim = line.steps.get(ply + 1)?.victim()?;
        Some(if is_new_piece_taken(line, ply) { Placed { role: Role::Pawn, ..victim } } else { victim })
    });
    let mut given: Vec<Placed> = previous.and_then(Step::victim).into_iter().chain(lost).collect();
    // A capture and the recapture on its square are a trade, before any two others are, and like goes for like.
    for (on_one_square, of_one_role) in [(true, true), (true, false), (false, true), (false, false)] {
        given.retain(|lost| {
            let is_pair = |(_, taken): &(usize, Placed)| {
                taken.role.value() == lost.role.value()
                    && (!on_one_square || taken.square == lost.square)
                    && (!of_one_role || taken.role == lost.role)
            };
            won.iter().position(is_pair).map(|index| won.remove(index)).is_none()
        });
    }
    let at_start = |(ply, piece): (usize, Placed)| {
        let replies = line.steps[..ply].iter().skip(1).step_by(2).rev();
        replies.fold(piece, |piece, reply| match reply.mv.castling_wing() {
            Some(_) if Placed::on(&reply.before, piece.square) != Some(piece) => {
                Placed { square: reply.mv.to, ..piece }
            }
            None if reply.to() == piece.square => Placed { role: reply.mv.role, square: reply.mv.from },
            _ => piece,
        })
    };
    let mut won: Vec<Placed> = won.into_iter().map(at_start).collect();
    won.sort_by_key(|piece| -piece.role.value());
    given.sort_by_key(|piece| -piece.role.value());
    (won, given.into_iter().map(|piece| piece.role).collect())
}
