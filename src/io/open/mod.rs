//! Opening an input and taking off its wrappings.
//!
//! A *wrapping* is a compression or an archive, and they may be nested. What is left inside them is a *stream*: the
//! bytes of one file that may hold games. [`failure`] says how what goes wrong on the way is told apart.

pub mod ahead;
mod compression;
mod cut_zip;
mod failure;
mod lz4;
mod meter;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "sevenz")]
mod seven_zip;
mod streams;
mod tar;
mod unpacker;
#[cfg(feature = "xlsx")]
mod workbook;
mod xz;
mod zip;
mod zip_data;

use std::{
    cell::Cell,
    fs::File,
    io::{self, Read},
    path::Path,
};

pub use self::failure::is_damage;
use self::{
    ahead::{Helpers, ReadAhead},
    compression::Decompressor,
    meter::Meter,
    unpacker::{Label, Unpacker},
};
use super::{
    buffers::{Buffers, ByteStream, Pacer},
    inputs::{Expectation, Input, STANDARD_INPUT},
    sniff::{self, Wrapping},
};

/// How many wrappings are taken off. An archive can be made to hold itself.
const MOST_WRAPPINGS: usize = 6;

/// The bytes of one file of games: an input, a member of an archive, or a sheet of a workbook.
pub struct Stream<'a> {
    pub name: &'a str,
    pub expectation: Expectation,
    /// What the bytes were made from, if they are CSV in UTF-8 whatever they look like and the options say.
    pub table: Option<TableOrigin>,
    /// Whether the bytes are only a byte shard's part of the file.
    pub is_part: bool,
    /// The first bytes, which `bytes` gives again.
    pub start: Vec<u8>,
    /// If it fails, [`is_damage`] says whether the input is truncated or unreadable.
    pub bytes: &'a mut dyn Buffers,
}

/// A kind of table that is read by way of CSV.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TableOrigin {
    #[cfg_attr(not(feature = "xlsx"), expect(dead_code))]
    Sheet,
    Parquet,
}

