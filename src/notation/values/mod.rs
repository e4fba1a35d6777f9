//! The typed values behind free-form tags: dates, ratings, time controls and terminations.

mod date;
mod termination;
mod time_control;
mod time_control_words;
pub mod timestamp;

pub use date::Date;
pub use termination::Termination;
pub use time_control::{Period, SPEEDS, TimeControl};

/// Reads a rating, also as a spreadsheet writes it: `1500.0` or `2,105`. Zero gives `None`, because many programs write
/// it for an unrated player.
#[inline]
pub fn rating(text: &str) -> Option<u16> {
    match text.as_bytes() {
        // Nearly every rating is four digits, which are much faster to read without the general code.
        digits @ [b'1'..=b'9', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] => Some(number_of_digits(digits)),
        _ => rarer_rating(text.trim()),
    }
}

/// The number that at most four ASCII `digits` spell.
fn number_of_digits(digits: &[u8]) -> u16 {
    digits.iter().fold(0, |number, digit| 10 * number + u16::from(digit - b'0'))
}

fn rarer_rating(text: &str) -> Option<u16> {
    let rating = text.parse().ok().or_else(|| spreadsheet_integer(text))?;
    (rating > 0 && !text.starts_with('+')).then_some(rating)
}

/// Reads a whole number with a thousands separator, or with decimals that are all zero.
#[cold]
fn spreadsheet_integer(text: &str) -> Option<u16> {
    let is_zeros = |decimals: &str| matches!(decimals, "0" | "00");
    let whole =
        text.rsplit_once(['.', ',']).filter(|(_, decimals)| is_zeros(decimals)).map_or(text, |(whole, _)| whole);
    match whole.split_once([',', '.', '\'', ' ', '\u{a0}', '\u{202f}']) {
        Some((thousands, rest)) if thousands.len() == 1 && rest.len() == 3 => [thousands, rest].concat().parse().ok(),
        _ => whole.parse().ok(),
    }
}

/// Whether `text` is a way of saying that a value is not known, such as `?`, `-`, `0` or `19??.??.??`.
pub fn is_placeholder(text: &str) -> bool {
    const WORDS: [&str; 8] = ["none", "null", "nan", "na", "n/a", "unknown", "unrated", "unr"];
    let text = text.trim();
    let has_only = |others: &str| text.chars().all(|c| others.contains(c));
    has_only("0?-*./ ")
        || text.contains("??") && has_only("0123456789?-./")
        || WORDS.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Reads digits with at most one point. Unlike `str::parse`, it accepts no sign, exponent or `inf`.
pub fn decimal(text: &str) -> Option<f64> {
    let text = text.trim();
    match text.parse::<u32>() {
        _ if text.len() > 15 || !text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') => None,
        Ok(whole) => Some(whole.into()),
        Err(_) => text.parse().ok(),
    }
}

/// A FIDE id without its leading zeros, unless the tag is missing or a placeholder, as `-1` is.
pub fn fide_id(tag: Option<&str>) -> Option<&str> {
    Some(tag?.trim().trim_start_matches('0')).filter(|id| !is_placeholder(id) && !id.starts_with('-'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratings_are_read_as_spreadsheets_write_them() {
        for text in ["2105", "2105.0", "2105,00", "2,105", "2.105", "2 105", "2,105.00"] {
            assert_eq!(rating(text), Some(2105), "{text}");
        }
        for text in ["0", "0.0", "+2105", "2105.5", "21,05", "2105?", "-5", "2,+05"] {
            assert_eq!(rating(text), None, "{text}");
        }
    }
}
