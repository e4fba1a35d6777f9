//! The line mode: playing with one command a line and no full screen, for scripts and screen readers.

use std::io::{BufRead, Write};

use super::{
    Aids,
    command::{Effect, PROMOTION_QUESTION, carry_out, chosen_promotion, try_move},
    help::{COMMANDS, RULES},
    wording::{OFFER, closing_words, earlier_game, material_lead, play_and_announce, player_name, save_failure},
};
use pgnkit::{
    Color,
    play::{SaveFile, Session},
    text::printable,
};

/// The answer to `board`: the diagram, the captures, the moves and the FEN.
fn describe(session: &Session, aids: Aids) -> String {
    let position = session.position();
    let mut lines = vec![position.diagram()];
    for color in Color::ALL {
        let taken: Vec<&str> = session.taken_by(color).iter().map(|role| role.name()).collect();
        if !taken.is_empty() {
            let lead = material_lead(session, color).map_or(String::new(), |lead| format!(" (+{lead})"));
            lines.push(format!("{color} has taken: {}{lead}", taken.join(", ")));
        }
    }
    if aids.move_list && !session.moves().is_empty() {
        lines.push(format!("Moves: {}", session.start().numbered_line(session.moves())));
    }
    lines.push(format!("FEN: {position}"));
    lines.join("\n")
}

/// Saves the game and then writes `words`, in that order so that a move that has been announced is never lost.
fn store_and_tell(session: &Session, words: &str, save: &mut SaveFile, out: &mut impl Write) -> anyhow::Result<()> {
    let copies = save.store(session).map_err(save_failure)?;
    writeln!(out, "{words}")?;
    Ok(copies.iter().try_for_each(|copy| writeln!(out, "{copy}"))?)
}

/// White space, and the marks that a script can have at its ends: NUL, Ctrl-Z, a byte-order mark and the like.
fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\0' | '\x1a' | '\u{feff}' | '\u{200b}' | 'ÿ')
}

/// Says who plays, and whose turn it is.
fn introduce(session: &Session, out: &mut impl Write) -> anyhow::Result<()> {
    let [white, black] = Color::ALL.map(|color| player_name(session, color));
    writeln!(out, "White: {white}. Black: {black}. Type help for the commands, or board to see it.")?;
    if session.end().is_none() {
        let position = session.position();
        writeln!(out, "{} to move.{}", position.turn(), if position.is_check() { " Check!" } else { "" })?;
    }
    Ok(())
}

/// Plays until `quit` or the end of `input`.
pub fn play(
    mut session: Session,
    mut aids: Aids,
    save: &mut SaveFile,
    input: impl BufRead,
    mut out: impl Write,
) -> anyhow::Result<()> {
    introduce(&session, &mut out)?;
    let mut lines = input.split(b'\n');
    // The promotions that the player has just been asked to choose from.
    let mut promotions = Vec::new();
    // The closing words are written once, and again only if the game changes and ends anew.
    let mut owes_closing_words = true;
    loop {
        if let Some(mv) = session.cpu_move() {
            let words = play_and_announce(&mut session, mv)?;
            store_and_tell(&session, &words, save, &mut out)?;
        }
        if owes_closing_words && let Some(words) = closing_words(&session) {
            // The result stays the last line, where scripts look for it.
            writeln!(out, "{OFFER}\n{words}")?;
            owes_closing_words = false;
        }
        out.flush()?;
        let Some(line) = lines.next().transpose()? else { return Ok(()) };
        let line = String::from_utf8_lossy(&line);
        let line = line.trim_matches(is_padding);
        if line.is_empty() {
            continue;
        }
        let effect = match chosen_promotion(&std::mem::take(&mut promotions), line) {
            Some(mv) => try_move(&mut session, mv, &mut aids),
            None if line == "board" => {
                writeln!(out, "{}", describe(&session, aids))?;
                continue;
            }
            None => carry_out(line, &mut session, &mut aids),
        };
        match effect {
            // A hint changes the count of hints, which is saved too.
            Effect::Changed(words) | Effect::Hint(_, words) => {
                store_and_tell(&session, &words, save, &mut out)?;
                owes_closing_words = true;
            }
            Effect::Told(words) => writeln!(out, "{}", printable(&words))?,
            Effect::Choose(moves) => {
                promotions = moves;
                writeln!(out, "{PROMOTION_QUESTION}")?;
            }
            Effect::Help => writeln!(out, "{COMMANDS}\n  board     the position\n\n{RULES}")?,
            Effect::Review(words) => writeln!(out, "{words}")?,
            Effect::Rematch(next) => {
                if let Some(kept) = save.begin_again(&next).map_err(save_failure)? {
                    writeln!(out, "{}", earlier_game(&kept))?;
                }
                session = *next;
                owes_closing_words = true;
                introduce(&session, &mut out)?;
            }
            Effect::Quit => return Ok(()),
        }
    }
}
