//! The letters that each language gives the pieces.

use std::fmt;

use super::{MISS, Parsed};
use crate::rules::Role;

/// The language of the piece letters in moves.
///
/// ```
/// let mut options = pgnkit::Options::default();
/// options.language = Some(pgnkit::Language::French);
/// assert!(pgnkit::read_games("1. e4 e5 2. Re2 *", &options)[0].to_pgn().contains("2. Ke2"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// K Q R B N
    English,
    /// K D T L S
    German,
    /// R D T F C
    French,
    /// R D T A C
    Spanish,
    /// R D T A C
    Italian,
    /// K D T L P
    Dutch,
    /// R D T B C
    Portuguese,
    /// Кр Ф Л С К
    Russian,
}

/// The order of the pieces in each language's letters, which is also the order of Unicode's figurines.
const ROLES: [Role; 6] = [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];

impl Language {
    /// Every language.
    pub const ALL: &[Language] = {
        use Language::*;
        &[English, German, French, Spanish, Italian, Dutch, Portuguese, Russian]
    };

    /// The two letters of ISO 639-1, such as `de`.
    pub fn code(self) -> &'static str {
        match self {
            Language::English => "en",
            Language::German => "de",
            Language::French => "fr",
            Language::Spanish => "es",
            Language::Italian => "it",
            Language::Dutch => "nl",
            Language::Portuguese => "pt",
            Language::Russian => "ru",
        }
    }

    /// The languages that are guessed, in the order tried. Italian has the letters of Spanish.
    pub(crate) const GUESSED: [Language; 6] = {
        use Language::*;
        [German, French, Spanish, Dutch, Portuguese, Russian]
    };

    /// The language's name, and its spellings of each of [`ROLES`].
    fn name_and_letters(self) -> (&'static str, [&'static [&'static str]; 6]) {
        match self {
            Language::English => ("English", [&["K"], &["Q"], &["R"], &["B"], &["N"], &["P"]]),
            Language::German => ("German", [&["K"], &["D"], &["T"], &["L"], &["S"], &[]]),
            Language::French => ("French", [&["R"], &["D"], &["T"], &["F"], &["C"], &["P"]]),
            Language::Spanish | Language::Italian => {
                ("Spanish or Italian", [&["R"], &["D"], &["T"], &["A"], &["C"], &["P"]])
            }
            Language::Dutch => ("Dutch", [&["K"], &["D"], &["T"], &["L"], &["P"], &[]]),
            Language::Portuguese => ("Portuguese", [&["R"], &["D"], &["T"], &["B"], &["C"], &["P"]]),
            // Typists mix in the Latin letters that look the same.
            Language::Russian => {
                ("Russian", [&["Кр", "Кp", "Kр", "Kp"], &["Ф"], &["Л"], &["С", "C"], &["К", "K"], &["П"]])
            }
        }
    }

    /// `english` moves with this language's letters for the pieces.
    pub(crate) fn translated(self, english: &str) -> String {
        let letters = self.name_and_letters().1;
        let letter = |c: char| letters.get("KQRBN".find(c)?)?.first().copied();
        english.char_indices().map(|(at, c)| letter(c).unwrap_or(&english[at..at + c.len_utf8()])).collect()
    }

    /// Whether this language's letters for `roles` are all English letters too, and some of them for another piece.
    pub(crate) fn passes_for_english(self, roles: impl Iterator<Item = Role>) -> bool {
        let letters = ROLES.into_iter().zip(self.name_and_letters().1);
        let mut is_misread = false;
        for role in roles.filter(|&role| role != Role::Pawn) {
            let letter = letters.clone().find(|&(own, _)| own == role).and_then(|(_, it)| it.first()?.chars().next());
            let Some(in_english) = letter.and_then(|letter| Language::English.role_of(letter)) else { return false };
            is_misread |= in_english != role;
        }
        is_misread
    }

    /// The piece that a single letter or figurine stands for.
    pub(crate) fn role_of(self, letter: char) -> Option<Role> {
        self.piece(letter.encode_utf8(&mut [0; 4])).ok().map(|(_, role)| role)
    }

    /// Parses a piece's letter, in upper or lower case, or its figurine, such as `♘`.
    pub(super) fn piece(self, input: &str) -> Parsed<'_, Role> {
        let first = input.chars().next().ok_or(MISS)?;
        if self == Language::English && first.is_ascii() {
            return Role::from_letter(first.to_ascii_uppercase() as u8).map(|role| (&input[1..], role)).ok_or(MISS);
        }
        if let '♔'..='♟' = first {
            let rest = &input[first.len_utf8()..];
            let role = ROLES[(first as usize - '♔' as usize) % 6];
            // An invisible selector may follow, which chooses between the text and emoji forms of the figurine.
            return Ok((rest.trim_start_matches(['\u{fe0e}', '\u{fe0f}']), role));
        }
        let capital = if first.is_ascii() { Some(first.to_ascii_uppercase()) } else { first.to_uppercase().next() };
        let after = |spelling: &str| input[first.len_utf8()..].strip_prefix(spelling.strip_prefix(capital?)?);
        (self.name_and_letters().1.into_iter().zip(ROLES))
            .find_map(|(spellings, role)| Some((spellings.iter().find_map(|spelling| after(spelling))?, role)))
            .ok_or(MISS)
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name_and_letters().0)
    }
}
