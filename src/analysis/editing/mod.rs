//! Edits that are made to every game of a conversion: to its tags, its players' names and its length.

mod renames;

use std::borrow::Cow;

pub use renames::Renames;

use crate::{
    game::Game,
    notation::{
        Outcome,
        pgn::{canonical_name, legal_name},
        quoted,
    },
};

/// The tags without which the moves mean nothing.
pub const SETUP_TAGS: [&str; 3] = ["FEN", "SetUp", "Variant"];

/// Why games cannot be edited as was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// PGN does not allow a tag of this name.
    #[error("{} is no name for a tag, which has only letters, digits and _", quoted(.0))]
    BadTagName(String),
    /// This tag says how the moves are read.
    #[error("the tag {0} cannot be set or dropped, since the moves would no longer fit")]
    SetupTag(String),
    /// This value for the `Result` tag is no result.
    #[error("{} is no result, which is 1-0, 0-1, 1/2-1/2 or *", quoted(.0))]
    BadResult(String),
    /// A row of a table of names cannot be used.
    #[error("{file}:{line}: {cause}")]
    #[non_exhaustive]
    BadNames {
        /// The table's name.
        file: String,
        /// Counted from 1.
        line: u64,
        /// What is wrong with the row.
        cause: String,
    },
}

/// What happens to the tags. One that is set stays, whatever the lists say.
#[derive(Clone, Debug, Default)]
pub struct TagEdits {
    pub set: Vec<(String, String)>,
    pub dropped: Vec<String>,
    /// If this is given, every other tag is dropped.
    pub kept: Option<Vec<String>>,
    pub renames: Option<Renames>,
}

impl TagEdits {
    pub fn is_empty(&self) -> bool {
        self.set.is_empty() && !self.drops_any() && self.renames.is_none()
    }

    pub fn drops_any(&self) -> bool {
        !self.dropped.is_empty() || self.kept.is_some()
    }

    pub fn check(&self) -> Result<(), EditError> {
        let changed = || self.set.iter().map(|(name, _)| name).chain(&self.dropped);
        let mut names = changed().chain(self.kept.iter().flatten());
        if let Some(name) = names.find(|name| name.is_empty() || legal_name(name) != name.as_str()) {
            return Err(EditError::BadTagName(name.clone()));
        }
        if let Some(name) = changed().find(|name| is_setup_tag(name)) {
            return Err(EditError::SetupTag(canonical_name(name).to_owned()));
        }
        match self.value_set_for("Result") {
            Some(value) if Outcome::from_tag(value).is_none() => Err(EditError::BadResult(value.to_owned())),
            _ => Ok(()),
        }
    }

    pub fn value_set_for(&self, name: &str) -> Option<&str> {
        self.set.iter().rfind(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    pub fn keeps(&self, name: &str) -> bool {
        let is_in = |names: &Vec<String>| names.iter().any(|own| own.eq_ignore_ascii_case(name));
        !is_in(&self.dropped) && self.kept.as_ref().is_none_or(is_in)
            || is_setup_tag(name)
            || self.value_set_for(name).is_some()
    }

    /// What becomes of a tag's value, or `None` if the tag goes.
    pub fn edited<'a>(&'a self, name: &str, value: Cow<'a, str>) -> Option<Cow<'a, str>> {
        let is_player = ["White", "Black"].iter().any(|side| side.eq_ignore_ascii_case(name));
        let renamed = || self.renames.as_ref().filter(|_| is_player)?.get(&value);
        self.keeps(name).then_some(self.value_set_for(name).or_else(renamed).map_or(value, Cow::from))
    }

    /// Edits the tags of `game`, and says whether any value has been lost.
    pub fn apply(&self, game: &mut Game) -> bool {
        let mut has_lost = self.drops_any() && game.retain_tags(|name| self.keeps(name));
        let mut set = |game: &mut Game, name: &str, value: &str| {
            has_lost |= game.tag(name).is_some_and(|old| old != value);
            game.set_tag(name, value);
        };
        for side in ["White", "Black"] {
            if let Some(name) = self.renames.as_ref().and_then(|renames| renames.get(game.tag(side)?)) {
                set(game, side, name);
            }
        }
        self.set.iter().for_each(|(name, value)| set(game, name, value));
        if let Some(result) = self.value_set_for("Result").and_then(Outcome::from_tag) {
            has_lost |= game.result() != result;
            game.set_result(result);
        }
        has_lost
    }
}

fn is_setup_tag(name: &str) -> bool {
    SETUP_TAGS.iter().any(|own| own.eq_ignore_ascii_case(name))
}
