//! Dates, in the spellings of PGN, ISO 8601, people and spreadsheets.

use std::{fmt, str::FromStr, time::SystemTime};

use arrayvec::ArrayVec;

use crate::notation::ParseError;
use crate::notation::quoted;

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
];

const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// The serial number that spreadsheets give the first of January 1970.
const SERIAL_OF_1970: u64 = 25_569;

/// The Gregorian calendar repeats after so many days.
const DAYS_IN_400_YEARS: u64 = 146_097;

/// The date of a game, whose month and day may be unknown. It displays as in PGN: `2024.03.??`.
///
/// ```
/// let date: pgnkit::Date = "March 2024".parse()?;
/// assert_eq!((date.year(), date.month(), date.day()), (2024, Some(3), None));
/// assert_eq!(date.to_string(), "2024.03.??");
/// assert_eq!(date.iso(), "2024-03");
/// # Ok::<(), pgnkit::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Date {
    year: u16,
    month: Option<u16>,
    day: Option<u16>,
}

/// Reads `2024.03.??`, `2024-03-09`, `25.03.2024`, `20240309` and `14 Mar 2024`, and ignores a time of day after them.
/// It does not guess at `03/04/2024`, which could be either way round, or at the century of `14-Mar-24`.
impl FromStr for Date {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Date, ParseError> {
        Date::read(text).ok_or_else(|| {
            ParseError::new(format!("{} is not a clear date: write one like 2024-03-09, 2024-03 or 2024", quoted(text)))
        })
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.pgn())
    }
}

/// `text` without a time of day at its end, as in `2024-03-09 14:30` and `2024-03-09T14:30:00Z`.
fn without_time(text: &str) -> &str {
    let before_minutes = text.split_once(':').map(|(before, _)| before);
    before_minutes.and_then(|before| before.rsplit_once([' ', 'T'])).map_or(text, |(date, _)| date.trim_end())
}

/// The index in `names` of the name that `word` spells out, or shortens to no fewer than three letters.
fn index_of_name(word: &str, names: &[&str]) -> Option<usize> {
    names.iter().position(|name| word.len() >= 3 && name.starts_with(word))
}

