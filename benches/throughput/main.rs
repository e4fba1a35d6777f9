//! Times pgnkit beside `pgn-reader` with `shakmaty` on the same file, and beside `pgn-extract`, python-chess and `zstd`
//! where they are installed.
//!
//! `cargo bench --bench throughput -- [FILE] [--mb 100] [--runs 5] [--only WORD,WORD] [--python PATH] [--scaling] [--tree]`
//!
//! FILE is repeated to the given size; without one, random games are. Every contender runs as a process of its own,
//! in turn, and its fastest run counts. CPU time and peak memory need GNU time.

mod contender;
mod inputs;
mod peer;
#[allow(dead_code)]
#[path = "../../tests/suite/random_games.rs"]
mod random_games;
mod scaling;
mod tree;

use std::{
    env,
    error::Error,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use clap::Parser;
use contender::Contender;

#[derive(Parser)]
struct Args {
    file: Option<PathBuf>,
    #[arg(long, default_value_t = 100)]
    mb: usize,
    #[arg(long, default_value_t = 5)]
    runs: usize,
    /// Time only the contenders whose name has one of these words, and pgn-reader
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// A Python that has the chess package
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// Time two jobs against one, in place of the other programs
    #[arg(long)]
    scaling: bool,
    /// Time the opening tree, in place of the other commands
    #[arg(long)]
    tree: bool,
    /// Be the pgn-reader contender
    #[arg(long, hide = true)]
    as_peer: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

impl Args {
    fn wants(&self, name: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|word| name.contains(word))
    }
}

/// Each contender's name, with its arguments to pgnkit. `@` is the input.
const OURS: &[(&str, &str)] = &[
    ("validate, 1 job", "validate @ -j1"),
    ("validate, 2 jobs", "validate @ -j2"),
    ("validate a .zst, 2 jobs", "validate @.zst -j2"),
    ("stats, 1 job", "stats @ -j1"),
    ("filter on tags, 1 job", "filter @ -j1 --min-elo 2700"),
    ("filter on tags by --where, 1 job", "filter @ -j1 --where 'white_elo >= 2700 and black_elo >= 2700'"),
    ("search for rook endings, 1 job", "filter @ -j1 --at 'count(QqBbNn) = 0 and count(R) = 1 and count(r) = 1'"),
    ("search for a pawn pattern, 1 job", "filter @ -j1 --at 'count(P, d4) = 1 and count(P, c2-c7, e2-e7) = 0'"),
    ("convert to PGN, 1 job", "convert @ -j1"),
    ("annotate, 1 job", "annotate @ -j1"),
    ("convert to game table, 1 job", "convert @ -j1 --format csv"),
    ("convert to move table in CSV, 1 job", "convert @ -j1 --format csv --rows moves"),
    ("convert to move table in Parquet, 1 job", "convert @ -j1 --format parquet --rows moves"),
];

/// The same for a file of one game, with the default number of jobs.
const START_UP: &[(&str, &str)] =
    &[("start-up of validate", "validate @"), ("start-up of convert", "convert @"), ("start-up of show", "show @")];

/// python-chess gets this share of the input, and its time is scaled up.
const PYTHON_SHARE: usize = 50;

const PYTHON_REPLAY: &str = "import sys, chess.pgn
games = open(sys.argv[1], errors='replace')
while chess.pgn.read_game(games, Visitor=chess.pgn.BoardBuilder): pass";

fn sample(args: &Args) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut random = fastrand::Rng::with_seed(1);
    Ok(match &args.file {
        Some(file) => [fs::read(file)?.trim_ascii_end(), b"\n\n"].concat(),
        None => (0..2000).flat_map(|number| random_games::random_pgn(&mut random, number).into_bytes()).collect(),
    })
}

fn installed(program: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).chain(["/usr/games".into()]).map(|folder| folder.join(program)).find(|path| path.exists())
}

/// Both sides must do the same work for the times to compare.
fn check_same_plies(peer: &Contender, input: &Path) -> Result<(), Box<dyn Error>> {
    let theirs: u64 =
        String::from_utf8(Command::new(&peer.command[0]).args(&peer.command[1..]).output()?.stdout)?.trim().parse()?;
    let ours = pgnkit::Batch::new([input]).validate(|_| {})?.plies;
    println!(
        "Plies replayed: pgnkit {ours}, pgn-reader {theirs}{}\n",
        if ours == theirs { "" } else { " (they read this file differently)" }
    );
    Ok(())
}

