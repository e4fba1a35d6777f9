//! The grammar of the expressions that games and moves are chosen by, such as `white_elo > 2000 and not check`.
//!
//! ```text
//! any        = all ("or" all)*
//! all        = negation ("and" negation)*
//! negation   = "not" negation | comparison
//! comparison = sum [("=" | "!=" | "<" | "<=" | ">" | ">=" | "~" | "!~") sum | "is" ["not"] "null"]
//! sum        = signed (("+" | "-") signed)*
//! signed     = "-" signed | number | text | "count" "(" pieces ("," squares)* ")" | name | "(" any ")"
//! ```
//!
//! It knows no columns and no types. A chain of `and`, `or` or `+` is one flat list, so only what is written inside
//! something else makes the parser recurse, and [`DEEPEST_NESTING`] limits that.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::{is_not, tag, take_while, take_while1},
    character::complete::{anychar, char, digit1, one_of, satisfy},
    combinator::{consumed, cut, map_opt, opt, recognize, success, value, verify},
    error::ErrorKind,
    multi::{many0, many0_count},
    sequence::{preceded, terminated},
};

use crate::rules::{Bitboard, Color, Piece, Role, Square};

/// How many brackets, `not`s and minus signs may stand inside each other.
pub const DEEPEST_NESTING: usize = 64;

/// The words that are no names.
pub const KEYWORDS: [&str; 4] = ["and", "or", "not", "is"];

/// A part of an expression, with the text that it was read from.
#[derive(Clone, Debug)]
pub struct Term<'a> {
    pub text: &'a str,
    pub kind: TermKind<'a>,
}

