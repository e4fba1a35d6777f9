//! The fuzz check on unpacking and decoding. A *wrapping* is a compression or archive format around the bytes.

use std::io::{self, Cursor, Write};

use crate::{Batch, Options};

/// The games that were read from a file as PGN, and whether reading failed.
#[derive(Debug, PartialEq, Eq)]
struct Reading {
    games: Vec<String>,
    is_unreadable: bool,
}

fn read(bytes: &[u8]) -> Reading {
    let mut file = tempfile::NamedTempFile::new().expect("a temporary file can be made");
    file.write_all(bytes).expect("a temporary file can be written");
    let mut batch = Batch::new([file.path()]).options(Options { suggestions: false, ..Options::default() }).jobs(1);
    // A few compressed bytes can hold millions of games, and the fuzzer would take reading them all for a hang.
    batch.selection.limit = Some(200);
    let mut games = Vec::new();
    let is_unreadable = batch.map(|game| game.to_pgn(), |game| games.push(game)).is_err();
    Reading { games, is_unreadable }
}

fn zip(members: &[(&str, &[u8])]) -> io::Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new_stream(Vec::new());
    for (name, bytes) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// `bytes` in the wrapping that `choice` picks.
fn wrap(bytes: &[u8], choice: usize) -> io::Result<Vec<u8>> {
    let fill = |encoder: &mut dyn Write| encoder.write_all(bytes);
    match choice % 7 {
        0 => zstd::encode_all(bytes, 1),
        1 => {
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            fill(&mut encoder).and_then(|()| encoder.finish())
        }
        2 => {
            let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
            fill(&mut encoder).and_then(|()| encoder.finish())
        }
        3 => {
            let mut encoder = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0))?;
            fill(&mut encoder).and_then(|()| encoder.finish())
        }
        4 => {
            let mut encoder = lz4_flex::frame::FrameEncoder::new(Vec::new());
            fill(&mut encoder).and_then(|()| Ok(encoder.finish()?))
        }
        5 => {
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            let mut builder = tar::Builder::new(Vec::new());
            builder.append_data(&mut header, "games.pgn", Cursor::new(bytes))?;
            builder.into_inner()
        }
        _ => zip(&[("games.pgn", bytes)]),
    }
}

/// An Excel workbook with `xml` as the part that its root element names. The parts are fuzzed before they are zipped,
/// since a change to the zipped bytes would only fail a checksum.
fn workbook(xml: &[u8]) -> io::Result<Vec<u8>> {
    const PACKAGE: &str = r#"<Relationships><Relationship Id="a" Target="xl/workbook.xml"
        Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/></Relationships>"#;
    const LINKS: &str = r#"<Relationships><Relationship Id="a" Target="worksheets/a.xml"
        Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/></Relationships>"#;
    const BOOK: &str = r#"<workbook><sheets><sheet name="Games" r:id="a"/></sheets></workbook>"#;
    const STYLES: &str = r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>"#;
    let part = |root: &str, sound: &'static str| if xml.starts_with(root.as_bytes()) { xml } else { sound.as_bytes() };
    zip(&[
        ("_rels/.rels", PACKAGE.as_bytes()),
        ("xl/_rels/workbook.xml.rels", LINKS.as_bytes()),
        ("xl/workbook.xml", part("<workbook", BOOK)),
        ("xl/styles.xml", part("<styleSheet", STYLES)),
        ("xl/sharedStrings.xml", part("<sst", "<sst><si><t>moves</t></si></sst>")),
        ("xl/worksheets/a.xml", part("<worksheet", "<worksheet><sheetData/></worksheet>")),
    ])
}

/// Checks that unpacking and decoding `bytes` neither panics nor hangs, and that a valid wrapping around them changes
/// none of their games.
pub fn packed(bytes: &[u8]) {
    let bare = read(bytes);
    let wrapped = read(&wrap(bytes, bytes.len()).expect("writing to memory cannot fail"));
    // The added wrapping may exceed a limit on unpacking, so the games are compared only if both can be read.
    if !bare.is_unreadable && !wrapped.is_unreadable {
        assert_eq!(wrapped, bare, "in wrapping {}", bytes.len() % 7);
    }
    if !bare.is_unreadable && bytes.starts_with(b"[") && !bytes.contains(&0) {
        assert!(!wrapped.is_unreadable, "plain text in wrapping {}", bytes.len() % 7);
    }
    if bytes.starts_with(b"<") {
        read(&workbook(bytes).expect("writing to memory cannot fail"));
    }
}
