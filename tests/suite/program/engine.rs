//! The built-in engine, through `suggest` and `uci`.

use super::{SAMPLE, run};

fn best(flags: &str, input: &str) -> serde_json::Value {
    run(&format!("suggest --format jsonl {flags}"), input).json_lines().pop().unwrap()
}

#[test]
fn mates_are_found_and_scored_from_whites_side() {
    let row = best("--nodes 50000", "1k6/8/2K5/8/8/8/8/7R w");
    assert_eq!((&row["eval_mate"], &row["reason"]), (&2.into(), &"forces mate in 2".into()));
    let row = best("--depth 3", "r7/8/8/8/8/6k1/8/7K b - - bm #1; id \"a\";");
    assert_eq!([&row["best_san"], &row["best_uci"], &row["id"]], ["Ra1#", "a8a1", "a"]);
    assert_eq!((&row["eval_mate"], &row["solved"]), (&(-1).into(), &true.into()));
    assert_eq!(best("--depth 3", "r7/8/8/8/8/6k1/8/7K b - - am Ra1;")["solved"], false);
}

#[test]
fn the_games_history_is_known() {
    let moves = "[FEN \"6k1/8/8/8/8/q7/8/6NK w\"]\nNh3 Kh8 Ng1 Kg8 Nh3 Kh8 Ng1 Kg8 *";
    let row = best("--nodes 5000", moves);
    assert_eq!((&row["best_san"], &row["eval_cp"]), (&"Nh3".into(), &0.into()));
    assert_eq!(best("--nodes 5000", "7k/8/8/8/8/8/8/KQ6 w - - 99 80")["eval_cp"], 0);
}

#[test]
fn there_is_a_row_for_each_position_and_rank_whatever_the_jobs() {
    let [one, three] =
        [1, 3].map(|jobs| run(&format!("suggest --format csv --multipv 2 --nodes 2000 --jobs {jobs}"), SAMPLE));
    assert_eq!(one.out, three.out);
    assert_eq!(one.column("rank")[..4], ["1", "2", "1", "2"]);
    let last = one.csv().pop().unwrap();
    assert_eq!([&last["ply"], &last["best_san"], &last["eval_mate"]], ["14", "", ""]);
}

#[test]
fn hints_have_reasons() {
    for (fen, words) in [
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", ["takes the centre", "develops a piece"]),
        ("r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w K", ["castles", "develops a piece"]),
        ("8/8/8/3k4/8/8/8/R3K3 w", ["drives the king to the edge", "brings the king closer"]),
    ] {
        let reasons = run("suggest --format csv --multipv 40 --depth 2", fen).column("reason");
        assert!(words.iter().all(|words| reasons.iter().any(|reason| reason.starts_with(words))), "{reasons:?}");
    }
}

#[test]
fn weaker_levels_miss_a_free_rook_more_often() {
    let takes = |level| {
        (0..40)
            .filter(|seed| {
                best(&format!("--level {level} --seed {seed}"), "r3k3/pp6/8/3r4/8/8/PP6/3R2K1 w")["best_san"] == "Rxd5"
            })
            .count()
    };
    let [easy, normal, hard] = ["easy", "normal", "hard"].map(takes);
    assert!(easy < 34 && (34..=40).contains(&normal) && hard == 40, "{easy} {normal} {hard}");
    assert_eq!(takes("easy"), easy);
}

#[test]
fn a_board_full_of_queens_is_searched_within_its_limit() {
    let row = best("--nodes 1000", "qqqqkqqq/qqqqqqqq/8/8/8/8/QQQQQQQQ/QQQQKQQQ w");
    assert!(row["best_san"].is_string() && row["nodes"].as_u64().unwrap() < 300_000, "{row}");
}

#[test]
fn a_higher_elo_misses_a_free_rook_less_often() {
    let takes = |elo| {
        let choice = |seed| best(&format!("--elo {elo} --seed {seed}"), "r3k3/pp6/8/3r4/8/8/PP6/3R2K1 w");
        (0..40).filter(|seed| choice(*seed)["best_san"] == "Rxd5").count()
    };
    assert!(takes(*pgnkit::ELO_RANGE.start()) < 34 && takes(2000) == 40);
    for (flags, words) in [("--elo 50", "a whole number from"), ("--elo 1500 --level easy", "cannot be used with")] {
        let refused = run(&format!("suggest {flags}"), "");
        assert!(refused.exit == 2 && refused.err.contains(words), "{}", refused.err);
    }
}

#[test]
fn a_review_is_the_same_whatever_the_jobs() {
    let [one, three] = [1, 3].map(|jobs| run(&format!("annotate --hints --nodes 3000 --jobs {jobs}"), SAMPLE).out);
    assert!(one == three && one.contains("Blunder"), "{one}");
}

#[test]
fn columns_from_the_files_own_scores_need_no_search() {
    let game = "1. e4 {[%eval 0.3]} e5 {[%eval 9.0]} *";
    // A search this deep would not end.
    let flags = "annotate --hints --reuse-evals --depth 60 --format csv";
    assert_eq!(
        run(&format!("{flags} --rows moves --columns ply,judgement"), game).column("judgement"),
        ["", "blunder"]
    );
    assert_eq!(run(&format!("{flags} --columns black_acpl"), game).column("black_acpl"), ["870"]);
    assert_eq!(run("annotate --hints --depth 60 --format csv --columns plies", game).column("plies"), ["2"]);
}
