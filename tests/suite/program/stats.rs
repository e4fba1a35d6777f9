//! `pgnkit stats`: its counts, groups, player reports and merging.

use serde_json::json;

use super::{SAMPLE, run};
use crate::messy;

#[test]
fn broken_and_skipped_games_are_counted_apart() {
    let run = run(
        "stats --format json --by player",
        format!("{SAMPLE}\n1. e4 d5 2. exd5 Kd5 1-0\n[Variant \"Atomic\"]\n1. e4 1-0"),
    );
    let stats = run.json();
    assert_eq!(
        json!([run.exit, stats["games"], stats["invalid"], stats["skipped"], stats["plies"]]),
        json!([1, 5, 1, 1, 55])
    );
    assert_eq!(stats["results"], json!({"1-0": 1, "0-1": 1, "1/2-1/2": 1, "*": 0}));
    assert_eq!((&stats["moves"]["captures"], &stats["moves"]["castles_long"]), (&json!(16), &json!(1)));
    assert_eq!(
        stats["groups"][0],
        json!({"key": "Alpha", "games": 2, "wins": 1, "draws": 1, "losses": 0, "score": 0.75, "performance": null})
    );
}

#[test]
fn a_lead_counts_once_it_has_outlasted_the_exchange() {
    let held = |moves| run("stats --format json", moves).json()["material"]["leads"]["1"].clone();
    assert_eq!(held("1. e4 d5 2. exd5 Qxd5 3. Nc3 1-0")["held"], 0);
    assert_eq!(held("1. e4 d5 2. exd5 Nf6 1-0"), json!({"held": 1, "won": 1, "rate": 1.0}));
}

#[test]
fn each_key_groups_the_games() {
    for (key, first) in [
        ("opening", "Italian Game: Blackburne-Kostić Gambit"),
        ("eco", "A05"),
        ("event", "Club night"),
        ("year", "1858"),
        ("month", "2024-03"),
        ("speed", "?"),
        ("rating", "?"),
        ("ending", "checkmate"),
        ("termination", "?"),
        ("first-move", "e4"),
        ("tag:Round", "1"),
    ] {
        assert_eq!(
            run(&format!("stats --format csv --top 1 --by {key}"), SAMPLE)
                .csv()
                .iter()
                .find(|row| row["section"] == "groups")
                .unwrap()["key"],
            first
        );
    }
    assert!(
        run("stats --by event --top 1", SAMPLE)
            .out
            .contains("  Club night      2     0      1       1  25.0%            –  ▒▒▒▒▒▒▒▒▒▒··········\n\n")
    );
}

#[test]
fn a_players_report_is_from_that_players_side() {
    let text = "[White \"A\"][Black \"Me\"][WhiteElo \"1600\"][BlackElo \"1500\"][Date \"2024.03.09\"][Termination \"Time forfeit\"]\n\
        1. e4 {[%eval 0.2]} f6 {[%eval 3.0]} 1-0\n[White \"Me\"][Black \"B\"][BlackElo \"1400\"]\n1. e4 1-0";
    let player = &run("stats --format json --player me", text).json()["player"];
    assert_eq!((&player["overall"]["score"], &player["overall"]["performance"]), (&json!(0.5), &json!(1500)));
    assert_eq!(
        (&player["by_colour"][0]["key"], &player["by_colour"][0]["performance"]),
        (&json!("black"), &json!(800))
    );
    assert_eq!((&player["losses"], &player["rating"]), (&json!({"time": 1}), &json!({"2024-03": 1500.0})));
    assert_eq!(
        (&player["phases"]["opening"]["moves"], &player["phases"]["opening"]["blunders"]),
        (&json!(1), &json!(1))
    );
}

