//! A finished opening tree, for a program to walk.

use std::{fmt, sync::Arc};

use super::{Error, OpeningTreeError};
use crate::{
    Move, Opening, Openings, Position, Summary,
    analysis::opening_tree::{Branch, Graph},
};

/// What [`Tree`](super::Tree) has found. Moves are looked up as they are asked for, so a walk costs only what it visits.
///
/// Every move order that leads to a position has all its moves. A walk of everything may therefore come to a position very
/// many times, unless it remembers where it has been.
#[derive(Clone)]
pub struct OpeningTree {
    pub(super) graph: Arc<Graph>,
    pub(super) plies: u16,
    pub(super) summary: Summary,
}

impl OpeningTree {
    /// The root.
    pub fn position(&self) -> &Position {
        &self.graph.root.position
    }

    /// The root's FEN.
    pub fn fen(&self) -> String {
        self.position().fen()
    }

    /// How many games have reached the root, including those that end there.
    pub fn games(&self) -> u64 {
        self.graph.games
    }

    /// The moves in the root, the commonest first. It fails only if the tree's temporary file cannot be read.
    pub fn moves(&self) -> Result<Vec<OpeningMove>, Error> {
        moves_in(&self.graph, self.position(), 0, self.plies, self.graph.root.opening())
    }

    /// What was read.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }
}

/// One move of an [`OpeningTree`], with the figures of all the games that played it in its position.
#[derive(Clone)]
#[non_exhaustive]
pub struct OpeningMove {
    /// The move.
    pub mv: Move,
    /// The move in standard algebraic notation.
    pub san: String,
    /// The move as engines write it.
    pub uci: String,
    /// How many games have played it. Those with no result are among them.
    pub games: u64,
    /// How many of those White won.
    pub white_wins: u64,
    /// How many were drawn.
    pub draws: u64,
    /// How many Black won.
    pub black_wins: u64,
    /// The mean rating of the players who made the move, if any has one.
    pub mean_elo: Option<u32>,
    /// The opening of the last named position up to the one after the move.
    pub opening: Option<&'static Opening>,
    /// The games' comments on it, in a tree that has taken variations.
    pub comments: Vec<String>,
    /// Their numeric annotation glyphs.
    pub nags: Vec<u8>,
    after: Position,
    depth: u16,
    plies: u16,
    graph: Arc<Graph>,
}

impl OpeningMove {
    /// The position after the move.
    pub fn position(&self) -> &Position {
        &self.after
    }

    /// The replies, as [`OpeningTree::moves`] gives the first moves. There are none at the tree's full depth.
    pub fn moves(&self) -> Result<Vec<OpeningMove>, Error> {
        moves_in(&self.graph, &self.after, self.depth, self.plies, self.opening)
    }
}

fn moves_in(
    graph: &Arc<Graph>,
    position: &Position,
    depth: u16,
    plies: u16,
    opening: Option<&'static Opening>,
) -> Result<Vec<OpeningMove>, Error> {
    if depth == plies {
        return Ok(Vec::new());
    }
    let describe = |Branch { mv, entry, depth, .. }| {
        let after = position.after(mv);
        let note = graph.notes.on_move(entry.key(), entry.code());
        OpeningMove {
            mv,
            san: position.san(mv),
            uci: position.uci(mv),
            games: entry.games,
            white_wins: entry.white_wins,
            draws: entry.draws,
            black_wins: entry.black_wins,
            mean_elo: entry.mean_elo(),
            opening: Openings::shared().of_position(&after).or(opening),
            comments: note.iter().flat_map(|note| note.all_comments()).map(str::to_owned).collect(),
            nags: note.map_or(Vec::new(), |note| note.nags.clone()),
            after,
            depth,
            plies,
            graph: graph.clone(),
        }
    };
    let branches =
        graph.branches(position, depth, opening).map_err(|cause| OpeningTreeError::TemporaryFile { cause })?;
    Ok(branches.into_iter().map(describe).collect())
}

impl fmt::Debug for OpeningTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpeningTree").field("fen", &self.fen()).field("games", &self.games()).finish_non_exhaustive()
    }
}

impl fmt::Debug for OpeningMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OpeningMove").field("san", &self.san).field("games", &self.games).finish_non_exhaustive()
    }
}
