//! The built-in engine as a chess GUI sees it, over the Universal Chess Interface (UCI).
//!
//! This file reads the commands. Searches wait in a queue for the search thread, each with the position and options
//! that held at its `go`. So the reader never waits for a search, and `stop`, `isready` and `quit` are always heard.

mod go;
mod options;
mod search_thread;

use std::{
    io::{self, BufRead},
    sync::{Arc, Mutex, PoisonError, mpsc},
    thread,
};

#[cfg(any(test, fuzzing))]
pub use search_thread::info_lines;

use self::{
    go::GoCommand,
    options::ServerOptions,
    search_thread::{QueuedSearch, SearchTask, SearchThread},
};
use super::search::SearchControl;
use crate::{
    notation::{fen, quoted},
    rules::{Move, Position, Variant},
};

const COMMANDS: [&str; 12] = [
    "uci",
    "debug",
    "isready",
    "setoption",
    "register",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "bench",
];

/// Sends text to the GUI, from either thread. Several lines that are sent in one call stay together.
type Say<'a> = &'a (dyn Fn(&str) + Sync);

struct UciServer<'a> {
    say: Say<'a>,
    options: ServerOptions,
    /// The starting position and the moves since, or `None` after a `position` command that could not be read.
    game: Option<(Position, Vec<Move>)>,
    search_thread: SearchThread,
    /// The running search and the queued ones, oldest first. Some may have finished since the last command.
    searches: Vec<Arc<SearchControl>>,
}

/// Runs the built-in engine for a chess GUI: answers the UCI commands in `input`, until `quit` or the end of `input`.
///
/// `output` is called with each line of the answers, without its line end, and should send it on at once. At the end
/// of `input`, searches that have a limit are finished first. It fails only if `input` does, or if the search's thread
/// cannot be started.
///
/// ```
/// let commands = "position fen 4k3/8/4K3/8/8/8/8/R7 w\ngo depth 3\n";
/// let mut answers = Vec::new();
/// pgnkit::serve_uci(commands.as_bytes(), |line| answers.push(line.to_owned()))?;
/// assert_eq!(answers.last().unwrap(), "bestmove a1a8");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn serve_uci(input: impl BufRead, output: impl FnMut(&str) + Send) -> io::Result<()> {
    let output = Mutex::new(output);
    let say = |text: &str| text.lines().for_each(&mut *output.lock().unwrap_or_else(PoisonError::into_inner));
    // The scope waits for the search thread, which ends once the server is dropped and its queue is empty.
    thread::scope(|scope| {
        let server = UciServer {
            say: &say,
            options: ServerOptions::default(),
            game: Some((Position::default(), Vec::new())),
            search_thread: SearchThread::start(scope, &say)?,
            searches: Vec::new(),
        };
        server.run(input)
    })
}

/// Stops the searches that are left after `quit`, an error or a panic, so that the search thread ends.
impl Drop for UciServer<'_> {
    fn drop(&mut self) {
        self.signal(SearchControl::stop);
    }
}

