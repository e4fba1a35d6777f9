//! The state of a game in progress, and the things that change it: moving, taking back and resigning.

use std::time::SystemTime;

use super::{GameEnd, PlayError, Settings, book::SessionBook, record::SavedGame};
use crate::{
    engine::{DEFAULT_NODES, Limit, Player, PrincipalVariation, Query, Searcher},
    game::Game,
    notation::values::Date,
    rules::{Color, History, Move, Position, Role},
};

/// A game in progress. Every draw is automatic, so threefold repetition and the 50-move rule need no claim.
///
/// ```
/// use pgnkit::{Level, Position, play::{Session, Settings}};
///
/// let mut session = Session::new(Settings::new(None, Level::Easy, 0), Position::default());
/// for text in ["f3", "e5", "g4", "qh4"] {
///     session.play(session.parse_move(text)?)?;
/// }
/// assert_eq!(session.end().unwrap().to_string(), "Black wins by checkmate");
/// # Ok::<(), pgnkit::play::PlayError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Session {
    pub(super) settings: Settings,
    pub(super) start: Position,
    /// These are legal in turn from `start`, and none is a null move.
    pub(super) moves: Vec<Move>,
    pub(super) hints: u32,
    pub(super) undos: u32,
    /// The side that has resigned.
    pub(super) resigned: Option<Color>,
    /// The day on which the game began, as a `Date` tag has it.
    pub(super) date: String,
    pub(super) book: Option<SessionBook>,
}

impl Session {
    /// A new game from `start`, dated today in UTC.
    pub fn new(settings: Settings, start: Position) -> Session {
        let days = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs() / 86_400);
        let date = Date::after_epoch(days).pgn();
        Session { settings, start, moves: Vec::new(), hints: 0, undos: 0, resigned: None, date, book: None }
    }

    /// Who plays, and how well the CPU does.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// The position that the game began from.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// How many hints have been given.
    pub fn hints_used(&self) -> u32 {
        self.hints
    }

    /// How many times a move has been taken back.
    pub fn undos_used(&self) -> u32 {
        self.undos
    }

    /// The current position.
    pub fn position(&self) -> Position {
        self.start.after_all(&self.moves)
    }

    /// Each move so far, with the position before it.
    pub fn played(&self) -> impl Iterator<Item = (Position, Move)> {
        let mut position = self.start.clone();
        self.moves.iter().map(move |&mv| {
            let before = position.clone();
            position.apply(mv);
            (before, mv)
        })
    }

    /// The pieces that `color` has taken, the most valuable first. Those that the start lacked count as taken.
    pub fn taken_by(&self, color: Color) -> Vec<Role> {
        self.start.taken_by(color, &self.moves)
    }

    /// The game so far, with the tags that a new save would have.
    pub fn to_game(&self) -> Game {
        SavedGame::new(self).into_game()
    }

    /// How the game has ended, if it has.
    pub fn end(&self) -> Option<GameEnd> {
        let mut position = self.start.clone();
        let mut history = History::default();
        history.restart(&position);
        for &mv in &self.moves {
            position.apply(mv);
            history.record(mv, &position);
        }
        match history.ending(&position) {
            Some(ending) => Some(GameEnd { winner: ending.winner(&position), ending: Some(ending) }),
            None => self.resigned.map(|loser| GameEnd { winner: Some(!loser), ending: None }),
        }
    }

    /// Whether the game is waiting for [`Session::cpu_move`] to be played.
    pub fn is_cpus_turn(&self) -> bool {
        self.settings.side() == Some(!self.position().turn()) && self.end().is_none()
    }

    fn refuse_if_over(&self) -> Result<(), PlayError> {
        self.end().map_or(Ok(()), |end| Err(PlayError::GameOver(end)))
    }

    /// The current position, if a person may move in it.
    pub(super) fn players_position(&self) -> Result<Position, PlayError> {
        self.refuse_if_over()?;
        if self.is_cpus_turn() { Err(PlayError::CpusTurn) } else { Ok(self.position()) }
    }

    /// The legal move that a person means by `text`. It takes what [`Position::parse_move`] does, in either case.
    pub fn parse_move(&self, text: &str) -> Result<Move, PlayError> {
        let position = self.players_position()?;
        // A leading `b` is first read as a pawn's file, and only failing that as the bishop.
        let as_bishop = || position.parse_move(&format!("B{}", text.strip_prefix('b')?)).ok();
        let in_lower_case = || position.parse_move(&text.to_lowercase()).ok();
        let promoting_to = |role: Role| {
            position.parse_move(&format!("{}={}", text.trim_end_matches(['+', '#', '=']), role.to_char())).ok()
        };
        match position.parse_move(text).or_else(|error| as_bishop().or_else(in_lower_case).ok_or(error)) {
            Ok(mv) if mv.is_null() => Err(PlayError::NullMove),
            Ok(mv) => Ok(mv),
            Err(error) if error.reason() == Some("promotion-missing") => {
                Err(PlayError::PromotionMissing(Role::PROMOTIONS.into_iter().filter_map(promoting_to).collect()))
            }
            Err(error) => Err(PlayError::BadMove(error)),
        }
    }

    /// Plays `mv` for the side to move, whether that is a person or the CPU.
    pub fn play(&mut self, mv: Move) -> Result<(), PlayError> {
        self.refuse_if_over()?;
        if mv.is_null() {
            return Err(PlayError::NullMove);
        }
        self.position().play(mv).map_err(PlayError::BadMove)?;
        self.moves.push(mv);
        Ok(())
    }

    /// The line that `player` chooses in the current position, which must have a legal move.
    pub(super) fn search(&self, player: Player) -> Option<PrincipalVariation> {
        let limit = Limit::nodes(4 * DEFAULT_NODES);
        let query = Query { start: &self.start, moves: &self.moves, limit, lines: 1 };
        player.analyse(&mut Searcher::for_limit(limit), query).ok()?.variations.into_iter().next()
    }

    /// The move that the CPU chooses, if it is its turn. The move is not played, so that a front end can search on a
    /// clone in another thread and stay responsive.
    pub fn cpu_move(&self) -> Option<Move> {
        let player = Player { level: self.settings.level(), elo: self.settings.elo(), seed: self.settings.seed() };
        let from_book = || self.book()?.choose(&self.position(), player.seed, |_| true);
        self.is_cpus_turn().then(|| from_book().or_else(|| Some(self.search(player)?.moves[0])))?
    }

    /// Takes back a person's last move, with any reply by the CPU, and returns those moves in the order played.
    pub fn undo(&mut self) -> Result<Vec<Move>, PlayError> {
        if self.resigned.is_some() {
            return Err(PlayError::Resigned);
        }
        let movers: Vec<Color> = self.played().map(|(before, _)| before.turn()).collect();
        let is_person = |&mover: &Color| self.settings.side().is_none_or(|side| side == mover);
        let last = movers.iter().rposition(is_person).ok_or(PlayError::NothingToUndo)?;
        self.undos = self.undos.saturating_add(1);
        Ok(self.moves.split_off(last))
    }

    /// Gives up the game, and returns the side that loses: the player's, or between two people the side to move.
    pub fn resign(&mut self) -> Result<Color, PlayError> {
        self.refuse_if_over()?;
        let loser = self.settings.side().unwrap_or_else(|| self.position().turn());
        self.resigned = Some(loser);
        Ok(loser)
    }
}
