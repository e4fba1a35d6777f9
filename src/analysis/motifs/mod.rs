//! Finding the tactical ideas in a line of play. Reasons, the `motifs` column and puzzles all ask this one detector.
//!
//! A [`Combination`] is a line that the *attacker* starts and the *defender* answers. A [`Motif`] is a kind of idea, with
//! the name and meaning that Lichess gives it, and a [`Tactic`] is one that occurs, with its move and its pieces.

mod combination;
mod follow_ups;
mod mates;
mod motif;
mod pins;
mod relevance;
pub mod safety;
mod threats;

pub use combination::{Combination, Placed, Step};
pub use motif::Motif;
pub use threats::forked_by;

/// A motif where it occurs.
#[derive(Clone, Debug)]
pub struct Tactic {
    pub motif: Motif,
    /// The index of the attacker's move that carries it out.
    pub ply: usize,
    /// The defender's pieces that it is aimed at, the foremost first.
    pub targets: Vec<Placed>,
}

impl Tactic {
    fn new(motif: Motif, ply: usize, targets: impl IntoIterator<Item = Placed>) -> Tactic {
        Tactic { motif, ply, targets: targets.into_iter().collect() }
    }
}

impl Combination {
    /// The tactics that Lichess would tag this line with, as the solution of a puzzle.
    fn tagged_tactics(&self) -> Vec<Tactic> {
        let mut tactics = mates::find(self);
        tactics.extend(threats::find(self));
        tactics.extend(pins::to_the_king(self));
        tactics.extend(follow_ups::find(self));
        tactics
    }

    /// The themes of the puzzle that has this solution.
    pub fn themes(&self) -> Vec<Motif> {
        motifs_of(&self.tagged_tactics())
    }

    /// The tactics that explain the line. They include pins to other pieces than the king, which Lichess does not tag.
    pub fn telling_tactics(&self) -> Vec<Tactic> {
        relevance::telling(self)
    }
}

/// The motifs of `tactics`, as [`in_order`] gives them.
pub fn motifs_of(tactics: &[Tactic]) -> Vec<Motif> {
    in_order(tactics.iter().map(|tactic| tactic.motif).collect())
}

/// Each of `motifs` once, in the order of their names.
pub fn in_order(mut motifs: Vec<Motif>) -> Vec<Motif> {
    motifs.sort_by_key(|motif| motif.name());
    motifs.dedup();
    motifs
}

/// The names of `motifs`, with spaces between them.
pub fn names(motifs: &[Motif]) -> String {
    motifs.iter().map(|motif| motif.name()).collect::<Vec<_>>().join(" ")
}
