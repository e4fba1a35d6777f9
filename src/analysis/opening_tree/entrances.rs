//! Choosing each junction's main entrance: the end of the shortest line to it, and of those the move with the most games.
//!
//! The choice does not depend on the order in which lines are offered, so several threads can survey a tree at once.

use std::{cmp::Reverse, collections::HashMap, sync::Mutex};

use super::{Branch, MoveCode};
use crate::threads::locked;

/// Enough that two threads seldom want the same lock.
const SHARDS: usize = 64;

struct Entrance {
    depth: u16,
    games: u64,
    /// The key of the position in which the move is played.
    parent: u64,
    /// The key of the nearest junction above, and the moves from there. Only one line leads that way.
    junction: u64,
    moves: Box<[MoveCode]>,
}

impl Entrance {
    fn rank(&self) -> (u16, Reverse<u64>, u64, Option<MoveCode>) {
        (self.depth, Reverse(self.games), self.parent, self.moves.last().copied())
    }
}

/// The best entrance so far to each junction but the root, by the junction's key.
pub struct Entrances([Mutex<HashMap<u64, Entrance>>; SHARDS]);

impl Default for Entrances {
    fn default() -> Entrances {
        Entrances(std::array::from_fn(|_| Mutex::default()))
    }
}

impl Entrances {
    fn shard(&self, key: u64) -> &Mutex<HashMap<u64, Entrance>> {
        &self.0[key as usize % SHARDS]
    }

    /// Offers `branch`, the end of `line`, as the entrance to the junction with `key`. True if no line as short has come
    /// there, in which case what lies beyond has to be surveyed from here.
    pub fn offer(&self, key: u64, branch: &Branch, line: &[MoveCode]) -> bool {
        let offered = Entrance {
            depth: branch.depth,
            games: branch.entry.games,
            parent: branch.entry.key(),
            junction: branch.junction_key,
            moves: line[usize::from(branch.junction_depth)..].into(),
        };
        let mut shard = locked(self.shard(key));
        let known = shard.get(&key);
        let is_shortest = known.is_none_or(|known| offered.depth < known.depth);
        if known.is_none_or(|known| offered.rank() < known.rank()) {
            shard.insert(key, offered);
        }
        is_shortest
    }

    /// Whether `branch` is the main entrance to the junction with `key`.
    pub fn is_main(&self, key: u64, branch: &Branch) -> bool {
        let is_branch =
            |main: &Entrance| main.parent == branch.entry.key() && main.moves.last() == Some(&branch.entry.code());
        locked(self.shard(key)).get(&key).is_some_and(is_branch)
    }

    /// The moves from the root to the junction with `key`, by main entrances.
    pub fn line_to(&self, mut key: u64) -> Vec<MoveCode> {
        let mut line = Vec::new();
        while let Some(entrance) = locked(self.shard(key)).get(&key) {
            line.extend(entrance.moves.iter().rev());
            key = entrance.junction;
        }
        line.reverse();
        line
    }
}
