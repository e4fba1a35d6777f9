//! Telling what `annotate` wrote, which is *ours*, from the user's own text.
//!
//! Our comments are *signed*: they start with `[%pgnkit HASH]`, where HASH is a checksum of the words that follow. So
//! our text is found again after another program has rewrapped it or joined it to the user's, and text that the user
//! has edited no longer counts as ours. A signature may also name the NAG that we added and the checksum of our
//! variation, as in `[%pgnkit HASH,4,LINE]`. In the first format version, every score was signed, and a variation ended
//! with a signature of its own. Both are still recognised.
//!
//! `[%material N]` and bare scores are too frequent to sign. [`super::own_scores`] tells which scores are ours.

use std::borrow::Cow;

use crate::{
    game::{Annotations, Line, LineBuilder},
    notation::commands::{EmbeddedCommand, commands, without_commands},
    rules::Move,
};

const COMMAND: &str = "pgnkit";

/// A running FNV-1a hash. It is written into files, so it must never change.
#[derive(Clone, Copy)]
struct Checksum(u32);

impl Checksum {
    fn new(nag: Option<u8>) -> Checksum {
        Checksum(0x811c_9dc5).with(nag)
    }

    fn with(self, bytes: impl IntoIterator<Item = u8>) -> Checksum {
        Checksum(bytes.into_iter().fold(self.0, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)))
    }

    /// The hash folded to the 20 bits that a signature shows.
    fn short(self) -> u32 {
        (self.0 ^ self.0 >> 20) & 0xf_ffff
    }
}

/// What we have added to a move besides the signed comment.
#[derive(Clone, Copy, Default)]
pub struct Additions {
    pub nag: Option<u8>,
    /// The [`line_checksum`] of our variation.
    pub line: Option<u32>,
}

/// `text` as a signed comment.
pub fn sign(text: &str, additions: Additions) -> String {
    let checksum = Checksum::new(additions.nag).with(text.split_whitespace().flat_map(str::bytes)).short();
    let nag = additions.nag.map_or(String::new(), |nag| nag.to_string());
    let line = additions.line.map_or(String::new(), |line| format!("{line:05x}"));
    format!("[%{COMMAND} {}] {text}", format!("{checksum:05x},{nag},{line}").trim_end_matches(','))
}

pub fn line_checksum(moves: impl Iterator<Item = Move>) -> u32 {
    checksum(moves.flat_map(|mv| [mv.from, mv.to].map(|square| square.index() as u8)))
}

pub fn checksum(bytes: impl IntoIterator<Item = u8>) -> u32 {
    Checksum::new(None).with(bytes).short()
}

/// The range of our text in `comment`, and what else its signature names.
///
/// The user's text may follow ours, so words are added to the checksum until it matches. The limits on signatures and
/// words keep the time linear.
fn signed_part(comment: &str) -> Option<(std::ops::Range<usize>, Additions)> {
    commands(comment).filter(|command| command.name == COMMAND).take(4).find_map(|command| {
        let mut fields = command.argument.split(',');
        let wanted = u32::from_str_radix(fields.next()?, 16).ok()?;
        let nag = fields.next().and_then(|nag| nag.parse().ok());
        let line = fields.next().and_then(|line| u32::from_str_radix(line, 16).ok());
        let mut checksum = Checksum::new(nag);
        let last = comment[command.range.end..].split_whitespace().take(200).find(|word| {
            checksum = checksum.with(word.bytes());
            checksum.short() == wanted
        })?;
        Some((command.range.start..crate::notation::pgn::Span::of(last, comment).end(), Additions { nag, line }))
    })
}

