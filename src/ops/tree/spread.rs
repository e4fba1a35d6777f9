//! Spreading a walk of the tree over a run's threads.
//!
//! The calling thread takes only the moves that many games have played. Each run of rarer branches is split off as a
//! *part*, tasks walk several parts side by side, and the results are put back in the order of the walk.

use std::{io, iter, sync::Arc};

use super::{Error, Tree};
use crate::{
    analysis::opening_tree::{Step, Walk},
    threads::{OrderedTasks, Threads},
};

/// The most games that the branches of a part have between them. A small tree is cut finer, so that threads can share it.
const MOST_GAMES_PER_PART: u64 = 256;
/// A transposition can lead a rare branch into a large one. A task then stops after so many moves, to bound its output.
const MOVES_PER_TASK: usize = 50_000;

/// Has `add` put each step of `walk` into a *piece* of the output, and hands the pieces to `take` in order.
pub fn spread<P: Default + Send + 'static>(
    tree: &Tree,
    threads: &Threads,
    walk: Walk,
    add: impl Fn(&Step, &mut P) + Send + Sync + 'static,
    take: impl FnMut(P) -> Result<(), Error>,
) -> Result<(), Error> {
    try_spread(tree, threads, walk, add, take)
}

/// Whether `walk` has more than so many steps. It goes no further than it must to tell.
pub fn is_longer(tree: &Tree, threads: &Threads, walk: Walk, most_steps: u64) -> Result<bool, Error> {
    let mut total = 0;
    let count = |steps: u64| {
        total += steps;
        // This stops the walk with no error.
        if total > most_steps { Err(None) } else { Ok(()) }
    };
    match try_spread(tree, threads, walk, |_, steps| *steps += 1, count) {
        Err(Some(error)) => Err(error),
        walked => Ok(walked.is_err()),
    }
}

fn try_spread<P: Default + Send + 'static, E: From<Error>>(
    tree: &Tree,
    threads: &Threads,
    mut walk: Walk,
    add: impl Fn(&Step, &mut P) + Send + Sync + 'static,
    mut take: impl FnMut(P) -> Result<(), E>,
) -> Result<(), E> {
    let add = Arc::new(add);
    let mut take_all = |done: io::Result<Vec<(P, Walk)>>| -> Result<(), E> {
        let mut parts = done.map_err(|cause| tree.failure(cause))?;
        parts.reverse();
        while let Some((piece, rest)) = parts.pop() {
            tree.batch.cancellation.check().map_err(Error::from)?;
            take(piece)?;
            if !rest.is_finished() {
                parts.extend(fill(vec![(P::default(), rest)], &*add).map_err(|cause| tree.failure(cause))?);
            }
        }
        Ok(())
    };
    let games_per_part = (walk.graph().games / 128).clamp(1, MOST_GAMES_PER_PART);
    let mut tasks = OrderedTasks::new(threads, 2);
    while !walk.is_finished() {
        let mut parts = Vec::new();
        while parts.len() < Walk::MOST_PREFETCHED && !walk.is_finished() {
            // The common moves that come before a part start its piece.
            let mut piece = P::default();
            for _ in 0..MOVES_PER_TASK / Walk::MOST_PREFETCHED {
                if walk.next_games().is_none_or(|games| games <= games_per_part) {
                    break;
                }
                walk.step().map_err(|cause| tree.failure(cause))?.iter().for_each(|step| add(step, &mut piece));
            }
            parts.push((piece, walk.split_off(games_per_part)));
        }
        let add = add.clone();
        tasks.push(move || fill(parts, &*add));
        iter::from_fn(|| tasks.next_ready()).try_for_each(&mut take_all)?;
    }
    iter::from_fn(|| tasks.wait_for_next()).try_for_each(take_all)
}

/// Adds the next steps of each walk to its piece, a step of each in turn, so that their look-ups can overlap.
fn fill<P>(mut parts: Vec<(P, Walk)>, add: &impl Fn(&Step, &mut P)) -> io::Result<Vec<(P, Walk)>> {
    let mut unfinished: Vec<_> = parts.iter_mut().collect();
    let mut moves = 0;
    while !unfinished.is_empty() && moves < MOVES_PER_TASK {
        moves += unfinished.len();
        Walk::prefetch(unfinished.iter().map(|(_, walk)| walk));
        for (piece, walk) in &mut unfinished {
            walk.step()?.iter().for_each(|step| add(step, piece));
        }
        unfinished.retain(|(_, walk)| !walk.is_finished());
    }
    Ok(parts)
}
