//! The criteria that games are chosen by, such as a range of ECO codes or a position. Each is parsed from text, and its
//! parse error shows a valid example.

use std::str::FromStr;

use regex::Regex;

use crate::{
    game::move_label,
    notation::{Outcome, ParseError, fen, pgn::legal_name, quoted, values::SPEEDS},
    rules::{Color, Ending, Position, Role, Wing},
};

/// Reads a result as a `Result` tag may give it, or `draw`.
impl FromStr for Outcome {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Outcome, ParseError> {
        let result = if text == "draw" { Some(Outcome::Draw) } else { Outcome::from_tag(text) };
        result.ok_or_else(|| ParseError::new("a result is 1-0, 0-1, 1/2-1/2 or *"))
    }
}

/// Reads an ending by its [`code`](Ending::code).
impl FromStr for Ending {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Ending, ParseError> {
        let unknown = || ParseError::new(format!("an ending is one of {}", Ending::ALL.map(Ending::code).join(", ")));
        Ending::ALL.into_iter().find(|ending| ending.code() == text).ok_or_else(unknown)
    }
}

/// The pace of a time control, by Lichess's limits on the time that 40 moves may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Speed {
    /// Under 30 seconds.
    UltraBullet,
    /// Under 3 minutes.
    Bullet,
    /// Under 8 minutes.
    Blitz,
    /// Under 25 minutes.
    Rapid,
    /// Under 6 hours.
    Classical,
    /// Longer, or without a clock.
    Correspondence,
}

impl Speed {
    /// Every pace, the fastest first.
    pub const ALL: &[Speed] =
        &[Speed::UltraBullet, Speed::Bullet, Speed::Blitz, Speed::Rapid, Speed::Classical, Speed::Correspondence];

    /// Its name in tables, such as `blitz`.
    pub fn name(self) -> &'static str {
        SPEEDS[self as usize]
    }
}

impl FromStr for Speed {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Speed, ParseError> {
        let speed = Speed::ALL.iter().copied().find(|speed| speed.name().eq_ignore_ascii_case(text));
        speed.ok_or_else(|| ParseError::new(format!("a speed is one of {}", SPEEDS.join(", "))))
    }
}

/// A range of ECO codes, with both its ends: `B20`, `B2`, `B` or `B20-B99`.
#[derive(Clone, Debug)]
pub struct EcoRange {
    first: [u8; 3],
    last: [u8; 3],
}

impl FromStr for EcoRange {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<EcoRange, ParseError> {
        // `filler` stands for the digits that are left out.
        let code = |text: &str, filler| match *text.trim().to_ascii_uppercase().as_bytes() {
            [volume @ b'A'..=b'E', ref digits @ ..] if digits.len() <= 2 && digits.iter().all(u8::is_ascii_digit) => {
                Some([volume, *digits.first().unwrap_or(&filler), *digits.get(1).unwrap_or(&filler)])
            }
            _ => None,
        };
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match (code(first, b'0'), code(last, b'9')) {
            (Some(first), Some(last)) if first <= last => Ok(EcoRange { first, last }),
            _ => Err(ParseError::new("ECO codes are like B20, B2, B or B20-B99, with the lower one first")),
        }
    }
}

impl EcoRange {
    /// Whether the code that starts an `ECO` tag is in the range.
    pub fn contains(&self, tag: &str) -> bool {
        let code = tag.trim().as_bytes().first_chunk::<3>().filter(|code| code[1..].iter().all(u8::is_ascii_digit));
        code.is_some_and(|code| (self.first..=self.last).contains(&code.map(|byte| byte.to_ascii_uppercase())))
    }
}

/// A test of one tag: `NAME=VALUE` or `NAME~REGEX`, or their opposites `NAME!=VALUE` and `NAME!~REGEX`.
#[derive(Clone, Debug)]
pub struct TagTest {
    name: String,
    wanted: WantedValue,
    is_negated: bool,
}

#[derive(Clone, Debug)]
enum WantedValue {
    Equal(String),
    Matching(Regex),
}

impl FromStr for TagTest {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<TagTest, ParseError> {
        const EXAMPLES: &str = "like Site=London or 'Event~(?i)^world'";
        let refusal = || {
            ParseError::new(format!(
                "a tag test is NAME=VALUE or NAME~REGEX, or NAME!=VALUE or NAME!~REGEX, {EXAMPLES}"
            ))
        };
        let at = text.find(['=', '~']).ok_or_else(refusal)?;
        let (name, is_negated) = text[..at].strip_suffix('!').map_or((&text[..at], false), |name| (name, true));
        let name = name.trim().strip_prefix("tag:").unwrap_or(name.trim());
        // No tag has such a name, so `WhiteElo>=2000` would quietly match nothing.
        if legal_name(&name.replace(' ', "")) != name.replace(' ', "") {
            return Err(refusal());
        }
        let bad_pattern = |cause| ParseError::new(format!("{cause}\na good test is {EXAMPLES}"));
        let wanted = match text[at..].strip_prefix('~') {
            Some(pattern) => WantedValue::Matching(Regex::new(pattern).map_err(bad_pattern)?),
            None => WantedValue::Equal(text[at + 1..].to_owned()),
        };
        Ok(TagTest { name: name.to_owned(), wanted, is_negated })
    }
}

