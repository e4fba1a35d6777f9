//! Grouping the spellings of each player's name in a collection, for a person to check.
//!
//! Spellings are joined in three steps, each less sure than the last: by a FIDE id; by the same words, whatever their
//! case, accents and order; and where one abbreviates or transliterates another and fits nobody else. Two with different
//! ids are never joined, and neither are two that play each other.

mod alike;
mod merit;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap, HashSet},
};

use super::names::{is_same_player, name_key, telling_words, words};
use crate::{game::Game, notation::values, rules::Color};

/// The spellings that seem to name one player.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NameGroup {
    /// The fullest spelling, which is proposed for all.
    pub name: String,
    /// Every spelling, with that one first. There are at least two.
    pub spellings: Vec<String>,
}

/// What the games say of one spelling.
#[derive(Clone, Debug, Default)]
struct Sightings {
    games: u64,
    fide_id: Option<String>,
    /// Whether it comes with several ids, and so stands for several players.
    is_shared: bool,
    /// Whether it is an account on a playing site, where two that look alike are two people.
    is_account: bool,
}

impl Sightings {
    fn add(&mut self, other: Sightings) {
        self.games += other.games;
        self.is_account |= other.is_account;
        self.is_shared |= other.is_shared || self.fide_id.iter().zip(&other.fide_id).any(|(a, b)| a != b);
        self.fide_id = self.fide_id.take().or(other.fide_id);
    }
}

/// The names in some games.
#[derive(Default)]
pub struct Spellings {
    names: HashMap<String, Sightings>,
    /// The pairs of look-alike names that have played each other. Other pairs are never joined, and would be too many.
    met: HashSet<[String; 2]>,
}

/// The spellings that are so far taken for one player.
#[derive(Default)]
struct Cluster<'a> {
    names: Vec<&'a str>,
    fide_id: Option<&'a str>,
    is_shared: bool,
    is_account: bool,
}

impl<'a> Cluster<'a> {
    fn of(clusters: impl IntoIterator<Item = Cluster<'a>>) -> Cluster<'a> {
        clusters.into_iter().fold(Cluster::default(), |mut all, cluster| {
            all.names.extend(cluster.names);
            Cluster {
                fide_id: all.fide_id.or(cluster.fide_id),
                is_account: all.is_account || cluster.is_account,
                ..all
            }
        })
    }
}

impl Spellings {
    pub fn count(&mut self, game: &Game) {
        let is_online = ["Site", "Link"].iter().filter_map(|&tag| game.tag(tag)).any(|site| {
            let site = site.to_ascii_lowercase();
            site.contains("lichess.") || site.contains("chess.com")
        });
        let names = Color::ALL.map(|color| game.tag(color.pick("White", "Black")).unwrap_or_default().trim());
        for (color, name) in Color::ALL.into_iter().zip(names).filter(|(_, name)| !values::is_placeholder(name)) {
            let fide_id = values::fide_id(game.tag(color.pick("WhiteFideId", "BlackFideId")));
            // `NN` stands for many players, whichever id it has in one game.
            let fide_id = fide_id.filter(|_| !telling_words(name).is_empty()).map(str::to_owned);
            let is_account = is_online && !name.contains([' ', ',']);
            self.add_name(name, Sightings { games: 1, fide_id, is_shared: false, is_account });
        }
        if !is_online && is_same_player(&telling_words(names[0]), &telling_words(names[1])) {
            self.met.insert(names.map(str::to_owned));
        }
    }

    fn add_name(&mut self, name: &str, sightings: Sightings) {
        match self.names.get_mut(name) {
            Some(known) => known.add(sightings),
            None => _ = self.names.insert(name.to_owned(), sightings),
        }
    }

    pub fn add(&mut self, other: Spellings) {
        other.names.into_iter().for_each(|(name, sightings)| self.add_name(&name, sightings));
        self.met.extend(other.met);
    }