/// `comment` with `rewrite` applied to it. Our part is signed anew, so that it is still found and replaced later.
pub fn rewritten(comment: &str, rewrite: impl Fn(&str) -> String) -> String {
    let Some((ours, additions)) = may_be_in(comment).then(|| signed_part(comment)).flatten() else {
        return rewrite(comment);
    };
    let words = rewrite(comment[ours.clone()].split_once(']').map_or("", |(_, words)| words.trim_start()));
    let signed = if words.is_empty() { words } else { sign(&words, additions) };
    let parts = [rewrite(comment[..ours.start].trim_end()), signed, rewrite(comment[ours.end..].trim_start())];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Our signed text in `comment`, with its signature.
pub fn our_part(comment: &str) -> Option<&str> {
    may_be_in(comment).then(|| signed_part(comment)).flatten().map(|(ours, _)| &comment[ours])
}

/// `comment` without our signatures, so that it all counts as the user's, and without `[%material N]`.
pub fn without_marks(comment: &str) -> String {
    without_commands(comment, |command| command.name == COMMAND || is_material(command))
}

fn is_material(command: &EmbeddedCommand<'_>) -> bool {
    command.name == "material" && command.argument.parse::<i32>().is_ok()
}

/// A quick test: false only if `text` holds nothing of ours.
pub fn may_be_in(text: &str) -> bool {
    static FINDERS: std::sync::LazyLock<[memchr::memmem::Finder<'static>; 2]> =
        std::sync::LazyLock::new(|| ["%pgnkit", "%material"].map(memchr::memmem::Finder::new));
    FINDERS.iter().any(|finder| finder.find(text.as_bytes()).is_some())
}

/// What is left of `comment` without our text, or `None` if it is all ours.
pub fn users_part(comment: &str) -> Option<Cow<'_, str>> {
    if !may_be_in(comment) {
        return Some(comment.into());
    }
    let unsigned = match signed_part(comment) {
        Some((ours, _)) => format!("{} {}", comment[..ours.start].trim_end(), comment[ours.end..].trim_start()),
        None => comment.to_owned(),
    };
    let rest = without_commands(unsigned.trim(), is_material);
    // If another program has taken our score out, the signature is left with nothing after it.
    let is_lone_marker = commands(&rest).next().is_some_and(|it| it.name == COMMAND && it.range == (0..rest.len()));
    (!rest.is_empty() && !is_lone_marker).then_some(rest.into())
}

/// Whether `variation`, which is among `notes`, is ours: a signature has its checksum, and the user has added nothing to it.
pub fn is_our_variation(variation: Line<'_>, notes: Annotations<'_>) -> bool {
    let checksum = line_checksum(variation.moves().map(|(played, _)| played.mv));
    let mut from_first_note = variation.moves().skip_while(|(_, notes)| notes.is_empty());
    let is_signed = match from_first_note.next() {
        None => additions(notes).any(|additions| additions.line == Some(checksum)),
        Some((_, closing)) => closing
            .only_comment()
            .is_some_and(|comment| comment.split_whitespace().eq(format!("[%{COMMAND} {checksum:05x}]").split(' '))),
    };
    is_signed && variation.introduction().is_empty() && from_first_note.next().is_none()
}

fn additions(notes: Annotations<'_>) -> impl Iterator<Item = Additions> {
    notes.all_comments().filter_map(|comment| Some(signed_part(comment)?.1))
}

/// The NAG that a signature among `notes` names as ours.
pub fn our_nag(notes: Annotations<'_>) -> Option<u8> {
    additions(notes).find_map(|additions| additions.nag)
}

/// Copies a move's annotations, without ours. With `has_our_score`, the first score among them is ours.
pub fn copy_users(notes: Annotations<'_>, mut has_our_score: bool, builder: &mut LineBuilder) {
    let mut copy_comments = |notes: Annotations<'_>, builder: &mut LineBuilder| {
        for comment in notes.leading_comments().filter_map(users_part) {
            match first_score(&comment).filter(|_| std::mem::take(&mut has_our_score)) {
                Some(score) => {
                    let rest = without_commands(&comment, |command| command.range == score.range);
                    Some(rest).filter(|rest| !rest.is_empty()).into_iter().for_each(|rest| builder.comment(rest));
                }
                None => builder.comment(comment),
            }
        }
    };
    let mut nags: Vec<u8> = notes.nags().collect();
    if let Some(ours) = our_nag(notes).and_then(|ours| nags.iter().rposition(|&nag| nag == ours)) {
        nags.remove(ours);
    }
    nags.into_iter().for_each(|nag| builder.nag(nag));
    copy_comments(notes, builder);
    for (variation, after) in notes.variations() {
        if !is_our_variation(variation, notes) {
            builder.copy_variation(variation);
        }
        copy_comments(after, builder);
    }
}

/// The first `[%eval]` in `comment`.
pub fn first_score(comment: &str) -> Option<EmbeddedCommand<'_>> {
    commands(comment).find(|command| command.name == "eval")
}
