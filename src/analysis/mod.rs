//! What can be said about games: annotations, judgements, motifs, puzzles, opening names, columns, choices,
//! duplicates, edits, statistics and standings.

mod annotate;
pub mod columns;
pub mod dedupe;
pub mod editing;
mod fix_result;
mod hash;
pub mod judge;
pub mod motifs;
mod names;
pub mod opening_tree;
mod openings;
pub mod order;
pub mod own_scores;
pub mod planes;
pub mod puzzles;
pub mod reasons;
mod review;
mod select;
mod side_tags;
pub mod signature;
pub mod spellings;
pub mod standings;
pub mod stats;
pub mod suggest;

pub use annotate::Annotator;
pub use judge::Judgement;
pub use motifs::Motif;
pub use names::{NameQuery, name_key};
pub use openings::{Opening, Openings, OpeningsError};
pub use review::{MoveReview, Review, ReviewScope, review};
pub use select::{EmptyRange, Miss, Misses, MoveWatcher, Selection, criteria, expression, game_hash};
