//! Compressed files and archives of every format: whole, truncated and damaged, and those that must be refused.

use std::io::{Cursor, Write};

use zip::{CompressionMethod, write::SimpleFileOptions};

use super::{
    Run, folder,
    inputs::{bzip2, gzip, zip, zstd},
    run, run_in,
};

/// What the files in `testdata/fuzz/packed` hold.
const GAMES: &str = "[White \"Alpha\"]\n\n1. e4 e5 *\n\n[White \"Beta\"]\n\n1. d4 d5 *\n";

pub fn seed(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/testdata/fuzz/packed/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn xz(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn lz4(bytes: &[u8]) -> Vec<u8> {
    let info = lz4_flex::frame::FrameInfo::new().block_size(lz4_flex::frame::BlockSize::Max64KB);
    let mut encoder = lz4_flex::frame::FrameEncoder::with_frame_info(info, Vec::new());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn tar(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, name, *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

/// A zip written as a stream, so that each member's size comes after its data, in a data descriptor.
fn streamed_zip(options: SimpleFileOptions, members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new_stream(Vec::new());
    for (name, bytes) in members {
        zip.start_file(*name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn replace(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut changed = bytes.to_vec();
    memchr::memmem::find_iter(bytes, old).for_each(|at| changed[at..at + new.len()].copy_from_slice(new));
    changed
}

/// Runs `command` on the file when it is named, when it is found in a folder, and on standard input.
pub fn three_ways(command: &str, name: &str, bytes: &[u8]) -> [Run; 3] {
    let folder = folder(&[(&format!("d/{name}"), bytes)]);
    let on = |input: &str| run_in(folder.path(), &format!("{command} {input}"), "");
    [on(&format!("d/{name}")), on("d"), run(command, bytes)]
}

pub fn assert_unreadable(run: &Run, words: &str) {
    assert!(run.exit == 2 && run.err.contains("cannot read") && run.err.contains(words), "{words}: {}", run.err);
    assert!(!run.out.contains("truncated") && !run.out.contains("no-games"), "{words}: {}", run.out);
}

/// Checks that the run reports a truncated input. A cut just after a tag's `[` also leaves stray text.
fn assert_truncated(run: &Run) {
    let mut codes = run.codes();
    codes.retain(|code| code != "truncated" && code != "stray-text");
    assert!(run.exit == 1 && codes.is_empty() && run.out.contains("truncated"), "{codes:?} {}", run.err);
}

fn valid_games(run: &Run) -> u64 {
    run.json_lines().pop().unwrap()["valid"].as_u64().unwrap()
}

fn many_games(count: u64) -> String {
    (0..count).map(|number| format!("[Event \"{}\"]\n\n1. e4 e5 *\n\n", number.pow(3) % 1_000_003)).collect()
}

#[test]
fn every_wrapping_is_read_named_found_or_piped() {
    let games = GAMES.as_bytes();
    let long_name = format!("{}.pgn", "long".repeat(40));
    let archive = tar(&[("notes.txt", b"Hello"), (&long_name, games), ("._a.pgn", b"\0\x05")]);
    let skippable = b"\x50\x2a\x4d\x18\x02\0\0\0ab".to_vec();
    let mut cases = vec![
        ("a.pgn.xz", seed("xz"), 1),
        ("a.xz", [seed("xz"), vec![0; 8], seed("xz")].concat(), 2),
        ("a.pgn.lzma", seed("lzma"), 1),
        ("a.pgn.lz4", seed("lz4"), 1),
        ("a.lz4", [skippable.clone(), seed("lz4"), seed("lz4-legacy").repeat(2), skippable, lz4(games)].concat(), 4),
        ("a.gz", [gzip(games), vec![0; 700], gzip(games), vec![0; 100_000]].concat(), 2),
        ("a.bz2", [bzip2(games), vec![0; 3]].concat(), 1),
        ("a.tar", [seed("tar"), seed("tar-v7")].concat(), 2),
        ("a.tar", seed("tar-v7"), 1),
        ("a.tgz", seed("tgz"), 1),
        ("a.tar.xz", xz(&archive), 1),
        ("a.TAR.ZST", zstd(&archive), 1),
        ("a.tbz2", bzip2(tar(&[("a.zip", &seed("zip"))])), 1),
        ("a.zip", seed("zip-lzma"), 1),
        ("a.zip", replace(&zip(&[("a.pgn", games), ("b.pgn", games)]), b"b.pgn", b"a.pgn"), 2),
        ("a.zip", [b"PK\x07\x08".to_vec(), seed("zip")].concat(), 1),
        ("a.zip", [b"PK00".to_vec(), seed("zip")].concat(), 1),
    ];
    if cfg!(feature = "sevenz") {
        cases.extend([("a.7z", seed("7z"), 1), ("a.7z", seed("7z-ppmd"), 1), ("a.7z.gz", gzip(seed("7z")), 1)]);
    }
    for (name, bytes, copies) in cases {
        for run in three_ways("convert --format csv --columns white", name, &bytes) {
            assert_eq!(run.exit, 0, "{name}: {}", run.err);
            assert_eq!(run.column("white"), ["Alpha", "Beta"].repeat(copies), "{name}");
        }
    }
}

#[test]
fn a_members_name_is_read_as_cp437_unless_it_is_utf_8() {
    let archive = zip(&[("M_ller.pgn", b"1. e4 *"), ("Peña.pgn", b"1. d4 *")]);
    let run = run("convert --format csv --columns file --raw-cells", replace(&archive, b"M_ller", b"M\x81ller"));
    assert_eq!(run.column("file"), ["-/Müller.pgn", "-/Peña.pgn"]);
}

#[test]
fn a_cut_gives_every_whole_game_before_it_and_then_truncated() {
    let text = many_games(20_000);
    let members = [("a.pgn", &text.as_bytes()[..text.find("[Event \"8\"").unwrap()]), ("b.pgn", text.as_bytes())];
    let options = SimpleFileOptions::default();
    let own = folder(&[]);
    assert_eq!(run_in(own.path(), "convert -o x.zip", &text).exit, 0);
    for (name, packed) in [
        ("a.xz", xz(text.as_bytes())),
        ("a.lz4", lz4(text.as_bytes())),
        ("a.tar", tar(&members)),
        ("a.tgz", gzip(tar(&members))),
        ("own.zip", std::fs::read(own.path().join("x.zip")).unwrap()),
        ("deflated.zip", streamed_zip(options, &members)),
        ("large.zip", streamed_zip(options.large_file(true), &members)),
        ("stored.zip", streamed_zip(options.compression_method(CompressionMethod::Stored), &members)),
        ("xz.zip", streamed_zip(options.compression_method(CompressionMethod::Xz), &members)),
        ("a.zip.gz", gzip(zip(&members))),
    ] {
        for run in three_ways("validate --format jsonl", name, &packed[..packed.len() * 3 / 4]) {
            assert_truncated(&run);
            assert!((12_000..16_000).contains(&valid_games(&run)), "{name}: {}", run.out);
        }
    }
}

#[test]
fn a_cut_is_noticed_wherever_it_falls() {
    let streamed = streamed_zip(SimpleFileOptions::default(), &[("a.pgn", GAMES.as_bytes()), ("b.pgn", b"1. c4 *")]);
    let seeds = ["xz", "lzma", "lz4", "lz4-legacy", "tgz", "zip-lzma"].map(seed);
    for packed in seeds.into_iter().chain([streamed, seed("tar")[..1536].to_vec()]) {
        // A tar is recognised only once it has 263 bytes, and `.lzma` reads whole without its last byte.
        let shortest = if packed.len() > 512 { 263 } else { 6 };
        let files: Vec<_> =
            (shortest..packed.len() - 1).map(|length| (format!("{length}.gz"), &packed[..length])).collect();
        let folder = folder(&files.iter().map(|(name, bytes)| (name.as_str(), *bytes)).collect::<Vec<_>>());
        let run = run_in(folder.path(), "validate . --format jsonl", "");
        assert_truncated(&run);
        let reports = run.json_lines().into_iter().filter(|line| line["code"] == "truncated");
        let cuts: Vec<String> = reports.map(|line| line["file"].as_str().unwrap().to_owned()).collect();
        for (name, _) in files {
            assert!(cuts.iter().any(|file| file.starts_with(&format!("./{name}"))), "{name} of {:?}", &packed[..4]);
        }
    }
}

#[test]
fn a_zip_that_has_lost_only_its_list_gives_all_its_games() {
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let whole = streamed_zip(stored, &[("a.pgn", GAMES.as_bytes()), ("inner.zip", &seed("zip"))]);
    let list = memchr::memmem::rfind(&whole, b"PK\x07\x08").unwrap() + 16;
    for length in [list - 16, list - 5, list, list + 20, whole.len() - 1] {
        let run = run("validate --format jsonl", &whole[..length]);
        assert!(
            valid_games(&run) == 4 && run.codes().iter().all(|it| it == "truncated") && run.exit == 1,
            "{}",
            run.out
        );
    }
}

#[test]
fn a_zips_member_is_judged_by_its_checksum_and_not_by_its_listed_size() {
    // Where these fields lie in a member's entry in the list.
    let (checksum, unpacked_size) = (16, 24);
    for method in [CompressionMethod::Stored, CompressionMethod::Deflated] {
        let sound =
            streamed_zip(SimpleFileOptions::default().compression_method(method), &[("a.pgn", GAMES.as_bytes())]);
        let entry = memchr::memmem::rfind(&sound, b"PK\x01\x02").unwrap();
        for (field, expected) in [(unpacked_size, vec![]), (checksum, vec!["truncated".to_owned()])] {
            let mut zip = sound.clone();
            zip[entry + field] = 1;
            for run in three_ways("validate --format jsonl", "a.zip", &zip) {
                assert_eq!(run.codes(), expected, "{method}: {}", run.out);
                assert!(field == checksum || valid_games(&run) == 2, "{method}: {}", run.out);
            }
        }
    }
}

#[test]
fn damage_is_reported_even_where_no_game_shows() {
    let notes = "Dear all, there are no games this week.\n".repeat(9000);
    let wrong_checksum = |mut packed: Vec<u8>| {
        *packed.iter_mut().nth_back(5).unwrap() ^= 1;
        packed
    };
    for (name, bytes, code) in [
        ("a.gz", gzip(GAMES)[..12].to_vec(), "truncated"),
        ("a.txt.gz", wrong_checksum(gzip(&notes)), "truncated"),
        ("a.tgz", wrong_checksum(seed("tgz")), "truncated"),
        ("a.zip", b"<html>404</html>".to_vec(), "no-games"),
    ] {
        let [_, found, _] = three_ways("validate --format jsonl", name, &bytes);
        assert_eq!((found.exit, found.codes()), (1, vec![code.to_owned()]), "{name}");
    }
    let folder = folder(&[("a.pgn", GAMES.as_bytes()), ("b.gz", &gzip(&notes)), ("~$c.xlsx", b"\x05Alpha\0")]);
    assert_eq!(run_in(folder.path(), "validate .", "").exit, 0);
}

/// A zstd frame of one raw byte that asks for a window of 2 to the power of `log` bytes.
fn zstd_with_window(log: u8) -> Vec<u8> {
    vec![0x28, 0xb5, 0x2f, 0xfd, 0, (log - 10) << 3, 9, 0, 0, b'\n']
}

#[test]
fn what_cannot_be_unpacked_is_an_unreadable_input() {
    let mut shrunk = seed("zip");
    let list = memchr::memmem::find(&shrunk, b"PK\x01\x02").unwrap();
    shrunk[8] = 1;
    shrunk[list + 10] = 1;
    let if_read = |words| if cfg!(feature = "sevenz") { words } else { "`sevenz`" };
    let rar = b"Rar!\x1a\x07\x01\0[Event \"a\"]\n1. e4 *".to_vec();
    for (name, bytes, words) in [
        ("a.rar", rar.clone(), "RAR"),
        ("a.zip", zip(&[("a.rar", &rar)]), "RAR"),
        ("a.pgn.Z", b"\x1f\x9d\x90[\x8a".to_vec(), "compress"),
        ("a.pgn.lz", b"LZIP\x01\x0c\0".to_vec(), "lzip"),
        ("a.zip", seed("zip-encrypted"), "encrypted"),
        ("a.zip", seed("zip-aes"), "encrypted"),
        ("a.xz", seed("xz-with-two-filters"), "not supported"),
        ("a.zip", shrunk, "not supported"),
        ("a.7z", seed("7z-encrypted"), if_read("encrypted")),
        ("a.7z", seed("7z-encrypted-names"), if_read("encrypted")),
        ("a.7z", seed("7z")[..80].to_vec(), if_read("cut off")),
        ("a.zst", zstd_with_window(33), "window"),
        ("a.zst", [zstd(format!("{GAMES}\n[Event \"Cl")), zstd_with_window(33)].concat(), "window"),
        ("a.lzma", [&b"\x5d\0\0\0\xf0"[..], &seed("lzma")[5..]].concat(), "window"),
        ("a.gz", (0..7).fold(GAMES.into(), |bytes: Vec<u8>, _| gzip(bytes)), "limit of 6"),
    ] {
        three_ways("validate --format jsonl", name, &bytes).iter().for_each(|run| assert_unreadable(run, words));
    }
    // These two formats are recognised only by their file names.
    for (name, bytes, words) in
        [("a.pgn.br", &b"\x0b\x03\x801. e4 *\x03"[..], "Brotli"), ("a.gz", &gzip(GAMES)[1..], "damaged")]
    {
        three_ways("validate --format jsonl", name, bytes)[..2].iter().for_each(|run| assert_unreadable(run, words));
    }
    assert_eq!(run("validate", (0..6).fold(GAMES.into(), |bytes: Vec<u8>, _| gzip(bytes))).exit, 0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_window_that_the_system_has_no_memory_for_is_an_unreadable_input() {
    for (bytes, games) in [(zstd_with_window(31), 0), ([zstd(GAMES), zstd_with_window(31)].concat(), 2)] {
        let folder = folder(&[("a.zst", &bytes)]);
        let script = "ulimit -v 1000000; exec \"$0\" convert a.zst --jobs 1";
        let mut shell = std::process::Command::new("sh");
        let output = shell.current_dir(&folder).args(["-c", script]).arg(super::program()).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        let run = Run { exit: output.status.code().unwrap(), out, err };
        assert_unreadable(&run, "memory");
        assert_eq!(run.out.matches("[White ").count(), games);
    }
}

#[test]
fn bombs_are_refused() {
    let mut overlapping = zip::ZipWriter::new(Cursor::new(Vec::new()));
    overlapping.start_file("a.pgn", SimpleFileOptions::default()).unwrap();
    overlapping.write_all(GAMES.as_bytes()).unwrap();
    overlapping.shallow_copy_file("a.pgn", "b.pgn").unwrap();
    assert_unreadable(&run("validate", overlapping.finish().unwrap().into_inner()), "overlap");

    // The member holds no games, so that it is only unpacked and not read too.
    let with_zeros = |mebibytes: usize| {
        let mut header = tar::Header::new_gnu();
        header.set_path("zeros").unwrap();
        header.set_size((mebibytes as u64) << 20);
        header.set_cksum();
        [zstd(header.as_bytes()), zstd(vec![0; 64 << 10]).repeat(16 * mebibytes), zstd(seed("tar"))].concat()
    };
    assert_unreadable(&run("validate", zstd(with_zeros(4000))), "bomb");
    // With one layer of zstd the compression ratio is about 3,000 to 1, which is allowed at any size.
    assert_eq!(valid_games(&run("validate --format jsonl", with_zeros(300))), 2);
}
