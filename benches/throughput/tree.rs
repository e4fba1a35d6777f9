//! The opening tree of games that all differ. A sample that is only repeated gives a tree no larger than its own.

use std::{
    error::Error,
    fmt::Write,
    fs,
    path::Path,
    process::{Command, Stdio},
};

use pgnkit::{Color, Game, Options, read_games};
use rayon::prelude::*;

use crate::{Args, contender::Contender};

/// Each row's name, with its arguments to pgnkit. `@` is the input.
const TREES: &[(&str, &str)] = &[
    ("20-ply tree as text", "tree @ --plies 20"),
    ("20-ply tree as JSON", "tree @ --plies 20 --format json"),
    ("20-ply tree as a Polyglot book", "tree @ --plies 20 --format polyglot"),
    ("20-ply tree as text, with `--min-games 5`", "tree @ --plies 20 --min-games 5"),
];

/// `game` with its tags, comments and length, but with random moves after its first 4 to 14 plies.
fn varied(game: &Game, random: &mut fastrand::Rng, out: &mut String) -> std::fmt::Result {
    let pgn = game.to_pgn();
    let (kept, mut position) = (random.usize(4..=14), game.start().cloned().unwrap_or_default());
    write!(out, "{}\n\n", pgn.split("\n\n").next().unwrap_or_default())?;
    for ply in game.plies() {
        let chosen = if ply.number() <= kept { Some(ply.mv()) } else { random.choice(position.legal_moves()) };
        // A mate could contradict the result.
        let next = chosen.and_then(|mv| position.checked_after(mv)).filter(|next| !next.legal_moves().is_empty());
        let Some((mv, next)) = chosen.zip(next) else { break };
        if position.turn() == Color::White {
            write!(out, "{}. ", position.move_number())?;
        }
        write!(out, "{} ", position.san(mv))?;
        ply.comments().try_for_each(|comment| write!(out, "{{ {comment} }} "))?;
        position = next;
    }
    write!(out, "{}\n\n", game.result())
}

/// How many positions the tree has moves in: the distinct keys of its book.
fn positions(pgnkit: &Path, input: &Path) -> Result<usize, Box<dyn Error>> {
    let mut command = Command::new(pgnkit);
    let book = command.arg("tree").arg(input).args(["--format", "polyglot"]).stderr(Stdio::null()).output()?.stdout;
    Ok(book.as_chunks::<16>().0.chunk_by(|a, b| a[..8] == b[..8]).count())
}

pub fn run(args: &Args, pgnkit: &Path, sample: &[u8], folder: &Path) -> Result<(), Box<dyn Error>> {
    let games = read_games(&String::from_utf8_lossy(sample), &Options::default());
    let copies = (args.mb * 1_000_000).div_ceil(sample.len()).max(1);
    let vary = |copy| {
        let (mut text, mut random) = (String::new(), fastrand::Rng::with_seed(copy as u64));
        games.iter().try_for_each(|game| varied(game, &mut random, &mut text)).map(|()| text)
    };
    let (repeated, distinct) = (folder.join("repeated.pgn"), folder.join("distinct.pgn"));
    fs::write(&repeated, sample.repeat(copies))?;
    fs::write(&distinct, (0..copies).into_par_iter().map(vary).collect::<Result<String, _>>()?)?;
    for (title, input) in [("The sample repeated", &repeated), ("Distinct games", &distinct)] {
        fs::File::open(input)?.sync_all()?;
        let mut peer = Contender::new("pgn-reader", &std::env::current_exe()?, "--as-peer @", input);
        let with_jobs = |&(name, arguments): &(&'static str, &str)| {
            [1, 2].map(|jobs| Contender::new(name, pgnkit, &format!("{arguments} -j{jobs}"), input))
        };
        let mut trees: Vec<_> = TREES.iter().filter(|(name, _)| args.wants(name)).map(with_jobs).collect();
        for _ in 0..args.runs {
            peer.run(folder)?;
            trees.iter_mut().flatten().try_for_each(|tree| tree.run(folder))?;
        }
        let positions = positions(pgnkit, input)?;
        println!(
            "\n| {title}: {} MB, {positions} positions | Seconds | × pgn-reader | CPU time against it | Gain with 2 jobs \
             | Peak MiB | Peak bytes a position |\n|---|--:|--:|--:|--:|--:|--:|",
            input.metadata()?.len() / 1_000_000
        );
        for [one, two] in &trees {
            let cpu = one.cpu_seconds.zip(peer.cpu_seconds).map(|(own, peer)| format!("{:.2}", own / peer));
            let bytes = one.peak_kib.map(|kib| (kib as usize * 1024 / positions.max(1)).to_string());
            println!(
                "| {} | {:.3} | {:.2} | {} | {:.2} | {} | {} |",
                one.name,
                one.seconds,
                peer.seconds / one.seconds,
                cpu.unwrap_or_default(),
                one.seconds / two.seconds,
                one.peak_mib(),
                bytes.unwrap_or_default()
            );
        }
    }
    Ok(())
}
