//! What a worker takes from each game for the tree.

use super::examples::ExampleGames;
use crate::{
    analysis::opening_tree::{Horizon, NotePart, Recorder, Visits, note_parts},
    game::{Detail, ValueKinds},
    pipeline::{Job, PendingGame},
};

pub struct TreeJob {
    pub horizon: Horizon,
    pub takes_variations: bool,
    pub takes_notes: bool,
    pub takes_examples: bool,
    /// Whether broken games are repaired, which only a game that is kept can be.
    pub repairs: bool,
}

/// What the games of one chunk give.
#[derive(Default)]
pub struct TreeChunk {
    pub visits: Visits,
    pub notes: Vec<NotePart>,
    pub examples: ExampleGames,
}

impl Job for TreeJob {
    type Output = TreeChunk;

    fn run(&self, pending: &mut PendingGame<'_, '_>, chunk: &mut TreeChunk) {
        let (lines, words) = (chunk.visits.lines, chunk.visits.words.len());
        let mut recorder = Recorder::new(&self.horizon, pending.record, &mut chunk.visits);
        if !(self.takes_variations || self.takes_examples || self.repairs) && pending.least_detail() == Detail::Tags {
            // The moves are recorded as they are replayed, and need not be kept.
            return match pending.observe(&mut recorder) {
                true => recorder.finish(pending.game.result()),
                false => recorder.discard(),
            };
        }
        if !pending.read(if self.takes_notes { Detail::Annotations } else { Detail::Moves }) {
            return;
        }
        recorder.record(pending.game, self.takes_variations);
        if self.takes_notes {
            note_parts(pending.game, &mut chunk.notes);
        }
        if self.takes_examples {
            let has_visits = chunk.visits.words.len() > words;
            chunk.examples.add(has_visits.then_some(pending.game), chunk.visits.lines - lines);
        }
    }

    fn uses(&self) -> ValueKinds {
        ValueKinds::RATING | ValueKinds::RESULT
    }
}
