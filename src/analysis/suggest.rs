//! The best moves in each position of a game, and whether they solve a test position.
//!
//! A *test position* is one from an EPD file that gives its answer: `bm` (best move), `am` (move to avoid) or `dm`
//! (mate in so many moves).

use super::reasons;
use crate::{
    engine::{Engine, EngineError, PrincipalVariation},
    game::{
        Game,
        operations::{self, Answer},
    },
    notation::{epd, score::Score},
    rules::{Draws, Ending, Move, Position},
};

/// One of the best moves in a position.
pub struct Choice {
    pub variation: PrincipalVariation,
    /// How many positions the engine searched, for all the choices together.
    pub nodes: u64,
    /// The point of the move, in words.
    pub reason: String,
    /// Whether the move is a right answer. Only a test position has one.
    pub solves: Option<bool>,
}

/// One position of a game, with the engine's choices in it.
pub struct Suggested {
    /// How many moves of the game have been played.
    pub ply: usize,
    pub position: Position,
    /// What has ended the game here, in which case there are no choices.
    pub ending: Option<Ending>,
    pub choices: Vec<Choice>,
}

/// The best `lines` moves at the start and after each move of the main line. A game with no start has no positions.
///
/// `is_cancelled` is asked before each search.
pub fn suggest(
    game: &Game,
    engine: &Engine,
    lines: usize,
    draws: Draws,
    is_cancelled: &(dyn Fn() -> bool + Sync),
) -> Result<Vec<Suggested>, EngineError> {
    let Some(start) = game.start() else { return Ok(Vec::new()) };
    let mut plies = game.plies();
    let mut all = Vec::new();
    loop {
        let ending = plies.ending().filter(|ending| ending.ends_game(draws));
        all.push(Suggested {
            ply: plies.plies_played(),
            position: plies.position().clone(),
            ending,
            choices: Vec::new(),
        });
        if plies.advance().is_none() {
            break;
        }
    }
    let moves: Vec<_> = game.moves().collect();
    all.retain(|it| game.is_ply_chosen(it.ply));
    let unfinished: Vec<usize> = all.iter().filter(|it| it.ending.is_none()).map(|it| it.ply).collect();
    let analyses = engine.choose_moves(start, &moves, &unfinished, lines, is_cancelled)?;
    for (suggested, analysis) in all.iter_mut().filter(|it| it.ending.is_none()).zip(analyses) {
        let Suggested { ply, position, choices, .. } = suggested;
        let operations = game.tag(epd::OPERATIONS_TAG).filter(|_| *ply == 0).unwrap_or_default();
        let book_moves = engine.book().map_or(Vec::new(), |book| book.moves(position));
        choices.extend(analysis.variations.into_iter().map(|variation| Choice {
            nodes: analysis.nodes,
            reason: book_reason(&book_moves, &variation).unwrap_or_else(|| reasons::for_move(position, &variation)),
            solves: solves(position, &variation, operations),
            variation,
        }));
    }
    Ok(all)
}

/// The reason for a move that is among `book_moves`, with its share of their weights.
fn book_reason(book_moves: &[(Move, u16)], variation: &PrincipalVariation) -> Option<String> {
    let &(_, weight) = book_moves.iter().find(|&&(mv, _)| mv == variation.first_move())?;
    let total: f64 = book_moves.iter().map(|&(_, weight)| f64::from(weight)).sum();
    Some(format!("is a book move, with {:.0}% of the weight", 100.0 * f64::from(weight) / total))
}

/// The name that an EPD gives its position.
pub fn id(game: &Game) -> Option<String> {
    let id = epd::operations(game.tag(epd::OPERATIONS_TAG)?).find(|operation| operation.opcode == "id")?.operands;
    Some(
        crate::notation::pgn::unescape(id.strip_prefix('"').and_then(|id| id.strip_suffix('"')).unwrap_or(id))
            .into_owned(),
    )
}

/// Whether `variation` passes every test among the EPD `operations`. `None` if there is no test that can be used.
fn solves(position: &Position, variation: &PrincipalVariation, operations: &str) -> Option<bool> {
    let fits = |&answer: &Answer| match (answer, variation.score) {
        (Answer::Move(mv), _) => mv == variation.moves[0],
        (Answer::Mate(wanted), Score::Mate(found)) => {
            found.signum() == wanted.signum() && found.abs() <= wanted.saturating_abs()
        }
        (Answer::Mate(_), Score::Centipawns(_)) => false,
    };
    let tests = operations::answers(position, operations).ok()?;
    tests.iter().map(|answers| answers.any.iter().any(fits) != answers.are_wrong).reduce(|all, next| all && next)
}
