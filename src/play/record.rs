//! Turning a session into a PGN game and back. Its settings and counts go in tags whose names start with `Pgnkit`.
//!
//! The user may edit a save in another program. So the game that was read is kept and updated, with whatever tags and
//! *notes* (comments, NAGs and variations) they have added.

use super::{GameEnd, Session, Settings, book::SessionBook};
use crate::{
    engine::Level,
    game::{Game, LineBuilder, Options},
    notation::Outcome,
    repair::read_games,
    rules::{Color, Position},
};

/// The version of the tags that start with `Pgnkit`.
const VERSION: u32 = 1;

/// A session, and the game that records it.
#[derive(Clone, Debug)]
pub struct SavedGame {
    pub session: Session,
    game: Game,
}

impl SavedGame {
    /// Records `session` in a new game, which has no edits by the user.
    pub fn new(session: &Session) -> SavedGame {
        let tags = [
            ("Event", "Casual game".to_owned()),
            ("Date", session.date.clone()),
            ("White", session.settings.name(Color::White)),
            ("Black", session.settings.name(Color::Black)),
        ];
        let fen = (session.start != Position::default()).then(|| ("FEN", session.start.fen()));
        let tags: String = tags.into_iter().chain(fen).map(|(name, value)| format!("[{name} \"{value}\"]\n")).collect();
        let game = read_games(&format!("{tags}\n*"), &Options::default()).pop().unwrap_or_else(Game::empty);
        SavedGame { session: Session { moves: Vec::new(), ..session.clone() }, game }.updated(session)
    }

    /// Reads a save. The error says why `text` is not one.
    pub fn read(text: &str) -> Result<SavedGame, String> {
        let games = read_games(text, &Options::default());
        let [game] = <[Game; 1]>::try_from(games).map_err(|games| format!("it has {} games, not one", games.len()))?;
        if let Some(finding) = game.findings().first() {
            return Err(format!("at line {}, {}", finding.line(), finding.message()));
        }
        Ok(SavedGame { session: session_of(&game)?, game })
    }

    pub fn into_game(self) -> Game {
        self.game
    }

    pub fn to_pgn(&self) -> String {
        self.game.to_pgn()
    }

    /// Whether `other` has the same moves, settings and counts. The date is ignored, since the user may edit it.
    pub fn is_same_session(&self, other: &SavedGame) -> bool {
        self.session == Session { date: self.session.date.clone(), ..other.session.clone() }
    }

    /// Whether the game has a result that its session has not reached, such as a draw that the user has written in.
    /// The next update overwrites such a result.
    pub fn has_foreign_result(&self) -> bool {
        let is_unusual = |text: &str| Outcome::from_tag(text).is_none();
        self.game.result() != result(&self.session) || self.game.tag("Result").is_some_and(is_unusual)
    }

    /// How many of the saved moves, counted from the start, `session` has not taken back.
    fn shared_plies(&self, session: &Session) -> usize {
        self.session.moves.iter().zip(&session.moves).take_while(|(saved, played)| saved == played).count()
    }

    /// Whether `session` has taken back a move that has a comment, a NAG or a variation.
    pub fn loses_notes_to(&self, session: &Session) -> bool {
        self.game.main_line().moves().skip(self.shared_plies(session)).any(|(_, notes)| !notes.is_empty())
    }

    /// This game, updated to record `session`. The user's tags stay, and so do the notes on every move that stays.
    pub fn updated(&self, session: &Session) -> SavedGame {
        let Session { settings, start, moves, hints, undos, .. } = session;
        let (shared, added) = moves.split_at(self.shared_plies(session));
        let mut game = self.game.clone();
        game.rewrite(&mut LineBuilder::default(), |line, draft| {
            draft.copy(line.introduction());
            for (played, notes) in line.moves().take(shared.len()) {
                draft.play(played);
                draft.copy(notes);
            }
            draft.play_all(start.after_all(shared), added);
        });
        game.verdict.result = result(session);
        for (name, value) in [
            ("Result", result(session).to_string()),
            ("PgnkitVersion", VERSION.to_string()),
            ("PgnkitSide", settings.side().map_or("both", Color::name).to_owned()),
            ("PgnkitLevel", settings.level().name().to_owned()),
            ("PgnkitSeed", settings.seed().to_string()),
            ("PgnkitHints", hints.to_string()),
            ("PgnkitUndos", undos.to_string()),
            ("PlyCount", moves.len().to_string()),
        ] {
            game.set_tag(name, &value);
        }
        match settings.elo() {
            Some(elo) => game.set_tag("PgnkitElo", &elo.to_string()),
            None => game.remove_tag("PgnkitElo"),
        }
        match session.book_path() {
            Some(path) => game.set_tag("PgnkitBook", &path.to_string_lossy()),
            None => game.remove_tag("PgnkitBook"),
        }
        SavedGame { session: session.clone(), game }
    }
}

fn result(session: &Session) -> Outcome {
    session.end().map_or(Outcome::Unknown, GameEnd::outcome)
}

/// The session that `game` records. The error says why it records none.
fn session_of(game: &Game) -> Result<Session, String> {
    fn tag<T>(game: &Game, name: &str, read: impl Fn(&str) -> Option<T>) -> Result<T, String> {
        game.tag(name).and_then(read).ok_or(format!("its {name} tag is missing or wrong"))
    }
    let number = |name| tag(game, name, |value| value.parse::<u32>().ok());
    if number("PgnkitVersion")? > VERSION {
        return Err("it was saved by a newer pgnkit".to_owned());
    }
    let moves: Vec<_> = game.moves().collect();
    if number("PlyCount")? as usize != moves.len() || moves.iter().any(|mv| mv.is_null()) {
        return Err("its moves are not those that were saved".to_owned());
    }
    let side = |value: &str| {
        [None, Some(Color::White), Some(Color::Black)]
            .into_iter()
            .find(|side| side.map_or("both", Color::name) == value)
    };
    let settings = Settings::new(
        tag(game, "PgnkitSide", side)?,
        tag(game, "PgnkitLevel", Level::named)?,
        tag(game, "PgnkitSeed", |value| value.parse().ok())?,
    );
    Ok(Session {
        settings: if game.tag("PgnkitElo").is_some() { settings.with_elo(number("PgnkitElo")?) } else { settings },
        start: game.start().cloned().unwrap_or_default(),
        moves,
        hints: number("PgnkitHints")?,
        undos: number("PgnkitUndos")?,
        // A win that the board does not explain was a resignation.
        resigned: game.result().winner().filter(|_| game.ending().is_none()).map(|winner| !winner),
        date: game.date().map_or("????.??.??".to_owned(), |date| date.pgn()),
        book: game.tag("PgnkitBook").map(SessionBook::named),
    })
}
