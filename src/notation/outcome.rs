//! The result of a game, and the forfeits that results can be written as.

use std::fmt;

use nom::{
    Parser,
    branch::alt,
    character::complete::{char, one_of},
    combinator::{all_consuming, opt, value},
};

use super::{
    dash,
    pgn::grammar::{game_termination, result_separator},
};
use crate::rules::Color;

/// The result of a game. It displays as in PGN.
///
/// ```
/// use pgnkit::{Color, Outcome};
///
/// assert_eq!(Outcome::BlackWins.to_string(), "0-1");
/// assert_eq!(Outcome::BlackWins.winner(), Some(Color::Black));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// `1-0`
    WhiteWins,
    /// `0-1`
    BlackWins,
    /// `1/2-1/2`
    Draw,
    /// `*`: unfinished, unknown, or lost by both sides.
    #[default]
    Unknown,
}

impl Outcome {
    /// The result with the colours swapped.
    pub(crate) fn mirrored(self) -> Outcome {
        self.winner().map_or(self, |winner| winner.pick(Outcome::BlackWins, Outcome::WhiteWins))
    }

    /// The result as PGN writes it.
    pub fn as_str(self) -> &'static str {
        match self {
            Outcome::WhiteWins => "1-0",
            Outcome::BlackWins => "0-1",
            Outcome::Draw => "1/2-1/2",
            Outcome::Unknown => "*",
        }
    }

    /// The side that won, if one did.
    pub fn winner(self) -> Option<Color> {
        match self {
            Outcome::WhiteWins => Some(Color::White),
            Outcome::BlackWins => Some(Color::Black),
            Outcome::Draw | Outcome::Unknown => None,
        }
    }

    /// Reads the value of a `Result` tag.
    pub(crate) fn from_tag(text: &str) -> Option<Outcome> {
        match game_termination(text.trim()) {
            Ok(("", outcome)) => Some(outcome),
            _ => Forfeit::read(text).map(Forfeit::outcome),
        }
    }
}

/// A game that was decided without play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forfeit {
    WonBy(Color),
    /// Neither player came.
    Double,
}

impl Forfeit {
    /// Reads a sign such as `+/-`, `--+`, `+:-` or `0-0`.
    #[inline]
    pub fn read(text: &str) -> Option<Forfeit> {
        // Nearly every text that gets here is a move or a played game's result, so those are turned away at once.
        if matches!(text.as_bytes(), [b'A'..=b'z' | b'1', ..] | b"0-1") {
            return None;
        }
        let between = || dash.or(one_of("/:"));
        let sign = alt((
            value(Forfeit::WonBy(Color::White), (char('+'), opt(between()), dash)),
            value(Forfeit::WonBy(Color::White), (char('+'), dash)),
            value(Forfeit::WonBy(Color::Black), (dash, opt(between()), char('+'))),
            value(Forfeit::Double, (dash, one_of("/:"), dash)),
            value(Forfeit::Double, (char('0'), result_separator, char('0'))),
        ));
        all_consuming(sign).parse(text.trim()).ok().map(|(_, forfeit)| forfeit)
    }

    /// The result that the forfeit counts as.
    pub fn outcome(self) -> Outcome {
        match self {
            Forfeit::WonBy(winner) => winner.pick(Outcome::WhiteWins, Outcome::BlackWins),
            Forfeit::Double => Outcome::Unknown,
        }
    }

    /// The value of the `Termination` tag for this forfeit.
    pub fn termination(self) -> &'static str {
        if self == Forfeit::Double { "double forfeit" } else { "forfeit" }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
