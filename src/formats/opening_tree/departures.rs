//! Where games left a repertoire, as a sentence or a JSON object for each.

use serde_json::json;

use crate::{
    analysis::opening_tree::{Departure, DepartureKind},
    formats::{cells::printable, with_commas, write::json::push},
    rules::Color,
};

/// How many games have parted from the repertoire in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DepartureCounts {
    /// The games in which White deviated.
    pub by_white: u64,
    /// The games in which Black deviated.
    pub by_black: u64,
    /// The games that went on past the repertoire's end.
    pub repertoire_ended: u64,
    /// The games that ended within it.
    pub game_ended: u64,
    /// The games that were never in it.
    pub never_in: u64,
    /// The games that cannot be replayed as far as it takes to tell.
    pub unreadable: u64,
}

impl DepartureCounts {
    pub(crate) fn add(&mut self, departure: &Departure) {
        *match departure.kind {
            DepartureKind::Deviation if departure.left_by == Some(Color::White) => &mut self.by_white,
            DepartureKind::Deviation => &mut self.by_black,
            DepartureKind::RepertoireEnded => &mut self.repertoire_ended,
            DepartureKind::GameEnded => &mut self.game_ended,
            DepartureKind::NeverIn => &mut self.never_in,
            DepartureKind::Unreadable => &mut self.unreadable,
        } += 1;
    }
}

fn expected_moves(departure: &Departure) -> Vec<String> {
    departure.position.iter().flat_map(|position| departure.expected.iter().map(|&mv| position.san(mv))).collect()
}

pub fn push_text(departure: &Departure, out: &mut Vec<u8>) {
    let Departure { file, game, position, played, left_by, .. } = departure;
    let [white, black] = [&departure.white, &departure.black].map(|name| name.as_deref().unwrap_or("?"));
    let played = position.as_ref().zip(*played).map_or(String::new(), |(before, mv)| before.numbered_line(&[mv]));
    let what = match (departure.kind, left_by) {
        (_, Some(side)) => {
            format!("{side} left the repertoire with {played}; it has {}", expected_moves(departure).join(", "))
        }
        (DepartureKind::GameEnded, _) => "the game ended within the repertoire".to_owned(),
        (DepartureKind::NeverIn, _) => "the game was never in the repertoire".to_owned(),
        (DepartureKind::Unreadable, _) => "the game cannot be replayed far enough to tell".to_owned(),
        _ => format!("the repertoire ends before {played}"),
    };
    let detour = departure.detour_ply.map_or(String::new(), |ply| format!(" (by another move order from ply {ply})"));
    out.extend(printable(&format!("{file}, game {game}, {white} – {black}: {what}{detour}")).bytes());
    out.push(b'\n');
}

pub fn text_foot(counts: &DepartureCounts) -> String {
    let DepartureCounts { by_white, by_black, repertoire_ended, game_ended, never_in, unreadable } = *counts;
    let unreadable = if unreadable > 0 { format!(" Unreadable: {}.", with_commas(unreadable)) } else { String::new() };
    let [by_white, by_black, repertoire_ended, game_ended, never_in] =
        [by_white, by_black, repertoire_ended, game_ended, never_in].map(with_commas);
    format!(
        "Left by White: {by_white}. Left by Black: {by_black}. Followed to its end: {repertoire_ended}. \
         Ended within it: {game_ended}. Never in it: {never_in}.{unreadable}\n"
    )
}

pub const JSON_HEAD: &str = "{\"games\":[";
pub const JSON_FOOT: &str = "\n]}\n";

/// Appends a comma and then the object on a line of its own. The caller drops the first comma.
pub fn push_json(departure: &Departure, out: &mut Vec<u8>) {
    let played = departure.position.as_ref().zip(departure.played);
    let object = json!({
        "file": departure.file,
        "game": departure.game,
        "white": departure.white,
        "black": departure.black,
        "status": departure.kind.name(),
        "ply": departure.ply,
        "left_by": departure.left_by.map(Color::name),
        "player": departure.player(),
        "san": played.map(|(before, mv)| before.san(mv)),
        "uci": played.map(|(before, mv)| before.uci(mv)),
        "expected": expected_moves(departure),
        "fen": departure.position.as_ref().map(|position| position.fen()),
        "detour_ply": departure.detour_ply,
    });
    out.extend_from_slice(b",\n");
    push(&object, out);
}
