//! `pgnkit tree --against`

use std::fs;

use serde_json::json;

use super::{folder, run_in};

const REPERTOIRE: &[u8] = b"1. d4 Nf6 (1... d5 2. c4 (2. Bf4)) 2. c4 e6 3. Nc3 *";

const GAMES: &str = r#"[White "Alpha"][Black "Beta"] 1. d4 d5 2. Nf3 Nf6 1-0
[White "Gamma"][Black "Delta"] 1. d4 f5 0-1
1. c4 e6 2. d4 Nf6 3. Nc3 Bb4 *
1. d4 Nf6 *
[FEN "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"] 1. Ra7 *
"#;

#[test]
fn each_game_is_told_where_it_left_and_who_left() {
    let folder = folder(&[("mine.pgn", REPERTOIRE), ("in.pgn", GAMES.as_bytes())]);
    assert_eq!(
        run_in(folder.path(), "tree in.pgn --against mine.pgn", "").out,
        "in.pgn, game 1, Alpha – Beta: White left the repertoire with 2. Nf3; it has c4, Bf4\n\
         in.pgn, game 2, Gamma – Delta: Black left the repertoire with 1... f5; it has Nf6, d5\n\
         in.pgn, game 3, ? – ?: the repertoire ends before 3... Bb4 (by another move order from ply 1)\n\
         in.pgn, game 4, ? – ?: the game ended within the repertoire\n\
         in.pgn, game 5, ? – ?: the game was never in the repertoire\n\
         Left by White: 1. Left by Black: 1. Followed to its end: 1. Ended within it: 1. Never in it: 1.\n"
    );
    assert_eq!(
        run_in(folder.path(), "tree in.pgn --against mine.pgn --format json --black Beta", "").json(),
        json!({"games": [{"file": "in.pgn", "game": 1, "white": "Alpha", "black": "Beta", "status": "deviation",
            "ply": 3, "left_by": "white", "player": "Alpha", "san": "Nf3", "uci": "g1f3", "expected": ["c4", "Bf4"],
            "fen": "rnbqkbnr/ppp1pppp/8/3p4/3P4/8/PPP1PPPP/RNBQKBNR w KQkq - 0 2", "detour_ply": null}]})
    );
}

#[test]
fn a_game_that_breaks_within_the_repertoire_has_not_ended_there() {
    let folder = folder(&[("mine.pgn", REPERTOIRE)]);
    let games = "1. d4 d5 2. Ke3 *\n\n[Variant \"Atomic\"] 1. d4 *\n\n1. d4 f5 2. Ke3 *\n\n1. d4 (1. e5) *";
    let games = run_in(folder.path(), "tree --format json --against mine.pgn", games).json();
    let statuses = Vec::from_iter(games["games"].as_array().unwrap().iter().map(|game| &game["status"]));
    assert_eq!(statuses, ["unreadable", "unreadable", "deviation", "game-ended"]);
}

#[test]
fn a_book_or_a_part_of_the_repertoire_can_be_compared_with() {
    let folder = folder(&[("mine.pgn", REPERTOIRE)]);
    run_in(folder.path(), "tree mine.pgn --variations -o mine.bin", "");
    let places = |flags: &str| {
        let games = run_in(folder.path(), &format!("tree --format json --against {flags}"), GAMES).json();
        let place = |game: &serde_json::Value| format!("{} {}", game["status"].as_str().unwrap(), game["ply"]);
        games["games"].as_array().unwrap().iter().map(place).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(places("mine.bin"), "deviation 3, deviation 2, repertoire-ended 6, game-ended null, never-in null");
    assert_eq!(
        places("mine.pgn --moves d4 --plies 1"),
        "repertoire-ended 3, deviation 2, never-in null, game-ended null, never-in null"
    );
}

#[test]
fn the_repertoire_is_protected_and_its_faults_are_told() {
    let folder = folder(&[("mine.txt", REPERTOIRE), ("empty.pgn", b"*"), ("broken.pgn", b"1. d4 d5 2. Ke3 *")]);
    for (flags, exit, cause) in [
        ("mine.txt -o mine.txt", 2, "is also the input mine.txt"),
        ("missing.pgn", 2, "cannot read missing.pgn"),
        ("empty.pgn", 2, "empty.pgn has no moves"),
        ("mine.txt --format html", 2, "only text or json"),
        ("broken.pgn", 1, "broken.pgn:1"),
    ] {
        let run = run_in(folder.path(), &format!("tree --against {flags}"), GAMES);
        assert!(run.exit == exit && run.err.contains(cause), "{flags}: {}", run.err);
    }
    assert_eq!(fs::read(folder.path().join("mine.txt")).unwrap(), REPERTOIRE);
}
