//! The tests that use pgnkit from outside: through its library, and as a program.

mod game_tree;
mod library;
mod messy;
mod perft;
mod playing;
mod plies;
mod positions;
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
mod random_games;
mod reading;
mod reason_claims;
mod repairs;
mod review;
mod rules;
mod scoresheets;
mod support;
mod writing;

#[cfg(feature = "cli")]
mod program;
