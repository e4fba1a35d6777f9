//! Naming a game's opening by the last named position that it reaches, so that the order of the moves does not matter.

use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, Hasher},
};

use crate::{
    game::Game,
    notation::{MoveError, quoted},
    rules::Position,
};

/// The name of an opening, with its code in the Encyclopaedia of Chess Openings (ECO).
///
/// ```
/// let game = &pgnkit::read_games("1. e4 c5 *", &pgnkit::Options::default())[0];
/// let openings = pgnkit::Openings::built_in()?;
/// let opening = openings.of(game).unwrap();
/// assert_eq!((opening.eco(), opening.name()), ("B20", "Sicilian Defense"));
/// # Ok::<(), pgnkit::OpeningsError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    pub(crate) eco: String,
    pub(crate) name: String,
}

impl Opening {
    /// The ECO code, such as `B20`.
    pub fn eco(&self) -> &str {
        &self.eco
    }

    /// The name, such as `Sicilian Defense`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name up to its colon, such as `French Defense`.
    pub fn family(&self) -> &str {
        self.name.split_once(':').map_or(&self.name, |(family, _)| family)
    }
}

/// Why a table of openings cannot be read. Lines are counted from 1.
///
/// ```
/// let error = pgnkit::Openings::empty().add("X01\tMine\t1. Nf6").unwrap_err();
/// assert!(matches!(error, pgnkit::OpeningsError::BadMove { line: 1, .. }));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpeningsError {
    /// The text is no table. The message says why.
    #[error("{0}")]
    Malformed(String),
    /// A row lacks one of the three columns.
    #[error("line {line} needs an ECO code, a name and moves, with tabs between them")]
    #[non_exhaustive]
    ShortRow {
        /// The row's line.
        line: u64,
    },
    /// A row has a move that is unreadable, ambiguous or illegal.
    #[error("line {line}, at {}: {cause}", quoted(.written))]
    #[non_exhaustive]
    BadMove {
        /// The row's line.
        line: u64,
        /// The move as it is written.
        written: String,
        /// What is wrong with it.
        cause: MoveError,
    },
}

/// Passes a position's key through unchanged, since it is already a good hash.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }
}

/// A catalogue of named opening positions.
///
/// ```
/// let mut openings = pgnkit::Openings::empty();
/// openings.add("A00\tMy system\t1. a3 e5 2. h3")?;
/// let transposed = &pgnkit::read_games("1. h3 e5 2. a3 d5 *", &pgnkit::Options::default())[0];
/// assert_eq!(openings.of(transposed).unwrap().name(), "My system");
/// # Ok::<(), pgnkit::OpeningsError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Openings {
    by_key: HashMap<u64, Opening, BuildHasherDefault<KeyHasher>>,
    /// The fewest pieces in any named position. Once a game has fewer, it can reach no more names.
    fewest_pieces: u32,
}

impl Openings {
    /// A catalogue with no openings, to [`add`](Openings::add) to.
    pub fn empty() -> Openings {
        Openings { by_key: HashMap::default(), fewest_pieces: u32::MAX }
    }

    /// Whether it names no position.
    pub fn is_empty(&self) -> bool {
        self.by_key.is_empty()
    }

    /// Lichess's catalogue. Each call replays all its lines, so keep the result.
    pub fn built_in() -> Result<Openings, OpeningsError> {
        let mut openings = Openings::empty();
        openings.add(include_str!(concat!(env!("OUT_DIR"), "/openings.tsv"))).map(|()| openings)
    }

    /// Adds the rows of a tab-separated table with the columns `eco`, `name` and `pgn`. Without a header, they are
    /// taken in that order.
    ///
    /// Of two names for a position, the first stays. After an error, the rows above the faulty one have been added.
    pub fn add(&mut self, tsv: &str) -> Result<(), OpeningsError> {
        let tsv = tsv.replace("\r\n", "\n").replace('\r', "\n");
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(b'\t')
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(tsv.as_bytes());
        let rows: Vec<csv::StringRecord> =
            reader.records().collect::<Result<_, _>>().map_err(|cause| OpeningsError::Malformed(cause.to_string()))?;
        let columns = |row: &csv::StringRecord| {
            let [eco, name, moves] =
                ["eco", "name", "pgn"].map(|wanted| row.iter().position(|name| name.eq_ignore_ascii_case(wanted)));
            Some([eco?, name?, moves?])
        };
        // Whatever stands above the header is a title.
        let header = rows.iter().enumerate().find_map(|(index, row)| Some((index + 1, columns(row)?)));
        let (first, places) = header.unwrap_or((0, [0, 1, 2]));
        for row in rows[first..].iter().filter(|row| row.iter().any(|cell| !cell.is_empty()) && columns(row).is_none())
        {
            let line = row.position().map_or(0, csv::Position::line);
            let [Some(eco), Some(name), Some(moves)] = places.map(|place| row.get(place)) else {
                return Err(OpeningsError::ShortRow { line });
            };
            let mut position = Position::default();
            for word in
                moves.split([' ', '.']).filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'*'))
            {
                let bad_move = |cause| OpeningsError::BadMove { line, written: word.to_owned(), cause };
                position.apply(position.parse_move(word).map_err(bad_move)?);
            }
            self.fewest_pieces = self.fewest_pieces.min(position.board().occupied().len());
            self.by_key.entry(position.key()).or_insert_with(|| Opening { eco: eco.to_owned(), name: name.to_owned() });
        }
        Ok(())
    }

    /// The built-in catalogue, made when it is first needed. That takes milliseconds, which most runs can do without. A test
    /// shows that it has no faulty row.
    pub(crate) fn shared() -> &'static Openings {
        static SHARED: std::sync::LazyLock<Openings> =
            std::sync::LazyLock::new(|| Openings::built_in().unwrap_or_else(|_| Openings::empty()));
        &SHARED
    }

    /// The opening that has exactly this position, whatever its move counters.
    pub fn of_position(&self, position: &Position) -> Option<&Opening> {
        self.by_key.get(&position.key()).filter(|_| !position.is_chess960())
    }

    /// The opening of the last named position in the main line. A game of Chess960 has none.
    pub fn of(&self, game: &Game) -> Option<&Opening> {
        let mut position = game.start().filter(|start| !start.is_chess960())?.clone();
        let mut pieces = position.board().occupied().len();
        let mut last = self.by_key.get(&position.key());
        // This runs for every annotated game and needs no history, so it moves a bare board instead of a cursor.
        for (played, _) in game.main_line().moves() {
            pieces -= u32::from(played.san.claims_capture());
            if pieces < self.fewest_pieces {
                break;
            }
            position.apply(played.mv);
            last = self.by_key.get(&position.key()).or(last);
        }
        last
    }
}
