//! Parquet's values as the text that tags and tables have for them.

use parquet::{
    basic::{ConvertedType, LogicalType, TimeUnit, Type as Physical},
    data_type::ByteArray,
    schema::types::ColumnDescriptor,
};

use crate::notation::values::timestamp;

const MILLISECONDS_IN_DAY: i64 = 86_400_000;
/// The moments from the year 1 to 9999. Any other is written as its number.
const CALENDAR: std::ops::Range<i64> = -719_162 * MILLISECONDS_IN_DAY..2_932_897 * MILLISECONDS_IN_DAY;

/// A value as the file stores it.
pub enum Stored {
    Boolean(bool),
    Integer(i64),
    Float(f32),
    Double(f64),
    Bytes(ByteArray),
}

/// What a column's stored values stand for. A `per_millisecond` is how many of its units make one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Plain,
    Text,
    Unsigned {
        mask: u64,
    },
    Decimal {
        scale: usize,
    },
    Date,
    Time {
        per_millisecond: i64,
    },
    /// Data frames keep a column of dates as timestamps at midnight.
    Timestamp {
        per_millisecond: i64,
        may_be_date: bool,
    },
}

impl Meaning {
    /// The meaning of `column`, whose `name` is in lower case. Old files have only the converted type, and it has no
    /// nanoseconds.
    pub fn of(column: &ColumnDescriptor, name: &str) -> Meaning {
        let moment = |per_millisecond| Meaning::Timestamp { per_millisecond, may_be_date: name.ends_with("date") };
        let per_millisecond = |unit: &TimeUnit| match unit {
            TimeUnit::MILLIS => 1,
            TimeUnit::MICROS => 1000,
            TimeUnit::NANOS => 1_000_000,
        };
        match (column.logical_type_ref(), column.converted_type()) {
            _ if column.physical_type() == Physical::INT96 => moment(1),
            (Some(LogicalType::Timestamp(time)), _) => moment(per_millisecond(&time.unit)),
            (Some(LogicalType::Time(time)), _) => Meaning::Time { per_millisecond: per_millisecond(&time.unit) },
            (_, ConvertedType::TIMESTAMP_MILLIS) => moment(1),
            (_, ConvertedType::TIMESTAMP_MICROS) => moment(1000),
            (_, ConvertedType::TIME_MILLIS) => Meaning::Time { per_millisecond: 1 },
            (_, ConvertedType::TIME_MICROS) => Meaning::Time { per_millisecond: 1000 },
            (_, ConvertedType::DATE) => Meaning::Date,
            (_, ConvertedType::DECIMAL) => Meaning::Decimal { scale: column.type_scale().clamp(0, 76) as usize },
            (_, ConvertedType::UINT_32) => Meaning::Unsigned { mask: u32::MAX.into() },
            (_, ConvertedType::UINT_64) => Meaning::Unsigned { mask: u64::MAX },
            _ if column.physical_type() == Physical::BYTE_ARRAY => Meaning::Text,
            _ => Meaning::Plain,
        }
    }

    pub fn write(self, value: &Stored, out: &mut Vec<u8>) {
        let text = match (value, self) {
            (Stored::Bytes(bytes), Meaning::Text) if simdutf8::basic::from_utf8(bytes.data()).is_ok() => {
                return out.extend_from_slice(bytes.data());
            }
            (Stored::Bytes(bytes), Meaning::Decimal { scale }) if (1..=16).contains(&bytes.len()) => {
                let first = i128::from(bytes.data()[0] as i8);
                decimal(bytes.data()[1..].iter().fold(first, |number, &byte| number << 8 | i128::from(byte)), scale)
            }
            (Stored::Bytes(bytes), _) => bytes.data().iter().map(|byte| format!("{byte:02x}")).collect(),
            (Stored::Integer(number), _) => self.of_integer(*number).unwrap_or_else(|| number.to_string()),
            (Stored::Boolean(truth), _) => truth.to_string(),
            // A data frame has NaN where a number is missing.
            (Stored::Float(number), _) if !number.is_nan() => number.to_string(),
            (Stored::Double(number), _) if !number.is_nan() => number.to_string(),
            _ => return,
        };
        out.extend_from_slice(text.as_bytes());
    }

