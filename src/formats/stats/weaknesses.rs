//! A player's recurring weaknesses, as tables and as JSON.

use serde_json::{Value, json};

use super::tables::{Chart, ReportTable, Row, percent, table};
use crate::{
    analysis::{
        Motif,
        stats::{CLOCK_BANDS, Phase, Weakness, Weaknesses},
    },
    formats::with_commas,
};

/// The phases or bands in which the player has moved, with their names.
fn played(names: impl IntoIterator<Item = &'static str>, all: &[Weakness]) -> Vec<(&str, &Weakness)> {
    names.into_iter().zip(all).filter(|(_, weakness)| weakness.moves > 0).collect()
}

fn lists(all: &Weaknesses) -> [Vec<(&str, &Weakness)>; 3] {
    [all.themes(), played(Phase::NAMES, &all.by_phase), played(CLOCK_BANDS.map(|(_, name)| name), &all.by_clock)]
}

pub fn figures(all: &Weaknesses) -> Value {
    let entry = |&(name, it): &(&str, &Weakness)| json!({"name": name, "mistakes": it.mistakes, "moves": (it.moves > 0).then_some(it.moves), "examples": it.examples});
    let [themes, phases, bands] = lists(all).map(|list| list.iter().map(entry).collect::<Value>());
    json!({"by_theme": themes, "by_phase": phases, "by_clock": bands})
}

/// `top` is the most themes that are shown.
pub fn tables(all: &Weaknesses, top: usize) -> [ReportTable; 3] {
    let [themes, phases, bands] = lists(all);
    let row = |cells, value, weakness: &Weakness| Row {
        examples: weakness.examples.0.clone(),
        ..Row::new(cells, vec![value])
    };
    let by_count = |(name, it): (&str, &Weakness)| {
        row(vec![Motif::words_for(name), with_commas(it.mistakes)], it.mistakes as f64, it)
    };
    let by_rate = |(name, it): (&str, &Weakness)| {
        let rate = it.mistakes as f64 / it.moves as f64;
        row(vec![name.to_owned(), with_commas(it.mistakes), with_commas(it.moves), percent(Some(rate))], rate, it)
    };
    let columns = ["", "Mistakes", "Moves", "Rate"];
    [
        table("Weaknesses by theme", &columns[..2], Chart::Bars, themes.into_iter().take(top).map(by_count)),
        table("Weaknesses by phase", &columns, Chart::Bars, phases.into_iter().map(by_rate)).ordered(),
        table("Weaknesses by time on the clock", &columns, Chart::Bars, bands.into_iter().map(by_rate)).ordered(),
    ]
    .map(|table| table.noted("The player's mistakes and blunders, in games with scores"))
}
