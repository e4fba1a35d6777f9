//! Comparing players' names, which come in many spellings: `Carlsen, Magnus`, `CARLSEN,M` and `GM Magnus Carlsen`.
//!
//! [`NameQuery`] finds the names that a user asks for. [`is_same_name`] joins spellings where there is nothing else to go
//! by. [`is_same_player`] is looser, and helps to find duplicate games, whose moves agree too.

use std::str::FromStr;

use crate::notation::ParseError;

/// Titles that may stand in a name, and say nothing of who it is.
const TITLES: [&str; 9] = ["gm", "im", "fm", "cm", "wgm", "wim", "wfm", "wcm", "dr"];

/// Words longer than this match only if they are equal, since comparing spellings takes the square of their length.
const LONGEST_SPELLING: usize = 40;

/// The words of a name, in lower-case ASCII.
pub fn words(name: &str) -> Vec<String> {
    let plain = deunicode::deunicode_with_tofu_cow(name, "_");
    plain
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_ascii_lowercase)
        .collect()
}

/// Whole words to look for in players' names, whatever their order, case and accents.
///
/// ```
/// let query: pgnkit::select::NameQuery = "karsten muller".parse()?;
/// assert!(query.matches("Müller, Karsten"));
/// # Ok::<(), pgnkit::ParseError>(())
/// ```
#[derive(Clone, Debug)]
pub struct NameQuery {
    pub(crate) text: String,
    words: Vec<String>,
}

impl FromStr for NameQuery {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<NameQuery, ParseError> {
        let words = words(text);
        if words.is_empty() {
            Err(ParseError::new("a name needs letters, as in \"Carlsen\" or \"Magnus Carlsen\""))
        } else {
            Ok(NameQuery { text: text.to_owned(), words })
        }
    }
}

impl NameQuery {
    /// Whether `name` has every word of the query.
    pub fn matches(&self, name: &str) -> bool {
        // Nearly every name is ruled out by this search for the first word's letters, which is much quicker.
        let first = self.words[0].as_bytes();
        let is_first = |part: &[u8]| part[0] | 0x20 == first[0] && part.eq_ignore_ascii_case(first);
        if !name.as_bytes().windows(first.len()).any(is_first) && name.is_ascii() {
            return false;
        }
        let plain = deunicode::deunicode_with_tofu_cow(name, "_");
        let own = || plain.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
        self.words.iter().all(|wanted| own().any(|word| word.eq_ignore_ascii_case(wanted.as_bytes())))
    }
}

/// The *telling* words of a name: those that tell one player from another, and so not the titles. A placeholder such as
/// `NN` has none.
pub fn telling_words(name: &str) -> Vec<String> {
    let mut words = words(name);
    if words.iter().any(|word| !TITLES.contains(&word.as_str())) {
        words.retain(|word| !TITLES.contains(&word.as_str()));
    }
    words.truncate(6);
    if matches!(words.concat().as_str(), "nn" | "unknown") { Vec::new() } else { words }
}

/// A text that two spellings share if they differ only in case, accents, titles and the order of their words. Numbers
/// keep their order, since `Engine 1.2` is not `Engine 2.1`.
pub fn name_key(name: &str) -> String {
    let mut words = Some(telling_words(name)).filter(|telling| !telling.is_empty()).unwrap_or_else(|| words(name));
    words.sort_by_cached_key(|word| Some(word.clone()).filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit())));
    words.join(" ")
}

/// A word's consonant sounds and digits, on which its transliterations agree: Korchnoi and Kortschnoj are both `crcn`.
pub fn skeleton(word: &str) -> String {
    let spelled = [("tsch", "c"), ("tch", "c"), ("sch", "c"), ("sh", "c"), ("ph", "f"), ("x", "cs")]
        .into_iter()
        .fold(word.to_owned(), |word, (from, to)| word.replace(from, to));
    let sound = |c| match c {
        'k' | 'q' => Some('c'),
        'w' | 'f' => Some('v'),
        'z' => Some('s'),
        'a' | 'e' | 'i' | 'o' | 'u' | 'y' | 'j' | 'h' => None,
        other => Some(other),
    };
    let mut sounds: Vec<char> = spelled.chars().filter_map(sound).collect();
    sounds.dedup_by(|a, b| a == b && !a.is_ascii_digit());
    sounds.into_iter().collect()
}

/// Whether two words are equal, or are long enough to be trusted as two spellings of one name.
fn is_same_word(a: &str, b: &str) -> bool {
    let is_spelling = |word: &str| {
        (5..=LONGEST_SPELLING).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_alphabetic())
    };
    a == b
        || is_spelling(a)
            && is_spelling(b)
            && (skeleton(a) == skeleton(b) || a.len().min(b.len()) >= 7 && strsim::osa_distance(a, b) <= 1)
}

