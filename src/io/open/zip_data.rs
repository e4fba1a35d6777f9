//! The data of a zip's member that is stored or deflated, as nearly all are.
//!
//! These are unpacked here and not by the zip crate, so that a zip gives the same games whether it is read ahead on
//! several threads or from a pipe. The checksum alone says whether a member is sound. Its unpacked size is not compared
//! with the list's, since programs without Zip64 write only the last 32 bits of that.

use std::io::{self, BufRead, Read, Seek, SeekFrom};

use flate2::Crc;
use zip::{
    CompressionMethod, ZipReadOptions,
    read::ZipFileEntry,
    result::{ZipError, ZipResult},
};

use super::streams::{Codec, Streams};

/// Where a member's packed bytes lie in the zip, and how they are unpacked.
pub struct MemberData {
    pub start: u64,
    pub length: u64,
    pub is_deflated: bool,
    pub checksum: Checksum,
}

impl MemberData {
    /// Whether the member is one of those that are unpacked here.
    pub fn supports(entry: &ZipFileEntry<'_>) -> bool {
        !entry.encrypted() && matches!(entry.compression(), CompressionMethod::Stored | CompressionMethod::Deflated)
    }

    pub fn locate(entry: ZipFileEntry<'static>, file: &mut (impl Read + Seek)) -> ZipResult<MemberData> {
        let (length, is_deflated) = (entry.compressed_size(), entry.compression() == CompressionMethod::Deflated);
        let checksum = Checksum { so_far: Crc::new(), expected: entry.crc32() };
        let start = entry.with_reader(file, ZipReadOptions::new())?.data_start();
        let start = start.ok_or(ZipError::InvalidArchive("a member has no data".into()))?;
        Ok(MemberData { start, length, is_deflated, checksum })
    }

    /// A reader of the unpacked bytes.
    pub fn open<'a>(self, file: &'a mut (impl BufRead + Seek)) -> ZipResult<impl Read + 'a> {
        file.seek(SeekFrom::Start(self.start))?;
        let packed = file.take(self.length);
        let bytes: Box<dyn Read> =
            if self.is_deflated { Box::new(Streams::new(packed, Codec::deflate())) } else { Box::new(packed) };
        Ok(Checked { bytes, checksum: self.checksum })
    }
}

pub struct Checksum {
    so_far: Crc,
    expected: u32,
}

impl Checksum {
    /// Takes in what a read has given. No bytes mean the member's end, where the sum must be right.
    pub fn check(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.so_far.update(bytes);
        if bytes.is_empty() && self.so_far.sum() != self.expected {
            return Err(io::Error::other("Invalid checksum"));
        }
        Ok(())
    }
}

struct Checked<R> {
    bytes: R,
    checksum: Checksum,
}

impl<R: Read> Read for Checked<R> {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        if room.is_empty() {
            return Ok(0);
        }
        let length = self.bytes.read(room)?;
        self.checksum.check(&room[..length]).map(|()| length)
    }
}
