//! The order in which groups are listed, and how their keys are shown.

use std::{cmp::Reverse, collections::HashMap};

use crate::analysis::stats::{Group, GroupBy, Groups, KEY_SEPARATOR, Plan};

/// What stands between two keys that are shown as one.
pub const LABEL_SEPARATOR: &str = " / ";

/// One group, with its one or two keys.
pub struct ListedGroup<'a> {
    pub first_key: &'a str,
    pub second_key: Option<&'a str>,
    pub group: &'a Group,
}

impl ListedGroup<'_> {
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        [self.first_key].into_iter().chain(self.second_key)
    }

    pub fn label(&self) -> String {
        Vec::from_iter(self.keys()).join(LABEL_SEPARATOR)
    }
}

/// The groups with the largest first.
pub fn largest_first(groups: &Groups) -> Vec<ListedGroup<'_>> {
    in_plan_order(groups, &Plan::default())
}

/// The groups that `plan` has made. Years, months and ratings are in their own order with the unknown key `?` last, and
/// any other key has the largest first. Groups with the same first key stay together.
pub fn in_plan_order<'a>(groups: &'a Groups, plan: &Plan) -> Vec<ListedGroup<'a>> {
    let keys = plan.keys();
    let is_ordered =
        [0, 1].map(|at| keys.get(at).is_some_and(|key| key.parse().is_ok_and(|key: GroupBy| key.is_ordered())));
    let list = |(key, group): (&'a String, &'a Group)| match key.split_once(KEY_SEPARATOR).filter(|_| keys.len() > 1) {
        Some((first_key, second_key)) => ListedGroup { first_key, second_key: Some(second_key), group },
        None => ListedGroup { first_key: key, second_key: None, group },
    };
    let mut listed: Vec<ListedGroup<'a>> = groups.iter().map(list).collect();
    let mut totals: HashMap<&str, u64> = HashMap::new();
    for it in listed.iter().filter(|it| it.second_key.is_some()) {
        let total = totals.entry(it.first_key).or_default();
        *total = total.saturating_add(it.group.games);
    }
    let rank = |key: &'a str, games: u64, is_ordered: bool| match is_ordered {
        true => (Reverse(0), key == "?", key.len(), key),
        false => (Reverse(games), false, 0, key),
    };
    listed.sort_by_key(|it| {
        let total = it.second_key.map_or(it.group.games, |_| totals[it.first_key]);
        (rank(it.first_key, total, is_ordered[0]), it.second_key.map(|key| rank(key, it.group.games, is_ordered[1])))
    });
    listed
}
