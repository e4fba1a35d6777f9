//! The `pgnkit` program, run as users run it.

mod against;
mod annotate;
mod archives;
mod book;
mod byte_shards;
mod cases;
mod comment_data;
mod conversation;
mod convert;
mod dedupe;
mod docs;
mod editing;
mod encodings;
mod engine;
mod engine_match;
#[cfg(target_os = "linux")]
mod faults;
mod filter;
mod findings;
#[cfg(unix)]
mod in_place;
mod inputs;
mod names;
mod output;
#[cfg(unix)]
mod outside_engine;
mod packings;
mod pages;
mod parallel;
#[cfg(feature = "parquet")]
mod parquet_input;
mod pgn_extract;
mod pipes;
mod play;
mod puzzles;
mod reasons;
mod records;
mod released;
mod repair;
mod search;
mod shared_data;
mod show;
mod standings;
mod stats;
mod tables;
mod tree;
mod uci;
mod validate;
#[cfg(feature = "xlsx")]
mod workbooks;

use std::{collections::HashMap, path::Path};

use serde_json::Value;

pub struct Run {
    pub exit: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn json_lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }

    pub fn csv(&self) -> Vec<HashMap<String, String>> {
        csv::Reader::from_reader(self.out.as_bytes()).deserialize().map(Result::unwrap).collect()
    }

    /// One column of CSV output.
    pub fn column(&self, name: &str) -> Vec<String> {
        self.csv().iter().map(|row| row[name].clone()).collect()
    }

    /// The code of each finding in the output of `validate --format jsonl`.
    pub fn codes(&self) -> Vec<String> {
        self.json_lines().iter().filter_map(|line| Some(line["code"].as_str()?.to_owned())).collect()
    }
}

/// The program under test. `PGNKIT` names an installed one in place of this build.
pub fn program() -> std::ffi::OsString {
    std::env::var_os("PGNKIT").unwrap_or(env!("CARGO_BIN_EXE_pgnkit").into())
}

/// Runs the program in `folder`, with `command` split at spaces as its arguments. To put spaces in an argument, start
/// it with `=` and write `_` for each: `=a_b` is `a b`.
pub fn run_in(folder: &Path, command: &str, input: impl AsRef<[u8]>) -> Run {
    let words =
        command.split(' ').map(|word| word.strip_prefix('=').map_or(word.to_owned(), |word| word.replace('_', " ")));
    run_words(folder, words, input)
}

/// The words of a line as a shell would split it, with single and double quotes.
pub fn shell_words(line: &str) -> Vec<String> {
    let (mut words, mut word, mut open_quote) = (Vec::new(), None::<String>, None);
    for c in line.chars() {
        match (open_quote, c) {
            (None, ' ') => words.extend(word.take()),
            (None, '"' | '\'') => (open_quote, word) = (Some(c), Some(word.unwrap_or_default())),
            (Some(quote), c) if c == quote => open_quote = None,
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.into_iter().chain(word).collect()
}

/// Runs the program in `folder`, with arguments that are written as for a shell.
pub fn run_line_in(folder: &Path, line: &str, input: impl AsRef<[u8]>) -> Run {
    run_words(folder, shell_words(line), input)
}

pub fn run_line(line: &str, input: impl AsRef<[u8]>) -> Run {
    run_line_in(Path::new(env!("CARGO_MANIFEST_DIR")), line, input)
}

fn run_words(folder: &Path, words: impl IntoIterator<Item = String>, input: impl AsRef<[u8]>) -> Run {
    let mut program = assert_cmd::Command::new(program());
    let output = program.current_dir(folder).args(words).write_stdin(input.as_ref()).output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Run { exit: output.status.code().unwrap(), out: text(&output.stdout), err: text(&output.stderr) }
}

pub fn run(command: &str, input: impl AsRef<[u8]>) -> Run {
    run_in(Path::new(env!("CARGO_MANIFEST_DIR")), command, input)
}

pub const SAMPLE: &str = include_str!("../../../testdata/sample.pgn");

/// A temporary folder with these files in it.
pub fn folder(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

/// The path of a program that some tests need, or `None` to skip the test. CI sets `PGNKIT_NO_SKIPS`, which makes a
/// missing program a failure.
pub fn installed(program: &str) -> Option<std::path::PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path)
        .chain(["/usr/games".into()])
        .map(|folder| folder.join(program))
        .find(|path| path.exists());
    if found.is_none() {
        assert!(std::env::var_os("PGNKIT_NO_SKIPS").is_none(), "{program} is not installed");
        let _ = std::io::Write::write_all(
            &mut std::io::stderr(),
            format!("skipped: {program} is not installed\n").as_bytes(),
        );
    }
    found
}
