//! Every command with a full disk, a closed pipe, an unreadable input and Ctrl-C.

use std::{
    fs::{self, File},
    io::Write,
    os::unix::process::ExitStatusExt,
    path::Path,
    process::{Child, Command, Output, Stdio},
    time::Duration,
};

use super::{SAMPLE, folder, run_in};

const ON_GAMES: [&str; 12] = [
    "validate",
    "convert",
    "annotate",
    "suggest --nodes 10",
    "stats",
    "standings",
    "tree",
    "names",
    "puzzles --nodes 2000",
    "repair",
    "filter --sort date",
    "show",
];
const OTHERS: [&str; 6] = ["perft --depth 1", "play --save game.pgn", "uci", "completions bash", "man", "licenses"];

const HANG_UP: i32 = 1;
const TERMINATE: i32 = 15;

fn start(folder: &Path, command: &str, out: impl Into<Stdio>) -> Child {
    // Under `nohup` the program would otherwise inherit an ignored signal from the test.
    let mut program = Command::new("env");
    program.arg("--default-signal=HUP").arg(super::program());
    program.current_dir(folder).args(command.split(' '));
    program.stdin(Stdio::piped()).stdout(out).stderr(Stdio::piped()).spawn().unwrap()
}

fn each_command<O: Into<Stdio>>(out: impl Fn() -> O, check: impl Fn(&str, Output)) {
    let folder = folder(&[("in.pgn", SAMPLE.as_bytes())]);
    for command in ON_GAMES.map(|command| format!("{command} in.pgn")).into_iter().chain(OTHERS.map(str::to_owned)) {
        let mut child = start(folder.path(), &command, out());
        // Most commands do not read standard input and may have exited, so the write may fail.
        let _ = child.stdin.take().unwrap().write_all(b"isready\n");
        check(&command, child.wait_with_output().unwrap());
    }
}

#[test]
fn a_full_disk_is_a_failure_that_names_its_cause() {
    let full = || File::create("/dev/full").unwrap();
    each_command(full, |command, Output { status, stderr, .. }| {
        let said = String::from_utf8_lossy(&stderr);
        assert!(status.code() == Some(2) && said.contains("No space left"), "{command}: {said}");
    });
    let run = super::run("convert -o /dev/full", SAMPLE);
    assert!(run.exit == 2 && run.err.contains("No space left"), "{}", run.err);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let closed = || std::io::pipe().unwrap().1;
    each_command(closed, |command, Output { status, stderr, .. }| {
        assert_eq!((status.code(), String::from_utf8_lossy(&stderr)), (Some(0), "".into()), "{command}");
    });
}

#[test]
fn an_unreadable_input_is_named_and_the_others_are_read() {
    let folder = folder(&[("in.pgn", SAMPLE.as_bytes()), ("out", b"earlier")]);
    for command in ON_GAMES {
        // `/proc/self/mem` opens and then fails at the first read, even for root.
        let inputs = "missing.pgn /proc/self/mem in.pgn";
        let run = run_in(folder.path(), &format!("{command} {inputs}"), "");
        assert!(run.exit == 2 && run.err.contains("read missing.pgn") && run.err.contains("read /proc/"), "{command}");
        // Statistics with an input missing would be mistaken for complete ones.
        let alone = if matches!(command, "stats" | "standings" | "tree" | "names") {
            String::new()
        } else {
            run_in(folder.path(), &format!("{command} in.pgn"), "").out
        };
        assert_eq!(run.out, alone, "{command}");
        assert_eq!(run_in(folder.path(), &format!("{command} {inputs} -o out"), "").exit, 2);
        assert_eq!(fs::read(folder.path().join("out")).unwrap(), b"earlier", "{command}");
    }
}

fn interrupt(mut child: Child, signal: i32) {
    let input = child.stdin.take();
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().signal(), Some(signal));
    drop(input);
}

#[test]
fn an_interrupted_split_leaves_nothing_behind() {
    for signal in [HANG_UP, TERMINATE] {
        let folder = folder(&[]);
        let mut child = start(folder.path(), "filter --split-by 100 -o parts", Stdio::null());
        // This is far more than a pipe holds, so once the write returns, the program has written to its temporary
        // files.
        child.stdin.as_mut().unwrap().write_all(SAMPLE.repeat(3000).as_bytes()).unwrap();
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        interrupt(child, signal);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}

fn eventually(holds: impl Fn() -> bool) -> bool {
    (0..1000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        holds()
    })
}

#[test]
fn an_interrupted_run_ends_an_engine_that_hangs() {
    let folder = folder(&[("script", b"#!/bin/sh\necho $$ >draft; mv draft pid\nexec sleep 100\n")]);
    assert!(Command::new("install").current_dir(&folder).args(["script", "engine"]).status().unwrap().success());
    let child = start(folder.path(), "suggest --engine ./engine", Stdio::null());
    let pid = folder.path().join("pid");
    assert!(eventually(|| pid.exists()));
    interrupt(child, TERMINATE);
    let state = format!("/proc/{}/stat", fs::read_to_string(pid).unwrap().trim());
    assert!(eventually(|| fs::read_to_string(&state).ok().is_none_or(|state| state.contains(") Z "))));
}
