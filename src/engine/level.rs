//! Playing below full strength, on purpose and repeatably.
//!
//! A weaker level searches less deep, and adds random *noise* to each move's score before it chooses. Now and then it
//! *slips*: the noise is then so large that it hardly looks at the scores.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::{Analyser, Analysis, EngineError, Limit, PrincipalVariation, Query};
use crate::notation::score::Score;

/// How well an engine plays.
///
/// ```
/// use pgnkit::Level;
///
/// assert_eq!((Level::named("EASY"), Level::default().name()), (Some(Level::Easy), "best"));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Often leaves pieces to be taken, and misses mate threats.
    Easy,
    /// Usually takes free pieces and rescues attacked ones, and slips now and then.
    Normal,
    /// Looks several moves ahead and punishes loose pieces, yet can be beaten.
    Hard,
    /// Full strength.
    #[default]
    Best,
}

/// How a level below the best is held back.
#[derive(Clone, Copy)]
struct Handicap {
    /// How many plies deep it searches.
    depth: u32,
    /// How many of the best moves it chooses among.
    considered: usize,
    /// The most that is added to or taken from a move's score, in centipawns.
    noise: i32,
    /// How often it slips.
    slip_percent: u8,
}

const EASY: Handicap = Handicap { depth: 1, considered: 256, noise: 240, slip_percent: 50 };
const NORMAL: Handicap = Handicap { depth: 2, considered: 256, noise: 70, slip_percent: 6 };
const HARD: Handicap = Handicap { depth: 5, considered: 3, noise: 25, slip_percent: 0 };

/// Handicaps with the Elo that matches have shown for them. The top step has none. `docs/engine.md` has the method.
const LADDER: [(u32, Option<Handicap>); 7] = [
    (600, Some(EASY)),
    (950, Some(Handicap { depth: 1, considered: 256, noise: 150, slip_percent: 22 })),
    (1350, Some(NORMAL)),
    (1600, Some(Handicap { depth: 3, considered: 6, noise: 45, slip_percent: 0 })),
    (1900, Some(HARD)),
    (2300, Some(Handicap { depth: 20, considered: 1, noise: 0, slip_percent: 0 })),
    (2800, None),
];

/// The strengths that [`EngineOptions::elo`](crate::EngineOptions::elo) can have.
pub const ELO_RANGE: RangeInclusive<u32> = LADDER[0].0..=LADDER[LADDER.len() - 1].0;

/// The handicap for one move at `elo`. Between two steps of the ladder, it is the nearer one more often.
fn handicap_for(elo: u32, random: &mut Rng) -> Option<Handicap> {
    let above = LADDER.partition_point(|&(step, _)| step <= elo).clamp(1, LADDER.len() - 1);
    let ((low, weaker), (high, stronger)) = (LADDER[above - 1], LADDER[above]);
    if random.u32(low..high) < elo { stronger } else { weaker }
}

/// No level below the best searches more positions than this for a move.
const MOST_NODES: u64 = 40_000;

/// The noise in a slip, in centipawns.
const SLIP_NOISE: i32 = 1100;

impl Level {
    /// Every level, the weakest first.
    pub const ALL: &[Level] = &[Level::Easy, Level::Normal, Level::Hard, Level::Best];

    /// `easy`, `normal`, `hard` or `best`.
    pub fn name(self) -> &'static str {
        match self {
            Level::Easy => "easy",
            Level::Normal => "normal",
            Level::Hard => "hard",
            Level::Best => "best",
        }
    }

    /// The level with this name, in any case.
    pub fn named(name: &str) -> Option<Level> {
        Level::ALL.iter().copied().find(|level| level.name().eq_ignore_ascii_case(name))
    }

    fn handicap(self) -> Option<Handicap> {
        match self {
            Level::Easy => Some(EASY),
            Level::Normal => Some(NORMAL),
            Level::Hard => Some(HARD),
            Level::Best => None,
        }
    }
}

/// A level or an Elo, with the seed of its random choices.
#[derive(Clone, Copy, Debug, Default)]
pub struct Player {
    pub level: Level,
    pub elo: Option<u32>,
    pub seed: u64,
}

impl Player {
    pub fn is_at_full_strength(self) -> bool {
        self.level == Level::Best && self.elo.is_none()
    }

    /// Asks `analyser`, and orders its moves as this player likes them. Each keeps its true score.
    pub fn analyse(self, analyser: &mut dyn Analyser, query: Query<'_>) -> Result<Analysis, EngineError> {
        // The random numbers depend only on the seed and the game, so they are the same on any thread.
        let mut random =
            Rng::with_seed(Rng::with_seed(self.seed).u64(..) ^ query.position().key() ^ query.moves.len() as u64);
        let handicap = self.elo.map_or(self.level.handicap(), |elo| handicap_for(elo, &mut random));
        let Some(handicap) = handicap else { return analyser.analyse(query) };
        let depth = Some(query.limit.depth.map_or(handicap.depth, |depth| depth.min(handicap.depth)));
        let nodes = Some(query.limit.nodes.map_or(MOST_NODES, |nodes| nodes.min(MOST_NODES)));
        let limit = Limit { depth, nodes, ..query.limit };
        let mut analysis = analyser.analyse(Query { limit, lines: query.lines.max(handicap.considered), ..query })?;
        let slips = random.u8(..100) < handicap.slip_percent;
        analysis.variations.sort_by_cached_key(|variation: &PrincipalVariation| {
            let worth = match variation.score {
                Score::Centipawns(centipawns) => centipawns.clamp(-20_000, 20_000),
                // In a slip, a coming mate looks no worse than a lost pawn.
                Score::Mate(..0) if slips => -100,
                Score::Mate(moves) => moves.signum() * (100_000 - 1000 * moves.clamp(-50, 50).abs()),
            };
            let noise = if slips { SLIP_NOISE } else { handicap.noise };
            random.i32(-noise..=noise) - worth
        });
        analysis.variations.truncate(query.lines);
        Ok(analysis)
    }
}
