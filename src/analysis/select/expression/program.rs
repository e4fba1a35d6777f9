//! A compiled expression, and running it. Its parts have their types, so running cannot fail.
//!
//! Before a game is replayed, some cells are not known yet. A test then has three answers, and `and` and `or` still give
//! a definite one wherever the known parts settle it.

use regex::bytes::Regex;

use super::zones::Zones;
use crate::{
    analysis::columns::{Column, Value},
    game::{Detail, ValueKinds},
    notation::{Date, expression::Operator, values},
    rules::{Bitboard, Board, Piece},
};

/// A value that is not known yet.
pub struct Unknown;

pub type Known<T> = Result<T, Unknown>;

/// Where a program gets its values.
pub trait Scope {
    /// The cell of the program's column at `slot`. `scratch` is empty, and may come to hold its text.
    fn cell<'a>(&'a self, slot: usize, scratch: &'a mut Vec<u8>) -> Known<Value<'a>>;
    fn board(&self) -> Known<&Board>;
    fn random(&self) -> Known<f64>;
}

pub struct Program {
    pub(super) test: Test,
    /// The columns that it reads. A *slot* is an index in this list.
    pub(super) columns: Vec<Column>,
    pub zones: Zones,
    pub(super) uses_board: bool,
    pub(super) uses_random: bool,
}

impl Program {
    /// How much of a game its columns need.
    pub fn detail(&self) -> Detail {
        self.columns.iter().map(Column::detail).fold(Detail::Tags, Detail::max)
    }

    pub fn uses(&self) -> ValueKinds {
        self.columns.iter().fold(ValueKinds::NONE, |all, column| all | column.uses)
    }

    /// The names in its `tag:NAME` columns.
    pub fn tag_names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().filter_map(|column| column.name.strip_prefix("tag:"))
    }

    /// Whether a game's header may settle it.
    pub fn reads_header(&self) -> bool {
        self.columns.iter().any(Column::is_of_header)
    }

    pub fn uses_random(&self) -> bool {
        self.uses_random
    }

    /// Whether it reads nothing but the board.
    pub fn only_counts(&self) -> bool {
        self.columns.is_empty() && !self.uses_random
    }
}

pub enum Test {
    Constant(bool),
    Cell(usize),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
    /// Whether the two have the same answer.
    Same(Box<[Test; 2]>),
    Numbers(Number, Operator, Number),
    Texts(Text, Operator, Text),
    /// Two tags, which are compared as numbers where both spell one.
    Tags(usize, Operator, usize),
    /// The cell of the game's date, and a day, month or year.
    Dates(usize, Operator, Date),
    /// Whether the text has a match, or with `false` has none. A null passes neither.
    Pattern(Text, Regex, bool),
    NumberIsNull(Number),
    TextIsNull(Text),
}

pub enum Number {
    Constant(f64),
    Cell(usize),
    /// A cell of text, which is null unless it spells a number.
    Spelled(usize),
    Count(Vec<Piece>, Bitboard),
    Random,
    /// Each number, with 1 or -1 to multiply it by.
    Sum(Vec<(f64, Number)>),
}

pub enum Text {
    Constant(String),
    Cell(usize),
    /// What a function makes of a cell.
    Mapped(usize, fn(&str) -> String),
}

#[inline]
fn compare<T: PartialOrd>(left: Option<T>, operator: Operator, right: Option<T>) -> bool {
    left.zip(right).is_some_and(|(left, right)| match operator {
        Operator::Equal | Operator::Matches => left == right,
        Operator::NotEqual | Operator::DoesNotMatch => left != right,
        Operator::Less => left < right,
        Operator::AtMost => left <= right,
        Operator::Greater => left > right,
        Operator::AtLeast => left >= right,
    })
}

/// Either date may stand for many days. The test holds only if it does for all of the game's.
fn compare_dates(of_game: Date, operator: Operator, wanted: Date) -> bool {
    let ((first, last), (wanted_first, wanted_last)) = (of_game.days(), wanted.days());
    match operator {
        Operator::Equal | Operator::Matches => wanted_first <= first && last <= wanted_last,
        Operator::NotEqual | Operator::DoesNotMatch => last < wanted_first || wanted_last < first,
        Operator::Less => last < wanted_first,
        Operator::AtMost => last <= wanted_last,
        Operator::Greater => first > wanted_last,
        Operator::AtLeast => first >= wanted_first,
    }
}

/// The number that a tag spells, also with a separator for the thousands.
fn spelled(text: &[u8]) -> Option<f64> {
    let text = str::from_utf8(text).ok()?.trim();
    text.parse().ok().filter(|number: &f64| number.is_finite()).or_else(|| values::rating(text).map(f64::from))
}

