//! A *timestamp*: a moment in UTC, as milliseconds since the start of 1970.

use super::Date;

const SECONDS_IN_DAY: i64 = 86_400;
/// The Gregorian calendar repeats every 400 years, which have so many days.
const DAYS_IN_ERA: i64 = 146_097;
/// The days from the first of March of the year 0 to the start of 1970. Years are counted from March here, which puts
/// the leap day at their end.
const DAYS_BEFORE_1970: i64 = 719_468;

fn days_before_year(year: i64) -> i64 {
    365 * year + year / 4 - year / 100 + year / 400
}

/// From March, which is 0, the months' lengths repeat with 153 days in every five.
fn days_before_month(month: i64) -> i64 {
    (153 * month + 2) / 5
}

fn at_midnight(year: u16, month: u16, day: u16) -> i64 {
    let year = i64::from(year) - i64::from(month <= 2);
    let days = days_before_year(year) + days_before_month((i64::from(month) + 9) % 12) + i64::from(day) - 1;
    (days - DAYS_BEFORE_1970) * SECONDS_IN_DAY * 1000
}

/// The moment that a whole `date` and a `time` such as `14:30:05` or `14:30` name. A fraction of a second is cut off.
pub fn of(date: Date, time: &str) -> Option<i64> {
    let time = time.trim().trim_end_matches('Z');
    let is_fraction = |(whole, digits): &(&str, &str)| whole.len() == 8 && digits.bytes().all(|it| it.is_ascii_digit());
    let time = time.split_once('.').filter(is_fraction).map_or(time, |(whole, _)| whole);
    let mut parts = time.splitn(3, ':').map(|part| part.parse::<u8>().ok().map(i64::from));
    let (hours, minutes, seconds) = (parts.next()??, parts.next()??, parts.next().unwrap_or(Some(0))?);
    let midnight = at_midnight(date.year(), date.month()?, date.day()?);
    (hours < 24 && minutes < 60 && seconds <= 60).then(|| midnight + 1000 * (3600 * hours + 60 * minutes + seconds))
}

/// Reads `2024-03-09T14:30:05Z` or `2024-03-09 14:30`. A day, month or year alone stands for its first moment.
pub fn read(text: &str) -> Option<i64> {
    if text.contains(':') {
        let (date, time) = text.trim().rsplit_once([' ', 'T'])?;
        return of(Date::read(date)?, time);
    }
    Date::read(text).map(|date| at_midnight(date.year(), date.month().unwrap_or(1), date.day().unwrap_or(1)))
}

/// The form of ISO 8601, to the second: `2024-03-09T14:30:05Z`.
pub fn iso(timestamp: i64) -> String {
    let seconds = timestamp.div_euclid(1000);
    let (days, time) = (seconds.div_euclid(SECONDS_IN_DAY) + DAYS_BEFORE_1970, seconds.rem_euclid(SECONDS_IN_DAY));
    // The estimate is never too low, and at most one too high.
    let estimate = (days + 2) * 400 / DAYS_IN_ERA;
    let year = estimate - i64::from(days_before_year(estimate) > days);
    let day_of_year = days - days_before_year(year);
    let month = (5 * day_of_year + 2) / 153;
    let day = day_of_year - days_before_month(month) + 1;
    let (year, month) = (year + i64::from(month >= 10), (month + 2) % 12 + 1);
    format!("{year:04}-{month:02}-{day:02}T{:02}:{:02}:{:02}Z", time / 3600, time / 60 % 60, time % 60)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_moments_have_their_numbers() {
        assert_eq!(read("2024-02-29T23:59:59Z"), Some(1_709_251_199_000));
        assert_eq!(read("1969.12.31 23:00"), Some(-3_600_000));
        assert_eq!(read("1970-01-01T00:00:01.5Z"), Some(1000));
        assert_eq!(read("2000"), Some(946_684_800_000));
        assert_eq!((read("2024-03 10:00"), read("2024-03-09 24:00")), (None, None));
    }

    #[test]
    fn every_day_of_five_centuries_is_written_as_it_is_read() {
        for day in -100_000..90_000 {
            let timestamp = (day * SECONDS_IN_DAY + 45_296) * 1000;
            assert_eq!(read(&iso(timestamp)), Some(timestamp));
        }
    }
}
