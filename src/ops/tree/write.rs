//! Writing a finished tree in each format.

use std::{collections::BTreeSet, io::Write, sync::Arc};

use super::{
    Error, Notice, Run, Tree,
    examples::Examples,
    spread::{is_longer, spread},
};
use crate::{
    analysis::opening_tree::{Graph, Step, Transpositions, Walk},
    formats::{
        opening_tree::{PgnWriter, epd, json, page, polyglot, text},
        with_commas,
    },
    io::{
        Output,
        sorter::{SortBuffer, SortRecord, SortSizes, Sorter},
    },
    notation::pgn::LONGEST_GAME,
};

/// JSON repeats a position's moves after each move order that leads to it, unless that makes more moves than this. Their
/// number can grow exponentially with the depth.
const MOST_REPEATED_MOVES: u64 = 250_000;
/// A browser is slow to open a larger page.
const LARGE_PAGE_BYTES: usize = 50 << 20;

/// How an opening tree is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TreeFormat {
    /// A line for each move.
    #[default]
    Text,
    /// One object, in which each move holds the moves after it.
    Json,
    /// One game with variations.
    Pgn,
    /// The positions in which the tree's lines end.
    Epd,
    /// An opening book for engines.
    Polyglot,
    /// A page on which the tree is walked on a board, with example games.
    Html,
}

pub struct TreeWriter<'a, 'o, 'w> {
    pub tree: &'a Tree,
    pub graph: &'a Arc<Graph>,
    pub plies: u16,
    pub run: &'a mut Run<'o, 'w>,
    pub output: &'a mut Output<'o>,
}

fn put(output: &mut Output<'_>, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
    output.write_all(bytes.as_ref()).map_err(|cause| output.failure()(cause).into())
}

