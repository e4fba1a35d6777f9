//! Writing games in another format, and editing them on the way.

use std::{
    path::PathBuf,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use super::{
    Error, GameOutput, Notice, Renames, Watcher,
    game_output::{EncodedGames, GameEncoder},
    run::Run,
};
use crate::{
    Batch, Game, Source, Summary,
    analysis::{editing::TagEdits, own_scores},
    formats::{names, write::original},
    game::{Detail, ValueKinds},
    io::read_texts,
    notation::pgn::Records,
    pipeline::{Job, PendingGame},
};

/// Converts games between PGN, JSON, CSV, Parquet, FEN, EPD and UCI. A broken game is carried over as it was written,
/// with only its tags edited. Games are chosen as they were read, before any edit.
///
/// ```
/// use pgnkit::{Batch, ops::Convert};
///
/// let folder = tempfile::tempdir()?;
/// let table = folder.path().join("games.csv.gz");
/// Convert::new(Batch::new(["testdata/sample.pgn"])).write(&table, &mut ())?;
/// assert_eq!(Batch::new([table]).validate(|_| {})?.valid, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Convert {
    batch: Batch,
    tags: TagEdits,
    names_file: Option<PathBuf>,
    first_plies: Option<u32>,
    splits_variations: bool,
}

impl Convert {
    /// Converts the games of `batch`.
    pub fn new(batch: Batch) -> Convert {
        Convert { batch, tags: TagEdits::default(), names_file: None, first_plies: None, splits_variations: false }
    }

    /// Gives every game this tag, in place of any that it has. `FEN`, `SetUp` and `Variant` cannot be set.
    pub fn set_tag(mut self, name: impl Into<String>, value: impl Into<String>) -> Convert {
        self.tags.set.push((name.into(), value.into()));
        self
    }

    /// Leaves these tags out. `FEN`, `SetUp` and `Variant` cannot be among them.
    pub fn drop_tags(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Convert {
        self.tags.dropped.extend(names.into_iter().map(Into::into));
        self
    }

    /// Leaves out all tags but these, those that are set, and `FEN`, `SetUp` and `Variant`.
    pub fn keep_tags(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Convert {
        self.tags.kept.get_or_insert_default().extend(names.into_iter().map(Into::into));
        self
    }

    /// Replaces the players' names.
    pub fn names(mut self, renames: Renames) -> Convert {
        (self.tags.renames, self.names_file) = (Some(renames), None);
        self
    }

    /// Replaces them by the CSV of `written,name` at `path`, such as [`Names`](super::Names) writes.
    pub fn names_file(self, path: impl Into<PathBuf>) -> Convert {
        Convert { names_file: Some(path.into()), ..self }
    }

    /// Ends each game, and each variation, so many plies from the start. The result stays.
    pub fn first_plies(self, plies: u32) -> Convert {
        Convert { first_plies: Some(plies), ..self }
    }

    /// Sets whether each variation becomes a game of its own, which follows the main line and has no result.
    pub fn split_variations(self, splits: bool) -> Convert {
        Convert { splits_variations: splits, ..self }
    }

    /// Writes the games to `output`.
    pub fn write<'a>(mut self, output: impl Into<GameOutput<'a>>, watcher: &mut dyn Watcher) -> Result<Summary, Error> {
        let output = output.into();
        self.tags.check()?;
        read_texts(&Vec::from_iter(self.names_file.iter().map(Source::path)), |file, text| {
            self.tags.renames = Some(names::read(file, text, !self.batch.raw_cells)?);
            Ok::<(), Error>(())
        })?;
        let mut encoder = output.encoder(false, !self.batch.raw_cells)?;
        encoder.export.style.tags = self.tags.clone();
        let job = ConvertJob { convert: &self, encoder: &encoder, doubts: Doubts::default() };
        let mut run = Run::new(self.batch.clone(), watcher)?;
        self.tags.dropped.iter().chain(self.tags.kept.iter().flatten()).for_each(|name| run.misses.watch_tag(&[name]));
        let summary = output.write(run, &job, &encoder, self.names_file.as_slice())?;
        job.doubts.tell(&summary, watcher);
        Ok(summary)
    }

    fn edits_moves(&self) -> bool {
        self.first_plies.is_some() || self.splits_variations
    }
}

struct ConvertJob<'a> {
    convert: &'a Convert,
    encoder: &'a GameEncoder,
    doubts: Doubts,
}