#[derive(Clone, Debug)]
pub enum TermKind<'a> {
    Number(f64),
    Text(String),
    /// A column, `tag:NAME`, or a word such as `true`.
    Name,
    Count(Vec<Piece>, Bitboard),
    /// Each term, with whether it is subtracted.
    Sum(Vec<(bool, Term<'a>)>),
    Comparison(Box<[Term<'a>; 2]>, Operator),
    IsNull(Box<Term<'a>>),
    Not(Box<Term<'a>>),
    All(Vec<Term<'a>>),
    Any(Vec<Term<'a>>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Matches,
    DoesNotMatch,
}

impl Operator {
    /// The operator that says the same with the two sides swapped.
    pub fn reversed(self) -> Operator {
        match self {
            Operator::Less => Operator::Greater,
            Operator::AtMost => Operator::AtLeast,
            Operator::Greater => Operator::Less,
            Operator::AtLeast => Operator::AtMost,
            same => same,
        }
    }
}

/// What is wrong with an expression. `spot` is a part of its text.
#[derive(Debug)]
pub struct Fault<'a> {
    pub spot: &'a str,
    pub message: String,
}

impl<'a> Fault<'a> {
    pub fn new(spot: &'a str, message: impl Into<String>) -> Fault<'a> {
        Fault { spot, message: message.into() }
    }

    /// A fault at the word or sign that `rest` starts with.
    fn ahead(rest: &'a str, message: impl Into<String>) -> Fault<'a> {
        let rest = rest.trim_start();
        let word_end = rest.find(|c| !is_name_part(c)).unwrap_or(rest.len());
        Fault::new(&rest[..word_end.max(rest.ceil_char_boundary(1))], message)
    }
}

impl<'a> nom::error::ParseError<&'a str> for Fault<'a> {
    fn from_error_kind(rest: &'a str, _: ErrorKind) -> Fault<'a> {
        Fault::new(rest, "")
    }

    fn append(_: &'a str, _: ErrorKind, fault: Fault<'a>) -> Fault<'a> {
        fault
    }
}

type Parsed<'a, T> = nom::IResult<&'a str, T, Fault<'a>>;

/// Parses a whole expression.
pub fn parse(text: &str) -> Result<Term<'_>, Fault<'_>> {
    match any(text, 0) {
        Ok((rest, term)) if rest.trim().is_empty() => Ok(term),
        Ok((rest, _)) => Err(Fault::ahead(rest, why_stopped(rest.trim_start()))),
        Err(nom::Err::Error(fault) | nom::Err::Failure(fault)) => Err(fault),
        Err(nom::Err::Incomplete(_)) => Err(Fault::ahead(text, "the expression is incomplete")),
    }
}

/// Why a finished term cannot be followed by `rest`.
fn why_stopped(rest: &str) -> &'static str {
    match rest.chars().next() {
        Some(')') => "this bracket closes nothing",
        Some('&' | '|') => "tests are joined by the words \"and\" and \"or\"",
        Some('*' | '/' | '%') => "the only arithmetic is + and -; a text such as \"1/2-1/2\" needs its quotes",
        Some('=' | '<' | '>' | '~') => "comparisons cannot be chained; join two with \"and\"",
        Some(_) => "an operator such as \"and\", \"or\" or = is missing before this",
        None => "a closing bracket is missing",
    }
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// `parser`, after any white space.
fn spaced<'a, T>(
    parser: impl Parser<&'a str, Output = T, Error = Fault<'a>>,
) -> impl Parser<&'a str, Output = T, Error = Fault<'a>> {
    preceded(take_while(char::is_whitespace), parser)
}

fn keyword<'a>(word: &'static str) -> impl Parser<&'a str, Output = &'a str, Error = Fault<'a>> {
    spaced(verify(take_while1(is_name_part), move |found: &str| found.eq_ignore_ascii_case(word)))
}

/// `parser`, which must match here. If it does not, the whole expression fails with `message`.
fn expect<'a, T>(
    mut parser: impl Parser<&'a str, Output = T, Error = Fault<'a>>,
    message: &'static str,
) -> impl FnMut(&'a str) -> Parsed<'a, T> {
    move |input| match parser.parse(input) {
        Err(nom::Err::Error(_)) => Err(nom::Err::Failure(Fault::ahead(input, message))),
        result => result,
    }
}

/// What `parser` gives, with the text that it took.
fn term<'a>(
    input: &'a str,
    parser: impl Parser<&'a str, Output = TermKind<'a>, Error = Fault<'a>>,
) -> Parsed<'a, Term<'a>> {
    spaced(consumed(parser)).map(|(text, kind)| Term { text, kind }).parse(input)
}

/// The depth inside one more bracket or sign, which is at the start of `input`.
fn deeper(input: &str, depth: usize) -> Result<usize, nom::Err<Fault<'_>>> {
    let too_deep = || Fault::ahead(input, format!("an expression may be nested {DEEPEST_NESTING} deep at most"));
    Some(depth + 1).filter(|&depth| depth <= DEEPEST_NESTING).ok_or_else(|| nom::Err::Failure(too_deep()))
}

/// One `part`, or several with `word` between them.
fn chain<'a>(
    input: &'a str,
    word: &'static str,
    part: impl Fn(&'a str) -> Parsed<'a, Term<'a>>,
    join: fn(Vec<Term<'a>>) -> TermKind<'a>,
) -> Parsed<'a, Term<'a>> {
    let (rest, (text, (first, others))) =
        spaced(consumed((&part, many0(preceded(keyword(word), cut(&part)))))).parse(input)?;
    let whole =
        if others.is_empty() { first } else { Term { text, kind: join([first].into_iter().chain(others).collect()) } };
    Ok((rest, whole))
}

fn any(input: &str, depth: usize) -> Parsed<'_, Term<'_>> {
    chain(input, "or", |input| chain(input, "and", |input| negation(input, depth), TermKind::All), TermKind::Any)
}

fn negation(input: &str, depth: usize) -> Parsed<'_, Term<'_>> {
    if keyword("not").parse(input).is_err() {
        return comparison(input, depth);
    }
    let depth = deeper(input, depth)?;
    term(input, preceded(keyword("not"), |input| negation(input, depth)).map(|inner| TermKind::Not(inner.into())))
}

fn operator(input: &str) -> Parsed<'_, Operator> {
    alt((
        value(Operator::NotEqual, tag("!=").or(tag("<>"))),
        value(Operator::DoesNotMatch, tag("!~")),
        value(Operator::AtMost, tag("<=")),
        value(Operator::AtLeast, tag(">=")),
        value(Operator::Equal, tag("==").or(tag("="))),
        value(Operator::Less, tag("<")),
        value(Operator::Greater, tag(">")),
        value(Operator::Matches, tag("~")),
    ))
    .parse(input)
}

fn comparison(input: &str, depth: usize) -> Parsed<'_, Term<'_>> {
    let input = input.trim_start();
    let up_to = |rest: &str, kind| Term { text: &input[..input.len() - rest.len()], kind };
    let (rest, left) = sum(input, depth)?;
    if let (rest, Some((operator, right))) = opt((spaced(operator), |input| sum(input, depth))).parse(rest)? {
        return Ok((rest, up_to(rest, TermKind::Comparison([left, right].into(), operator))));
    }
    let null = expect(keyword("null"), "\"is\" is followed by null or not null; to compare, write =");
    Ok(match opt(preceded(keyword("is"), terminated(opt(keyword("not")), null))).parse(rest)? {
        (rest, None) => (rest, left),
        (rest, Some(None)) => (rest, up_to(rest, TermKind::IsNull(left.into()))),
        (rest, Some(Some(_))) => (rest, up_to(rest, TermKind::Not(up_to(rest, TermKind::IsNull(left.into())).into()))),
    })
}

fn sum(input: &str, depth: usize) -> Parsed<'_, Term<'_>> {
    let part = |input| signed(input, depth);
    let is_minus = spaced(one_of("+-−")).map(|sign| sign != '+');
    let (rest, (text, (first, mut others))) = spaced(consumed((part, many0((is_minus, part))))).parse(input)?;
    if others.is_empty() {
        return Ok((rest, first));
    }
    others.insert(0, (false, first));
    Ok((rest, Term { text, kind: TermKind::Sum(others) }))
}

fn signed(input: &str, depth: usize) -> Parsed<'_, Term<'_>> {
    let input = input.trim_start();
    if let Some(inner) = input.strip_prefix('(') {
        let (rest, inner) = any(inner, deeper(input, depth)?)?;
        return Ok((expect(spaced(char(')')), why_stopped(rest.trim_start()))(rest)?.0, inner));
    }
    if input.starts_with(['+', '-', '−']) {
        let depth = deeper(input, depth)?;
        let signed_part = (anychar, |input| signed(input, depth));
        return term(input, signed_part.map(|(sign, inner)| TermKind::Sum(vec![(sign != '+', inner)])));
    }
    let operand = alt((number.map(TermKind::Number), text.map(TermKind::Text), count, value(TermKind::Name, name)));
    term(input, expect(operand, "a column, a number or a text in quotes is needed here"))
}

fn number(input: &str) -> Parsed<'_, f64> {
    // nom's `digit0` would mislead `recognize`: at the end of the input, the rest that it gives lies before the digits.
    let digits = recognize((digit1, opt((char('.'), opt(digit1))))).or(recognize((char('.'), digit1)));
    let exponent = opt((one_of("eE"), opt(one_of("+-")), digit1));
    map_opt(recognize((digits, exponent)), |text: &str| text.parse().ok()).parse(input)
}

/// A text in single or double quotes. A backslash escapes only the quote and itself, so `"\d"` is the pattern that it
/// seems to be.
fn text(input: &str) -> Parsed<'_, String> {
    let (inside, quote) = one_of("\"'").parse(input)?;
    let special = if quote == '"' { "\"\\" } else { "'\\" };
    let piece = alt((is_not(special), preceded(char('\\'), recognize(one_of(special))), tag("\\")));
    let closed = terminated(many0(piece), char(quote)).map(|pieces: Vec<&str>| pieces.concat()).parse(inside);
    closed.map_err(|_: nom::Err<Fault<'_>>| nom::Err::Failure(Fault::ahead(input, "this quote is never closed")))
}

fn name(input: &str) -> Parsed<'_, &str> {
    let word = recognize((satisfy(|c| c.is_alphabetic() || c == '_'), many0_count(satisfy(is_name_part))));
    let is_name = |word: &str| KEYWORDS.iter().all(|keyword| !keyword.eq_ignore_ascii_case(word));
    let of_tag = (tag("tag:"), expect(take_while1(is_name_part), "tag: is followed by a tag's name, as in tag:Round"));
    recognize(of_tag).or(verify(word, is_name)).parse(input)
}

