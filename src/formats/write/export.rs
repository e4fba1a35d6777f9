//! Writing games in a chosen format, in two steps so that the work can be shared among threads.
//!
//! First [`Export::write`] encodes games into a [`Part`], on any thread. Then [`ExportFile`] takes the parts in order,
//! and adds whatever the format needs before, between and after them.

use std::io::{self, Write};

#[cfg(feature = "parquet")]
use super::table::parquet::{ParquetWriter, RecordBatchSink, RecordBatches};
use super::{
    epd_labels::EpdOperation,
    export_file::ARRAY_SEPARATOR,
    json, original,
    pgn::{self, Style},
    positions,
    separator::GameSeparator,
    table::{self, CsvRows, CsvSyntax, JsonRows, JsonSyntax, RowSink, Rows, TableWriter, Value},
};
pub use super::{
    export_file::{ExportFile, Part},
    format::Format,
};
use crate::{
    analysis::Review,
    formats::html,
    game::{Detail, Game, ValueKinds},
    notation::{
        pgn::{Record, SourceFormat},
        quoted,
    },
    threads::Threads,
};

/// Why games cannot be written with the chosen format, rows and columns.
///
/// ```
/// use pgnkit::{ExportError, Format, GameWriter, WriteError, WriteOptions};
///
/// let mut options = WriteOptions::default();
/// options.columns = vec!["clock".to_owned()];
/// let error = GameWriter::with_options(Vec::new(), Format::Csv, &options).unwrap_err();
/// assert!(matches!(error, WriteError::Options(ExportError::ColumnNeedsMoveRows(_))));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// Columns were chosen for this format, which has none.
    #[error("{} has no columns; csv, tsv, parquet, jsonl and json do", .0.name())]
    NoColumns(Format),
    /// A row for each move was asked of this format, which writes whole games.
    #[error("{} has no row for each move; csv, tsv, parquet, jsonl, json, fen and epd do", .0.name())]
    NoMoveRows(Format),
    /// No table has a column of this name. [`Rows::columns`] lists the names.
    #[error("the column {} is unknown", quoted(.0))]
    UnknownColumn(String),
    /// This column is only in the table of moves.
    #[error("the column {} needs a row for each move", quoted(.0))]
    ColumnNeedsMoveRows(String),
    /// This column is made from an engine's review.
    #[error("the column {} needs an engine's review", quoted(.0))]
    ColumnNeedsReview(String),
    /// This column is made from an engine's review, and is only in the table of moves.
    #[error("the column {} needs an engine's review and a row for each move", quoted(.0))]
    ColumnNeedsReviewedMoves(String),
    /// Parquet was asked for, but the Cargo feature `parquet` is off.
    #[error("this build of pgnkit cannot write Parquet: it needs the Cargo feature \"parquet\"")]
    ParquetDisabled,
}

/// A format with its settings.
pub struct Export {
    format: Format,
    rows: Rows,
    /// The columns, if the output is a table.
    table: Option<TableWriter>,
    /// How PGN is written.
    pub style: Style,
    /// What labels each position in EPD, in the order written.
    pub operations: Vec<EpdOperation>,
    /// Whether a CSV or TSV cell that a spreadsheet would run as a formula gets a leading `'`.
    pub guards_cells: bool,
    /// The delimiter and quoting rules of CSV or TSV.
    dialect: csv_core::Writer,
    /// For a table in JSON, the text before each column's value.
    keys: Vec<Vec<u8>>,
}

impl Export {
    /// Checks that `format` can have these rows and columns. `has_review` makes the columns of an engine's review
    /// available.
    pub fn new(
        format: Format,
        rows: Option<Rows>,
        columns: &[String],
        has_review: bool,
    ) -> Result<Export, ExportError> {
        if format == Format::Parquet && !cfg!(feature = "parquet") {
            return Err(ExportError::ParquetDisabled);
        }
        let rows = rows.unwrap_or(if matches!(format, Format::Fen | Format::Epd) { Rows::Moves } else { Rows::Games });
        let is_table = match format {
            Format::Pgn | Format::Html | Format::Uci | Format::Fen | Format::Epd if !columns.is_empty() => {
                return Err(ExportError::NoColumns(format));
            }
            Format::Pgn | Format::Html | Format::Uci if rows == Rows::Moves => {
                return Err(ExportError::NoMoveRows(format));
            }
            Format::Pgn | Format::Html | Format::Uci | Format::Fen | Format::Epd => false,
            Format::Json | Format::Jsonl => rows == Rows::Moves || !columns.is_empty(),
            Format::Csv | Format::Tsv | Format::Parquet => true,
        };
        let table = if is_table {
            Some(TableWriter { columns: table::choose(columns, rows, has_review)?, rows })
        } else {
            None
        };
        let keys = JsonRows::keys(table.iter().flat_map(TableWriter::names));
        let dialect = CsvRows::dialect(if format == Format::Tsv { b'\t' } else { b',' });
        Ok(Export {
            format,
            rows,
            table,
            style: Style::default(),
            operations: Vec::new(),
            guards_cells: true,
            dialect,
            keys,
        })
    }

