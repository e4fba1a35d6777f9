//! Writing statistics as JSON, CSV, text or an HTML page.

pub mod group_order;
pub mod json;
mod tables;
pub mod text;
mod weaknesses;

use serde::Serialize;
use serde_json::Value as Json;

use super::{
    html,
    write::table::{CsvRows, RowSink, Value},
};
use crate::analysis::stats::{Counts, Plan};

/// The HTML page. `top` is the most rows that a table of groups shows.
pub fn page(stats: &Counts, plan: &Plan, top: usize) -> Vec<u8> {
    #[derive(Serialize)]
    struct PageData {
        title: String,
        preface: Vec<String>,
        headline: Vec<(String, String)>,
        tables: Vec<tables::ReportTable>,
    }
    let data = PageData {
        title: tables::title(plan),
        preface: tables::preface(stats, plan),
        headline: tables::headline(stats),
        tables: tables::all(stats, plan, top),
    };
    html::report(&data)
}

const CSV_COLUMNS: [&str; 9] = ["section", "key", "games", "wins", "draws", "losses", "score", "performance", "value"];

/// One table: a row for each group, and a row with a `value` for each other figure. Two keys also get a
/// column each. With `guards_cells`, text that a
/// spreadsheet would run as a formula gets a leading `'`.
pub fn csv(stats: &Counts, plan: &Plan, guards_cells: bool) -> Vec<u8> {
    let mut out = Vec::new();
    let dialect = CsvRows::dialect(b',');
    let mut rows = CsvRows::new(&mut out, &dialect, guards_cells);
    let keys = Some(plan.keys()).filter(|keys| keys.len() > 1).unwrap_or_default();
    rows.row(CSV_COLUMNS.into_iter().chain(keys.iter().copied()).map(Value::Text));
    flatten("", "", &json::figures(stats, plan), keys.len(), &mut rows);
    out
}

/// Writes the rows for `json`, which is the member `key` of the object at the dotted path `section`.
fn flatten(section: &str, key: &str, json: &Json, key_columns: usize, rows: &mut CsvRows<'_>) {
    fn cell(json: &Json) -> Value<'_> {
        let number = json.as_i64().map(Value::Integer).or(json.as_f64().map(Value::Float));
        number.unwrap_or(Value::text(json.as_str()))
    }
    let inner = if section.is_empty() { key.to_owned() } else { format!("{section}.{key}") };
    let keys = (0..key_columns).map(|index| cell(&json["keys"][index]));
    match json {
        Json::Object(group) if group.get("key").is_some_and(Json::is_string) => rows.row(
            [Value::Text(section)]
                .into_iter()
                .chain(CSV_COLUMNS[1..].iter().map(|&name| cell(&json[name])))
                .chain(keys),
        ),
        Json::Object(members) => {
            members.iter().for_each(|(name, member)| flatten(&inner, name, member, key_columns, rows))
        }
        Json::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, item)| flatten(&inner, &index.to_string(), item, key_columns, rows)),
        figure => {
            let section = if section.is_empty() { "total" } else { section };
            rows.row(
                [Value::Text(section), Value::Text(key)]
                    .into_iter()
                    .chain([Value::Null; 6])
                    .chain([cell(figure)])
                    .chain(keys),
            );
        }
    }
}
