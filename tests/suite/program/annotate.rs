//! `pgnkit annotate`: what it adds to a game, and how it treats the comments that are already there.

use super::{SAMPLE, folder, run, run_in};
use crate::messy;

const HINTS: &str = "annotate --hints --nodes 5000";

fn movetext(pgn: &str) -> String {
    pgn.split("\n\n").nth(1).unwrap().replace('\n', " ")
}

#[test]
fn the_rules_alone_add_marks_results_endings_and_material() {
    let pgn = run("annotate", "1. e4 e5 2. Bc4 {mine} Nc6 3. Qh5 Nf6 4. Qxf7 $1 {[%clk 0:01:00]} (4. Qf3) *").out;
    let text = movetext(&pgn);
    assert!(
        text.contains("{mine}") && text.contains("4. Qxf7# $1 {[%clk 0:01:00]} {[%material +1]} {[%pgnkit "),
        "{text}"
    );
    assert!(text.ends_with("Checkmate. White wins.} (4. Qf3) 1-0"), "{text}");
    assert!(
        ["[Result \"1-0\"]", "[PlyCount \"7\"]", "[ECO \"C23\"]", "[Opening \"Bishop's Opening\"]"]
            .iter()
            .all(|tag| pgn.contains(tag)),
        "{pgn}"
    );
}

#[test]
fn a_claimable_draw_decides_nothing_and_a_wrong_result_needs_the_flag() {
    let text = "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 *\n1. f3 e5 2. g4 Qh4 1-0\n[Date \"2024\"][FEN \"4k3/8/8/8/8/8/4P3/4K3 w\"]\n0-1";
    let results = |flags| run(&format!("annotate --format csv{flags}"), text).column("result");
    assert_eq!(results(""), ["*", "1-0", "0-1"]);
    assert_eq!(results(" --fix-results --draws automatic"), ["1/2-1/2", "0-1", "1/2-1/2"]);
    assert!(run("annotate", text).out.replace('\n', " ").contains("A draw by threefold repetition can be claimed."));
}

#[test]
fn openings_go_by_the_last_named_position() {
    let text = "[ECO \"A00\"]\n1. Nf3 Nc6 2. e4 e5 3. Bb5 h6 *";
    let names = |flags| {
        run_in(
            folder(&[("o.tsv", b"My book\r\r\"Name\"\tECO\tpgn\r\"Mine\"\tX01\t1. Nf3 Nc6\r\t\t\r")]).path(),
            &format!("annotate --format csv --columns eco,opening{flags}"),
            text,
        )
        .out
    };
    assert_eq!(names(""), "eco,opening\nA00,Ruy Lopez\n");
    assert_eq!(names(" --reclassify"), "eco,opening\nC60,Ruy Lopez\n");
    assert_eq!(names(" --reclassify --openings o.tsv"), "eco,opening\nX01,Mine\n");
    let refused = run_in(folder(&[("o.tsv", b"X01\tMine\t1. Nf6\n")]).path(), "annotate --openings o.tsv", text);
    assert!(refused.exit == 2 && refused.err.contains("line 1"), "{}", refused.err);
}

#[test]
fn a_later_run_replaces_what_an_earlier_one_wrote_and_nothing_else() {
    let text: String = messy::games(7, 12).iter().map(|game| game.messy.as_str()).collect::<String>() + SAMPLE;
    let plain = run("annotate", &text).out;
    let hinted = run("annotate --hints --nodes 500", &text).out;
    assert!(hinted.contains("[%cal B") && hinted.contains("[WhiteAccuracy "));
    assert_eq!(run("annotate", &plain).out, plain);
    assert_eq!(run("annotate", &hinted).out, plain);
    assert_eq!(run("annotate --hints --nodes 500 --jobs 3", &hinted).out, hinted);
    // Other searches explain the bad moves when the scores are reused, so only the scores are sure to stay.
    let reused = run("annotate --reuse-evals --nodes 500 --jobs 1", &hinted).out;
    let scores = |pgn: &str| run("convert --format csv --rows moves --columns eval_cp,eval_mate", pgn).out;
    assert_eq!(scores(&reused), scores(&hinted));
    assert_eq!(run("annotate", &reused).out, plain);
}

