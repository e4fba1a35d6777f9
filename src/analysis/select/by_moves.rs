//! Whether a game that has been replayed meets a [`Selection`], and which of its moves are then written.

use super::{MoveWatcher, Selection, criteria::PositionTest, expression::Program};
use crate::{
    game::{Game, Line},
    notation::{pgn::Record, written_data::WrittenData},
    rules::Position,
};

impl Selection {
    /// Whether a game that has passed on its tags is chosen. This also marks its chosen moves, unless a `watcher` has
    /// heard them in place of the game.
    pub(crate) fn matches_moves(&self, record: Record<'_>, game: &mut Game, watcher: Option<&MoveWatcher<'_>>) -> bool {
        let mut chosen = std::mem::take(&mut game.chosen_moves);
        chosen.clear();
        let mut is_met = false;
        for is_mirrored in self.views().filter(|&is_mirrored| self.meets_game_criteria(record, game, is_mirrored)) {
            is_met |= match watcher {
                Some(watcher) => watcher.has_found(is_mirrored),
                None => self.meets_move_tests(game, is_mirrored, &mut chosen),
            };
        }
        game.chosen_moves = chosen;
        let is_chosen = (is_met && self.new_to.as_ref().is_none_or(|known| !known.has(game, record))) != self.invert;
        if self.invert {
            game.chosen_moves.clear();
        }
        is_chosen
    }

    /// Marks the chosen moves of `line`, which has been split off a chosen game.
    pub(crate) fn choose_moves(&self, record: Record<'_>, game: &Game, line: &mut Game) {
        if game.chosen_moves.is_empty() {
            return;
        }
        let mut chosen = vec![false; line.verdict.plies.max(1) as usize];
        for is_mirrored in self.views().filter(|&is_mirrored| self.meets_game_criteria(record, game, is_mirrored)) {
            for test in &self.move_tests {
                test.0.program(is_mirrored).on_moves(game, line, self.sample_seed, |index| chosen[index] = true);
            }
        }
        line.chosen_moves = chosen;
    }

    /// Whether one view of the game meets all but the expressions on moves and `new_to`.
    #[inline]
    fn meets_game_criteria(&self, record: Record<'_>, game: &Game, is_mirrored: bool) -> bool {
        let has_eval =
            || game.main_line().moves().any(|(_, notes)| WrittenData::of(notes.all_comments()).score.is_some());
        let reaches_position = |test: &PositionTest| {
            let test = if is_mirrored { &test.mirrored() } else { test };
            self.reaches(game, |position, _| test.passes(position))
        };
        // With one view and no inversion, the game would not be here if its tags had failed.
        let has_passed_on_tags = !self.invert && !self.either_colour;
        (has_passed_on_tags
            || self.meets_tag_criteria(record, game.file().unwrap_or_default(), game.number(), is_mirrored))
            && self.has_result(game.result(), is_mirrored)
            && (self.min_plies.unwrap_or(0)..=self.max_plies.unwrap_or(u32::MAX)).contains(&game.verdict.plies)
            && (self.endings.is_empty() || game.ending().is_some_and(|ending| self.endings.contains(&ending)))
            && (!self.is_valid || game.is_valid())
            && (!self.has_eval || has_eval())
            && self.game_tests.iter().all(|test| test.0.program(is_mirrored).on_game(game, self.sample_seed))
            && self.position.iter().chain(&self.line).all(reaches_position)
            && (self.pieces.iter())
                .all(|test| self.reaches(game, |position, is_new_material| is_new_material && test.passes(position)))
    }

    /// Whether each expression is met by some move. If so, the main-line moves that meet one are marked in `chosen`.
    fn meets_move_tests(&self, game: &Game, is_mirrored: bool, chosen: &mut Vec<bool>) -> bool {
        if self.move_tests.is_empty() {
            return true;
        }
        let mut found = Vec::new();
        for test in &self.move_tests {
            let (program, before) = (test.0.program(is_mirrored), found.len());
            program.on_moves(game, game, self.sample_seed, |index| found.push(index));
            if found.len() == before && !(self.variations && self.is_met_in_variation(program, game)) {
                return false;
            }
        }
        chosen.resize(game.verdict.plies.max(1) as usize, false);
        found.into_iter().for_each(|index| chosen[index] = true);
        true
    }

    fn is_met_in_variation(&self, program: &Program, game: &Game) -> bool {
        let mut is_met = false;
        if game.has_variations() {
            game.for_each_line(|line| {
                if !is_met {
                    program.on_moves(game, line, self.sample_seed, |_| is_met = true);
                }
            });
        }
        is_met
    }

    /// Whether some position of the game passes `test`, which is also told whether the material has just changed.
    fn reaches(&self, game: &Game, test: impl Fn(&Position, bool) -> bool) -> bool {
        game.start().is_some_and(|start| test(start, true) || self.line_reaches(game.main_line(), start.clone(), &test))
    }

    fn line_reaches(&self, line: Line<'_>, mut position: Position, test: &impl Fn(&Position, bool) -> bool) -> bool {
        line.moves().any(|(played, notes)| {
            if self.variations && notes.variations().any(|(line, _)| self.line_reaches(line, position.clone(), test)) {
                return true;
            }
            let is_new_material = position.material_change(played.mv) != 0;
            position.apply(played.mv);
            test(&position, is_new_material)
        })
    }
}
