//! Clocks and scores inside comments: `[%clk 0:03:00]`, `[%eval -0.31]` and an engine match's `+0.31/18 0.5s`.

use std::{fmt, ops::Range};

use nom::{
    Parser,
    branch::alt,
    bytes::complete::{tag, take_while1},
    character::complete::{char, i32, one_of, space0, u32},
    combinator::{map_opt, opt, value},
    sequence::preceded,
};

use super::{Parsed, values::decimal};

/// An engine's opinion of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    Centipawns(i32),
    /// Mate in so many moves; negative if the side in question gets mated.
    Mate(i32),
}

impl Score {
    pub fn centipawns(self) -> Option<i32> {
        if let Score::Centipawns(centipawns) = self { Some(centipawns) } else { None }
    }

    pub fn mate(self) -> Option<i32> {
        if let Score::Mate(moves) = self { Some(moves) } else { None }
    }

    /// The same score from the other side, if `flip`.
    pub fn flipped_if(self, flip: bool) -> Score {
        match self {
            Score::Centipawns(centipawns) if flip => Score::Centipawns(centipawns.saturating_neg()),
            Score::Mate(moves) if flip => Score::Mate(moves.saturating_neg()),
            same => same,
        }
    }
}

/// As `[%eval]` has it.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Score::Centipawns(centipawns) => write!(f, "{:.2}", f64::from(*centipawns) / 100.0),
            Score::Mate(moves) => write!(f, "#{moves}"),
        }
    }
}

/// One `[%name argument]`.
pub struct Command<'a> {
    pub range: Range<usize>,
    pub name: &'a str,
    pub argument: &'a str,
}

pub fn commands(comment: &str) -> impl Iterator<Item = Command<'_>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let end = at + memchr::memchr(b']', &comment.as_bytes()[at..])?;
            let start = memchr::memrchr(b'[', &comment.as_bytes()[at..end]).map(|start| at + start);
            at = end + 1;
            if let Some((start, inside)) =
                start.and_then(|start| Some((start, comment[start + 1..end].strip_prefix('%')?)))
            {
                let (name, argument) =
                    inside.split_at(inside.bytes().position(|byte| byte <= b' ').unwrap_or(inside.len()));
                return Some(Command { range: start..at, name, argument: argument.trim_ascii() });
            }
        }
    })
}

/// `comment` without the commands that `unwanted` picks.
pub fn without_commands(comment: &str, unwanted: impl Fn(&Command<'_>) -> bool) -> String {
    let (mut kept, mut at) = (String::new(), 0);
    for command in commands(comment).filter(unwanted) {
        kept.push_str(&comment[at..command.range.start]);
        at = comment.len() - comment[command.range.end..].trim_start().len();
    }
    kept.push_str(&comment[at..]);
    kept.truncate(kept.trim_end().len());
    kept
}

/// What the comments on one move say. Times are in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Readings {
    pub clock: Option<f64>,
    pub elapsed: Option<f64>,
    /// From White's side.
    pub score: Option<Score>,
    pub depth: Option<u32>,
}

impl Readings {
    /// Where a value is given twice, the first counts.
    pub fn of<'a>(comments: impl Iterator<Item = &'a str>, black_moved: bool) -> Readings {
        let mut readings = Readings::default();
        for comment in comments {
            if let Some(clock) = lone_clock(comment) {
                readings.clock.get_or_insert(clock);
                continue;
            }
            for Command { name, argument, .. } in commands(comment) {
                match name {
                    "clk" => readings.clock = readings.clock.or_else(|| duration(argument)),
                    "emt" => readings.elapsed = readings.elapsed.or_else(|| duration(argument)),
                    "eval" if readings.score.is_none() => {
                        if let Ok(("", (score, depth))) = evaluation(argument) {
                            (readings.score, readings.depth) = (Some(score), depth);
                        }
                    }
                    _ => {}
                }
            }
            if let Some(note) = EngineNote::at_start_of(comment) {
                readings.elapsed = readings.elapsed.or(note.seconds);
                if let Some((score, depth)) = note.score.filter(|_| readings.score.is_none()) {
                    (readings.score, readings.depth) = (Some(score.flipped_if(black_moved)), Some(depth));
                }
            }
        }
        readings
    }
}

/// The seconds in a comment that is `[%clk 1:02:03]` and no more, as most comments are.
fn lone_clock(comment: &str) -> Option<f64> {
    let &[hours, b':', m1, m2, b':', s1, s2, b']'] = comment.strip_prefix("[%clk ")?.as_bytes() else { return None };
    let add = |sum, (digit, seconds): (u8, u32)| Some(sum + char::from(digit).to_digit(10)? * seconds);
    [(hours, 3600), (m1, 600), (m2, 60), (s1, 10), (s2, 1)].into_iter().try_fold(0, add).map(f64::from)
}

