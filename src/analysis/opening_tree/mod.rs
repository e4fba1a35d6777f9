//! The opening tree: which moves were played in each position, how often, and with what results.
//!
//! A *visit* is one game playing one move in one position. The visits are added up into a table with an *entry* for each
//! position and move, whatever the move order. The tree is then walked from its *root* by looking positions up in that
//! table. A *junction* is a position that several lines of the tree may lead to, and its *main entrance* is the move after
//! which an output that shows each position once goes on.

mod entrances;
mod entry;
mod graph;
mod horizon;
mod lines;
mod notes;
mod repertoire;
mod visits;
mod walk;

pub use entry::{Entry, Word, merge, unpack};
pub use graph::{Branch, Graph, MoveTable, Root};
pub use horizon::Horizon;
pub use notes::{Note, NotePart, Notes, note_parts};
pub use repertoire::{Departure, DepartureKind, Repertoire, RepertoireLines, repertoire_moves};
pub use visits::{Recorder, Visits};
pub use walk::{Step, Transpositions, Walk};

/// A move as [`Move::polyglot_code`](crate::Move::polyglot_code) gives it.
pub type MoveCode = u16;

/// Stands for the move of a game that arrives in a position and adds none to it, because it ends there or repeats
/// itself. With these, a position's entries add up to all its arrivals, which is how a junction is told.
const NO_MOVE: MoveCode = 0x7fff;
