//! The HTML pages, in Chromium. The checks themselves are in `tests/pages`.

use std::process::Command;

use super::{SAMPLE, folder, installed, run};

/// Runs the `group` of checks on `page`.
fn check_in_browser(group: &str, page: &str) {
    let Some(browser) = installed("chromium") else { return };
    let scripts = [include_str!("../../pages/driver.js"), include_str!("../../pages/checks.js")].concat();
    let driver = format!("<!doctype html><meta charset=utf-8><body></body><script>{scripts}</script>");
    let folder = folder(&[("page.html", page.as_bytes()), ("driver.html", driver.as_bytes())]);
    let flags = "--headless --no-sandbox --disable-gpu --disable-background-networking --user-data-dir=profile \
        --allow-file-access-from-files --window-size=1400,1000 --virtual-time-budget=60000 --dump-dom";
    let address = format!("file://{}#{group}", folder.path().join("driver.html").display());
    let output = Command::new(browser).current_dir(&folder).args(flags.split(' ')).arg(address).output().unwrap();
    let dom = String::from_utf8(output.stdout).unwrap();
    let outcome = dom.split_once("<body>").unwrap().1;
    assert!(outcome.starts_with("passed ") && !outcome.starts_with("passed 0"), "{outcome:.3000}");
}

#[test]
fn the_review_page_plays_every_line_and_fits_a_phone() {
    check_in_browser("review", &run("annotate testdata/pages/review.pgn --hints --nodes 3000 --format html", "").out);
}

#[test]
fn the_review_page_shows_what_the_file_has_without_hints() {
    let scored = "1. e4 {[%eval 0.3]} f6?! {[%eval 1.0]} 2. Ke2? {[%eval -0.5]} g5?? {[%eval 2.0]} *\n\n";
    let reviewed = run("annotate --hints --nodes 3000", "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0").out;
    let stripped = run("convert --strip marks", &reviewed).out;
    check_in_browser("ownScores", &run("annotate --format html", format!("{scored}{reviewed}{stripped}")).out);
}

#[test]
fn puzzles_can_be_solved_and_printed() {
    let puzzles = "FEN,Moves\nr3k3/pp6/8/3N4/8/8/PP6/1R4K1 b,b7b6 d5c7 e8d7 c7a8\n6k1/5ppp/8/8/8/8/8/RR4K1 b,g8h8 a1a8\n\
         8/P7/8/7k/8/8/8/K7 b,h5h4 a7a8q\n";
    check_in_browser("puzzles", &run("puzzles --retag --format html", puzzles).out);
}

#[test]
fn the_report_says_whose_figures_it_has_and_can_be_read_on_a_phone() {
    check_in_browser("report", &run("stats testdata/pages/report.pgn --player Alpha --format html", "").out);
}

#[test]
fn the_tree_is_walked_on_the_board_and_has_example_games() {
    let games = r#"[White "<img src=x></script>"][WhiteElo "2500"] 1. d4! {<img src=y>} Nf6 2. c4 e6 3. Nc3 Bb4 1-0
        1. d4 Nf6 2. c4 e6 3. Nc3 (3. g3) d5 1/2-1/2 [White "Gamma"] 1. c4 e6 2. d4 Nf6 3. Nf3 b6 0-1"#;
    check_in_browser("tree", &run("tree --variations --plies 5 --format html", games).out);
}

#[test]
fn a_page_with_nothing_on_it_says_so() {
    for command in ["stats", "annotate", "puzzles", "tree"] {
        check_in_browser("empty", &run(&format!("{command} --player Nobody --format html"), SAMPLE).out);
    }
}

#[test]
fn a_move_takes_about_a_dozen_bytes_of_the_page() {
    let size = |rounds| {
        run("annotate --format html", "e4 e5 ".to_owned() + &"Ke2 Ke7 Ke1 Ke8 ".repeat(rounds) + "*").out.len()
    };
    assert!((size(2) - size(1)) / 4 < 16);
}
