//! Plays UCI engines against each other, and writes the games as PGN to standard output.
//!
//! `cargo bench --bench matches -- FIRST SECOND [--games 100] [--go "movetime 50"] [--sprt ELO0,ELO1] [--jobs 1]`
//!
//! A player is a level of pgnkit's (`easy`, `normal`, `hard`, `best`), an Elo such as `1500`, or the command that starts
//! another engine. `@1500` after that sets its `UCI_Elo`. Each seeded opening is played with both colours.

use std::{
    error::Error,
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Command, Stdio},
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
};

use clap::Parser;
use pgnkit::{
    Batch, Color, Ending, EngineOptions, Limit, Options, Position, Score, Source,
    ops::{Sprt, Stats},
    read_games,
};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// The log-likelihood ratio at which a sequential test stops, with α = β = 0.05.
const DECISIVE_LLR: f64 = 2.94;

/// A game is adjudicated once both engines have seen one side lead by this much for so many plies.
const WINNING_LEAD: i32 = 1000;
const WINNING_PLIES: usize = 6;

#[derive(Parser)]
struct Args {
    #[arg(default_value = "normal")]
    first: String,
    #[arg(default_value = "easy")]
    second: String,
    #[arg(long, default_value_t = 100)]
    games: u64,
    #[arg(long, default_value = "nodes 120000")]
    go: String,
    /// Stop as soon as a sequential test decides between these two leads, in normalised Elo
    #[arg(long, allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// End a game once both engines agree that it is won. Weak levels may yet lose such games
    #[arg(long)]
    adjudicate: bool,
    /// How many games are played at a time
    #[arg(long, default_value_t = 1)]
    jobs: usize,
    /// Ignored; `cargo bench` passes it to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

/// A running UCI engine: its process and its output.
struct Engine(Child, BufReader<ChildStdout>);

impl Engine {
    fn start(name: &str) -> Result<Engine> {
        let (player, elo) = match name.rsplit_once('@') {
            Some((command, elo)) => (command, Some(elo)),
            None if name.parse::<u32>().is_ok() => ("best", Some(name)),
            None => (name, None),
        };
        let is_level = ["easy", "normal", "hard", "best"].contains(&player);
        let words: Vec<&str> =
            if is_level { vec![env!("CARGO_BIN_EXE_pgnkit"), "uci"] } else { player.split(' ').collect() };
        let mut child =
            Command::new(words[0]).args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(child.stdout.take().ok_or("no output")?);
        let mut engine = Engine(child, output);
        let mut options = vec![format!("Level value {player}"), "Threads value 1".into(), "OwnBook value false".into()];
        options.extend(
            elo.into_iter().flat_map(|elo| ["UCI_LimitStrength value true".into(), format!("UCI_Elo value {elo}")]),
        );
        engine.ask("uci", "uciok")?;
        engine.ask(&format!("setoption name {}\nisready", options.join("\nsetoption name ")), "readyok")?;
        Ok(engine)
    }

