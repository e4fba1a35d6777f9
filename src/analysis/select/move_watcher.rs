//! Counting pieces while a game is replayed, so that a search for a pattern need not keep the moves and play them again.

use super::{Selection, expression::Program};
use crate::{
    game::{Detail, Observer},
    rules::{Move, Position, Role},
};

/// Looks for a move that meets an expression which reads nothing but the board.
pub struct MoveWatcher<'a> {
    as_played: Search<'a>,
    mirrored: Option<Search<'a>>,
    searches_variations: bool,
    /// How many variations are open.
    depth: u32,
}

/// The search in one view of the game.
struct Search<'a> {
    program: &'a Program,
    /// A move that changes no count cannot change the answer, which was no. Only the start may have had a yes.
    holds_at_start: bool,
    is_found: bool,
}

impl Selection {
    /// A watcher for one game, if that spares keeping its moves.
    #[inline]
    pub(crate) fn move_watcher(&self) -> Option<MoveWatcher<'_>> {
        let [test] = &self.move_tests[..] else { return None };
        let search =
            |is_mirrored| Search { program: test.0.program(is_mirrored), holds_at_start: false, is_found: false };
        (test.0.program(false).only_counts() && self.detail_beside_counts() == Detail::Tags).then(|| MoveWatcher {
            as_played: search(false),
            mirrored: self.either_colour.then(|| search(true)),
            searches_variations: self.variations,
            depth: 0,
        })
    }
}

impl MoveWatcher<'_> {
    pub(super) fn has_found(&self, is_mirrored: bool) -> bool {
        if is_mirrored { self.mirrored.as_ref().is_some_and(|search| search.is_found) } else { self.as_played.is_found }
    }
}

impl Search<'_> {
    #[inline(always)]
    fn see(&mut self, mv: Move, captured: Option<Role>, after: &Position) {
        if (self.program.zones.are_changed_by(mv, !after.turn(), captured) | self.holds_at_start) & !self.is_found {
            self.is_found = self.program.on_board(after.board());
        }
    }
}

impl Observer for MoveWatcher<'_> {
    const WANTS_BOARD: bool = true;

    fn start(&mut self, position: &Position) {
        for search in self.mirrored.iter_mut().chain([&mut self.as_played]) {
            search.holds_at_start = search.program.on_board(position.board());
        }
    }

    #[inline(always)]
    fn moved(&mut self, mv: Move, captured: Option<Role>, _: bool, after: &Position) {
        if self.depth == 0 || self.searches_variations {
            self.as_played.see(mv, captured, after);
            if let Some(search) = &mut self.mirrored {
                search.see(mv, captured, after);
            }
        }
    }

    fn open_variation(&mut self) {
        self.depth += 1;
    }

    fn close_variation(&mut self) {
        self.depth -= 1;
    }
}
