//! Polyglot books: written by `tree`, and used by `suggest`, `annotate`, `uci` and `play`.

use std::fs;

use tempfile::TempDir;

use super::{SAMPLE, folder, run_in};

/// Moves that no engine would choose.
const ODD_GAMES: &str = "1. h4 a5 2. Rh3 *\n1. h4 a5 *\n1. h4 h5 *\n1. f3 e5 2. g4 Qh4# 0-1\n";

/// A folder with the book of `games` as `book.bin`.
fn with_book(flags: &str, games: &str) -> TempDir {
    let folder = folder(&[]);
    assert_eq!(run_in(folder.path(), &format!("tree -o book.bin{flags}"), games).exit, 0);
    folder
}

/// Each entry's key, move and weight.
fn entries(folder: &TempDir) -> Vec<(u64, u16, u16)> {
    let bytes = fs::read(folder.path().join("book.bin")).unwrap();
    let fields = |entry: u128| ((entry >> 64) as u64, (entry >> 48) as u16, (entry >> 32) as u16);
    bytes.as_chunks().0.iter().map(|&entry| fields(u128::from_be_bytes(entry))).collect()
}

#[test]
fn a_book_has_the_formats_keys_in_order() {
    // The keys are the test values of the format's description. In octal, a move is its two squares' ranks and files.
    let book = entries(&with_book("", "1. e4 d5 2. e5 f5 3. Ke2 *\n1. e4 *\n1. a4 *"));
    assert_eq!(
        book,
        [
            (0x0756_b944_61c5_0fb0, 0o3444, 1),
            (0x22a4_8b5a_8e47_ff78, 0o0414, 1),
            (0x463b_9618_1691_fc9c, 0o1434, 2),
            (0x463b_9618_1691_fc9c, 0o1030, 1),
            (0x662f_afb9_65db_29d4, 0o6545, 1),
            (0x823c_9b50_fd11_4196, 0o6343, 1),
        ]
    );
}

#[test]
fn castling_takes_the_rook_and_a_promotion_names_its_piece() {
    let fen = "7k/P7/8/8/8/8/8/R3K3 w Q - 0 1";
    let games = ["O-O-O", "O-O-O", "a8=N"].map(|san| format!("[FEN \"{fen}\"] 1. {san} *\n")).concat();
    let folder = with_book(&format!(" --fen ={}", fen.replace(' ', "_")), &games);
    let moves: Vec<_> = entries(&folder).into_iter().map(|(_, code, weight)| (code, weight)).collect();
    assert_eq!(moves, [(0o0400, 2), (0o16070, 1)]);
    let suggested = run_in(folder.path(), "suggest --book book.bin --depth 2 --multipv 2 --format csv", fen);
    assert_eq!(suggested.column("best_uci"), ["e1c1", "a7a8n"]);
}

#[test]
fn suggest_gives_the_books_moves_first_with_their_true_scores() {
    let folder = with_book("", ODD_GAMES);
    let run = run_in(folder.path(), "suggest --book book.bin --depth 3 --multipv 3 --format csv", "1. f3 e5 *");
    let (moves, reasons) = (run.column("best_san"), run.column("reason"));
    assert_eq!([&moves[0], &moves[1], &moves[3], &moves[6]], ["h4", "f3", "e5", "g4"]);
    assert!(reasons[0] == "is a book move, with 75% of the weight" && !reasons[2].contains("book"));
    assert_eq!((run.column("eval_mate")[6].as_str(), run.column("pv")[6].as_str()), ("-1", "g4 Qh4#"));
}

#[test]
fn a_review_calls_no_book_move_a_mistake() {
    let folder = with_book("", ODD_GAMES);
    let judgement = |flags: &str| {
        let command = format!("annotate --hints --nodes 2000 --format csv --rows moves --columns judgement,san{flags}");
        run_in(folder.path(), &command, "1. f3 e5 2. g4 Qh4# 0-1").column("judgement").swap_remove(2)
    };
    assert_eq!([judgement(""), judgement(" --book book.bin")], ["blunder", ""]);
}

