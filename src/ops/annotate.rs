//! Adding results, endings, material, opening names and an engine's review to games.

use std::{
    borrow::Cow,
    fs,
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use super::{
    ENGINE_CHUNK_BYTES, Error, GameOutput, Notice, Watcher,
    game_output::{EncodedGames, GameEncoder},
    run::Run,
    suggest::start_engine,
};
use crate::{
    Batch, BatchError, Cancellation, Engine, EngineOptions, Openings, Source, Summary,
    analysis::{Annotator, ReviewScope, review},
    game::{Detail, ValueKinds},
    io::read_texts,
    pipeline::{Job, PendingGame},
};

/// Annotates games. The user's own notes stay, and a later run replaces only what an earlier one wrote.
///
/// ```
/// use pgnkit::{Batch, Source, ops::{Annotate, Destination}};
///
/// let mut pgn = Vec::new();
/// let batch = Batch::from_sources([Source::bytes("game", "1. f3 e5 2. g4 Qh4 *")]);
/// Annotate::new(batch).write(Destination::writer(&mut pgn), &mut ())?;
/// assert!(String::from_utf8_lossy(&pgn).contains("Checkmate. Black wins.} 0-1"));
/// # Ok::<(), pgnkit::ops::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Annotate {
    batch: Batch,
    engine: Option<EngineOptions>,
    reuses_evals: bool,
    fixes_results: bool,
    reclassifies: bool,
    openings: Option<PathBuf>,
}

impl Annotate {
    /// Annotates the games of `batch` by the rules alone.
    pub fn new(batch: Batch) -> Annotate {
        Annotate { batch, engine: None, reuses_evals: false, fixes_results: false, reclassifies: false, openings: None }
    }

    /// Also has an engine score every move, and mark each bad one with a better line and a reason.
    pub fn hints(self, engine: EngineOptions) -> Annotate {
        Annotate { engine: Some(engine), ..self }
    }

    /// Sets whether hints take their scores from the file where it has them.
    pub fn reuse_evals(self, reuses_evals: bool) -> Annotate {
        Annotate { reuses_evals, ..self }
    }

    /// Sets whether a result is changed where the board contradicts it and no reading of the tags allows it.
    pub fn fix_results(self, fixes_results: bool) -> Annotate {
        Annotate { fixes_results, ..self }
    }

    /// Sets whether existing `ECO` and `Opening` tags are replaced.
    pub fn reclassify(self, reclassifies: bool) -> Annotate {
        Annotate { reclassifies, ..self }
    }

    /// Names openings from this TSV file, or folder of them, in place of the built-in catalogue.
    pub fn openings(self, path: impl Into<PathBuf>) -> Annotate {
        Annotate { openings: Some(path.into()), ..self }
    }

    /// Writes the annotated games to `output`.
    pub fn write<'a>(self, output: impl Into<GameOutput<'a>>, watcher: &mut dyn Watcher) -> Result<Summary, Error> {
        let output = output.into();
        let has_hints = self.engine.is_some();
        let encoder = output.encoder(has_hints, !self.batch.raw_cells)?;
        let tables = self.openings.as_deref().map_or(Ok(Vec::new()), opening_tables)?;
        let openings = match self.openings {
            Some(path) => Cow::Owned(read_openings(path, &tables)?),
            None => Cow::Borrowed(Openings::shared()),
        };
        let draws = self.batch.options.draws;
        let annotator = Annotator {
            openings,
            reclassifies: self.reclassifies,
            fixes_results: self.fixes_results,
            draws,
            keeps_review: encoder.export.is_page(),
        };
        let mut run = Run::new(self.batch, watcher)?;
        let book = self.engine.iter().flat_map(|engine| &engine.book).map(|book| book.path().to_owned());
        let protected: Vec<PathBuf> = tables.into_iter().chain(book).collect();
        let engine = self.engine.filter(|_| encoder.export.shows_review());
        let engine = engine.map(|options| start_engine(&options, 1, run.watcher)).transpose()?;
        if engine.is_some() {
            run.batch.chunk_bytes = ENGINE_CHUNK_BYTES;
        }
        let cancellation = run.batch.cancellation.clone();
        let scope = match (self.reuses_evals, encoder.export.shows_engine_moves()) {
            (false, _) => ReviewScope::Fresh,
            (true, true) => ReviewScope::ReusedScores,
            (true, false) => ReviewScope::OnlyScores,
        };
        let job =
            AnnotateJob { encoder: &encoder, annotator, engine, scope, cancellation, lost_reviews: AtomicU64::new(0) };
        let summary = output.write(run, &job, &encoder, &protected)?;
        if let games @ 1.. = job.lost_reviews.into_inner().min(summary.valid)
            && !has_hints
        {
            watcher.notice(Notice::Remark(&format!(
                "games that lose pgnkit's earlier review, since no hints are asked for: {games}"
            )));
        }
        Ok(summary)
    }
}

/// The file at `path`, or the TSV files in the folder there.
fn opening_tables(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path)
        .map_err(|cause| Error::UnreadableOpenings(BatchError::Input { name: path.display().to_string(), cause }))?;
    let is_table = |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tsv"));
    let mut tables: Vec<PathBuf> = entries.filter_map(|entry| Some(entry.ok()?.path())).filter(is_table).collect();
    tables.sort();
    Ok(tables)
}

fn read_openings(path: PathBuf, tables: &[PathBuf]) -> Result<Openings, Error> {
    let mut openings = Openings::empty();
    let sources: Vec<Source> = tables.iter().map(Source::path).collect();
    let add = |name: &str, text: &str| {
        openings.add(text).map_err(|cause| Error::Openings { file: Some(name.to_owned()), cause })
    };
    read_texts(&sources, add).map_err(|error| match error {
        Error::Batch(cause) => Error::UnreadableOpenings(cause),
        error => error,
    })?;
    if openings.is_empty() { Err(Error::NoOpenings { path }) } else { Ok(openings) }
}

struct AnnotateJob<'a> {
    encoder: &'a GameEncoder,
    annotator: Annotator,
    engine: Option<Engine>,
    scope: ReviewScope,
    cancellation: Cancellation,
    /// How many games have lost an earlier review.
    lost_reviews: AtomicU64,
}

impl Job for AnnotateJob<'_> {
    type Output = EncodedGames;

    fn run(&self, pending: &mut PendingGame<'_, '_>, games: &mut EncodedGames) {
        if !pending.read(Detail::Annotations) {
            return;
        }
        if !pending.game.is_valid() {
            return self.encoder.write(pending, None, games);
        }
        let is_cancelled = || self.cancellation.is_cancelled();
        let review = self.engine.as_ref().map(|engine| review(pending.game, engine, self.scope, &is_cancelled));
        let review = review.and_then(|review| review.map_err(|error| games.engine_errors.push(error)).ok());
        let losses = self.annotator.annotate(pending.game, review.as_ref(), pending.line_builder);
        pending.leaves_out = losses.review || losses.tags;
        if losses.review {
            self.lost_reviews.fetch_add(1, Relaxed);
        }
        self.encoder.write(pending, review.as_ref(), games);
    }

    fn uses(&self) -> ValueKinds {
        self.encoder.export.uses()
            | ValueKinds::SCORE.only_if(self.engine.is_some() && self.scope != ReviewScope::Fresh)
    }

    fn spreads_its_work(&self) -> bool {
        self.engine.is_some()
    }
}
