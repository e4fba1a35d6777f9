//! Finding where each game leaves a repertoire.

use std::{io::Write, path::PathBuf};

use super::{Destination, Error, MOST_PLIES, OpeningTreeError, Run, Tree, TreeFormat, Watcher};
use crate::{
    Batch, Book, Game, Source, Summary,
    analysis::opening_tree::{Departure, Repertoire, RepertoireLines, repertoire_moves},
    formats::opening_tree::departures::{self, DepartureCounts},
    io::{Purpose, inputs},
    pipeline::MapJob,
};

/// Finds where each game leaves a repertoire, and who leaves it. [`Tree::against`] makes one.
///
/// It goes by positions, so a game that transposes back into the repertoire has not yet left it.
///
/// ```
/// use pgnkit::{Batch, Color, Source, ops::Tree};
///
/// # let folder = tempfile::tempdir()?;
/// # let repertoire = folder.path().join("repertoire.pgn");
/// std::fs::write(&repertoire, "1. e4 e5 (1... c5 2. c3) 2. Nf3 *")?;
/// let games = Batch::from_sources([Source::bytes("club.pgn", "1. e4 c5 2. Nf3 d6 *")]);
/// let mut departures = Vec::new();
/// Tree::new(games).against(&repertoire).run(|departure| departures.push(departure), &mut ())?;
/// assert_eq!((departures[0].ply, departures[0].left_by), (Some(3), Some(Color::White)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Against {
    tree: Tree,
    path: PathBuf,
}

/// What [`Against`] has done.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compared {
    /// What was read. Its errors and warnings include the repertoire's.
    pub summary: Summary,
    /// How many games have parted from the repertoire in each way.
    pub counts: DepartureCounts,
}

impl Against {
    pub(super) fn new(tree: Tree, path: PathBuf) -> Against {
        Against { tree, path }
    }

    /// Gives each game's departure to `take`, in input order, and writes nothing.
    pub fn run(self, mut take: impl FnMut(Departure), watcher: &mut dyn Watcher) -> Result<Compared, Error> {
        let mut run = Run::new(self.tree.batch.clone(), watcher)?;
        let (repertoire, read) = self.repertoire(run.watcher)?;
        let mut counts = DepartureCounts::default();
        run.work(&MapJob(|game: &Game| repertoire.departure(game)), |departures, _| {
            for departure in departures {
                counts.add(&departure);
                take(departure);
            }
            Ok(())
        })?;
        Ok(Compared { summary: with_findings(run.publish(None, None)?, &read), counts })
    }

    /// Writes the departures to `destination`, in the tree's format. That must be text or JSON.
    pub fn write<'a>(
        self,
        destination: impl Into<Destination<'a>>,
        watcher: &mut dyn Watcher,
    ) -> Result<Compared, Error> {
        let is_json = match self.tree.format {
            TreeFormat::Text => false,
            TreeFormat::Json => true,
            _ => return Err(Error::Unsupported("a comparison with a repertoire is written as text or as JSON")),
        };
        let destination = destination.into();
        let mut run = Run::new(self.tree.batch.clone(), watcher)?;
        for input in inputs::list(&[Source::path(&self.path)]).into_iter().flatten() {
            run.files(&destination).protect(&input.path);
        }
        let mut output = run.open_main(destination, Purpose::Report)?;
        let failure = output.failure();
        let (repertoire, read) = self.repertoire(run.watcher)?;
        let push = if is_json { departures::push_json } else { departures::push_text };
        let describe = |game: &Game| {
            let (departure, mut bytes) = (repertoire.departure(game), Vec::new());
            push(&departure, &mut bytes);
            (departure, bytes)
        };
        output.write_all(if is_json { departures::JSON_HEAD.as_bytes() } else { b"" }).map_err(&failure)?;
        let mut counts = DepartureCounts::default();
        run.work(&MapJob(describe), |games, _| {
            for (departure, bytes) in games {
                let is_first = counts == DepartureCounts::default();
                output.write_all(&bytes[usize::from(is_json && is_first)..]).map_err(&failure)?;
                counts.add(&departure);
            }
            Ok(())
        })?;
        let foot = if is_json { departures::JSON_FOOT.to_owned() } else { departures::text_foot(&counts) };
        output.write_all(foot.as_bytes()).and_then(|()| output.flush()).map_err(&failure)?;
        Ok(Compared { summary: with_findings(run.finish(Some(output), None)?, &read), counts })
    }

    /// The part of the repertoire that counts, and the summary of reading it.
    fn repertoire(&self, watcher: &mut dyn Watcher) -> Result<(Repertoire, Summary), Error> {
        let tree = &self.tree;
        let (root, plies) = (tree.root()?, tree.depth(MOST_PLIES)?);
        let (mut repertoire, summary) = if self.path.extension().is_some_and(|it| it.eq_ignore_ascii_case("bin")) {
            (Repertoire::Book(Book::open(&self.path).map_err(OpeningTreeError::Book)?), Summary::default())
        } else {
            // The games' format, encoding and selection say nothing of the repertoire's.
            let batch = Batch::new([&self.path]).options(tree.batch.options.clone()).jobs(tree.batch.threads());
            let mut run = Run::new(batch.cancellation(&tree.batch.cancellation), watcher)?;
            let mut lines = RepertoireLines::default();
            run.work(&MapJob(repertoire_moves), |games, _| {
                games.iter().for_each(|moves| lines.add(moves));
                Ok(())
            })?;
            (Repertoire::Lines(lines), run.publish(None, None)?)
        };
        if tree.has_own_root() || tree.plies.is_some() || tree.min_games > 1 {
            repertoire = repertoire.below(&root.position, plies.into(), tree.min_games);
        }
        if !repertoire.has_moves() {
            return Err(OpeningTreeError::EmptyRepertoire { path: self.path.clone() }.into());
        }
        Ok((repertoire, summary))
    }
}

fn with_findings(games: Summary, repertoire: &Summary) -> Summary {
    let mut summary = games;
    summary.errors += repertoire.errors;
    summary.warnings += repertoire.warnings;
    summary
}