    fn of_integer(self, number: i64) -> Option<String> {
        let iso = |milliseconds: i64| CALENDAR.contains(&milliseconds).then(|| timestamp::iso(milliseconds));
        let date = |milliseconds: i64| Some(iso(milliseconds)?.split_once('T')?.0.replace('-', "."));
        let time = |milliseconds: i64, per_millisecond: i64| {
            let per_second = 1000 * per_millisecond;
            let fraction = decimal(number.rem_euclid(per_second).into(), per_second.ilog10() as usize);
            let iso = iso(milliseconds)?;
            Some(format!("{}{}", iso.split_once('T')?.1.trim_end_matches('Z'), &fraction[1..]))
        };
        match self {
            Meaning::Plain | Meaning::Text => None,
            Meaning::Unsigned { mask } => Some((number as u64 & mask).to_string()),
            Meaning::Decimal { scale } => Some(decimal(number.into(), scale)),
            Meaning::Date => date(number.checked_mul(MILLISECONDS_IN_DAY)?),
            Meaning::Time { per_millisecond } => time(number / per_millisecond, per_millisecond),
            Meaning::Timestamp { per_millisecond, may_be_date } => {
                let milliseconds = number.div_euclid(per_millisecond);
                if may_be_date && number % (MILLISECONDS_IN_DAY * per_millisecond) == 0 {
                    return date(milliseconds);
                }
                Some(format!("{}T{}Z", date(milliseconds)?.replace('.', "-"), time(milliseconds, per_millisecond)?))
            }
        }
    }
}

/// `number` with its last `scale` digits after the point, and no zeros at their end.
fn decimal(number: i128, scale: usize) -> String {
    let digits = format!("{:0width$}", number.unsigned_abs(), width = scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    let sign = if number < 0 { "-" } else { "" };
    format!("{sign}{whole}.{}", fraction.trim_end_matches('0')).trim_end_matches('.').to_owned()
}

/// Appends `cell` in quotes, unless it is empty.
pub fn push_quoted(cell: &[u8], out: &mut Vec<u8>) {
    if cell.is_empty() {
        return;
    }
    let mut copied = 0;
    out.push(b'"');
    // Each quote is copied twice: with the part that it ends, and with the next.
    for quote in memchr::memchr_iter(b'"', cell) {
        out.extend_from_slice(&cell[copied..=quote]);
        copied = quote;
    }
    out.extend_from_slice(&cell[copied..]);
    out.push(b'"');
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_values_become_the_text_of_tags() {
        let moment = |may_be_date| Meaning::Timestamp { per_millisecond: 1000, may_be_date };
        for (meaning, value, text) in [
            (Meaning::Date, Stored::Integer(19_791), "2024.03.09"),
            (Meaning::Date, Stored::Integer(i64::MAX), "9223372036854775807"),
            (Meaning::Time { per_millisecond: 1 }, Stored::Integer(52_205_000), "14:30:05"),
            (Meaning::Time { per_millisecond: 1000 }, Stored::Integer(1_250_000), "00:00:01.25"),
            (moment(false), Stored::Integer(1_709_942_400_000_000), "2024-03-09T00:00:00Z"),
            (moment(true), Stored::Integer(1_709_942_400_000_000), "2024.03.09"),
            (moment(true), Stored::Integer(-500_000), "1969-12-31T23:59:59.5Z"),
            (Meaning::Decimal { scale: 2 }, Stored::Bytes(vec![0xff, 0xfb].into()), "-0.05"),
            (Meaning::Decimal { scale: 1 }, Stored::Integer(15_000), "1500"),
            (Meaning::Unsigned { mask: u32::MAX.into() }, Stored::Integer(-1), "4294967295"),
            (Meaning::Plain, Stored::Double(1500.0), "1500"),
            (Meaning::Plain, Stored::Float(f32::NAN), ""),
            (Meaning::Text, Stored::Bytes(vec![0xff, 0].into()), "ff00"),
        ] {
            let mut out = Vec::new();
            meaning.write(&value, &mut out);
            assert_eq!(str::from_utf8(&out), Ok(text));
        }
    }
}
