//! Working out what was really played, where a game as it is written does not replay.
//!
//! A *sheet* is the written moves of one line, as a list of *boxes* with a *word* in each. A *reading* of it is a legal
//! line, with the *edits* that turn the words into its moves: replace, insert and delete. A *slip* is the writer's
//! mistake that an edit undoes. Every *cost* is the negative natural logarithm of a probability, so costs add up.
//!
//! | Part | Files |
//! |---|---|
//! | What was written | `word.rs`, `sheet.rs`, `language.rs`, and `pair.rs` and `merge.rs` for two sheets of one game |
//! | What a reading costs | `spelling.rs`, `habits.rs`, `plausibility/` |
//! | Finding the readings | `search.rs`, `beam.rs`, `order.rs`, `lookahead.rs`, `illegal.rs` |
//! | Choosing one, and doubting it | `lattice.rs`, `reading.rs`, `invention.rs`, `edit.rs`, `question.rs` |
//! | Whole games | `lines.rs`, `advice.rs` for findings, `scoresheet.rs` and `reconstruction.rs` for the command |
//! | Words for people | `wording.rs` |

mod advice;
mod beam;
mod edit;
mod habits;
mod illegal;
mod invention;
mod language;
mod lattice;
mod lines;
mod lookahead;
mod merge;
mod order;
mod pair;
mod plausibility;
mod question;
mod read;
mod reading;
mod reconstruction;
mod scoresheet;
mod search;
mod sheet;
mod spelling;
mod word;
mod wording;

pub use advice::{advise, repair_if_certain};
pub use edit::Edit;
#[cfg(feature = "tune")]
pub use plausibility::fit::fit_plausibility;
pub use question::{Answer, Question};
pub use read::read_games;
pub use reconstruction::{Carried, Reconstruction, RepairStatus};
pub use scoresheet::Scoresheet;
