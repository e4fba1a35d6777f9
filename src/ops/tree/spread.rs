//! Spreading a walk of the tree over a run's threads.
//!
//! The calling thread takes only the moves that many games have played. Each run of rarer branches is a task, and the
//! results are put back in the order of the walk.

use std::{io, iter, sync::Arc};

use super::{Error, Tree};
use crate::{
    analysis::opening_tree::{Step, Walk},
    threads::{OrderedTasks, Threads},
};

/// A task gets branches with at most so many games between them.
const GAMES_PER_TASK: u64 = 256;
/// A transposition can lead a rare branch into a large one. A task then stops after so many moves, to bound its output.
const MOVES_PER_PIECE: usize = 20_000;

/// Has `add` put each step of `walk` into a *piece* of the output, and hands the pieces to `take` in order.
pub fn spread<P: Default + Send + 'static>(
    tree: &Tree,
    threads: &Threads,
    mut walk: Walk,
    add: impl Fn(&Step, &mut P) + Send + Sync + 'static,
    mut take: impl FnMut(P) -> Result<(), Error>,
) -> Result<(), Error> {
    let add = Arc::new(add);
    let mut take_all = |mut done: io::Result<(P, Walk)>| loop {
        tree.batch.cancellation.check()?;
        let (piece, rest) = done.map_err(|cause| tree.failure(cause))?;
        take(piece)?;
        if rest.is_finished() {
            return Ok::<(), Error>(());
        }
        done = fill(P::default(), rest, &*add);
    };
    let mut tasks = OrderedTasks::new(threads, 8);
    while !walk.is_finished() {
        // The common moves that come before a task's branches start its piece.
        let mut piece = P::default();
        for _ in 0..MOVES_PER_PIECE {
            if walk.next_games().is_none_or(|games| games <= GAMES_PER_TASK) {
                break;
            }
            walk.step().map_err(|cause| tree.failure(cause))?.iter().for_each(|step| add(step, &mut piece));
        }
        let (part, add) = (walk.split_off(GAMES_PER_TASK), add.clone());
        tasks.push(move || fill(piece, part, &*add));
        iter::from_fn(|| tasks.next_ready()).try_for_each(&mut take_all)?;
    }
    iter::from_fn(|| tasks.wait_for_next()).try_for_each(take_all)
}

/// Adds the next steps of `walk` to `piece`, and gives it with what is left of the walk.
fn fill<P>(mut piece: P, mut walk: Walk, add: &impl Fn(&Step, &mut P)) -> io::Result<(P, Walk)> {
    for _ in 0..MOVES_PER_PIECE {
        let Some(step) = walk.step()? else { break };
        add(&step, &mut piece);
    }
    Ok((piece, walk))
}
