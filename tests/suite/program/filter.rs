//! Choosing games, and `filter`.

use std::fs;

use super::{SAMPLE, folder, run, run_in};
use crate::messy;

const GAMES: &str = r#"[White "Müller, Jörg"][Black "Carlsen, M"][WhiteElo "2000"][BlackElo "2800"][Date "2024.03.09"][ECO "B20"][TimeControl "180+2"]
1. e4 {[%eval 0.2]} c5 1-0
[White "Carlsenson"][Black "Muller"][WhiteElo "2100"][Date "2024.??.??"][ECO "A00"][Site "Oslo NOR"]
1. f3 e5 2. g4 Qh4# 0-1
[FEN "4k3/4p3/8/8/8/8/3r4/R3K3 w - - 0 1"][Date "2023.12.31"]
1. Kxd2 *
[White "Broken"]
1. e5 *
"#;

#[test]
fn each_flag_chooses_its_games() {
    for (flags, games) in [
        ("--player carlsen", "1"),
        ("--player MULLER", "12"),
        ("--white =jorg_muller", "1"),
        ("--black muller --result 0-1,*", "2"),
        ("--min-elo 2000", "1"),
        ("--max-elo 2500", ""),
        ("--since 2024", "12"),
        ("--since 2024-03 --until 2024-03-09", "1"),
        ("--until 2023", "3"),
        ("--eco B2-B99", "1"),
        ("--speed blitz", "1"),
        ("--tag site~NOR$ --tag ECO=A00", "2"),
        ("--min-plies 1 --max-plies 2", "13"),
        ("--ending checkmate", "2"),
        ("--position =rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR_b_KQkq_e3_0_1", "1"),
        ("--pieces KPvKR", "3"),
        ("--has-eval", "1"),
        ("--valid", "123"),
        ("--max-plies 2 --limit 2", "13"),
        ("--sample 0", ""),
    ] {
        assert_eq!(run(&format!("convert --format csv {flags}"), GAMES).column("game").concat(), games, "{flags}");
        assert_eq!(run(&format!("stats --format json {flags}"), GAMES).json()["games"], games.len(), "{flags}");
    }
}

#[test]
fn a_game_that_its_tags_rule_out_is_not_replayed() {
    let run = run("filter --player Nobody", GAMES);
    assert_eq!((run.exit, run.out.as_str(), run.err.as_str()), (0, "", "warning: no player matches \"Nobody\"\n"));
}

#[test]
fn passing_over_games_finds_the_same_games_as_reading_them() {
    let mut random = fastrand::Rng::with_seed(8);
    let mut bytes: Vec<u8> = (messy::games(9, 300).iter().flat_map(|game| [&game.messy, &game.clean]))
        .flat_map(|text| text.bytes())
        .collect();
    for _ in 0..1500 {
        let at = random.usize(..bytes.len());
        bytes.splice(
            at..at,
            random
                .choice(["{", "}", "(", ")", ";", "\n\nprose\n\n", " 1 - 0 ", "*", "\n===\n", "\n% {\n"])
                .unwrap()
                .bytes(),
        );
    }
    let [read, skimmed] = ["", " --sample 1"].map(|flags| run(&format!("convert --format jsonl{flags}"), &bytes));
    assert!(read.out.lines().count() > 500 && read.out == skimmed.out && read.err == skimmed.err);
}

#[test]
fn a_bad_value_is_refused_with_a_good_one() {
    for (flags, example) in [
        ("--since 03/04/2024", "2024-03-09"),
        ("--eco B99-B20", "B20-B99"),
        ("--position 8/8", "rnbqkbnr/"),
        ("--tag Event~(", "Site=London"),
        ("--pieces RPvR", "KRPvKR"),
        ("--shard 0/2", "2/8"),
        ("--sample 5", "0.01"),
        ("--min-elo 2 --max-elo 1", "--min-elo 1800"),
        ("--shard 1/2 --dedupe", "--dedupe"),
    ] {
        let run = run(&format!("filter {flags}"), GAMES);
        assert!(run.exit == 2 && run.err.contains(example), "{flags}: {}", run.err);
    }
}

#[test]
fn samples_and_shards_go_by_the_files_name_alone() {
    let text = "1. e4 *\n".repeat(20);
    let folder = folder(&[("a.pgn", text.as_bytes()), ("deep/a.pgn", text.as_bytes())]);
    let chosen = |flags| run_in(folder.path(), &format!("convert --format csv {flags}"), "").column("game").join(" ");
    assert_eq!(chosen("deep/a.pgn --shard 1/3"), chosen("a.pgn --shard 1/3"));
    assert_ne!(chosen("a.pgn --sample 0.3"), chosen("a.pgn --sample 0.3 --sample-seed 1"));
    // Users' samples must come out the same in every release.
    assert_eq!([chosen("a.pgn --shard 1/3"), chosen("a.pgn --sample 0.3")], ["3 4 6 9 10 12 13", "3 11 14 15"]);
}