/// How many games have come out otherwise than the user may expect.
#[derive(Default)]
struct Doubts {
    /// They have kept their moves against the edits, because they cannot be replayed.
    unedited: AtomicU64,
    /// They are chosen for a move in a variation, and only main-line moves are written.
    unwritten: AtomicU64,
    /// Their piece letters, in another language, can be read as English.
    ambiguous: AtomicU64,
}

impl Doubts {
    fn tell(self, summary: &Summary, watcher: &mut dyn Watcher) {
        let unedited = self.unedited.into_inner().min(summary.invalid + summary.skipped);
        for (games, words) in [
            (unedited, "games that cannot be replayed keep their moves as written, neither cut nor split"),
            (
                self.unwritten.into_inner(),
                "games that match only in a variation give no moves, unless the variations are split",
            ),
            (
                self.ambiguous.into_inner(),
                "games whose piece letters pass for English must be read with their language named",
            ),
        ] {
            if games > 0 {
                watcher.notice(Notice::Remark(&format!("{words}: {games}")));
            }
        }
    }
}

impl Job for ConvertJob<'_> {
    type Output = EncodedGames;

    fn run(&self, pending: &mut PendingGame<'_, '_>, games: &mut EncodedGames) {
        let edits_moves = self.convert.edits_moves();
        if !pending.read(self.encoder.export.detail().max(if edits_moves { Detail::Moves } else { Detail::Tags })) {
            return;
        }
        let chosen = &pending.game.chosen_moves;
        if !chosen.is_empty() && !chosen.contains(&true) && !self.convert.splits_variations {
            self.doubts.unwritten.fetch_add(self.encoder.export.writes_moves().into(), Relaxed);
        }
        if !edits_moves && self.convert.tags.is_empty() || self.encoder.rejects(pending.game) {
            self.encoder.write(pending, None, games);
        } else {
            pending.leaves_out = self.write_edited(pending, games) || self.encoder.export.strips();
        }
        if self.passes_for_english(pending.game) {
            self.doubts.ambiguous.fetch_add(1, Relaxed);
            pending.leaves_out = true;
        }
    }

    fn uses(&self) -> ValueKinds {
        self.encoder.export.uses()
    }
}

impl ConvertJob<'_> {
    fn passes_for_english(&self, game: &Game) -> bool {
        let Some(language) = self.encoder.export.style.language.filter(|_| game.is_valid()) else { return false };
        let lettered = game.moves().filter(|mv| mv.castling_wing().is_none() && !mv.is_null());
        language.passes_for_english(lettered.map(|mv| mv.promotion().unwrap_or(mv.role)))
    }

    /// Edits the game and writes it. Says whether the edits have lost anything.
    fn write_edited(&self, pending: &mut PendingGame<'_, '_>, games: &mut EncodedGames) -> bool {
        let Convert { tags, first_plies, splits_variations, .. } = self.convert;
        let (export, part) = (&self.encoder.export, self.encoder.part(games));
        let record = pending.record;
        if export.is_lossless() && !pending.game.is_valid() {
            self.doubts.unedited.fetch_add(self.convert.edits_moves().into(), Relaxed);
            let (text, mut records) = (original::with_edited_tags(record, tags), Records::default());
            let edited = original::read_back(&text, &mut records).filter(|_| !tags.is_empty());
            let has_lost = tags.apply(pending.game);
            export.write(pending.game, None, edited.unwrap_or(record), part);
            return has_lost;
        }
        // The lines' moves are chosen by the game as it was read.
        let as_read = (*splits_variations && !pending.game.chosen_moves.is_empty()).then(|| pending.game.clone());
        let has_lost =
            tags.apply(pending.game) | first_plies.is_some_and(|plies| own_scores::cut_after(pending.game, plies));
        if !*splits_variations || !pending.game.has_variations() {
            export.write(pending.game, None, record, part);
            return has_lost;
        }
        pending.game.for_each_line(|line| {
            as_read.iter().for_each(|game| pending.selection.choose_moves(record, game, line));
            export.write(line, None, record, part);
        });
        true
    }
}
