//! What [`Filter`](super::Filter) does with the games that it has chosen: dropping duplicates, sorting and splitting.
//!
//! Most of that needs every game before it can write any, so the games go through a sorter that spills to disk. Each is
//! sorted by its *order*: the value that it is split by, a zero, and its sort keys. Either way they reach the output in
//! *pieces* of many games, which workers and tasks have joined.

mod arranger;
mod piece;
mod records;
mod split;
#[cfg(test)]
mod tests;

use std::{borrow::Cow, sync::Arc};

pub use self::{
    arranger::Arranger,
    piece::{Piece, PieceSink, PieceWriter},
    split::Split,
};
use self::{records::GameRecords, split::Parts};
use crate::{
    analysis::{
        Misses,
        order::{Attribute, SortKey},
        stats::GroupBy,
    },
    game::{Detail, Game, ValueKinds},
};

/// What is to be done with the games.
pub struct Arrangement {
    dedupes: bool,
    sort: Vec<SortKey>,
    split: Option<Parts>,
    /// Whether the output is PGN, whose games must be kept from running together.
    is_pgn: bool,
}

/// The games that a worker has chosen from one chunk.
#[derive(Default)]
pub struct ChosenGames {
    file: Option<Arc<str>>,
    /// The games, if they can be written at once.
    ready: Piece,
    /// The games, if they must wait for all the others.
    to_sort: GameRecords,
}

impl Arrangement {
    pub fn new(dedupes: bool, sort: Vec<SortKey>, split: Option<Split>, is_pgn: bool) -> Arrangement {
        Arrangement { dedupes, sort, split: split.map(|split| split.0), is_pgn }
    }

    pub fn splits(&self) -> bool {
        self.split.is_some()
    }

    /// How much of each game must be read.
    pub fn detail(&self) -> Detail {
        match self.attributes().any(|it| {
            matches!(it, Attribute::Key(GroupBy::Opening | GroupBy::Family | GroupBy::Eco | GroupBy::FirstMove))
        }) {
            _ if self.dedupes => Detail::Annotations,
            true => Detail::Moves,
            false => Detail::Tags,
        }
    }

    fn attributes(&self) -> impl Iterator<Item = &Attribute> {
        let split = if let Some(Parts::By(attribute)) = &self.split { Some(attribute) } else { None };
        self.sort.iter().map(|key| &key.attribute).chain(split)
    }

    pub fn uses(&self) -> ValueKinds {
        self.attributes().fold(ValueKinds::NONE, |all, attribute| all | attribute.uses())
    }

    /// Has `misses` watch for the tags that games are sorted and split by.
    pub fn watch(&self, misses: &mut Misses) {
        self.attributes()
            .filter_map(Attribute::tag_names)
            .for_each(|[name, joined]| misses.watch_tag(&[&name, &joined]));
    }

    /// Whether every game must be seen before any is written.
    fn waits(&self) -> bool {
        self.dedupes || !self.sort.is_empty() || matches!(self.split, Some(Parts::By(_)))
    }

    /// Adds `game`, whose text `write` appends, to `chosen`. This is the part of arranging that a worker does.
    pub fn choose(&self, game: &Game, write: impl FnOnce(&mut Vec<u8>), chosen: &mut ChosenGames) {
        if !self.waits() {
            return chosen.ready.add_game(self.is_pgn, write);
        }
        if chosen.file.is_none() {
            chosen.file.clone_from(&game.file);
        }
        let order = |part: Option<Cow<'_, str>>| {
            let mut order = Vec::with_capacity(64);
            order.extend(part.unwrap_or_default().bytes().filter(|&byte| byte != 0).chain([0]));
            self.sort.iter().for_each(|key| key.push(game, &mut order));
            order
        };
        let orders: Vec<Vec<u8>> = self.parts_of(game).into_iter().map(order).collect();
        chosen.to_sort.add(game, &orders, self.dedupes, write);
    }

    /// For each part that `game` goes into, the value that it is split by.
    fn parts_of<'a>(&self, game: &'a Game) -> Vec<Option<Cow<'a, str>>> {
        let mut parts = match &self.split {
            Some(Parts::By(Attribute::Key(GroupBy::Player))) => {
                ["White", "Black"].map(|tag| game.tag(tag).map(|it| it.trim().into())).into()
            }
            // A part is named by the tag as it is written.
            Some(Parts::By(Attribute::Date)) => vec![game.tag("Date").map(|it| it.trim().into())],
            Some(Parts::By(attribute)) => vec![attribute.value(game)],
            _ => vec![None],
        };
        parts.dedup();
        parts
    }
}