    /// How much of each game must be read.
    pub fn detail(&self) -> Detail {
        match (&self.table, self.format) {
            (Some(table), _) => table.detail(),
            (None, Format::Fen | Format::Epd | Format::Uci) if !self.writes_scores() => Detail::Moves,
            (None, _) => Detail::Annotations,
        }
    }

    /// The kinds of value that the output parses from a game, such as dates.
    pub fn uses(&self) -> ValueKinds {
        self.table.as_ref().map_or(ValueKinds::SCORE.only_if(self.writes_scores()), TableWriter::uses)
    }

    fn writes_scores(&self) -> bool {
        self.operations.contains(&EpdOperation::Score)
    }

    /// Whether some part of a game is left out of its PGN.
    pub fn strips(&self) -> bool {
        !self.style.strip.is_empty()
    }

    /// Whether the output would show the moves, lines or reasons that an engine gives.
    pub fn shows_engine_moves(&self) -> bool {
        self.has_any_column(&["best_san", "best_uci", "reason", "motifs", "comment", "nags"])
    }

    /// Whether it would show anything of an engine's review.
    pub fn shows_review(&self) -> bool {
        let is_of_review = |name: &str| {
            ["accuracy", "acpl", "eval", "judgement"].iter().any(|part| name.to_lowercase().contains(part))
        };
        self.shows_engine_moves() || self.table.iter().flat_map(TableWriter::names).any(is_of_review)
    }

    /// Whether the output is a page to look at games on, rather than a record of them.
    pub fn is_page(&self) -> bool {
        self.format == Format::Html
    }

    /// An output that is no table has everything.
    fn has_any_column(&self, names: &[&str]) -> bool {
        self.table.as_ref().is_none_or(|table| table.names().any(|name| names.contains(&name)))
    }

    /// Whether all of a game can be read back from the output.
    pub fn is_lossless(&self) -> bool {
        self.table.is_none() && matches!(self.format, Format::Pgn | Format::Json | Format::Jsonl)
    }

    /// Whether it has a row or a line for each move.
    pub fn writes_moves(&self) -> bool {
        self.rows == Rows::Moves
    }

    /// Whether the output is many times the size of the input.
    pub fn expands(&self) -> bool {
        self.writes_moves()
            || self.table.is_none() && matches!(self.format, Format::Json | Format::Jsonl | Format::Html)
    }

    /// Adds `game`, which was read from `record`, to `part`. PGN and JSON keep the original text of a broken game.
    #[inline]
    pub fn write(&self, game: &Game, review: Option<&Review>, record: Record<'_>, part: &mut Part) {
        self.write_game(game, review, Some(record), part);
    }

    /// Like [`Export::write`]. Without a record, only what could be replayed of a broken game is written.
    pub(super) fn write_game(&self, game: &Game, review: Option<&Review>, record: Option<Record<'_>>, part: &mut Part) {
        let out = &mut part.games.text;
        let terminator = if self.format == Format::Json { ARRAY_SEPARATOR } else { "\n" };
        match (self.format, &self.table) {
            (Format::Json | Format::Jsonl, Some(table)) => {
                table.write_text(game, review, &JsonSyntax { keys: &self.keys, terminator }, &mut part.scratch, out);
            }
            #[cfg(feature = "parquet")]
            (Format::Parquet, Some(table)) => table.write_batch(game, review, &mut part.scratch, &mut part.columns),
            (_, Some(table)) => {
                let has_one_column = table.columns.len() == 1;
                let syntax = CsvSyntax { quoter: &self.dialect, guards_cells: self.guards_cells, has_one_column };
                table.write_text(game, review, &syntax, &mut part.scratch, out);
            }
            (Format::Json | Format::Jsonl, None) => {
                json::write(game, record, out);
                out.extend_from_slice(terminator.as_bytes());
            }
            (Format::Fen | Format::Epd, None) => {
                let operations = (self.format == Format::Epd).then_some(&self.operations[..]);
                positions::write_positions(game, self.rows == Rows::Moves, operations, out)
            }
            (Format::Html, None) => html::review::write(game, review, out),
            (Format::Uci, None) => positions::write_uci(game, out),
            (_, None) => part.games.add(|out| self.write_pgn(game, record, out)),
        }
    }

