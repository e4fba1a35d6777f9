//! A game's tags. Their names and values are spans of the game's text, which the methods therefore take.
//!
//! The *known* tags are those in [`KNOWN_TAGS`], such as `White` and `ECO`. Looking one up takes no search.

use super::builder::GameText;
use crate::notation::pgn::{KNOWN_TAGS, Record, Span, known_index};

#[derive(Clone, Copy, Debug)]
struct Tag {
    name: Span,
    value: Span,
    /// The index of its name in [`KNOWN_TAGS`], or `usize::MAX` if the name is not known.
    known: usize,
}

impl Tag {
    #[inline]
    fn name<'a>(&self, text: &'a str) -> &'a str {
        KNOWN_TAGS.get(self.known).copied().unwrap_or_else(|| &text[self.name.range()])
    }
}

#[derive(Clone, Debug)]
pub struct Tags {
    /// Every tag, in the order written.
    all: Vec<Tag>,
    /// For each known name, the index in `all` of the last tag with that name, or `u32::MAX` if there is none.
    last_of_known: [u32; KNOWN_TAGS.len()],
}

impl Default for Tags {
    fn default() -> Tags {
        Tags { all: Vec::new(), last_of_known: [u32::MAX; _] }
    }
}

impl Tags {
    pub fn clear(&mut self) {
        self.all.clear();
        self.last_of_known.fill(u32::MAX);
    }

    /// Replaces the tags with those of `record`.
    pub fn read(&mut self, record: Record<'_>, text: &mut GameText) {
        self.clear();
        let may_have_escapes = text.may_have(record, b'\\');
        for tag in record.tags {
            let value = if may_have_escapes { text.add(&record.value(tag)) } else { text.keep(record, tag.value) };
            let name = &record.text.as_bytes()[tag.name.range()];
            // An irregular tag may have a space in its name, as in `[White Elo "2800"]`.
            let joined = || known_index(record.slice(tag.name).replace([' ', '\t'], "").as_bytes());
            self.push(if tag.is_regular { known_index(name) } else { joined() }, text.keep(record, tag.name), value);
        }
    }

    #[inline]
    fn push(&mut self, known: Option<usize>, name: Span, value: Span) {
        if let Some(known) = known {
            self.last_of_known[known] = self.all.len() as u32;
        }
        self.all.push(Tag { name, value, known: known.unwrap_or(usize::MAX) });
    }

    /// The index in `all` of the last tag called `name`, in any case.
    #[inline]
    fn index_of(&self, name: &str, text: &str) -> Option<usize> {
        match known_index(name.as_bytes()) {
            Some(known) => Some(self.last_of_known[known] as usize).filter(|&index| index < self.all.len()),
            None => {
                self.all.iter().rposition(|tag| text.as_bytes()[tag.name.range()].eq_ignore_ascii_case(name.as_bytes()))
            }
        }
    }

    #[inline]
    pub fn get<'a>(&self, name: &str, text: &'a str) -> Option<&'a str> {
        self.index_of(name, text).map(|index| &text[self.all[index].value.range()])
    }

    /// Adds a tag at the end, even if there is one of that name.
    pub fn append(&mut self, name: &str, value: &str, text: &mut GameText) {
        self.push(known_index(name.as_bytes()), text.add(name), text.add(value));
    }

    /// Changes the last tag called `name`, or adds one.
    pub fn set(&mut self, name: &str, value: &str, text: &mut GameText) {
        let value = text.add(value);
        match self.index_of(name, &text.text) {
            Some(index) => self.all[index].value = value,
            None => self.push(known_index(name.as_bytes()), text.add(name), value),
        }
    }

    /// Removes the tags whose names are not `is_kept`, and says whether there were any. The others move up, so the index
    /// of known names is built anew.
    pub fn retain(&mut self, is_kept: impl Fn(&str) -> bool, text: &str) -> bool {
        let before = self.all.len();
        self.all.retain(|tag| is_kept(tag.name(text)));
        self.last_of_known.fill(u32::MAX);
        for (index, tag) in self.all.iter().enumerate().filter(|(_, tag)| tag.known < KNOWN_TAGS.len()) {
            self.last_of_known[tag.known] = index as u32;
        }
        self.all.len() < before
    }

    /// The names and values. A known name is given in its usual spelling, however it was written.
    pub fn iter<'a>(&'a self, text: &'a str) -> impl DoubleEndedIterator<Item = (&'a str, &'a str)> {
        self.all.iter().map(move |tag| (tag.name(text), &text[tag.value.range()]))
    }
}
