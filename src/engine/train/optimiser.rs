//! Fitting the network to the samples with AdamW, and rounding its weights to integers.

use std::{f32::consts::PI, io, path::Path};

use fastrand::Rng;
use fearless_simd::{Level, dispatch};

use super::{
    gradient::{FloatRow, add_gradient},
    pieces,
};
use crate::engine::eval::network::{ACCUMULATOR_ONE, BIAS_ROW, HIDDEN, OUTPUT_BIAS_ROW, OUTPUT_ONE, ROWS};

const BATCH: usize = 4096;
/// It falls from this to nearly nothing along half a cosine.
const LEARNING_RATE: f32 = 0.003;
const WEIGHT_DECAY: f32 = 0.03;
/// This keeps the integer arithmetic from overflowing.
const LARGEST_WEIGHT: f32 = 1.98;
/// So many samples are kept back, to measure the loss on games that are not trained on.
const HELD_OUT: usize = 50_000;

/// The weights, with the running means of their gradients and of the squares of those.
struct Adam {
    weights: Vec<FloatRow>,
    means: Vec<FloatRow>,
    squares: Vec<FloatRow>,
}

fn zeros() -> Vec<FloatRow> {
    vec![FloatRow([0.0; HIDDEN]); ROWS]
}

impl Adam {
    /// Moves the weights against `gradients`, which it clears.
    #[inline(always)]
    fn step(&mut self, gradients: &mut [FloatRow], rate: f32) {
        for row in 0..ROWS {
            let (weights, gradients) = (&mut self.weights[row].0, &mut gradients[row].0);
            let (means, squares) = (&mut self.means[row].0, &mut self.squares[row].0);
            for unit in 0..HIDDEN {
                // The tiny terms keep unused weights out of the range of subnormal floats, which are slow.
                let gradient = std::mem::take(&mut gradients[unit]) + 1e-15;
                means[unit] = 0.9 * means[unit] + 0.1 * gradient;
                squares[unit] = 0.999 * squares[unit] + 0.001 * gradient * gradient + 1e-12;
                let change = means[unit] / (squares[unit].sqrt() + 1e-4) + WEIGHT_DECAY * weights[unit];
                weights[unit] = (weights[unit] - rate * change).clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
            }
        }
    }
}

/// Trains a network on the first `count` pieces in `folder`, and gives the contents of its file. After each epoch,
/// `report` gets the mean loss on the samples that were trained on and on those that were kept back.
pub fn train(folder: &Path, count: u64, epochs: usize, mut report: impl FnMut(f64, f64)) -> io::Result<Vec<u8>> {
    let mut samples = pieces::read(folder, count)?;
    let (held_out, samples) =
        samples.split_at_mut_checked(HELD_OUT).ok_or_else(|| io::Error::other("there are no samples"))?;
    let mut random = Rng::with_seed(1);
    let weights = (0..ROWS).map(|_| FloatRow([0.0; HIDDEN].map(|_| (random.f32() - 0.5) / 8.0))).collect();
    let mut adam = Adam { weights, means: zeros(), squares: zeros() };
    adam.weights[BIAS_ROW] = FloatRow([0.2; HIDDEN]);
    let mut gradients = zeros();
    let (steps, mut step) = ((epochs * samples.len().div_ceil(BATCH)) as f32, 0.0_f32);
    for _ in 0..epochs {
        random.shuffle(samples);
        let mut loss = 0.0;
        for batch in samples.chunks(BATCH) {
            loss += add_gradient(&adam.weights, batch, &mut gradients);
            step += 1.0;
            // The first steps are short, while the running means settle.
            let rate = LEARNING_RATE * (step / 1000.0).min(1.0) * (0.505 + 0.495 * libm::cosf(PI * step / steps));
            dispatch!(Level::new(), _ => adam.step(&mut gradients, rate));
        }
        report(loss / samples.len() as f64, add_gradient(&adam.weights, held_out, &mut zeros()) / HELD_OUT as f64);
    }
    Ok(quantised(&adam.weights))
}

fn quantised(weights: &[FloatRow]) -> Vec<u8> {
    let row_bytes = |(index, row): (usize, &FloatRow)| {
        let one = match index {
            ..=BIAS_ROW => ACCUMULATOR_ONE,
            OUTPUT_BIAS_ROW => ACCUMULATOR_ONE * OUTPUT_ONE,
            _ => OUTPUT_ONE,
        };
        row.0.map(|weight| ((weight * one as f32).round() as i16).to_le_bytes())
    };
    weights.iter().enumerate().flat_map(row_bytes).flatten().collect()
}
