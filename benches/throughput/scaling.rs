//! Two jobs against one, and how much of each job only one thread can do.

use std::{error::Error, path::Path};

use crate::{Args, contender::Contender};

/// Each job's name, with its arguments to pgnkit. `@` is the input.
const JOBS: &[(&str, &str)] = &[
    ("`validate`", "validate @"),
    ("A tag filter on a dump in Lichess's form", "filter @.dump.zst --min-elo 2700"),
    ("`validate` of a multi-stream `.bz2`", "validate @.bz2"),
    ("A tag filter on a folder of `.gz` files", "filter @.files --min-elo 2700"),
    ("`convert -o x.pgn.gz`", "convert @ -o @.out.pgn.gz"),
    ("The move table as CSV", "convert @ --format csv --rows moves"),
    ("The move table as Parquet", "convert @ --format parquet --rows moves"),
    ("`convert --limit 30000`", "convert @ --limit 30000"),
    ("`filter --dedupe`", "filter @ --dedupe"),
    ("`filter --sort date`", "filter @ --sort date"),
    ("`stats`", "stats @"),
    ("A search by `--where`", "filter @ --where 'white_elo >= 2700 and black_elo >= 2700'"),
    ("A search by `--at`", "filter @ --at 'count(QqBbNn) = 0 and count(R) = 1 and count(r) = 1'"),
];

pub fn run(args: &Args, pgnkit: &Path, input: &Path, folder: &Path) -> Result<(), Box<dyn Error>> {
    println!(
        "| Job | Seconds with 1 job | Gain with 2 | Gain of 2 processes | Serial share | Peak MiB with 2 |\n|---|--:|--:|--:|--:|--:|"
    );
    for (name, arguments) in JOBS.iter().filter(|(name, _)| args.wants(name)) {
        let [mut one, mut two] =
            [1, 2].map(|jobs| Contender::new(name, pgnkit, &format!("{arguments} -j{jobs}"), input));
        let mut side_by_side = f64::INFINITY;
        for _ in 0..args.runs {
            one.run(folder)?;
            two.run(folder)?;
            side_by_side = side_by_side.min(one.time_side_by_side()?);
        }
        // One job shows all that happens outside tasks. Two show the cost of touching what another core has made.
        let serial = 100.0 * one.serial_share()?.max(two.serial_share()?);
        println!(
            "| {name} | {:.3} | {:.2} | {:.2} | {serial:.1}% | {} |",
            one.seconds,
            one.seconds / two.seconds,
            2.0 * one.seconds / side_by_side,
            two.peak_mib()
        );
    }
    Ok(())
}
