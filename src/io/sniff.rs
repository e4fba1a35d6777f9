//! What an input is, going by its first bytes.

use std::io::Read;

use super::{decode, inputs};

/// The length of a tar header, which is the longest start that is needed to tell a format.
pub const TAR_BLOCK: usize = 512;

/// A wrapping that is taken off before the games are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapping {
    Compression(Compression),
    Zip,
    SevenZip,
    Tar,
    Parquet,
}

/// A wrapping around a single file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Zstd,
    Gzip,
    Bzip2,
    Xz,
    Lzma,
    Lz4,
}

/// The first bytes, as far as they can be read.
pub fn read_start(bytes: &mut dyn Read) -> Vec<u8> {
    let mut start = Vec::with_capacity(TAR_BLOCK);
    let _ = bytes.take(TAR_BLOCK as u64).read_to_end(&mut start);
    start
}

pub fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
}

pub fn wrapping(start: &[u8], name: &str) -> Option<Wrapping> {
    let compression = match start {
        // A tar starts with a file's name, which may look like any of the others.
        _ if has_tar_checksum(start) => return Some(Wrapping::Tar),
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => return Some(Wrapping::Zip),
        // A zip that was meant to be split starts with a marker.
        [b'P', b'K', 7, 8, b'P', b'K', ..] | [b'P', b'K', b'0', b'0', b'P', b'K', 3, 4, ..] => {
            return Some(Wrapping::Zip);
        }
        [b'P', b'A', b'R', b'1' | b'E', 0..=0x1f, ..] if start.iter().any(|&byte| is_control(byte)) => {
            return Some(Wrapping::Parquet);
        }
        [b'7', b'z', 0xbc, 0xaf, ..] => return Some(Wrapping::SevenZip),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => Compression::Zstd,
        // A skippable frame, which `pzstd` writes first. lz4 has the same ones, so the next frame decides.
        [0x50..=0x5f, 0x2a, 0x4d, 0x18, rest @ ..] => {
            let next =
                rest.split_first_chunk().and_then(|(length, rest)| rest.get(u32::from_le_bytes(*length) as usize..));
            return next.and_then(|next| wrapping(next, name)).or(Some(Wrapping::Compression(Compression::Zstd)));
        }
        [0x1f, 0x8b, ..] => Compression::Gzip,
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Compression::Bzip2,
        [0xfd, b'7', b'z', b'X', b'Z', ..] => Compression::Xz,
        [0x04, 0x22, 0x4d, 0x18, ..] | [0x02, 0x21, 0x4c, 0x18, ..] => Compression::Lz4,
        // `.lzma` has no magic number, but it starts with settings that are hardly ever changed.
        [0x5d, 0, 0, ..] => Compression::Lzma,
        [..225, 0, ..] if has_extension(name, "lzma") => Compression::Lzma,
        _ => {
            return matches!(start.get(257..263), Some(b"ustar\0" | b"ustar ") if start[..257].contains(&0))
                .then_some(Wrapping::Tar);
        }
    };
    Some(Wrapping::Compression(compression))
}

/// The oldest tars have no magic number, but every header states the sum of its bytes, in octal.
fn has_tar_checksum(start: &[u8]) -> bool {
    const FIELD: std::ops::Range<usize> = 148..156;
    let Some(header) = start.get(..TAR_BLOCK).filter(|header| header.contains(&0)) else { return false };
    let stated = str::from_utf8(&header[FIELD]).map(|digits| u32::from_str_radix(digits.trim_matches([' ', '\0']), 8));
    let sum =
        header.iter().enumerate().map(|(at, &byte)| u32::from(if FIELD.contains(&at) { b' ' } else { byte })).sum();
    stated == Ok(Ok(sum))
}

