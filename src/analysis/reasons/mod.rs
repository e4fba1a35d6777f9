//! Saying why a move is good or bad, as a coach would.
//!
//! A bad move has two lines that tell on it: the *refutation*, which the opponent can play after it, and the *missed*
//! line, which the mover could have played in its place. [`fault`] follows both to their end and names what changes most:
//! a mate, then [`material`], and failing those something [`positional`]. Every claim is read off the board in a line
//! that is shown with it.

mod fault;
mod material;
mod point;
mod positional;
mod wording;

pub use fault::{Fault, Mistake};
pub use material::Haul;
pub use point::{for_move, point_of};
