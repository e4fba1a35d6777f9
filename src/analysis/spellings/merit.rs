//! Which of a player's spellings should serve for all.

use crate::analysis::names::{telling_words, words};

/// The telling words of `name`, without what old collections add to it: a note in brackets, or a country as the last word.
fn own_words(name: &str, all: &[&str]) -> Vec<String> {
    let mut own = telling_words(name.split('(').next().unwrap_or(name));
    // A short last word is a name if it stands after the comma, or if another spelling has its initial.
    let may_be_country = |last: &String| {
        let is_given_name = name.split_once(',').is_some_and(|(surname, given)| {
            !surname.ends_with('.') && !given.contains(',') && telling_words(given).len() == 1
        });
        let initial: String = last.chars().take(1).collect();
        let has_initial = all.iter().any(|other| telling_words(other).contains(&initial));
        last.len() == 3 && !is_given_name && !has_initial
    };
    if own.len() >= 3 {
        own.pop_if(|last| may_be_country(last));
    }
    own
}

/// How well `name` would serve for `all`: in full, with nothing added and no shouting, and surname first.
pub fn merit(name: &str, all: &[&str]) -> impl Ord + use<> {
    let own = own_words(name, all);
    let full_words = own.iter().filter(|word| word.len() > 2 && word.bytes().all(|it| it.is_ascii_alphabetic()));
    let longer_words: Vec<String> =
        all.iter().flat_map(|other| telling_words(other)).filter(|it| !own.contains(it)).collect();
    let is_shortened =
        own.iter().any(|word| word.len() > 2 && longer_words.iter().any(|longer| longer.starts_with(word)));
    let has_additions = own.len() < words(name).len();
    let is_mixed_case = name.contains(char::is_lowercase) && name.contains(char::is_uppercase);
    let is_shouted = name.split([' ', ',', '.']).any(|word| word.len() > 2 && word.chars().all(char::is_uppercase));
    (full_words.count(), !is_shortened, own.len(), !has_additions, is_mixed_case, !is_shouted, name.contains(','))
}
