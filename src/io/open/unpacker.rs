//! The walk down through an input's wrappings to its streams.

use std::io::{self, Read, Seek};

use super::{
    MOST_WRAPPINGS, Prefetched, Stream, TableOrigin, Visitor,
    ahead::{FileKey, FileLayout, FrameBuffers},
    compression::Decompressor,
    failure::{self, is_damage, refusal},
    meter::Meter,
};
use crate::io::{
    buffers::{Buffers, ByteStream, Next, Spares},
    inputs::{self, Expectation},
    sniff::{self, Compression, Wrapping},
};

/// What a member counts for against the limit on unpacked bytes, besides its content. Even an empty one takes time.
const MEMBER_COST: u64 = 16 << 10;

/// How much of a packed file that seems to hold no games is unpacked all the same. Damaged data can unpack to
/// nonsense for a whole block before a checksum tells, and no format has larger blocks.
const CHECKED_BYTES: u64 = 16 << 20;

pub trait ReadSeek: Read + Seek {}

impl<R: Read + Seek> ReadSeek for R {}

/// What is known of a file besides its bytes.
#[derive(Clone, Copy)]
pub struct Label<'a> {
    pub name: &'a str,
    /// The name without the extensions of the compressions that have been taken off.
    pub inner_name: &'a str,
    pub expectation: Expectation,
    /// How many wrappings are around the bytes.
    pub depth: usize,
    /// Whether the bytes are only a byte shard's part of the file.
    pub is_part: bool,
}

impl<'a> Label<'a> {
    pub fn new(name: &'a str, expectation: Expectation) -> Label<'a> {
        Label { name, inner_name: name, expectation, depth: 0, is_part: false }
    }

    /// The label of what a compression with this label holds.
    fn decompressed(self) -> Label<'a> {
        let stem = self.inner_name.rsplit_once('.').filter(|_| inputs::is_packed(self.inner_name));
        Label { inner_name: stem.map_or("", |(stem, _)| stem), ..self }
    }

    pub fn is_named_as_workbook(&self) -> bool {
        ["xlsx", "xlsm"].iter().any(|extension| sniff::has_extension(self.inner_name, extension))
    }
}

pub struct Unpacker<'a, V> {
    pub visitor: &'a mut V,
    pub meter: &'a Meter<'a>,
    /// Whether the visitor has heard of damage in the latest member. The archive's reader meets the same damage next.
    pub is_damage_known: bool,
    /// Where the input's frames are, if it is a regular file.
    pub prefetched: Option<Prefetched<'a>>,
    pub spares: Spares,
}

impl<'a, V: Visitor> Unpacker<'a, V> {
    pub fn new(visitor: &'a mut V, meter: &'a Meter<'a>) -> Self {
        Unpacker { visitor, meter, is_damage_known: false, prefetched: None, spares: Spares::default() }
    }

