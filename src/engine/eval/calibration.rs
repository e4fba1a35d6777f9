//! Turning the network's scores into centipawns on the scale for which Lichess's formulas were made.
//!
//! No one factor does that. A small edge that a short search sees is partly noise, and shrinks in a deep analysis, while
//! a clear lead grows there. `docs/engine.md` says how the curve was measured.

/// Points of the curve: a score of the search, and its centipawns. It is straight between them, and on past the last.
const CURVE: [(i32, i32); 7] = [(0, 0), (50, 38), (100, 100), (170, 210), (290, 410), (460, 625), (1000, 1000)];

pub fn centipawns(score: i32) -> i32 {
    let above = CURVE.partition_point(|&(step, _)| step <= score.abs()).min(CURVE.len() - 1);
    let ((low, at_low), (high, at_high)) = (CURVE[above - 1], CURVE[above]);
    score.signum() * (at_low + (score.abs() - low) * (at_high - at_low) / (high - low))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_better_score_is_never_fewer_centipawns_and_the_sides_are_alike() {
        for score in 0..30_000 {
            assert!(centipawns(score + 1) >= centipawns(score) && centipawns(-score) == -centipawns(score), "{score}");
        }
        assert_eq!([0, 25, 170, 1540].map(centipawns), [0, 19, 210, 1375]);
    }
}