fn contenders(args: &Args, sample: &[u8], copies: usize, input: &Path) -> Result<Vec<Contender>, Box<dyn Error>> {
    let (pgnkit, one_game) = (Path::new(env!("CARGO_BIN_EXE_pgnkit")), input.with_file_name("one.pgn"));
    fs::write(&one_game, random_games::random_pgn(&mut fastrand::Rng::with_seed(1), 0))?;
    fs::write(input.with_extension("pgn.material"), "0 rp* rp*\n")?;
    let mut all = vec![Contender::new("pgn-reader", &env::current_exe()?, "--as-peer @", input)];
    all.extend(OURS.iter().map(|(name, arguments)| Contender::new(name, pgnkit, arguments, input)));
    all.extend(
        START_UP
            .iter()
            .map(|(name, arguments)| Contender { scale: None, ..Contender::new(name, pgnkit, arguments, &one_game) }),
    );
    for (name, program, arguments) in [
        ("zstd -d", "zstd", "-dc @.zst"),
        ("pgn-extract -r", "pgn-extract", "-s -r @"),
        ("pgn-extract to PGN", "pgn-extract", "-s @"),
        ("pgn-extract's search for rook endings", "pgn-extract", "-s -z@.material @"),
    ] {
        all.extend(installed(program).map(|program| Contender::new(name, &program, arguments, input)));
    }
    if Command::new(&args.python).args(["-c", "import chess"]).output().is_ok_and(|run| run.status.success()) {
        let (part, script, part_copies) =
            (input.with_file_name("part.pgn"), input.with_file_name("part.pgn.py"), copies.div_ceil(PYTHON_SHARE));
        fs::write(&part, sample.repeat(part_copies)).and_then(|()| fs::write(script, PYTHON_REPLAY))?;
        let scale = Some(copies as f64 / part_copies as f64);
        all.push(Contender { scale, ..Contender::new("python-chess", &args.python, "@.py @", &part) });
    }
    all.retain(|it| it.name == "pgn-reader" || args.wants(it.name));
    Ok(all)
}

fn main() -> Result<(), Box<dyn Error>> {
    let args = Args::parse();
    if let Some(file) = args.file.as_ref().filter(|_| args.as_peer) {
        println!("{}", peer::count_plies(file)?);
        return Ok(());
    }
    let (folder, sample) = (tempfile::tempdir()?, sample(&args)?);
    if args.tree {
        return tree::run(&args, Path::new(env!("CARGO_BIN_EXE_pgnkit")), &sample, folder.path());
    }
    let (input, copies) = (folder.path().join("games.pgn"), (args.mb * 1_000_000).div_ceil(sample.len()).max(1));
    inputs::write_plain_and_zstd(&sample.repeat(copies), &input)?;
    if args.scaling {
        inputs::write_many_frames(&sample, copies, &input)?;
        return scaling::run(&args, Path::new(env!("CARGO_BIN_EXE_pgnkit")), &input, folder.path());
    }
    let mut contenders = contenders(&args, &sample, copies, &input)?;
    check_same_plies(&contenders[0], &input)?;
    for round in 0..args.runs {
        // Noise matters little to a contender that is six times slower than the yardstick.
        let slow = 6.0 * contenders[0].seconds;
        let is_due = |it: &&mut Contender| round == 0 || it.seconds < slow || it.name.contains("Parquet");
        contenders.iter_mut().filter(is_due).try_for_each(|it| it.run(folder.path()))?;
    }
    let megabytes = (copies * sample.len()) as f64 / 1e6;
    println!("| {megabytes:.0} MB | Seconds | Speed against pgn-reader | CPU time against it | Peak MiB |");
    println!("|---|--:|--:|--:|--:|");
    let peer = &contenders[0];
    for contender @ Contender { name, scale, seconds, cpu_seconds, .. } in &contenders {
        let speed = scale.map_or(String::new(), |_| format!("{:.3}", peer.seconds / seconds));
        let cpu = scale
            .and(cpu_seconds.zip(peer.cpu_seconds))
            .map_or(String::new(), |(own, peer)| format!("{:.2}", own / peer));
        println!("| {name} | {seconds:.4} | {speed} | {cpu} | {} |", contender.peak_mib());
    }
    Ok(())
}
