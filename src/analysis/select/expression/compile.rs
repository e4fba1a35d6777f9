//! Checking the names and types of a parsed expression, and turning it into a [`Program`].

use regex::bytes::Regex;

use super::{
    mirror::{self, Mirror},
    program::{Number, Program, Test, Text},
    vocabulary,
    zones::Zones,
};
use crate::{
    analysis::columns::{CellType, Column, Rows},
    notation::{
        Date,
        expression::{Fault, Operator, Term, TermKind},
        quoted,
        values::timestamp,
    },
    rules::{Bitboard, Piece},
};

/// A term whose type is known.
enum Operand {
    Test(Test),
    Number(Number),
    Timestamp(Number),
    Text(Text),
    Null,
}

impl Operand {
    fn noun(&self) -> &'static str {
        match self {
            Operand::Test(_) => "true or false",
            Operand::Number(_) => "a number",
            Operand::Timestamp(_) => "a timestamp",
            Operand::Text(_) => "a text",
            Operand::Null => "null",
        }
    }
}

type Checked<'a, T> = Result<T, Fault<'a>>;

/// The program for an expression about `rows`. If it `is_mirrored`, it sees each game with the colours swapped.
pub fn program<'a>(term: &Term<'a>, rows: Rows, is_mirrored: bool) -> Checked<'a, Program> {
    let program = Program {
        test: Test::Constant(true),
        columns: Vec::new(),
        zones: Zones::NONE,
        uses_board: false,
        uses_random: false,
    };
    let mut compiler = Compiler { rows, is_mirrored, program };
    Ok(Program { test: compiler.test(term)?, ..compiler.program })
}

struct Compiler {
    rows: Rows,
    is_mirrored: bool,
    /// All but its test is filled in on the way.
    program: Program,
}

