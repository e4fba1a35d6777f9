//! Giving each bad move of a game its explanation.

use super::{
    report::{Explanation, MoveReview},
    scored::ScoredPosition,
};
use crate::{
    analysis::{
        motifs::Step,
        reasons::{self, Mistake},
    },
    rules::Move,
};

/// An oversight is not spelt out again if it was within so many plies.
const REMEMBERED_PLIES: usize = 4;

pub fn add_explanations(positions: &[ScoredPosition], moves: &[Move], reviews: &mut [MoveReview]) {
    // Each piece that has been left or missed: the first and the last ply at which it was.
    let mut oversights = Vec::new();
    for (ply, review) in reviews.iter_mut().enumerate().filter(|(_, review)| review.judgement.is_some()) {
        let step = |ply: usize| Step::new(&positions[ply].position, moves[ply]);
        let Some(better) = positions[ply].variations.first().filter(|best| best.moves[0] != moves[ply]) else {
            continue;
        };
        let mistake =
            Mistake::new(ply.checked_sub(1).map(step), step(ply), better, positions[ply + 1].variations.first());
        let mut fault = mistake.fault();
        let mut reason = fault.with_line(&mistake.played);
        let mut point = reasons::point_of(&mistake.played.before, better);
        let is_same =
            |(prey, _, last): &&mut (_, usize, usize)| Some(*prey) == fault.prey && ply - *last <= REMEMBERED_PLIES;
        match oversights.iter_mut().find(is_same) {
            // Each player is told once.
            Some((_, first, last)) if ply - *first < 2 => *last = ply,
            Some((_, first, last)) => {
                *last = ply;
                let (verb, line) =
                    if fault.is_missed { ("misses", &mistake.missed) } else { ("allows", &mistake.refutation) };
                let number = positions[*first].position.move_number();
                fault.words = format!("repeats the oversight of move {number}: still {verb} {}", line.steps[0].san());
                (reason, point) = (fault.words.clone(), None);
            }
            None => oversights.extend(fault.prey.map(|prey| (prey, ply, ply))),
        }
        review.explanation = Some(Explanation { fault, reason, point });
    }
}