    /// The frames of the input, or of its `member` if it is a zip. There may be none.
    pub fn frames(&self, member: Option<usize>) -> Option<FrameBuffers<'a>> {
        let Prefetched { ahead, helpers, input } = self.prefetched?;
        ahead.open(FileKey { input, member }, helpers, self.meter)
    }

    /// Visits what the frames of a whole input hold.
    pub fn unpack_frames(&mut self, label: Label<'_>, frames: FrameBuffers<'_>) -> Result<(), V::Stop> {
        let FileLayout { is_compressed, is_parquet, .. } = frames.layout;
        let mut frames = self.meter.layer(frames);
        let bytes = &mut ByteStream::of_buffers(&mut frames);
        if is_parquet {
            self.parquet_text(label, bytes)
        } else if is_compressed {
            self.unpack_checked(Label { depth: 1, ..label.decompressed() }, bytes)
        } else {
            self.unpack(label, bytes, None)
        }
    }

    /// Visits what `bytes` hold. `file` is the same bytes again, where they can be read in any order.
    pub fn unpack(
        &mut self,
        label: Label<'_>,
        bytes: &mut ByteStream<'_>,
        file: Option<&mut dyn ReadSeek>,
    ) -> Result<(), V::Stop> {
        let start = bytes.peek(sniff::TAR_BLOCK);
        let Some(wrapping) = sniff::wrapping(&start, label.inner_name) else {
            return self.stream(label, start, bytes);
        };
        if label.depth == MOST_WRAPPINGS {
            let cause = format!("it is packed more than the limit of {MOST_WRAPPINGS} times over");
            return self.fail(label.name, refusal(cause));
        }
        let label = Label { depth: label.depth + 1, ..label };
        match wrapping {
            Wrapping::Compression(compression) => self.compressed(label, compression, bytes),
            Wrapping::Tar => self.tar(label, bytes),
            #[cfg(feature = "parquet")]
            Wrapping::Parquet => self.parquet(label, bytes),
            #[cfg(not(feature = "parquet"))]
            Wrapping::Parquet => {
                self.fail(label.name, refusal("it is a Parquet table, and this build lacks the feature `parquet`"))
            }
            Wrapping::Zip => self.with_file(label, bytes, file, Self::zip),
            #[cfg(feature = "sevenz")]
            Wrapping::SevenZip => self.with_file(label, bytes, file, Self::seven_zip),
            #[cfg(not(feature = "sevenz"))]
            Wrapping::SevenZip => {
                self.fail(label.name, refusal("it is a 7-Zip archive, and this build lacks the feature `sevenz`"))
            }
        }
    }

    /// Reports what halted the input, if nothing has yet.
    pub fn finish(&mut self, name: &str) -> Result<(), V::Stop> {
        self.meter.take_cause().map_or(Ok(()), |cause| self.visitor.unreadable(name, cause))
    }

    /// Whether the rest of the input is to be left unread.
    pub fn is_done(&self) -> bool {
        self.meter.is_halted()
    }

    /// Reports `error` as what it is. In a halted input it is only an effect, and the cause is reported in its place.
    pub fn fail(&mut self, name: &str, error: io::Error) -> Result<(), V::Stop> {
        if self.meter.is_halted() {
            self.finish(name)
        } else if !is_damage(&error) {
            self.visitor.unreadable(name, error)
        } else if std::mem::replace(&mut self.is_damage_known, true) {
            Ok(())
        } else {
            self.visitor.cut_off(name, error.to_string())
        }
    }

    /// Visits a member of an archive. `bytes` must be a layer of the meter.
    pub fn member(&mut self, archive: Label<'_>, path: &str, bytes: &mut dyn Read) -> Result<(), V::Stop> {
        self.member_stream(archive, path, &mut ByteStream::of_reader(bytes, &self.spares, None))
    }

    /// The same for bytes that may come in buffers.
    pub fn member_stream(&mut self, archive: Label<'_>, path: &str, bytes: &mut ByteStream<'_>) -> Result<(), V::Stop> {
        self.is_damage_known = false;
        let is_mac_metadata = path.split('/').any(|part| part == "__MACOSX" || part.starts_with("._"));
        if self.meter.count_unpacked(MEMBER_COST).is_err() || is_mac_metadata {
            return Ok(());
        }
        let name = &format!("{}/{}", archive.name, path.trim_start_matches("./"));
        match inputs::expectation(path) {
            Some(expectation) => self.unpack_checked(Label { name, inner_name: name, expectation, ..archive }, bytes),
            None => {
                self.unpack(Label { name, inner_name: name, expectation: Expectation::Maybe, ..archive }, bytes, None)
            }
        }
    }

    /// Says that an archive has no games, if it should have and the visitor's count is still at `accepted`.
    pub fn expect_games(&mut self, label: Label<'_>, accepted: u64, cause: &'static str) -> Result<(), V::Stop> {
        if self.visitor.accepted() == accepted && label.expectation == Expectation::Games && !self.is_done() {
            self.visitor.no_games(label.name, cause)?;
        }
        Ok(())
    }

    /// Reads `bytes` to their end, and reports damage in them. Gives whether they were whole.
    pub fn drain(&mut self, name: &str, mut bytes: impl Read) -> Result<bool, V::Stop> {
        match io::copy(&mut bytes, &mut io::sink()) {
            Ok(_) => Ok(true),
            Err(error) => self.fail(name, error).map(|()| false),
        }
    }

    fn stream(&mut self, label: Label<'_>, start: Vec<u8>, bytes: &mut ByteStream<'_>) -> Result<(), V::Stop> {
        if let Some(cause) = sniff::unsupported_packing(&start, label.inner_name) {
            return self.fail(label.name, refusal(cause));
        }
        // A file that is named as packed but is not, such as an error page, must not be passed over.
        let expectation = if inputs::is_packed(label.inner_name) { Expectation::Games } else { label.expectation };
        let bytes = &mut Top { bytes, meter: self.meter, is_damage_known: &mut self.is_damage_known };
        self.visitor.stream(Stream { name: label.name, expectation, table: None, is_part: label.is_part, start, bytes })
    }

    /// Visits the CSV that has been made from a Parquet table.
    pub fn parquet_text(&mut self, label: Label<'_>, bytes: &mut ByteStream<'_>) -> Result<(), V::Stop> {
        let bytes = &mut Top { bytes, meter: self.meter, is_damage_known: &mut self.is_damage_known };
        let (Label { name, expectation, .. }, table) = (label, Some(TableOrigin::Parquet));
        self.visitor.stream(Stream { name, expectation, table, is_part: false, start: Vec::new(), bytes })
    }

    fn compressed(&mut self, label: Label<'_>, compression: Compression, bytes: &mut dyn Read) -> Result<(), V::Stop> {
        match Decompressor::new(compression, bytes) {
            Ok(decoder) => {
                let mut unpacked = self.meter.layer(decoder);
                self.unpack_checked(label.decompressed(), &mut ByteStream::of_reader(&mut unpacked, &self.spares, None))
            }
            Err(error) => self.fail(label.name, failure::of_decoder(error)),
        }
    }

    /// Like `unpack`, but makes sure that it is not for their damage that the bytes are passed over.
    fn unpack_checked(&mut self, label: Label<'_>, bytes: &mut ByteStream<'_>) -> Result<(), V::Stop> {
        let accepted = self.visitor.accepted();
        self.unpack(label, bytes, None)?;
        if self.visitor.accepted() == accepted && !self.is_done() {
            self.drain(label.name, bytes.take(CHECKED_BYTES))?;
        }
        Ok(())
    }

    /// Calls `read` with `file`, or else with a temporary copy of `bytes`, for an archive whose list is at its end.
    fn with_file(
        &mut self,
        label: Label<'_>,
        bytes: &mut dyn Read,
        file: Option<&mut dyn ReadSeek>,
        read: impl FnOnce(&mut Self, Label<'_>, &mut dyn ReadSeek) -> Result<(), V::Stop>,
    ) -> Result<(), V::Stop> {
        if let Some(file) = file {
            return read(self, label, file);
        }
        let no_copy = |error: io::Error| io::Error::new(error.kind(), format!("cannot make a temporary copy: {error}"));
        let mut copy = match tempfile::tempfile() {
            Ok(copy) => copy,
            Err(error) => return self.fail(label.name, no_copy(error)),
        };
        let copied = match io::copy(bytes, &mut copy) {
            Err(error) if !is_damage(&error) => return self.fail(label.name, no_copy(error)),
            copied => copied,
        };
        read(self, label, &mut self.meter.copy(copy))?;
        copied.map_or_else(|damage| self.fail(label.name, damage), |_| Ok(()))
    }
}

/// The top of the stack, which the visitor reads. The visitor reports the error that it gets here.
struct Top<'a> {
    bytes: &'a mut dyn Buffers,
    meter: &'a Meter<'a>,
    is_damage_known: &'a mut bool,
}

impl Buffers for Top<'_> {
    fn next(&mut self) -> io::Result<Next> {
        self.bytes.next().map_err(|error| {
            let error = self.meter.take_cause().unwrap_or(error);
            *self.is_damage_known |= is_damage(&error);
            error
        })
    }
}
