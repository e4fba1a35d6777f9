//! Building the opening tree of some games, and comparing games with a repertoire.

mod against;
mod error;
mod examples;
mod in_memory;
mod job;
mod result;
mod spilled;
mod spread;
mod table;
mod write;

use std::{io::Write, path::PathBuf, sync::Arc};

pub use self::{
    against::{Against, Compared},
    error::OpeningTreeError,
    result::{OpeningMove, OpeningTree},
    write::TreeFormat,
};
use self::{examples::Examples, job::TreeJob, table::TableBuilder, write::TreeWriter};
use super::{Destination, Error, Notice, Watcher, run::Run};
use crate::{
    Batch, Openings, Position, Variant,
    analysis::opening_tree::{Graph, Horizon, Notes, Root},
    formats::with_commas,
    io::Purpose,
    notation::pgn::DEEPEST_VARIATION,
};

/// A deeper tree could not be read back as PGN.
const MOST_PLIES: usize = DEEPEST_VARIATION;
const DEFAULT_PLIES: usize = 20;
/// A move and its replies are about what a terminal has room for.
const DEFAULT_TEXT_PLIES: usize = 2;
const DEFAULT_MEMORY: usize = 256 << 20;
/// Comments have no temporary file to go to. No repertoire comes near this, but a large collection with clocks would.
const MOST_NOTE_BYTES: usize = 128 << 20;

/// Counts the moves that games play in each position near a root, with their results and ratings.
///
/// Transpositions merge: a move's figures count each game that played it in that position, once, however and whenever
/// the game got there. A broken game counts as far as it could be replayed.
///
/// ```
/// use pgnkit::{Batch, Source, ops::Tree};
///
/// let games = Source::bytes("club.pgn", "1. d4 Nf6 2. c4 e6 3. Nc3 1-0 1. c4 e6 2. d4 Nf6 3. Nc3 0-1");
/// let tree = Tree::new(Batch::from_sources([games])).moves("d4 Nf6 c4 e6").run(&mut ())?;
/// let knight = &tree.moves()?[0];
/// assert_eq!((tree.games(), knight.san.as_str(), knight.games, knight.black_wins), (2, "Nc3", 2, 1));
/// assert!(knight.moves()?.is_empty());
/// # Ok::<(), pgnkit::ops::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tree {
    batch: Batch,
    position: Option<Position>,
    moves: String,
    plies: Option<usize>,
    min_games: u64,
    variations: bool,
    format: TreeFormat,
    memory: usize,
}

impl Tree {
    /// The tree of the games of `batch`, from the starting position.
    pub fn new(batch: Batch) -> Tree {
        Tree {
            batch,
            position: None,
            moves: String::new(),
            plies: None,
            min_games: 1,
            variations: false,
            format: TreeFormat::default(),
            memory: DEFAULT_MEMORY,
        }
    }

    /// Puts the root at `position`.
    pub fn position(self, position: Position) -> Tree {
        Tree { position: Some(position), ..self }
    }

    /// Puts the root after `moves`, such as `1. e4 c5`, from the start or from [`Tree::position`].
    pub fn moves(self, moves: &str) -> Tree {
        Tree { moves: moves.to_owned(), ..self }
    }

    /// Sets the depth below the root, from 1 to 500. The default is 20, but 500 with variations, and otherwise 2 for a tree
    /// that is written as text.
    pub fn plies(self, plies: usize) -> Tree {
        Tree { plies: Some(plies), ..self }
    }

    /// Leaves out the moves that fewer games have played, and what lies beyond them.
    pub fn min_games(self, min_games: u64) -> Tree {
        Tree { min_games, ..self }
    }

    /// Sets whether the games' variations, comments and NAGs are taken too, as for merging repertoires. A move in a
    /// variation counts as a game with no result and no rating.
    pub fn variations(self, variations: bool) -> Tree {
        Tree { variations, ..self }
    }

    /// Sets the format for [`Tree::write`].
    pub fn format(self, format: TreeFormat) -> Tree {
        Tree { format, ..self }
    }

    /// Sets about how many bytes the figures may take before they go to temporary files. The default is 256 MiB. It changes
    /// speed and memory, never results.
    pub fn memory(self, bytes: usize) -> Tree {
        Tree { memory: bytes, ..self }
    }

    /// In place of making a tree, finds where each game leaves the repertoire at `path`. That is a Polyglot book if its
    /// extension is `.bin`, and otherwise games with their variations.
    ///
    /// If a root, a depth or a least number of games has been set, only that part of the repertoire counts.
    pub fn against(self, path: impl Into<PathBuf>) -> Against {
        Against::new(self, path.into())
    }

    /// Gives the tree, and writes nothing.
    pub fn run(self, watcher: &mut dyn Watcher) -> Result<OpeningTree, Error> {
        let plies = self.depth(DEFAULT_PLIES)?;
        let mut run = Run::new(self.batch.clone(), watcher)?;
        let graph = self.build(&mut run, plies, None, &mut Examples::default())?;
        Ok(OpeningTree { graph, plies, summary: run.publish(None, None)? })
    }