/// Takes what an input holds. Its errors stop the run.
pub trait Visitor {
    type Stop;
    fn stream(&mut self, stream: Stream<'_>) -> Result<(), Self::Stop>;
    fn no_games(&mut self, name: &str, cause: &'static str) -> Result<(), Self::Stop>;
    fn cut_off(&mut self, name: &str, cause: String) -> Result<(), Self::Stop>;
    fn unreadable(&mut self, name: &str, cause: io::Error) -> Result<(), Self::Stop>;
    /// How many files have been taken for files of games or reported, as against passed over.
    fn accepted(&self) -> u64;
}

/// Where the frames of one input are, which other threads unpack ahead of its turn.
#[derive(Clone, Copy)]
pub struct Prefetched<'a> {
    pub ahead: &'a ReadAhead,
    pub helpers: &'a dyn Helpers,
    /// The input's place in the run.
    pub input: usize,
}

/// Hands each stream of `input` to `visitor`, and adds what is read of the input to `bytes_read`.
pub fn visit<V: Visitor>(
    input: &Input,
    prefetched: Option<Prefetched<'_>>,
    bytes_read: &Cell<u64>,
    visitor: &mut V,
) -> Result<(), V::Stop> {
    let name = &input.path.display().to_string();
    let label = Label::new(name, input.expectation);
    if input.is_empty_folder {
        return visitor.no_games(name, "the folder has no game files");
    }
    if let Some(content) = &input.content {
        return match content.reader() {
            Ok(reader) => visit_reader(label, reader, None, bytes_read, visitor),
            Err(cause) => visitor.unreadable(name, cause),
        };
    }
    if name == STANDARD_INPUT {
        let stdin = io::stdin();
        return visit_reader(label, stdin.lock(), Pacer::of(&stdin), bytes_read, visitor);
    }
    let Some(size) = input.size else {
        return match File::open(&input.path) {
            Ok(pipe) => visit_reader(label, &pipe, Pacer::of(&pipe), bytes_read, visitor),
            Err(cause) => visitor.unreadable(name, cause),
        };
    };
    let meter = Meter::new(bytes_read, size);
    let mut unpacker = Unpacker::new(visitor, &meter);
    unpacker.prefetched = prefetched;
    if let Some(frames) = unpacker.frames(None) {
        unpacker.unpack_frames(Label { is_part: frames.layout.part_skip.is_some(), ..label }, frames)?;
    } else {
        let file = match File::open(&input.path) {
            Ok(file) => file,
            Err(cause) => return visitor.unreadable(name, cause),
        };
        let mut reader = meter.source(&file);
        let bytes = &mut ByteStream::of_reader(&mut reader, &unpacker.spares, None);
        unpacker.unpack(label, bytes, Some(&mut meter.source(&file)))?;
    }
    unpacker.finish(name)
}

/// The same for an input that can be read only once, from the front.
fn visit_reader<V: Visitor>(
    label: Label<'_>,
    reader: impl Read,
    pacer: Option<Pacer<'_>>,
    bytes_read: &Cell<u64>,
    visitor: &mut V,
) -> Result<(), V::Stop> {
    let meter = Meter::new(bytes_read, u64::MAX);
    let mut unpacker = Unpacker::new(visitor, &meter);
    let mut reader = meter.source(reader);
    unpacker.unpack(label, &mut ByteStream::of_reader(&mut reader, &unpacker.spares, pacer), None)?;
    unpacker.finish(label.name)
}

/// Whether the file is, under any compression, a zip, tar, 7z, workbook or Parquet table. A file that cannot be read is none.
pub fn is_archive(path: &Path) -> bool {
    // Looking into a pipe would use up its bytes.
    let Some(Ok(file)) = path.is_file().then(|| File::open(path)) else { return false };
    let name = path.to_string_lossy();
    let mut bytes: Box<dyn Read> = Box::new(file);
    for _ in 0..MOST_WRAPPINGS {
        let start = sniff::read_start(&mut bytes);
        let compression = match sniff::wrapping(&start, &name) {
            Some(Wrapping::Compression(compression)) => compression,
            other => return other.is_some(),
        };
        let Ok(unpacked) = Decompressor::new(compression, io::Cursor::new(start).chain(bytes)) else { break };
        bytes = Box::new(unpacked);
    }
    false
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    /// Reads every stream to its end, and keeps what it hears of failures.
    #[derive(Default)]
    struct Failures {
        unreadable: Vec<io::Error>,
        cuts: usize,
    }

    impl Visitor for Failures {
        type Stop = ();

        fn stream(&mut self, stream: Stream<'_>) -> Result<(), ()> {
            match io::copy(&mut ByteStream::of_buffers(stream.bytes), &mut io::sink()) {
                Ok(_) => Ok(()),
                Err(cause) if is_damage(&cause) => self.cut_off(stream.name, cause.to_string()),
                Err(cause) => self.unreadable(stream.name, cause),
            }
        }

        fn no_games(&mut self, name: &str, cause: &'static str) -> Result<(), ()> {
            panic!("{name}: {cause}")
        }

        fn cut_off(&mut self, _: &str, _: String) -> Result<(), ()> {
            self.cuts += 1;
            Ok(())
        }

        fn unreadable(&mut self, _: &str, cause: io::Error) -> Result<(), ()> {
            self.unreadable.push(cause);
            Ok(())
        }

        fn accepted(&self) -> u64 {
            (self.unreadable.len() + self.cuts) as u64
        }
    }

    struct Failing(io::ErrorKind);

    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::new(self.0, "the line is down"))
        }
    }

    fn seed(name: &str) -> std::path::PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/fuzz/packed").join(name)
    }

    #[test]
    fn a_failure_of_the_reader_is_reported_once_as_itself_under_every_wrapping() {
        let names = ["windows-1250", "gzip", "bzip2", "zstd", "xz", "lzma", "lz4", "lz4-legacy", "tar", "tgz", "zip"];
        for name in names {
            let bytes = std::fs::read(seed(name)).unwrap();
            for kind in [io::ErrorKind::UnexpectedEof, io::ErrorKind::InvalidData, io::ErrorKind::TimedOut] {
                for length in [0, 3, bytes.len() / 2, bytes.len() - 1] {
                    let mut failures = Failures::default();
                    let reader = bytes[..length].chain(Failing(kind));
                    visit_reader(Label::new(name, Expectation::Games), reader, None, &Cell::new(0), &mut failures)
                        .unwrap();
                    let heard: Vec<_> = failures.unreadable.iter().map(|it| (it.kind(), it.to_string())).collect();
                    assert_eq!((heard, failures.cuts), (vec![(kind, "the line is down".into())], 0), "{name} {length}");
                }
            }
        }
    }

    #[test]
    fn archives_are_told_from_single_files_under_any_compression() {
        for name in ["zip", "tar", "tgz", "7z", "workbook"] {
            assert!(is_archive(&seed(name)), "{name}");
            let mut file = tempfile::NamedTempFile::new().unwrap();
            file.write_all(&zstd::encode_all(File::open(seed(name)).unwrap(), 1).unwrap()).unwrap();
            assert!(is_archive(file.path()), "{name} in zstd");
        }
        for name in ["gzip", "xz", "lz4", "windows-1250", "missing"] {
            assert!(!is_archive(&seed(name)), "{name}");
        }
    }
}
