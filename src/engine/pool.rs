//! The public [`Engine`]: a pool of analysers, with one for each thread that is searching.

use std::{
    fmt,
    sync::{Mutex, OnceLock, PoisonError},
};

use rayon::prelude::*;

use super::{
    Analyser, Analysis, Book, EngineError, EngineErrorKind, EngineOptions, Level, Limit, Player, Query, Searcher,
    uci_client::{UciEngine, end_all_engines},
};
use crate::rules::{Move, Position};

/// The built-in engine or a UCI engine, ready to analyse positions and review games.
///
/// ```
/// let engine = pgnkit::Engine::start(&pgnkit::EngineOptions::default())?;
/// let position = pgnkit::Position::from_fen("4k3/8/8/3q4/4P3/8/8/4K3 w")?;
/// let analysis = engine.analyse(&position, 1)?;
/// assert_eq!(position.san(analysis.variations()[0].first_move()), "exd5");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Threads can share it. Each that is searching gets a searcher or a process of its own, and dropping the engine ends
/// them all. Once a UCI engine has failed, every later search gives that error.
pub struct Engine {
    options: EngineOptions,
    /// The analysers that no thread is using.
    idle: Mutex<Vec<Box<dyn Analyser>>>,
    most_lines: usize,
    /// The first failure. After it, no more searches are started.
    failure: OnceLock<EngineError>,
}

fn start_analyser(options: &EngineOptions) -> Result<Box<dyn Analyser>, EngineError> {
    Ok(match &options.uci {
        Some(uci) => Box::new(UciEngine::start(&uci.program, &uci.options, uci.timeout)?),
        None => Box::new(Searcher::for_limit(options.limit)),
    })
}

/// Kills every UCI engine that this process has started. Call it only when the program is about to exit without
/// dropping its [`Engine`]s, as on Ctrl-C: any thread that then starts or drops a UCI engine blocks for good.
pub fn end_uci_engines() {
    end_all_engines();
}

impl Engine {
    /// Starts the engine. A UCI engine is run at once, so that a wrong path or option shows before any work is done.
    pub fn start(options: &EngineOptions) -> Result<Engine, EngineError> {
        let options = EngineOptions { limit: options.limit.bounded(), ..options.clone() };
        let first = start_analyser(&options)?;
        let most_lines = first.most_lines();
        Ok(Engine { options, idle: Mutex::new(vec![first]), most_lines, failure: OnceLock::new() })
    }

    /// How many different moves it can give for one position. That is 1 for a UCI engine with no `MultiPV` option, and
    /// `usize::MAX` if there is no limit.
    pub fn most_lines(&self) -> usize {
        self.most_lines
    }

    /// Finds the best `lines` moves in `position`. It gives at least one, unless there is no legal move, and at most
    /// [`Engine::most_lines`]. If the engine has a book, the book's moves come first, and all of them can be given.
    pub fn analyse(&self, position: &Position, lines: usize) -> Result<Analysis, EngineError> {
        if position.move_list().is_empty() {
            return Ok(Analysis::default());
        }
        Ok(self.choose_moves(position, &[], &[0], lines, &|| false)?.pop().unwrap_or_default())
    }

    /// The error that has stopped this engine, if one has.
    pub(crate) fn failure(&self) -> Option<&EngineError> {
        self.failure.get()
    }

    /// The limits of a review's quick pass and of its deeper look, if this engine reviews in two passes. Only the built-in
    /// one at full strength does.
    pub(crate) fn review_limits(&self) -> Option<(Limit, Limit)> {
        let EngineOptions { uci: None, level: Level::Best, elo: None, limit, .. } = self.options else { return None };
        Some((limit.third(), limit))
    }

    pub(crate) fn book(&self) -> Option<&Book> {
        self.options.book.as_ref()
    }

    /// The limit for one position.
    pub(crate) fn limit(&self) -> Limit {
        self.options.limit
    }

    /// For each number in `plies`, analyses the position after that many of `moves`. Each must have a legal move.
    pub(crate) fn analyse_plies(
        &self,
        start: &Position,
        moves: &[Move],
        plies: &[usize],
        lines: usize,
        is_cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<Vec<Analysis>, EngineError> {
        let query =
            |&ply: &usize| vec![Query { start, moves: &moves[..ply], limit: self.options.limit, lines: lines.max(1) }];
        self.analyse_series(&plies.iter().map(query).collect::<Vec<_>>(), is_cancelled)
    }

    /// Answers all the queries, which must share their start. Those of one *series* are searched in order, each with what
    /// the earlier ones have found. Nothing else carries over, so the results do not depend on the threads.
    ///
    /// On a thread of a rayon pool, the series are spread over that pool. `is_cancelled` is asked before each search.
    pub(crate) fn analyse_series(
        &self,
        series: &[Vec<Query<'_>>],
        is_cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<Vec<Analysis>, EngineError> {
        if let Some(first) = series.iter().flatten().next()
            && let Some(refusal) = self.with_analyser(|analyser| Ok(analyser.refusal(first.start)))?
        {
            return Err(EngineError::new(EngineErrorKind::ImpossibleMaterial, refusal));
        }
        let player = Player { level: self.options.level, elo: self.options.elo, seed: self.options.seed };
        let analyse_one = |queries: &Vec<Query<'_>>| {
            let analyses = self.with_analyser(|analyser| {
                let analyse = |(index, &query)| match index {
                    0 => player.analyse(analyser, query),
                    _ => analyser.analyse_further(query),
                };
                queries.iter().take_while(|_| !is_cancelled()).enumerate().map(analyse).collect::<Result<Vec<_>, _>>()
            })?;
            let cancelled = || EngineError::new(EngineErrorKind::Cancelled, "the analysis was cancelled".to_owned());
            Some(analyses).filter(|analyses| analyses.len() == queries.len()).ok_or_else(cancelled)
        };
        let analyses: Result<Vec<_>, _> = if rayon::current_thread_index().is_some() {
            series.par_iter().with_max_len(1).map(analyse_one).collect()
        } else {
            series.iter().map(analyse_one).collect()
        };
        Ok(analyses?.into_iter().flatten().collect())
    }

    /// Lends `work` an idle analyser, or a new one if all are busy. One that fails is not used again.
    fn with_analyser<T>(
        &self,
        work: impl FnOnce(&mut dyn Analyser) -> Result<T, EngineError>,
    ) -> Result<T, EngineError> {
        if let Some(failure) = self.failure() {
            return Err(failure.clone());
        }
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        // This is a statement of its own so that the lock is released before the work starts.
        let waiting = idle().pop();
        let result = waiting.map_or_else(|| start_analyser(&self.options), Ok).and_then(|mut analyser| {
            let value = work(&mut *analyser)?;
            idle().push(analyser);
            Ok(value)
        });
        result.map_err(|error| self.failure.get_or_init(|| error).clone())
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("options", &self.options).finish_non_exhaustive()
    }
}
