//! A repertoire as a set of positions with their moves, and where a game leaves it.

use std::collections::{HashMap, HashSet, VecDeque};

use super::{MoveCode, NO_MOVE, lines::for_each_line};
use crate::{
    engine::Book,
    game::Game,
    rules::{Color, Move, Position},
};

/// How a game parts from a repertoire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DepartureKind {
    /// A player made another move than those of the repertoire.
    Deviation,
    /// The game went on where the repertoire has no more moves.
    RepertoireEnded,
    /// The game's last position is in the repertoire.
    GameEnded,
    /// None of the game's positions is in the repertoire.
    NeverIn,
    /// The game cannot be replayed as far as it takes to tell.
    Unreadable,
}

impl DepartureKind {
    /// `deviation`, `repertoire-ended`, `game-ended`, `never-in` or `unreadable`.
    pub fn name(self) -> &'static str {
        match self {
            DepartureKind::Deviation => "deviation",
            DepartureKind::RepertoireEnded => "repertoire-ended",
            DepartureKind::GameEnded => "game-ended",
            DepartureKind::NeverIn => "never-in",
            DepartureKind::Unreadable => "unreadable",
        }
    }
}

/// Where one game left a repertoire for good: after the last of its positions that the repertoire has.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Departure {
    /// The name of the game's file.
    pub file: String,
    /// The game's place in that file, counted from 1.
    pub game: u64,
    /// The `White` tag.
    pub white: Option<String>,
    /// The `Black` tag.
    pub black: Option<String>,
    /// How it left.
    pub kind: DepartureKind,
    /// The game's last position that the repertoire has.
    pub position: Option<Position>,
    /// The move played in that position.
    pub played: Option<Move>,
    /// The ply of that move, counted from 1.
    pub ply: Option<usize>,
    /// The side that deviated, if one did.
    pub left_by: Option<Color>,
    /// The repertoire's moves in that position.
    pub expected: Vec<Move>,
    /// If the game left the repertoire earlier too and transposed back, the ply at which it first did.
    pub detour_ply: Option<usize>,
}

impl Departure {
    /// The name of the player who deviated.
    pub fn player(&self) -> Option<&str> {
        self.left_by?.pick(&self.white, &self.black).as_deref()
    }
}

pub enum Repertoire {
    Lines(RepertoireLines),
    Book(Book),
}

/// For each position's key, its moves in the order written, each with the number of games that have it.
#[derive(Default)]
pub struct RepertoireLines(HashMap<u64, Vec<(MoveCode, u64)>>);

impl RepertoireLines {
    /// Adds what [`repertoire_moves`] has given for some games.
    pub fn add(&mut self, moves: &[(u64, MoveCode)]) {
        for &(key, code) in moves {
            let known = self.0.entry(key).or_default();
            match known.iter_mut().find(|(own, _)| *own == code) {
                Some((_, games)) => *games += 1,
                None => known.extend((code != NO_MOVE).then_some((code, 1))),
            }
        }
    }
}

/// The position's key and the move's code for each move in any line of `game`, once. Each line's last position comes too.
pub fn repertoire_moves(game: &Game) -> Vec<(u64, MoveCode)> {
    let mut moves = Vec::new();
    for_each_line(game, |line, start| {
        let mut position = start.clone();
        for (played, _) in line.moves() {
            moves.push((position.key(), played.mv.polyglot_code()));
            position.apply(played.mv);
        }
        moves.push((position.key(), NO_MOVE));
    });
    let mut seen = HashSet::new();
    moves.retain(|&slot| seen.insert(slot));
    moves
}

impl Repertoire {
    pub fn has_moves(&self) -> bool {
        match self {
            Repertoire::Lines(lines) => lines.0.values().any(|moves| !moves.is_empty()),
            Repertoire::Book(_) => true,
        }
    }

    /// The moves in `position`, each with its games or its weight. `None` if the position is not known. A book does not
    /// know those in which its lines end.
    fn moves(&self, position: &Position) -> Option<Vec<(Move, u64)>> {
        match self {
            Repertoire::Lines(lines) => {
                let legal = |&(code, games): &(MoveCode, u64)| Some((position.move_of_polyglot_code(code)?, games));
                Some(lines.0.get(&position.key())?.iter().filter_map(legal).collect())
            }
            Repertoire::Book(book) => {
                let moves: Vec<_> = book.moves(position).into_iter().map(|(mv, weight)| (mv, weight.into())).collect();
                (!moves.is_empty()).then_some(moves)
            }
        }
    }

    /// The part that lies at most `plies` below `root`, by moves that have at least `min_games`.
    pub fn below(&self, root: &Position, plies: usize, min_games: u64) -> Repertoire {
        let mut lines = HashMap::new();
        let mut queue = VecDeque::from([(root.clone(), 0)]);
        while let Some((position, depth)) = queue.pop_front() {
            if lines.contains_key(&position.key()) {
                continue;
            }
            let mut moves = self.moves(&position).unwrap_or_default();
            moves.retain(|&(_, games)| games >= min_games && depth < plies);
            queue.extend(moves.iter().map(|&(mv, _)| (position.after(mv), depth + 1)));
            lines.insert(position.key(), moves.iter().map(|&(mv, games)| (mv.polyglot_code(), games)).collect());
        }
        Repertoire::Lines(RepertoireLines(lines))
    }

    /// Where the main line of `game` leaves the repertoire.
    pub fn departure(&self, game: &Game) -> Departure {
        let [white, black] = ["White", "Black"].map(|name| game.tag(name).map(str::to_owned));
        let mut departure = Departure {
            file: game.file().unwrap_or_default().to_owned(),
            game: game.number(),
            white,
            black,
            kind: DepartureKind::Unreadable,
            position: None,
            played: None,
            ply: None,
            left_by: None,
            expected: Vec::new(),
            detour_ply: None,
        };
        let Some(mut position) = game.start().cloned() else { return departure };
        let mut first_exit = None;
        let mut has_followed = false;
        for (ply, played) in (1..).zip(game.moves().map(Some).chain([None])) {
            if let Some(moves) = self.moves(&position).or(has_followed.then(Vec::new)) {
                departure.expected = moves.into_iter().map(|(mv, _)| mv).collect();
                departure.position = Some(position.clone());
                (departure.played, departure.ply, departure.detour_ply) = (played, played.map(|_| ply), first_exit);
                has_followed = played.is_some_and(|mv| departure.expected.contains(&mv));
                first_exit = first_exit.or((!has_followed).then_some(ply));
            }
            played.into_iter().for_each(|mv| position.apply(mv));
        }
        let is_cut_short = game.findings().iter().any(|finding| finding.is_error() && !finding.in_variation);
        (departure.kind, departure.left_by) = match &departure.position {
            _ if is_cut_short && departure.played.is_none() => (DepartureKind::Unreadable, None),
            None => (DepartureKind::NeverIn, None),
            Some(_) if departure.played.is_none() => (DepartureKind::GameEnded, None),
            Some(_) if departure.expected.is_empty() => (DepartureKind::RepertoireEnded, None),
            Some(position) => (DepartureKind::Deviation, Some(position.turn())),
        };
        departure
    }
}
