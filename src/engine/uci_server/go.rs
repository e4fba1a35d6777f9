//! Reading UCI's `go` command, which starts a search, and deciding how much of the time on the clock to spend.

use std::time::Duration;

use crate::{
    engine::Limit,
    notation::quoted,
    rules::{Move, Position},
};

/// The keywords of `go` that take no number.
const FLAGS: [&str; 3] = ["searchmoves", "ponder", "infinite"];
/// The keywords of `go` that a number follows.
const NUMBERS: [&str; 9] = ["wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime"];

/// What a `go` command asks for.
#[derive(Default)]
pub struct GoCommand {
    pub limit: Limit,
    /// On a clock, the time after which no new depth is begun.
    pub soft_time: Option<Duration>,
    /// The legal ones of the moves after `searchmoves`, if any were named.
    pub search_moves: Option<Vec<Move>>,
    /// Whether to search until `stop`.
    pub is_infinite: bool,
    /// Whether to search on the opponent's time, until `ponderhit` starts the clock.
    pub is_ponder: bool,
}

impl GoCommand {
    /// Reads the words after `go`. It calls `warn` for each value that cannot be used.
    pub fn read(words: &[&str], position: &Position, overhead: Duration, warn: impl Fn(&str)) -> GoCommand {
        let after = |name: &str| words.iter().position(|&word| word == name).map(|at| &words[at + 1..]);
        let number = |name: &str| Some(after(name)?.first()?.parse::<i64>().ok()?.max(0) as u64);
        for name in NUMBERS.into_iter().filter(|name| after(name).is_some() && number(name).is_none()) {
            warn(&format!("{name} needs a whole number, and is ignored"));
        }
        let time = |name| number(name).map(|milliseconds| Duration::from_millis(milliseconds.min(1 << 40)));
        let (clock, increment) = position.turn().pick(("wtime", "winc"), ("btime", "binc"));
        let left = time(clock).map(|left| left.saturating_sub(overhead));
        let budget = left.map(|left| budget(left, time(increment).unwrap_or_default(), number("movestogo")));
        // A mate in n moves takes 2n - 1 plies, and the extra ones make up for what the search prunes.
        let depth = number("depth").or(number("mate").map(|moves| moves.min(50) * 2 + 6));
        let limit = Limit {
            nodes: number("nodes"),
            depth: depth.map(|depth| depth.min(1000) as u32),
            time: time("movetime").or(budget.map(|(_, hard)| hard)),
        };
        GoCommand {
            limit,
            soft_time: budget.map(|(soft, _)| soft),
            search_moves: after("searchmoves").and_then(|words| search_moves(words, position, &warn)),
            is_infinite: limit == Limit::default() || words.contains(&"infinite"),
            is_ponder: words.contains(&"ponder"),
        }
    }
}

/// The time after which no new depth is begun, and the time at which the search is cut off.
fn budget(left: Duration, increment: Duration, moves_to_go: Option<u64>) -> (Duration, Duration) {
    let share = left / moves_to_go.unwrap_or(25).clamp(1, 25) as u32 + increment * 3 / 4;
    (share * 2 / 3, (share * 3).min(left * 3 / 4))
}

/// The legal moves among the `words` before the next keyword, or `None` if there are no such words.
fn search_moves(words: &[&str], position: &Position, warn: impl Fn(&str)) -> Option<Vec<Move>> {
    let count = words.iter().take_while(|word| !FLAGS.contains(word) && !NUMBERS.contains(word)).count();
    let legal = |text: &&str| {
        let mv = position.parse_move(text).ok().filter(|mv| !mv.is_null());
        if mv.is_none() {
            warn(&format!("illegal move {} in searchmoves", quoted(text)));
        }
        mv
    };
    (count > 0).then(|| words[..count].iter().filter_map(legal).collect())
}
