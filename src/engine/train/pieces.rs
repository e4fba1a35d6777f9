//! The training data on disk: a folder of *pieces*, each made from its own seed, so that making them can be resumed.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use fastrand::Rng;
use rayon::prelude::*;

use super::{
    games,
    labeller::Labeller,
    sample::{SAMPLE_BYTES, Sample},
};

const SAMPLES_IN_PIECE: usize = 100_000;

fn path(folder: &Path, number: u64) -> PathBuf {
    folder.join(format!("{number:04}.samples"))
}

/// Makes those of the first `count` pieces that `folder` lacks, on every core.
pub fn make_pieces(folder: &Path, count: u64, stockfish: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    (0..count).par_bridge().try_for_each(|number| make(folder, number, stockfish))
}

fn make(folder: &Path, number: u64, stockfish: &Path) -> io::Result<()> {
    let path = path(folder, number);
    if path.exists() {
        return Ok(());
    }
    let (mut labeller, mut random) = (Labeller::start(stockfish)?, Rng::with_seed(number));
    let mut samples = Vec::new();
    while samples.len() < SAMPLES_IN_PIECE {
        games::play(&mut labeller, &mut random, &mut samples)?;
    }
    let mut bytes = Vec::new();
    samples[..SAMPLES_IN_PIECE].iter().for_each(|sample| sample.write(&mut bytes));
    // A piece gets its name only when it is whole.
    let draft = path.with_extension("draft");
    fs::write(&draft, bytes)?;
    fs::rename(draft, path)
}

/// The samples of the first `count` pieces.
pub fn read(folder: &Path, count: u64) -> io::Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for number in 0..count {
        samples.extend(fs::read(path(folder, number))?.as_chunks::<SAMPLE_BYTES>().0.iter().map(Sample::read));
    }
    Ok(samples)
}
