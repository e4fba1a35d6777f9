//! Putting tactics and material into words.

use super::Haul;
use crate::{
    analysis::motifs::{Combination, Motif, Placed, Tactic},
    rules::Role,
};

/// The motifs that a reason names, the most telling first.
const NAMED: [Motif; 9] = [
    Motif::Fork,
    Motif::Skewer,
    Motif::DoubleCheck,
    Motif::DiscoveredAttack,
    Motif::TrappedPiece,
    Motif::Pin,
    Motif::CapturingDefender,
    Motif::Deflection,
    Motif::Attraction,
];

/// `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items {
        [earlier @ .., last] if !earlier.is_empty() => format!("{} and {last}", earlier.join(", ")),
        _ => items.concat(),
    }
}

/// `a rook and two pawns`, for roles in which equal ones stand together.
fn counted(roles: &[Role]) -> String {
    let count = |same: &[Role]| match (same.len(), same[0]) {
        (1, Role::Queen) => "the queen".to_owned(),
        (1, role) => format!("a {role}"),
        (count, role) => format!("{} {role}s", ["two", "three", "four"].get(count - 2).unwrap_or(&"several")),
    };
    listed(&roles.chunk_by(Role::eq).map(count).collect::<Vec<_>>())
}

/// ` for a knight`, or nothing if nothing is given.
pub fn price(haul: &Haul) -> String {
    if haul.given.is_empty() { String::new() } else { format!(" for {}", counted(&haul.given)) }
}

/// What is won and for what, as `the rook on a8 for a knight`, or without squares as `a rook for a knight`.
pub fn spoils(haul: &Haul, with_squares: bool) -> String {
    // A pawn that is taken on another square than the one it starts on is not worth pointing at.
    let has_moved = |piece: &Placed| haul.line.attacks().all(|(_, step)| step.victim() != Some(*piece));
    let with_squares = with_squares && !haul.won.iter().any(|piece| piece.role == Role::Pawn && has_moved(piece));
    let won = match &haul.won[..] {
        [] => return "material".to_owned(),
        pieces @ ([_] | [_, _]) if with_squares => listed(&pieces.iter().map(Placed::to_string).collect::<Vec<_>>()),
        pieces => counted(&pieces.iter().map(|piece| piece.role).collect::<Vec<_>>()),
    };
    won + &price(haul)
}

/// What `tactic` does, as a phrase whose subject is its move.
fn phrase(tactic: &Tactic, line: &Combination) -> Option<String> {
    Some(match (tactic.motif, &tactic.targets[..]) {
        (Motif::Fork, [first, second, ..]) => format!("forks {first} and {second}"),
        (Motif::Skewer, [front, behind]) => format!("skewers {front} and {behind}"),
        (Motif::DoubleCheck, _) => "gives a discovered double check".to_owned(),
        (Motif::DiscoveredAttack, [Placed { role: Role::King, .. }]) => "gives a discovered check".to_owned(),
        (Motif::DiscoveredAttack, [target]) => format!("makes a discovered attack on {target}"),
        (Motif::TrappedPiece, [target]) => format!("traps {target}"),
        (Motif::Pin, [pinned, behind]) => format!("uses the pin of {pinned} to {behind}"),
        (Motif::CapturingDefender, [_, target]) => format!("removes the defender of {target}"),
        (Motif::CapturingDefender, [guard]) => format!("removes a defender, {guard}"),
        (Motif::Deflection, [guard, ..]) => {
            format!("deflects {guard} from guarding {}", line.steps[tactic.ply + 2].to())
        }
        (Motif::Attraction, [lured]) => format!("lures the {} to {}", lured.role, line.steps[tactic.ply].to()),
        _ => return None,
    })
}

/// The two most telling of `tactics`, in the order of the line: each one's ply, and what its move does.
pub fn told(tactics: &[Tactic], line: &Combination) -> Vec<(usize, String)> {
    let first_of = |motif| tactics.iter().filter(|tactic| tactic.motif == motif).min_by_key(|tactic| tactic.ply);
    let mut chosen: Vec<(usize, String)> = NAMED
        .into_iter()
        .filter_map(first_of)
        .filter_map(|tactic| Some((tactic.ply, phrase(tactic, line)?)))
        .take(2)
        .collect();
    chosen.sort_by_key(|&(ply, _)| ply);
    chosen
}

/// `Nc7+ forks …, and Rxe7 uses the pin …`: a clause for each move among the `told` ones.
pub fn clauses(told: &[(usize, String)], line: &Combination) -> String {
    let clause = |same: &[(usize, String)]| {
        let phrases: Vec<String> = same.iter().map(|(_, phrase)| phrase.clone()).collect();
        format!("{} {}", line.steps[same[0].0].san(), phrases.join(" and "))
    };
    told.chunk_by(|a, b| a.0 == b.0).map(clause).collect::<Vec<_>>().join(", and ")
}

/// What the first move of a line that wins material does, as `forks the king on e8 and the rook on a8, winning a rook`.
pub fn winning_idea(haul: &Haul, tactics: &[Tactic]) -> String {
    let told = told(tactics, &haul.line);
    // A promotion is the whole gain, unless a piece falls too.
    let only_promotes = haul.promotes && haul.won.first().is_none_or(|piece| piece.role == Role::Pawn);
    let gain = |with_squares| match () {
        _ if only_promotes => "a new piece by promotion".to_owned(),
        _ if haul.promotes => format!("{} as a pawn promotes", spoils(haul, with_squares)),
        _ => spoils(haul, with_squares),
    };
    match &told[..] {
        [] if only_promotes && haul.line.steps[0].mv.promotion().is_some() => "promotes the pawn".to_owned(),
        [] if only_promotes => "gets a pawn through to promotion".to_owned(),
        [] => format!("wins {}", gain(true)),
        all if all.iter().all(|&(ply, _)| ply == 0) => {
            let phrases: Vec<&str> = all.iter().map(|(_, phrase)| phrase.as_str()).collect();
            format!("{}, winning {}", phrases.join(" and "), gain(false))
        }
        _ => format!("wins {}: {}", gain(false), clauses(&told, &haul.line)),
    }
}
