//! Where a player goes wrong again and again: their mistakes and blunders by theme, phase and time on the clock.
//!
//! The game's own scores say which moves those are. Only they are searched, briefly, to learn what was wrong with them.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::{Deserialize, Serialize};

use super::{Merge, Phase, counters, name, player::ScoredMove};
use crate::{
    analysis::{
        judge::{Judgement, judge, win_percent},
        motifs::Step,
        reasons::{Fault, Mistake},
    },
    engine::{Limit, Query, Searcher},
    game::{Game, move_label},
    rules::{Color, Move},
};

/// The search that explains a mistake. It is short, since statistics must stay quick, and still finds most tactics.
const LIMIT: Limit = Limit::nodes(8000);
const MOST_EXAMPLES: usize = 3;

/// The bands of time left on the clock, each with the seconds that it starts at.
pub const CLOCK_BANDS: [(f64, &str); 5] = [
    (0.0, "under 10 seconds"),
    (10.0, "10 to 30 seconds"),
    (30.0, "30 seconds to 2 minutes"),
    (120.0, "2 to 10 minutes"),
    (600.0, "10 minutes or more"),
];

/// One mistake. It names its game by the tags, so that it is the same however the games are split into files.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Example {
    /// How many points of winning chances in 100 it gave away.
    pub loss: u32,
    pub game: String,
    /// The move with its number, and the position before it.
    #[serde(rename = "move")]
    pub played: String,
    pub fen: String,
    /// It is empty if the short search has found nothing better.
    pub reason: String,
}

/// The worst mistakes of some kind, the worst first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Examples(pub Vec<Example>);

impl Merge for Examples {
    fn merge(&mut self, other: Examples) {
        self.0.extend(other.0);
        self.0.sort_by(|a, b| b.cmp(a));
        self.0.dedup();
        self.0.truncate(MOST_EXAMPLES);
    }
}

counters! {
    Weakness {
        /// The player's scored moves in this phase or band. A theme has none.
        moves: u64,
        /// The mistakes and blunders.
        mistakes: u64,
        examples: Examples,
    }
}

counters! {
    Weaknesses {
        /// By `allowed` or `missed` and a motif's name, such as `allowed fork`.
        by_theme: BTreeMap<String, Weakness>,
        by_phase: [Weakness; 3],
        /// One for each of [`CLOCK_BANDS`].
        by_clock: [Weakness; 5],
    }
}

impl Weaknesses {
    /// Adds the player's scored `moves` in `game`.
    pub(super) fn count(&mut self, game: &Game, moves: &[ScoredMove]) {
        let mut searcher = None;
        for scored in moves {
            let mut own = Weakness { moves: 1, ..Weakness::default() };
            if scored.judgement() >= Some(Judgement::Mistake) {
                let fault = explain(game, scored, searcher.get_or_insert_with(|| Searcher::for_limit(LIMIT)));
                own.mistakes = 1;
                own.examples.0.push(example(game, scored, fault.as_ref()));
                for theme in fault.iter().flat_map(themes) {
                    self.by_theme.entry(theme).or_default().merge(Weakness { moves: 0, ..own.clone() });
                }
            }
            if let Some(band) = scored.clock.and_then(|left| CLOCK_BANDS.iter().rposition(|&(least, _)| left >= least))
            {
                self.by_clock[band].merge(own.clone());
            }
            self.by_phase[Phase::of(&scored.step.before)].merge(own);
        }
    }

    /// The themes, the commonest first.
    pub fn themes(&self) -> Vec<(&str, &Weakness)> {
        let mut themes: Vec<_> = self.by_theme.iter().map(|(theme, weakness)| (theme.as_str(), weakness)).collect();
        themes.sort_by_key(|(_, weakness)| Reverse(weakness.mistakes));
        themes
    }
}

fn themes(fault: &Fault) -> impl Iterator<Item = String> {
    let motifs = fault.motifs.iter().filter(|motif| !motif.is_length_of_mate());
    motifs.map(|motif| format!("{} {}", if fault.is_missed { "missed" } else { "allowed" }, motif.name()))
}

/// What is wrong with the move, unless the search sees too little wrong with it.
fn explain(game: &Game, scored: &ScoredMove, searcher: &mut Searcher) -> Option<Fault> {
    let (start, played) = (game.start()?, &scored.step);
    let moves: Vec<Move> = game.moves().take(scored.index + 1).collect();
    searcher.forget();
    let mut best_after = |plies: usize| {
        let query = Query { start, moves: &moves[..plies], limit: LIMIT, lines: 1 };
        query.position().has_legal_move().then(|| searcher.search(query, &[], |_| true).variations.pop())?
    };
    let reply = best_after(scored.index + 1);
    let best = best_after(scored.index).filter(|best| best.moves[0] != played.mv)?;
    let previous = scored.index.checked_sub(1).map(|index| Step::new(&start.after_all(&moves[..index]), moves[index]));
    let mistake = Mistake::new(previous, played.clone(), &best, reply.as_ref());
    judge(mistake.before, mistake.after).map(|_| mistake.fault())
}

fn example(game: &Game, scored: &ScoredMove, fault: Option<&Fault>) -> Example {
    let [white, black] = Color::ALL.map(|color| name(game, color));
    let date = game.date().map_or(String::new(), |date| format!(", {}", date.iso()));
    Example {
        loss: (win_percent(scored.before) - win_percent(scored.after)).round() as u32,
        game: format!("{white} – {black}{date}"),
        played: format!("{} {}", move_label(&scored.step.before), scored.step.san()),
        fen: scored.step.before.fen(),
        reason: fault.map_or(String::new(), |fault| fault.with_line(&scored.step)),
    }
}
