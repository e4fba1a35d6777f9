//! `pgnkit play` in its line mode, which reads one command per line.

use std::fs;

use super::{conversation::Conversation, folder, run_in};

/// Plays the commands in `lines`, which are separated by commas. Gives the program's output and the saved game.
fn play(flags: &str, lines: &str) -> (String, String) {
    let folder = folder(&[]);
    let run = run_in(folder.path(), &format!("play --save game.pgn {flags}"), lines.replace(',', "\n"));
    assert_eq!(
        (run.exit, run_in(folder.path(), "validate game.pgn --strict --draws automatic", "").exit),
        (0, 0),
        "{}",
        run.err
    );
    (run.out, fs::read_to_string(folder.path().join("game.pgn")).unwrap())
}

#[test]
fn each_ending_ends_the_game_at_once() {
    for (fen, lines, result, cause) in [
        ("", "f3,e5,g4,Qh4", "0-1", "Black wins by checkmate"),
        (" --fen =7k/8/8/8/8/8/K7/6Q1_w", "Qg6", "1/2-1/2", "Draw by stalemate"),
        (" --fen =7k/8/8/8/8/8/Kp6/7N_w", "Kxb2", "1/2-1/2", "Draw by insufficient material"),
        ("", "Nf3,Nf6,Ng1,Ng8,Nf3,Nf6,Ng1,Ng8", "1/2-1/2", "Draw by threefold repetition"),
        (" --fen =7k/8/8/8/8/8/K7/1R6_w_-_-_99_80", "Rb2", "1/2-1/2", "Draw by the 50-move rule"),
        ("", "e4,resign", "1-0", "White wins by resignation"),
    ] {
        let (said, saved) = play(&format!("--opponent friend{fen}"), &format!("{lines},a3"));
        assert!(
            said.ends_with(&format!(
                "Game over: {result}. {cause}. Hints used: 0. Undos used: 0.\nThe game is over. {cause}.\n"
            )),
            "{said}"
        );
        assert!(saved.trim().ends_with(result));
    }
}

#[test]
fn the_cpu_plays_a_whole_game_the_same_for_a_seed() {
    let squares = ('a'..='h').flat_map(|file| (1..=8).map(move |rank| format!("K{file}{rank},")));
    let shuffle = squares.collect::<String>().repeat(40);
    let [(said, saved), (_, again)] =
        [(); 2].map(|()| play("--side black --level hard --seed 3 --fen =4k3/8/8/8/8/8/8/R3K3_w", &shuffle));
    assert!(said.contains("White wins by checkmate") && saved == again, "{saved}");
}

#[test]
fn refusals_say_why() {
    let (said, _) = play(
        "--opponent friend --no-undo",
        "moves a1,Bc4,O-O,--,e4,d6,Bb5,a6,Nc6,d3,moves c6,undo,hello,d5,exd5,threats",
    );
    for words in [
        "The rook on a1 cannot move: its own pieces are in the way.",
        "The bishop on f1 cannot get to c4: the pawn on e2 is in the way.",
        "The bishop on f1 is in the way of castling.",
        "You cannot pass",
        "White plays 2. Bb5+. Check!",
        "The king is in check from the bishop on b5",
        "The knight on c6 cannot move: the knight on c6 is pinned to its king by the bishop on b5.",
        "Undo is switched off.",
        "\"hello\" is not a move.",
        "Attacked: knight on c6.",
    ] {
        assert!(said.contains(words), "{words}\n{said}");
    }
}

#[test]
fn promotion_asks_which_piece() {
    let (said, saved) = play("--opponent friend --fen =8/P7/8/8/8/8/7p/K6k_w", "a8,knight");
    assert!(said.contains("Promote to which piece") && saved.contains("1. a8=N *"), "{said}");
}

#[test]
fn a_continued_game_is_restored_whole_and_a_new_one_keeps_it() {
    let folder = folder(&[]);
    let play = |flags: &str, lines: &str| run_in(folder.path(), &format!("play --save game.pgn {flags}"), lines);
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    play("--side black --level easy --seed 5", "hint\nNf6\nundo\nNc6\n");
    assert!(play("--continue", "Rb8\nundo\nRb8\nquit\n").out.starts_with("White: CPU (easy). Black: You."));
    let resumed = read("game.pgn");
    assert!(
        ["[PgnkitHints \"1\"]", "[PgnkitUndos \"2\"]", "[PlyCount \"5\"]"].iter().all(|tag| resumed.contains(tag)),
        "{resumed}"
    );
    assert!(
        play("--side black --level easy --seed 5", "hint\nNf6\nundo\nNc6\nRb8\nundo\nRb8\n")
            .out
            .contains("kept as game-1.pgn")
    );
    assert_eq!([read("game-1.pgn"), read("game.pgn")], [resumed.clone(), resumed]);
}

