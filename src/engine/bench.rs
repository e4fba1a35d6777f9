//! UCI's `bench`: the same searches every time. Their node count is a signature of the engine, which any change to the
//! search or the network alters, and their speed compares builds and machines.

use std::{sync::Arc, time::Instant};

use super::{Limit, Query, Searcher, search::SearchControl};
use crate::rules::Position;

const DEFAULT_DEPTH: u32 = 13;

/// Openings, middlegames and endgames, one of them from Chess960.
const POSITIONS: [&str; 8] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq",
    "r1bqk2r/pp2bppp/2nppn2/8/3NPP2/2N1B3/PPP3PP/R2QKB1R w KQkq",
    "r2q1rk1/pp1nbppp/2p1bn2/3p2B1/3P4/2NBPN2/PPQ2PPP/R3K2R w KQ",
    "2r2rk1/1p2qpbp/pQn3p1/3Np3/4P3/1P1P1P2/1P4PP/2KR1B1R b",
    "nrbkqbrn/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/NRBKQBRN w GBgb",
    "3r2k1/p4pp1/1p2q2p/8/2Q5/1P2P1P1/P4P1P/2R3K1 b",
    "8/5pk1/6p1/R6p/P6P/r5P1/5PK1/8 w",
    "8/2k5/1p1n2p1/p2P1p1p/P4P1P/1P1BK1P1/8/8 w",
];

/// Runs the searches, and gives the line that test frameworks read: `N nodes N nps`.
pub fn bench(depth: Option<u32>, control: &Arc<SearchControl>) -> String {
    let mut searcher = Searcher::new(16 << 20);
    searcher.control = control.clone();
    let started = Instant::now();
    let search = |start: Position| {
        searcher.forget();
        let query = Query { start: &start, moves: &[], limit: Limit::depth(depth.unwrap_or(DEFAULT_DEPTH)), lines: 1 };
        searcher.search(query, &[], |_| true).nodes
    };
    let nodes: u64 = POSITIONS.into_iter().filter_map(|fen| Position::from_fen(fen).ok()).map(search).sum();
    format!("{nodes} nodes {} nps", (nodes as f64 / started.elapsed().as_secs_f64().max(1e-6)) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_position_is_legal() {
        POSITIONS.into_iter().for_each(|fen| assert!(Position::from_fen(fen).unwrap().has_legal_move(), "{fen}"));
    }
}