    /// How many different spellings there are.
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// The spellings that come with more than one FIDE id, in order. They are left as they are.
    pub fn shared(&self) -> Vec<&str> {
        let mut shared: Vec<&str> = self.names.iter().filter(|(_, it)| it.is_shared).map(|(name, _)| &**name).collect();
        shared.sort_unstable();
        shared
    }

    /// The players with more than one spelling, in the order of their names.
    pub fn groups(&self) -> Vec<NameGroup> {
        let met: HashSet<[&str; 2]> = self.met.iter().flat_map(|[a, b]| [[&**a, &**b], [&**b, &**a]]).collect();
        let may_join = |a: &Cluster<'_>, b: &Cluster<'_>| {
            !a.is_shared
                && !b.is_shared
                && a.fide_id.zip(b.fide_id).is_none_or(|(a, b)| a == b)
                && !a.names.iter().any(|&a| b.names.iter().any(|&b| met.contains(&[a, b])))
        };
        let mut clusters = Vec::from_iter(self.names.iter().map(|(name, sightings)| Cluster {
            names: vec![name],
            fide_id: sightings.fide_id.as_deref(),
            is_shared: sightings.is_shared,
            is_account: sightings.is_account,
        }));
        clusters.sort_unstable_by_key(|cluster| cluster.names[0]);
        let clusters = join_by_key(clusters, |it| it.fide_id.filter(|_| !it.is_shared).map(str::to_owned), may_join);
        let clusters = join_by_key(clusters, |cluster| self.plain_key(cluster), may_join);
        let several = alike::join(clusters, may_join).into_iter().filter(|cluster| cluster.names.len() > 1);
        let mut groups: Vec<NameGroup> = several.map(|cluster| self.group(cluster)).collect();
        groups.sort_by_cached_key(|group| (words(&group.name), group.name.clone()));
        groups
    }

    fn plain_key(&self, cluster: &Cluster<'_>) -> Option<String> {
        let name = cluster.names.iter().max_by_key(|name| self.merit(name, &cluster.names))?;
        if cluster.is_account {
            return Some(name.to_lowercase());
        }
        Some(name_key(name)).filter(|_| !telling_words(name).is_empty())
    }

    /// Of two spellings that would serve equally well for `all`, the commoner is better.
    fn merit(&self, name: &str, all: &[&str]) -> impl Ord + use<> {
        (merit::merit(name, all), self.names[name].games)
    }

    fn group(&self, cluster: Cluster<'_>) -> NameGroup {
        let mut spellings: Vec<String> = cluster.names.iter().map(|&name| name.to_owned()).collect();
        spellings.sort_by_cached_key(|name| (Reverse(self.merit(name, &cluster.names)), name.clone()));
        NameGroup { name: spellings[0].clone(), spellings }
    }
}

/// Joins the clusters that have the same key, provided that every two of them `may_join`.
fn join_by_key<'a>(
    clusters: Vec<Cluster<'a>>,
    key: impl Fn(&Cluster<'a>) -> Option<String>,
    may_join: impl Fn(&Cluster<'_>, &Cluster<'_>) -> bool,
) -> Vec<Cluster<'a>> {
    /// No player has more spellings than this. A FIDE id that so many share is a filler.
    const MOST_JOINED: usize = 200;
    let mut by_key: BTreeMap<Option<String>, Vec<Cluster<'a>>> = BTreeMap::new();
    clusters.into_iter().for_each(|cluster| by_key.entry(key(&cluster)).or_default().push(cluster));
    let mut joined = Vec::new();
    for (key, same) in by_key {
        let agree = || same.iter().enumerate().all(|(index, a)| same[..index].iter().all(|b| may_join(a, b)));
        if key.is_some() && (2..=MOST_JOINED).contains(&same.len()) && agree() {
            joined.push(Cluster::of(same));
        } else {
            joined.extend(same);
        }
    }
    joined
}