impl Compiler {
    fn test<'a>(&mut self, term: &Term<'a>) -> Checked<'a, Test> {
        match self.operand(term)? {
            Operand::Test(test) => Ok(test),
            other => Err(Fault::new(
                term.text,
                format!("this is {}, but a test is needed, such as a comparison", other.noun()),
            )),
        }
    }

    fn tests<'a>(&mut self, terms: &[Term<'a>]) -> Checked<'a, Vec<Test>> {
        terms.iter().map(|term| self.test(term)).collect()
    }

    fn operand<'a>(&mut self, term: &Term<'a>) -> Checked<'a, Operand> {
        Ok(match &term.kind {
            TermKind::Number(number) => Operand::Number(Number::Constant(*number)),
            TermKind::Text(text) => Operand::Text(Text::Constant(text.clone())),
            TermKind::Name => self.name(term.text).map_err(|message| Fault::new(term.text, message))?,
            TermKind::Count(..) if self.rows == Rows::Games => {
                return Err(Fault::new(term.text, vocabulary::of_moves_only("count")));
            }
            TermKind::Count(pieces, squares) => Operand::Number(self.count(pieces, *squares)),
            TermKind::Sum(terms) => {
                let mut signed = |(is_minus, term): &(bool, Term<'a>)| {
                    let operand = self.operand(term)?;
                    let refusal =
                        Fault::new(term.text, format!("this is {}, but + and - take numbers", operand.noun()));
                    Ok((if *is_minus { -1.0 } else { 1.0 }, self.as_number(operand).ok_or(refusal)?))
                };
                Operand::Number(Number::Sum(terms.iter().map(&mut signed).collect::<Checked<'a, _>>()?))
            }
            TermKind::Comparison(sides, operator) => Operand::Test(self.comparison(term.text, sides, *operator)?),
            TermKind::IsNull(inner) => Operand::Test(match self.operand(inner)? {
                Operand::Number(number) | Operand::Timestamp(number) => Test::NumberIsNull(number),
                Operand::Text(text) => Test::TextIsNull(text),
                Operand::Test(_) => Test::Constant(false),
                Operand::Null => Test::Constant(true),
            }),
            TermKind::Not(inner) => Operand::Test(Test::Not(self.test(inner)?.into())),
            TermKind::All(terms) => Operand::Test(Test::All(self.tests(terms)?)),
            TermKind::Any(terms) => Operand::Test(Test::Any(self.tests(terms)?)),
        })
    }

    fn name(&mut self, name: &str) -> Result<Operand, String> {
        match name.to_ascii_lowercase().as_str() {
            "true" => return Ok(Operand::Test(Test::Constant(true))),
            "false" => return Ok(Operand::Test(Test::Constant(false))),
            "null" => return Ok(Operand::Null),
            "random" => {
                self.program.uses_random = true;
                return Ok(Operand::Number(Number::Random));
            }
            _ => {}
        }
        let (name, mirror) = match self.is_mirrored {
            true => (mirror::twin_name(name), mirror::of_column(name)),
            false => (name.to_owned(), Mirror::Same),
        };
        let column = vocabulary::column(&name, self.rows)?;
        let cell_type = column.cell_type;
        let slot = self.slot_of(column);
        Ok(match (cell_type, mirror) {
            (CellType::Boolean, _) => Operand::Test(Test::Cell(slot)),
            (CellType::Timestamp, _) => Operand::Timestamp(Number::Cell(slot)),
            (CellType::Text, Mirror::Mapped(map)) => Operand::Text(Text::Mapped(slot, map)),
            (CellType::Text, _) => Operand::Text(Text::Cell(slot)),
            (_, Mirror::Negated) => Operand::Number(Number::Sum(vec![(-1.0, Number::Cell(slot))])),
            _ => Operand::Number(Number::Cell(slot)),
        })
    }

    fn slot_of(&mut self, column: Column) -> usize {
        let columns = &mut self.program.columns;
        columns.iter().position(|known| known.is_named(&column.name)).unwrap_or_else(|| {
            columns.push(column);
            columns.len() - 1
        })
    }

    fn count(&mut self, pieces: &[Piece], squares: Bitboard) -> Number {
        let squares = if self.is_mirrored { squares.flipped() } else { squares };
        let seen = |piece: &Piece| Piece { color: if self.is_mirrored { !piece.color } else { piece.color }, ..*piece };
        let pieces: Vec<Piece> = pieces.iter().map(seen).collect();
        pieces.iter().for_each(|&piece| self.program.zones.add(piece, squares));
        self.program.uses_board = true;
        Number::Count(pieces, squares)
    }

    fn column_name(&self, text: &Text) -> Option<&str> {
        let (Text::Cell(slot) | Text::Mapped(slot, _)) = text else { return None };
        Some(&self.program.columns[*slot].name)
    }

    fn is_tag(&self, slot: usize) -> bool {
        self.program.columns[slot].name.starts_with("tag:")
    }

    /// A tag has no type of its own, so it serves as a number where one is needed.
    fn as_number(&self, operand: Operand) -> Option<Number> {
        match operand {
            Operand::Number(number) => Some(number),
            Operand::Text(Text::Cell(slot)) if self.is_tag(slot) => Some(Number::Spelled(slot)),
            _ => None,
        }
    }

    /// `whole` is the text of both `sides` and the operator.
    fn comparison<'a>(&mut self, whole: &'a str, sides: &[Term<'a>; 2], operator: Operator) -> Checked<'a, Test> {
        let (left, right) = (self.operand(&sides[0])?, self.operand(&sides[1])?);
        if matches!(operator, Operator::Matches | Operator::DoesNotMatch) {
            return pattern_test(left, sides, operator == Operator::Matches);
        }
        let is_equality = matches!(operator, Operator::Equal | Operator::NotEqual);
        let nouns = (left.noun(), right.noun());
        Ok(match (left, right) {
            (Operand::Null, _) | (_, Operand::Null) => Test::Constant(false),
            (Operand::Test(left), Operand::Test(right)) if is_equality => {
                let same = Test::Same([left, right].into());
                if operator == Operator::Equal { same } else { Test::Not(same.into()) }
            }
            (Operand::Text(left @ Text::Constant(_)), Operand::Text(right)) => {
                self.texts(right, operator.reversed(), left).map_err(|why| Fault::new(sides[0].text, why))?
            }
            (Operand::Text(left), Operand::Text(right)) => {
                self.texts(left, operator, right).map_err(|why| Fault::new(sides[1].text, why))?
            }
            (left @ Operand::Timestamp(_), right) | (left, right @ Operand::Timestamp(_)) => {
                Test::Numbers(as_timestamp(left, &sides[0])?, operator, as_timestamp(right, &sides[1])?)
            }
            (left, right) => match (self.as_number(left), self.as_number(right)) {
                (Some(left), Some(right)) => Test::Numbers(left, operator, right),
                _ => return Err(Fault::new(whole, mismatch(nouns))),
            },
        })
    }

    /// The comparison of two texts, or what is wrong with the `right` one. If only one is a constant, it is that one.
    fn texts(&self, left: Text, operator: Operator, right: Text) -> Result<Test, String> {
        let is_equality = matches!(operator, Operator::Equal | Operator::NotEqual);
        Ok(match (&left, self.column_name(&left), &right) {
            (&Text::Cell(left), _, &Text::Cell(right)) if self.is_tag(left) && self.is_tag(right) => {
                Test::Tags(left, operator, right)
            }
            (&Text::Cell(slot), Some("date"), Text::Constant(date)) => {
                Test::Dates(slot, operator, date.parse::<Date>().map_err(|error| error.to_string())?)
            }
            (_, Some("key"), Text::Constant(key)) => Test::Texts(left, operator, Text::Constant(key.to_lowercase())),
            (_, Some(name), Text::Constant(value))
                if is_equality && let Some(why) = vocabulary::why_impossible(name, value) =>
            {
                return Err(why);
            }
            _ => Test::Texts(left, operator, right),
        })
    }
}

fn mismatch((left, right): (&str, &str)) -> String {
    if left == right {
        return "true and false have no order; compare them with = or !=".to_owned();
    }
    let has_text = left == "a text" || right == "a text";
    let advice = if has_text {
        "; a text such as \"1-0\" or \"2024-03\" needs quotes, and only tag:NAME also serves as a number"
    } else {
        ""
    };
    format!("{left} cannot be compared with {right}{advice}")
}

fn as_timestamp<'a>(operand: Operand, term: &Term<'a>) -> Checked<'a, Number> {
    let number = match operand {
        Operand::Timestamp(number) => Some(number),
        Operand::Text(Text::Constant(text)) => timestamp::read(&text).map(|time| Number::Constant(time as f64)),
        _ => None,
    };
    number.ok_or_else(|| Fault::new(term.text, "a timestamp is compared with a text like \"2024-03-09 14:30\""))
}

fn pattern_test<'a>(left: Operand, sides: &[Term<'a>; 2], wanted: bool) -> Checked<'a, Test> {
    let Operand::Text(text) = left else {
        return Err(Fault::new(sides[0].text, format!("this is {}, but ~ searches a text", left.noun())));
    };
    let TermKind::Text(pattern) = &sides[1].kind else {
        return Err(Fault::new(sides[1].text, "~ is followed by a regular expression in quotes, such as \"^B\""));
    };
    let refusal = |cause: regex::Error| {
        // The error's other lines draw the pattern, which our own mark does already.
        let cause = cause.to_string();
        let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Fault::new(sides[1].text, format!("{} is no regular expression: {cause}", quoted(pattern)))
    };
    Ok(Test::Pattern(text, Regex::new(pattern).map_err(refusal)?, wanted))
}
