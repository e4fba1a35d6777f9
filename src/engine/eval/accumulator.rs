//! Running the network. The search asks about positions that differ by a move or two, so each view keeps its last
//! accumulator and board, and adds and takes off only the pieces that differ.

use fearless_simd::{Level, dispatch};

use super::{
    Evaluator, calibration, endgames,
    network::{
        self, ACCUMULATOR_ONE, BIAS_ROW, FIRST_OUTPUT_ROW, Neurons, OUTPUT_BIAS_ROW, OUTPUT_ONE, UNITS_PER_OUTPUT,
        WEIGHTS,
    },
};
use crate::rules::{Board, Color, Position};

/// One side's accumulator, and the board that it is the sum for.
#[derive(Clone)]
struct View {
    sums: Neurons,
    board: Board,
}

pub struct NetworkEvaluator {
    weights: &'static [Neurons],
    /// Indexed by colour, and by whether the view is mirrored. A king that crosses the middle thus costs no more than
    /// another move.
    views: Box<[[View; 2]; 2]>,
    level: Level,
}

impl NetworkEvaluator {
    pub fn new() -> NetworkEvaluator {
        let empty = || View { sums: WEIGHTS[BIAS_ROW], board: Board::EMPTY };
        NetworkEvaluator {
            weights: &WEIGHTS,
            views: Box::new([[empty(), empty()], [empty(), empty()]]),
            level: Level::new(),
        }
    }

    /// The network's output in the search's units.
    #[inline(always)]
    fn output(&mut self, position: &Position) -> i32 {
        let (board, us) = (position.board(), position.turn());
        let bucket = network::bucket(board.occupied().len() as usize);
        let mut total = 0;
        for (side, color) in [us, !us].into_iter().enumerate() {
            let orientation = network::orientation(color == Color::Black, board.king(color).index());
            let view = &mut self.views[color as usize][orientation % 2];
            view.update(board, color, orientation, self.weights);
            total += i64::from(weighed(&view.sums, &self.weights[FIRST_OUTPUT_ROW + 2 * bucket + side]));
        }
        let biased = total / i64::from(ACCUMULATOR_ONE) + i64::from(self.weights[OUTPUT_BIAS_ROW].0[bucket]);
        (biased * i64::from(UNITS_PER_OUTPUT) / i64::from(ACCUMULATOR_ONE * OUTPUT_ONE)) as i32
    }
}

impl View {
    /// The sums wrap, so that taking a piece off always undoes putting it on, even on a board full of queens.
    #[inline(always)]
    fn update(&mut self, board: &Board, viewer: Color, orientation: usize, weights: &[Neurons]) {
        let changed = board.differences(&self.board);
        let row = |board: &Board, square| {
            let (is_enemy, role) =
                (!board.side(viewer).contains(square), board.role_at(square).map_or(0, |role| role as usize));
            &weights[network::input(is_enemy, role, square.index() ^ orientation)].0
        };
        let mut sums = self.sums.0;
        for square in changed & self.board.occupied() {
            sums.iter_mut().zip(row(&self.board, square)).for_each(|(sum, weight)| *sum = sum.wrapping_sub(*weight));
        }
        for square in changed & board.occupied() {
            sums.iter_mut().zip(row(board, square)).for_each(|(sum, weight)| *sum = sum.wrapping_add(*weight));
        }
        self.sums.0 = sums;
        self.board.clone_from(board);
    }
}

/// The sum of each clipped value's square times its weight.
#[inline(always)]
fn weighed(sums: &Neurons, weights: &Neurons) -> i32 {
    // Training keeps the weights under 128, so the first product fits in 16 bits and the second is one instruction.
    let term = |(&sum, &weight): (&i16, &i16)| {
        let clipped = sum.clamp(0, ACCUMULATOR_ONE as i16);
        i32::from(clipped.wrapping_mul(weight)) * i32::from(clipped)
    };
    sums.0.iter().zip(&weights.0).map(term).fold(0, i32::wrapping_add)
}

impl Evaluator for NetworkEvaluator {
    #[inline]
    fn evaluate(&mut self, position: &Position) -> i32 {
        let output = dispatch!(self.level, _ => self.output(position));
        endgames::corrected(position, output)
    }

    fn to_centipawns(&self, score: i32) -> i32 {
        calibration::centipawns(score)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::random_lines;

    #[test]
    fn a_score_depends_neither_on_earlier_positions_nor_on_the_instructions() {
        let mut kept = NetworkEvaluator::new();
        for (mut position, moves) in random_lines(2, 60) {
            for mv in moves {
                position.apply(mv);
                let mut fresh = NetworkEvaluator::new();
                assert_eq!(
                    kept.evaluate(&position),
                    endgames::corrected(&position, fresh.output(&position)),
                    "{position}"
                );
            }
        }
    }

    #[test]
    fn colours_and_wings_are_alike_and_material_counts() {
        let score = |fen: &str| NetworkEvaluator::new().evaluate(&Position::from_fen(fen).unwrap());
        let rook_up = score("6k1/5ppp/8/8/8/8/5PPP/R5K1 w");
        assert_eq!([score("r5k1/5ppp/8/8/8/8/5PPP/6K1 b"), score("1k6/ppp5/8/8/8/8/PPP5/1K5R w")], [rook_up; 2]);
        assert!(rook_up > 300 && score("6k1/5ppp/8/8/8/8/5PPP/R5K1 b") < -300);
    }
}
