//! The fuzz check on expressions.

use crate::{Batch, Options, Selection, Source, ops::Validate};

/// Games with every kind of cell, with a variation, and with a fault.
const GAMES: &str = r#"
[White "A \"B\""][Black "C"][WhiteElo "2000"][Date "2024.03.09"][UTCDate "2024.03.09"][UTCTime "01:02:03"][TimeControl "60+1"]
1. e4 {[%eval 0.3] [%clk 0:01:00]} d5 $1 {[%eval #3]} (1... c5 2. Nf3) 2. exd5 Qxd5 1-0

[FEN "r3k3/1P6/8/8/4p3/8/3P4/4K2R w Kq - 0 1"][Result "0-1"][White Elo "1500"]
1. d4 exd3 2. O-O -- 3. bxa8=N 0-1

[Round "1"] 1. e4 e4 *

[Result "+/-"] +/-
"#;

/// How many games are chosen. A count is made during the replay unless the job `keeps_moves`.
fn chosen(selection: &Selection, keeps_moves: bool) -> u64 {
    let batch = Batch::from_sources([Source::bytes("games", GAMES)]).select(selection.clone());
    let batch = batch.options(Options { suggestions: false, ..Options::default() }).jobs(1);
    if keeps_moves {
        batch.map(|_| (), |()| ()).unwrap().games
    } else {
        Validate::new(batch).run(&mut ()).unwrap().games
    }
}

/// Checks that the text is refused with its spot marked, or else divides the games in the same way on every path.
pub fn expression(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let mut selection =
        Selection { either_colour: bytes.len() % 2 == 1, variations: bytes.len() % 3 == 1, ..Selection::default() };
    match (text.parse(), text.parse()) {
        (Ok(test), _) => selection.game_tests.push(test),
        (_, Ok(test)) => selection.move_tests.push(test),
        (_, Err(error)) => return assert!(error.to_string().ends_with('^'), "{error}"),
    }
    let games = chosen(&selection, false);
    assert_eq!(games, chosen(&selection, true));
    // An inverted selection asks the tags the opposite question, so this checks them against the replay.
    assert_eq!(games + chosen(&Selection { invert: true, ..selection }, false), 4);
}