#[test]
fn games_are_written_as_they_were() {
    assert_eq!(
        run("filter --min-plies 1", "Title\n\n[white  A]\n1.e2e4 {x}  1:0\n[White \"B\"]\n*").out,
        "[white  A]\n1.e2e4 {x}  1:0\n\n"
    );
    let epd = "7k/8/6K1/8/8/8/8/R7 w - -  bm Ra8;\n";
    assert_eq!(run_in(folder(&[("a.epd", epd.repeat(2).as_bytes())]).path(), "filter a.epd --dedupe", "").out, epd);
}

#[test]
fn dedupe_keeps_the_fullest_copy_and_says_why_the_others_went() {
    let game = |white: &str, round: u8, moves: &str| {
        format!("[White \"{white}\"][Black \"Beta, B\"][Round \"{round}\"]\n{moves}\n")
    };
    let text = [
        game("Müller, K", 1, "1. e4 e5 *"),
        game("Karsten Mueller", 1, "1. e4 e5 2. Nf3 1/2-1/2"),
        game("MULLER", 1, "1. e2e4 {best} e5 2. Nf3 1/2-1/2"),
        game("Gamma", 1, "1. e4 e5 2. Nf3 1/2-1/2"),
        game("Gamma", 2, "1. e4 e5 2. Nf3 1/2-1/2"),
        game("Gamma", 1, "1-0"),
        game("Delta", 1, "1-0"),
    ];
    let folder = folder(&[]);
    assert_eq!(run_in(folder.path(), "filter --duplicates gone.pgn", text.concat()).out, text[2..].join("\n") + "\n");
    let gone = fs::read_to_string(folder.path().join("gone.pgn")).unwrap();
    assert!(
        gone.starts_with(
            "{game 1 of - is a duplicate of game 3 of -: the same players, with the moves cut short}\n[White \"Müller"
        ),
        "{gone}"
    );
    assert!(
        gone.contains("{game 2 of - is a duplicate of game 3 of -: the same players and moves, with fewer"),
        "{gone}"
    );
}

#[test]
fn sorting_takes_rounds_as_numbers() {
    let text: String =
        [("2024.01.02", "1"), ("2024.1.1", "2.10"), ("????.??.??", "0"), ("2024.01.01", "10"), ("2024.01.01", "2.9")]
            .map(|(date, round)| format!("[Date \"{date}\"][Round \"{round}\"]\n*\n"))
            .concat();
    assert_eq!(
        run("convert --format csv", run("filter --sort date,event,round", text).out).column("round"),
        ["2.9", "2.10", "10", "1", "0"]
    );
}

#[test]
fn splitting_makes_safe_names_for_any_number_of_files() {
    let events = ["../../etc/x", "-rf", "CON", "a b", "A/B", "?", "a b"]
        .map(str::to_owned)
        .into_iter()
        .chain((0..2000).map(|number| format!("n{number}")));
    let text: String = events.map(|event| format!("[Event \"{event}\"]\n*\n")).collect();
    let folder = folder(&[]);
    let names = |name| {
        fs::read_dir(folder.path().join(name))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!(run_in(folder.path(), "filter --split-by Event -o out", text).exit, 0);
    assert_eq!(
        names("out").iter().filter(|name| !name.starts_with('n')).collect::<Vec<_>>(),
        ["A_B.pgn", "CON_.pgn", "a_b~6.pgn", "etc_x.pgn", "rf.pgn", "unknown.pgn"]
    );
    assert_eq!(
        (names("out").len(), fs::read_to_string(folder.path().join("out/a_b~6.pgn")).unwrap().matches('*').count()),
        (2006, 2)
    );
    run_in(folder.path(), "filter --split-by 2 -o parts", SAMPLE);
    assert_eq!(
        (Vec::from_iter(names("parts")), names("").len()),
        (vec!["000001.pgn".to_owned(), "000002.pgn".to_owned()], 2)
    );
}

#[test]
#[cfg(unix)]
fn only_a_large_sort_needs_temporary_files_and_says_if_it_cannot_write_them() {
    let folder = folder(&[]);
    let game = format!("[Event \"E\"]\n{{{}}} 1. e4 *\n", "word ".repeat(10_000));
    for (games, exit) in [(2, 0), (120, 2)] {
        let mut program = assert_cmd::Command::new(super::program());
        program.args(["filter", "--sort", "event"]).env("TMPDIR", folder.path().join("missing"));
        let output = program.write_stdin(game.repeat(games)).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), said.contains("sorting needs room in")), (Some(exit), exit == 2), "{said}");
    }
}

#[test]
fn a_scrap_of_moves_stays_apart_from_the_game_before_it() {
    for scrap in ["2. Nf3 Nc6 *", "1... e5 2. Nf3 *", "e5 2. Nf3 *", "e5 1-0", "23. Rxe5 Qd7 24. Re7 *"] {
        let folder = folder(&[("a.pgn", b"[White \"A\"]\n1. e4 0-1\n"), ("b.pgn", scrap.as_bytes())]);
        for command in ["filter", "convert"] {
            let joined = run_in(folder.path(), &format!("{command} a.pgn b.pgn"), "").out;
            let plies = run("convert --format csv --columns plies", &joined).column("plies");
            assert_eq!((plies.len(), plies[0].as_str()), (2, "1"), "{joined}");
        }
    }
}
