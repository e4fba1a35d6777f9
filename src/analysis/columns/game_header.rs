//! A game's *header*: its tags and its place in its file. Reading it is the same before the replay and after it, so that a
//! test on tags can spare the replay.

use std::cell::Cell;

use crate::{
    game::{Game, comment_data::first_clock},
    notation::{
        Outcome,
        pgn::Record,
        values::{Date, TimeControl},
    },
};

/// The header of a game that has not been replayed.
pub struct RecordHeader<'a> {
    record: Record<'a>,
    file: &'a str,
    number: u64,
    is_in_doubt: Cell<bool>,
}

impl<'a> RecordHeader<'a> {
    pub fn new(record: Record<'a>, file: &'a str, number: u64) -> RecordHeader<'a> {
        RecordHeader { record, file, number, is_in_doubt: Cell::new(false) }
    }

    /// Whether the replay might change anything that has been read since the last call.
    #[inline]
    pub fn take_doubt(&self) -> bool {
        self.is_in_doubt.take()
    }

    #[inline]
    fn tag(&self, name: &str) -> Option<&'a str> {
        let value = self.record.raw_tag(name).map(|tag| self.record.slice(tag.value));
        let is_in_doubt = match value {
            Some(value) => value.bytes().any(|byte| byte == b'\\'),
            // The replay mends a name such as `White Elo`, and gives a forfeit its `Termination`.
            None => name.eq_ignore_ascii_case("Termination") || self.record.tags.iter().any(|tag| !tag.is_regular),
        };
        self.is_in_doubt.set(self.is_in_doubt.get() | is_in_doubt);
        value
    }

    /// Without a result in its tags, a game may still get one from its moves.
    fn result(&self) -> Outcome {
        let result = self.tag("Result").and_then(Outcome::from_tag).unwrap_or(Outcome::Unknown);
        self.is_in_doubt.set(self.is_in_doubt.get() | (result == Outcome::Unknown));
        result
    }
}

#[derive(Clone, Copy)]
pub enum GameHeader<'a> {
    Written(&'a RecordHeader<'a>),
    Replayed(&'a Game),
}

impl<'a> GameHeader<'a> {
    #[inline]
    pub fn tag(self, name: &str) -> Option<&'a str> {
        match self {
            GameHeader::Written(header) => header.tag(name),
            GameHeader::Replayed(game) => game.tag(name),
        }
    }

    pub fn file(self) -> Option<&'a str> {
        match self {
            GameHeader::Written(header) => Some(header.file),
            GameHeader::Replayed(game) => game.file(),
        }
    }

    pub fn number(self) -> u64 {
        match self {
            GameHeader::Written(header) => header.number,
            GameHeader::Replayed(game) => game.number(),
        }
    }

    pub fn result(self) -> Outcome {
        match self {
            GameHeader::Written(header) => header.result(),
            GameHeader::Replayed(game) => game.result(),
        }
    }

    pub fn date(self) -> Option<Date> {
        Date::of_tags(|name| self.tag(name))
    }

    pub fn time_control(self) -> Option<TimeControl> {
        match self {
            GameHeader::Written(header) => TimeControl::read(header.tag("TimeControl")?, first_clock(header.record)),
            GameHeader::Replayed(game) => game.time_control(),
        }
    }

    pub fn speed(self) -> Option<&'static str> {
        match self {
            GameHeader::Written(header) => TimeControl::speed(header.tag("TimeControl")?, first_clock(header.record)),
            GameHeader::Replayed(game) => game.speed(),
        }
    }
}
