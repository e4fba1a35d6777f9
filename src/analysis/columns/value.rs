//! One cell of a table, and its type.

use crate::{notation::fen, rules::Position};

/// The type of a column's cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CellType {
    Text,
    Integer,
    Float,
    Boolean,
    Timestamp,
}

/// One cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    Null,
    /// Any text, such as a user's, which the sink escapes as its format needs.
    Text(&'a str),
    /// Text that this program made, of ASCII characters that no format has to escape.
    Plain(&'a [u8]),
    Integer(i64),
    Float(f64),
    Boolean(bool),
    /// Milliseconds since the start of 1970, in UTC.
    Timestamp(i64),
}

impl<'a> Value<'a> {
    pub fn text(text: Option<&'a str>) -> Value<'a> {
        text.map_or(Value::Null, Value::Text)
    }

    pub fn integer(number: Option<impl TryInto<i64>>) -> Value<'a> {
        number.and_then(|number| number.try_into().ok()).map_or(Value::Null, Value::Integer)
    }

    pub fn float(number: Option<f64>) -> Value<'a> {
        number.map_or(Value::Null, Value::Float)
    }
}

/// A cell of our own text, which needs no escaping.
pub(super) fn plain(text: Option<&str>) -> Value<'_> {
    text.map_or(Value::Null, |text| Value::Plain(text.as_bytes()))
}

/// A cell of the text that `write` puts in `out`, which must need no escaping.
pub(super) fn written(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) -> Value<'_> {
    write(out);
    Value::Plain(out)
}

/// A cell of any text. It is copied to `out` so that it outlives this call.
pub(super) fn owned(text: Option<String>, out: &mut Vec<u8>) -> Value<'_> {
    let Some(text) = text else { return Value::Null };
    out.extend_from_slice(text.as_bytes());
    Value::text(str::from_utf8(out).ok())
}

pub(super) fn fen_cell<'a>(position: &Position, out: &'a mut Vec<u8>) -> Value<'a> {
    written(out, |out| fen::write(position, out))
}