impl TagTest {
    /// The name of the tag that it tests.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether the tag's `value` passes. It is `None` for a game without the tag, which passes only a negated test.
    pub fn passes(&self, value: Option<&str>) -> bool {
        let matches = |value| match &self.wanted {
            // People also write `White == Alpha`.
            WantedValue::Equal(wanted) => wanted == value || wanted.strip_prefix('=').unwrap_or(wanted).trim() == value,
            WantedValue::Matching(pattern) => pattern.is_match(value),
        };
        value.is_some_and(matches) != self.is_negated
    }
}

/// A position to look for, given as a FEN. The fields that are left out match anything, as do the move counters.
#[derive(Clone, Debug)]
pub struct PositionTest {
    position: Position,
    /// How many fields the FEN had.
    fields: usize,
}

impl FromStr for PositionTest {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<PositionTest, ParseError> {
        const EXAMPLE: &str = "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq -";
        let fields = fen::field_count(text);
        // A board alone may be legal only with Black to move.
        let (position, _) = fen::read(text, false)
            .or_else(|cause| if fields == 1 { fen::read(&format!("{text} b"), false) } else { Err(cause) })
            .map_err(|cause| ParseError::new(format!("{cause}; a position is like \"{EXAMPLE}\"")))?;
        Ok(PositionTest { position, fields })
    }
}

/// Looks for exactly this position, whatever its move counters.
impl From<Position> for PositionTest {
    fn from(position: Position) -> PositionTest {
        PositionTest { position, fields: 4 }
    }
}

impl PositionTest {
    /// Looks for the position after `moves` from the usual start, however a game gets there. They may have numbers.
    ///
    /// ```
    /// use pgnkit::{Position, select::PositionTest};
    ///
    /// let french = Position::from_fen("rnbqkbnr/pppp1ppp/4p3/8/3PP3/8/PPP2PPP/RNBQKBNR b KQkq - 0 2")?;
    /// assert!(PositionTest::after("1. d4 e6 2. e4")?.passes(&french));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn after(moves: &str) -> Result<PositionTest, ParseError> {
        let mut position = Position::default();
        for word in moves.split(|c: char| c.is_whitespace() || matches!(c, '.' | '…' | ',')) {
            if word.bytes().all(|byte| byte.is_ascii_digit()) {
                continue;
            }
            let refusal = |cause| {
                let place = move_label(&position);
                ParseError::new(format!(
                    "{place} {} cannot be played: {cause}; a line is like \"e4 c5 Nf3\"",
                    quoted(word)
                ))
            };
            position.apply(position.parse_move(word.trim_end_matches(['!', '?'])).map_err(refusal)?);
        }
        Ok(position.into())
    }

    pub(super) fn mirrored(&self) -> PositionTest {
        PositionTest { position: self.position.mirrored(), ..*self }
    }

    /// Whether `position` is the one that is looked for.
    #[inline]
    pub fn passes(&self, position: &Position) -> bool {
        let rights =
            |position: &Position| Color::ALL.map(|color| Wing::ALL.map(|wing| position.castling_rook(color, wing)));
        let wanted = &self.position;
        position.board().key() == wanted.board().key()
            && (self.fields < 2 || position.turn() == wanted.turn())
            && (self.fields < 3 || rights(position) == rights(wanted))
            && (self.fields < 4 || position.en_passant() == wanted.en_passant())
    }
}

/// The material of two sides, such as `KRPvKR`. Either side may be White.
#[derive(Clone, Debug)]
pub struct Pieces([[u32; 6]; 2]);

impl FromStr for Pieces {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Pieces, ParseError> {
        let side = |letters: &str| {
            let mut counts = [0; 6];
            letters.bytes().try_for_each(|letter| Role::from_letter(letter).map(|role| counts[role as usize] += 1))?;
            (counts[Role::King as usize] == 1).then_some(counts)
        };
        let text = text.to_ascii_uppercase();
        let sides = text.split_once('V').and_then(|(first, second)| Some([side(first)?, side(second)?]));
        sides.map(Pieces).ok_or_else(|| ParseError::new("pieces are like KRPvKR: each side's letters, with its king"))
    }
}

impl Pieces {
    /// Whether `position` has exactly this material.
    pub fn passes(&self, position: &Position) -> bool {
        let [white, black] = Color::ALL.map(|color| Role::ALL.map(|role| position.board().pieces(color, role).len()));
        self.0 == [white, black] || self.0 == [black, white]
    }
}

/// One of several equal shares of the games: `2/8` is the second of eight.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// Counted from 1.
    pub(crate) number: u64,
    pub(crate) count: u64,
}

impl FromStr for Shard {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Shard, ParseError> {
        let (number, count) = text.split_once('/').unwrap_or_default();
        match (number.parse(), count.parse()) {
            (Ok(number), Ok(count)) if (1..=count).contains(&number) => Ok(Shard { number, count }),
            _ => Err(ParseError::new("a shard is K/N with K from 1 to N, like 2/8")),
        }
    }
}

impl Shard {
    /// Whether the game with this hash belongs to it.
    pub(crate) fn contains(self, hash: u64) -> bool {
        hash % self.count + 1 == self.number
    }
}
