//! A game as it was written, for one that cannot be replayed or must not be changed.

use super::{layout::Layout, tags};
use crate::notation::{
    is_space,
    pgn::{Kind, Overrun, Record, Token},
};

/// Appends the game's own text as PGN. One that was too long to keep has none.
pub fn write(record: Record<'_>, out: &mut Vec<u8>) {
    let item = record.item;
    if item.overrun == Some(Overrun::Length) {
        return;
    }
    if item.is_pgn {
        // A title above the game is no part of it.
        let before = record.tokens.iter().take_while(|token| Some(token.span.start()) < item.game_start);
        let start =
            before.filter(|token| token.kind == Kind::Stray).last().map_or(item.span.start(), |stray| stray.span.end());
        out.extend_from_slice(record.text[start..item.span.end()].trim_matches(is_space).as_bytes());
    } else {
        from_other_format(record, out);
    }
    out.extend_from_slice(b"\n\n");
}

fn from_other_format(record: Record<'_>, out: &mut Vec<u8>) {
    if record.raw_tag("Event").is_none() {
        tags::write_pair("Event", "?", out);
    }
    record.tags.iter().for_each(|tag| tags::write_pair(record.slice(tag.name), &record.value(tag), out));
    out.push(b'\n');
    let (mut layout, item) = (Layout::new(out), record.item);
    // As PGN, these would lose words or become two games.
    let goes_past_result = |pair: &[Token]| matches!(pair[0].kind, Kind::Result(_)) && pair[1].kind != Kind::Comment;
    let is_awkward = record.tokens.iter().any(|token| token.kind == Kind::UnclosedComment)
        || record.tokens.windows(2).any(goes_past_result);
    if is_awkward || item.fault.is_some() || item.cut_off.is_some() || item.overrun.is_some() {
        layout.comment(&record.slice(item.foreign_source.unwrap_or(item.span)).replace('\r', ""));
        // A word that is no move keeps the game broken when it is read again.
        return layout.word(["unreadable-record *"]);
    }
    for token in record.tokens {
        match token.kind {
            Kind::Comment => layout.comment(record.slice(token.span).replace('\r', "").trim()),
            Kind::Open => layout.open(),
            Kind::Close => layout.close(),
            _ => layout.word([record.slice(token.span)]),
        }
    }
    if !record.tokens.iter().any(|token| matches!(token.kind, Kind::Result(_))) {
        layout.word([record
            .tag("Result")
            .and_then(|tag| crate::notation::Outcome::from_tag(&tag))
            .unwrap_or_default()
            .as_str()]);
    }
}
