//! The full-screen board. This file sets up the terminal and runs the loop that reads input, lets the CPU think, saves
//! and redraws. `state` handles keys and clicks, and `view` and `board` draw; none of them touches the terminal.

mod board;
mod state;
#[cfg(test)]
mod tests;
mod view;

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

pub use board::Look;
use ratatui::crossterm::{
    event::{self, DisableMouseCapture, EnableMouseCapture, Event, KeyEventKind, MouseButton, MouseEventKind},
    execute,
};
use state::Screen;

use super::{
    Aids,
    wording::{earlier_game, save_failure},
};
use pgnkit::{
    Move,
    play::{SaveFile, Session},
};

/// The CPU takes at least this long, so that the player sees their own move land first.
const LEAST_THINKING_TIME: Duration = Duration::from_millis(400);

/// How long to wait for input before looking whether the CPU has finished.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Restores the terminal when it is dropped, and so even after a panic.
struct TerminalGuard;

impl Drop for TerminalGuard {
    fn drop(&mut self) {
        let _ = execute!(io::stdout(), DisableMouseCapture, ratatui::crossterm::cursor::Show);
        let _ = ratatui::try_restore();
    }
}

/// The CPU's search for a move, on a thread of its own so that the screen stays responsive.
struct CpuSearch {
    /// The game's moves when the search began. If the player has since taken one back, the answer is discarded.
    moves: Vec<Move>,
    started: Instant,
    answer: JoinHandle<Option<Move>>,
}

/// Plays until the player quits, and gives back the game.
pub fn play(session: Session, aids: Aids, look: Look, save: &mut SaveFile) -> anyhow::Result<Session> {
    let is_told_to_end = Arc::new(AtomicBool::new(false));
    for &signal in signal_hook::consts::TERM_SIGNALS {
        signal_hook::flag::register(signal, is_told_to_end.clone())?;
    }
    let _guard = TerminalGuard;
    let mut terminal = ratatui::try_init()?;
    execute!(io::stdout(), EnableMouseCapture)?;
    let mut saved = session.clone();
    let mut screen = Screen::new(session, aids, look);
    let mut search: Option<CpuSearch> = None;
    let mut needs_redraw = true;
    while !screen.has_quit && !is_told_to_end.load(Ordering::Relaxed) {
        if let Some(done) = search.take_if(|it| it.answer.is_finished() && it.started.elapsed() >= LEAST_THINKING_TIME)
        {
            let mv = done.answer.join().map_err(|_| io::Error::other("the CPU has failed; the game is saved"))?;
            if let Some(mv) = mv
                && done.moves == screen.session.moves()
                && screen.session.is_cpus_turn()
            {
                screen.play(mv);
            }
            needs_redraw = true;
        }
        if let Some(next) = screen.rematch.take() {
            match save.begin_again(&next) {
                Ok(kept) => {
                    saved = next.clone();
                    screen = Screen::new(next, screen.aids, look);
                    screen.message = kept.map_or(screen.message, |kept| earlier_game(&kept));
                }
                Err(error) => screen.message = format!("No rematch: {}", save_failure(error)),
            }
        }
        if std::mem::take(&mut needs_redraw) {
            if search.is_none() && screen.session.is_cpus_turn() {
                let session = screen.session.clone();
                search = Some(CpuSearch {
                    moves: session.moves().to_vec(),
                    started: Instant::now(),
                    answer: thread::Builder::new().spawn(move || session.cpu_move())?,
                });
            }
            if saved != screen.session {
                match save.store(&screen.session) {
                    Ok(copies) => {
                        saved = screen.session.clone();
                        if !copies.is_empty() {
                            screen.message = copies.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ");
                        }
                    }
                    Err(error) => screen.message = format!("Not saved: {}", save_failure(error)),
                }
            }
            terminal.draw(|frame| view::draw(&mut screen, frame.area(), frame.buffer_mut()))?;
        }
        if event::poll(POLL_INTERVAL)? {
            match event::read()? {
                Event::Key(key) if key.kind != KeyEventKind::Release => screen.press(key),
                Event::Mouse(mouse) => match mouse.kind {
                    MouseEventKind::Down(MouseButton::Left) => screen.click(mouse.column, mouse.row),
                    MouseEventKind::Up(MouseButton::Left) => screen.release(mouse.column, mouse.row),
                    _ => continue,
                },
                _ => {}
            }
            needs_redraw = true;
        }
    }
    save.store(&screen.session).map_err(save_failure)?;
    Ok(screen.session)
}
