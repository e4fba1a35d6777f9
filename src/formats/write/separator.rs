//! Keeping PGN games apart when they are written one after another.
//!
//! A game that is copied as it was written may lack its result, and the next may lack tags. Read back, the two would be
//! one game. So would any game and a scrap without tags whose numbers go on from it. A *joint* is the text that is put
//! between them to prevent that: an `Event` tag, or a result.

use std::io::{self, Write};

use crate::notation::{
    Outcome,
    pgn::{LOOKAHEAD, Reader, Records, Token, TokenKind},
};

const EVENT: &str = "[Event \"?\"]\n\n";

/// Writes games to one output, with a joint wherever two would run together.
#[derive(Clone, Debug, Default)]
pub struct GameSeparator {
    /// The last game written, unless it plainly ends with a result.
    unclosed_game: Option<String>,
    has_games: bool,
}

/// A quick test of whether `game` ends with a result that is not inside a comment or a tag.
pub fn is_plainly_closed(game: &[u8]) -> bool {
    let text = game.trim_ascii_end();
    let last_of = |a, b| memchr::memrchr2(a, b, text).map(|at| text[at]);
    let is_result = |word: &[u8]| matches!(word, b"1-0" | b"0-1" | b"1/2-1/2" | b"*");
    text.rsplit(u8::is_ascii_whitespace).next().is_some_and(is_result)
        && last_of(b'{', b'}') != Some(b'{')
        && last_of(b'[', b']') != Some(b'[')
        && last_of(b';', b'\n') != Some(b';')
}

/// Reads `text` up to the game that covers the offset `at`. Gives where that game starts, whether it has tags, and the
/// result that they give.
fn game_at(text: &str, at: usize) -> (Option<usize>, bool, Outcome) {
    let mut records = Records::default();
    Reader::new(text, 0, &mut records).skimming().read_games_starting_before(text.len().min(at + 1));
    records.iter(text).last().map_or_else(Default::default, |game| {
        let result = game.tag("Result").and_then(|tag| Outcome::from_tag(&tag));
        (game.raw.game_start, !game.tags.is_empty(), result.unwrap_or_default())
    })
}

/// The joint between the game `unclosed` and the `games` that follow it, which is empty if they stay apart anyway. Each
/// candidate is tried by reading the joined text with the real grammar.
fn joint(unclosed: &str, games: &[u8]) -> String {
    let next = String::from_utf8_lossy(&games[..games.len().min(LOOKAHEAD)]);
    // Whether the games are read as two, with `end` added to the first and `start` put before the second.
    let stay_apart = |end: &str, start: &str| {
        let boundary = unclosed.len() + end.len();
        game_at(&[unclosed, end, start, &next].concat(), boundary).0.is_none_or(|start| start >= boundary)
    };
    let result = || format!("{}\n\n", game_at(unclosed, 0).2);
    if stay_apart("", "") {
        String::new()
    } else if !game_at(&next, 0).1 && stay_apart("", EVENT) {
        EVENT.to_owned()
    } else {
        Some(result()).filter(|result| stay_apart(result, "")).unwrap_or_default()
    }
}

/// Whether the first of `games` has no tags, and could be the rest of another game. That is so if it is numbered from later
/// than White's first move, or has a lone move with no number.
fn starts_late(games: &[u8]) -> bool {
    if games.starts_with(b"[Event ") || games.starts_with(b"1. ") {
        return false;
    }
    let (text, mut records) = (String::from_utf8_lossy(&games[..games.len().min(LOOKAHEAD)]), Records::default());
    Reader::new(&text, 0, &mut records).read_games_starting_before(1);
    let is_late = |token: &Token| match token.kind {
        TokenKind::Number(number) => Some(number > 1 || text[token.span.start()..].starts_with("1..")),
        _ => None,
    };
    records.iter(&text).next().filter(|game| game.tags.is_empty()).is_some_and(|game| {
        let moves = game.tokens.iter().filter(|token| token.kind.is_move());
        game.tokens.iter().find_map(is_late).unwrap_or_else(|| moves.count() == 1)
    })
}

impl GameSeparator {
    /// Writes several games to `out`, after the joint that the first needs.
    pub fn write_games(&mut self, out: &mut (impl Write + ?Sized), games: &PgnBuffer) -> io::Result<()> {
        out.write_all(self.joint_before(&games.text, || games.separator.unclosed_game.clone()).as_bytes())?;
        out.write_all(&games.text)
    }

    /// Gives the joint that must come before `games`, which the caller then writes. `first` is the first of them that has
    /// any text. Only that is looked at, so the joint is the same however many games the buffer holds.
    pub fn joint_before_buffer(&mut self, first: &[u8], games: &PgnBuffer) -> String {
        self.joint_before(first, || games.separator.unclosed_game.clone())
    }

    /// Gives the joint that must come before `game`, and remembers how `game` ends.
    fn joint_before_game(&mut self, game: &[u8]) -> String {
        self.joint_before(game, || (!is_plainly_closed(game)).then(|| String::from_utf8_lossy(game).into()))
    }

    /// Gives the joint that must come before `games`. `last_if_unclosed` gives the next value of `unclosed_game`.
    fn joint_before(&mut self, games: &[u8], last_if_unclosed: impl FnOnce() -> Option<String>) -> String {
        if games.is_empty() {
            return String::new();
        }
        let previous = std::mem::replace(&mut self.unclosed_game, last_if_unclosed());
        let has_games = std::mem::replace(&mut self.has_games, true);
        match previous {
            Some(unclosed) => joint(&unclosed, games),
            None if has_games && starts_late(games) => EVENT.to_owned(),
            None => String::new(),
        }
    }
}

/// Some games in memory, with the joints between them already in place.
#[derive(Default)]
pub struct PgnBuffer {
    pub text: Vec<u8>,
    separator: GameSeparator,
}

impl PgnBuffer {
    pub fn clear(&mut self) {
        self.text.clear();
        self.separator = GameSeparator::default();
    }

    /// Adds the game that `write` appends.
    pub fn add(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.text.len();
        write(&mut self.text);
        let joint = self.separator.joint_before_game(&self.text[start..]);
        if !joint.is_empty() {
            self.text.splice(start..start, joint.bytes());
        }
    }
}
