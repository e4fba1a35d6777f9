//! A *job*: what an operation does with each game, on a worker's thread.

use std::marker::PhantomData;

use crate::{
    analysis::{MoveWatcher, Selection},
    game::{Detail, Game, LineBuilder, Location, Locator, Observer, Replayer, ValueKinds, source_span},
    notation::pgn::Record,
    repair::{advise, repair_if_certain},
};

pub trait Job: Sync {
    /// What the games of one chunk add up to.
    type Output: Default + Send;

    /// Takes one game. One that the job does not replay is left out of the reports and the summary.
    fn run(&self, pending: &mut PendingGame<'_, '_>, output: &mut Self::Output);

    /// The typed values that it reads from a game. One of those that cannot be read gets a finding.
    fn uses(&self) -> ValueKinds {
        ValueKinds::NONE
    }

    /// Whether it spreads the work on one game over rayon's threads, and so must run on one of them.
    fn spreads_its_work(&self) -> bool {
        false
    }
}

/// Replays each game for its findings alone.
pub struct ValidateJob;

impl Job for ValidateJob {
    type Output = ();

    fn run(&self, pending: &mut PendingGame<'_, '_>, _: &mut ()) {
        if pending.selection.is_empty() {
            pending.validate();
        } else {
            _ = pending.read(Detail::Tags);
        }
    }
}

/// Lists what a function makes of each game.
pub struct MapJob<F>(pub F);

impl<T: Send, F: Fn(&Game) -> T + Sync> Job for MapJob<F> {
    type Output = Vec<T>;

    fn run(&self, pending: &mut PendingGame<'_, '_>, output: &mut Vec<T>) {
        if pending.read(Detail::Annotations) {
            output.push(self.0(pending.game));
        }
    }
}

/// Lets a function add each game to a part of type `P`.
pub struct FoldJob<F, P>(F, PhantomData<fn() -> P>);

impl<F, P> FoldJob<F, P> {
    pub fn new(add: F) -> Self {
        FoldJob(add, PhantomData)
    }
}

impl<P: Default + Send, F: Fn(&mut P, &Game) + Sync> Job for FoldJob<F, P> {
    type Output = P;

    fn run(&self, pending: &mut PendingGame<'_, '_>, part: &mut P) {
        if pending.read(Detail::Annotations) {
            self.0(part, pending.game);
        }
    }
}

/// One game that has been split into tags and tokens, but not yet replayed. The job decides how much of it to keep.
pub struct PendingGame<'a, 'text> {
    pub record: Record<'a>,
    /// The worker's one game, whose memory is used again. Until this game is replayed, only its file and number are set.
    pub game: &'a mut Game,
    /// Spare memory for a job that rewrites the game's notes.
    pub line_builder: &'a mut LineBuilder,
    /// For the job to set if its output lacks something that the game has.
    pub leaves_out: bool,
    pub(super) replayer: &'a mut Replayer,
    pub(super) locator: &'a mut Locator<'text>,
    pub selection: &'a Selection,
    pub(super) is_chosen: bool,
}

impl PendingGame<'_, '_> {
    /// Replays the game for its verdict alone, with no regard to what is chosen.
    pub fn validate(&mut self) {
        self.game.verdict = self.replayer.replay(self.record, &mut ());
        advise(self.record, &self.replayer.options, &mut self.game.verdict);
        self.conclude(true);
    }

    /// Replays the game and keeps it in `game`. False if it turns out not to be chosen.
    #[must_use]
    pub fn read(&mut self, detail: Detail) -> bool {
        let may_watch = detail == Detail::Tags && !self.replayer.options.repair;
        if let Some(watcher) = self.selection.move_watcher().filter(|_| may_watch) {
            return self.watch(watcher);
        }
        let detail = detail.max(self.least_detail());
        self.game.read(self.record, self.replayer, detail);
        repair_if_certain(self.game, self.record, self.replayer, detail);
        self.choose(None)
    }

    /// Like [`PendingGame::read`] for the tags, where `watcher` does the selection's work on the moves.
    fn watch(&mut self, mut watcher: MoveWatcher<'_>) -> bool {
        self.replay_for(&mut watcher);
        let is_chosen = self.choose(Some(&watcher));
        if is_chosen {
            self.game.add_tags_and_start(self.record, &self.replayer.options);
        }
        is_chosen
    }

    /// Replays the game, but keeps only the verdict, and `observer` hears the moves. It may be used only if
    /// [`PendingGame::least_detail`] asks for no more than tags.
    #[must_use]
    pub fn observe(&mut self, observer: &mut impl Observer) -> bool {
        self.replay_for(observer);
        self.choose(None)
    }

    #[inline]
    fn replay_for(&mut self, observer: &mut impl Observer) {
        self.game.observe(self.record, self.replayer, observer);
        advise(self.record, &self.replayer.options, &mut self.game.verdict);
        if !self.selection.game_tests.is_empty() {
            self.game.add_tags_and_start(self.record, &self.replayer.options);
        }
    }

    fn choose(&mut self, watcher: Option<&MoveWatcher<'_>>) -> bool {
        let is_chosen = self.selection.matches_moves(self.record, self.game, watcher);
        self.conclude(is_chosen)
    }

    /// The line and column in its file of an offset in the record's text.
    pub fn locate(&mut self, offset: usize) -> Location {
        self.locator.locate(offset)
    }

    /// How much of a game it takes to say whether it is chosen.
    pub fn least_detail(&self) -> Detail {
        self.selection.detail()
    }

    /// Records whether the game is chosen, and gives its findings their lines and columns.
    fn conclude(&mut self, is_chosen: bool) -> bool {
        self.is_chosen = is_chosen;
        // A broken game may have been passed over because it broke, so its errors are still told.
        self.game.verdict.findings.retain(|finding| is_chosen || finding.is_error());
        for finding in &mut self.game.verdict.findings {
            finding.location = self.locator.locate(source_span(self.record, finding.span).start());
        }
        is_chosen
    }
}
