//! Unpacking one frame, a buffer at a time and on any thread.

use std::{
    fs::File,
    io::{self, BufReader, Read},
    sync::Arc,
};

use super::{file_range::FileRange, stream_starts};
use crate::io::{
    buffers::{BUFFER_BYTES, Rope, Spares},
    open::{
        compression::{Decompressor, PACKED_BUFFER},
        failure,
        streams::{Codec, Streams},
        zip_data::{Checksum, MemberData},
    },
    sniff::Compression,
};

pub struct Frame {
    /// Its offset in its file.
    pub start: u64,
    /// About how many bytes its decoder holds.
    pub memory: usize,
    packed: FileRange,
    /// `None` for bytes that are not compressed.
    decoder: Option<Decompressor<FileRange>>,
    /// For a part of a Parquet table, the reader of its text. It reads the file by itself, and `packed` is only its share.
    table_text: Option<Box<dyn Read + Send>>,
    /// Only a zip's member has one.
    checksum: Option<Checksum>,
    /// How many more unpacked bytes are wanted.
    wanted: u64,
    /// The offset in the file up to which earlier portions have accounted for its bytes.
    counted: u64,
}

/// What a frame gives at a time.
pub struct Portion {
    pub bytes: Rope,
    /// How many bytes of the file it has taken.
    pub packed_bytes: u64,
    /// In a frame's last portion: the offset in the file at which it has ended, or the error that has ended it.
    pub end: Option<io::Result<u64>>,
}

impl Frame {
    fn new(packed: FileRange, decoder: Option<Decompressor<FileRange>>) -> Frame {
        let start = packed.position();
        Frame { start, memory: 0, packed, decoder, table_text: None, checksum: None, wanted: u64::MAX, counted: start }
    }

    pub fn plain(file: &Arc<File>, start: u64, end: u64) -> Frame {
        Frame::new(FileRange::new(file, start, end), None)
    }

    /// The streams from `start` to `end`. If none ends just there, the guess was wrong, and it goes on to `last_end`.
    pub fn compressed(
        file: &Arc<File>,
        compression: Compression,
        start: u64,
        end: u64,
        last_end: u64,
    ) -> io::Result<Frame> {
        let packed = FileRange::new(file, start, u64::MAX);
        let mut decoder = Decompressor::new(compression, packed.clone())?;
        if let Decompressor::Streams(streams) = &mut decoder {
            streams.stop = end - start;
            streams.last_stop = last_end - start;
        }
        let memory = stream_starts::decoder_memory(compression, &super::file_range::bytes_at(file, start, 32)?);
        Ok(Frame { memory, ..Frame::new(packed, Some(decoder)) })
    }

    pub fn zip_member(file: &Arc<File>, data: MemberData) -> Frame {
        let MemberData { start, length, is_deflated, checksum } = data;
        let packed = FileRange::new(file, start, start.saturating_add(length));
        let streams = || Streams::new(BufReader::with_capacity(PACKED_BUFFER, packed.clone()), Codec::deflate());
        let decoder = is_deflated.then(|| Decompressor::Streams(streams()));
        Frame { checksum: Some(checksum), ..Frame::new(packed, decoder) }
    }

    /// A part of a Parquet table, which counts for the file's bytes from `start` to `end`.
    #[cfg(feature = "parquet")]
    pub fn table_part(file: &Arc<File>, text: Box<dyn Read + Send>, start: u64, end: u64) -> Frame {
        /// A page of each column and a dictionary, at their usual sizes.
        const MEMORY: usize = 4 << 20;
        Frame { start, counted: start, memory: MEMORY, table_text: Some(text), ..Frame::plain(file, end, u64::MAX) }
    }

    /// Ends it after so many unpacked bytes.
    pub fn up_to(self, wanted: u64) -> Frame {
        Frame { wanted, ..self }
    }

    pub fn next_portion(&mut self, spares: &Spares) -> Portion {
        let (bytes, mut stop) = spares.fill(self.wanted.min(BUFFER_BYTES as u64) as usize, |room| self.read(room));
        self.wanted -= bytes.len() as u64;
        // This spares a plain frame a second turn, in which it would only learn that it has ended.
        let is_read = self.decoder.is_none() && self.checksum.is_none() && self.packed.is_at_end();
        if is_read || self.wanted == 0 {
            stop.get_or_insert(Ok(()));
        }
        let position = match &self.decoder {
            Some(Decompressor::Streams(streams)) => self.start + streams.consumed,
            _ => self.packed.position(),
        };
        let explain = |error| self.packed.take_failure().unwrap_or_else(|| failure::of_decoder(error));
        let end = stop.map(|stop| stop.map(|()| position).map_err(explain));
        Portion { bytes, packed_bytes: position - std::mem::replace(&mut self.counted, position), end }
    }

    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        let length = match (&mut self.decoder, &mut self.table_text) {
            (Some(decoder), _) => decoder.read(room)?,
            (_, Some(text)) => text.read(room)?,
            _ => self.packed.read(room)?,
        };
        if let Some(checksum) = &mut self.checksum {
            checksum.check(&room[..length])?;
        }
        Ok(length)
    }
}