    fn write_pgn(&self, game: &Game, record: Option<Record<'_>>, out: &mut Vec<u8>) {
        match record {
            Some(record) if !game.is_valid() => original::write(record, out),
            _ => pgn::write(game, &self.style, out),
        }
    }

    /// Whether the game came in the format of the output, so that it can be copied as it was written.
    pub fn is_format_of(&self, record: Record<'_>) -> bool {
        let is_own = matches!(
            (self.format, record.raw.source),
            (Format::Jsonl, SourceFormat::Json)
                | (Format::Uci, SourceFormat::Uci)
                | (Format::Fen | Format::Epd, SourceFormat::Positions)
        );
        self.format == Format::Pgn && record.raw.is_pgn || is_own && record.raw.foreign_source.is_some()
    }

    /// Appends the original text of a game that came in the format of the output.
    pub fn write_as_written(&self, record: Record<'_>, out: &mut Vec<u8>) {
        match record.raw.foreign_source.filter(|_| self.format != Format::Pgn) {
            // An object from a JSON array may be laid out over many lines.
            Some(source) => out.extend(record.slice(source).replace(['\n', '\r'], " ").bytes().chain([b'\n'])),
            None => original::write(record, out),
        }
    }

    /// One game on its own, in a format of plain text. For PGN, the caller must keep it apart from other games with a
    /// [`GameSeparator`].
    pub fn text(&self, game: &Game, record: Record<'_>) -> Vec<u8> {
        let mut part = Part::default();
        match self.format {
            Format::Pgn => self.write_pgn(game, Some(record), &mut part.games.text),
            _ => self.write(game, None, record, &mut part),
        }
        part.games.text
    }

    /// The columns, if the output is a table.
    #[cfg(feature = "parquet")]
    pub fn columns(&self) -> &[table::Column] {
        self.table.as_ref().map_or(&[], |table| &table.columns)
    }

    /// Starts giving the rows of a Parquet table to `sink`. Nothing is written to `out`.
    #[cfg(feature = "parquet")]
    pub fn begin_batches<W: Write + Send>(&self, out: W, sink: RecordBatchSink) -> ExportFile<W> {
        ExportFile::Batches { out, batches: RecordBatches::new(self.columns(), sink).into() }
    }

    /// Starts the file, and writes its header. Parquet is encoded on `threads`.
    #[cfg_attr(not(feature = "parquet"), allow(unused_variables))]
    pub fn begin<W: Write + Send>(&self, mut out: W, threads: &Threads) -> io::Result<ExportFile<W>> {
        match (self.format, &self.table) {
            #[cfg(feature = "parquet")]
            (Format::Parquet, Some(table)) => {
                return ParquetWriter::new(out, &table.columns, threads).map(|file| ExportFile::Parquet(file.into()));
            }
            (Format::Html, _) => {
                return out
                    .write_all(html::review::head().as_bytes())
                    .map(|()| ExportFile::Concatenated { out, footer: html::review::foot() });
            }
            (Format::Pgn, _) => return Ok(ExportFile::Pgn { out, separator: GameSeparator::default() }),
            (Format::Json, _) => return Ok(ExportFile::JsonArray { out, is_empty: true }),
            (Format::Csv | Format::Tsv, Some(table)) => {
                let mut header = Vec::new();
                CsvRows::new(&mut header, &self.dialect, self.guards_cells).row(table.names().map(Value::Text));
                out.write_all(&header)?;
            }
            _ => {}
        }
        Ok(ExportFile::Concatenated { out, footer: String::new() })
    }
}