/// Why an input that has no known wrapping cannot be read, if it is packed all the same.
pub fn unsupported_packing(start: &[u8], name: &str) -> Option<&'static str> {
    let is_binary = || start.iter().any(|&byte| is_control(byte)) && decode::utf_16(start).is_none();
    let is_utf_8 = || str::from_utf8(start).err().is_none_or(|error| error.error_len().is_none());
    Some(match start {
        [b'R', b'a', b'r', b'!', ..] => "it is a RAR archive; unpack it first",
        [0x1f, 0x9d, ..] => "it is compressed with compress (.Z); unpack it first, as with gzip -dc FILE | pgnkit",
        [b'L', b'Z', b'I', b'P', 0 | 1, ..] => "it is compressed with lzip; unpack it first",
        [0x89, b'L', b'Z', b'O', ..] => "it is compressed with lzop; unpack it first",
        [0xff, 6, 0, 0, b's', b'N', ..] => "it is compressed with Snappy; unpack it first",
        [b'M', b'S', b'C', b'F', 0, ..] => "it is a cabinet archive; unpack it first",
        [0x60, 0xea, ..] if is_binary() => "it is an ARJ archive; unpack it first",
        [_, _, b'-', b'l', b'h', _, b'-', ..] if is_binary() => "it is an LHA archive; unpack it first",
        // Brotli has no magic number.
        _ if has_extension(name, "br") && (is_binary() || !is_utf_8()) => {
            "it is compressed with Brotli; unpack it first"
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] if inputs::is_packed(name) => {
            "it is an encrypted or an old Excel workbook; save it as .xlsx without a password, or as CSV"
        }
        _ if inputs::is_packed(name) && is_binary() && foreign_kind(start, name).is_none() => {
            "it does not start as its extension says, so it is damaged or only a part of a split archive"
        }
        _ => return None,
    })
}

/// What the input is, if it is of a known kind that cannot be read.
pub fn foreign_kind(start: &[u8], name: &str) -> Option<&'static str> {
    let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
    let is_binary = start.iter().take(64).any(|&byte| byte == 0);
    Some(match start {
        [0x89, b'P', b'N', b'G', ..] => "it is a PNG image",
        [0xff, 0xd8, 0xff, ..] => "it is a JPEG image",
        [b'G', b'I', b'F', b'8', ..] => "it is a GIF image",
        [b'%', b'P', b'D', b'F', b'-', ..] => "it is a PDF document",
        [b'{', b'\\', b'r', b't', b'f', ..] => "it is an RTF document; save it as plain text",
        [0xd0, 0xcf, 0x11, 0xe0, ..] => "it is a Word or Excel document; save it as plain text, CSV or .xlsx",
        [b'S', b'c', b'i', b'd', b'.', b's', b'i', ..] => "it is a Scid database; export it from Scid as PGN",
        _ if is_binary && matches!(extension.as_deref(), Some("cbh" | "cbg" | "cbv" | "cbf" | "2cbh")) => {
            "it is a ChessBase database; export it from ChessBase as PGN"
        }
        _ => return None,
    })
}

/// Whether `text` has too many control codes to be text in any encoding.
pub fn is_binary(text: &str) -> bool {
    text.bytes().filter(|&byte| is_control(byte)).count() * 32 > text.len()
}

fn is_control(byte: u8) -> bool {
    byte < b' ' && !matches!(byte, b'\t'..=b'\r' | 0x1a | 0x1b)
}

/// What text that turns out to hold no game looks like.
pub fn describe(head: &str) -> &'static str {
    let start =
        head[..head.floor_char_boundary(1024)].trim_start_matches(crate::notation::is_space).to_ascii_lowercase();
    if start.contains("<html") || start.starts_with("<!doctype html") {
        "it looks like an HTML page, such as a server sends when a download fails"
    } else if start.starts_with('<') {
        "it looks like XML or HTML"
    } else if start.starts_with("version https://git-lfs") {
        "it is a Git LFS pointer; fetch the file with git lfs pull"
    } else if head.chars().all(crate::notation::is_space) {
        EMPTY
    } else {
        "it is text, but has no tags, moves or positions"
    }
}

pub const EMPTY: &str = "it is empty";
