//! The comments and NAGs of merged repertoires. They are filed by position and move, so they follow transpositions.

use std::{
    collections::{HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
};

use super::{MoveCode, NO_MOVE, lines::for_each_line};
use crate::game::{Annotations, Game};

/// About the memory that keeping one part takes, besides its text.
const BYTES_PER_PART: usize = 200;

/// All that the games say about one move in one position, in input order and with nothing said twice.
#[derive(Debug, Default)]
pub struct Note {
    /// The comments with which a line opens.
    pub starting_comments: Vec<String>,
    pub nags: Vec<u8>,
    pub comments: Vec<String>,
}

impl Note {
    pub fn all_comments(&self) -> impl Iterator<Item = &str> {
        self.starting_comments.iter().chain(&self.comments).map(String::as_str)
    }
}

/// One comment or NAG, with the position and move that it belongs to.
#[derive(Hash)]
pub struct NotePart {
    slot: (u64, MoveCode),
    content: Content,
}

#[derive(Hash)]
enum Content {
    StartingComment(String),
    Nag(u8),
    Comment(String),
}

/// Adds the comments and NAGs in every line of `game` to `parts`. Those of a line without moves go to its position.
pub fn note_parts(game: &Game, parts: &mut Vec<NotePart>) {
    let mut add = |slot, notes: Annotations<'_>, comment: fn(String) -> Content| {
        let comments = notes.all_comments().filter(|text| !text.is_empty()).map(|text| comment(text.to_owned()));
        parts.extend(notes.nags().map(Content::Nag).chain(comments).map(|content| NotePart { slot, content }));
    };
    for_each_line(game, |line, start| {
        let first_move = line.moves().next().map_or(NO_MOVE, |(played, _)| played.mv.polyglot_code());
        add((start.key(), first_move), line.introduction(), Content::StartingComment);
        let mut position = start.clone();
        for (played, notes) in line.moves() {
            add((position.key(), played.mv.polyglot_code()), notes, Content::Comment);
            position.apply(played.mv);
        }
    });
}

#[derive(Default)]
pub struct Notes {
    by_slot: HashMap<(u64, MoveCode), Note>,
    /// The hash of every part that has been added.
    seen: HashSet<u64>,
    bytes: usize,
}

impl Notes {
    pub fn add(&mut self, part: NotePart) {
        let mut hasher = DefaultHasher::new();
        part.hash(&mut hasher);
        if !self.seen.insert(hasher.finish()) {
            return;
        }
        self.bytes += BYTES_PER_PART;
        let note = self.by_slot.entry(part.slot).or_default();
        let (comments, text) = match part.content {
            Content::Nag(nag) => return note.nags.push(nag),
            Content::StartingComment(text) => (&mut note.starting_comments, text),
            Content::Comment(text) => (&mut note.comments, text),
        };
        self.bytes += text.len();
        comments.push(text);
    }

    /// About how much memory they take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// How many moves and positions have a note.
    pub fn count(&self) -> usize {
        self.by_slot.len()
    }

    /// The note on the move with this code, in the position with this key.
    pub fn on_move(&self, key: u64, code: MoveCode) -> Option<&Note> {
        self.by_slot.get(&(key, code))
    }

    /// The note on the position itself, from lines that have no move.
    pub fn on_position(&self, key: u64) -> Option<&Note> {
        self.on_move(key, NO_MOVE)
    }
}
