//! The network in floating point: its loss on a sample, and the gradient of that by backpropagation.

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch};

use super::sample::Sample;
use crate::engine::eval::network::{self, BIAS_ROW, FIRST_OUTPUT_ROW, HIDDEN, OUTPUT_BIAS_ROW};

/// An output of 1 is this many of Stockfish's centipawns.
const CENTIPAWNS_PER_OUTPUT: f32 = 200.0;
/// A second, flatter loss keeps apart the scores of positions that are won anyway. It has this weight, and scores count
/// this much in it.
const WIDE_WEIGHT: f32 = 0.6;
const WIDE_SCALE: f32 = 0.2;
/// How many sums run side by side, so that adding floats can use vector instructions in a fixed order.
const LANES: usize = 16;

/// A row of weights, or of their gradients, laid out as in the network's file.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct FloatRow(pub [f32; HIDDEN]);

fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + libm::expf(-x))
}

/// The loss for an `output` that should be `target`, and its derivative. It is the squared error of the expected result.
#[inline(always)]
fn loss(output: f32, target: f32) -> (f32, f32) {
    let part = |scale: f32, weight: f32| {
        let predicted = sigmoid(scale * output);
        let error = predicted - sigmoid(scale * target);
        (weight * error * error, weight * 2.0 * error * predicted * (1.0 - predicted) * scale)
    };
    let (near, wide) = (part(1.0, 1.0), part(WIDE_SCALE, WIDE_WEIGHT));
    (near.0 + wide.0, near.1 + wide.1)
}

/// The inputs of the mover's view and of the opponent's.
#[inline(always)]
fn inputs(sample: &Sample) -> [ArrayVec<u16, 32>; 2] {
    let mut kings = [0; 2];
    sample.pieces().filter(|(piece, _)| piece % 6 == 5).for_each(|(piece, square)| kings[piece / 6] = square);
    let orientations = [0, 1].map(|side| network::orientation(side == 1, kings[side]));
    let mut inputs = [ArrayVec::new(), ArrayVec::new()];
    for (piece, square) in sample.pieces() {
        for side in 0..2 {
            inputs[side].push(network::input(piece / 6 != side, piece % 6, square ^ orientations[side]) as u16);
        }
    }
    inputs
}

#[inline(always)]
fn add(sums: &mut [f32; HIDDEN], terms: &[f32; HIDDEN]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

/// Gives the total loss on `samples`, and adds its gradient to `gradients`.
pub fn add_gradient(weights: &[FloatRow], samples: &[Sample], gradients: &mut [FloatRow]) -> f64 {
    let mut total = 0.0;
    for sample in samples {
        total += f64::from(dispatch!(Level::new(), _ => add_one(weights, sample, gradients)));
    }
    total
}

#[inline(always)]
fn add_one(weights: &[FloatRow], sample: &Sample, gradients: &mut [FloatRow]) -> f32 {
    let (inputs, bucket) = (inputs(sample), network::bucket(sample.piece_count()));
    let output_row = |side: usize| FIRST_OUTPUT_ROW + 2 * bucket + side;
    let mut clipped = [[0.0; HIDDEN]; 2];
    let mut lanes = [0.0; LANES];
    for side in 0..2 {
        let mut sums = weights[BIAS_ROW].0;
        for &input in &inputs[side] {
            add(&mut sums, &weights[usize::from(input)].0);
        }
        for unit in 0..HIDDEN {
            clipped[side][unit] = sums[unit].clamp(0.0, 1.0);
        }
        let outputs = weights[output_row(side)].0.as_chunks::<LANES>().0;
        for (values, outputs) in clipped[side].as_chunks::<LANES>().0.iter().zip(outputs) {
            (0..LANES).for_each(|lane| lanes[lane] += values[lane] * values[lane] * outputs[lane]);
        }
    }
    let output = lanes.iter().sum::<f32>() + weights[OUTPUT_BIAS_ROW].0[bucket];
    let (loss, slope) = loss(output, sample.target() / CENTIPAWNS_PER_OUTPUT);
    gradients[OUTPUT_BIAS_ROW].0[bucket] += slope;
    for side in 0..2 {
        let (outputs, output_gradients) = (&weights[output_row(side)].0, &mut gradients[output_row(side)].0);
        let mut hidden = [0.0; HIDDEN];
        for unit in 0..HIDDEN {
            let value = clipped[side][unit];
            output_gradients[unit] += slope * value * value;
            hidden[unit] = if value < 1.0 { 2.0 * slope * value * outputs[unit] } else { 0.0 };
        }
        add(&mut gradients[BIAS_ROW].0, &hidden);
        for &input in &inputs[side] {
            add(&mut gradients[usize::from(input)].0, &hidden);
        }
    }
    loss
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Position;

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let mut random = fastrand::Rng::with_seed(1);
        let weights: Vec<_> =
            (0..network::ROWS).map(|_| FloatRow([0.0; HIDDEN].map(|_| random.f32() / 5.0 - 0.08))).collect();
        let samples = [Sample::new(&Position::from_fen("6k1/5ppp/8/8/8/8/5PPP/R5K1 b").unwrap(), -400)];
        let gradient = |weights: &[FloatRow]| {
            let mut gradients = vec![FloatRow([0.0; HIDDEN]); network::ROWS];
            (add_gradient(weights, &samples, &mut gradients), gradients)
        };
        let (loss, gradients) = gradient(&weights);
        for row in [BIAS_ROW, FIRST_OUTPUT_ROW + 2, inputs(&samples[0])[1][0].into()] {
            let unit =
                (0..HIDDEN).max_by(|&a, &b| gradients[row].0[a].abs().total_cmp(&gradients[row].0[b].abs())).unwrap();
            let mut nudged = weights.clone();
            nudged[row].0[unit] += 1e-3;
            let slope = (gradient(&nudged).0 - loss) * 1e3;
            assert!((slope / f64::from(gradients[row].0[unit]) - 1.0).abs() < 0.05, "row {row}");
        }
    }
}
