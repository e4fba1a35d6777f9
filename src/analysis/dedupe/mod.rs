//! Finding the same game twice, among more games than fit in memory.
//!
//! A copy is dropped only for another that *covers* it: one with all its moves, annotations and tags. For that, each
//! game gets a sort *key* that starts with its moves, and a *profile* with all else that a comparison needs. The caller
//! sorts the games by key. In that order, the games whose moves one game repeats or continues come just before it. They
//! are its *chain*, and it is compared only with those.
//!
//! The sorted games cannot be cut into independent groups, since a game of one move is in the chain of half the others.
//! So one [`Finder`] sees them all in order. The costly work is done before that, on any thread, in [`PreparedGames`].

mod chain;
mod contents;
mod duplicate;
mod finder;
mod identity;
mod known;
mod prepared;
mod store;

use std::io;

use self::{
    contents::{Contents, fingerprint},
    identity::Identity,
};
pub use self::{
    duplicate::Replacements,
    finder::Finder,
    known::{KnownGame, KnownGames, KnownGamesBuilder},
    prepared::PreparedGames,
};
use super::hash::fixed_hash;
use crate::game::Game;

/// Ends the moves in a key. It is less than any move, so that a game sorts before those that continue it.
const END_OF_MOVES: [u8; 2] = [0, 0];
/// How many bytes of a key follow the moves.
const KEY_TAIL: usize = END_OF_MOVES.len() + identity::ORDER_BYTES + size_of::<u64>();

/// A game as [`PreparedGames::new`] takes it: what [`key_and_payload`] gives, and a number that follows the input's order.
#[derive(Clone, Copy)]
pub struct KeyedGame<'a> {
    pub key: &'a [u8],
    pub id: u64,
    pub payload: &'a [u8],
}

/// A copy that is dropped.
pub struct DroppedCopy<'a> {
    pub id: u64,
    /// What was given to [`key_and_payload`].
    pub label: &'a [u8],
    /// Which game it goes for and why, in a form that [`Replacements::resolve`] reads.
    pub cause: &'a [u8],
}

/// The key to sort a game by, and a payload with its `label` and its profile. `text` is the game as written, and the
/// label is whatever the caller needs to find the game again.
///
/// The key is the moves, then the date, round and time, then a hash of the tags and notes. So exact copies are
/// neighbours however many games have their moves, and other copies are near each other.
pub fn key_and_payload(game: &Game, text: &[u8], label: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let profile = Profile { identity: Identity::of(game), contents: Contents::of(game) };
    let mut key = moves_key(game, text);
    key.extend(END_OF_MOVES);
    key.extend(profile.identity.order());
    key.extend(fingerprint(game, &profile.contents).to_be_bytes());
    let mut payload = Vec::with_capacity(1 << 10);
    payload.extend((label.len() as u32).to_le_bytes());
    payload.extend(label);
    profile.write(&mut payload);
    (key, payload)
}

/// The label and the encoded profile in a payload.
fn split_payload(payload: &[u8]) -> io::Result<(&[u8], &[u8])> {
    let (length, rest) = payload.split_first_chunk().ok_or(io::ErrorKind::InvalidData)?;
    Ok(rest.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or(io::ErrorKind::InvalidData)?)
}

/// How many bytes of the moves in `key` are also at the start of `previous_key`.
fn shared_moves(key: &[u8], previous_key: &[u8]) -> usize {
    key[..key.len() - KEY_TAIL].iter().zip(previous_key).take_while(|(a, b)| a == b).count()
}

/// The start of a game's key: its starting position and moves, so that the bytes of a copy that is cut short are a
/// prefix. A broken game has a hash of the words of its `text` instead, and so matches only the same text.
fn moves_key(game: &Game, text: &[u8]) -> Vec<u8> {
    let Some(start) = game.start().filter(|_| game.is_valid()) else {
        let words: Vec<&[u8]> = text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect();
        return fixed_hash(&words.join(&b' ')).to_be_bytes().to_vec();
    };
    // A game with no moves gets another prefix, so that it does not pass for a short copy of every game.
    let mut key = (start.key() ^ u64::from(game.verdict.plies == 0)).to_be_bytes().to_vec();
    key.extend(game.moves().flat_map(|mv| contents::move_code(mv).to_be_bytes()));
    key
}

/// All that is needed of a game to compare it with another.
struct Profile {
    identity: Identity,
    contents: Contents,
}

impl Profile {
    /// Appends a line of JSON, and then the hashes as raw bytes, since JSON would more than double their size.
    fn write(&self, bytes: &mut Vec<u8>) {
        let head = (&self.identity, self.contents.tag_count, &self.contents.tag_names);
        // Writing to memory cannot fail.
        let _ = serde_json::to_writer(&mut *bytes, &head);
        bytes.push(b'\n');
        bytes.extend((self.contents.tag_values.iter().chain(&self.contents.facts)).flat_map(|hash| hash.to_le_bytes()));
    }

    fn of_payload(payload: &[u8]) -> io::Result<Profile> {
        let (_, bytes) = split_payload(payload)?;
        let end = memchr::memchr(b'\n', bytes).ok_or(io::ErrorKind::InvalidData)?;
        let (identity, tag_count, tag_names): (Identity, usize, Vec<String>) = serde_json::from_slice(&bytes[..end])?;
        let mut hashes = bytes[end + 1..].as_chunks().0.iter().copied().map(u64::from_le_bytes);
        let tag_values = hashes.by_ref().take(tag_names.len()).collect();
        Ok(Profile { identity, contents: Contents { tag_count, tag_names, tag_values, facts: hashes.collect() } })
    }

    /// Whether nothing is lost if `other` is dropped for this game. The moves of one must be the start of those of the
    /// other.
    fn covers(&self, other: &Profile) -> bool {
        self.identity.plies >= other.identity.plies
            && self.identity.says_all_of(&other.identity)
            && self.contents.has_all_of(&other.contents)
    }

    /// Whether the two profiles are of one game, given that the moves of one are the start of those of the other.
    fn is_same_game(&self, other: &Profile) -> bool {
        // Sources spell one event in different ways, so tags may differ. But a few common moves prove little, and then
        // they must agree.
        let has_telling_moves = self.identity.plies.min(other.identity.plies) >= identity::TELLING_PLIES;
        (has_telling_moves || self.contents.differing_tags(&other.contents).next().is_none())
            && self.identity.is_same(&other.identity)
    }
}
