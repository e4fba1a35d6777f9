//! Merging what two sheets of one game have besides their moves: the tags, the results and the last comments.

use super::lines::Rewriter;
use crate::{
    game::{Code, Finding},
    notation::{
        Outcome,
        pgn::{RawTag, Record, Token, TokenKind},
    },
};

/// The first sheet's tags with what only the second knows, and a note on each that they give differently.
pub fn merged_tags(records: &[Record<'_>]) -> (Vec<RawTag>, Vec<String>) {
    let (mut tags, mut differences) = (records[0].tags.to_vec(), Vec::new());
    for record in &records[1..] {
        let is_unknown = |tag: &RawTag| record.slice(tag.value).chars().all(|c| "?*. ".contains(c));
        for tag in record.tags {
            let name = record.slice(tag.name);
            match tags.iter_mut().rev().find(|own| record.slice(own.name).eq_ignore_ascii_case(name)) {
                None => tags.push(*tag),
                Some(own) if is_unknown(own) => *own = *tag,
                Some(own) if is_unknown(tag) || record.value(own) == record.value(tag) => {}
                Some(_) => differences.push(format!("Sheet 2 has {name} \"{}\"", record.value(tag))),
            }
        }
    }
    (tags, differences)
}

/// The known result that a sheet's `tail` starts with.
fn result(tail: &[Token]) -> Option<Outcome> {
    match tail.first()?.kind {
        TokenKind::Result(result) if result != Outcome::Unknown => Some(result),
        _ => None,
    }
}

/// The results of two sheets, if both are known and they differ.
fn differing_results(tails: &[&[Token]]) -> Option<(Outcome, Outcome)> {
    Some((result(tails.first()?)?, result(tails.get(1)?)?)).filter(|(first, second)| first != second)
}

/// The warning for two sheets that end with different results.
pub fn result_conflict(tails: &[&[Token]]) -> Option<Finding> {
    let (first, second) = differing_results(tails)?;
    let message = format!("this sheet has the result {second}, but the other has {first}, which is taken");
    Some(Finding::new(Code::ResultConflict, tails[1][0].span, message))
}

/// Adds what each sheet has from its result on. Of two results, the first that is known counts.
pub fn add_tails(tails: &[&[Token]], rewriter: &mut Rewriter<'_>) {
    let chosen = tails.iter().position(|tail| result(tail).is_some()).unwrap_or(0);
    if let Some((_, second)) = differing_results(tails) {
        rewriter.add_note(format!("Sheet 2 has the result {second}"));
    }
    for (_, tail) in tails.iter().enumerate().filter(|&(sheet, _)| sheet != chosen) {
        rewriter.tokens.extend(tail.iter().filter(|token| token.kind == TokenKind::Comment));
    }
    rewriter.tokens.extend(tails[chosen]);
}
