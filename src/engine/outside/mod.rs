//! A client for engines that speak the Universal Chess Interface.

mod process;
mod reply;

use std::{
    path::{Path, PathBuf},
    sync::mpsc::RecvTimeoutError,
    time::{Duration, Instant},
};

use process::Process;
pub use process::end_all_engines;
pub use reply::Reply;

use super::{Analysis, Engine, EngineError, Limit, Query};
use crate::notation::quoted;

/// How long an engine may take over anything but a search.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct OutsideEngine {
    program: PathBuf,
    process: Process,
    option_names: Vec<String>,
    timeout: Option<Duration>,
    lines: usize,
    chess960: bool,
}

impl OutsideEngine {
    /// `timeout` is how long any answer may take. Without one, that is worked out from the limit.
    pub fn start(
        program: &Path,
        options: &[(String, String)],
        timeout: Option<Duration>,
    ) -> Result<OutsideEngine, EngineError> {
        let process = Process::start(program)
            .map_err(|cause| EngineError(format!("cannot start the engine {}: {cause}", program.display())))?;
        let mut engine = OutsideEngine {
            program: program.to_owned(),
            process,
            option_names: Vec::new(),
            timeout,
            lines: 1,
            chess960: false,
        };
        let mut names = Vec::new();
        engine.ask("uci", "uciok", PATIENCE, |line| {
            let name = line.strip_prefix("option name ").and_then(|rest| rest.split(" type ").next());
            names.extend(name.filter(|_| names.len() < 1000).map(|name| name.trim().to_owned()));
        })?;
        engine.option_names = names;
        for (name, value) in options {
            if !engine.set(name, value) {
                return Err(engine.error(&format!(
                    "has no option {}; it has: {}",
                    quoted(name),
                    engine.option_names.join(", ")
                )));
            }
        }
        engine.ask("ucinewgame\nisready", "readyok", 3 * PATIENCE, |_| {})?;
        Ok(engine)
    }

    fn error(&self, what: &str) -> EngineError {
        EngineError(format!("the engine {} {what}", self.program.display()))
    }

    /// Sets an option, if the engine has it.
    fn set(&self, name: &str, value: &str) -> bool {
        let own = self.option_names.iter().find(|own| own.eq_ignore_ascii_case(name));
        let value =
            if value.is_empty() { String::new() } else { format!(" value {}", value.replace(char::is_control, " ")) };
        own.inspect(|own| self.process.send(&format!("setoption name {own}{value}"))).is_some()
    }

    /// Sends `command`, lets `hear` have each line before the one that starts with `answer`, and gives that one.
    fn ask(
        &mut self,
        command: &str,
        answer: &str,
        patience: Duration,
        mut hear: impl FnMut(&str),
    ) -> Result<String, EngineError> {
        let patience = self.timeout.unwrap_or(patience);
        let deadline = Instant::now() + patience.min(Duration::from_secs(1 << 30));
        self.process.send(command);
        loop {
            match self.process.read(deadline) {
                Ok(line) if line.split_whitespace().next() == Some(answer) => return Ok(line),
                Ok(line) => hear(&line),
                Err(RecvTimeoutError::Timeout) => {
                    let seconds = patience.as_secs();
                    return Err(self.error(&format!(
                        "hangs: no \"{answer}\" came within {seconds} s (--engine-timeout sets this)"
                    )));
                }
                Err(RecvTimeoutError::Disconnected) => {
                    let status = self.process.exit_status().map_or(String::new(), |status| format!(" ({status})"));
                    return Err(self.error(&format!("has stopped{status} before saying \"{answer}\"")));
                }
            }
        }
    }
}

/// Many times what any engine should need for `limit`.
fn time_allowed(limit: Limit) -> Duration {
    let by_nodes = limit.nodes.map(|nodes| Duration::from_secs(nodes / 20_000));
    let by_depth = limit.depth.map(|depth| Duration::from_secs(1 << depth.saturating_sub(8).min(24)));
    PATIENCE.saturating_add([limit.time, by_nodes, by_depth].into_iter().flatten().min().unwrap_or_default())
}

impl Engine for OutsideEngine {
    fn analyse(&mut self, query: Query<'_>) -> Result<Analysis, EngineError> {
        // Engines do not take null moves, so the game is given from after the last one.
        let ((start, recent), position) = (query.recent(), query.position());
        let wanted = query.lines.min(position.move_list().len());
        if std::mem::replace(&mut self.lines, wanted) != wanted {
            self.set("MultiPV", &wanted.to_string());
        }
        let chess960 = start.is_chess960();
        if std::mem::replace(&mut self.chess960, chess960) != chess960
            && !self.set("UCI_Chess960", &chess960.to_string())
        {
            return Err(self.error("does not play Chess960"));
        }
        let moves: String = recent.iter().map(|&mv| format!(" {}", start.uci(mv))).collect();
        let Limit { nodes, depth, time } = query.limit;
        let limits =
            [("nodes", nodes), ("depth", depth.map(u64::from)), ("movetime", time.map(|time| time.as_millis() as u64))];
        let limits: String =
            limits.into_iter().filter_map(|(name, value)| Some(format!(" {name} {}", value?))).collect();
        let command =
            format!("position fen {start}{}{moves}\ngo{limits}", if moves.is_empty() { "" } else { " moves" });
        let mut reply = Reply::new(&position, wanted);
        let answer = self.ask(&command, "bestmove", time_allowed(query.limit), |line| reply.hear(line))?;
        reply.conclude(&answer).map_err(|fault| self.error(&fault))
    }
}
