//! Joining spellings that abbreviate or transliterate each other, without comparing every pair.
//!
//! A cluster is *clear* if it and all those that it looks like may be one player. `Polgar` is not, since it looks like both
//! `Polgar, J` and `Polgar, S`. Only clear clusters are joined.

use std::{collections::HashMap, slice::from_ref};

use super::Cluster;
use crate::analysis::names::{is_same_name, skeleton, telling_words};

/// Names are compared only if they share a word's skeleton. One that more than this many share says too little.
const LARGEST_BLOCK: usize = 20_000;
/// A name that looks like more than this many others is taken to be unclear without a check.
const MOST_NEIGHBOURS: usize = 16;

/// A cluster that has a word with some skeleton.
struct Member {
    cluster: usize,
    /// A bit for the first sound of each other word of the name, or all bits if it has none.
    initials: u32,
}

/// The telling words of one spelling, and those of its surname, or all of them if no comma marks that.
struct Words {
    all: Vec<String>,
    surname: Vec<String>,
}

impl Words {
    /// A team such as `Alpha and Beta` has none, since it is neither of its members.
    fn of(name: &str) -> Option<Words> {
        let all = telling_words(name);
        let is_team = name.contains(['&', '+', '/']) || all.iter().any(|word| word == "and" || word == "und");
        let surname = telling_words(name.split(',').next().unwrap_or(name));
        (!all.is_empty() && !is_team).then_some(Words { all, surname })
    }

    fn fits(&self, other: &Words) -> bool {
        is_same_name(&self.all, &other.all) && self.has_surname_in(other) && other.has_surname_in(self)
    }

    /// A name of one word is a surname, so `Gabriel` is not `Alpha, Gabriel`. With no first name to confirm it, it must also
    /// be spelled the same.
    fn has_surname_in(&self, other: &Words) -> bool {
        let is_shared = |word| other.all.iter().any(|other| is_same_name(from_ref(word), from_ref(other)));
        self.all.concat() == other.all.concat()
            || match &self.all[..] {
                [only] => other.surname.contains(only) || *only == other.surname.concat(),
                _ => self.surname.is_empty() || self.surname.iter().any(is_shared),
            }
    }
}

pub fn join<'a>(clusters: Vec<Cluster<'a>>, may_join: impl Fn(&Cluster<'_>, &Cluster<'_>) -> bool) -> Vec<Cluster<'a>> {
    let words_of = |cluster: &Cluster<'_>| -> Vec<Words> {
        let names = cluster.names.iter().filter(|_| !cluster.is_account);
        names.filter_map(|name| Words::of(name)).collect()
    };
    let words: Vec<Vec<Words>> = clusters.iter().map(words_of).collect();
    let neighbours = neighbours(&words);
    let fit = |a: usize, b: usize| are_alike(&words[a], &words[b]) && may_join(&clusters[a], &clusters[b]);
    let is_clear = |(index, own): (usize, &Vec<usize>)| {
        own.len() <= MOST_NEIGHBOURS
            && own.iter().enumerate().all(|(at, &a)| fit(index, a) && own[..at].iter().all(|&b| fit(a, b)))
    };
    let is_clear: Vec<bool> = neighbours.iter().enumerate().map(is_clear).collect();
    // Clear neighbours have the same neighbours, so they agree on which of them is the first.
    let first = |index: usize| {
        let clear = neighbours[index].iter().copied().filter(|&other| is_clear[index] && is_clear[other]);
        clear.fold(index, usize::min)
    };
    let mut joined: Vec<Vec<Cluster<'a>>> = clusters.iter().map(|_| Vec::new()).collect();
    clusters.into_iter().enumerate().for_each(|(index, cluster)| joined[first(index)].push(cluster));
    joined.into_iter().map(Cluster::of).collect()
}

/// Whether some spelling of one cluster looks like every spelling of the other.
fn are_alike(a: &[Words], b: &[Words]) -> bool {
    let fits_all = |one: &[Words], all: &[Words]| one.iter().any(|a| all.iter().all(|b| a.fits(b)));
    fits_all(a, b) && fits_all(b, a)
}

/// For each cluster, the others that it looks like. A list stops growing once it is too long to be clear.
fn neighbours(words: &[Vec<Words>]) -> Vec<Vec<usize>> {
    let mut blocks: HashMap<String, Vec<Member>> = HashMap::new();
    for (cluster, name) in
        words.iter().enumerate().flat_map(|(index, names)| names.iter().map(move |it| (index, &it.all)))
    {
        for (at, word) in name.iter().enumerate().filter(|(_, word)| word.len() > 1) {
            let others = name.iter().enumerate().filter(|&(other, _)| other != at);
            let initials = others.map(|(_, word)| initial_bit(word)).reduce(|a, b| a | b).unwrap_or(u32::MAX);
            blocks.entry(skeleton(word)).or_default().push(Member { cluster, initials });
        }
        // One spelling may run words together that another keeps apart.
        blocks.entry(format!(" {}", name.concat())).or_default().push(Member { cluster, initials: u32::MAX });
    }
    let mut neighbours = vec![Vec::new(); words.len()];
    for block in blocks.values().filter(|block| block.len() <= LARGEST_BLOCK) {
        for (at, a) in block.iter().enumerate() {
            for b in block[..at].iter().filter(|b| a.initials & b.initials != 0 && a.cluster != b.cluster) {
                let has_room =
                    |own: usize, other| neighbours[own].len() <= MOST_NEIGHBOURS && !neighbours[own].contains(&other);
                let wanted = [(a.cluster, b.cluster), (b.cluster, a.cluster)]
                    .map(|(own, other)| has_room(own, other).then_some((own, other)));
                if wanted != [None; 2] && are_alike(&words[a.cluster], &words[b.cluster]) {
                    wanted.into_iter().flatten().for_each(|(own, other)| neighbours[own].push(other));
                }
            }
        }
    }
    neighbours
}

/// A bit for a word's first letter, which the letters that transliterations exchange have in common.
fn initial_bit(word: &str) -> u32 {
    const SOUNDS: [&str; 3] = ["aeiouyjh", "ckqxszt", "vwfp"];
    let first = word.chars().next().unwrap_or('a');
    let letter = SOUNDS.iter().find(|letters| letters.contains(first)).map_or(first as u8, |it| it.as_bytes()[0]);
    1 << (letter % 32)
}