/// A word with one spelling for each sound. Unlike its [`skeleton`] it keeps the vowels, which tell Black from Bilek.
fn sounds(word: &str) -> String {
    const SPELLINGS: [(&[&str], &str); 10] = [
        (&["tsch", "tch", "sch", "sh", "ch", "kh", "k", "q"], "c"),
        (&["ph", "w", "f"], "v"),
        (&["x"], "cs"),
        (&["zh", "z"], "s"),
        (&["th"], "t"),
        (&["y", "j"], "i"),
        (&["ae"], "a"),
        (&["oe"], "o"),
        (&["ue", "ou"], "u"),
        (&["ie"], "e"),
    ];
    let changes = SPELLINGS.iter().flat_map(|&(spellings, sound)| spellings.iter().map(move |&it| (it, sound)));
    let spelled = changes.fold(word.to_owned(), |word, (spelling, sound)| word.replace(spelling, sound));
    let mut sounds: Vec<char> = spelled.trim_end_matches('e').chars().collect();
    sounds.dedup();
    sounds.into_iter().collect()
}

/// Whether two words sound the same, or are long and differ by one slip. Another vowel makes another name, as in Petersen and
/// Peterson.
fn is_same_sounding(a: &str, b: &str) -> bool {
    let without_vowels = |word: &str| word.replace(['a', 'e', 'i', 'o', 'u'], "_");
    let is_slip = |a: &str, b: &str| strsim::osa_distance(a, b) <= 1 && without_vowels(a) != without_vowels(b);
    let is_close = |a: &str, b: &str| a == b || a.len().min(b.len()) >= 7 && is_slip(a, b);
    is_same_word(a, b) && (is_close(a, b) || is_close(&sounds(a), &sounds(b)))
}

/// The words that are only digits, which tell `Player 1` from `Player 2`.
pub fn numbers(words: &[String]) -> String {
    words.iter().filter(|word| word.bytes().all(|byte| byte.is_ascii_digit())).map(String::as_str).collect()
}

/// Whether two lists of telling words may name one player: a word in common, and no first names that disagree.
pub fn is_same_player(a: &[String], b: &[String]) -> bool {
    agree(a, b, is_same_word, abbreviates)
}

/// As [`is_same_player`], but the word that they have in common must sound the same, and Paul is not short for Paula.
pub fn is_same_name(a: &[String], b: &[String]) -> bool {
    agree(a, b, is_same_sounding, |part, whole| {
        abbreviates(part, whole) && (part.len() < 3 || part.len() + 1 != whole.len())
    })
}

fn abbreviates(part: &str, whole: &str) -> bool {
    whole.starts_with(part) && part.len() <= 4
}

fn agree(
    a: &[String],
    b: &[String],
    is_same_word: fn(&str, &str) -> bool,
    abbreviates: fn(&str, &str) -> bool,
) -> bool {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let mut unused: Vec<&String> = long.iter().collect();
    // Pairs a word of the shorter name with an unused word of the longer one that `fits`.
    let mut take = |fits: &dyn Fn(&str) -> bool| {
        unused.iter().position(|word| fits(word)).map(|index| unused.swap_remove(index)).is_some()
    };
    let rest: Vec<&String> =
        short.iter().filter(|word| word.len() < 2 || !take(&|other| is_same_word(word, other))).collect();
    let agrees = rest.len() < short.len()
        && rest.iter().all(|word| take(&|other| abbreviates(word, other) || abbreviates(other, word)));
    a.concat() == b.concat() || agrees && numbers(a) == numbers(b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_player_are_told_from_other_players() {
        let is_same = |a, b| is_same_player(&telling_words(a), &telling_words(b));
        for (a, b) in [
            ("Carlsen, Magnus", "CARLSEN,M"),
            ("GM Magnus Carlsen", "Carlsen"),
            ("Ruck,R1", "R Ruck"),
            ("Müller, K.", "Karsten Mueller"),
            ("Kortschnoj, V", "Korchnoi, Viktor"),
            ("Vachier-Lagrave", "VachierLagrave"),
        ] {
            assert!(is_same(a, b), "{a} and {b}");
        }
        for (a, b) in [
            ("Polgar, J", "Polgar, S"),
            ("Ruck,R1", "Ruck,R2"),
            ("Wang Hao", "Wang Yue"),
            ("Li, C", "Lu, C"),
            ("Player 1", "Player 2"),
            ("Stockfish 16", "Stockfish"),
            ("Smith, A", "Jones, A"),
        ] {
            assert!(!is_same(a, b), "{a} and {b}");
        }
    }

    #[test]
    fn names_alone_are_joined_only_if_they_sound_the_same() {
        let is_same = |pair: &str| pair.split_once('/').is_some_and(|(a, b)| is_same_name(&words(a), &words(b)));
        let same = "Kortschnoj/Korchnoi Bogoljubow/Bogolyubov Aljechin/Alekhine Müller/Mueller Jussupow/Youssoupov \
                    Nepomniachtchi/Nepomniashchy Aleksandr/Alexander Nimzowitsch/Nimzovich Olafsson/Olfasson";
        let other = "Colle/Kelly Black/Bilek Bernstein/Bronstein Heinatz/Antze Morphy/Murphy Petrosian/Petursson \
                     Forster/Furster";
        same.split(' ').for_each(|pair| assert!(is_same(pair), "{pair}"));
        other.split(' ').for_each(|pair| assert!(!is_same(pair), "{pair}"));
    }
}
