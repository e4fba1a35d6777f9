//! The state of the full screen, and how keys and clicks change it. Drawing is in `view`.

use ratatui::{
    crossterm::event::{KeyCode, KeyEvent, KeyModifiers},
    layout::Rect,
};

use super::{
    super::{
        Aids,
        command::{Effect, PROMOTION_QUESTION, carry_out, chosen_promotion, play_move, try_move},
    },
    Look,
};
use pgnkit::{Color, File, Move, Rank, Square, play::Session};

/// The most bytes that the line for typing takes.
const LONGEST_TYPED: usize = 24;

/// What a click or a key does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Chooses the piece on this square, or moves the chosen piece there.
    Square(Square),
    Promote(Move),
    /// Carries out a command as if it had been typed.
    Command(&'static str),
    /// Resigns, once it has been chosen twice in a row.
    Resign,
    ToggleMarkers,
    ToggleThreats,
    ToggleMoveList,
    ToggleUndo,
}

/// The buttons of the panel, with their labels. The keys F1, F2 and so on press them.
pub const BUTTONS: [(&str, Action); 9] = [
    ("Help", Action::Command("help")),
    ("Hint", Action::Command("hint")),
    ("Undo", Action::Command("undo")),
    ("Resign", Action::Resign),
    ("Markers", Action::ToggleMarkers),
    ("Threats", Action::ToggleThreats),
    ("Move list", Action::ToggleMoveList),
    ("Allow undo", Action::ToggleUndo),
    ("Quit", Action::Command("quit")),
];

pub struct Screen {
    pub session: Session,
    pub aids: Aids,
    pub look: Look,
    /// The words below the board.
    pub message: String,
    /// What has been typed since the last Enter.
    pub typed: String,
    /// The keyboard's cursor, which appears once an arrow key has been pressed.
    pub cursor: Option<Square>,
    /// The square of the piece that is about to be moved.
    pub selected: Option<Square>,
    pub hint: Option<Move>,
    /// The promotions that the player has been asked to choose from.
    pub promotions: Vec<Move>,
    /// The review, while it is shown in place of the help.
    pub review: Option<String>,
    /// A rematch that the player has asked for. It begins once the finished game has been put away.
    pub rematch: Option<Session>,
    /// How far the help or the review is scrolled, while it is open.
    pub help_scroll: Option<u16>,
    /// The areas that can be clicked, as they were last drawn.
    pub clickable: Vec<(Rect, Action)>,
    pub has_quit: bool,
    /// Whether Resign has been chosen once, and waits to be confirmed.
    is_resigning: bool,
}

impl Screen {
    pub fn new(session: Session, aids: Aids, look: Look) -> Screen {
        let message = "Click a piece, use the arrow keys and Enter, or type a move such as e4.".to_owned();
        Screen {
            session,
            aids,
            look,
            message,
            typed: String::new(),
            cursor: None,
            selected: None,
            hint: None,
            promotions: Vec::new(),
            review: None,
            rematch: None,
            help_scroll: None,
            clickable: Vec::new(),
            has_quit: false,
            is_resigning: false,
        }
    }

    /// The side whose pieces start at the bottom of the screen.
    pub fn bottom_side(&self) -> Color {
        self.session.settings().side().unwrap_or(Color::White)
    }

    pub fn play(&mut self, mv: Move) {
        let effect = play_move(&mut self.session, mv);
        self.show(effect);
    }

    fn show(&mut self, effect: Effect) {
        self.promotions.clear();
        match effect {
            Effect::Changed(words) => {
                self.message = words;
                self.selected = None;
                self.hint = None;
                self.is_resigning = false;
            }
            Effect::Told(words) => self.message = words,
            Effect::Hint(mv, words) => {
                self.message = words;
                self.hint = Some(mv);
            }
            Effect::Choose(moves) => {
                self.message = PROMOTION_QUESTION.to_owned();
                self.promotions = moves;
            }
            Effect::Help => (self.review, self.help_scroll) = (None, Some(0)),
            Effect::Review(words) => (self.review, self.help_scroll) = (Some(words), Some(0)),
            Effect::Rematch(next) => self.rematch = Some(*next),
            Effect::Quit => self.has_quit = true,
        }
    }

    /// Abandons whatever the player had begun.
    fn cancel(&mut self) {
        self.typed.clear();
        self.selected = None;
        self.promotions.clear();
        self.message.clear();
        self.is_resigning = false;
    }

    fn command(&mut self, line: &str) {
        let effect = carry_out(line, &mut self.session, &mut self.aids);
        self.show(effect);
    }