impl TreeWriter<'_, '_, '_> {
    pub fn write(mut self, examples: &Examples) -> Result<(), Error> {
        match self.tree.format {
            TreeFormat::Text => {
                let walk = self.folded_walk(true)?;
                put(self.output, text::head(self.graph, self.run.summary.games, !walk.is_finished()))?;
                self.write_moves(walk, text::push_move)
            }
            TreeFormat::Json => self.json(),
            TreeFormat::Pgn => self.pgn(),
            TreeFormat::Epd => {
                let (walk, plies) = (self.folded_walk(true)?, self.plies);
                self.write_moves(walk, move |_, step, out| epd::push_position(step, plies, out))
            }
            TreeFormat::Polyglot => self.polyglot(),
            TreeFormat::Html => self.page(examples),
        }
    }

    fn remark(&mut self, text: &str) {
        self.run.watcher.notice(Notice::Remark(text));
    }

    fn walk(&self, transpositions: Transpositions, names_openings: bool) -> Result<Walk, Error> {
        Walk::new(self.graph, transpositions, names_openings).map_err(|cause| self.tree.failure(cause))
    }

    /// Surveys the tree, and gives the walk that comes to each move once.
    fn folded_walk(&self, names_openings: bool) -> Result<Walk, Error> {
        spread(self.tree, &self.run.threads, self.walk(Transpositions::Surveyed, false)?, |_, _| {}, |()| Ok(()))?;
        self.walk(Transpositions::Folded, names_openings)
    }

    fn write_moves(
        &mut self,
        walk: Walk,
        push: impl Fn(&Graph, &Step, &mut Vec<u8>) + Send + Sync + 'static,
    ) -> Result<(), Error> {
        let graph = self.graph.clone();
        let add = move |step: &Step, bytes: &mut Vec<u8>| push(&graph, step, bytes);
        spread(self.tree, &self.run.threads, walk, add, |bytes| put(self.output, bytes))
    }

    fn json(&mut self) -> Result<(), Error> {
        let trial = self.walk(Transpositions::Repeated, false)?;
        let walk = if is_longer(self.tree, &self.run.threads, trial, MOST_REPEATED_MOVES)? {
            self.remark(&format!(
                "with every move order the tree has over {} moves, so each position's are given once, and \
                 \"transposes_to\" says where",
                with_commas(MOST_REPEATED_MOVES)
            ));
            self.folded_walk(true)?
        } else {
            self.walk(Transpositions::Repeated, true)?
        };
        put(self.output, json::head(self.graph))?;
        self.write_moves(walk, json::push_move)?;
        put(self.output, json::FOOT)
    }

    fn pgn(&mut self) -> Result<(), Error> {
        let mut walk = self.folded_walk(false)?.in_pgn_order();
        let mut writer = PgnWriter::new(self.graph, !self.tree.variations);
        let (mut bytes, mut length) = (writer.tags().into_bytes(), 0);
        while length == 0 || !walk.is_finished() {
            self.tree.batch.cancellation.check()?;
            writer.push_part(&mut walk, length == 0, &mut bytes).map_err(|cause| self.tree.failure(cause))?;
            put(self.output, &bytes)?;
            length += bytes.len();
            bytes.clear();
        }
        if let left_out @ 1.. = self.graph.notes.count().saturating_sub(writer.notes_written) {
            let moves = with_commas(left_out as u64);
            self.remark(&format!(
                "{moves} of the annotated moves lie outside the tree, so their comments are left out"
            ));
        }
        if length > LONGEST_GAME {
            self.remark(&format!("the game is over {} MiB, which is too long for pgnkit to read", LONGEST_GAME >> 20));
        }
        Ok(())
    }

    fn polyglot(&mut self) -> Result<(), Error> {
        let (tree, threads) = (self.tree, self.run.threads.clone());
        let is_cancelled = || tree.batch.cancellation.is_cancelled();
        let mut sorter = Sorter::new(&threads, SortSizes::default(), &is_cancelled);
        let mut null_moves = 0;
        let add = |step: &Step, (records, null_moves): &mut (SortBuffer, u64)| match polyglot::entry(step) {
            Some((key, weighted)) => records.push(SortRecord { key: &[], id: key, payload: &weighted }),
            None => *null_moves += 1,
        };
        spread(tree, &threads, self.folded_walk(false)?, add, |(records, left_out)| {
            null_moves += left_out;
            sorter.add(records).map_err(|cause| tree.failure(cause))
        })?;
        let encode = |records: &[SortRecord<'_>]| {
            let (mut bytes, mut moves) = (Vec::new(), Vec::new());
            for position in records.chunk_by(|a, b| a.id == b.id) {
                moves.clear();
                moves.extend(position.iter().filter_map(|record| record.payload.first_chunk().copied()));
                polyglot::push_position(position[0].id, &mut moves, &mut bytes);
            }
            Ok(bytes)
        };
        let (mut is_output_at_fault, mut is_empty) = (false, true);
        let write = |bytes: Vec<u8>| {
            is_empty &= bytes.is_empty();
            self.output.write_all(&bytes).inspect_err(|_| is_output_at_fault = true)
        };
        match sorter.drain(encode, write) {
            Err(cause) if is_output_at_fault => return Err(self.output.failure()(cause).into()),
            drained => drained.map_err(|cause| tree.failure(cause))?,
        }
        if is_empty {
            self.remark("the tree has no moves, so the book is empty");
        }
        if null_moves > 0 {
            self.remark(&format!("a book cannot hold null moves, so it lacks {}", with_commas(null_moves)));
        }
        Ok(())
    }

    fn page(&mut self, examples: &Examples) -> Result<(), Error> {
        let selection = &self.tree.batch.selection;
        put(self.output, page::head(self.graph, selection.black.is_some() && selection.white.is_none()))?;
        let graph = self.graph.clone();
        let add = move |step: &Step, (bytes, lines): &mut (Vec<u8>, Vec<u32>)| {
            page::push_move(&graph, step, bytes);
            lines.push(step.branch.entry.example_line());
        };
        let (mut games, mut length) = (BTreeSet::new(), 0);
        spread(self.tree, &self.run.threads, self.folded_walk(true)?, add, |(bytes, mut lines)| {
            lines.dedup();
            games.extend(lines.into_iter().map(|line| examples.first_line(line)));
            length += bytes.len();
            put(self.output, bytes)
        })?;
        put(self.output, page::END_OF_MOVES)?;
        for &line in &games {
            let game = examples.read(line).map_err(|cause| self.tree.failure(cause))?;
            length += game.len();
            put(self.output, game)?;
        }
        if length > LARGE_PAGE_BYTES {
            let megabytes = length >> 20;
            self.remark(&format!("a page of {megabytes} MiB is slow to open; leaving out rare moves makes it smaller"));
        }
        put(self.output, page::foot(&Vec::from_iter(games)))
    }
}