#[test]
fn what_the_user_adds_to_our_comment_is_kept() {
    let hinted = run(HINTS, "1. e4 e5 2. Qh5 Nc6 3. Qxe5+ *").out;
    let edited = hinted.replacen("]}", "] my words}", 1).replace("Blunder", "Howler");
    let again = run("annotate", edited).out;
    assert!(again.contains("{my words}") && again.contains("Howler"), "{again}");
}

#[test]
fn a_bad_move_gets_a_mark_an_arrow_a_line_and_a_reason() {
    let text = movetext(&run(HINTS, "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qf3 *").out);
    assert!(
        text.contains("4. Qf3 $4 {")
            && text.contains("[%cal Bh5f7] Blunder: misses mate in 1 (4. Qxf7#). Better is Qxf7#.} (4. Qxf7#)"),
        "{text}"
    );
    assert_eq!(text.matches("[%eval ").count(), 7);
}

#[test]
fn reused_scores_are_judged_by_the_formulas() {
    let text = "1. e4 {[%eval 0.15]} e5 {[%eval 0.8]} 2. Nf3 {[%eval -0.4]} Nc6 {[%eval #3]} *";
    let table = run("annotate --reuse-evals --nodes 2000 --format csv --rows moves", text);
    assert_eq!(table.column("judgement"), ["", "inaccuracy", "mistake", "blunder"]);
    assert_eq!(table.column("accuracy"), ["100", "77.52", "61.78", "8.93"]);
    assert_eq!(
        run("annotate --reuse-evals --nodes 2000 --format csv --columns white_acpl,black_acpl", text).out,
        "white_acpl,black_acpl\n60,552.5\n"
    );
    assert_eq!(run("annotate --reuse-evals --nodes 2000", text).out.matches("[%eval").count(), 4);
}

#[test]
fn a_broken_game_is_carried_over_unannotated() {
    let run = run(HINTS, "1. e4 e4 *");
    assert_eq!((run.exit, run.out.as_str()), (1, "1. e4 e4 *\n\n"));
}

#[test]
fn a_result_is_changed_only_where_no_reading_allows_it() {
    let bare_king = "[FEN \"4k3/8/8/8/8/8/4P3/4K3 w\"] 0-1";
    let mate = "1. f3 e5 2. g4 Qh4# 1-0";
    for (termination, date, game, result) in [
        ("Time forfeit", "2024", bare_king, "1/2-1/2"),
        ("Time forfeit", "????", bare_king, "1/2-1/2"),
        ("Time forfeit", "1970", bare_king, "0-1"),
        ("Normal", "2023.01.01", bare_king, "1/2-1/2"),
        ("Normal", "2022.12.31", bare_king, "0-1"),
        ("?", "????", bare_king, "0-1"),
        ("forfeit", "2024", bare_king, "0-1"),
        ("Rules infraction", "2024", bare_king, "0-1"),
        ("Rules infraction", "2024", mate, "1-0"),
        ("Normal", "1900", mate, "0-1"),
    ] {
        let text = format!("[Termination \"{termination}\"][Date \"{date}\"] {game}");
        assert_eq!(run("annotate --fix-results --format csv", &text).column("result"), [result], "{text}");
    }
}

#[test]
fn stripping_between_two_reviews_doubles_nothing() {
    let review = |text: &str| run("annotate --hints --nodes 3000", text).out;
    let reviewed = review("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0");
    for parts in ["evals", "evals,clocks", "nags", "variations"] {
        assert_eq!(review(&run(&format!("convert --strip {parts}"), &reviewed).out), reviewed, "{parts}");
    }
    let again = review(&run("convert --strip comments", &reviewed).out);
    for mark in ["(", "$", "Blunder"] {
        assert_eq!(again.matches(mark).count(), reviewed.matches(mark).count(), "{again}");
    }
}

