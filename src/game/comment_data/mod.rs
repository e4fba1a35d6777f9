//! The clock, time spent and score of each move, read from the comments on it.
//!
//! The grammar gives these values as they are written, which can be ambiguous: programs disagree on units, and on whose
//! side a score is from. To *settle* them is to decide that from all the values of the game. [`clocks`] and [`scores`]
//! do so.

mod clocks;
mod scores;

pub use clocks::{first_clock, first_clock_among};

use super::{Game, Line};
use crate::{
    notation::{score::Score, written_data::WrittenData},
    rules::{Color, Ending},
};

/// What the comments say of one move. Times are in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CommentData {
    /// The time left on the mover's clock after the move.
    pub clock: Option<f64>,
    /// The time that the move took, as written or else worked out from the clocks.
    pub elapsed: Option<f64>,
    /// The score after the move, from White's side. A mate is counted in moves.
    pub score: Option<Score>,
    /// How many plies deep the engine searched for that score.
    pub depth: Option<u32>,
    /// How many positions it searched.
    pub nodes: Option<u64>,
    /// Whether a clock or time is written, but cannot be read or is ambiguous.
    pub has_unread_time: bool,
    /// Whether a score is written, but cannot be read.
    pub has_unread_score: bool,
}

impl CommentData {
    /// The score, unless the position is checkmate or stalemate, where a comment's score means nothing. `ending` gives
    /// the position's ending, and is called only if there is a score.
    #[inline]
    pub fn score_if_unfinished(&self, ending: impl FnOnce() -> Option<Ending>) -> Option<Score> {
        self.score.filter(|&score| {
            score != Score::Mate(0) && !matches!(ending(), Some(Ending::Checkmate | Ending::Stalemate))
        })
    }
}

/// The data of each move of the main line.
pub fn read(game: &Game) -> Vec<CommentData> {
    let Some(start) = game.start() else { return Vec::new() };
    let mut written = Vec::with_capacity(game.verdict.plies as usize);
    for (_, notes) in game.main_line().moves() {
        written.push(match notes.only_comment() {
            // Nearly every move has one comment at most, and is spared the search for more.
            Some(comment) => WrittenData::of([comment].into_iter()),
            None => WrittenData::of(notes.all_comments()),
        });
    }
    let mut data = all_but_clocks(&written, start.turn(), game.result().winner());
    clocks::settle(game, &written, &mut data);
    data
}

/// The data of each move of a variation. The game's time control and result say nothing of moves that were not played,
/// so only clocks that leave no doubt are read, and no time is worked out from them.
pub fn read_variation(line: Line<'_>, first_mover: Color) -> Vec<CommentData> {
    let written: Vec<WrittenData> = line.moves().map(|(_, notes)| WrittenData::of(notes.all_comments())).collect();
    let mut data = all_but_clocks(&written, first_mover, None);
    for (data, written) in data.iter_mut().zip(written) {
        data.clock = written.clock.and_then(|clock| clock.certain());
    }
    data
}

/// Copies the values that need no settling, and settles the scores.
#[inline]
fn all_but_clocks(written: &[WrittenData], first_mover: Color, winner: Option<Color>) -> Vec<CommentData> {
    let copied = |written: &WrittenData| CommentData {
        elapsed: written.elapsed,
        depth: written.depth,
        nodes: written.nodes,
        has_unread_time: written.has_bad_time,
        has_unread_score: written.has_bad_score,
        ..CommentData::default()
    };
    let mut data: Vec<CommentData> = written.iter().map(copied).collect();
    let mover = |ply: usize| if ply.is_multiple_of(2) { first_mover } else { !first_mover };
    let scores = written.iter().enumerate().filter_map(|(ply, data)| Some((ply, mover(ply), data.score?)));
    for (ply, score) in scores::settle(scores, winner) {
        data[ply].score = Some(score);
    }
    data
}
