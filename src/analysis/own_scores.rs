//! Telling the bare scores that `annotate` wrote from the user's own, with no mark on any of them.
//!
//! One tag says it for the whole game: `[PgnkitScores "1-40,42 HASH"]` lists the plies whose first unsigned score is ours,
//! with a checksum of those scores. If one has been edited since, the checksum fails and all count as the user's, so that
//! nothing of theirs is ever removed.

use super::signature::{checksum, first_score, users_part};
use crate::game::{Annotations, Game};

pub const TAG: &str = "PgnkitScores";

/// The text of the first score that no signature covers.
pub fn unsigned_score(notes: Annotations<'_>) -> Option<String> {
    notes.all_comments().filter_map(users_part).find_map(|comment| Some(first_score(&comment)?.argument.to_owned()))
}

/// The checksum of the scores of the moves that `is_ours` picks, if each has one.
fn checksum_of(game: &Game, is_ours: &[bool]) -> Option<String> {
    let ours = game.main_line().moves().zip(is_ours).filter(|(_, is_ours)| **is_ours);
    // Other programs write `0.30` as `0.3`.
    let canonical = |score: String| score.parse::<f64>().map_or(score, |pawns| (pawns + 0.0).to_string());
    let scores: Option<Vec<String>> = ours.map(|((_, notes), _)| unsigned_score(notes).map(canonical)).collect();
    Some(format!("{:05x}", checksum(scores?.join(" ").bytes())))
}

/// Sets the tag, given for each move of the main line whether it has a bare score of ours.
pub fn record(game: &mut Game, is_ours: &[bool]) {
    let mut ranges = Vec::new();
    let mut first = 1;
    for run in is_ours.chunk_by(bool::eq) {
        let last = first + run.len() - 1;
        ranges.extend(run[0].then(|| if first == last { first.to_string() } else { format!("{first}-{last}") }));
        first = last + 1;
    }
    if let Some(checksum) = checksum_of(game, is_ours).filter(|_| !ranges.is_empty()) {
        game.set_tag(TAG, &format!("{} {checksum}", ranges.join(",")));
    }
}

/// Cuts `game` as [`Game::cut_after`] does, and keeps the tag true of the scores that are left.
pub fn cut_after(game: &mut Game, plies: u32) -> bool {
    let mut is_ours = read(game);
    let is_cut = game.cut_after(plies);
    if is_cut && !is_ours.is_empty() {
        is_ours.truncate(game.verdict.plies as usize);
        game.remove_tag(TAG);
        record(game, &is_ours);
    }
    is_cut
}

/// For each move of the main line, whether it has a bare score of ours. It is empty if none has.
pub fn read(game: &Game) -> Vec<bool> {
    let checked = || {
        let (ranges, wanted) = game.tag(TAG)?.split_once(' ')?;
        let mut is_ours = vec![false; game.verdict.plies as usize];
        for range in ranges.split(',') {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            is_ours.get_mut(first.parse::<usize>().ok()?.checked_sub(1)?..last.parse().ok()?)?.fill(true);
        }
        (checksum_of(game, &is_ours)? == wanted).then_some(is_ours)
    };
    checked().unwrap_or_default()
}