    fn act(&mut self, action: Action) {
        let was_resigning = std::mem::take(&mut self.is_resigning);
        match action {
            Action::Square(square) => self.choose_square(square),
            Action::Promote(mv) => {
                let effect = try_move(&mut self.session, mv, &mut self.aids);
                self.show(effect);
            }
            Action::Command(line) => self.command(line),
            Action::Resign if was_resigning || self.session.end().is_some() => self.command("resign"),
            Action::Resign => {
                self.message = "Choose Resign again to give up the game.".to_owned();
                self.is_resigning = true;
            }
            Action::ToggleMarkers => self.aids.markers ^= true,
            Action::ToggleThreats => self.aids.threats ^= true,
            Action::ToggleMoveList => self.aids.move_list ^= true,
            Action::ToggleUndo => self.aids.undo ^= true,
        }
    }

    fn choose_square(&mut self, square: Square) {
        let position = self.session.position();
        let is_own = position.piece_at(square).is_some_and(|piece| piece.color == position.turn());
        self.promotions.clear();
        match self.selected.take() {
            Some(from) if from == square => self.message.clear(),
            // Choosing another own piece selects that one instead, unless the king castles by going onto its rook.
            Some(from) if !is_own || self.session.parse_move(&format!("{from}{square}")).is_ok() => {
                self.command(&format!("{from}{square}"))
            }
            _ => match self.session.moves_from(square) {
                Ok(_) => {
                    self.selected = Some(square);
                    self.message = format!("Where should the piece on {square} go?");
                }
                Err(why) => self.message = why.to_string(),
            },
        }
    }

    fn action_at(&self, column: u16, row: u16) -> Option<Action> {
        self.clickable.iter().rfind(|(area, _)| area.contains((column, row).into())).map(|&(_, action)| action)
    }

    /// Handles a press of the mouse button. If the help is open, that only closes it.
    pub fn click(&mut self, column: u16, row: u16) {
        self.cursor = None;
        if self.help_scroll.take().is_none()
            && let Some(action) = self.action_at(column, row)
        {
            self.act(action);
        }
    }

    /// Handles a release of the mouse button, which over another square ends a drag.
    pub fn release(&mut self, column: u16, row: u16) {
        if let Some(Action::Square(square)) = self.action_at(column, row)
            && self.selected.is_some_and(|from| from != square)
        {
            self.choose_square(square);
        }
    }

    /// Moves the cursor as seen on the screen. If there is none yet, it appears on the home square of the king's pawn.
    fn move_cursor(&mut self, right: i8, up: i8) {
        let side = self.bottom_side();
        let moved = |square: Square| {
            let line = |line: i8, step: i8| (line + step * side.pick(1, -1)).clamp(0, 7) as usize;
            Square::new(File::ALL[line(square.file() as i8, right)], Rank::ALL[line(square.rank() as i8, up)])
        };
        self.cursor = Some(
            self.cursor.or(self.selected).map_or(Square::new(File::E, side.pick(Rank::Second, Rank::Seventh)), moved),
        );
    }

    /// Handles a key. While the help is open, keys scroll or close it; while a promotion waits, letters choose it.
    pub fn press(&mut self, key: KeyEvent) {
        let promotion = key.code.as_char().and_then(|letter| chosen_promotion(&self.promotions, &letter.to_string()));
        match (key.code, self.help_scroll, promotion) {
            (KeyCode::Char('c' | 'd' | 'q'), ..) if key.modifiers.contains(KeyModifiers::CONTROL) => {
                self.has_quit = true
            }
            (KeyCode::Down | KeyCode::PageDown | KeyCode::Char(' '), Some(line), _) => {
                self.help_scroll = Some(line + if key.code == KeyCode::Down { 1 } else { 16 })
            }
            (KeyCode::Up | KeyCode::PageUp, Some(line), _) => {
                self.help_scroll = Some(line.saturating_sub(if key.code == KeyCode::Up { 1 } else { 16 }))
            }
            (_, Some(_), _) => self.help_scroll = None,
            (.., Some(mv)) => self.act(Action::Promote(mv)),
            (KeyCode::F(number @ 1..=9), ..) => self.act(BUTTONS[usize::from(number) - 1].1),
            (KeyCode::Left, ..) => self.move_cursor(-1, 0),
            (KeyCode::Right, ..) => self.move_cursor(1, 0),
            (KeyCode::Up, ..) => self.move_cursor(0, 1),
            (KeyCode::Down, ..) => self.move_cursor(0, -1),
            (KeyCode::Enter | KeyCode::Char(' '), ..) if self.typed.is_empty() => {
                self.cursor.into_iter().for_each(|square| self.act(Action::Square(square)))
            }
            (KeyCode::Char('?'), ..) if self.typed.is_empty() => self.command("help"),
            (KeyCode::Enter, ..) => {
                let line = std::mem::take(&mut self.typed);
                self.command(&line);
            }
            (KeyCode::Backspace, ..) => drop(self.typed.pop()),
            (KeyCode::Esc, ..) => self.cancel(),
            (KeyCode::Char(c), ..) if !c.is_control() && self.typed.len() < LONGEST_TYPED => self.typed.push(c),
            _ => {}
        }
    }
}
