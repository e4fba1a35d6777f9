//! The UCI server's second thread, which owns the searcher. It runs the queued searches in order, and writes their
//! `info` and `bestmove` lines.

use std::{
    io,
    sync::{
        Arc,
        mpsc::{self, Sender},
    },
    thread::{self, Scope, Thread},
    time::{Duration, Instant},
};

use super::{Say, go::GoCommand, options::ServerOptions};
use crate::{
    engine::{Analyser, Analysis, EngineError, Query, Searcher, bench::bench, search::SearchControl},
    notation::score::Score,
    rules::{Move, Position},
};

/// What the search thread can be asked to do.
pub enum SearchTask {
    /// Brings the hash table to this size, and then signals `done`.
    Allocate {
        megabytes: usize,
        done: Sender<()>,
    },
    /// Forgets all that earlier searches have learnt.
    NewGame,
    Search(Box<QueuedSearch>),
    /// Runs the fixed searches of `bench`, to this depth if one is given.
    Bench(Option<u32>, Arc<SearchControl>),
}

/// A search, with the position and options that held at its `go`.
pub struct QueuedSearch {
    /// The starting position and the moves since, or `None` if the `position` command could not be read.
    pub game: Option<(Position, Vec<Move>)>,
    pub go: GoCommand,
    pub options: ServerOptions,
    pub control: Arc<SearchControl>,
}

/// The handle of the search thread. Once it is dropped, the thread finishes its tasks and ends.
pub struct SearchThread {
    tasks: Sender<SearchTask>,
    thread: Thread,
}

impl SearchThread {
    pub fn start<'scope>(scope: &'scope Scope<'scope, '_>, say: Say<'scope>) -> io::Result<SearchThread> {
        let (tasks, queue) = mpsc::channel();
        let handle = thread::Builder::new().spawn_scoped(scope, move || {
            let mut runner = TaskRunner { say, searcher: Searcher::new(0), hash_megabytes: 0 };
            queue.into_iter().for_each(|task| runner.run(task));
        })?;
        Ok(SearchThread { tasks, thread: handle.thread().clone() })
    }

    pub fn send(&self, task: SearchTask) {
        // This fails only if the thread has panicked, and the panic is reported by itself.
        let _ = self.tasks.send(task);
    }

    /// Makes a search that is holding back its move look at its control again.
    pub fn wake(&self) {
        self.thread.unpark();
    }
}

/// What the search thread keeps from one task to the next.
struct TaskRunner<'a> {
    say: Say<'a>,
    searcher: Searcher,
    /// The size last asked for, or 0 before the first table.
    hash_megabytes: usize,
}

impl TaskRunner<'_> {
    fn run(&mut self, task: SearchTask) {
        match task {
            SearchTask::Allocate { megabytes, done } => {
                self.allocate(megabytes);
                // Nobody waits for an allocation that was asked for during a search.
                let _ = done.send(());
            }
            SearchTask::NewGame => self.searcher.forget(),
            SearchTask::Bench(depth, control) => {
                let report = bench(depth, &control);
                control.finish();
                (self.say)(&report);
            }
            SearchTask::Search(search) => {
                let best = self.search(&search).unwrap_or_else(|| "(none)".to_owned());
                // The protocol forbids a move before `stop` or `ponderhit`, even if there is no more to search.
                while search.control.is_endless() {
                    thread::park();
                }
                // Marked first, so that whatever the GUI sends in answer finds the engine idle.
                search.control.finish();
                (self.say)(&format!("bestmove {best}"));
            }
        }
    }

    /// Resizes the transposition table, halving the size until there is memory for it.
    fn allocate(&mut self, megabytes: usize) {
        if megabytes == self.hash_megabytes {
            return;
        }
        self.hash_megabytes = megabytes;
        let mut size = megabytes;
        while self.searcher.resize_table(size.saturating_mul(1 << 20)).is_err() && size > 0 {
            size /= 2;
        }
        if size < megabytes {
            (self.say)(&format!("info string there is no memory for a Hash of {megabytes} MB, so it is {size} MB"));
        }
    }

    /// Runs a search, and returns the text that follows `bestmove`, if there is a move to play.
    fn search(&mut self, search: &QueuedSearch) -> Option<String> {
        let QueuedSearch { game, go, options, control } = search;
        let (start, moves) = game.as_ref()?;
        let position = start.after_all(moves);
        let say = self.say;
        if !position.has_legal_move() {
            say(if position.is_check() { "info depth 0 score mate 0" } else { "info depth 0 score cp 0" });
            return None;
        }
        if go.search_moves.as_ref().is_some_and(Vec::is_empty) {
            return None;
        }
        // A search without a limit is analysis, which wants the engine's own opinion.
        let is_allowed = |mv| !go.is_infinite && go.search_moves.as_ref().is_none_or(|only| only.contains(&mv));
        if let Some(mv) = options.book().and_then(|book| book.choose(&position, options.player().seed, is_allowed)) {
            say("info string book move");
            return Some(position.uci(mv));
        }
        self.allocate(options.hash_megabytes);
        self.searcher.control = control.clone();
        let started = Instant::now();
        let report = |analysis: &Analysis| info_lines(analysis, &position, started.elapsed()).for_each(|it| say(&it));
        let query = Query { start, moves, limit: go.limit, lines: options.lines };
        let only = go.search_moves.as_deref().unwrap_or_default();
        let analysis = if options.player().is_at_full_strength() {
            self.searcher.search(query, only, |analysis| {
                report(analysis);
                !control.is_past(go.soft_time, started)
            })
        } else {
            options.player().analyse(&mut RestrictedSearcher { searcher: &mut self.searcher, only }, query).ok()?
        };
        report(&analysis);
        Some(match analysis.variations.first()?.moves[..] {
            [best, reply, ..] if options.ponder || go.is_ponder => {
                format!("{} ponder {}", position.uci(best), position.uci(reply))
            }
            ref line => position.uci(line[0]),
        })
    }
}

/// A searcher that considers `only` these first moves, so that a weaker level cannot choose another.
struct RestrictedSearcher<'a> {
    searcher: &'a mut Searcher,
    only: &'a [Move],
}

impl Analyser for RestrictedSearcher<'_> {
    fn analyse(&mut self, query: Query<'_>) -> Result<Analysis, EngineError> {
        self.searcher.forget();
        Ok(self.searcher.search(query, self.only, |_| true))
    }
}

/// One `info` line for each variation of `analysis`.
pub fn info_lines(analysis: &Analysis, position: &Position, elapsed: Duration) -> impl Iterator<Item = String> {
    let nodes = analysis.nodes;
    let milliseconds = elapsed.as_millis();
    let speed = (nodes as f64 / elapsed.as_secs_f64().max(1e-6)) as u64;
    (1..).zip(&analysis.variations).map(move |(rank, variation)| {
        let score = match variation.score {
            Score::Centipawns(centipawns) => format!("cp {centipawns}"),
            Score::Mate(moves) => format!("mate {moves}"),
        };
        let line: Vec<String> = variation.moves.iter().map(|&mv| position.uci(mv)).collect();
        format!(
            "info depth {} multipv {rank} score {score} nodes {nodes} nps {speed} time {milliseconds} pv {}",
            variation.depth,
            line.join(" ")
        )
    })
}
