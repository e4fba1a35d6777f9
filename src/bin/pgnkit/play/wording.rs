//! The sentences about a game that both the line mode and the full screen show.

use std::path::Path;

use pgnkit::{
    Color, Move, Review,
    play::{PlayError, SaveError, Session},
};

/// What `color` is called while playing. A person who plays the CPU is addressed directly.
pub fn player_name(session: &Session, color: Color) -> String {
    let settings = session.settings();
    if settings.side() == Some(color) { "You".to_owned() } else { settings.name(color) }
}

/// How many pawns' worth of material `color` is ahead by, if it is ahead.
pub fn material_lead(session: &Session, color: Color) -> Option<i32> {
    Some(session.position().material() * color.pick(1, -1)).filter(|&lead| lead > 0)
}

/// Plays `mv`, and says what happened: `You play 3. Bxc6, taking a knight.`
pub fn play_and_announce(session: &mut Session, mv: Move) -> Result<String, PlayError> {
    let before = session.position();
    session.play(mv)?;
    let name = player_name(session, before.turn());
    let verb = if session.settings().side() == Some(before.turn()) { "play" } else { "plays" };
    let en_passant = if mv.is_en_passant() { " en passant" } else { "" };
    let capture = before.captured_by(mv).map_or(String::new(), |role| format!(", taking a {role}{en_passant}"));
    let check = if session.position().is_check() && session.end().is_none() { " Check!" } else { "" };
    Ok(format!("{name} {verb} {}{capture}.{check}", before.numbered_line(&[mv])))
}

/// The closing words, once the game is over.
pub fn closing_words(session: &Session) -> Option<String> {
    let end = session.end()?;
    Some(format!(
        "Game over: {}. {end}. Hints used: {}. Undos used: {}.",
        end.outcome(),
        session.hints_used(),
        session.undos_used()
    ))
}

/// What the player can do once the game is over.
pub const OFFER: &str = "Type review to go over the game, or rematch to play again.";

/// Each person's accuracy, and the advice on each of their bad moves.
pub fn review_words(session: &Session, review: &Review) -> String {
    let is_person = |color: Color| session.settings().side().is_none_or(|side| side == color);
    let accuracy =
        |color| Some(format!("{} played with {:.0}% accuracy.", player_name(session, color), review.accuracy(color)?));
    let mut lines: Vec<String> =
        Color::ALL.into_iter().filter(|&color| is_person(color)).filter_map(accuracy).collect();
    let own_moves = session.played().zip(review.moves()).filter(|((before, _), _)| is_person(before.turn()));
    let advice: Vec<String> = own_moves
        .filter_map(|((before, mv), review)| Some(format!("{}: {}", before.numbered_line(&[mv]), review.advice()?)))
        .collect();
    lines.extend(advice.is_empty().then(|| "The engine has found no mistake.".to_owned()));
    [lines, advice].concat().join("\n")
}

pub fn earlier_game(copy: &Path) -> String {
    format!("The earlier game is kept as {}.", copy.display())
}

/// `error`, with what a user of this program can do about it.
pub fn save_failure(error: SaveError) -> anyhow::Error {
    const OR_ELSE: &str = "or choose another file with --save";
    match error {
        SaveError::Damaged(..) => anyhow::anyhow!("{error}. It is left as it is; move it away, {OR_ELSE}"),
        SaveError::InUse(path) => {
            anyhow::anyhow!("{} is in use by another pgnkit play; quit that game, {OR_ELSE}", path.display())
        }
        _ => error.into(),
    }
}
