//! The game table, with a row for each game, and the move table, with a row for each move of a main line.
//!
//! [`TableWriter`] works out the cells of the chosen columns. Those of the move table are made a game at a time and a
//! column at a time, each in a loop of its own that fills a [`ColumnBuffer`]. For CSV, TSV and JSON, a [`template`] then makes
//! rows of them. For Parquet they add up to a batch, which becomes an Arrow record batch.

#[cfg(feature = "parquet")]
mod batch;
mod choice;
#[cfg(feature = "parquet")]
pub mod parquet;
mod template;
#[cfg(test)]
mod tests;
mod text;

#[cfg(feature = "parquet")]
pub use batch::ColumnBatch;
pub use choice::choose;
pub use text::{CsvRows, CsvSyntax, JsonRows, JsonSyntax};

use self::{template::RowTemplate, text::TextSyntax};
pub use crate::analysis::columns::{CellType, Column, Rows, Value};
use crate::{
    analysis::{
        Review,
        columns::{ColumnBuffer, MoveRows},
    },
    game::{Detail, Game, ValueKinds},
};

/// Collects rows, cell by cell from the left.
pub trait RowSink {
    fn cell(&mut self, column: usize, value: Value<'_>);
    fn end_row(&mut self);

    fn row<'a>(&mut self, values: impl IntoIterator<Item = Value<'a>>) {
        values.into_iter().enumerate().for_each(|(column, value)| self.cell(column, value));
        self.end_row();
    }
}

/// The memory that writing a game's rows takes, kept to save allocations.
pub struct Scratch {
    /// The text of one cell.
    cell: Vec<u8>,
    /// The cells of one column.
    column: ColumnBuffer,
    template: RowTemplate,
}

impl Default for Scratch {
    fn default() -> Scratch {
        Scratch { cell: Vec::new(), column: ColumnBuffer::new(CellType::Text), template: RowTemplate::default() }
    }
}

/// Turns games into rows with the chosen columns.
pub struct TableWriter {
    pub columns: Vec<Column>,
    pub rows: Rows,
}

impl TableWriter {
    /// How much of a game the columns need.
    pub fn detail(&self) -> Detail {
        let least = if self.rows == Rows::Moves { Detail::Moves } else { Detail::Tags };
        self.columns.iter().map(Column::detail).fold(least, Detail::max)
    }

    /// The kinds of value that the columns read from a game. One that cannot be read is reported.
    pub fn uses(&self) -> ValueKinds {
        self.columns.iter().fold(ValueKinds::NONE, |all, column| all | column.uses)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| &*column.name)
    }

    /// Appends the rows of one game as text.
    pub fn write_text(
        &self,
        game: &Game,
        review: Option<&Review>,
        syntax: &impl TextSyntax,
        scratch: &mut Scratch,
        out: &mut Vec<u8>,
    ) {
        if self.rows == Rows::Games {
            for (index, column) in self.columns.iter().enumerate() {
                syntax.start_cell(index, out);
                syntax.push_value(column.game_cell(game, review, &mut scratch.cell).unwrap_or(Value::Null), out);
            }
            return syntax.end_row(out);
        }
        let Scratch { cell, column: cells, template } = scratch;
        let rows = MoveRows::new(game);
        let count = rows.chosen_count();
        template.clear();
        for (index, column) in self.columns.iter().enumerate() {
            if let Some(value) = column.game_cell(game, review, cell) {
                template.push_constant(syntax, index, value);
            } else {
                cells.clear();
                cells.cell_type = column.cell_type;
                column.push_move_cells(&rows, review, cells);
                cells.retain_from(0, &game.chosen_moves);
                template.push_column(syntax, index, cells, count);
            }
        }
        template.write(syntax, count, out);
    }

    /// Adds the rows of one game to `batch`.
    #[cfg(feature = "parquet")]
    pub fn write_batch(&self, game: &Game, review: Option<&Review>, scratch: &mut Scratch, batch: &mut ColumnBatch) {
        let rows = (self.rows == Rows::Moves).then(|| MoveRows::new(game));
        let count = rows.as_ref().map_or(1, MoveRows::chosen_count);
        let first_row = batch.row_count();
        for (column, cells) in self.columns.iter().zip(batch.buffers(self.columns.iter().map(|it| it.cell_type))) {
            if let Some(value) = column.game_cell(game, review, &mut scratch.cell) {
                cells.push_repeated(value, count);
            } else if let Some(rows) = &rows {
                column.push_move_cells(rows, review, cells);
                cells.retain_from(first_row, &game.chosen_moves);
            }
            cells.pad_to(first_row + count);
        }
    }
}
