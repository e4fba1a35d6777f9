//! Games: replaying a record on the board, and what comes of it.
//!
//! A *record* is one game as the grammar has split it into tags and tokens, with no board involved. *Replaying* it
//! plays the written moves, and gives a *verdict*: the last position, the result, and the *findings*, which are the
//! errors, warnings and notes. A [`Game`] keeps all that in a flat form that is quick to read, [`Plies`] steps through
//! it, and a [`GameTree`] is the form for editing.

mod builder;
pub mod comment_data;
mod finding;
mod flat;
mod forfeit;
pub mod language;
mod line;
mod line_builder;
mod locate;
mod marks;
pub mod operations;
mod options;
mod outcome;
mod plies;
mod replay;
mod report;
mod reshape;
mod start;
mod strict;
mod summary;
mod tags;
mod tree;
mod unread;
pub mod written_moves;

pub use builder::with_line_feeds;
pub use finding::{Code, EditKind, Finding, Severity, Suggestion, move_label};
pub use flat::{Detail, Game};
pub use line::{Annotations, Line, Played};
pub use line_builder::LineBuilder;
pub use locate::{Location, Locator};
pub use options::Options;
pub use plies::{Plies, Ply};
pub use replay::{MOST_FINDINGS, NOVELTY, Observer, Replayer, Status, Verdict, not_a_move};
pub use report::{Report, source_span};
pub use start::position as start_position;
pub use summary::Summary;
pub use tree::{GameTree, NodeId, TreeError, TreeNode};
pub use unread::{UnreadValues, ValueKinds};
