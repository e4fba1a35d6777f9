//! The finished tree. With its transpositions it is really a graph, whose moves are looked up by position.

use std::{cmp::Reverse, io};

use super::{Entry, NO_MOVE, Notes, entrances::Entrances};
use crate::{
    analysis::{Opening, Openings},
    rules::{Move, Position},
};

/// The entries of all the positions that games have visited, in memory or in a file.
pub trait MoveTable: Send + Sync {
    /// Appends the entries of the position with this key.
    fn read(&self, key: u64, entries: &mut Vec<Entry>) -> io::Result<()>;

    /// Brings the entries for these keys into the processor's cache, if they are in memory.
    fn prefetch(&self, _keys: &[u64]) {}
}

/// The position that a tree starts from, and how it was given.
#[derive(Clone, Debug)]
pub struct Root {
    pub start: Position,
    /// The moves from `start` to `position`.
    pub moves: Vec<Move>,
    pub position: Position,
}

impl Root {
    /// The opening of the last named position on the way to the root.
    pub fn opening(&self) -> Option<&'static Opening> {
        let named = |plies| Openings::shared().of_position(&self.start.after_all(&self.moves[..plies]));
        (0..=self.moves.len()).rev().find_map(named)
    }
}

pub struct Graph {
    pub(super) table: Box<dyn MoveTable>,
    pub root: Root,
    /// How many games have reached the root.
    pub games: u64,
    pub plies: u16,
    min_games: u64,
    pub notes: Notes,
    /// Empty until the tree has been surveyed.
    pub(super) entrances: Entrances,
}

/// A move of the tree, as one line reaches it.
#[derive(Clone)]
pub struct Branch {
    pub before: Position,
    pub mv: Move,
    pub entry: Entry,
    /// 1 for a move of the root.
    pub depth: u16,
    /// The opening of the last named position before the move.
    pub opening: Option<&'static Opening>,
    /// The games of all the moves in `before`, rare ones included, and of the commonest.
    pub position_games: u64,
    pub most_games: u64,
    /// Whether it is the first of the moves in `before`, and how many follow it.
    pub is_first: bool,
    pub(super) later_siblings: usize,
    /// How many brackets close once it and what follows it are written.
    pub(super) closes: u16,
    /// The nearest junction above it, which may be the root.
    pub(super) junction_key: u64,
    pub(super) junction_depth: u16,
}

impl Graph {
    /// `table` must have the positions that are less than `plies` from the root.
    pub fn new(table: Box<dyn MoveTable>, root: Root, games: u64, plies: u16, min_games: u64, notes: Notes) -> Graph {
        Graph { table, root, games, plies, min_games, notes, entrances: Entrances::default() }
    }

    /// The moves of `position`, which lies `depth` plies from the root in `opening`, the commonest first.
    pub fn branches(
        &self,
        position: &Position,
        depth: u16,
        opening: Option<&'static Opening>,
    ) -> io::Result<Vec<Branch>> {
        let mut branches = Vec::new();
        self.push_branches(position, depth, opening, &mut Vec::new(), &mut branches)?;
        branches.reverse();
        Ok(branches)
    }

    /// Pushes those moves onto `stack`, the commonest last, and gives the number of arrivals in the position. `entries`
    /// is spare memory.
    pub(super) fn push_branches(
        &self,
        position: &Position,
        depth: u16,
        opening: Option<&'static Opening>,
        entries: &mut Vec<Entry>,
        stack: &mut Vec<Branch>,
    ) -> io::Result<u64> {
        entries.clear();
        if depth < self.plies {
            self.table.read(position.key(), entries)?;
        }
        let arrivals = entries.iter().map(|entry| entry.games).sum();
        entries.retain(|entry| entry.code() != NO_MOVE);
        let position_games = entries.iter().map(|entry| entry.games).sum();
        // Of equally common moves without ratings, the one written first stays first, as a repertoire's main line must.
        entries.sort_unstable_by_key(|entry| (entry.games, Reverse((entry.example_line(), entry.code()))));
        let most_games = entries.last().map_or(0, |entry| entry.games);
        let first_new = stack.len();
        for &entry in entries.iter().filter(|entry| entry.games >= self.min_games) {
            // Only another position with the same key could have a move that is not legal here.
            let Some(mv) = position.move_of_polyglot_code(entry.code()) else { continue };
            stack.push(Branch {
                before: position.clone(),
                mv,
                entry,
                depth: depth + 1,
                opening,
                position_games,
                most_games,
                is_first: false,
                later_siblings: stack.len() - first_new,
                closes: 1,
                junction_key: position.key(),
                junction_depth: depth,
            });
        }
        if let Some(first) = stack[first_new..].last_mut() {
            first.is_first = true;
        }
        Ok(arrivals)
    }

    /// The line by which an output that shows each position once comes to the junction `position`.
    pub fn main_line_to(&self, position: &Position) -> Vec<Move> {
        let mut position_so_far = self.root.position.clone();
        let play = |code| position_so_far.move_of_polyglot_code(code).inspect(|&mv| position_so_far.apply(mv));
        self.entrances.line_to(position.key()).into_iter().map_while(play).collect()
    }
}
