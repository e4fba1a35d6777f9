//! Writing a game as PGN from its original text, for one that cannot be replayed or must not be changed.

use super::{layout::Layout, tags};
use crate::{
    analysis::editing::TagEdits,
    notation::{
        is_space,
        pgn::{Overrun, Reader, Record, Records, Token, TokenKind},
    },
};

/// The offset at which the game's own text starts. A title above it is no part of it.
pub fn start(record: Record<'_>) -> usize {
    let raw = record.raw;
    let before = record.tokens.iter().take_while(|token| Some(token.span.start()) < raw.game_start);
    let stray = before.filter(|token| token.kind == TokenKind::Stray).last();
    let text = &record.text[stray.map_or(raw.span.start(), |stray| stray.span.end())..raw.span.end()];
    raw.span.end() - text.trim_start_matches(is_space).len()
}

/// Appends the game's own text as PGN. For a game that was too long to keep, nothing is written.
pub fn write(record: Record<'_>, out: &mut Vec<u8>) {
    let raw = record.raw;
    if raw.overrun == Some(Overrun::Length) {
        return;
    }
    if raw.is_pgn {
        out.extend_from_slice(record.text[start(record)..raw.span.end()].trim_end_matches(is_space).as_bytes());
    } else {
        from_other_format(record, out);
    }
    out.extend_from_slice(b"\n\n");
}

/// The game in `text`, which was written here. It is read into `records`.
pub fn read_back<'a>(text: &'a str, records: &'a mut Records) -> Option<Record<'a>> {
    Reader::new(text, 0, records).read_until(text.len());
    let mut games = records.iter(text);
    games.next().filter(|record| record.is_game() && games.next().is_none())
}

/// The game's own text as PGN, with nothing changed but the tags that `edits` set, drop or rename.
pub fn with_edited_tags(record: Record<'_>, edits: &TagEdits) -> String {
    let (mut text, mut records) = (Vec::new(), Records::default());
    write(record, &mut text);
    let text = String::from_utf8_lossy(&text);
    let Some(record) = read_back(&text, &mut records) else { return text.into_owned() };
    let (mut out, mut copied) = (Vec::new(), 0);
    for (index, tag) in record.tags.iter().enumerate() {
        // A tag's brackets may be missing, and then its line is its end.
        let start = text[copied..tag.name.start()].rfind('[').map_or(tag.name.start(), |at| copied + at);
        let rest = &text[tag.value.end()..];
        let rest = rest.find([']', '\n']).map_or("", |at| rest[at..].strip_prefix(']').unwrap_or(&rest[at..]));
        let rest = rest.trim_start_matches([' ', '\r']);
        let end = text.len() - rest.strip_prefix('\n').unwrap_or(rest).len();
        let end =
            if record.tags.get(index + 1).is_some_and(|next| next.name.start() < end) { tag.value.end() } else { end };
        let (name, value) = (record.slice(tag.name).replace([' ', '\t'], ""), record.value(tag));
        match edits.edited(&name, value.clone()) {
            Some(edited) if edited == value => out.extend(text[copied..end].bytes()),
            edited => {
                out.extend(text[copied..start].bytes());
                edited.iter().for_each(|value| tags::write_pair(&name, value, &mut out));
            }
        }
        copied = end;
    }
    let is_new =
        |(name, value): &&(String, String)| record.raw_tag(name).is_none() && edits.value_set_for(name) == Some(value);
    edits.set.iter().filter(is_new).for_each(|(name, value)| tags::write_pair(name, value, &mut out));
    out.extend(text[copied..].bytes());
    String::from_utf8_lossy(&out).into_owned()
}

/// Writes the tags and tokens of a record from JSON, a table or a line of moves as PGN, with each word as it was
/// written.
fn from_other_format(record: Record<'_>, out: &mut Vec<u8>) {
    if record.raw_tag("Event").is_none() {
        tags::write_pair("Event", "?", out);
    }
    record.tags.iter().for_each(|tag| tags::write_pair(record.slice(tag.name), &record.value(tag), out));
    out.push(b'\n');
    let mut layout = Layout::new(out);
    let raw = record.raw;
    // Written as PGN, an unclosed comment would swallow words, and moves after a result would become a second game.
    // Such a record is kept whole in a comment instead.
    let goes_past_result =
        |pair: &[Token]| matches!(pair[0].kind, TokenKind::Result(_)) && pair[1].kind != TokenKind::Comment;
    let is_awkward = record.tokens.iter().any(|token| token.kind == TokenKind::UnclosedComment)
        || record.tokens.windows(2).any(goes_past_result);
    if is_awkward || raw.fault.is_some() || raw.cut_off.is_some() || raw.overrun.is_some() {
        layout.comment(&record.slice(raw.foreign_source.unwrap_or(raw.span)).replace('\r', ""));
        // A word that is no move keeps the game broken when it is read again.
        return layout.word(["unreadable-record *"]);
    }
    for token in record.tokens {
        match token.kind {
            TokenKind::Comment => layout.comment(record.slice(token.span).replace('\r', "").trim()),
            TokenKind::Open => layout.open(),
            TokenKind::Close => layout.close(),
            _ => layout.word([record.slice(token.span)]),
        }
    }
    if !record.tokens.iter().any(|token| matches!(token.kind, TokenKind::Result(_))) {
        layout.word([record
            .tag("Result")
            .and_then(|tag| crate::notation::Outcome::from_tag(&tag))
            .unwrap_or_default()
            .as_str()]);
    }
}
