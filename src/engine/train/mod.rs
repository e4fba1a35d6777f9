//! Training the evaluation's network, in a build with the `tune` feature.
//!
//! [`make_pieces`] plays games and has Stockfish label their positions, and [`train`] fits the network to them. Both are
//! seeded. `docs/engine.md` has the recipe of the network that is built in.

mod games;
mod gradient;
mod labeller;
mod optimiser;
mod pieces;
mod sample;

pub use optimiser::train;
pub use pieces::make_pieces;
