//! `pgnkit puzzles`: finding them, and their themes.

use super::run;

const FIND: &str = "puzzles --nodes 8000";

/// White forks king and rook after 1... b6, or with `reply` fails to.
fn fork_game(reply: &str) -> String {
    format!("[White \"Alpha\"][Black \"Beta\"][FEN \"r3k1n1/pp3ppp/8/3N4/8/8/PP3PPP/1R4K1 b\"] b6 {reply} *")
}

#[test]
fn a_mistake_with_one_answer_is_a_puzzle_in_lichesss_form() {
    let run = run(FIND, fork_game("h3"));
    assert!(run.out.starts_with("PuzzleId,FEN,Moves,Themes,file,game,ply\n"), "{}", run.out);
    let [puzzle] = &run.csv()[..] else { panic!("{}", run.out) };
    assert_eq!(
        [&puzzle["FEN"], &puzzle["Themes"], &puzzle["ply"]],
        ["r3k1n1/pp3ppp/8/3N4/8/8/PP3PPP/1R4K1 b - - 0 1", "fork", "1"]
    );
    assert!(puzzle["Moves"].starts_with("b7b6 d5c7 e8") && puzzle["Moves"].contains(" c7a8"), "{}", run.out);
}

#[test]
fn a_mistake_with_two_answers_is_none() {
    let run = run(FIND, "[FEN \"3q2k1/5ppp/8/8/8/1BN2N1P/5PP1/6K1 b\"] Qd5 *");
    assert!(run.csv().is_empty() && run.err.contains("no puzzle was found") && run.exit == 0, "{}{}", run.out, run.err);
}

#[test]
fn a_player_gets_those_that_they_missed() {
    let count = |player, reply| run(&format!("{FIND} --player {player}"), fork_game(reply)).csv().len();
    assert_eq!([count("Alpha", "h3"), count("Alpha", "Nc7+"), count("Beta", "h3")], [1, 0, 0]);
}

#[test]
fn puzzles_read_back_from_csv_and_pgn() {
    let made = run(FIND, fork_game("h3"));
    for format in ["csv", "pgn"] {
        let again = run("puzzles --retag", run(&format!("{FIND} --format {format}"), fork_game("h3")).out);
        ["PuzzleId", "FEN", "Moves", "Themes"]
            .into_iter()
            .for_each(|name| assert_eq!(again.column(name), made.column(name)));
    }
}

#[test]
fn each_theme_is_recognised() {
    for (fen, moves, themes) in [
        ("6k1/5ppp/8/8/8/8/8/R5K1 b", "Kh8 Ra8#", "backRankMate mate mateIn1"),
        ("4r2k/6pp/7N/3Q4/8/8/p7/7K b", "a1=N Qg8+ Rxg8 Nf7#", "mate mateIn2 sacrifice smotheredMate"),
        ("q7/8/8/8/1k6/8/7K/7R b", "Ka4 Ra1+ Kb3 Rxa8", "skewer"),
        ("4k3/7q/8/8/4N3/8/8/4R1K1 b", "Qh5 Nf6+ Kf7 Nxh5", "doubleCheck fork"),
        ("3q2k1/6p1/7p/8/8/3B4/8/3R2K1 b", "h5 Bc4+ Kh7 Rxd8", "discoveredAttack"),
        ("6k1/8/8/3r4/8/8/8/4R1K1 b", "Re5 Rxe5", "hangingPiece"),
        ("4k3/8/3q4/8/8/8/5K2/R2B3R b", "Qe6 Rhe1 Qxe1+ Kxe1", "pin"),
        ("6k1/8/8/2b5/8/8/PPP5/2K4R b", "Bf2 Rh2 Kg7 Rxf2", ""),
        ("6k1/8/4b3/8/8/8/PPPK4/R7 b", "Bxa2 b3 Bxb3 cxb3", "trappedPiece"),
        ("3qk3/5p2/8/7p/2B5/8/8/3Q2K1 b", "h4 Bxf7+ Kxf7 Qxd8", "deflection"),
        ("5rk1/3q2p1/8/4N3/8/8/8/K6R b", "Qd8 Rh8+ Kxh8 Ng6+", "attraction sacrifice"),
        ("6k1/6p1/5n2/3b2B1/8/8/8/3R2K1 b", "Kh7 Bxf6 gxf6 Rxd5", "capturingDefender"),
        ("8/P7/8/7k/8/8/8/K7 b", "Kh4 a8=Q", "promotion"),
    ] {
        let run = run("puzzles --retag", format!("[FEN \"{fen}\"] {moves} *"));
        let found = run.column("Themes").pop().unwrap_or_else(|| panic!("{moves}: {}", run.err));
        let has_each = themes.split_whitespace().all(|theme| found.split(' ').any(|own| own == theme));
        assert!(has_each && found.is_empty() == themes.is_empty(), "{moves}: {found}");
    }
}

#[test]
fn flags_that_would_spoil_the_puzzles_are_refused() {
    for (flags, words) in [("--level easy", "full strength"), ("--retag --nodes 5", "no engine")] {
        let run = run(&format!("puzzles {flags}"), "1. e4 *");
        assert!(run.exit == 2 && run.err.contains(words), "{}", run.err);
    }
}

#[test]
fn retagging_leaves_out_what_cannot_be_solved() {
    let run = run("puzzles --retag", "1. e4 *\n\n1. e4 e5 2. -- d5 *\n\n1. e4 e5 *");
    assert!(run.column("game") == ["3"] && run.err.contains("leaves out 2"), "{}", run.err);
}
