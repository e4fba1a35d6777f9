//! The motifs that take three plies: the attacker's *setup*, the defender's *reply*, and the *blow* that cashes in.

use super::{
    Combination, Motif, Placed, Step, Tactic,
    safety::{is_en_prise, is_trapped, is_undefended, reach, worth},
};
use crate::rules::{Role, attacks};

struct FollowUp<'a> {
    setup: &'a Step,
    reply: &'a Step,
    blow: &'a Step,
    /// The attacker's move after the blow.
    next: Option<&'a Step>,
}

pub fn find(line: &Combination) -> Vec<Tactic> {
    let mut tactics = Vec::new();
    for (ply, setup) in line.attacks() {
        let [reply, blow, ..] = &line.steps[ply + 1..] else { break };
        let follow_up = FollowUp { setup, reply, blow, next: line.steps.get(ply + 4) };
        let found = [
            (Motif::Skewer, follow_up.skewer()),
            (Motif::DiscoveredAttack, follow_up.discovery()),
            (Motif::TrappedPiece, follow_up.trap()),
            (Motif::CapturingDefender, follow_up.captured_defender()),
            (Motif::Deflection, follow_up.deflection()),
            (Motif::Attraction, follow_up.attraction()),
        ];
        tactics.extend(found.into_iter().filter_map(|(motif, targets)| Some(Tactic::new(motif, ply, targets?))));
    }
    tactics
}

impl FollowUp<'_> {
    /// The piece that replies, where it stood before.
    fn replier(&self) -> Placed {
        Placed { role: self.reply.mv.role, square: self.reply.mv.from }
    }

    /// What the blow takes, unless that has only just come there.
    fn standing_victim(&self) -> Option<Placed> {
        self.blow.victim().filter(|victim| victim.square != self.reply.to())
    }

    fn blow_passes(&self, step: &Step) -> bool {
        attacks::between(self.blow.mv.from, self.blow.mv.to).contains(step.mv.from)
    }

    /// A piece steps out of the line, and a lesser one behind it falls.
    fn skewer(&self) -> Option<Vec<Placed>> {
        let victim = self.standing_victim().filter(|victim| worth(victim.role) < worth(self.reply.role()))?;
        let is_won = is_en_prise(&self.blow.before, victim.square) && !self.blow.after.is_checkmate();
        (self.blow_passes(self.reply) && is_won).then(|| vec![self.replier(), victim])
    }

    /// The setup clears the line along which another piece takes.
    fn discovery(&self) -> Option<Vec<Placed>> {
        let is_other_piece = self.blow.mv.from != self.setup.to() && self.setup.mv.castling_wing().is_none();
        let victim = self.standing_victim().filter(|victim| victim.square != self.setup.to())?;
        (self.blow_passes(self.setup) && is_other_piece).then(|| vec![victim])
    }

    /// The blow takes a piece that had no safe square, whether it has stayed or run.
    fn trap(&self) -> Option<Vec<Placed>> {
        let victim = self.standing_victim().or(self.blow.victim().map(|_| self.replier()))?;
        is_trapped(&self.setup.after, victim.square).then(|| vec![victim])
    }

    /// The setup takes the piece that guarded the square of the blow. The targets are that guard and any piece that falls.
    fn captured_defender(&self) -> Option<Vec<Placed>> {
        let guard =
            self.setup.victim().filter(|guard| reach(&self.setup.before, guard.square).contains(self.blow.to()))?;
        let needs_no_guard =
            |victim: &Placed| self.blow.role() == Role::King || victim.role.value() > self.blow.role().value();
        let victim = self
            .standing_victim()
            .filter(|victim| !needs_no_guard(victim) && is_undefended(&self.blow.before, victim.square));
        let is_unforced = !self.setup.before.is_check() && !self.setup.after.is_check();
        let is_other_piece = self.blow.mv.from != self.setup.to();
        let pays = victim.is_some() || self.blow.after.is_checkmate();
        (pays && is_unforced && is_other_piece).then(|| [guard].into_iter().chain(victim).collect())
    }

    /// An offer or a check forces a piece to give up its guard of the square where the blow takes or promotes. The targets
    /// are that guard and any piece that falls.
    fn deflection(&self) -> Option<Vec<Placed>> {
        let (square, guard, victim) = (self.blow.to(), self.replier(), self.standing_victim());
        let promotes = self.blow.mv.promotion().is_some();
        let needed_guard = victim.map_or(promotes, |victim| worth(victim.role) <= worth(self.blow.role()));
        // Taking a rook or more is a gain in itself, and taking as much as the piece is worth is a trade.
        let is_offer = self.setup.victim().is_none_or(|taken| taken.role.value() < worth(self.setup.role()).min(5));
        let is_forced = self.reply.to() == self.setup.to() || self.setup.after.is_check();
        let guarded = reach(&self.setup.after, guard.square);
        let held_pawn = promotes && guard.square.file() == square.file() && guarded.contains(self.blow.mv.from);
        let has_left =
            (guarded.contains(square) || held_pawn) && !reach(&self.reply.after, self.reply.to()).contains(square);
        let is_elsewhere = square != self.setup.to() && square != self.reply.to();
        (needed_guard && is_offer && is_forced && has_left && is_elsewhere)
            .then(|| [guard].into_iter().chain(victim).collect())
    }

    /// A major piece or the king takes the setup's piece and is attacked there. Unless it is the king, it then falls.
    fn attraction(&self) -> Option<Vec<Placed>> {
        let square = Some(self.setup.to()).filter(|&square| square == self.reply.to())?;
        let pays = match self.reply.role() {
            Role::King => true,
            Role::Queen | Role::Rook => self.next.is_some_and(|next| next.to() == square),
            _ => false,
        };
        (pays && reach(&self.blow.after, self.blow.to()).contains(square)).then(|| vec![self.replier()])
    }
}