#[test]
fn our_scores_are_still_ours_in_a_game_that_is_cut_short() {
    let cut = run("convert --first-plies 3", run(HINTS, "1. e4 e5 2. Nf3 Nc6 3. Bb5 *").out).out;
    assert_eq!(run("annotate --hints --nodes 300", cut).out.matches("[%eval").count(), 3);
}

#[test]
fn a_review_is_not_removed_without_a_word() {
    let reviewed = run(HINTS, "1. e4 e5 *").out;
    assert!(run("annotate", &reviewed).err.contains("lose pgnkit's earlier review"));
    assert_eq!([run(HINTS, &reviewed).err, run("annotate", "1. e4 *").err], ["", ""]);
}

#[test]
fn a_move_that_the_file_has_marked_gets_no_second_mark() {
    let text = "1. e4 {[%eval 0.2]} f6? {[%eval 1.0]} *";
    assert_eq!(run("annotate --reuse-evals --nodes 2000 --format csv --rows moves", text).column("nags"), ["", "2"]);
}

#[test]
fn only_words_are_signed_and_the_marks_can_be_stripped() {
    let reviewed = run(HINTS, "1. e4 {mine} e5 2. Bc4 Nc6 3. Nc3 Bc5 4. Qh5 Nf6 5. Qxf7# 1-0").out;
    assert_eq!(reviewed.matches("[%pgnkit").count(), reviewed.matches("[%cal").count() + 1, "{reviewed}");
    let clean = run("convert --strip marks", &reviewed).out;
    assert!(!clean.to_lowercase().contains("pgnkit") && !clean.contains("%material"), "{clean}");
    let again = run(HINTS, &clean).out;
    for part in ["[%eval", "Blunder", "$4", "(", "mine", "Checkmate"] {
        assert_eq!(
            [&clean, &again].map(|pgn| pgn.matches(part).count()),
            [reviewed.matches(part).count(); 2],
            "{again}"
        );
    }
}

#[test]
fn the_users_scores_outlast_ours_and_an_edited_one_is_never_removed() {
    let game = "1. e4 {[%eval 0.77]} e5 2. Nf3 {[%eval 0.55] good} Nc6 *";
    for command in [HINTS, "annotate --reuse-evals --nodes 5000"] {
        let reviewed = run(command, game).out;
        // Other programs join a move's comments into one.
        for pgn in [reviewed.replace('\n', " ").replace("} {", " "), reviewed] {
            assert_eq!(run("annotate", pgn).out, run("annotate", game).out);
        }
    }
    let edited = run(HINTS, "1. e4 e5 *").out.replacen("[%eval 0", "[%eval 7", 1);
    assert!(run("annotate", edited).out.contains("[%eval 7"));
}

#[test]
fn the_users_scores_are_reused_before_ours() {
    let game = "1. e4 {[%eval 0.77]} e5 {[%eval 0.66]} 2. Ba6 {[%eval 0.55]} bxa6 {[%eval 0.44]} *";
    let reuse = |pgn: &str| run("annotate --reuse-evals --nodes 5000", pgn).out;
    assert_eq!(reuse(&run(HINTS, game).out), reuse(game));
}

#[test]
fn an_accuracy_of_the_users_is_kept_in_a_backup() {
    let folder = folder(&[("game.pgn", b"[WhiteAccuracy \"12.3\"]\n\n1. e4 e5 *\n")]);
    run_in(folder.path(), &format!("{HINTS} game.pgn -o game.pgn"), "");
    assert!(std::fs::read_to_string(folder.path().join("game.pgn.bak")).unwrap().contains("12.3"));
}
