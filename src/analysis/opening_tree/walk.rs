//! Walking a tree depth first, without recursion, in parts that threads can share.

use std::{io, sync::Arc};

use arrayvec::ArrayVec;

use super::{Branch, Entry, Graph, MoveCode};
use crate::{
    analysis::{Opening, Openings},
    rules::Position,
};

/// What a walk does where lines meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transpositions {
    /// It goes on after every move order, so it may come to a position very many times.
    Repeated,
    /// It chooses the main entrances.
    Surveyed,
    /// It goes on only after a main entrance, and so comes to each move once. The tree must have been surveyed.
    Folded,
}

/// One move of a walk.
pub struct Step {
    pub branch: Branch,
    pub after: Position,
    /// The opening of the last named position so far, if the walk names openings.
    pub opening: Option<&'static Opening>,
    /// Whether the tree has moves after this one, here or elsewhere.
    pub has_moves: bool,
    /// Whether the position after the move has its main entrance elsewhere.
    pub is_detour: bool,
    /// How many brackets close after the move. In the usual order each move opens one for the moves after it, and in
    /// PGN's each variation does.
    pub closes: u16,
}

impl Step {
    /// Whether the walk leaves out the moves that follow, because it has them elsewhere.
    pub fn transposes(&self) -> bool {
        self.has_moves && self.is_detour
    }

    /// The opening, if the move changes its name.
    pub fn new_opening(&self) -> Option<&'static Opening> {
        self.opening.filter(|opening| self.branch.opening.is_none_or(|before| before.name != opening.name))
    }
}

/// A walk over the whole tree, or over some of its branches.
pub struct Walk {
    graph: Arc<Graph>,
    transpositions: Transpositions,
    names_openings: bool,
    /// Whether a position's other moves come between its first move and that move's replies, as PGN's variations do.
    is_in_pgn_order: bool,
    /// The moves that have yet to be walked, the next one last.
    stack: Vec<Branch>,
    /// The moves from the root to the last step, for a survey.
    line: Vec<MoveCode>,
    entries: Vec<Entry>,
}

impl Walk {
    /// About as many loads as a core can have under way.
    pub const MOST_PREFETCHED: usize = 16;

    pub fn new(graph: &Arc<Graph>, transpositions: Transpositions, names_openings: bool) -> io::Result<Walk> {
        let opening = names_openings.then(|| graph.root.opening()).flatten();
        let (mut entries, mut stack) = (Vec::new(), Vec::new());
        graph.push_branches(&graph.root.position, 0, opening, &mut entries, &mut stack)?;
        let graph = graph.clone();
        Ok(Walk { graph, transpositions, names_openings, is_in_pgn_order: false, stack, line: Vec::new(), entries })
    }

    /// Puts a walk that has not begun in PGN's order. It then cannot be split.
    pub fn in_pgn_order(mut self) -> Walk {
        if let Some(first) = self.stack.last_mut() {
            first.closes = 0;
        }
        Walk { is_in_pgn_order: true, ..self }
    }

    pub fn is_finished(&self) -> bool {
        self.stack.is_empty()
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// How many games have played the move of the next step.
    pub fn next_games(&self) -> Option<u64> {
        self.stack.last().map(|branch| branch.entry.games)
    }

    /// Splits off the next branches as a walk of their own, as far as they have at most `games` between them.
    pub fn split_off(&mut self, games: u64) -> Walk {
        let mut total = 0;
        let fits = |branch: &&Branch| {
            total += branch.entry.games;
            total <= games
        };
        let kept = self.stack.len() - self.stack.iter().rev().take_while(fits).count();
        Walk {
            graph: self.graph.clone(),
            stack: self.stack.split_off(kept),
            line: self.line.clone(),
            entries: Vec::new(),
            ..*self
        }
    }

    /// Fetches at once what the next steps of `walks`, which are of one tree, will look up. On its own, each would wait its
    /// turn for memory.
    pub fn prefetch<'a>(walks: impl Iterator<Item = &'a Walk>) {
        let mut walks = walks.peekable();
        let Some(graph) = walks.peek().map(|&walk| &walk.graph) else { return };
        let next_branches = walks.filter_map(|walk| walk.stack.last()).filter(|branch| branch.depth < graph.plies);
        let keys = next_branches.map(|branch| branch.before.after(branch.mv).key());
        graph.table.prefetch(&keys.take(Walk::MOST_PREFETCHED).collect::<ArrayVec<_, { Walk::MOST_PREFETCHED }>>());
    }

    pub fn step(&mut self) -> io::Result<Option<Step>> {
        let Some(branch) = self.stack.pop() else { return Ok(None) };
        let after = branch.before.after(branch.mv);
        let named = self.names_openings.then(|| Openings::shared().of_position(&after)).flatten();
        let opening = named.or(branch.opening);
        if self.transpositions == Transpositions::Surveyed {
            self.line.truncate(usize::from(branch.depth) - 1);
            self.line.push(branch.entry.code());
        }
        let first_reply = self.stack.len();
        let arrivals = self.graph.push_branches(&after, branch.depth, opening, &mut self.entries, &mut self.stack)?;
        let has_moves = self.stack.len() > first_reply;
        // If all that arrive come by this move, no other line leads here.
        let is_junction = arrivals > branch.entry.games || after.key() == self.graph.root.position.key();
        let is_detour = is_junction && !self.goes_on(after.key(), &branch);
        if is_detour {
            self.stack.truncate(first_reply);
        } else if !is_junction {
            for reply in &mut self.stack[first_reply..] {
                (reply.junction_key, reply.junction_depth) = (branch.junction_key, branch.junction_depth);
            }
        }
        let closes = self.hand_on_brackets(&branch, first_reply);
        Ok(Some(Step { branch, after, opening, has_moves, is_detour, closes }))
    }

    /// Whether the walk goes on past the junction with `key`, to which `branch` has led.
    fn goes_on(&self, key: u64, branch: &Branch) -> bool {
        match self.transpositions {
            Transpositions::Repeated => true,
            _ if key == self.graph.root.position.key() => false,
            Transpositions::Surveyed => self.graph.entrances.offer(key, branch, &self.line),
            Transpositions::Folded => self.graph.entrances.is_main(key, branch),
        }
    }

    /// Leaves the brackets that `branch` has to close to whichever move ends its line, and gives their number if that is
    /// `branch` itself. Its replies are on the stack from `first_reply`.
    fn hand_on_brackets(&mut self, branch: &Branch, first_reply: usize) -> u16 {
        let variations = if self.is_in_pgn_order && branch.is_first { branch.later_siblings } else { 0 };
        if let Some(first) = self.stack[first_reply..].last_mut().filter(|_| self.is_in_pgn_order) {
            first.closes = branch.closes;
            self.stack[first_reply - variations..].rotate_left(variations);
            return 0;
        }
        match self.stack.get_mut(first_reply - variations) {
            Some(last) => last.closes += branch.closes,
            None => return branch.closes,
        }
        0
    }
}
