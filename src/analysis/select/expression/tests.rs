use super::{GameTest, MoveTest};
use crate::notation::expression::DEEPEST_NESTING;

/// The message, and the text above the marks.
fn refusal(text: &str) -> (String, String) {
    let error = text.parse::<MoveTest>().unwrap_err().to_string();
    let [message, "", line, marks] = Vec::from_iter(error.lines())[..] else { panic!("{error}") };
    (message.to_owned(), line.chars().zip(marks.chars()).filter(|&(_, mark)| mark == '^').map(|(c, _)| c).collect())
}

#[test]
fn a_fault_is_marked_and_explained() {
    for (text, spot, words) in [
        ("ply > 1 and chek", "chek", "the nearest is check"),
        ("ply", "ply", "a test is needed"),
        ("white > 3", "white > 3", "a text cannot be compared with a number"),
        ("result = 1-0", "result = 1-0", "needs quotes"),
        ("result = 'draw'", "'draw'", "\"1/2-1/2\""),
        ("piece = 'q'", "'q'", "\"Q\""),
        ("san ~ '('", "'('", "no regular expression"),
        ("white + 1 > 2", "white", "take numbers"),
        ("check && capture", "&", "\"and\""),
        ("1 < ply < 3", "<", "cannot be chained"),
        ("count(X) = 1", "X", "FEN letters"),
        ("count(P, d9) = 1", "d9", "squares are like"),
        ("white = 'a", "'", "never closed"),
        ("check)", ")", "closes nothing"),
        ("timestamp > 5", "5", "a timestamp"),
        ("best_san = 'e4'", "best_san", "engine's review"),
    ] {
        let (message, marked) = refusal(text);
        assert!(marked == spot && message.contains(words), "{text}: {marked}: {message}");
    }
}

#[test]
fn a_test_on_games_has_no_move_columns() {
    for text in ["ply > 1", "count(Q) = 0"] {
        assert!(text.parse::<GameTest>().unwrap_err().to_string().contains("--at"), "{text}");
    }
}

#[test]
fn nesting_is_limited_and_length_is_not() {
    let nested = |depth: usize| format!("{}check{}", "(".repeat(depth), ")".repeat(depth));
    assert!(nested(DEEPEST_NESTING).parse::<MoveTest>().is_ok());
    for text in [nested(DEEPEST_NESTING + 1), nested(100_000), "not ".repeat(100_000), "-".repeat(100_000)] {
        assert!(refusal(&text).0.contains("64 deep"));
    }
    assert!(vec!["ply = 1"; 20_000].join(" or ").parse::<MoveTest>().is_ok());
}
