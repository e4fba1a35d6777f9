//! The file that encoded games are put together in, with whatever its format needs between and after them.

use std::io::{self, Write};

#[cfg(feature = "parquet")]
use super::table::{
    ColumnBatch,
    parquet::{ParquetWriter, RecordBatches},
};
use super::{
    separator::{GameSeparator, PgnBuffer},
    table::Scratch,
};

/// What follows each element of a JSON array but the last.
pub const ARRAY_SEPARATOR: &str = ",\n";

/// Some games, encoded in the output's format. [`ExportFile::add`] empties it, and it then keeps its memory for more.
#[derive(Default)]
pub struct Part {
    /// The bytes of every format but Parquet. Only PGN goes through the buffer's separator; the others append to its
    /// text.
    pub(super) games: PgnBuffer,
    #[cfg(feature = "parquet")]
    pub(super) columns: ColumnBatch,
    pub(super) scratch: Scratch,
}

/// A file that is being written. It takes parts in the order of their games.
pub enum ExportFile<W: Write + Send> {
    /// The parts follow each other as they are, and `footer` ends the file.
    Concatenated {
        out: W,
        footer: String,
    },
    Pgn {
        out: W,
        separator: GameSeparator,
    },
    JsonArray {
        out: W,
        is_empty: bool,
    },
    #[cfg(feature = "parquet")]
    Parquet(Box<ParquetWriter<W>>),
    #[cfg(feature = "parquet")]
    Batches {
        out: W,
        batches: Box<RecordBatches>,
    },
}

impl<W: Write + Send> ExportFile<W> {
    /// Takes the games of `part`, and leaves it empty.
    pub fn add(&mut self, part: &mut Part) -> io::Result<()> {
        let written = self.write(part);
        part.games.clear();
        written
    }

    fn write(&mut self, part: &mut Part) -> io::Result<()> {
        match self {
            ExportFile::Concatenated { out, .. } => out.write_all(&part.games.text),
            ExportFile::Pgn { out, separator } => separator.write_games(out, &part.games),
            ExportFile::JsonArray { out, is_empty } => {
                // Each element ends with a separator. The last is held back, since the array may end there.
                let Some(elements) = part.games.text.strip_suffix(ARRAY_SEPARATOR.as_bytes()) else { return Ok(()) };
                out.write_all(if std::mem::take(is_empty) { "[\n" } else { ARRAY_SEPARATOR }.as_bytes())?;
                out.write_all(elements)
            }
            #[cfg(feature = "parquet")]
            ExportFile::Parquet(file) => file.add(&mut part.columns),
            #[cfg(feature = "parquet")]
            ExportFile::Batches { batches, .. } => batches.add(&mut part.columns),
        }
    }

    /// Flushes the output. Parquet is of no use before its end, and is left alone.
    pub fn flush(&mut self) -> io::Result<()> {
        match self {
            ExportFile::Concatenated { out, .. } | ExportFile::Pgn { out, .. } | ExportFile::JsonArray { out, .. } => {
                out.flush()
            }
            #[cfg(feature = "parquet")]
            ExportFile::Parquet(_) | ExportFile::Batches { .. } => Ok(()),
        }
    }

    /// Writes the end of the file, and gives the output back without flushing it.
    pub fn finish(self) -> io::Result<W> {
        match self {
            ExportFile::Concatenated { mut out, footer } => out.write_all(footer.as_bytes()).map(|()| out),
            ExportFile::Pgn { out, .. } => Ok(out),
            ExportFile::JsonArray { mut out, is_empty } => {
                out.write_all(if is_empty { b"[]\n" } else { b"\n]\n" }).map(|()| out)
            }
            #[cfg(feature = "parquet")]
            ExportFile::Parquet(file) => file.finish(),
            #[cfg(feature = "parquet")]
            ExportFile::Batches { out, batches } => batches.finish().map(|()| out),
        }
    }
}
