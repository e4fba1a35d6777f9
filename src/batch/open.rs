//! Opening an input and taking off its compression.

use std::{
    cell::Cell,
    fs::File,
    io::{self, BufReader, Cursor, Read, Seek, SeekFrom},
};

use super::{
    inputs::{self, Expectation, Input, STANDARD_INPUT},
    sniff::{self, Wrapping},
};

/// How many wrappings are taken off. An archive can be made to hold itself.
const MOST_WRAPPINGS: usize = 4;

const PACKED_BUFFER: usize = 128 << 10;

/// The bytes of one file of games: an input, or a member of a zip.
pub struct Stream<'a> {
    pub name: &'a str,
    pub expectation: Expectation,
    /// The first bytes, which `bytes` gives again.
    pub start: Vec<u8>,
    pub bytes: Box<dyn Read + 'a>,
}

/// Takes what an input holds. Its errors stop the run.
pub trait Visitor {
    type Stop;
    fn stream(&mut self, stream: Stream<'_>) -> Result<(), Self::Stop>;
    fn no_games(&mut self, name: &str, cause: &'static str) -> Result<(), Self::Stop>;
    fn cut_off(&mut self, name: &str, cause: String) -> Result<(), Self::Stop>;
    fn unreadable(&mut self, name: &str, cause: io::Error) -> Result<(), Self::Stop>;
    /// How many streams have been taken for files of games.
    fn accepted(&self) -> u64;
}

/// Counts the bytes read, for the progress bar.
struct Counted<'a, R>(R, &'a Cell<u64>);

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&length| self.1.set(self.1.get() + length as u64))
    }
}

impl<R: Seek> Seek for Counted<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// Gives an error again that was met while looking at the first bytes.
struct Failing(Option<io::Error>);

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

pub fn visit<V: Visitor>(input: &Input, bytes_read: &Cell<u64>, visitor: &mut V) -> Result<(), V::Stop> {
    let name = &input.path.display().to_string();
    let mut unwrapper = Unwrapper { visitor, wrappings: 0 };
    if input.is_empty_folder {
        return visitor.no_games(name, "the folder has no game files");
    }
    if name == STANDARD_INPUT {
        return unwrapper.stream(name, input.expectation, Box::new(Counted(io::stdin().lock(), bytes_read)), None);
    }
    match File::open(&input.path) {
        Ok(file) => {
            let seekable = input.size.map(|_| Counted(&file, bytes_read));
            unwrapper.stream(name, input.expectation, Box::new(Counted(&file, bytes_read)), seekable)
        }
        Err(cause) => visitor.unreadable(name, cause),
    }
}

struct Unwrapper<'a, V> {
    visitor: &'a mut V,
    wrappings: usize,
}

impl<V: Visitor> Unwrapper<'_, V> {
    fn stream(
        &mut self,
        name: &str,
        expectation: Expectation,
        mut bytes: Box<dyn Read + '_>,
        seekable: Option<Counted<'_, &File>>,
    ) -> Result<(), V::Stop> {
        let mut start = Vec::with_capacity(64);
        let failure = bytes.by_ref().take(64).read_to_end(&mut start).err();
        let bytes = Cursor::new(start.clone()).chain(Failing(failure)).chain(bytes);
        let Some(wrapping) = sniff::wrapping(&start) else {
            return self.visitor.stream(Stream { name, expectation, start, bytes: Box::new(bytes) });
        };
        if self.wrappings == MOST_WRAPPINGS {
            return self.visitor.no_games(name, "it is compressed too many times over");
        }
        let mut inner = Unwrapper { visitor: &mut *self.visitor, wrappings: self.wrappings + 1 };
        let mut packed = BufReader::with_capacity(PACKED_BUFFER, bytes);
        let unpacked: io::Result<Box<dyn Read>> = match (wrapping, seekable) {
            (Wrapping::Gzip, _) => Ok(Box::new(flate2::bufread::MultiGzDecoder::new(packed))),
            (Wrapping::Bzip2, _) => Ok(Box::new(bzip2::bufread::MultiBzDecoder::new(packed))),
            (Wrapping::Zstd, _) => zstd::Decoder::with_buffer(packed).and_then(|mut decoder| {
                // Files made with `zstd --long` need a larger window than the library allows unasked.
                decoder.window_log_max(if usize::BITS < 64 { 30 } else { 31 })?;
                Ok(Box::new(decoder) as _)
            }),
            (Wrapping::Zip, Some(file)) => return inner.zip(name, expectation, file),
            // A zip's list of members is at its end.
            (Wrapping::Zip, None) => {
                match tempfile::tempfile().and_then(|mut copy| io::copy(&mut packed, &mut copy).map(|_| copy)) {
                    Ok(copy) => return inner.zip(name, expectation, copy),
                    Err(cause) => Err(cause),
                }
            }
        };
        match unpacked {
            Ok(bytes) => inner.stream(name, expectation, bytes, None),
            Err(cause) => self.visitor.unreadable(name, cause),
        }
    }

    fn zip(&mut self, name: &str, expectation: Expectation, file: impl Read + Seek) -> Result<(), V::Stop> {
        let (mut file, accepted) = (BufReader::with_capacity(PACKED_BUFFER, file), self.visitor.accepted());
        let Ok(mut archive) = zip::ZipArchive::new(&mut file) else { return self.cut_zip(name, file) };
        for index in 0..archive.len() {
            match archive.by_index(index) {
                Ok(member) if member.is_dir() => {}
                Ok(member) => self.member(name, member.name_raw().to_vec(), member)?,
                Err(cause) => self.visitor.unreadable(name, cause.into())?,
            }
        }
        if self.visitor.accepted() == accepted && expectation == Expectation::Games {
            let is_office = archive.index_for_name("[Content_Types].xml").is_some();
            let cause = if is_office {
                "it is an Excel or Word document; save it as CSV or plain text"
            } else {
                "it is a zip with no game files in it"
            };
            self.visitor.no_games(name, cause)?;
        }
        Ok(())
    }

    /// Reads a zip that lacks its list of members from the front, as far as it goes.
    fn cut_zip(&mut self, name: &str, mut file: impl Read + Seek) -> Result<(), V::Stop> {
        if let Err(cause) = file.rewind() {
            return self.visitor.unreadable(name, cause);
        }
        while let Ok(Some(member)) = zip::read::read_zipfile_from_stream(&mut file) {
            self.member(name, member.name_raw().to_vec(), member)?;
        }
        self.visitor.cut_off(name, "the zip is cut off or damaged: its list of files is missing".to_owned())
    }

    fn member(&mut self, archive: &str, name: Vec<u8>, bytes: impl Read) -> Result<(), V::Stop> {
        let name = &String::from_utf8_lossy(&name);
        if name.split('/').any(|part| part == "__MACOSX" || part.starts_with("._")) {
            return Ok(());
        }
        let expectation = inputs::expectation(name).unwrap_or(Expectation::Maybe);
        self.stream(&format!("{archive}/{name}"), expectation, Box::new(bytes), None)
    }
}