/// `decisive` if any of `tests` is, and otherwise its opposite, provided that all are known.
#[inline]
fn first_decisive(tests: &[Test], decisive: bool, scope: &impl Scope) -> Known<bool> {
    let mut otherwise = Ok(!decisive);
    for test in tests {
        match test.holds(scope) {
            Ok(answer) if answer == decisive => return Ok(decisive),
            Ok(_) => {}
            Err(unknown) => otherwise = Err(unknown),
        }
    }
    otherwise
}

impl Test {
    pub fn holds(&self, scope: &impl Scope) -> Known<bool> {
        match self {
            Test::Numbers(left, operator, right) => Ok(compare(left.value(scope)?, *operator, right.value(scope)?)),
            Test::All(tests) => first_decisive(tests, false, scope),
            Test::Any(tests) => first_decisive(tests, true, scope),
            Test::Not(test) => test.holds(scope).map(|answer| !answer),
            Test::Constant(answer) => Ok(*answer),
            Test::Same(tests) => Ok(tests[0].holds(scope)? == tests[1].holds(scope)?),
            Test::NumberIsNull(number) => Ok(number.value(scope)?.is_none()),
            Test::Cell(slot) => Ok(scope.cell(*slot, &mut Vec::new())? == Value::Boolean(true)),
            Test::Texts(left, operator, right) => {
                left.with(scope, |left| right.with(scope, |right| compare(left, *operator, right)))?
            }
            Test::Tags(left, operator, right) => Text::Cell(*left).with(scope, |left| {
                Text::Cell(*right).with(scope, |right| match (left.and_then(spelled), right.and_then(spelled)) {
                    (left @ Some(_), right @ Some(_)) => compare(left, *operator, right),
                    _ => compare(left, *operator, right),
                })
            })?,
            Test::Dates(slot, operator, wanted) => Text::Cell(*slot).with(scope, |text| {
                let date = text.and_then(|text| Date::read(str::from_utf8(text).ok()?));
                date.is_some_and(|date| compare_dates(date, *operator, *wanted))
            }),
            Test::Pattern(text, pattern, wanted) => {
                text.with(scope, |text| text.is_some_and(|text| pattern.is_match(text) == *wanted))
            }
            Test::TextIsNull(text) => text.with(scope, |text| text.is_none()),
        }
    }
}

impl Number {
    #[inline]
    fn value(&self, scope: &impl Scope) -> Known<Option<f64>> {
        match self {
            Number::Constant(number) => Ok(Some(*number)),
            Number::Count(pieces, squares) => {
                let board = scope.board()?;
                let all = pieces.iter().fold(Bitboard::EMPTY, |all, piece| all | board.pieces(piece.color, piece.role));
                Ok(Some((all & *squares).len().into()))
            }
            Number::Cell(slot) => Ok(match scope.cell(*slot, &mut Vec::new())? {
                Value::Integer(number) | Value::Timestamp(number) => Some(number as f64),
                Value::Float(number) => Some(number),
                _ => None,
            }),
            Number::Spelled(slot) => Text::Cell(*slot).with(scope, |text| spelled(text?)),
            Number::Random => scope.random().map(Some),
            Number::Sum(terms) => sum(terms, scope),
        }
    }
}

#[inline(never)]
fn sum(terms: &[(f64, Number)], scope: &impl Scope) -> Known<Option<f64>> {
    let add = |sum: Option<f64>, (sign, term): &(f64, Number)| {
        Ok(sum.zip(term.value(scope)?).map(|(sum, term)| sum + sign * term))
    };
    terms.iter().try_fold(Some(0.0), add)
}

impl Text {
    /// What `take` makes of the text's bytes, or of `None` for a null.
    #[inline]
    fn with<T>(&self, scope: &impl Scope, take: impl FnOnce(Option<&[u8]>) -> T) -> Known<T> {
        let slot = match self {
            Text::Constant(text) => return Ok(take(Some(text.as_bytes()))),
            Text::Cell(slot) | Text::Mapped(slot, _) => *slot,
        };
        let mut scratch = Vec::new();
        let cell = match scope.cell(slot, &mut scratch)? {
            Value::Text(text) => Some(text.as_bytes()),
            Value::Plain(bytes) => Some(bytes),
            _ => None,
        };
        Ok(match (self, cell) {
            (Text::Mapped(_, map), Some(bytes)) => take(Some(map(&String::from_utf8_lossy(bytes)).as_bytes())),
            _ => take(cell),
        })
    }
}