    /// Also writes it to `destination`.
    pub fn write<'a>(
        self,
        destination: impl Into<Destination<'a>>,
        watcher: &mut dyn Watcher,
    ) -> Result<OpeningTree, Error> {
        let plies = self.depth(if self.format == TreeFormat::Text { DEFAULT_TEXT_PLIES } else { DEFAULT_PLIES })?;
        let mut run = Run::new(self.batch.clone(), watcher)?;
        let mut output = run.open_main(destination.into(), Purpose::Report)?;
        if !matches!(self.format, TreeFormat::Pgn | TreeFormat::Polyglot) {
            // Another thread can make the catalogue while the games are read.
            run.threads.spawn(Openings::shared);
        }
        let mut examples = Examples::default();
        // An EPD book has the positions after the last ply, so the table must tell those apart too.
        let table_plies = plies + u16::from(self.format == TreeFormat::Epd);
        let graph = self.build(&mut run, table_plies, Some(self.format), &mut examples)?;
        // A tree that lacks an input would pass for the whole.
        if !run.has_unreadable_input() {
            TreeWriter { tree: &self, graph: &graph, plies, run: &mut run, output: &mut output }.write(&examples)?;
            output.flush().map_err(output.failure())?;
        }
        Ok(OpeningTree { graph, plies, summary: run.finish(Some(output), None)? })
    }

    /// The depth that has been set, or else that of a merge, or else `default`.
    fn depth(&self, default: usize) -> Result<u16, OpeningTreeError> {
        match self.plies.unwrap_or(if self.variations { MOST_PLIES } else { default }) {
            plies @ 1..=MOST_PLIES => Ok(plies as u16),
            plies => Err(OpeningTreeError::BadDepth { plies }),
        }
    }

    fn has_own_root(&self) -> bool {
        self.position.is_some() || !self.moves.trim().is_empty()
    }

    fn root(&self) -> Result<Root, OpeningTreeError> {
        let usual_start = || Position::start(Variant::chess960_if(self.batch.options.chess960));
        let start = self.position.clone().unwrap_or_else(usual_start);
        let mut root = Root { position: start.clone(), start, moves: Vec::new() };
        let words = self.moves.split(|c: char| c.is_whitespace() || matches!(c, '.' | '…' | ','));
        for written in words.filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit())) {
            let ply = root.moves.len() + 1;
            let bad_move = |cause| OpeningTreeError::BadMove { ply, written: written.to_owned(), cause };
            let mv = root.position.parse_move(written).map_err(bad_move)?;
            root.position.apply(mv);
            root.moves.push(mv);
        }
        Ok(root)
    }

    /// Reads the games, and keeps what `format` will need of them.
    fn build(
        &self,
        run: &mut Run<'_, '_>,
        plies: u16,
        format: Option<TreeFormat>,
        examples: &mut Examples,
    ) -> Result<Arc<Graph>, Error> {
        let root = self.root()?;
        let job = TreeJob {
            horizon: Horizon::new(&root.position, usize::from(plies) - 1),
            takes_variations: self.variations,
            takes_notes: self.variations && !matches!(format, Some(TreeFormat::Epd | TreeFormat::Polyglot)),
            takes_examples: format == Some(TreeFormat::Html),
            repairs: self.batch.options.repair,
        };
        // The search for what was played where a game breaks takes time, and adds nothing to the tree.
        run.batch.options.suggestions = false;
        let threads = run.threads.clone();
        let is_cancelled = || self.batch.cancellation.is_cancelled();
        let mut table = TableBuilder::new(&threads, self.memory, &is_cancelled);
        let (mut notes, mut games) = (Notes::default(), 0);
        run.work(&job, |chunk, _| {
            games += chunk.visits.root_games;
            chunk.notes.into_iter().for_each(|part| notes.add(part));
            if notes.bytes() > MOST_NOTE_BYTES {
                return Err(OpeningTreeError::TooManyComments.into());
            }
            let added = examples.add(chunk.examples).and_then(|()| table.add(chunk.visits));
            added.map_err(|cause| self.failure(cause))
        })?;
        let table = table.finish().map_err(|cause| self.failure(cause))?;
        let elsewhere = run.summary.games - games;
        if elsewhere > 0 && !self.has_own_root() {
            let remark = format!(
                "{} of the games never stand in the starting position, so they count only where they join the tree",
                with_commas(elsewhere)
            );
            run.watcher.notice(Notice::Remark(&remark));
        }
        Ok(Arc::new(Graph::new(table, root, games, plies, self.min_games, notes)))
    }

    /// The error for work on temporary files that has stopped, which a cancellation also makes it do.
    fn failure(&self, cause: std::io::Error) -> Error {
        self.batch.cancellation.check().map_or_else(Error::from, |()| OpeningTreeError::TemporaryFile { cause }.into())
    }
}
