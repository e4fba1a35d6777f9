//! Choosing games and moves by expressions, lines, colours and other collections.

use super::{folder, run_in, run_line, run_line_in};
use crate::support::shared;

const GAMES: &str = r#"
[White "Alpha"][Black "Beta"][Result "1-0"][WhiteElo "2400"][BlackElo "2100"][Round "1"][Date "2024.03.09"]
[UTCDate "2024.03.09"][UTCTime "14:30:00"]
1. e4 {[%eval 0.2]} e5 {[%eval 0.2]} 2. Bc4 {[%eval 0.1]} Nc6 {[%eval 0.1]} 3. Qh5 {[%eval 0.0]} Nf6 {[%eval #1]} 4. Qxf7# 1-0

[White "Beta"][Black "Alpha"][Result "0-1"][WhiteElo "2100"][BlackElo "2400"][Round "10"][Date "2024.04.01"]
1. a3 e5 2. e4 Bc5 3. Nc3 Qh4 4. Nf3 Qxf2# 0-1

[White "Gamma"][Black "Delta"][Result "1/2-1/2"]
1. Nf3 c5 (1... d5 2. d4 (2. c4 dxc4) 2... Nf6) 2. e4 d6 1/2-1/2
"#;

/// The numbers of the games that are chosen. A count alone is done during the replay and otherwise after it, so both ways
/// are run.
fn chosen(flags: &str) -> String {
    let [quick, full] = ["game", "game,san"].map(|columns| {
        let run = run_line(&format!("convert --format csv --columns {columns} {flags}"), GAMES);
        assert_eq!(run.exit, 0, "{flags}: {}", run.err);
        run.column("game").concat()
    });
    assert_eq!(quick, full, "{flags}");
    quick
}

#[test]
fn expressions_choose_games() {
    for (flags, games) in [
        ("--where 'white_elo - black_elo > 200'", "1"),
        ("--where '-white_elo > -2200'", "2"),
        ("--where 'white_elo != 2400'", "2"),
        ("--where 'not white_elo = 2400'", "23"),
        ("--where 'white_elo is null'", "3"),
        (r#"--where 'tag:Round = "1"'"#, "1"),
        ("--where 'tag:Round > 9'", "2"),
        (r#"--where 'white ~ "^[AG]" and plies < 5 or result = "0-1"'"#, "23"),
        (r#"--where 'white ~ "^[AG]" and (plies < 5 or result = "0-1")'"#, "3"),
        (r#"--where 'date >= "2024.04"'"#, "2"),
        (r#"--where 'date <= "2024-03"'"#, "1"),
        (r#"--where '"2024-03" < date'"#, "2"),
        (r#"--where 'date = "2024"'"#, "12"),
        (r#"--where 'date > "2024"'"#, ""),
        ("--where 'tag:Round < tag:WhiteElo'", "12"),
        ("--where 'tag:White < tag:Black'", "1"),
        (r#"--at 'key = "823C9B50FD114196"'"#, "1"),
        (r#"--where 'timestamp = "2024-03-09 14:30"'"#, "1"),
        (r#"--where 'family = "Sicilian Defense"'"#, "3"),
        ("--at 'count(p) = 7'", "1"),
        ("--at 'count(Qq, h4-h5) > 0'", "12"),
        ("--at 'count(K) = 1'", "123"),
        ("--at 'count(P, a2) = 0 and count(P, a3) = 1'", "2"),
        (r#"--at 'capture and mover = "Alpha" and mover_elo > 2300 and piece = "Q"'"#, "12"),
        (r#"--at 'judgement = "blunder"'"#, "1"),
        (r#"--at 'to = "e4"' --at 'to = "a3"'"#, "2"),
    ] {
        assert_eq!(chosen(flags), games, "{flags}");
    }
}

#[test]
fn lines_variations_colours_and_inversion() {
    for (flags, games) in [
        ("--line '1.e4 c5 2.Nf3'", "3"),
        ("--line 'd4 d5 Nf3'", ""),
        ("--line 'd4 d5 Nf3' --variations", "3"),
        ("--at 'count(p, c4) = 1'", ""),
        ("--at 'count(p, c4) = 1' --variations", "3"),
        (r#"--at 'san = "dxc4" and ply = 4' --variations"#, "3"),
        ("--at 'count(Q, f7) = 1'", "1"),
        ("--at 'count(Q, f7) = 1' --either-colour", "12"),
        (r#"--at 'san = "Qxf7#"' --either-colour"#, "12"),
        ("--white alpha --result 1-0 --either-colour", "12"),
        ("--white alpha --result 0-1 --either-colour", ""),
        ("--tag WhiteElo=2400 --tag Result=1-0 --either-colour", "12"),
        ("--where 'white_elo > black_elo and material > 0' --either-colour", "12"),
        ("--invert", ""),
        ("--white alpha --invert", "23"),
        ("--white alpha --either-colour --invert", "3"),
        ("--player alpha --min-plies 8 --invert", "13"),
        ("--at 'count(p) = 7' --invert --limit 1", "2"),
    ] {
        assert_eq!(chosen(flags), games, "{flags}");
    }
}

#[test]
fn only_the_moves_that_meet_the_expression_are_written() {
    let at = r#"--at 'piece = "Q"'"#;
    let table = run_line(&format!("convert --format csv --rows moves --columns game,ply,san,from {at}"), GAMES).out;
    assert_eq!(table, "game,ply,san,from\n1,5,Qh5,d1\n1,7,Qxf7#,h5\n2,6,Qh4,d8\n2,8,Qxf2#,h4\n");
    for output in ["convert --format fen", "convert --format epd", "suggest --nodes 100 --format jsonl"] {
        assert!((2..=4).contains(&run_line(&format!("{output} {at}"), GAMES).out.lines().count()), "{output}");
    }
    let split = "convert --format csv --rows moves --columns san --at capture --variations --split-variations";
    assert_eq!(run_line(split, GAMES).column("san"), ["Qxf7#", "Qxf2#", "dxc4"]);
}

#[test]
fn tags_that_spell_numbers_and_dates_that_are_partly_known() {
    let game = r#"[Date "2024.??.??"][WhiteElo "950"][BlackElo "2,105"][A "-5"][B "+5"] *"#;
    for (test, is_met) in [
        ("tag:WhiteElo < tag:BlackElo and tag:A < tag:B and tag:BlackElo = 2105", true),
        (r#"date >= "2024-01-01" and date <= "2024""#, true),
        (r#"date < "2024-01-01" or date = "2024-01" or date != "2024-01""#, false),
    ] {
        assert_eq!(!run_line(&format!("filter --where '{test}'"), game).out.is_empty(), is_met, "{test}");
    }
}

#[test]
fn a_match_that_is_only_in_a_variation_is_told_of_where_moves_are_written() {
    let told = |flags: &str| run_line(&format!("convert --variations --at 'san = \"dxc4\"' {flags}"), GAMES).err;
    assert!(told("--format fen").contains("only in a variation"));
    assert_eq!([told("--format fen --split-variations"), told("--format csv")], ["", ""]);
}

#[test]
fn random_splits_a_sample() {
    let half = run_line("convert --format csv --sample 0.5 --where 'random < 0.5'", GAMES.repeat(200));
    assert!((110..190).contains(&half.csv().len()), "{}", half.csv().len());
}

#[test]
fn an_inverted_choice_of_a_player_gets_no_report_on_them() {
    let stats = run_line("stats --player alpha --invert", GAMES).out;
    assert!(stats.starts_with("Statistics: 1 game, 4 plies"), "{stats}");
}

#[test]
fn a_suggestion_for_one_chosen_move_is_laid_out_as_for_several() {
    let out = run_line("suggest --nodes 200 --at 'ply = 3'", "1. e4 e5 2. Bc4 Nc6 *").out;
    assert!(out.starts_with("Game 1: ? – ?\n  2... Nc6       "), "{out}");
}

#[test]
fn random_is_fixed_by_the_seed() {
    let plies =
        |flags: &str| run_line(&format!("convert --format fen --at 'random < 0.5' {flags}"), GAMES.repeat(50)).out;
    assert!((420..530).contains(&plies("").lines().count()));
    assert_eq!(plies("-j1"), plies("-j2"));
    assert_ne!(plies(""), plies("--sample-seed 1"));
}

#[test]
fn a_test_on_tags_spares_the_replay() {
    let broken = r#"[White "Alpha"] 1. e5 * [White "Beta"] 1. e4 *"#;
    for flags in [r#"--where 'white = "Beta" and plies > 0'"#, r#"--at 'white = "Beta" and ply = 1'"#] {
        let run = run_line(&format!("filter {flags}"), broken);
        assert_eq!((run.exit, run.out.trim()), (0, "[White \"Beta\"] 1. e4 *"), "{}", run.err);
    }
}

#[test]
fn a_bad_expression_is_refused_before_any_input_is_read() {
    let run = run_line("filter missing.pgn --where 'plies > 1 and whte_elo > 2000'", "");
    assert_eq!(run.exit, 2);
    assert!(run.err.contains("the nearest is white_elo") && !run.err.contains("missing.pgn"), "{}", run.err);
    assert!(run.err.contains("  plies > 1 and whte_elo > 2000\n                ^^^^^^^^"), "{}", run.err);
}

#[test]
fn new_to_leaves_out_the_games_that_a_file_has() {
    let opening = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6";
    let game = |white: &str, moves: &str| format!("[White \"{white}\"][Black \"Beta, Bob\"]\n{moves} *\n\n");
    let known = game("Alpha, Ann", &format!("{opening} 8. c3")) + "1. d4 d5 *\n\n1. e5 *\n";
    let folder = folder(&[("known.pgn", known.as_bytes()), ("empty.pgn", b"no games here")]);
    let input = [
        game("A. ALPHA", &format!("{opening} 8. c3 {{A note}}")),
        game("Alpha, Ann", opening),
        game("Alpha, Ann", &format!("{opening} 8. c3 O-O")),
        game("Gamma, Gus", &format!("{opening} 8. c3")),
        "1. d4 d5 *\n\n1. d4 *\n\n1. e5 *\n".to_owned(),
    ];
    let new = |flags: &str| run_line_in(folder.path(), &format!("convert --format csv {flags}"), input.concat());
    assert_eq!(new("--new-to known.pgn").column("game"), ["3", "4", "6"]);
    assert_eq!(new("--new-to known.pgn --invert").column("game"), ["1", "2", "5", "7"]);
    for flags in ["--new-to missing.pgn", "--new-to empty.pgn", "--new-to known.pgn -o known.pgn"] {
        assert_eq!(new(flags).exit, 2, "{flags}");
    }
}

#[test]
fn statistics_take_two_keys_and_merge() {
    let stats = run_line("stats --by player,month --format json", GAMES);
    let keys = Vec::from_iter(
        stats.json()["groups"].as_array().unwrap().iter().map(|it| format!("{} {}", it["keys"], it["wins"])),
    );
    assert_eq!(keys[..3], [r#"["Alpha","2024-03"] 1"#, r#"["Alpha","2024-04"] 1"#, r#"["Beta","2024-03"] 0"#]);
    let merged = run_line("stats --merge --format csv", stats.out.repeat(2)).csv();
    let first = merged.iter().find(|row| row["section"] == "groups").unwrap();
    assert_eq!(
        ["key", "player", "month", "games"].map(|name| &first[name]),
        ["Alpha / 2024-03", "Alpha", "2024-03", "2"]
    );
    assert_eq!(run_line("stats --by eco,year,month", GAMES).exit, 2);
}

#[test]
fn games_are_split_by_their_family() {
    let folder = folder(&[]);
    assert_eq!(run_in(folder.path(), "filter --split-by family -o parts", GAMES).exit, 0);
    assert!(folder.path().join("parts/Sicilian_Defense.pgn").exists());
}

/// The counts of games, and of moves for `--at`, are python-chess's.
#[test]
fn expressions_give_the_known_counts_on_the_samples() {
    let Some(folder) = shared("games") else { return };
    for (flags, games, moves) in [
        (
            r#"--where 'white_elo - black_elo > 200 and result = "0-1" and not (eco ~ "^B" or tag:Round = "1")'"#,
            18,
            1697,
        ),
        ("--where 'not white_elo >= 1500'", 157, 9335),
        (r#"--where 'plies <= 40 and result != "1/2-1/2"'"#, 115, 3044),
        (r#"--where 'ending = "checkmate" and material < 0 and result = "1-0"'"#, 13, 837),
        ("--where 'time_base + time_increment = 182'", 19, 1327),
        ("--where 'tag:WhiteRatingDiff < -8'", 23, 1337),
        (r#"--where 'timestamp > "2025-05-01 00:00:20"'"#, 100, 6690),
        (r#"--either-colour --where 'result = "1-0" and white_elo + 100 < black_elo'"#, 120, 11265),
        ("--line 'c4 e6 d4 d5'", 64, 6358),
        ("--invert --at 'count(Qq) = 0'", 719, 46371),
        ("--at 'count(QqBbNn) = 0 and count(R) = 1 and count(r) = 1'", 171, 5041),
        ("--at 'count(P, d4) = 1 and count(P, c2-c7, e2-e7) = 0'", 239, 4201),
        ("--either-colour --at 'count(P, d4) = 1 and count(P, c2-c7, e2-e7) = 0'", 421, 8047),
        ("--at 'count(B, light) = 1 and count(b, dark) = 1 and count(BbQqNn) = 2'", 37, 1510),
        ("--at 'count(K, c1) + count(k, g8) = 2'", 102, 1484),
        ("--at 'count(Q) - count(q) >= 2'", 9, 58),
        (r#"--at 'check and capture and piece = "N"'"#, 296, 335),
        (r#"--at 'promotion != "Q"'"#, 6, 7),
        (r#"--at 'from = "e1" and to = "g1" and ply > 30'"#, 105, 109),
        ("--at 'clock < 5 and mover_elo > 1800'", 56, 369),
        (r#"--at 'key = "0756b94461c50fb0"'"#, 45, 45),
        (r#"--at 'material <= -5 and side = "black" and result = "1-0"'"#, 251, 504),
        (r#"--at 'fen_before ~ " [a-h][36] " and not san ~ "^[a-h]x"'"#, 87, 90),
    ] {
        let rows = |rows: &str| {
            run_line_in(
                &folder,
                &format!("convert lichess.pgn twic.pgn --format csv --columns game --rows {rows} {flags}"),
                "",
            )
            .csv()
            .len()
        };
        assert_eq!((rows("games"), rows("moves")), (games, moves), "{flags}");
    }
}