fn count(input: &str) -> Parsed<'_, TermKind<'_>> {
    let piece = map_opt(anychar, |letter| {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        Role::from_letter(u8::try_from(letter).ok()?.to_ascii_uppercase()).map(|role| Piece { color, role })
    });
    let is_whole = |input| verify(take_while(is_name_part), str::is_empty).parse(input);
    let quote = || opt(one_of("\"'"));
    let pieces = spaced(preceded(quote(), terminated(nom::multi::many1(piece), (is_whole, quote()))));
    let pieces = expect(pieces, "pieces are FEN letters: KQRBNP for White's and kqrbnp for Black's");
    let area = expect(spaced(terminated(area, is_whole)), "squares are like d4, a rectangle like c2-c7, light or dark");
    let areas = many0(preceded(spaced(char(',')), area));
    let end = expect(spaced(char(')')), "a comma or a closing bracket is needed here, as in count(Pp, d4, a1-h2)");
    let start = (keyword("count"), expect(spaced(char('(')), "count is followed by brackets, as in count(Pp, d4)"));
    let (rest, (pieces, areas)) = preceded(start, terminated((pieces, areas), end)).parse(input)?;
    Ok((rest, TermKind::Count(pieces, areas.into_iter().reduce(|all, area| all | area).unwrap_or(Bitboard::ALL))))
}

/// A square, the rectangle between two corners, or all the squares of one colour.
fn area(input: &str) -> Parsed<'_, Bitboard> {
    let square = || map_opt(recognize((one_of("abcdefgh"), one_of("12345678"))), |it: &str| it.parse::<Square>().ok());
    let other_corner = preceded(spaced(char('-')), spaced(square())).map(Some).or(success(None));
    let rectangle = (square(), other_corner).map(|(first, last)| rectangle(first, last.unwrap_or(first)));
    alt((value(Bitboard::DARK, tag("dark")), value(!Bitboard::DARK, tag("light")), rectangle)).parse(input)
}

fn rectangle(first: Square, last: Square) -> Bitboard {
    let is_between = |a: u8, it: u8, b: u8| (a.min(b)..=a.max(b)).contains(&it);
    let is_inside =
        |square: &Square| (0..2).all(|axis| is_between(first.name()[axis], square.name()[axis], last.name()[axis]));
    Bitboard::ALL.into_iter().filter(is_inside).fold(Bitboard::EMPTY, |all, square| all | square)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_whole_wherever_it_ends() {
        for (text, expected) in [("7", 7.0), ("1.5", 1.5), ("0.25", 0.25), (".5", 0.5), ("2.", 2.0), ("1.5e2", 150.0)] {
            for text in [text.to_owned(), format!("{text} "), format!("({text})")] {
                let kind = parse(&text).unwrap().kind;
                assert!(matches!(kind, TermKind::Number(number) if number == expected), "{text}: {kind:?}");
            }
        }
    }
}
