//! The columns of the game table and the move table: their names, their types, and how their cells are made. Tables are
//! written from them and expressions search them, so a new column is one entry in [`games`], [`moves`] or [`review`].

mod buffer;
mod game_header;
mod games;
mod move_rows;
mod moves;
mod review;
mod value;

use std::borrow::Cow;

pub use self::{
    buffer::ColumnBuffer,
    game_header::{GameHeader, RecordHeader},
    move_rows::MoveRows,
    value::{CellType, Value},
};
use super::{MoveReview, Review};
use crate::game::{Detail, Game, ValueKinds};

/// What a table, or a file of positions, has a row for.
///
/// ```
/// use pgnkit::Rows;
///
/// assert_eq!(Rows::Moves.name(), "moves");
/// assert!(Rows::Moves.columns().any(|name| name == "clock"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rows {
    /// Each game.
    Games,
    /// Each move of a game's main line.
    Moves,
}

impl Rows {
    /// Every kind of row.
    pub const ALL: &[Rows] = &[Rows::Games, Rows::Moves];

    /// `games` or `moves`.
    pub fn name(self) -> &'static str {
        match self {
            Rows::Games => "games",
            Rows::Moves => "moves",
        }
    }

    /// The names of the columns that describe such a row, without those that need an engine's review. A table of moves
    /// can have the game's columns too.
    pub fn columns(self) -> impl Iterator<Item = &'static str> {
        self.all_columns().map(|column| &*column.name)
    }

    /// The columns that such a row has unless others are named.
    pub(crate) fn default_columns(self) -> &'static [Column] {
        match self {
            Rows::Games => games::DEFAULT,
            Rows::Moves => moves::DEFAULT,
        }
    }

    pub(crate) fn all_columns(self) -> impl Iterator<Item = &'static Column> {
        self.default_columns().iter().chain(match self {
            Rows::Games => games::EXTRA,
            Rows::Moves => moves::EXTRA,
        })
    }

    /// The columns that an engine's review adds to the default ones.
    pub(crate) fn default_review_columns(self) -> &'static [Column] {
        match self {
            Rows::Games => review::OF_GAMES,
            Rows::Moves => review::OF_MOVES,
        }
    }

    pub(crate) fn all_review_columns(self) -> impl Iterator<Item = &'static Column> {
        self.default_review_columns().iter().chain(if self == Rows::Moves { review::EXTRA_OF_MOVES } else { &[] })
    }
}

/// Makes a cell. Text that the game does not already hold is written to the buffer, which starts empty.
type GameCell = for<'a> fn(&'a Game, &'a mut Vec<u8>) -> Value<'a>;

/// The same, from the tags alone.
type HeaderCell = for<'a> fn(GameHeader<'a>, &'a mut Vec<u8>) -> Value<'a>;

/// Adds a cell for each move of a game, of the column's type. It may stop early if the rest are null.
type MoveCells = fn(&MoveRows<'_>, &mut ColumnBuffer);

/// What a column's cells are made from. That decides how much of each game must be read.
#[derive(Clone)]
enum CellSource {
    /// The value of the tag with this name.
    Tag(Cow<'static, str>),
    /// Made from the tags, so that it is known before the game is replayed.
    Header(HeaderCell),
    /// Made from the tags and the verdict.
    Game(GameCell),
    /// Made from all the moves of the main line.
    MainLine(GameCell),
    /// Made from each move and the positions around it.
    Move(MoveCells),
    /// Made from each move's comments and NAGs.
    Annotations(MoveCells),
    GameReview(fn(&Review) -> Value<'_>),
    MoveReview(fn(&MoveReview) -> Value<'_>),
    /// Text that the review does not hold ready.
    MoveReviewText(fn(&MoveReview) -> Option<String>),
}

#[derive(Clone)]
pub struct Column {
    pub name: Cow<'static, str>,
    pub cell_type: CellType,
    /// The kind of value that it parses, such as a date. A game may have that in a form that cannot be read, which is
    /// then reported.
    pub uses: ValueKinds,
    source: CellSource,
}

const fn column(name: &'static str, cell_type: CellType, source: CellSource) -> Column {
    parsed_column(name, cell_type, ValueKinds::NONE, source)
}

const fn parsed_column(name: &'static str, cell_type: CellType, uses: ValueKinds, source: CellSource) -> Column {
    Column { name: Cow::Borrowed(name), cell_type, uses, source }
}

impl Column {
    /// The column that a name such as `tag:Round` stands for.
    pub fn of_tag(name: &str) -> Option<Column> {
        let source = CellSource::Tag(name.strip_prefix("tag:").filter(|tag| !tag.is_empty())?.to_owned().into());
        Some(Column { name: name.to_owned().into(), cell_type: CellType::Text, uses: ValueKinds::NONE, source })
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// Whether its cell is known before the game is replayed.
    pub fn is_of_header(&self) -> bool {
        matches!(self.source, CellSource::Tag(_) | CellSource::Header(_))
    }

    /// The cell, if it is made from the tags alone. `scratch` may come to hold its text.
    #[inline]
    pub fn header_cell<'a>(&'a self, header: GameHeader<'a>, scratch: &'a mut Vec<u8>) -> Option<Value<'a>> {
        match &self.source {
            CellSource::Tag(name) => Some(Value::text(header.tag(name))),
            CellSource::Header(cell) => Some(cell(header, scratch)),
            _ => None,
        }
    }

    /// The cell that every row of `game` has, or `None` if each move has its own. `scratch` may come to hold its text.
    #[inline]
    pub fn game_cell<'a>(
        &'a self,
        game: &'a Game,
        review: Option<&'a Review>,
        scratch: &'a mut Vec<u8>,
    ) -> Option<Value<'a>> {
        scratch.clear();
        match &self.source {
            CellSource::Game(cell) | CellSource::MainLine(cell) => Some(cell(game, scratch)),
            CellSource::GameReview(cell) => Some(review.map_or(Value::Null, cell)),
            _ => self.header_cell(GameHeader::Replayed(game), scratch),
        }
    }

    /// Adds each move's own cell, if the column has such. It may stop early if the rest are null.
    #[inline]
    pub fn push_move_cells(&self, rows: &MoveRows<'_>, review: Option<&Review>, out: &mut ColumnBuffer) {
        match (&self.source, review) {
            (CellSource::Move(cells) | CellSource::Annotations(cells), _) => cells(rows, out),
            (CellSource::MoveReview(cell), Some(review)) => {
                review.moves.iter().take(rows.len()).for_each(|review| out.push_repeated(cell(review), 1));
            }
            (CellSource::MoveReviewText(cell), Some(review)) => {
                review
                    .moves
                    .iter()
                    .take(rows.len())
                    .for_each(|it| out.push_repeated(Value::text(cell(it).as_deref()), 1));
            }
            _ => {}
        }
    }

    pub fn detail(&self) -> Detail {
        match self.source {
            CellSource::Tag(_) | CellSource::Header(_) | CellSource::Game(_) => Detail::Tags,
            CellSource::MainLine(_) | CellSource::Move(_) => Detail::Moves,
            _ => Detail::Annotations,
        }
    }
}
