//! A game's tags as they are written out, in PGN and in JSON.
//!
//! The *roster* is the seven tags that the PGN standard requires, in its order: `Event`, `Site`, `Date`, `Round`,
//! `White`, `Black` and `Result`. Other tags follow it in ASCII order.

use std::borrow::Cow;

use crate::{
    game::{Code, Game},
    notation::{
        Outcome,
        pgn::{KNOWN_TAGS, escape, known_index},
    },
};

/// How many tags the standard's roster has.
const ROSTER: usize = 7;

/// The white space that a tag's value may not have, and which is written as a space.
pub const TABS_AND_BREAKS: [char; 5] = ['\t', '\n', '\x0b', '\x0c', '\r'];

pub type TagList<'a> = Vec<(&'a str, Cow<'a, str>)>;

/// The tags in the standard's order, with `Result`, `FEN`, `SetUp` and `Variant` corrected so that other programs can
/// read the game. With `fill_roster`, a missing tag of the roster is added with a placeholder.
pub fn for_export(game: &Game, fill_roster: bool) -> TagList<'_> {
    let mut tags: TagList<'_> = game.tags().map(|(name, value)| (name, value.into())).collect();
    let mut set = |name, value| match tags.iter_mut().rfind(|(own, _)| *own == name) {
        Some(tag) => tag.1 = value,
        None => tags.push((name, value)),
    };
    // A `Result` tag with words that are no result, such as `adjourned`, says something that `*` would lose, so it
    // stays.
    let is_odd = |result: &str| Outcome::from_tag(result).is_none() && result.contains(char::is_alphanumeric);
    if game.tag("Result").map_or(fill_roster, |result| result != game.result().as_str() && !is_odd(result)) {
        set("Result", game.result().as_str().into());
    }
    if let Some(start) = game.start() {
        if let Some(written) = game.tag("FEN") {
            let is_repaired = game.findings().iter().any(|finding| finding.code() == Code::RepairedFen);
            let fen = start.fen();
            // The written FEN stays if it differs from ours only in how it gives castling (field 2) and en passant
            // (field 3).
            let is_as_good = |((index, ours), theirs): ((usize, &str), &str)| {
                ours == theirs || matches!(index, 2 | 3) && theirs.bytes().all(|byte| byte.is_ascii_graphic())
            };
            let is_whole =
                written.split(' ').count() == 6 && fen.split(' ').enumerate().zip(written.split(' ')).all(is_as_good);
            if is_repaired || !is_whole {
                set("FEN", fen.into());
            }
            set("SetUp", "1".into());
        }
        let names_chess960 = |name: &str| name.contains("960") || name.to_ascii_lowercase().contains("random");
        if start.is_chess960() && !game.tag("Variant").is_some_and(names_chess960) {
            set("Variant", "Chess960".into());
        }
    }
    if fill_roster {
        for name in KNOWN_TAGS[..ROSTER - 1].iter().filter(|name| game.tag(name).is_none()) {
            tags.push((name, if *name == "Date" { "????.??.??" } else { "?" }.into()));
        }
    }
    // Most files have the roster first and in order, and then only the other tags need sorting.
    let sorted = tags.iter().zip(&KNOWN_TAGS[..ROSTER]).take_while(|((name, _), known)| name == *known).count();
    let rank = |name: &str| known_index(name.as_bytes()).map_or(ROSTER, |index| index.min(ROSTER));
    if sorted == ROSTER && tags[ROSTER..].iter().all(|(name, _)| rank(name) == ROSTER) {
        tags[ROSTER..].sort_by(|a, b| a.0.bytes().cmp(b.0.bytes()));
    } else {
        tags.sort_by_cached_key(|&(name, _)| (rank(name), name));
    }
    // In PGN a second `Event` tag would start another game, so only the last is kept.
    tags.drain(..tags.iter().skip(1).take_while(|(name, _)| *name == "Event").count());
    tags
}

/// Appends the line of one tag. Line breaks and tabs in the value become spaces, since the export format allows
/// neither.
pub fn write_pair(name: &str, value: &str, out: &mut Vec<u8>) {
    out.push(b'[');
    out.extend_from_slice(name.as_bytes());
    out.extend_from_slice(b" \"");
    if value.bytes().fold(false, |found, byte| found | matches!(byte, b'"' | b'\\' | b'\t'..=b'\r')) {
        out.extend_from_slice(escape(value).replace(TABS_AND_BREAKS, " ").as_bytes());
    } else {
        out.extend_from_slice(value.as_bytes());
    }
    out.extend_from_slice(b"\"]\n");
}
