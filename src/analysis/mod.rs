//! What can be said about games: annotations, judgements, opening names, choices, duplicates, statistics and standings.

mod annotate;
pub mod dedupe;
mod fix_result;
mod hash;
mod judge;
mod names;
mod openings;
pub mod order;
pub mod reasons;
mod review;
mod select;
mod side_tags;
mod signature;
pub mod standings;
pub mod stats;
pub mod suggest;

pub use annotate::Annotator;
pub use judge::Judgement;
pub use names::{NameQuery, name_key};
pub use openings::{Opening, Openings, OpeningsError};
pub use review::{MoveReview, Review, ReviewScope, review};
pub use select::{EmptyRange, Miss, Misses, Selection, criteria, game_hash};
pub use signature::{is_our_variation, our_nag, rewritten, users_part};
