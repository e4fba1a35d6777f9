//! A game's tags, with the known ones found in one step.

use super::builder::Text;
use crate::notation::pgn::{KNOWN_TAGS, Record, Span, known_index};

#[derive(Clone, Copy, Debug)]
struct Tag {
    name: Span,
    value: Span,
    /// Its place in [`KNOWN_TAGS`], or beyond them.
    known: usize,
}

#[derive(Clone, Debug)]
pub struct Tags {
    all: Vec<Tag>,
    /// For each known name, the place of its last tag, or beyond them.
    places: [u32; KNOWN_TAGS.len()],
}

impl Default for Tags {
    fn default() -> Tags {
        Tags { all: Vec::new(), places: [u32::MAX; _] }
    }
}

impl Tags {
    /// Keeps the tags whose names are `wanted`.
    pub fn read(&mut self, record: Record<'_>, text: &mut Text, wanted: impl Fn(&[u8]) -> bool) {
        self.all.clear();
        self.places.fill(u32::MAX);
        let may_have_escapes = text.may_have(record, b'\\');
        for tag in record.tags.iter().filter(|tag| wanted(&record.text.as_bytes()[tag.name.range()])) {
            let value = if may_have_escapes { text.add(&record.value(tag)) } else { text.keep(record, tag.value) };
            let name = &record.text.as_bytes()[tag.name.range()];
            let joined = || known_index(record.slice(tag.name).replace([' ', '\t'], "").as_bytes());
            self.push(if tag.is_regular { known_index(name) } else { joined() }, text.keep(record, tag.name), value);
        }
    }

    #[inline]
    fn push(&mut self, known: Option<usize>, name: Span, value: Span) {
        if let Some(known) = known {
            self.places[known] = self.all.len() as u32;
        }
        self.all.push(Tag { name, value, known: known.unwrap_or(usize::MAX) });
    }

    #[inline]
    fn place(&self, name: &str, text: &str) -> Option<usize> {
        match known_index(name.as_bytes()) {
            Some(known) => Some(self.places[known] as usize).filter(|&place| place < self.all.len()),
            None => {
                self.all.iter().rposition(|tag| text.as_bytes()[tag.name.range()].eq_ignore_ascii_case(name.as_bytes()))
            }
        }
    }

    #[inline]
    pub fn get<'a>(&self, name: &str, text: &'a str) -> Option<&'a str> {
        self.place(name, text).map(|place| &text[self.all[place].value.range()])
    }

    pub fn set(&mut self, name: &str, value: &str, text: &mut Text) {
        let value = text.add(value);
        match self.place(name, &text.text) {
            Some(place) => self.all[place].value = value,
            None => self.push(known_index(name.as_bytes()), text.add(name), value),
        }
    }

    pub fn remove(&mut self, name: &str, text: &str) {
        self.places.fill(u32::MAX);
        for tag in
            std::mem::take(&mut self.all).into_iter().filter(|tag| !text[tag.name.range()].eq_ignore_ascii_case(name))
        {
            self.push(Some(tag.known).filter(|&known| known < KNOWN_TAGS.len()), tag.name, tag.value);
        }
    }

    /// Known names come in their usual spelling.
    pub fn iter<'a>(&'a self, text: &'a str) -> impl DoubleEndedIterator<Item = (&'a str, &'a str)> {
        let name = |tag: &Tag| KNOWN_TAGS.get(tag.known).copied().unwrap_or_else(|| &text[tag.name.range()]);
        self.all.iter().map(move |tag| (name(tag), &text[tag.value.range()]))
    }
}