#[test]
fn a_damaged_save_is_left_as_it_is() {
    let (_, saved) = play("--opponent friend", "e4,e5,Nf3");
    for damaged in [
        saved.replace("Nf3", "Nf4"),
        saved.replace(" 2. Nf3 *", ""),
        saved.replace("Version \"1", "Version \"2"),
        "1. e4 *".to_owned(),
    ] {
        let folder = folder(&[("game.pgn", damaged.as_bytes())]);
        for flags in ["--continue", "--level easy"] {
            let run = run_in(folder.path(), &format!("play --save game.pgn {flags}"), "e4\n");
            assert!(run.exit == 2 && run.err.contains("left as it is"), "{}", run.err);
        }
        assert_eq!(fs::read_to_string(folder.path().join("game.pgn")).unwrap(), damaged);
    }
}

/// A game with a friend after 1. e4 e5 2. Nf3, in `game.pgn`.
struct Save(tempfile::TempDir);

const CONTINUE: &str = "play --save game.pgn --continue";

impl Save {
    fn new() -> Save {
        Save(folder(&[("game.pgn", play("--opponent friend", "e4,e5,Nf3").1.as_bytes())]))
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn edit(&self, from: &str, to: &str) -> String {
        let text = self.read("game.pgn");
        assert!(text.contains(from), "{from} in {text}");
        fs::write(self.0.path().join("game.pgn"), text.replacen(from, to, 1)).unwrap();
        self.read("game.pgn")
    }

    fn resume(&self, lines: &str) -> String {
        let run = run_in(self.0.path(), CONTINUE, lines);
        assert_eq!(run.exit, 0, "{}", run.err);
        run.out
    }

    fn files(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }
}

#[test]
fn a_save_in_use_is_refused_until_its_process_ends_in_any_way() {
    let save = Save::new();
    let mut first = Conversation::start(save.0.path(), CONTINUE);
    first.ask("Nc6", "plays 2... Nc6");
    let saved = save.read("game.pgn");
    let mut commands = vec![CONTINUE, "play --save ./game.pgn"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("game.pgn", save.0.path().join("link.pgn")).unwrap();
        commands.push("play --save link.pgn --continue");
    }
    for command in commands {
        let run = run_in(save.0.path(), command, "d4\n");
        assert!(run.exit == 2 && run.err.contains("is in use by another pgnkit play"), "{}", run.err);
    }
    assert_eq!(save.read("game.pgn"), saved);
    drop(first);
    assert!(save.resume("Bb5\n").contains("plays 3. Bb5"));
    assert!(!save.0.path().join(".game.pgn.lock").exists());
}

#[test]
fn a_continued_game_keeps_the_users_notes_and_tags() {
    let save = Save::new();
    save.edit("1. e4 e5", "{Monday} 1. e4 $1 {Best by test.} (1. d4 {Solid} d5) 1... e5");
    save.edit("[White \"White\"]", "[White \"Ann \\\"A\\\" Alpha\"]\n[Annotator \"Me\"]");
    save.edit("[Event \"Casual game\"]", "{Above}\n[Event \"Club night\"]");
    save.edit("Nf3 *", "Nf3 * {Below}");
    save.resume("Nc6\nundo\nd6\nresign\n");
    let saved = save.read("game.pgn").replace('\n', " ");
    for words in [
        "{Above} {Monday} 1. e4 $1 {Best by test.} (1. d4 {Solid} 1... d5) 1... e5 2. Nf3 {Below} 2... d6 0-1",
        "[White \"Ann \\\"A\\\" Alpha\"]",
        "[Annotator \"Me\"]",
        "[Event \"Club night\"]",
        "[Result \"0-1\"]",
        "[PlyCount \"4\"]",
    ] {
        assert!(saved.contains(words), "{words} in {saved}");
    }
    assert_eq!(save.files(), 1);
}

#[test]
fn notes_on_moves_that_are_taken_back_are_kept_in_one_copy() {
    let save = Save::new();
    let annotated = save.edit("1. e4 e5 2. Nf3", "1. e4 {one} e5 {two} 2. Nf3 {three}");
    let said = save.resume("undo\nundo\nc5\n");
    assert_eq!(said.matches("had notes, so that version is kept as game-1.pgn").count(), 2, "{said}");
    assert_eq!((save.read("game-1.pgn"), save.files()), (annotated, 2));
    assert!(save.read("game.pgn").contains("\n1. e4 {one} 1... c5 *"));
}

#[test]
fn an_edit_during_play_is_taken_in_or_kept_in_a_copy() {
    let save = Save::new();
    let mut game = Conversation::start(save.0.path(), CONTINUE);
    game.ask("Nc6", "plays 2... Nc6");
    save.edit("Nc6", "Nc6 {Natural}");
    game.ask("Bb5", "plays 3. Bb5");
    assert!(save.read("game.pgn").contains("Nc6 {Natural} 3. Bb5 *") && !save.0.path().join("game-1.pgn").exists());
    let edited = save.edit("Bb5", "Bc4 {Italian}");
    game.ask("a6", "changed during play, and no longer fits this game, so that version is kept as game-1.pgn");
    assert_eq!(save.read("game-1.pgn"), edited);
    assert!(save.read("game.pgn").contains("Nc6 {Natural} 3. Bb5 a6 *"));
}

#[test]
fn what_a_save_cannot_carry_is_kept_in_a_copy() {
    let saved = Save::new().read("game.pgn");
    let (before, after) = saved.split_once(" e5").unwrap();
    for (bytes, words, movetext) in [
        (format!("% mine\n{saved}").into_bytes(), "lines that start with %", "e4 e5"),
        (saved.replace('*', "1/2-1/2").into_bytes(), "a result that this game has not reached", "Nc6 3. Bb5 *"),
        ([before.as_bytes(), b" {caf\xe9} e5", after.as_bytes()].concat(), "not in UTF-8", "{café}"),
    ] {
        let save = Save(folder(&[("game.pgn", &bytes)]));
        assert_eq!(save.resume("Nc6\nBb5\n").matches(words).count(), 1, "{words}");
        assert_eq!(fs::read(save.0.path().join("game-1.pgn")).unwrap(), bytes);
        assert!(save.read("game.pgn").contains(movetext), "{movetext}");
    }
}

#[test]
fn a_new_game_keeps_an_earlier_one_that_has_only_notes() {
    let save = Save(folder(&[]));
    let begin = || run_in(save.0.path(), "play --save game.pgn", "").out;
    assert!(!(begin() + &begin()).contains("kept as"));
    let annotated = save.edit("\n*", "\n{My plan} *");
    assert!(begin().contains("kept as game-1.pgn"));
    assert_eq!(save.read("game-1.pgn"), annotated);
}

#[test]
fn a_blunder_is_played_only_at_the_second_asking() {
    let folder = folder(&[]);
    let script = "e4\ne5\nBc4\nNc6\nQh5\nNf6\nNf6\nwarnings\na3\n";
    let out = run_in(folder.path(), "play --opponent friend --warn-blunders --save game.pgn", script).out;
    assert!(
        out.contains("Careful: Nf6 allows mate in 1. Play it again if you mean it.\nBlack plays 3... Nf6"),
        "{out}"
    );
    assert!(out.matches("Careful").count() == 1 && out.contains("White plays 4. a3"), "{out}");
}

#[test]
fn a_finished_game_offers_a_review_and_a_rematch() {
    let folder = folder(&[]);
    let flags = "play --elo 1500 --save game.pgn --fen =4k3/pp6/8/3r4/8/8/PP6/3R2K1_w";
    let out = run_in(folder.path(), flags, "review\nRe1+\nresign\nreview\nrematch\n").out;
    for words in [
        "after the game",
        "Type review",
        "1. Re1+: Blunder: misses a free rook",
        "game-1.pgn",
        "White: CPU (1500). Black: You",
    ] {
        assert!(out.contains(words), "{words}: {out}");
    }
    assert!(std::fs::read_to_string(folder.path().join("game-1.pgn")).unwrap().contains("Re1+"));
    assert!(run_in(folder.path(), "play --continue --save game.pgn", "").out.contains("White: CPU (1500). Black: You"));
}