/// `1:02:03.4`, `02:03` or `3`.
fn duration(text: &str) -> Option<f64> {
    let seconds = text.splitn(3, ':').try_fold(0.0, |sum, part| Some(sum * 60.0 + decimal(part)?))?;
    Some(to_milliseconds(seconds))
}

/// Drops the noise that sums of decimal fractions pick up.
pub fn to_milliseconds(seconds: f64) -> f64 {
    (seconds * 1000.0).round() / 1000.0
}

fn is_negative(input: &str) -> Parsed<'_, bool> {
    opt(one_of("+-")).map(|sign| sign == Some('-')).parse(input)
}

fn digits(input: &str) -> Parsed<'_, &str> {
    take_while1(|c: char| c.is_ascii_digit() || c == '.').parse(input)
}

fn centipawns(pawns: f64) -> Score {
    Score::Centipawns((pawns * 100.0).round() as i32)
}

fn evaluation(input: &str) -> Parsed<'_, (Score, Option<u32>)> {
    let depth = || opt(preceded((char(','), space0), u32));
    let number = map_opt((is_negative, digits, depth()), |(negative, digits, depth)| {
        // ChessBase writes whole centipawns and always a depth; everyone else writes pawns.
        let pawns = decimal(digits)? / if depth.is_some() && !digits.contains('.') { 100.0 } else { 1.0 };
        Some((centipawns(pawns).flipped_if(negative), depth))
    });
    (preceded(char('#'), i32).map(Score::Mate), depth()).or(number).parse(input)
}

/// The start of an engine match's comment.
pub struct EngineNote {
    /// From the mover's side, with the depth.
    pub score: Option<(Score, u32)>,
    pub seconds: Option<f64>,
    pub score_end: usize,
    pub end: usize,
}

impl EngineNote {
    pub fn at_start_of(comment: &str) -> Option<EngineNote> {
        if !comment.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | 'M')) {
            return None;
        }
        let pawns = map_opt(digits, |digits| decimal(digits).filter(|_| digits.contains('.')).map(centipawns));
        let score = (is_negative, preceded(char('M'), i32).map(Score::Mate).or(pawns), char('/'), u32);
        let (after_score, score) =
            opt(score.map(|(negative, score, _, depth)| (score.flipped_if(negative), depth))).parse(comment).ok()?;
        // Some programs leave the unit out after a score.
        let bare = map_opt(tag(""), |_| score.map(|_| 1.0));
        let unit = alt((value(1000.0, tag("ms")), value(1.0, char('s')), bare));
        let time: Parsed<'_, _> = (space0, map_opt(digits, decimal), unit).parse(after_score);
        let is_end = |rest: &str| {
            rest.is_empty() || rest.starts_with([',', ';']) || score.is_some() && rest.starts_with([' ', '\n'])
        };
        let (rest, seconds) = match time {
            Ok((rest, (_, amount, per_second))) if is_end(rest) => (rest, Some(amount / per_second)),
            _ => (after_score, None),
        };
        let (score_end, end) = (comment.len() - after_score.len(), comment.len() - rest.len());
        (end > 0 && is_end(rest)).then_some(EngineNote { score, seconds, score_end, end })
    }
}

#[cfg(test)]
mod tests {
    use super::{Score::*, *};

    #[test]
    fn each_program_has_its_own_way() {
        for (comment, score, depth, clock, elapsed) in [
            ("[%eval -0.31] [%clk 0:02:59.9]", Some(Centipawns(-31)), None, Some(179.9), None),
            ("[%eval #-3]", Some(Mate(-3)), None, None, None),
            ("[%eval 2]", Some(Centipawns(200)), None, None, None),
            ("[%eval 0.29,22]", Some(Centipawns(29)), Some(22), None, None),
            ("[%eval 31,18] [%emt\n0:00:07]", Some(Centipawns(31)), Some(18), None, Some(7.0)),
            ("+0.31/18 0.5s", Some(Centipawns(-31)), Some(18), None, Some(0.5)),
            ("-M2/8 338ms, White mates", Some(Mate(2)), Some(8), None, Some(0.338)),
            ("0.00/20 3", Some(Centipawns(0)), Some(20), None, Some(3.0)),
            ("0.012s", None, None, None, Some(0.012)),
            ("book", None, None, None, None),
            ("1/2 was offered", None, None, None, None),
            ("1930s style", None, None, None, None),
            ("[%clk soon] [%eval 1e9]", None, None, None, None),
        ] {
            assert_eq!(
                Readings::of([comment].into_iter(), true),
                Readings { clock, elapsed, score, depth },
                "{comment}"
            );
        }
    }
}
