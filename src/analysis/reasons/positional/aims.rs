//! The *aims* that a side reaches in the first moves of a line, short of a clear gain in material.

use super::{
    by_move::by_move,
    by_reply::by_reply,
    features::{has_queen, pieces_near_king, pressure},
};
use crate::{
    analysis::motifs::{Combination, Placed, Step},
    rules::Role,
};

/// How far into a line aims are looked for.
const PLIES: usize = 7;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    KingAttack,
    Shelter,
    Castling,
    PassedPawn,
    ShutIn,
    QueenTrade,
    Trade,
    Tempo,
    Invasion,
    ActiveKing,
    Structure,
    BishopPair,
    Centre,
    Pin,
    OpenFile,
    Threat,
    PawnBreak,
    Tactic,
    /// Taking this piece, whatever comes back later.
    Capture(Placed),
}

impl Kind {
    /// Whether it is an attack on a piece or a pawn. Two such aims of one move mostly say the same.
    pub fn is_attack(self) -> bool {
        matches!(self, Kind::Tactic | Kind::Threat | Kind::Tempo | Kind::PawnBreak)
    }
}

pub struct Aim {
    pub kind: Kind,
    /// From 1 for a small plus to 9 for one that decides.
    pub weight: u8,
    /// How many plies of the line it takes.
    pub plies: usize,
    /// A phrase whose subject is the attacker or their move.
    pub words: String,
}

pub fn reached(line: &Combination) -> Vec<Aim> {
    let (whole, line) = (line, line.first(PLIES));
    let mut aims = Vec::from_iter(king_attack(&line).or_else(|| gathering(&line)));
    for (ply, step) in line.attacks() {
        aims.extend(capture(whole, ply, step));
        // A move achieves nothing with a piece that is taken at once.
        let reply = whole.steps.get(ply + 1);
        let stays = reply.is_none_or(|reply| reply.victim().is_none_or(|victim| victim.square != step.to()));
        let by_move = by_move(&line, step, reply)
            .into_iter()
            .filter(|aim| stays || aim.0 == Kind::PawnBreak)
            .map(|aim| (aim, ply + 1));
        let earlier = line.steps[..ply].last();
        let by_reply = reply
            .map_or(Vec::new(), |reply| by_reply(&line, earlier, step, reply))
            .into_iter()
            .map(|aim| (aim, ply + 2));
        for ((kind, weight, words), plies) in by_move.chain(by_reply) {
            // What comes late in a line is less sure to come at all.
            let weight = weight.saturating_sub(ply as u8 / 2);
            let is_timely = match kind {
                Kind::Tempo | Kind::Centre | Kind::Pin | Kind::Threat | Kind::PawnBreak | Kind::Trade => ply == 0,
                Kind::Tactic => ply <= 2,
                _ => true,
            };
            aims.extend((weight >= 2 && is_timely).then_some(Aim { kind, weight, plies, words }));
        }
    }
    aims
}

/// Checks and more pieces near the king, with the queen on the board.
fn king_attack(line: &Combination) -> Option<Aim> {
    let (us, end) = (line.attacker(), line.end());
    let checks = line.attacks().filter(|(_, step)| step.after.is_check()).count();
    let most_pressure = line.attacks().map(|(_, step)| pressure(&step.after, us)).max()?;
    let grows = most_pressure > pressure(&line.start, us);
    let is_attack = most_pressure >= 2 && checks >= 2 || most_pressure >= 3 && grows;
    let has_castled = line.steps.iter().skip(1).step_by(2).any(|step| step.mv.castling_wing().is_some());
    let words = format!("builds an attack on {}", Placed::king(&line.start, !us));
    (is_attack && !has_castled && has_queen(end, us)).then_some(Aim {
        kind: Kind::KingAttack,
        weight: 6,
        plies: line.steps.len(),
        words,
    })
}

/// Two more pieces come near the king, or a third joins two that are there.
fn gathering(line: &Combination) -> Option<Aim> {
    let (us, king) = (line.attacker(), Placed::king(&line.start, !line.attacker()));
    let (before, after) = (pieces_near_king(&line.start, us), pieces_near_king(line.end(), us));
    let has_stayed = line.end().board().king(!us).distance(king.square) <= 1;
    let gathers = after >= 3 && after > before || after >= before + 2;
    let words = format!("brings more pieces against {king}");
    (gathers && has_stayed && has_queen(line.end(), us)).then_some(Aim {
        kind: Kind::KingAttack,
        weight: 4,
        plies: line.steps.len().max(3),
        words,
    })
}

/// The attacker takes something that is neither one half of a trade nor offered.
fn capture(line: &Combination, ply: usize, step: &Step) -> Option<Aim> {
    let victim = step.victim().filter(|_| ply <= 4)?;
    let takes_as_much = |other: &Step| other.victim().is_some_and(|lost| lost.role.value() >= victim.role.value());
    let lead_after = |plies: usize| line.lead(line.first(ply + plies).end());
    let lead = lead_after(2).min(lead_after(4));
    let before_mistake = line.previous.as_ref().map_or(&line.start, |previous| &previous.before);
    let is_kept = lead > line.lead(before_mistake) && lead - line.lead(&line.start) >= (victim.role.value() - 1).max(1);
    let counts = match line.steps[..ply].last() {
        // A capture at once tells even if something comes back later, unless it is a recapture or is answered in kind.
        None => {
            let is_recapture = line.previous.as_ref().is_some_and(|last| last.to() == step.to() && takes_as_much(last));
            !is_recapture && (is_kept || !line.steps.get(1).is_some_and(takes_as_much))
        }
        Some(earlier) => is_kept && (earlier.to() != step.to() || earlier.victim().is_some()),
    };
    let weight = if victim.role == Role::Pawn { 6 - ply as u8 / 2 } else { 9 - ply as u8 };
    counts.then(|| Aim { kind: Kind::Capture(victim), weight, plies: ply + 1, words: format!("takes {victim}") })
}