impl Date {
    /// Today's date in UTC, by the system's clock.
    pub fn today() -> Date {
        Date::after_epoch(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs() / 86_400))
    }

    /// The year, which is always known.
    pub fn year(self) -> u16 {
        self.year
    }

    /// The month, from 1 to 12, if it is known.
    pub fn month(self) -> Option<u16> {
        self.month
    }

    /// The day of the month, from 1, if it is known.
    pub fn day(self) -> Option<u16> {
        self.day
    }

    /// A game's date, given the value of each of its tags: `Date`, or else `UTCDate`, whichever can be read.
    pub(crate) fn of_tags<'a>(tag: impl Fn(&str) -> Option<&'a str>) -> Option<Date> {
        tag("Date").and_then(Date::read).or_else(|| Date::read(tag("UTCDate")?))
    }

    /// Like [`str::parse`], but without the cost of wording an error.
    pub(crate) fn read(text: &str) -> Option<Date> {
        Date::from_standard_spelling(text)
            .or_else(|| Date::from_numbers(text.trim()))
            .or_else(|| Date::from_rarer_spelling(without_time(text.trim())))
    }

    /// Reads a whole and real date in the standard's own form, `2024.03.09`, which nearly every game has.
    fn from_standard_spelling(text: &str) -> Option<Date> {
        let &[y1, y2, y3, y4, b'.', m1, m2, b'.', d1, d2] = text.as_bytes() else { return None };
        if ![y1, y2, y3, y4, m1, m2, d1, d2].iter().all(u8::is_ascii_digit) {
            return None;
        }
        let [year, month, day] = [&[y1, y2, y3, y4][..], &[m1, m2], &[d1, d2]].map(super::number_of_digits);
        let date = Date { year, month: Some(month), day: Some(day) };
        (year > 0 && (1..=12).contains(&month) && (1..=date.days_in_month()).contains(&day)).then_some(date)
    }

    #[cold]
    fn from_rarer_spelling(text: &str) -> Option<Date> {
        if text.len() == 8 && text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Date::from_numbers(&format!("{}.{}.{}", &text[..4], &text[4..6], &text[6..]));
        }
        Date::from_numbers(text).or_else(|| Date::from_month_name(text))
    }

    /// Reads a date whose month is an English name, with its parts in any order.
    fn from_month_name(text: &str) -> Option<Date> {
        let text = text.to_ascii_lowercase();
        let mut year = None;
        let mut month = None;
        let mut day = None;
        for word in text.split([' ', ',', '.', '-', '/']).filter(|word| !word.is_empty()) {
            let digits = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word);
            let (part, number) = match digits.parse::<u16>() {
                Ok(number) if digits.len() == 4 => (&mut year, number),
                Ok(number) => (&mut day, number),
                Err(_) if index_of_name(word, &WEEKDAYS).is_some() => continue,
                Err(_) => (&mut month, index_of_name(word, &MONTHS)? as u16 + 1),
            };
            if part.replace(number).is_some() {
                return None;
            }
        }
        Date::from_numbers(&format!("{:04}.{}.{}", year?, month?, day.unwrap_or(0)))
    }

    /// Reads up to three numbers, if their order is certain.
    fn from_numbers(text: &str) -> Option<Date> {
        let mut parts: ArrayVec<&str, 3> = ArrayVec::new();
        text.split(['.', '-', '/']).try_for_each(|part| parts.try_push(part.trim())).ok()?;
        let is_above_12 = |part: &str| part.parse::<u8>().is_ok_and(|number| number > 12);
        let [year, month, day] = match *parts.as_slice() {
            [year, month, day] if year.len() == 4 => [year, month, day],
            [year, month] if year.len() == 4 => [year, month, "?"],
            [year] => [year, "?", "?"],
            // Every country that writes dots puts the day first. Otherwise only a number above 12 shows the order.
            [day, month, year] if text.contains('.') && !is_above_12(month) || is_above_12(day) || day == month => {
                [year, month, day]
            }
            [month, day, year] if is_above_12(day) => [year, month, day],
            _ => return None,
        };
        // This gives `None` for a part that cannot be read, and `Some(None)` for an unknown one, such as `??` or `00`.
        let known = |part: &str| match part.parse::<u16>() {
            Ok(number) if part.bytes().all(|byte| byte.is_ascii_digit()) => {
                Some(Some(number).filter(|&number| number > 0))
            }
            _ => (part.contains('?') && part.bytes().all(|byte| byte == b'?' || byte.is_ascii_digit())).then_some(None),
        };
        let date = Date { year: known(year).filter(|_| year.len() == 4)??, month: known(month)?, day: known(day)? };
        let is_real =
            date.month.is_none_or(|month| month <= 12) && date.day.is_none_or(|day| day <= date.days_in_month());
        is_real.then_some(date)
    }

    /// Reads the number that a spreadsheet keeps for a date, such as `45365`. Only five digits count, since four are a
    /// year; that covers every day from May 1927 on.
    pub(crate) fn from_serial(text: &str) -> Option<Date> {
        let days = text.trim().split(['.', ',']).next().filter(|days| days.len() == 5)?;
        let is_number = text.trim().bytes().filter(|byte| !byte.is_ascii_digit()).count() <= 1;
        let serial: u64 = days.parse().ok().filter(|_| is_number && !days.starts_with(['0', '+']))?;
        // The calendar repeats every 400 years, so counting from 400 years on avoids days before 1970.
        let later = Date::after_epoch(serial + DAYS_IN_400_YEARS - SERIAL_OF_1970);
        Some(Date { year: later.year - 400, ..later })
    }

    /// The date that is `days` days after the first of January 1970.
    pub(crate) fn after_epoch(mut days: u64) -> Date {
        let mut year = 1970;
        let mut month = 1;
        loop {
            let date = Date { year, month: Some(month), day: u16::try_from(days + 1).ok() };
            let Some(left) = days.checked_sub(date.days_in_month().into()).filter(|_| year < 9999) else { return date };
            days = left;
            year += month / 12;
            month = month % 12 + 1;
        }
    }

    fn days_in_month(self) -> u16 {
        let is_leap = self.year.is_multiple_of(4) && (!self.year.is_multiple_of(100) || self.year.is_multiple_of(400));
        match self.month {
            Some(2) => 28 + u16::from(is_leap),
            Some(4 | 6 | 9 | 11) => 30,
            _ => 31,
        }
    }

    /// The earliest and the latest day that this date may stand for, as numbers like 20240309.
    pub(crate) fn days(self) -> (u32, u32) {
        let day = |month: u16, day: u16| u32::from(self.year) * 10_000 + u32::from(month) * 100 + u32::from(day);
        let known_day = self.month.and(self.day);
        (
            day(self.month.unwrap_or(1), known_day.unwrap_or(1)),
            day(self.month.unwrap_or(12), known_day.unwrap_or(self.days_in_month())),
        )
    }

    /// The date as ISO 8601 writes it, as far as it is known: `2024-03-09`, `2024-03` or `2024`.
    pub fn iso(self) -> String {
        match (self.month, self.day) {
            (Some(month), Some(day)) => format!("{:04}-{month:02}-{day:02}", self.year),
            (Some(month), None) => format!("{:04}-{month:02}", self.year),
            (None, _) => format!("{:04}", self.year),
        }
    }

    /// The date as PGN writes it: `2024.03.??`.
    pub(crate) fn pgn(self) -> String {
        let part = |number: Option<u16>| number.map_or("??".to_owned(), |number| format!("{number:02}"));
        format!("{:04}.{}.{}", self.year, part(self.month), part(self.day))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_as_far_as_they_are_certain() {
        let iso = |text| Date::read(text).map(Date::iso);
        for (text, expected) in [
            ("2024.03.09", "2024-03-09"),
            ("2024/3/9", "2024-03-09"),
            ("25.03.2024", "2024-03-25"),
            ("03.04.2024", "2024-04-03"),
            ("25/03/2024", "2024-03-25"),
            ("03/25/2024", "2024-03-25"),
            ("2024.03.??", "2024-03"),
            ("2024.??.09", "2024"),
            ("2024.02.29", "2024-02-29"),
            ("20240309", "2024-03-09"),
            ("2024-03-09 00:00:00", "2024-03-09"),
            ("2024-03-09T23:59:59Z", "2024-03-09"),
            ("14 Mar 2024", "2024-03-14"),
            ("4-Sept-2024", "2024-09-04"),
            ("Thursday, March 14th, 2024", "2024-03-14"),
            ("2024.Mar.04", "2024-03-04"),
            ("Mar 2024", "2024-03"),
        ] {
            assert_eq!(iso(text).as_deref(), Some(expected), "{text}");
        }
        for text in [
            "03/04/2024",
            "????.??.??",
            "19??.01.01",
            "2023.02.29",
            "2024.13.01",
            "spring",
            "",
            "24.03.09",
            "14-Mar-24",
            "30 Feb 2024",
            "1-3 May 2024",
            "45365",
        ] {
            assert_eq!(iso(text), None, "{text}");
        }
    }

    #[test]
    fn spreadsheets_count_days_from_1900() {
        let dates =
            ["45365", "45365.75", "21000", "2024", "45365x1y"].map(|text| Date::from_serial(text).map(Date::iso));
        let expected = [Some("2024-03-14"), Some("2024-03-14"), Some("1957-06-29"), None, None];
        assert_eq!(dates.each_ref().map(Option::as_deref), expected);
    }

    #[test]
    fn days_are_counted_from_1970() {
        assert_eq!([0, 19_782].map(|days| Date::after_epoch(days).iso()), ["1970-01-01", "2024-02-29"]);
    }
}
