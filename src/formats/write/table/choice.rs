//! Finding the columns that a user has named.

use super::{Column, Rows};
use crate::formats::write::export::ExportError;

/// The columns called `names`, or with no names the default ones. A name given twice counts once.
pub fn choose(names: &[String], rows: Rows, has_review: bool) -> Result<Vec<Column>, ExportError> {
    let default = || {
        // A move's row says which game it is of by the first two of the game's columns, `file` and `game`.
        let of_game = &Rows::Games.default_columns()[..if rows == Rows::Moves { 2 } else { 0 }];
        let of_review = if has_review { rows.default_review_columns() } else { &[] };
        [of_game, rows.default_columns(), of_review].concat()
    };
    // Of two columns with one name, a move's comes before the game's, and a review's before the file's.
    let offered = |rows: Rows| rows.all_review_columns().filter(move |_| has_review).chain(rows.all_columns());
    let find = |name: &str| offered(rows).chain(offered(Rows::Games)).find(|column| column.is_named(name)).cloned();
    let mut chosen: Vec<Column> = if names.is_empty() { default() } else { Vec::new() };
    for name in names.iter().map(|name| name.trim()) {
        let named = match name {
            "default" => default(),
            _ => vec![Column::of_tag(name).or_else(|| find(name)).ok_or_else(|| why_unavailable(name))?],
        };
        for column in named {
            if chosen.iter().all(|earlier| !earlier.is_named(&column.name)) {
                chosen.push(column);
            }
        }
    }
    Ok(chosen)
}

/// The error for a column that is not among those on offer.
fn why_unavailable(name: &str) -> ExportError {
    let is_it = |column: &Column| column.is_named(name);
    let error = if Rows::Moves.all_columns().any(is_it) {
        ExportError::ColumnNeedsMoveRows
    } else if Rows::Games.all_review_columns().any(is_it) {
        ExportError::ColumnNeedsReview
    } else if Rows::Moves.all_review_columns().any(is_it) {
        ExportError::ColumnNeedsReviewedMoves
    } else {
        ExportError::UnknownColumn
    };
    error(name.to_owned())
}
