//! The columns that describe a whole game.

use std::borrow::Cow;

use super::{
    CellSource,
    CellType::{Float, Integer, Text, Timestamp},
    Column, GameHeader, Value, column, parsed_column,
    value::{fen_cell, owned, plain, written},
};
use crate::{
    analysis::Openings,
    game::{Game, ValueKinds},
    notation::{
        Notation,
        values::{self, Date, Period, timestamp},
    },
    rules::{Ending, Position},
};

const fn tag(name: &'static str, tag: &'static str) -> Column {
    column(name, Text, CellSource::Tag(Cow::Borrowed(tag)))
}

pub static DEFAULT: &[Column] = &[
    column("file", Text, CellSource::Header(|header, _| Value::text(header.file()))),
    column("game", Integer, CellSource::Header(|header, _| Value::integer(Some(header.number())))),
    tag("event", "Event"),
    tag("site", "Site"),
    parsed_column("date", Text, ValueKinds::DATE, CellSource::Header(|it, out| owned(it.date().map(Date::iso), out))),
    tag("round", "Round"),
    tag("white", "White"),
    tag("black", "Black"),
    parsed_column("result", Text, ValueKinds::RESULT, CellSource::Header(|it, _| plain(Some(it.result().as_str())))),
    parsed_column("white_elo", Integer, ValueKinds::RATING, CellSource::Header(|it, _| rating(it.tag("WhiteElo")))),
    parsed_column("black_elo", Integer, ValueKinds::RATING, CellSource::Header(|it, _| rating(it.tag("BlackElo")))),
    tag("time_control", "TimeControl"),
    parsed_column(
        "time_base",
        Float,
        ValueKinds::TIME_CONTROL,
        CellSource::Header(|header, _| Value::float(first_period(header).map(|period| period.base))),
    ),
    parsed_column(
        "time_increment",
        Float,
        ValueKinds::TIME_CONTROL,
        CellSource::Header(|header, _| Value::float(first_period(header).map(|period| period.increment))),
    ),
    parsed_column("speed", Text, ValueKinds::TIME_CONTROL, CellSource::Header(|header, _| plain(header.speed()))),
    tag("termination", "Termination"),
    tag("eco", "ECO"),
    tag("opening", "Opening"),
    column("variant", Text, CellSource::Game(|game, _| Value::text(variant(game)))),
    column("start_fen", Text, CellSource::Game(start_fen)),
    column("plies", Integer, CellSource::Game(|game, _| Value::Integer(game.verdict.plies.into()))),
    column("ending", Text, CellSource::Game(|game, _| plain(game.ending().map(Ending::code)))),
    column(
        "material",
        Integer,
        CellSource::Game(|game, _| Value::integer(game.final_position().map(Position::material))),
    ),
    column(
        "final_fen",
        Text,
        CellSource::Game(|game, out| game.final_position().map_or(Value::Null, |last| fen_cell(last, out))),
    ),
    column("san", Text, CellSource::MainLine(|game, out| written(out, |out| game.push_moves(Notation::San, out)))),
    column("uci", Text, CellSource::MainLine(|game, out| written(out, |out| game.push_moves(Notation::Uci, out)))),
    column("error", Text, CellSource::Game(|game, out| owned(game.verdict.error(), out))),
];

/// The columns that are given only when they are named.
pub static EXTRA: &[Column] = &[
    column(
        "family",
        Text,
        CellSource::MainLine(|game, _| Value::text(Openings::shared().of(game).map(|it| it.family()))),
    ),
    parsed_column(
        "timestamp",
        Timestamp,
        ValueKinds::DATE,
        CellSource::Header(|header, _| start_time(header).map_or(Value::Null, Value::Timestamp)),
    ),
];

pub(super) fn rating(tag: Option<&str>) -> Value<'static> {
    Value::integer(tag.and_then(values::rating))
}

/// Only `UTCTime` says which zone it is in, so a game without it has no timestamp.
fn start_time(header: GameHeader<'_>) -> Option<i64> {
    let time = header.tag("UTCTime")?;
    timestamp::of(header.tag("UTCDate").and_then(Date::read).or_else(|| header.date())?, time)
}

fn first_period(header: GameHeader<'_>) -> Option<Period> {
    header.time_control().map(|control| control.first())
}

fn variant(game: &Game) -> Option<&str> {
    game.tag("Variant").or(game.is_chess960().then_some("Chess960"))
}

/// The start of a game that has a `FEN` tag. If the tag cannot be read, it is given as written.
fn start_fen<'a>(game: &'a Game, out: &'a mut Vec<u8>) -> Value<'a> {
    match (game.tag("FEN"), game.start()) {
        (Some(_), Some(start)) => fen_cell(start, out),
        (written, _) => Value::text(written),
    }
}