#[test]
fn match_games_are_paired_by_opening_whatever_their_order() {
    for book in [" {book}", ""] {
        let game = |white, black, first, result| {
            format!("[White \"{white}\"][Black \"{black}\"]\n1. {first}{book} Nf6 {result}\n")
        };
        let games = [
            game("A", "B", "e4", "1-0"),
            game("A", "B", "d4", "0-1"),
            game("B", "A", "d4", "1-0"),
            game("A", "B", "c4", "1-0"),
            game("B", "A", "e4", "1/2-1/2"),
        ];
        let found = &run("stats --match --format json", games.concat()).json()["match"];
        assert_eq!(
            json!([found["players"], found["pentanomial"], found["unpaired"]]),
            json!([["A", "B"], [1, 0, 0, 1, 0], 1])
        );
        let merged =
            run("stats --merge --format json", games.map(|game| run("stats --match --format json", game).out).concat());
        assert_eq!(&merged.json()["match"], found);
    }
    let one =
        &run("stats --match --format json", "[White \"A\"][Black \"B\"]\n1-0\n[White \"B\"][Black \"A\"]\n1/2-1/2")
            .json()["match"];
    assert_eq!(json!([one["elo"], one["elo_error"], one["nelo"], one["los"]]), json!([190.85, null, null, null]));
}

#[test]
fn shards_for_any_n_merge_to_the_single_run() {
    let text: String = messy::games(10, 120).iter().map(|game| game.messy.replace("h7", "h9")).collect();
    for (shards, flags) in [(1, ""), (2, " --by event"), (5, " --by first-move --player player"), (13, " --by player")]
    {
        let parts: String = (1..=shards)
            .map(|shard| run(&format!("stats --format json --shard {shard}/{shards}{flags}"), &text).out)
            .collect();
        for format in ["json", "text", "csv", "html"] {
            assert_eq!(
                run(&format!("stats --merge --format {format}"), &parts).out,
                run(&format!("stats --format {format}{flags}"), &text).out
            );
        }
    }
}

#[test]
fn only_like_statistics_are_merged() {
    let [plain, grouped] = ["", " --by year"].map(|flags| run(&format!("stats --format json{flags}"), SAMPLE).out);
    for (input, words) in [
        (plain.clone() + &grouped, "another --by"),
        (plain.replace("\"version\":1", "\"version\":2"), "newer"),
        (SAMPLE.to_owned(), "not statistics"),
    ] {
        let run = run("stats --merge", input);
        assert!(run.exit == 2 && run.err.contains(words), "{}", run.err);
    }
}

#[test]
fn only_a_normal_ending_counts_as_a_resignation() {
    let causes = ["Normal", "Time won by resignation", "death", "unterminated", "stalled connection", "Time forfeit"];
    let text = causes.map(|cause| format!("[White \"A\"][Termination \"{cause}\"] 1. e4 e5 0-1\n")).concat();
    let losses = &run("stats --player A --format json", text).json()["player"]["losses"];
    assert_eq!(*losses, serde_json::json!({"other": 3, "resignation": 2, "time": 1}));
}

#[test]
fn ratings_count_however_their_tags_are_spelled() {
    let games = "[whiteelo \"1500\"][BLACKELO \"2,100\"] 1. e4 *\n[Event \"?\"]\n[White Elo \"1800\"]\n1. e4 *\n";
    let ratings = &super::run("stats --format json", games).json()["ratings"];
    assert_eq!((ratings["count"].as_u64(), ratings["mean"].as_f64()), (Some(3), Some(1800.0)));
}

#[test]
fn a_players_weaknesses_are_counted_with_examples_and_merge() {
    let command = "stats testdata/pages/report.pgn --player Alpha --by family --format json";
    let whole = run(command, "").json();
    let weaknesses = &whole["player"]["weaknesses"];
    let theme = &weaknesses["by_theme"][0];
    assert_eq!([&theme["name"], &theme["examples"][0]["move"]], ["allowed mate", "3... Nf6"]);
    assert_eq!([&weaknesses["by_phase"][0]["mistakes"], &weaknesses["by_phase"][0]["moves"]], [1, 3]);
    assert!(weaknesses["by_clock"][0]["name"] == "under 10 seconds" && weaknesses["by_clock"][0]["mistakes"] == 1);
    assert!(whole["groups"][0]["key"] == "French Defense" && whole["groups"][0]["games"] == 2);
    let parts: String = (1..=2).map(|shard| run(&format!("{command} --shard {shard}/2"), "").out).collect();
    assert_eq!(run("stats --merge --format json", parts).json(), whole);
}
