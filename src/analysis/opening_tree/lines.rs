//! Going through every line of a game, without recursion.

use std::collections::VecDeque;

use crate::{
    game::{Game, Line},
    rules::Position,
};

/// Gives `take` the main line and then each variation, with the position that it starts from. A line comes before those
/// that branch off it, and the variations of one move come in the order written.
pub fn for_each_line<'a>(game: &'a Game, mut take: impl FnMut(Line<'a>, &Position)) {
    let mut queue = VecDeque::from_iter(game.start().map(|start| (game.main_line(), start.clone())));
    while let Some((line, mut position)) = queue.pop_front() {
        take(line, &position);
        queue.extend(line.introduction().variations().map(|(variation, _)| (variation, position.clone())));
        for (played, notes) in line.moves() {
            queue.extend(notes.variations().map(|(variation, _)| (variation, position.clone())));
            position.apply(played.mv);
        }
    }
}