impl UciServer<'_> {
    fn run(mut self, input: impl BufRead) -> io::Result<()> {
        for line in input.split(b'\n') {
            let line = String::from_utf8_lossy(&line?).into_owned();
            let words: Vec<&str> = line.split_whitespace().collect();
            // The protocol asks that unknown words be skipped, and the rest of the line read.
            let command = words.iter().position(|word| COMMANDS.contains(word)).unwrap_or(0);
            self.searches.retain(|search| !search.is_finished());
            match &words[command..] {
                ["uci", ..] => self.introduce(),
                ["isready", ..] => self.confirm_ready(),
                ["ucinewgame", ..] => {
                    self.stop_endless_search();
                    self.search_thread.send(SearchTask::NewGame);
                }
                ["setoption", words @ ..] => self.options.set(words, &line).unwrap_or_else(|cause| self.warn(&cause)),
                ["position", words @ ..] => {
                    self.game = read_position(words, self.options.chess960).inspect_err(|it| self.warn(it)).ok();
                }
                ["go", words @ ..] => self.go(words),
                ["bench", words @ ..] => self.bench(words),
                ["ponderhit", ..] => self.signal(SearchControl::ponder_hit),
                ["stop", ..] => self.signal(SearchControl::stop),
                ["quit", ..] => return Ok(()),
                [] | ["debug" | "register", ..] => {}
                [word, ..] => self.warn(&format!("unknown command {}", quoted(word))),
            }
        }
        // A piped script ends right after its last `go` and still wants the whole search, so the searches that will
        // end by themselves are taken off the list of those to stop.
        self.stop_endless_search();
        self.searches.clear();
        Ok(())
    }

    /// Tells the GUI of a command that could not be followed, in a line that it shows or logs.
    fn warn(&self, text: &str) {
        (self.say)(&format!("info string {text}"));
    }

    /// Answers `uci`.
    fn introduce(&self) {
        let version = env!("CARGO_PKG_VERSION");
        (self.say)(&format!(
            "id name pgnkit {version}\nid author The pgnkit authors\n{}\nuciok",
            ServerOptions::list()
        ));
    }

    /// Answers `isready`. The hash table is allocated first, so that the next move is not charged for it. During a
    /// search, the protocol wants the answer at once, and the table is allocated when the search has ended.
    fn confirm_ready(&self) {
        let (done, allocated) = mpsc::channel();
        self.search_thread.send(SearchTask::Allocate { megabytes: self.options.hash_megabytes, done });
        if self.searches.is_empty() {
            let _ = allocated.recv();
        }
        (self.say)("readyok");
    }

    /// Gives a signal to the running search and to every queued one.
    fn signal(&self, signal: impl Fn(&SearchControl)) {
        self.searches.iter().for_each(|search| signal(search));
        self.search_thread.wake();
    }

    /// Stops a search that would otherwise hold up the queue for ever. Only the newest can be one.
    fn stop_endless_search(&self) {
        if let Some(search) = self.searches.last().filter(|search| search.is_endless()) {
            search.stop();
            self.search_thread.wake();
        }
    }

    fn bench(&mut self, words: &[&str]) {
        let Ok(depth) = words.first().map(|depth| depth.parse()).transpose() else {
            return self.warn("bench takes a depth, or nothing");
        };
        self.stop_endless_search();
        let control = Arc::new(SearchControl::default());
        self.searches.push(control.clone());
        self.search_thread.send(SearchTask::Bench(depth, control));
    }

    /// Queues a search of the current position.
    fn go(&mut self, words: &[&str]) {
        self.stop_endless_search();
        let go = match &self.game {
            Some((start, moves)) => {
                GoCommand::read(words, &start.after_all(moves), self.options.overhead(), |fault| self.warn(fault))
            }
            None => GoCommand::default(),
        };
        let control = Arc::new(SearchControl::new(go.is_infinite, go.is_ponder));
        self.searches.push(control.clone());
        let search = QueuedSearch { game: self.game.clone(), go, options: self.options.clone(), control };
        self.search_thread.send(SearchTask::Search(Box::new(search)));
    }
}

/// Reads the words after `position` into a starting position and the moves that follow it.
fn read_position(words: &[&str], chess960: bool) -> Result<(Position, Vec<Move>), String> {
    let (start, moves) = words.split_at(words.iter().position(|&word| word == "moves").unwrap_or(words.len()));
    let kind = start.iter().position(|&word| word == "startpos" || word == "fen").unwrap_or(0);
    let start = match &start[kind..] {
        ["startpos"] => Position::start(Variant::chess960_if(chess960)),
        ["fen", fields @ ..] => fen::read(&fields.join(" "), chess960).map_err(|cause| format!("bad FEN: {cause}"))?.0,
        _ => return Err("a position is startpos or a fen".to_owned()),
    };
    let mut position = start.clone();
    let play = |text: &&str| {
        position
            .parse_move(text)
            .inspect(|&mv| position.apply(mv))
            .map_err(|cause| format!("illegal move {}: {cause}", quoted(text)))
    };
    Ok((start, moves.iter().skip(1).map(play).collect::<Result<_, _>>()?))
}
