//! The commands that a player can type, in the line mode or on the full screen, and carrying them out.

use super::{
    Aids,
    wording::{play_and_announce, review_words},
};
use pgnkit::{
    Move, Role,
    play::{PlayError, Session},
};

/// What has come of a command, with the words to show for it.
pub enum Effect {
    /// The game has changed, and must be saved.
    Changed(String),
    /// Nothing has changed. The words answer a question, or say why the command was refused.
    Told(String),
    Hint(Move, String),
    /// The player must choose one of these promotions.
    Choose(Vec<Move>),
    Help,
    /// The review of the finished game, which may be long.
    Review(String),
    /// This new game is to follow the finished one.
    Rematch(Box<Session>),
    Quit,
}

pub const PROMOTION_QUESTION: &str = "Promote to which piece: queen (q), rook (r), bishop (b) or knight (n)?";

/// The one of `promotions` that `answer` names, by the piece's name or its letter.
pub fn chosen_promotion(promotions: &[Move], answer: &str) -> Option<Move> {
    let is_named = |role: Role| {
        answer.eq_ignore_ascii_case(role.name()) || answer.eq_ignore_ascii_case(&role.to_char().to_string())
    };
    promotions.iter().copied().find(|mv| mv.promotion().is_some_and(is_named))
}

/// Plays a move with no warning.
pub fn play_move(session: &mut Session, mv: Move) -> Effect {
    play_and_announce(session, mv).map_or_else(refusal, Effect::Changed)
}

/// Plays a person's move, unless it is a blunder that they want to be warned of and have not just been.
pub fn try_move(session: &mut Session, mv: Move, aids: &mut Aids) -> Effect {
    let is_confirmed = aids.warned_of.take() == Some(mv);
    match (aids.warnings && !is_confirmed).then(|| session.blunder_warning(mv)).flatten() {
        Some(fault) => {
            aids.warned_of = Some(mv);
            Effect::Told(format!("Careful: {} {fault}. Play it again if you mean it.", session.position().san(mv)))
        }
        None => play_move(session, mv),
    }
}

/// Carries out a typed `line`. One that is no command is taken as a move.
pub fn carry_out(line: &str, session: &mut Session, aids: &mut Aids) -> Effect {
    try_command(line, session, aids).unwrap_or_else(refusal)
}

fn refusal(error: PlayError) -> Effect {
    match error {
        PlayError::PromotionMissing(moves) => Effect::Choose(moves),
        _ => Effect::Told(error.to_string()),
    }
}

fn try_command(line: &str, session: &mut Session, aids: &mut Aids) -> Result<Effect, PlayError> {
    let position = session.position();
    let list = |moves: Vec<Move>| {
        Effect::Told(format!("Legal moves: {}", moves.iter().map(|&mv| position.san(mv)).collect::<Vec<_>>().join(" ")))
    };
    Ok(match line.to_ascii_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
        ["hint"] => {
            let hint = session.hint()?;
            let words = format!("Hint: {}, which {}.", position.san(hint.best_move()), hint.reason());
            Effect::Hint(hint.best_move(), words)
        }
        ["undo"] if !aids.undo => Effect::Told("Undo is switched off.".to_owned()),
        ["undo"] => {
            let undone = session.undo()?;
            aids.warned_of = None;
            Effect::Changed(format!("Took back {}.", session.position().numbered_line(&undone)))
        }
        ["resign"] => Effect::Changed(format!("{} resigns.", session.resign()?)),
        ["moves"] => list(session.legal_moves()?),
        ["moves", from] => match from.parse() {
            Ok(square) => list(session.moves_from(square)?),
            Err(_) => Effect::Told("A square is like e2.".to_owned()),
        },
        ["threats"] => {
            let name = |square| Some(format!("{} on {square}", position.piece_at(square)?.role));
            let names: Vec<String> = session.threats().into_iter().filter_map(name).collect();
            Effect::Told(if names.is_empty() {
                "No piece is attacked.".to_owned()
            } else {
                format!("Attacked: {}.", names.join(", "))
            })
        }
        ["warnings"] => {
            aids.warnings ^= true;
            Effect::Told(format!("The warning before a blunder is {}.", if aids.warnings { "on" } else { "off" }))
        }
        ["review"] => Effect::Review(review_words(session, &session.review()?)),
        ["rematch"] => Effect::Rematch(session.rematch()?.into()),
        ["help" | "?"] => Effect::Help,
        ["quit" | "exit"] => Effect::Quit,
        _ => {
            let mv = session.parse_move(&line.split_whitespace().collect::<String>())?;
            try_move(session, mv, aids)
        }
    })
}
