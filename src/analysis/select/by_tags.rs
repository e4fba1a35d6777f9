//! Whether a game may meet a [`Selection`], going by its tags. This is asked before the replay, in order to spare it.

use super::{
    Selection,
    criteria::TagTest,
    expression::twin_name,
    random::{game_hash, random_fraction, sample_fraction},
};
use crate::{
    analysis::{
        columns::RecordHeader,
        names::NameQuery,
        side_tags::{player_tags, ratings},
    },
    game::comment_data::first_clock,
    notation::{
        Outcome,
        pgn::{RawTag, Record},
        values::{Date, TimeControl},
    },
};

impl Selection {
    /// Whether the game may be chosen, going by its tags and by its `number` in `file`.
    pub(crate) fn matches_tags(&self, record: Record<'_>, file: &str, number: u64) -> bool {
        // A view that gives this answer does not keep the game from being chosen.
        let is_open = |is_mirrored| self.answer_by_tags(record, file, number, is_mirrored) != Some(self.invert);
        self.shard.is_none_or(|shard| shard.contains(game_hash(file, number)))
            && if self.invert { self.views().all(is_open) } else { self.views().any(is_open) }
    }

    /// Whether one view of the game meets the criteria, if its tags settle that.
    #[inline]
    fn answer_by_tags(&self, record: Record<'_>, file: &str, number: u64, is_mirrored: bool) -> Option<bool> {
        if !self.meets_tag_criteria(record, file, number, is_mirrored) {
            return Some(false);
        }
        let mut is_settled = self.invert && !self.goes_by_moves();
        if !self.results.is_empty() {
            // Without a result in its tags, a game may still get one from its moves.
            match record.tag("Result").and_then(|tag| Outcome::from_tag(&tag)) {
                None | Some(Outcome::Unknown) => is_settled = false,
                Some(result) if !self.has_result(result, is_mirrored) => return Some(false),
                Some(_) => {}
            }
        }
        let header = RecordHeader::new(record, file, number);
        for test in &self.game_tests {
            let random = || Some(random_fraction(file, number, 0, self.sample_seed));
            match test.0.program(is_mirrored).on_header(&header, random) {
                Some(false) => return Some(false),
                answer => is_settled &= answer.is_some(),
            }
        }
        if self.move_tests.iter().any(|test| test.0.program(is_mirrored).on_header(&header, || None) == Some(false)) {
            return Some(false);
        }
        is_settled.then_some(true)
    }

    pub(super) fn has_result(&self, result: Outcome, is_mirrored: bool) -> bool {
        self.results.is_empty() || self.results.contains(&if is_mirrored { result.mirrored() } else { result })
    }

    /// Whether one view of the game meets the criteria that never need more than the tags.
    #[inline]
    pub(super) fn meets_tag_criteria(&self, record: Record<'_>, file: &str, number: u64, is_mirrored: bool) -> bool {
        // The escapes in a name are left in, since they change none of its words.
        let plays =
            |query: &NameQuery, tag: Option<&RawTag>| tag.is_some_and(|tag| query.matches(record.slice(tag.value)));
        let is_rated_within = |rating: Option<u16>| {
            rating
                .is_some_and(|rating| (self.min_elo.unwrap_or(0)..=self.max_elo.unwrap_or(u16::MAX)).contains(&rating))
        };
        // A date that gives only its year is within the bounds if all of that year is.
        let is_dated_within = || {
            let days = ["Date", "UTCDate"].into_iter().find_map(|tag| Date::read(&record.tag(tag)?)).map(Date::days);
            days.is_some_and(|(first, last)| {
                self.since.is_none_or(|since| since.days().0 <= first)
                    && self.until.is_none_or(|until| last <= until.days().1)
            })
        };
        let speed = || record.tag("TimeControl").and_then(|control| TimeControl::speed(&control, first_clock(record)));
        self.sample.is_none_or(|fraction| sample_fraction(file, number, self.sample_seed) < fraction)
            && self.players.iter().all(|query| player_tags(record).into_iter().any(|tag| plays(query, tag)))
            && self.white.iter().all(|query| plays(query, player_tags(record)[usize::from(is_mirrored)]))
            && self.black.iter().all(|query| plays(query, player_tags(record)[usize::from(!is_mirrored)]))
            && (!self.bounds_rating() || ratings(record).into_iter().all(is_rated_within))
            && (!self.bounds_date() || is_dated_within())
            && (self.eco.is_empty()
                || record.tag("ECO").is_some_and(|code| self.eco.iter().any(|range| range.contains(&code))))
            && (self.speeds.is_empty()
                || speed().is_some_and(|speed| self.speeds.iter().any(|wanted| wanted.name() == speed)))
            && self.tags.iter().all(|test| passes_tag_test(test, record, is_mirrored))
    }
}

#[inline]
fn passes_tag_test(test: &TagTest, record: Record<'_>, is_mirrored: bool) -> bool {
    if !is_mirrored {
        return test.passes(record.tag(test.name()).as_deref());
    }
    let value = record.tag(&twin_name(test.name()));
    let result = value.as_deref().filter(|_| test.name().eq_ignore_ascii_case("Result")).and_then(Outcome::from_tag);
    test.passes(result.map(|result| result.mirrored().as_str()).or(value.as_deref()))
}
