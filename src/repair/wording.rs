//! The words in which edits and slips are told to people.

use super::{advice::Break, edit::Edit, lattice::Step, lines::ReadLine, word::WordKind};
use crate::{
    game::{EditKind, move_label},
    notation::{on_one_line, quoted},
};

const ILLEGAL_MOVE_NOTE: &str = "Not repaired: the next move is illegal, but the rest replays if it is left to stand";
const LOST_NOTE: &str = "Not repaired: the moves from here on could not be followed";

/// How sure a doubtful edit is, and its alternatives. It is empty for any other.
fn doubt(edit: &Edit) -> String {
    match (edit.is_doubtful(), edit.alternatives.is_empty()) {
        (false, _) => String::new(),
        (true, true) => format!("; {}% sure", edit.percent()),
        (true, false) => format!("; {}% sure, or else {}", edit.percent(), edit.alternatives.join(", ")),
    }
}

fn on_sheet(edit: &Edit) -> String {
    edit.sheet.map_or(String::new(), |sheet| format!(" on sheet {sheet}"))
}

/// The comment that stands at an edit in the repaired game.
pub fn note(edit: &Edit) -> String {
    let written = edit.written.as_deref().unwrap_or_default();
    let what = match edit.kind {
        EditKind::Replace => format!("written as {written}"),
        EditKind::Insert => "not written".to_owned(),
        EditKind::Delete => format!("{written} is deleted here"),
    };
    format!("Repaired: {what}{}{}", on_sheet(edit), doubt(edit))
}

/// The sentence that reports an edit.
pub fn change(edit: &Edit) -> String {
    let Edit { label, written, san, .. } = edit;
    let (written, san) = (written.as_deref().unwrap_or_default(), san.as_deref().unwrap_or_default());
    let what = match edit.kind {
        EditKind::Replace => format!("{label} {written}{} is changed to {san}", on_sheet(edit)),
        EditKind::Insert => format!("{label} {san} is inserted{}", on_sheet(edit)),
        EditKind::Delete => format!("{label} {written}{} is deleted", on_sheet(edit)),
    };
    format!("{what}, so that the game replays{}", doubt(edit))
}

/// Why a line is followed no further.
pub fn why_lost(line: &ReadLine) -> &'static str {
    match line.reading.is_illegal_move {
        true => "all the rest replays if this illegal move is left to stand, so it was probably played",
        false if line.has_two_sheets() => "the two sheets could not be reconciled from here on",
        false => "the moves from here on could not be followed",
    }
}

/// The comment that stands where a line is followed no further.
pub fn lost_note(line: &ReadLine) -> String {
    if line.reading.is_illegal_move { ILLEGAL_MOVE_NOTE } else { LOST_NOTE }.to_owned()
}

/// Whether `comment`, with its braces, is a [`lost_note`] of an earlier run, which this one outdates.
pub fn is_lost_note(comment: &str) -> bool {
    let words = || comment.trim_matches(['{', '}']).split_whitespace();
    [ILLEGAL_MOVE_NOTE, LOST_NOTE].iter().any(|note| note.split(' ').eq(words()))
}

/// Movetext as the text of one comment.
pub fn as_comment(movetext: &str) -> String {
    on_one_line(movetext).replace('{', "[").replace('}', "]")
}

/// The message of a break that only shows once earlier slips are put right.
pub fn after_earlier_slips(message: &str) -> String {
    format!("with the earlier slips put right as first suggested, {message}")
}

/// What kind of slip `edits` undo, unless it is a plain misspelling.
pub fn diagnosis(broken: &Break<'_>, edits: &[&Edit]) -> Option<String> {
    let line = broken.line;
    let step = |edit: &Edit| line.reading.steps[edit.step];
    let written_in = |place: usize| line.boxes[place].words().next().map_or("", |word| &broken.text[word.span.range()]);
    let shown = |edit: &Edit| format!("{} {}", edit.label, edit.san.as_deref().unwrap_or_default());
    let is_last = line.edits.last().is_some_and(|last| last.step < broken.steps.end) && line.reading.lost.is_none();
    let effect = if is_last { "the rest replays" } else { "more replays" };
    let of_kind = |kind| edits.iter().copied().filter(|edit| edit.kind == kind).collect::<Vec<_>>();
    let transposed = edits.iter().find_map(|edit| match step(edit) {
        Step::Read { place, source, .. } if source > place => Some((place as usize, source as usize)),
        _ => None,
    });
    Some(match (&of_kind(EditKind::Insert)[..], &of_kind(EditKind::Delete)[..], transposed) {
        _ if edits.is_empty() => why_lost(line).to_owned(),
        (.., Some((first, second))) => {
            format!("{} and {} seem to be written in the wrong order", written_in(first), written_in(second))
        }
        ([first, second], ..) if second.ply == first.ply + 1 && !first.label.ends_with("..") => {
            let (number, second) = (first.label.trim_end_matches('.'), second.san.as_deref().unwrap_or_default());
            format!("move {number} seems to be missing: with {} {second} there, {effect}", shown(first))
        }
        ([only], ..) => {
            let side = if only.label.ends_with("..") { "Black" } else { "White" };
            let next = written_in(step(only).place());
            format!("a move by {side} seems to be missing before {next}: with {} there, {effect}", shown(only))
        }
        ([first, ..], ..) => format!("moves seem to be missing, from {} on", shown(first)),
        ([], [first, ..], _) => {
            let rest = &line.boxes[step(first).place()..];
            if line.is_main_line && rest.len() <= 2 && rest.iter().all(|sheet_box| sheet_box.is_king_to_centre()) {
                return Some("this looks like the stray king move that an electronic board records when the kings are put in the centre to signal the result, so it can be deleted".to_owned());
            }
            if rest[0].words().all(|word| word.kind != WordKind::Move) {
                return None;
            }
            let (written, number) = (quoted(written_in(step(first).place())), first.label.trim_end_matches('.'));
            format!("{written} at move {number} seems to be one move too many: without it, {effect}")
        }
        ([], [], None) => return None,
    })
}

/// Where a line is lost, such as `23... Nf3`.
pub fn lost_place(line: &ReadLine, text: &str) -> String {
    let position = line.start.after_all(&line.reading.moves());
    let word = line.lost_word(0).or(line.lost_word(1));
    format!("{} {}", move_label(&position), word.map_or("", |word| &text[word.span.range()]))
}
