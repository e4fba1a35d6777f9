//! Finding puzzles in games: positions where a mistake has allowed one clearly best line.
//!
//! The side that can punish the mistake is the *solver*, and that line is the *solution*.

mod solution;

use self::solution::Solver;
use super::{
    hash::fixed_hash,
    judge::{self, Judgement},
    motifs::{Combination, Motif, Step},
    names::NameQuery,
    review::quick_scores,
};
use crate::{
    engine::{Engine, EngineError},
    game::Game,
    rules::{Color, Move},
};

/// A mistake is looked into if a quick search gives the solver this many centipawns after it.
const PROMISING_LEAD: i32 = 130;

pub struct Puzzle {
    pub id: String,
    /// The mistake's ply in its game, counted from 1.
    pub ply: usize,
    pub mistake: Step,
    pub solution: Combination,
    pub themes: Vec<Motif>,
}

impl Puzzle {
    fn new(ply: usize, mistake: Step, solution: &[Move]) -> Puzzle {
        // The same mistake in the same position is the same puzzle, whatever game it comes from.
        let hash = fixed_hash(format!("{:x} {}", mistake.before.key(), mistake.before.uci(mistake.mv)).as_bytes());
        let solution = Combination::against(mistake.clone(), solution);
        Puzzle { id: format!("{:010x}", hash >> 24), ply, mistake, themes: solution.themes(), solution }
    }

    /// Takes a whole game as a puzzle: its first move is the mistake, and the others are the solution. There must be one, and no
    /// null move.
    pub fn of_game(game: &Game) -> Option<Puzzle> {
        let moves: Vec<Move> = game.moves().collect();
        let (&mistake, solution) =
            moves.split_first().filter(|_| moves.len() > 1 && !moves.iter().any(|mv| mv.is_null()))?;
        let puzzle = Puzzle::new(1, Step::new(game.start()?, mistake), solution);
        Some(Puzzle { id: game.tag("PuzzleId").map_or(puzzle.id.clone(), str::to_owned), ..puzzle })
    }

    /// The mistake and then the solution.
    pub fn moves(&self) -> impl Iterator<Item = &Step> {
        [&self.mistake].into_iter().chain(&self.solution.steps)
    }
}

/// The settings for finding puzzles.
pub struct PuzzleFinder {
    pub engine: Engine,
    /// Whether the scores in a game's comments stand in for the quick search that finds its mistakes.
    pub reuses_scores: bool,
    /// With a player, only the puzzles that they had on the board and missed are found.
    pub player: Option<NameQuery>,
}

impl PuzzleFinder {
    /// The puzzles of the main line. `is_cancelled` is asked before each search.
    pub fn find(&self, game: &Game, is_cancelled: &(dyn Fn() -> bool + Sync)) -> Result<Vec<Puzzle>, EngineError> {
        let scores = quick_scores(game, &self.engine, self.reuses_scores, is_cancelled)?;
        let start = game.start().ok_or_else(EngineError::no_start)?;
        let moves: Vec<Move> = game.moves().collect();
        let mut puzzles: Vec<Puzzle> = Vec::new();
        for ply in game.plies() {
            let (number, solver) = (ply.number(), ply.after().turn());
            let [before, after] = [number - 1, number].map(|index| scores[index].flipped_if(solver == Color::Black));
            let is_mistake = judge::judge(-before, -after) >= Some(Judgement::Mistake) && !ply.mv().is_null();
            let is_solver =
                |query: &NameQuery| query.matches(game.tag(solver.pick("White", "Black")).unwrap_or_default());
            if !is_mistake || judge::capped(after) < PROMISING_LEAD || !self.player.iter().all(is_solver) {
                continue;
            }
            let mistake = Step::new(ply.before(), ply.mv());
            let solver = Solver { engine: &self.engine, start, is_cancelled };
            let Some(solution) = solver.solution(&moves[..number], &mistake)? else { continue };
            let puzzle = Puzzle::new(number, mistake, &solution);
            // A chance that stays on the board for several moves is one puzzle.
            let is_repeat =
                puzzles.iter().any(|earlier| number - earlier.ply <= 6 && earlier.solution.steps[0].mv == solution[0]);
            if !is_repeat && (self.player.is_none() || was_missed(&puzzle.solution, &moves[number..])) {
                puzzles.push(puzzle);
            }
        }
        Ok(puzzles)
    }
}

/// Whether the solver was the first to leave the solution, in the moves that were `played`. Any mate will do.
fn was_missed(solution: &Combination, played: &[Move]) -> bool {
    let parting = solution.steps.iter().zip(played).enumerate().find(|(_, (step, mv))| step.mv != **mv);
    parting.is_some_and(|(ply, (step, &mv))| ply % 2 == 0 && !step.before.after(mv).is_checkmate())
}
