//! Deciding which spellings name one player.
//!
//! A FIDE id settles it. Otherwise two spellings are joined if they differ only in case, accents and the order of their
//! words, or if one plainly abbreviates or transliterates the other and fits nobody else. Two who meet are never joined,
//! and neither are two loosely alike who play in the same round.

use std::collections::{BTreeSet, HashMap};

use super::entries::{Entries, Spelling};
use crate::analysis::names::{is_same_name, name_key, telling_words};

/// With more players than this, only spellings with the same words are joined, since every pair is compared.
const MOST_COMPARED_PLAYERS: usize = 2000;

/// The spellings that are so far taken for one player.
#[derive(Default)]
struct Cluster {
    spellings: Vec<usize>,
    fide_id: Option<String>,
    rounds: BTreeSet<u32>,
    /// The spellings that it has played against.
    opponents: BTreeSet<usize>,
}

impl Cluster {
    fn may_join(&self, other: &Cluster) -> bool {
        let ids_differ = self.fide_id.is_some() && other.fide_id.is_some() && self.fide_id != other.fide_id;
        !ids_differ && !other.spellings.iter().any(|spelling| self.opponents.contains(spelling))
    }

    fn absorb(&mut self, other: Cluster) {
        self.spellings.extend(other.spellings);
        self.fide_id = self.fide_id.take().or(other.fide_id);
        self.rounds.extend(other.rounds);
        self.opponents.extend(other.opponents);
    }
}

/// For each player, the indexes of their spellings.
pub fn join(entries: &Entries) -> Vec<Vec<usize>> {
    let alone = |(index, spelling): (usize, &Spelling)| Cluster {
        spellings: vec![index],
        fide_id: spelling.fide_id.clone(),
        ..Cluster::default()
    };
    let mut clusters: Vec<Cluster> = entries.spellings.iter().enumerate().map(alone).collect();
    for game in &entries.games {
        for (own, other) in [(0, 1), (1, 0)] {
            let Some(cluster) = game.players[own].map(|index| &mut clusters[index as usize]) else { continue };
            cluster.rounds.extend(game.round);
            cluster.opponents.extend(game.players[other].map(|index| index as usize));
        }
    }
    let name = |spelling: usize| &entries.spellings[spelling].name;
    let clusters = join_by_key(clusters, |cluster| cluster.fide_id.clone().into_iter().collect());
    let key = |&spelling: &usize| {
        Some(name_key(name(spelling))).filter(|key| !key.is_empty()).unwrap_or(name(spelling).clone())
    };
    let mut clusters = join_by_key(clusters, |cluster| cluster.spellings.iter().map(key).collect());
    if clusters.len() <= MOST_COMPARED_PLAYERS {
        let telling: Vec<Vec<String>> = (0..entries.spellings.len()).map(|it| telling_words(name(it))).collect();
        join_alike(&mut clusters, &telling);
    }
    clusters.into_iter().map(|cluster| cluster.spellings).filter(|spellings| !spellings.is_empty()).collect()
}

/// Joins each cluster to an earlier one that has one of its `keys`, if just one such can be the same player.
fn join_by_key(mut clusters: Vec<Cluster>, keys: impl Fn(&Cluster) -> Vec<String>) -> Vec<Cluster> {
    // Those with ids go first, so that a name without one sees all the players whom it might mean.
    clusters.sort_by_key(|cluster| cluster.fide_id.is_none());
    let mut joined: Vec<Cluster> = Vec::new();
    let mut by_key: HashMap<String, BTreeSet<usize>> = HashMap::new();
    for cluster in clusters {
        let keys = keys(&cluster);
        let holders = keys.iter().filter_map(|key| by_key.get(key)).flatten().copied();
        let fitting: BTreeSet<usize> = holders.filter(|&index| joined[index].may_join(&cluster)).collect();
        let index = fitting.first().copied().filter(|_| fitting.len() == 1).unwrap_or(joined.len());
        joined.resize_with(joined.len().max(index + 1), Cluster::default);
        joined[index].absorb(cluster);
        keys.into_iter().for_each(|key| _ = by_key.entry(key).or_default().insert(index));
    }
    joined
}

/// Joins names such as `Carlsen, M` and `Magnus Carlsen`. A cluster that has been joined to another is left empty.
fn join_alike(clusters: &mut [Cluster], telling: &[Vec<String>]) {
    let is_alike = |one: &Cluster, other: &Cluster| {
        let has_rounds = !one.rounds.is_empty() && !other.rounds.is_empty();
        // Without rounds to tell them apart, `Komodo` and `Komodo Dragon` must stay two.
        let agree =
            |a: &[String], b: &[String]| (has_rounds || a.len() == b.len()) && !a.is_empty() && is_same_name(a, b);
        one.rounds.is_disjoint(&other.rounds)
            && one.may_join(other)
            && one.spellings.iter().all(|&a| other.spellings.iter().all(|&b| agree(&telling[a], &telling[b])))
    };
    for index in (0..clusters.len()).rev() {
        let partners = |of: usize| -> Vec<usize> {
            let others = (0..clusters.len()).filter(|&other| other != of && !clusters[other].spellings.is_empty());
            others.filter(|&other| is_alike(&clusters[of], &clusters[other])).collect()
        };
        // All the names that fit either of the two must fit each other, or `Polgar` could be given to the wrong sister.
        let own = partners(index);
        let all_agree = |group: &[usize]| {
            group.iter().all(|&a| group.iter().all(|&b| a == b || is_alike(&clusters[a], &clusters[b])))
        };
        if let Some(&partner) = own.first().filter(|&&first| all_agree(&own) && all_agree(&partners(first))) {
            let cluster = std::mem::take(&mut clusters[index]);
            clusters[partner].absorb(cluster);
        }
    }
}
