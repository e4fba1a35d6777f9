//! Real collections of games, checked against counts from python-chess.

use serde_json::json;

use super::{convert::check_round_trips, run_in};
use crate::support::shared;

#[test]
fn the_samples_give_the_known_counts() {
    let Some(folder) = shared("games") else { return };
    let summary = |games, plies, warnings, endings| json!({"type": "summary", "games": games, "valid": games, "invalid": 0, "skipped": 0, "plies": plies, "errors": 0, "warnings": warnings, "endings": endings});
    let lichess = json!({"checkmate": 103, "stalemate": 4, "insufficient-material": 2, "threefold-repetition": 9});
    assert_eq!(run_in(&folder, "validate lichess.pgn --format jsonl", "").json(), summary(438, 28_538, 0, lichess));
    let mut twic = run_in(&folder, "validate twic.pgn --format jsonl", "").json_lines();
    let endings = json!({"checkmate": 39, "stalemate": 3, "insufficient-material": 11, "threefold-repetition": 59, "fivefold-repetition": 2, "fifty-moves": 4});
    assert_eq!(twic.pop().unwrap(), summary(1110, 101_487, 4, endings));
    let played_on: Vec<_> =
        twic.iter().filter(|finding| finding["code"] == "played-on").map(|finding| &finding["game"]).collect();
    assert_eq!(played_on, [2, 67, 828, 871]);
}

#[test]
fn statistics_give_the_known_counts() {
    let Some(folder) = shared("games") else { return };
    for (name, results, moves) in [
        ("lichess", [204, 19, 215], [2117, 6737, 11, 528, 126, 72, 1]),
        ("twic", [413, 373, 324], [5750, 19_840, 68, 1738, 209, 91, 6]),
    ] {
        // Plain `stats` counts moves during the replay, while `--by first-move` stores them and counts afterwards.
        for flags in ["", " --by first-move"] {
            let stats = run_in(&folder, &format!("stats {name}.pgn --format json{flags}"), "").json();
            assert_eq!(
                ["1-0", "1/2-1/2", "0-1"].map(|key| &stats["results"][key]),
                results.map(|count| json!(count)).each_ref()
            );
            let kinds =
                ["checks", "captures", "en_passant", "castles_short", "castles_long", "promotions", "underpromotions"];
            assert_eq!(kinds.map(|key| &stats["moves"][key]), moves.map(|count| json!(count)).each_ref());
        }
    }
}

#[test]
fn dedupe_loses_no_game_and_finds_every_respelled_copy() {
    let Some(folder) = shared("games") else { return };
    let respell = |line: &str| match line
        .strip_prefix("[White \"")
        .and_then(|name| name.strip_suffix("\"]")?.split_once(','))
    {
        Some((last, first)) => format!("[White \"{} {}\"]\n", first.chars().next().unwrap_or(' '), last.to_uppercase()),
        None => format!("{line}\n"),
    };
    let copy: String = run_in(&folder, "annotate twic.pgn", "").out.lines().map(respell).collect();
    let kept = |input: &str| run_in(&folder, "filter twic.pgn - --dedupe", input).out;
    let alone = kept("");
    let joined = kept(&copy);
    assert_eq!([&alone, &joined].map(|text| text.matches("[Event ").count()), [1110, 1110]);
    assert_eq!(joined.matches("[PlyCount ").count(), 1110);
}

#[test]
fn the_old_collections_give_the_known_numbers_of_games() {
    let Some(folder) = shared("old-collections") else { return };
    for (name, games, invalid) in [
        ("GM_games", 20, 0),
        ("ambiguous", 4, 1),
        ("d00_chess_informant", 103, 0),
        ("electronic_campfire", 6, 0),
        ("europe_echecs", 307, 2),
        ("great_masters", 13, 0),
        ("hayes", 9, 1),
        ("human_computer", 29, 0),
        ("immortal_games", 36, 4),
        ("middleg", 481, 0),
        ("newyork1924", 110, 0),
        ("scca", 75, 0),
        ("schiller", 8, 0),
    ] {
        let summary = run_in(&folder, &format!("validate {name}.pgn --format jsonl"), "").json_lines().pop().unwrap();
        assert_eq!((&summary["games"], &summary["invalid"]), (&json!(games), &json!(invalid)), "{name}");
    }
}

#[test]
fn every_file_survives_round_trips() {
    let Some(folder) = shared("") else { return };
    let files = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    for file in files
        .filter(|path| path.extension().is_some_and(|it| ["pgn", "epd", "csv", "tsv"].iter().any(|known| it == *known)))
    {
        assert!(check_round_trips(&std::fs::read(&file).unwrap()).starts_with('['), "{}", file.display());
    }
}

#[test]
fn the_puzzles_convert_as_they_are() {
    let Some(folder) = shared("tactics") else { return };
    let run = run_in(&folder, "convert lichess-puzzles.csv", "");
    assert_eq!(
        (run.exit, run.out.matches("[PuzzleId ").count(), run.out.matches("[SetUp \"1\"]").count()),
        (0, 1499, 1499)
    );
}

#[test]
fn losses_and_judgements_agree_with_lichess() {
    let Some(path) = shared("judged/lichess.ndjson") else { return };
    let text = std::fs::read_to_string(path).unwrap();
    let review =
        |flags| super::run(&format!("annotate --reuse-evals --nodes 200 --format jsonl {flags}"), &text).json_lines();
    let games = review("--columns white_acpl,black_acpl");
    let moves = review("--rows moves --columns game,ply,judgement");
    let records: Vec<serde_json::Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(games.len(), 70);
    for (ours, theirs) in games.iter().zip(&records) {
        for side in ["white", "black"] {
            let [own, known] = [&ours[format!("{side}_acpl")], &theirs["players"][side]["analysis"]["acpl"]]
                .map(|it| it.as_f64().unwrap());
            assert!((own - known).abs() <= 1.0, "{} {side}: {own} and {known}", theirs["id"]);
        }
    }
    let index = |number: &serde_json::Value| number.as_u64().unwrap() as usize - 1;
    for row in &moves {
        // Lichess does not judge a move that its engine chose, which the scores alone cannot show.
        if let Some(known) = records[index(&row["game"])]["analysis"][index(&row["ply"])]["judgment"]["name"].as_str() {
            assert_eq!(row["judgement"], known.to_lowercase(), "{row}");
        }
    }
}

#[test]
fn the_puzzles_get_the_themes_that_lichess_gave_them() {
    let Some(folder) = shared("tactics") else { return };
    let theirs =
        run_in(&folder, "convert lichess-puzzles.csv --format csv --columns tag:Themes", "").column("tag:Themes");
    let ours = run_in(&folder, "puzzles --retag lichess-puzzles.csv", "").column("Themes");
    let themes =
        "fork pin skewer discoveredAttack hangingPiece deflection attraction sacrifice promotion backRankMate mateIn2";
    for theme in themes.split(' ') {
        let has = |themes: &&String| themes.split(' ').any(|own| own == theme);
        let agreed = theirs.iter().zip(&ours).filter(|(theirs, ours)| has(theirs) && has(ours)).count();
        assert!(20 * agreed >= 9 * theirs.iter().chain(&ours).filter(has).count(), "the F1 of {theme} is under 0.9");
    }
}
