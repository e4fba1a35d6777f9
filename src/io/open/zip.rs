//! The members of a zip, going by the list at its end.

use std::io::{self, BufReader, Read, Seek};

use zip::{
    ZipReadOptions,
    read::{Config, ZipFileEntry},
    result::{ZipError, ZipResult},
    unstable::read::ZipIterable,
};

use super::{
    Visitor,
    compression::PACKED_BUFFER,
    failure::{self, refusal},
    unpacker::{Label, ReadSeek, Unpacker},
    zip_data::MemberData,
};
use crate::io::buffers::ByteStream;

/// The length of the header before a member's data, without its name and extra fields.
pub const LOCAL_HEADER: u64 = 30;

/// The length of the marker that starts a zip which was meant to be split.
pub const SPLIT_MARKER: u64 = 4;

impl<V: Visitor> Unpacker<'_, V> {
    pub fn zip(&mut self, label: Label<'_>, file: &mut dyn ReadSeek) -> Result<(), V::Stop> {
        let entries = match list(file) {
            Ok(entries) => entries,
            Err(error @ ZipError::UnsupportedArchive(_)) => return self.fail(label.name, explain(error)),
            Err(_) => return self.cut_zip(label, file),
        };
        if overlap(&entries) {
            return self.fail(label.name, refusal("its members overlap, as those of a zip bomb do"));
        }
        let has = |name: &str| entries.iter().any(|entry| entry.name_raw().eq_ignore_ascii_case(name.as_bytes()));
        let has_excel_parts = || entries.iter().any(|entry| entry.name_raw().starts_with(b"xl/"));
        if has("xl/workbook.xml") || label.is_named_as_workbook() && has_excel_parts() {
            #[cfg(feature = "xlsx")]
            return self.workbook(label, entries, file);
            #[cfg(not(feature = "xlsx"))]
            return self.fail(label.name, refusal("it is an Excel workbook, and this build lacks the feature `xlsx`"));
        }
        let looks = if has("[Content_Types].xml") {
            "it is an Excel or Word document; save it as .xlsx, CSV or plain text"
        } else if has("mimetype") && has("content.xml") {
            "it is an OpenDocument file; save it as .xlsx, CSV or plain text"
        } else {
            "it is a zip with no game files in it"
        };
        let accepted = self.visitor.accepted();
        let mut file = BufReader::with_capacity(PACKED_BUFFER, file);
        for (index, entry) in entries.into_iter().enumerate().filter(|(_, entry)| !entry.is_dir()) {
            if self.is_done() {
                break;
            }
            let path = entry.name().unwrap_or_default().into_owned();
            // Only a zip that is itself an input has frames.
            match (label.depth == 1).then(|| self.frames(Some(index))).flatten() {
                Some(frames) => {
                    self.member_stream(label, &path, &mut ByteStream::of_buffers(&mut self.meter.layer(frames)))?
                }
                None if MemberData::supports(&entry) => {
                    let data = MemberData::locate(entry, &mut file);
                    self.zip_member(label, &path, data.and_then(|data| data.open(&mut file)))?
                }
                None => self.zip_member(label, &path, entry.with_reader(&mut file, ZipReadOptions::new()))?,
            }
        }
        self.expect_games(label, accepted, looks)
    }

    /// Visits a member, or says why it could not be opened.
    pub fn zip_member(&mut self, label: Label<'_>, path: &str, member: ZipResult<impl Read>) -> Result<(), V::Stop> {
        match member {
            Ok(member) => self.member(label, path, &mut self.meter.layer(member)),
            Err(error) => {
                self.is_damage_known = false;
                self.fail(&format!("{}/{path}", label.name), explain(error))
            }
        }
    }
}

/// The members of a zip, or none if its list is damaged or they overlap.
pub fn sound_entries(file: &mut dyn ReadSeek) -> Vec<ZipFileEntry<'static>> {
    list(file).ok().filter(|entries| !overlap(entries)).unwrap_or_default()
}

/// Every member in the list. `ZipArchive` would keep only one of those that share a name.
fn list(file: &mut dyn ReadSeek) -> ZipResult<Vec<ZipFileEntry<'static>>> {
    // The crate seeks before each entry, which empties the buffer.
    let mut file = BufReader::with_capacity(256, file);
    let entries: Vec<_> = ZipIterable::try_new(&mut file, Config::default())?.files()?.collect::<ZipResult<_>>()?;
    let mut magic = [0; 4];
    file.rewind()?;
    file.read_exact(&mut magic)?;
    // In a cut zip, the list that is found may be that of a zip stored inside it.
    if magic != *b"PK\x05\x06" && entries.iter().all(|entry| entry.header_start() > SPLIT_MARKER) {
        return Err(ZipError::InvalidArchive("the list does not cover the first member".into()));
    }
    Ok(entries)
}

fn overlap(entries: &[ZipFileEntry<'_>]) -> bool {
    let mut extents: Vec<(u64, u64)> =
        entries.iter().map(|entry| (entry.header_start(), entry.compressed_size())).collect();
    extents.sort_unstable();
    extents.array_windows().any(|&[(start, size), (next, _)]| next - start < size.saturating_add(LOCAL_HEADER))
}

/// What the crate's error means for the input.
pub fn explain(error: ZipError) -> io::Error {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) | ZipError::InvalidPassword => {
            refusal("it is encrypted; unpack it first")
        }
        ZipError::Io(error) => failure::of_decoder(error),
        ZipError::InvalidArchive(_) => failure::of_decoder(io::Error::other(error)),
        _ => refusal(format!("{error}; unpack it first")),
    }
}
