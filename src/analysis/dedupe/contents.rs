//! What would be lost with a copy of a game, besides its main line: its annotations and tags, kept as hashes.
//!
//! A *fact* is the hash of one thing that the game says: a NAG, a comment, a command such as `[%clk]` or a move of a
//! variation, each with its place in the game, or the name of a tag. One copy has all that another has if it has all
//! its facts. A tag is *telling* if its value says something, unlike `?`.

use crate::{
    analysis::hash::fixed_hash,
    game::{Annotations, Game, Line},
    notation::{
        Outcome,
        commands::{commands, without_commands},
        values::Date,
    },
    rules::Move,
};

/// One game's facts and telling tags.
pub struct Contents {
    /// How many telling tags there are. Of two copies that are otherwise as good, the one with more stays.
    pub tag_count: usize,
    /// The names of the telling tags, except those that [`Identity`](super::Identity) compares or the moves imply.
    pub tag_names: Vec<String>,
    /// For each of those tags, a hash of its name and value.
    pub tag_values: Vec<u64>,
    /// Every fact, sorted.
    pub facts: Vec<u64>,
}

/// A number for a move. It is never 0, even for a null move, since 0 ends the moves in a sort key.
pub fn move_code(mv: Move) -> u16 {
    let promotion = mv.promotion().map_or(0, |role| role as usize);
    (mv.from.index() << 9 | mv.to.index() << 3 | promotion) as u16 + 1
}

#[derive(Clone, Copy)]
enum FactKind {
    Move,
    Nag,
    Comment,
    TagName,
    TagValue,
}

/// Hashes one fact. `place` is the fact that it belongs to, such as the move that a comment follows.
fn fact(place: u64, kind: FactKind, value: u64) -> u64 {
    fixed_hash([place, kind as u64, value].map(u64::to_le_bytes).as_flattened())
}

/// A hash of the words of `text`. White space is ignored, since programs wrap lines in different places.
fn hash_words(text: &str) -> u64 {
    text.split_whitespace().fold(0, |hash, word| fact(hash, FactKind::Comment, fixed_hash(word.as_bytes())))
}

fn name_fact(name: &str) -> u64 {
    fact(0, FactKind::TagName, fixed_hash(name.to_ascii_lowercase().as_bytes()))
}

fn value_fact(name: &str, value: &str) -> u64 {
    fact(name_fact(name), FactKind::TagValue, hash_words(value))
}

/// The tags that are no placeholders, such as `?`, and that do not just repeat the result or the FEN.
fn telling_tags(game: &Game) -> impl Iterator<Item = (&str, &str)> {
    game.tags().filter(|&(name, value)| {
        let is_implied = match name {
            "SetUp" => true,
            "Result" => Outcome::from_tag(value).is_some(),
            _ => false,
        };
        !is_implied && !value.trim().trim_matches(['?', '.', ':']).is_empty() && value.trim() != "-"
    })
}

/// A hash that exact copies share: those with the same tags, in any order, and the same result and notes.
pub fn fingerprint(game: &Game, contents: &Contents) -> u64 {
    let mut hashes: Vec<u64> = telling_tags(game).map(|(name, value)| value_fact(name, value)).collect();
    hashes.sort_unstable();
    hashes.extend(&contents.facts);
    hashes.into_iter().fold(game.result() as u64, |all, hash| fact(all, FactKind::TagValue, hash))
}

impl Contents {
    pub fn of(game: &Game) -> Contents {
        let mut facts = Vec::new();
        add_line(game.main_line(), 0, false, &mut facts);
        Contents::of_tags(game, facts)
    }

    /// The contents of a game whose annotations have these `facts`.
    pub fn of_tags(game: &Game, mut facts: Vec<u64>) -> Contents {
        let is_held_elsewhere = |&(name, value): &(&str, &str)| match name {
            "White" | "Black" | "Round" | "UTCTime" | "FEN" | "PlyCount" => true,
            "Date" => Date::read(value).is_some(),
            _ => false,
        };
        let tags: Vec<(&str, &str)> = telling_tags(game).filter(|tag| !is_held_elsewhere(tag)).collect();
        facts.extend(tags.iter().map(|(name, _)| name_fact(name)));
        facts.sort_unstable();
        facts.dedup();
        Contents {
            tag_count: telling_tags(game).count(),
            tag_names: tags.iter().map(|&(name, _)| name.to_owned()).collect(),
            tag_values: tags.iter().map(|(name, value)| value_fact(name, value)).collect(),
            facts,
        }
    }

    /// Whether this copy has every note of `other`, and a value for each of its tags.
    pub fn has_all_of(&self, other: &Contents) -> bool {
        other.facts.len() <= self.facts.len() && other.facts.iter().all(|fact| self.facts.binary_search(fact).is_ok())
    }

    /// The names of this copy's tags to which `other` gives another value.
    pub fn differing_tags<'a>(&'a self, other: &'a Contents) -> impl Iterator<Item = &'a str> {
        let unmatched = self.tag_names.iter().zip(&self.tag_values).filter(|(_, it)| !other.tag_values.contains(it));
        unmatched.map(|(name, _)| name.as_str()).filter(|name| other.facts.binary_search(&name_fact(name)).is_ok())
    }
}

/// Adds the facts of a line. `place` is the fact of the move before it, or 0 at the start. The main line's own moves
/// are left out, since the sort key has them.
fn add_line(line: Line<'_>, mut place: u64, is_variation: bool, facts: &mut Vec<u64>) {
    add_notes(line.introduction(), place, place, facts);
    for (played, notes) in line.moves() {
        let before = place;
        place = fact(before, FactKind::Move, move_code(played.mv).into());
        facts.extend(is_variation.then_some(place));
        add_notes(notes, before, place, facts);
    }
}

/// Adds the facts of the annotations on the move whose fact is `place`. Its variations replace it, so they continue
/// from `before`, the fact of the move before.
fn add_notes(notes: Annotations<'_>, before: u64, place: u64, facts: &mut Vec<u64>) {
    facts.extend(notes.nags().map(|nag| fact(place, FactKind::Nag, nag.into())));
    for comment in notes.all_comments() {
        // Each command counts on its own, so that a copy with clocks and scores covers one with only the clocks.
        let prose = without_commands(comment, |_| true);
        let parts = commands(comment).map(|command| &comment[command.range]).chain([prose.trim()]);
        facts.extend(parts.filter(|part| !part.is_empty()).map(|it| fact(place, FactKind::Comment, hash_words(it))));
    }
    notes.variations().for_each(|(variation, _)| add_line(variation, before, true, facts));
}