#[test]
fn uci_plays_from_its_book_while_own_book_is_on() {
    let folder = with_book("", ODD_GAMES);
    fs::copy(folder.path().join("book.bin"), folder.path().join("my  book.bin")).unwrap();
    let from_book = |command: &str, script: &str| {
        let out = run_in(folder.path(), command, format!("{script}\n")).out;
        out.split_once("info string book move\nbestmove ").map(|(_, rest)| rest.trim().to_owned())
    };
    let go = "position startpos moves h2h4 a7a5\ngo depth 2";
    let file = "setoption name BookFile value my  book.bin";
    assert_eq!(from_book("uci", &format!("{file}\nsetoption name OwnBook value true\n{go}")).unwrap(), "h1h3");
    assert_eq!(from_book("uci", &format!("{file}\n{go}")), None);
    assert_eq!(from_book("uci --book book.bin", "go depth 2 searchmoves f2f3 e2e4").unwrap(), "f2f3");
    assert_eq!(from_book("uci --book book.bin", "go infinite\nstop"), None);
    let script: String = (0..200).map(|seed| format!("setoption name Seed value {seed}\ngo depth 1\n")).collect();
    let out = run_in(folder.path(), "uci --book book.bin", script).out;
    let [rook_pawn, other] = ["h2h4", "f2f3"].map(|mv| out.matches(mv).count());
    assert!(rook_pawn + other == 200 && (130..170).contains(&rook_pawn), "{rook_pawn}");
    assert!(run_in(folder.path(), "uci", "setoption name BookFile value x\n").out.contains("cannot use the book x"));
}

#[test]
fn a_saved_game_keeps_its_book_and_outlives_it() {
    let folder = with_book("", "1. h4 a5 2. h5 a4 3. h6 a3 *");
    let play = |flags: &str, lines: &str| run_in(folder.path(), &format!("play --save game.pgn {flags}"), lines);
    assert!(play("--book book.bin --level hard", "h4\n").out.contains("plays 1... a5."));
    fs::create_dir(folder.path().join("elsewhere")).unwrap();
    let resumed = run_in(&folder.path().join("elsewhere"), "play --save ../game.pgn --continue", "h5\n");
    assert!(resumed.out.contains("plays 2... a4."), "{}", resumed.out);
    fs::rename(folder.path().join("book.bin"), folder.path().join("moved.bin")).unwrap();
    let without = play("--continue", "");
    assert!(without.exit == 0 && without.err.contains("plays without it"), "{}", without.err);
    assert!(play("--continue --book moved.bin", "h6\n").out.contains("plays 3... a3."));
    assert!(fs::read_to_string(folder.path().join("game.pgn")).unwrap().contains("moved.bin\"]"));
    assert!(!folder.path().join("game-1.pgn").exists());
}

#[test]
fn an_empty_book_is_not_written_without_a_word() {
    assert!(run_in(folder(&[]).path(), "tree --moves a4 -o a.bin", SAMPLE).err.contains("the book is empty"));
}

#[test]
fn a_bad_book_is_refused_with_its_cause() {
    let text = &SAMPLE.as_bytes()[..320];
    let folder = folder(&[("empty.bin", b""), ("cut.bin", &[0; 24]), ("text.bin", text), ("folder.bin/x", b"")]);
    for command in
        ["suggest --book", "annotate --hints --book", "uci --book", "play --save game.pgn --book", "tree --against"]
    {
        for (file, cause) in [
            ("missing.bin", "missing.bin: "),
            ("empty.bin", "it is empty"),
            ("cut.bin", "no multiple of 16"),
            ("text.bin", "not in order"),
            ("folder.bin", "not a regular file"),
        ] {
            let run = run_in(folder.path(), &format!("{command} {file}"), "");
            assert!(run.exit == 2 && run.err.contains("cannot use the book") && run.err.contains(cause), "{}", run.err);
        }
    }
    assert!(!folder.path().join("game.pgn").exists());
}

#[test]
fn no_output_replaces_the_book() {
    let folder = with_book("", ODD_GAMES);
    for command in ["suggest --format text", "annotate --hints --format pgn"] {
        let run = run_in(folder.path(), &format!("{command} --book book.bin -o book.bin"), "1. e4 *");
        assert!(run.exit == 2 && run.err.contains("is also the input book.bin"), "{}", run.err);
    }
}
