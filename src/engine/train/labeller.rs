//! Asking Stockfish for the scores of millions of positions.
//!
//! The library's UCI client clears the engine's memory before each position and watches it from a second thread. At a
//! third of a millisecond a search that would be most of the work, so this one does neither.

use std::{
    io::{self, BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
};

use crate::rules::{Move, Position};

/// The score that stands for any mate.
pub const MATE: i16 = 10_000;

/// What a search has found.
pub struct Label {
    pub best: Move,
    /// For the side to move.
    pub score: i16,
    /// The position at the end of the best line, which is the one that the score is the static evaluation of.
    pub leaf: Position,
}

pub struct Labeller {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Labeller {
    pub fn start(program: &Path) -> io::Result<Labeller> {
        let mut process = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let pipes = process.stdin.take().zip(process.stdout.take());
        let (mut input, output) = pipes.ok_or_else(|| io::Error::other("the engine has no pipes"))?;
        input.write_all(b"uci\nsetoption name Hash value 1\n")?;
        Ok(Labeller { process, input, output: BufReader::new(output) })
    }

    pub fn new_game(&mut self, is_chess960: bool) -> io::Result<()> {
        self.input.write_all(format!("setoption name UCI_Chess960 value {is_chess960}\nucinewgame\n").as_bytes())
    }

    /// Searches a position, which must have a move.
    pub fn label(&mut self, position: &Position, depth: u32) -> io::Result<Label> {
        self.input.write_all(format!("position fen {}\ngo depth {depth}\n", position.fen()).as_bytes())?;
        let (mut line, mut last_info) = (String::new(), String::new());
        while self.output.read_line(&mut line)? > 0 {
            if line.starts_with("bestmove ") {
                let label = label_in(&last_info, position);
                return label.ok_or_else(|| {
                    io::Error::other(format!("the engine answers `{}` in {position}", last_info.trim()))
                });
            }
            std::mem::swap(&mut line, &mut last_info);
            line.clear();
        }
        Err(io::Error::other("the engine has ended"))
    }
}

impl Drop for Labeller {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// Reads the last `info` line of a search.
fn label_in(info: &str, position: &Position) -> Option<Label> {
    let mut words = info.split_once(" score ")?.1.split_whitespace();
    let (unit, number) = (words.next()?, words.next()?.parse::<i32>().ok()?);
    let score = if unit == "mate" { MATE * number.signum() as i16 } else { number.clamp(-9000, 9000) as i16 };
    let (mut best, mut leaf) = (None, position.clone());
    for word in words.skip_while(|&word| word != "pv").skip(1) {
        let mv = leaf.parse_move(word).ok()?;
        best = best.or(Some(mv));
        leaf.play(mv).ok()?;
    }
    Some(Label { best: best?, score, leaf })
}
