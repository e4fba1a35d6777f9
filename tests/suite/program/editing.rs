//! The edits that `convert` makes.

use std::fs;

use super::{folder, run_line, run_line_in};

const GAME: &str = r#"[Event "Club"][Site "Leeds"][White "Alpha"][Black "Beta"][Result "1-0"][PlyCount "5"]
1. e4 {First} e5 (1... c5 {Sicilian} 2. Nf3 (2. c3 d5) 2... d6) ({Only words}) 2. Nf3 $1 Nc6 3. Bb5 1-0"#;

fn converted(flags: &str, input: &str) -> String {
    let run = run_line(&format!("convert {flags}"), input);
    assert!(run.exit < 2, "{flags}: {}", run.err);
    Vec::from_iter(run.out.split_whitespace()).join(" ")
}

#[test]
fn tags_are_set_dropped_and_kept() {
    let edited = |flags: &str| converted(&format!("--first-plies 0 {flags}"), GAME);
    assert_eq!(edited("--keep-tags white --set-tag 'Note=a \"b\"=c'"), r#"[White "Alpha"] [Note "a \"b\"=c"] 1-0"#);
    assert_eq!(
        edited("--keep-tags Site --set-tag site=York --set-tag Result=0-1"),
        r#"[Site "York"] [Result "0-1"] 0-1"#
    );
    assert_eq!(edited("--drop-tags Event,Site,Date,Round,Black,Result"), r#"[White "Alpha"] [PlyCount "0"] 1-0"#);
    assert_eq!(
        edited("--drop-tags site --set-tag WhiteElo=2000 --format csv --columns site,white_elo"),
        "site,white_elo ,2000"
    );
    let study = r#"[FEN "7k/8/8/8/8/8/R7/K7 w - - 0 1"] 1. Rh2+ *"#;
    assert!(converted("--keep-tags White", study).contains("[FEN "));
    for flags in
        ["--drop-tags fen", "--set-tag Variant=x", "--set-tag 'A B=c'", "--set-tag Result=won", "--set-tag Site"]
    {
        assert_eq!(run_line(&format!("convert {flags}"), GAME).exit, 2, "{flags}");
    }
}

#[test]
fn a_broken_game_gets_the_edits_to_its_tags() {
    let broken = "[Event \"Club\"]\n[White \"Alpha\"] [Black \"Beta\"]\n\n1. e4 e4 {stays}  2. Nf3 *";
    let flags = "--drop-tags White --set-tag Event=Open --set-tag Round=2 --first-plies 1";
    let run = run_line(&format!("convert {flags}"), broken);
    assert_eq!(run.out, "[Event \"Open\"]\n[Black \"Beta\"]\n[Round \"2\"]\n\n1. e4 e4 {stays}  2. Nf3 *\n\n");
    assert!(run.err.contains("neither cut nor split: 1"), "{}", run.err);
    let json = converted(&format!("--format jsonl {flags}"), broken);
    assert!(!json.contains("Alpha") && json.contains("{stays}"), "{json}");
}

#[test]
fn games_are_cut_short_with_their_variations() {
    let cut = converted("--first-plies 3 --keep-tags PlyCount", GAME);
    assert_eq!(
        cut,
        r#"[PlyCount "3"] 1. e4 {First} 1... e5 (1... c5 {Sicilian} 2. Nf3 (2. c3)) ({Only words}) 2. Nf3 $1 1-0"#
    );
    let columns = "--format csv --columns plies,ending,result";
    assert_eq!(
        converted(&format!("--first-plies 3 {columns}"), "1. f3 e5 2. g4 Qh4# 0-1"),
        "plies,ending,result 3,,0-1"
    );
}

#[test]
fn variations_become_games() {
    let lines = [
        "1. e4 {First} 1... e5 {Only words} 2. Nf3 $1 2... Nc6 3. Bb5 1-0",
        "1. e4 {First} 1... c5 {Sicilian} 2. Nf3 d6 *",
        "1. e4 {First} 1... c5 {Sicilian} 2. c3 d5 *",
    ];
    assert_eq!(converted("--split-variations --strip tags", GAME), lines.join(" "));
    assert_eq!(
        converted("--split-variations --format csv --columns tag:PlyCount,tag:Result", GAME),
        "tag:PlyCount,tag:Result 5,1-0 4,* 4,*"
    );
}

#[test]
fn moves_are_written_in_each_language_and_read_back() {
    let game = "1. e4 d5 2. exd5 c6 3. dxc6 Nf6 4. cxb7 Kd7 5. bxa8=Q Qe8 6. Bb5+ Kd8 7. Nf3 Rg8 8. O-O *";
    assert!(converted("--write-lang de", game).contains("Sf6 4. cxb7 Kd7 5. bxa8=D De8 6. Lb5+ Kd8 7. Sf3 Tg8 8. O-O"));
    for language in ["en", "de", "fr", "es", "it", "nl", "pt", "ru"] {
        let written = converted(&format!("--write-lang {language}"), game);
        assert_eq!(converted(&format!("--lang {language} --strip tags"), &written), game, "{language}");
    }
    assert_eq!(run_line("convert --write-lang de --notation uci", game).exit, 2);
}

#[test]
fn letters_that_pass_for_english_get_a_warning_and_a_backup() {
    for (language, game, is_ambiguous) in [
        ("nl", "1. Nf3 Nf6 *", true),
        ("nl", "1. Nf3 e6 2. e3 Be7 *", false),
        ("fr", "1. e4 e5 2. Ke2 *", true),
        ("de", "1. e4 e5 2. Ke2 *", false),
    ] {
        let folder = folder(&[("a.pgn", game.as_bytes())]);
        let run = run_line_in(folder.path(), &format!("convert a.pgn --write-lang {language} -o a.pgn"), "");
        let has_backup = folder.path().join("a.pgn.bak").exists();
        assert_eq!([run.err.contains("pass for English"), has_backup], [is_ambiguous; 2], "{language}: {game}");
    }
}

#[test]
fn a_tag_to_keep_or_drop_that_no_game_has_is_named() {
    for flag in ["--keep-tags", "--drop-tags"] {
        let err = run_line(&format!("convert {flag} white,Blak"), GAME).err;
        assert_eq!(err, "warning: no game has the tag \"Blak\"\n");
    }
}

#[test]
fn lines_have_the_width_that_is_asked_for() {
    let game = format!("1. e4 {{{}\nlast}} e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 *", "word ".repeat(30).trim());
    let movetext = |width: usize| run_line(&format!("convert --strip tags --wrap {width}"), &game).out;
    assert_eq!(movetext(0).trim().lines().count(), 1);
    assert_eq!(movetext(20).lines().map(str::len).max(), Some(20));
    assert!(movetext(1).split_whitespace().eq(movetext(0).split_whitespace()));
}

#[test]
fn epd_is_labelled_for_tuning() {
    let game = "1. f3 {[%eval -0.5]} e5 {[%eval -0.6]} 2. g4 {[%eval #-1]} Qh4# 0-1";
    let out = run_line("convert --format epd --operations c9,ce,bm", game).out;
    let operations = Vec::from_iter(out.lines().map(|line| line.splitn(5, ' ').last().unwrap()));
    let labels = [
        r#"bm e5; c9 "0-1"; ce 50;"#,
        r#"bm g4; c9 "0-1"; ce -60;"#,
        r#"bm Qh4#; c9 "0-1"; ce 32766;"#,
        r#"c9 "0-1";"#,
    ];
    assert_eq!(operations, labels);
    assert_eq!(run_line("validate --from epd", &out).exit, 0);
    assert_eq!(
        converted("--from epd --format epd --operations c9,hmvc", "7k/8/8/8/8/8/R7/K7 w - - c9 \"1-0\";"),
        "7k/8/8/8/8/8/R7/K7 w - - c9 \"1-0\"; hmvc 0;"
    );
    assert_eq!(run_line("convert --operations c9", game).exit, 2);
}

#[test]
fn an_edit_in_place_that_loses_something_keeps_a_backup() {
    for (flags, is_kept) in [
        ("--set-tag Annotator=Me", false),
        ("--drop-tags Annotator --first-plies 9", false),
        ("--set-tag Site=York", true),
        ("--drop-tags Site", true),
        ("--first-plies 4", true),
        ("--split-variations", true),
    ] {
        let folder = folder(&[("a.pgn", GAME.as_bytes())]);
        assert_eq!(run_line_in(folder.path(), &format!("convert a.pgn -o a.pgn {flags}"), "").exit, 0);
        assert_eq!(
            fs::read_to_string(folder.path().join("a.pgn.bak")).ok().as_deref(),
            is_kept.then_some(GAME),
            "{flags}"
        );
    }
}
