//! The choices that are made before a game and saved with it.

use crate::{
    engine::{ELO_RANGE, Level},
    rules::Color,
};

/// Who plays, and how well the CPU does.
///
/// ```
/// use pgnkit::{Color, Level, play::Settings};
///
/// let settings = Settings::new(Some(Color::Black), Level::Hard, 7);
/// assert_eq!(settings.name(Color::White), "CPU (hard)");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    side: Option<Color>,
    level: Level,
    elo: Option<u32>,
    seed: u64,
}

impl Settings {
    /// The player takes `side` against the CPU at `level`. With no side, two people play each other.
    pub fn new(side: Option<Color>, level: Level, seed: u64) -> Settings {
        Settings { side, level, elo: None, seed }
    }

    /// These settings with a CPU that plays at about `elo`, whatever its level. It is kept within [`ELO_RANGE`].
    pub fn with_elo(self, elo: u32) -> Settings {
        Settings { elo: Some(elo.clamp(*ELO_RANGE.start(), *ELO_RANGE.end())), ..self }
    }

    /// These settings with the other colour for the player, and other luck for the CPU.
    pub(super) fn for_rematch(self) -> Settings {
        Settings { side: self.side.map(|side| !side), seed: self.seed.wrapping_add(1), ..self }
    }

    /// The CPU's Elo, if that is set in place of its level.
    pub fn elo(self) -> Option<u32> {
        self.elo
    }

    /// The player's side against the CPU, or `None` if two people play.
    pub fn side(self) -> Option<Color> {
        self.side
    }

    /// How well the CPU plays.
    pub fn level(self) -> Level {
        self.level
    }

    /// What fixes the CPU's luck: with the same seed it answers the same moves in the same way.
    pub fn seed(self) -> u64 {
        self.seed
    }

    /// The name under which `color` is saved: `Player`, `CPU (easy)`, `CPU (1500)`, or between two people the colour itself.
    pub fn name(self, color: Color) -> String {
        match self.side {
            None => color.to_string(),
            Some(side) if side == color => "Player".to_owned(),
            Some(_) => format!("CPU ({})", self.elo.map_or(self.level.name().to_owned(), |elo| elo.to_string())),
        }
    }
}
