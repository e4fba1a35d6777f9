//! Runs the rows of `docs/pgn-extract.md` against pgn-extract itself, and checks what each says of the two outputs.

use std::{fs, path::Path, process::Command};

use pgnkit::{Game, Options, Position, read_games};

use super::{folder, installed, run_line_in, shell_words};
use crate::support::{san, shared};

/// Games with what the samples may lack: a set-up position, nested variations and an underpromotion.
const OWN_GAMES: &str = r#"
[Event "Notes"][White "Alpha"][Black "Beta"][Result "1-0"]

1. e4 $1 {A comment} c5 (1... e5 2. Nf3 (2. f4 exf4) 2... Nc6) 2. Nf3 d6 (2... Nc6 $2 3. d4) 3. d4 1-0

[Event "Study"][White "Alpha"][Black "Beta"][Result "*"][SetUp "1"][FEN "7k/P7/8/8/8/8/1r6/7K w - - 0 1"]

1. a8=R+ Kg7 2. Ra7+ *
"#;

struct Row<'a> {
    flags: &'a str,
    /// The text of the file that the flags call `FILE`.
    file: &'a str,
    command: &'a str,
    claim: &'a str,
}

fn rows() -> Vec<Row<'static>> {
    let row = |line: &'static str| {
        let [_, theirs, ours, claim, _] = Vec::from_iter(line.split('|').map(str::trim))[..] else { return None };
        let mut codes = theirs.split('`').skip(1).step_by(2);
        let (flags, file) = (codes.next()?, codes.next().unwrap_or_default());
        let command = ours.trim_matches('`').strip_prefix("pgnkit ")?;
        ["Same", "More games"].iter().any(|it| claim.starts_with(it)).then_some(Row { flags, file, command, claim })
    };
    include_str!("../../../docs/pgn-extract.md").lines().filter_map(row).collect()
}

fn each_game(pgn: &str, describe: impl Fn(&Game) -> String) -> Vec<String> {
    read_games(pgn, &Options::default()).iter().map(describe).collect()
}

fn games(pgn: &str) -> Vec<String> {
    each_game(pgn, |game| format!("{:?} {:?} {}", game.tag("White"), game.tag("Black"), san(game)))
}

/// The moves as they are spelled, without the differences in promotions and en passant that the rows tell of.
fn move_words(pgn: &str) -> Vec<String> {
    let movetext = String::from_iter(
        pgn.lines().filter(|line| !line.starts_with('[') || line.starts_with("[%")).flat_map(|it| [it, " "]),
    );
    let without_comments = String::from_iter(movetext.split(['{', '}']).step_by(2));
    let words = without_comments.split([' ', '(', ')']).filter(|word| word.starts_with(char::is_alphabetic));
    let up_to_square =
        |word: &str| word[..word.rfind(|c: char| c.is_ascii_digit() || c == 'O').map_or(0, |at| at + 1)].to_owned();
    words.map(up_to_square).collect()
}

fn boards<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    lines.filter(|line| line.contains('/')).map(|line| Vec::from_iter(line.split(' ').take(3)).join(" ")).collect()
}

/// What the claim of a row compares, of pgn-extract's output and of ours.
fn compared(claim: &str, theirs: &str, ours: &str) -> [Vec<String>; 2] {
    let both = |describe: &dyn Fn(&str) -> Vec<String>| [describe(theirs), describe(ours)];
    match claim {
        _ if claim.starts_with("Same PGN") => {
            both(&|pgn| each_game(pgn, |game| game.to_pgn().split_whitespace().collect()))
        }
        _ if claim.starts_with("Same moves") => both(&move_words),
        _ if claim.starts_with("Same positions") => {
            let games = theirs.split("\n\n").map(str::trim);
            let but_starts = games.flat_map(|game| game.lines().skip(usize::from(game.contains('\n'))));
            [boards(but_starts), boards(ours.lines())]
        }
        _ if claim.starts_with("Same last positions") => {
            let joined = theirs.replace('\n', " ");
            let fens = joined.split("{ \"").skip(1).filter_map(|rest| rest.split_once('"')).map(|(fen, _)| fen);
            let start = Position::default().fen();
            [boards(fens.filter(|fen| *fen != start)), boards(ours.lines().filter(|fen| *fen != start))]
        }
        _ if claim.contains("in another order") => both(&games).map(|mut games| {
            games.sort();
            games
        }),
        _ => both(&games),
    }
}

/// What is wrong with each row on this input, and for each row whether it has chosen anything.
fn check(pgn_extract: &Path, input: &[u8]) -> (Vec<String>, Vec<bool>) {
    let folder = folder(&[("in.pgn", input)]);
    let (mut faults, mut has_output) = (Vec::new(), Vec::new());
    for Row { flags, file, command, claim } in rows() {
        fs::write(folder.path().join("FILE"), format!("{file}\n")).unwrap();
        let mut program = Command::new(pgn_extract);
        let theirs =
            program.current_dir(&folder).arg("--quiet").args(shell_words(flags)).arg("in.pgn").output().unwrap();
        let ours = run_line_in(folder.path(), &format!("{command} in.pgn"), "");
        let [theirs, ours] = compared(claim, &String::from_utf8_lossy(&theirs.stdout), &ours.out);
        let holds = match claim {
            _ if claim.starts_with("More") => theirs.iter().all(|game| ours.contains(game)),
            _ => theirs == ours,
        };
        if !holds {
            let first = theirs.iter().zip(&ours).find(|(theirs, ours)| theirs != ours);
            faults.push(format!("{flags}: {} against {}, first {first:?}", theirs.len(), ours.len()));
        }
        has_output.push(!theirs.is_empty() || claim.contains("none"));
    }
    (faults, has_output)
}

#[test]
fn every_row_holds_on_our_own_games() {
    let Some(pgn_extract) = installed("pgn-extract") else { return };
    let (faults, has_output) = check(&pgn_extract, OWN_GAMES.as_bytes());
    assert!(faults.is_empty() && has_output.len() > 40, "{}", faults.join("\n"));
}

#[test]
fn every_row_holds_on_the_samples() {
    let (Some(pgn_extract), Some(samples)) = (installed("pgn-extract"), shared("games")) else { return };
    let [lichess, twic] = ["lichess.pgn", "twic.pgn"].map(|name| fs::read(samples.join(name)).unwrap());
    let (faults, has_output) = check(&pgn_extract, &[&lichess, &twic, OWN_GAMES.as_bytes()].join(&b'\n'));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    let idle = rows().into_iter().zip(has_output).filter(|(_, has_output)| !has_output);
    assert_eq!(Vec::from_iter(idle.map(|(row, _)| row.flags)), [""; 0]);
}
