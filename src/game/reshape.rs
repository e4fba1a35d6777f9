//! Changing which moves a game has: cutting it short, and making a game of each variation.

use super::{Annotations, Game, Line, line::Element};
use crate::notation::Outcome;

impl Game {
    pub(crate) fn has_variations(&self) -> bool {
        self.main_line().elements.iter().any(|element| matches!(element, Element::Variation { .. }))
    }

    /// Ends the main line and every variation after `plies` plies from the start. Says whether any move has gone.
    pub(crate) fn cut_after(&mut self, plies: u32) -> bool {
        if self.verdict.plies <= plies && !self.has_variations() {
            return false;
        }
        let mut kept = Vec::new();
        push_cut(self.main_line(), plies, &mut kept);
        let is_cut = kept.len() < self.main_line().elements.len();
        if is_cut {
            self.replace_line(&kept);
        }
        is_cut
    }

    /// Calls `each` with the main line and then with every variation, in the order written, as a game that has no
    /// variations. The game of a variation starts with the moves that lead to it, and has no result.
    pub(crate) fn for_each_line(&self, mut each: impl FnMut(&mut Game)) {
        let mut game = self.clone();
        split(self.main_line(), &mut Vec::new(), &mut |elements| {
            game.replace_line(elements);
            each(&mut game);
            if game.result() != Outcome::Unknown || game.tag("Termination").is_some() {
                game.set_result(Outcome::Unknown);
                game.remove_tag("Termination");
            }
        });
    }

    pub(crate) fn set_result(&mut self, result: Outcome) {
        (self.verdict.result, self.verdict.forfeit) = (result, None);
        if self.tag("Result").is_some() {
            self.set_tag("Result", result.as_str());
        }
    }
}

/// Appends the first `plies` moves of `line`, with their annotations.
fn push_cut(line: Line<'_>, plies: u32, out: &mut Vec<Element>) {
    out.extend_from_slice(line.introduction().elements);
    for (plies_left, (played, notes)) in (1..=plies).rev().zip(line.moves()) {
        out.push(Element::Move(played));
        out.extend_from_slice(notes.split_at_variations().0.elements);
        for (variation, after) in notes.variations() {
            let start = out.len();
            out.push(Element::Variation { length: 0 });
            push_cut(variation, plies_left, out);
            out[start] = Element::Variation { length: (out.len() - start - 1) as u32 };
            out.extend_from_slice(after.split_at_variations().0.elements);
        }
    }
}

fn has_moves(line: Line<'_>) -> bool {
    line.moves().next().is_some()
}

/// Appends `notes` without their variations. One that has only comments will be no game, so those are kept here.
fn push_without_variations(notes: Annotations<'_>, out: &mut Vec<Element>) {
    out.extend_from_slice(notes.split_at_variations().0.elements);
    for (variation, after) in notes.variations() {
        if !has_moves(variation) {
            push_without_variations(variation.introduction(), out);
        }
        out.extend_from_slice(after.split_at_variations().0.elements);
    }
}

/// Calls `each` with `line` and then with each variation in it. `path` has the elements that lead to the line.
fn split(line: Line<'_>, path: &mut Vec<Element>, each: &mut dyn FnMut(&[Element])) {
    let start = path.len();
    push_without_variations(line.introduction(), path);
    // A NAG before the line's first move would pass for a verdict on the move that leads to it.
    let mut early_nags: Vec<Element> = path.extract_if(start.., |element| matches!(element, Element::Nag(_))).collect();
    let mut branches = Vec::new();
    for (played, notes) in line.moves() {
        let variations = notes.variations().map(|(variation, _)| variation).filter(|&variation| has_moves(variation));
        branches.extend(variations.map(|variation| (path.len() - start, variation)));
        path.push(Element::Move(played));
        path.append(&mut early_nags);
        push_without_variations(notes, path);
    }
    path.append(&mut early_nags);
    each(path);
    let own = path.split_off(start);
    for (length, variation) in branches {
        path.truncate(start);
        path.extend_from_slice(&own[..length]);
        split(variation, path, each);
    }
}
