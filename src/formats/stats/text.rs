//! Statistics for the terminal: aligned tables with bar charts.

use unicode_width::UnicodeWidthStr;

use super::{
    group_order::LABEL_SEPARATOR,
    tables::{self, Chart, ReportTable, Row},
};
use crate::{
    analysis::stats::{Counts, Example, Plan},
    formats::cells::printable,
};

/// The length of a full bar, in characters.
const BAR_WIDTH: f64 = 20.0;
/// A cell with more characters than this is cut short.
const LONGEST_LABEL: usize = 44;

/// The whole report. `top` is the most rows that a table of groups shows.
pub fn write(stats: &Counts, plan: &Plan, top: usize) -> String {
    let headline: Vec<String> =
        tables::headline(stats).into_iter().map(|(name, count)| format!("{count} {name}")).collect();
    let tables: String = tables::all(stats, plan, top).iter().map(table).collect();
    // Each table of the text says whose score it gives, so only a player's report and an empty one need more.
    let needs_preface = plan.player.is_some() || stats.lengths.count == 0;
    let preface: String =
        tables::preface(stats, plan).iter().filter(|_| needs_preface).map(|line| printable(line) + "\n").collect();
    format!("{}: {}\n{preface}{tables}", printable(&tables::title(plan)), headline.join(", "))
}

/// The bar beside `row`. `greatest` is the value that fills a whole bar.
fn bar(row: &Row, chart: Chart, greatest: f64) -> String {
    let blocks = |share: f64| (BAR_WIDTH * share).round() as usize;
    match (chart, row.values.as_slice()) {
        (Chart::Results, [wins, draws, losses]) if wins + draws + losses > 0.0 => {
            let [won, unbeaten] = [*wins, wins + draws].map(|games| blocks(games / (wins + draws + losses)));
            "█".repeat(won) + &"▒".repeat(unbeaten - won) + &"·".repeat(blocks(1.0) - unbeaten)
        }
        (Chart::Bars | Chart::Histogram | Chart::Line, [value]) => "█".repeat(blocks(value / greatest)),
        _ => String::new(),
    }
}

/// `cell` as it fits into a column. Of two keys the first is cut short, so that the rows can still be told apart.
fn shown(cell: &str) -> String {
    let cell = printable(cell);
    if cell.chars().count() <= LONGEST_LABEL {
        return cell;
    }
    let tail = cell.rfind(LABEL_SEPARATOR).map(|at| &cell[at..]).filter(|tail| tail.len() < LONGEST_LABEL / 2);
    let tail = tail.unwrap_or_default().chars();
    cell.chars().take(LONGEST_LABEL - 1 - tail.clone().count()).chain(['…']).chain(tail).collect()
}

fn table(table: &ReportTable) -> String {
    let greatest =
        table.rows.iter().flat_map(|row| &row.values).fold(f64::MIN_POSITIVE, |greatest, &value| greatest.max(value));
    let header = (table.columns.iter().map(|&name| name.to_owned()).collect::<Vec<_>>(), String::new());
    let rows = table
        .rows
        .iter()
        .map(|row| (row.cells.iter().map(|cell| shown(cell)).collect(), bar(row, table.chart, greatest)));
    let lines: Vec<(Vec<String>, String)> = [header].into_iter().chain(rows).collect();
    let widths: Vec<usize> = (0..table.columns.len())
        .map(|column| lines.iter().map(|(cells, _)| cells[column].width()).max().unwrap_or(0))
        .collect();
    let line = |(cells, bar): &(Vec<String>, String)| {
        let padded = cells.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            let gap = " ".repeat(width - cell.width());
            if column == 0 { format!("  {cell}{gap}") } else { format!("  {gap}{cell}") }
        });
        Some(format!("{}  {bar}", padded.collect::<String>()).trim_end().to_owned() + "\n")
            .filter(|line| line.len() > 1)
    };
    let note = if table.note.is_empty() { String::new() } else { format!(" ({})", table.note) };
    // The text has room for the worst example of each row. The header has none.
    let example = |row: &Row| {
        let Example { game, played, reason, .. } = row.examples.first()?;
        Some(printable(&format!("      {game}: {played} {reason}")).trim_end().to_owned() + "\n")
    };
    let examples = [None].into_iter().chain(table.rows.iter().map(example));
    let body: String =
        lines.iter().zip(examples).flat_map(|(cells, example)| line(cells).into_iter().chain(example)).collect();
    format!("\n{}{note}\n{body}", printable(&table.title))
}