    /// Sends `command`, and waits for the first line that starts with `answer`. Gives that, and the last score before it.
    fn ask(&mut self, command: &str, answer: &str) -> Result<(String, i32)> {
        self.0.stdin.as_mut().ok_or("no input")?.write_all(format!("{command}\n").as_bytes())?;
        let mut score = 0;
        for line in (&mut self.1).lines() {
            let line = line?;
            if line.starts_with(answer) {
                return Ok((line, score));
            }
            let number_after = |word: &str| line.split_once(word)?.1.split(' ').next()?.parse::<i32>().ok();
            score = number_after(" cp ")
                .or(number_after(" mate ").map(|moves| WINNING_LEAD * moves.signum()))
                .unwrap_or(score);
        }
        Err("the engine has stopped".into())
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Six to twelve plies in UCI, each chosen by `seed` among the moves that a short search finds nearly best.
fn opening(seed: u64) -> Result<Vec<String>> {
    let mut options = EngineOptions::default();
    options.limit = Limit::depth(3);
    let (engine, mut random) = (pgnkit::Engine::start(&options)?, fastrand::Rng::with_seed(seed));
    let (mut position, mut moves) = (Position::default(), Vec::new());
    for _ in 0..random.usize(6..=12) {
        let analysis = engine.analyse(&position, 8)?;
        let centipawns = |score| if let Score::Centipawns(centipawns) = score { Some(centipawns) } else { None };
        let Some(best) = analysis.best().and_then(|best| centipawns(best.score())) else { break };
        let close = analysis.variations().iter().filter(|it| centipawns(it.score()) >= Some(best - 50));
        let mv = random.choice(close.collect::<Vec<_>>()).ok_or("no move")?.first_move();
        moves.push(position.uci(mv));
        position.play(mv)?;
    }
    Ok(moves)
}

/// Plays one game on from `moves`. Gives all its moves, and White's half points.
fn play(players: [&mut Engine; 2], mut moves: Vec<String>, args: &Args) -> Result<(String, usize)> {
    let mut whites_scores = Vec::new();
    loop {
        let (ply, text) = (moves.len(), moves.join(" "));
        let game = read_games(&format!("{text} *"), &Options::default()).remove(0);
        let position = game.final_position().ok_or("no position")?;
        let loss_of_mover = if position.turn() == Color::White { 0 } else { 2 };
        let recent: &[i32] = whites_scores.last_chunk::<WINNING_PLIES>().map_or(&[0], |recent| recent);
        match game.ending() {
            Some(Ending::Checkmate) => return Ok((text, loss_of_mover)),
            Some(_) => return Ok((text, 1)),
            None if recent.iter().all(|&score| score >= WINNING_LEAD) && args.adjudicate => return Ok((text, 2)),
            None if recent.iter().all(|&score| score <= -WINNING_LEAD) && args.adjudicate => return Ok((text, 0)),
            None => {}
        }
        let (answer, score) =
            players[ply % 2].ask(&format!("position startpos moves {text}\ngo {}", args.go), "bestmove")?;
        let Ok(mv) = position.parse_move(answer.split(' ').nth(1).unwrap_or_default()) else {
            eprintln!("{} forfeits with {answer:?} in {position}", position.turn());
            return Ok((text, loss_of_mover));
        };
        whites_scores.push(if position.turn() == Color::White { score } else { -score });
        moves.push(position.uci(mv));
    }
}

/// The finished pairs of games.
#[derive(Default)]
struct Results {
    pgn: String,
    pentanomial: [u64; 5],
}

/// Plays pairs of games until there are enough, or the test has decided.
fn play_pairs(args: &Args, next_pair: &AtomicU64, results: &Mutex<Results>) -> Result<()> {
    let (mut first, mut second) = (Engine::start(&args.first)?, Engine::start(&args.second)?);
    let is_decided =
        || results.lock().is_ok_and(|it| args.sprt.is_some_and(|sprt| sprt.llr(it.pentanomial).abs() >= DECISIVE_LLR));
    while let pair = next_pair.fetch_add(1, Ordering::Relaxed)
        && 2 * pair < args.games
        && !is_decided()
    {
        let (moves, mut pgn, mut half_points) = (opening(pair)?, String::new(), 0);
        for colour in 0..2 {
            let (mut players, mut names) = ([&mut first, &mut second], [&args.first, &args.second]);
            for player in &mut players {
                player
                    .ask(&format!("ucinewgame\nsetoption name Seed value {}\nisready", 2 * pair + colour), "readyok")?;
            }
            players.rotate_left(colour as usize);
            names.rotate_left(colour as usize);
            let (moves, whites) = play(players, moves.clone(), args)?;
            let ([white, black], result) = (names, ["0-1", "1/2-1/2", "1-0"][whites]);
            pgn +=
                &format!("[Round \"{}\"]\n[White \"{white}\"]\n[Black \"{black}\"]\n\n{moves} {result}\n\n", pair + 1);
            half_points += if colour == 0 { whites } else { 2 - whites };
        }
        let mut results = results.lock().map_err(|_| "a game has failed")?;
        print!("{pgn}");
        results.pgn += &pgn;
        results.pentanomial[half_points] += 1;
    }
    Ok(())
}

fn main() -> Result<()> {
    let args = Args::parse();
    let (next_pair, results) = (AtomicU64::new(0), Mutex::<Results>::default());
    std::thread::scope(|scope| {
        let threads = Vec::from_iter((0..args.jobs).map(|_| scope.spawn(|| play_pairs(&args, &next_pair, &results))));
        threads.into_iter().try_for_each(|thread| thread.join().map_err(|_| "a game has failed")?)
    })?;
    let games = Source::bytes("match", results.into_inner()?.pgn);
    let stats = Stats::new(Batch::from_sources([games])).engine_match(true);
    let statistics = args.sprt.into_iter().fold(stats, Stats::sprt).run(&mut ())?;
    eprintln!("{}", serde_json::from_str::<serde_json::Value>(&statistics.to_json())?["match"]);
    Ok(())
}
