//! What each game says for the standings, and the compact list of all of them.

use std::collections::HashMap;

use crate::{
    analysis::names,
    game::Game,
    notation::{
        Forfeit, Outcome,
        values::{self, Termination},
    },
    rules::Color,
};

/// What pairing programs write in place of the opponent of a player who has none.
const BYE_NAMES: [&str; 10] =
    ["bye", "spielfrei", "freilos", "exempt", "libre", "descanso", "riposo", "vrij", "noopponent", "notpaired"];

/// A player as one game names them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spelling {
    pub name: String,
    pub fide_id: Option<String>,
}

/// One game. `P` names a player, and is `None` for the missing side of a bye.
#[derive(Clone, Debug)]
pub struct GameEntry<P = Spelling> {
    pub players: [Option<P>; 2],
    pub ratings: [Option<u16>; 2],
    pub round: Option<u32>,
    /// White's and Black's half points, or `None` if the game has no result.
    pub half_points: Option<[u8; 2]>,
    pub is_forfeit: bool,
    /// Whether it is dated before March 2026, when the rules on unplayed rounds changed.
    pub is_before_2026_rules: bool,
}

impl GameEntry {
    /// `None` if a player is not named.
    pub fn of(game: &Game) -> Option<GameEntry> {
        let has_moves = game.verdict.plies > 0 || game.findings().iter().any(|finding| finding.ply().is_some());
        let player = |color: Color| {
            let name = game.tag(color.pick("White", "Black")).unwrap_or_default().trim();
            let fide_id = values::fide_id(game.tag(color.pick("WhiteFideId", "BlackFideId"))).map(str::to_owned);
            let mut words = names::words(name);
            words.retain(|word| !matches!(word.as_str(), "half" | "full" | "zero" | "point" | "1" | "2" | "0"));
            let is_nameless = values::is_placeholder(name) && fide_id.is_none();
            match () {
                _ if !has_moves && (BYE_NAMES.contains(&words.concat().as_str()) || is_nameless && name != "?") => {
                    Some(None)
                }
                _ if is_nameless => None,
                _ => Some(Some(Spelling { name: name.to_owned(), fide_id })),
            }
        };
        let players = [player(Color::White)?, player(Color::Black)?];
        let termination = game.tag("Termination");
        let is_forfeit = game.verdict.forfeit.is_some()
            || game.verdict.plies < 2 && Termination::read(termination) == Termination::Forfeit;
        // An arbiter may give one side a draw and the other a loss, for which PGN has no result.
        let penalised = match game.tag("Result").unwrap_or_default().replace('½', "1/2").replace(' ', "").as_str() {
            "1/2-0" => Some([1, 0]),
            "0-1/2" => Some([0, 1]),
            _ => None,
        };
        let half_points = match game.result() {
            Outcome::WhiteWins => Some([2, 0]),
            Outcome::BlackWins => Some([0, 2]),
            Outcome::Draw => Some([1, 1]),
            Outcome::Unknown if penalised.is_some() => penalised,
            Outcome::Unknown => (game.verdict.forfeit == Some(Forfeit::Double)
                || termination.is_some_and(|it| it.eq_ignore_ascii_case(Forfeit::Double.termination())))
            .then_some([0, 0]),
        };
        // A round is written as `3`, as `3.12` with the board, or as `Round 3`.
        let round =
            game.tag("Round").and_then(|tag| tag.split(|c: char| !c.is_ascii_digit()).find(|it| !it.is_empty()));
        players.iter().any(Option::is_some).then(|| GameEntry {
            players,
            ratings: ["WhiteElo", "BlackElo"].map(|name| game.tag(name).and_then(values::rating)),
            round: round.and_then(|round| round.parse().ok()),
            half_points,
            is_forfeit,
            is_before_2026_rules: game.date().is_some_and(|date| (date.year(), date.month().unwrap_or(12)) < (2026, 3)),
        })
    }
}

/// The games of a tournament, with each spelling of a player stored once.
#[derive(Default)]
pub struct Entries {
    pub spellings: Vec<Spelling>,
    indexes: HashMap<Spelling, u32>,
    /// Their players are indexes into `spellings`.
    pub games: Vec<GameEntry<u32>>,
    /// How many games do not name both players.
    pub nameless: u64,
    /// The first two different `Event` tags.
    pub events: Vec<String>,
}

impl Entries {
    pub fn add(&mut self, game: Option<GameEntry>, event: Option<String>) {
        self.events.extend(event.filter(|event| self.events.len() < 2 && !self.events.contains(event)));
        let Some(GameEntry { players, ratings, round, half_points, is_forfeit, is_before_2026_rules }) = game else {
            self.nameless += 1;
            return;
        };
        let mut index_of = |spelling: Spelling| {
            *self.indexes.entry(spelling).or_insert_with_key(|spelling| {
                self.spellings.push(spelling.clone());
                self.spellings.len() as u32 - 1
            })
        };
        let players = players.map(|player| player.map(&mut index_of));
        self.games.push(GameEntry { players, ratings, round, half_points, is_forfeit, is_before_2026_rules });
    }
}
