//! `pgnkit tree`

use std::fs;

use pgnkit::{
    Batch, Cancellation, Source,
    ops::{Destination, Error, OpeningMove, Tree, TreeFormat},
};
use serde_json::{Value, json};

use super::{SAMPLE, folder, run, run_in};
use crate::random_games::random_pgn;

const TRANSPOSING: &str = r#"[WhiteElo "2000"][BlackElo "1800"] 1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 1-0
[WhiteElo "2101"] 1. d4 Nf6 2. c4 e6 3. Nf3 1/2-1/2
[WhiteElo "2301"] 1. c4 e6 2. d4 Nf6 3. Nc3 d5 0-1
1. d4 Nf6 2. c4 e6 3. Nc3 *
"#;

/// The node that `line` leads to in a tree's JSON.
fn at<'a>(tree: &'a Value, line: &str) -> &'a Value {
    let reply = |node: &'a Value, san| node["moves"].as_array().unwrap().iter().find(|it| it["san"] == san).unwrap();
    line.split_whitespace().fold(tree, reply)
}

/// Each move of a node, with its games.
fn moves(node: &Value) -> String {
    let describe = |it: &Value| format!("{} {}", it["san"].as_str().unwrap(), it["games"]);
    node["moves"].as_array().unwrap().iter().map(describe).collect::<Vec<_>>().join(", ")
}

fn movetext(pgn: &str) -> String {
    pgn.split_once("\n\n").unwrap().1.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn transpositions_merge_under_every_move_order() {
    let tree = run("tree --format json", TRANSPOSING).json();
    assert_eq!((&tree["games"], moves(&tree)), (&json!(4), "d4 3, c4 1".to_owned()));
    assert_eq!(moves(at(&tree, "d4 Nf6 c4 e6")), "Nc3 3, Nf3 1");
    assert_eq!(at(&tree, "c4 e6 d4 Nf6")["moves"][0]["moves"], at(&tree, "d4 Nf6 c4 e6 Nc3")["moves"]);
    assert_eq!(
        run("tree --format json --moves =1._c4_e6_2.d4_Nf6 --plies 1 --min-games 2", TRANSPOSING).json(),
        json!({"fen": "rnbqkb1r/pppp1ppp/4pn2/8/2PP4/8/PP2PPPP/RNBQKBNR w KQkq - 1 3", "games": 4, "moves": [{
            "san": "Nc3", "uci": "b1c3", "games": 3, "white_wins": 1, "draws": 0, "black_wins": 1, "mean_elo": 2151,
            "opening": "English Opening: Agincourt Defense", "moves": []}]})
    );
}

#[test]
fn a_game_counts_once_whenever_it_reaches_a_position() {
    let games = "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. e3 e6 6. e4 e5 7. Bc4 1-0\n1. e4 e5 2. Nf3 0-1\n\
        [FEN \"rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 30\"] 30. Nf3 *";
    let run = run("tree --format json --plies 3", games);
    let tree = run.json();
    assert_eq!((&tree["games"], moves(&tree)), (&json!(2), "Nf3 1, e3 1, e4 1".to_owned()));
    assert_eq!(moves(at(&tree, "e4 e5")), "Nf3 2, Bc4 1");
    assert!(run.err.contains("1 of the games never stand in the starting position"), "{}", run.err);
}

#[test]
fn cycles_leave_every_format_small() {
    let games = "1. Nf3 Nf6 2. Ng1 Ng8 3. Nc3 Nc6 4. Nb1 Nb8 5. e4 *";
    let pgn = run("tree --variations --format pgn", games).out;
    assert_eq!(
        movetext(&pgn),
        "1. Nc3 (1. Nf3 Nf6 2. Ng1 Ng8 {Transposes to the starting position}) (1. e4) 1... Nc6 2. Nb1 Nb8 \
         {Transposes to the starting position} *"
    );
    let json = run("tree --plies 500 --format json", games);
    assert_eq!(at(&json.json(), "Nf3 Nf6 Ng1 Ng8")["transposes_to"], json!([]));
    assert!(json.out.len() < 2000 && json.err.contains("given once"), "{}", json.err);
}

#[test]
fn text_has_a_line_for_each_move_and_says_where_lines_transpose() {
    assert_eq!(
        run("tree --moves =d4_Nf6_c4_e6", TRANSPOSING).out.lines().take(5).collect::<Vec<_>>(),
        [
            "1. d4 Nf6 2. c4 e6 (Indian Defense: Normal Variation): 4 of 4 games",
            "",
            "    Games  Share  White   Draw  Black   Elo  Move",
            "        3    75%    50%     0%    50%  2151  3. Nc3",
            "        1    50%   100%     0%     0%  1800    3... Bb4  Nimzo-Indian Defense",
        ]
    );
    let text = run("tree --plies 6", TRANSPOSING).out;
    assert!(text.ends_with("2... Nf6  (transposes to 1. d4 Nf6 2. c4 e6)\n"), "{text}");
}

#[test]
fn games_are_chosen_as_elsewhere_and_a_broken_one_counts_up_to_its_fault() {
    assert_eq!(moves(&run("tree --format json --result 0-1", TRANSPOSING).json()), "c4 1");
    assert_eq!(moves(&run("tree --format json --min-plies 6", TRANSPOSING).json()), "d4 1, c4 1");
    assert_eq!(
        moves(&run("tree --format json --pieces KQRRBBNNPPPPPPPPvKQRRBBNNPPPPPPPP", TRANSPOSING).json()),
        "d4 3, c4 1"
    );
    let broken = run("tree --format json", "1. e4 (1. d4 d5) e5 2. Ke3 Nc6 *");
    assert_eq!((broken.exit, moves(&broken.json())), (1, "e4 1".to_owned()));
    assert_eq!(moves(at(&broken.json(), "e4")), "e5 1");
}

#[test]
fn pgn_is_one_valid_game_with_the_figures_in_comments() {
    let pgn = run("tree --format pgn --moves d4 --plies 5", TRANSPOSING).out;
    assert_eq!(
        movetext(&pgn),
        "1. d4 Nf6 {3 games: +1 =1 -0, Elo 1800} 2. c4 e6 3. Nc3 {3 games: +1 =0 -1, Elo 2151} (3. Nf3 \
         {1 game: +0 =1 -0, Elo 2101}) 3... Bb4 {1 game: +1 =0 -0, Elo 1800} (3... d5 {1 game: +0 =0 -1}) *"
    );
    let endgame = "[FEN \"4k3/8/8/8/8/8/8/R3K3 b Q - 0 40\"] 40... Kd7 41. O-O-O+ *";
    for pgn in [pgn, run("tree --format pgn --fen =4k3/8/8/8/8/8/8/R3K3_b_Q", endgame).out] {
        assert_eq!(run("validate --strict --format jsonl", &pgn).codes(), [""; 0], "{pgn}");
    }
}

#[test]
fn merged_repertoires_keep_their_main_lines_comments_and_nags() {
    let mine = "{Mine} 1. e4! {Best by test} (1. d4 Nf6 2. c4 e6 3. Nc3 {Sharp}) e5 ({Or} 1... c5 $14) 2. Nf3 *\n";
    let yours = "1. e4 {Best by test} {Open} (1. c4 e6 2. d4 Nf6 3. Nc3 {Allows the pin} (3. g3)) c6?! *\n";
    let merged = run("tree --variations --format pgn", format!("{mine}{yours}")).out;
    assert_eq!(
        movetext(&merged),
        "{Mine} 1. e4 $1 {Best by test} {Open} (1. d4 Nf6 2. c4 e6 3. Nc3 {Sharp} {Allows the pin} (3. g3)) \
         (1. c4 e6 2. d4 Nf6 {Transposes to 1. d4 Nf6 2. c4 e6}) 1... e5 ({Or} 1... c5 $14) (1... c6 $6) 2. Nf3 *"
    );
    assert_eq!(run("tree --variations --format pgn", &merged).out, merged);
    let cut = run("tree --variations --format pgn --plies 1", mine);
    assert!(cut.err.contains("2 of the annotated moves lie outside the tree"), "{}", cut.err);
    let tree = run("tree --variations --format json", "[WhiteElo \"2000\"] 1. e4 {Good} (1. d4) (1. e4 c5) 1-0").json();
    let figures = |san| ["games", "white_wins", "mean_elo", "comments"].map(|name| at(&tree, san)[name].to_string());
    assert_eq!([figures("e4"), figures("d4")], [["1", "1", "2000", "[\"Good\"]"], ["1", "0", "null", "null"]]);
}

#[test]
fn an_epd_book_has_each_last_position_once() {
    assert_eq!(
        run("tree --format epd --plies 4", format!("{TRANSPOSING}1. e4 *\n1. f3 e5 2. g4 Qh4# 0-1")).out,
        "rnbqkb1r/pppp1ppp/4pn2/8/2PP4/8/PP2PPPP/RNBQKBNR w KQkq - hmvc 0; fmvn 3; c0 \"Indian Defense: Normal Variation\";\n\
         rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - hmvc 0; fmvn 1; c0 \"King's Pawn Game\";\n"
    );
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    let folder = folder(&[("in.pgn", SAMPLE.as_bytes())]);
    for (flags, cause) in [
        ("--moves =e4_e5_Ke3", "--moves: cannot play \"Ke3\" at ply 3"),
        ("--fen nonsense", "bad-fen"),
        ("--plies 0", "from 1 to 500 plies"),
        ("--plies 501", "from 1 to 500 plies"),
        ("-o tree.csv", "names no format"),
        ("-o in.pgn", "is one of the inputs"),
    ] {
        let run = run_in(folder.path(), &format!("tree in.pgn {flags}"), "");
        assert!(run.exit == 2 && run.out.is_empty() && run.err.contains(cause), "{flags}: {}", run.err);
    }
    assert_eq!(fs::read_to_string(folder.path().join("in.pgn")).unwrap(), SAMPLE);
}

/// Random games, some of them many times, so that entries of one game and of several are spread over the input.
fn many_games() -> Batch {
    let game = |number: usize| random_pgn(&mut fastrand::Rng::with_seed((number * number % 701) as u64), number);
    let text: String = (0..1500).map(game).collect();
    Batch::from_sources([Source::bytes("random.pgn", text + TRANSPOSING)]).chunk_size(20_000)
}

#[test]
fn temporary_files_and_jobs_change_nothing() {
    use TreeFormat::*;
    let games = many_games();
    for format in [Text, Json, Pgn, Epd, Polyglot, Html] {
        let written = |jobs, memory| {
            let (tree, mut bytes) = (Tree::new(games.clone().jobs(jobs)).plies(12).format(format), Vec::new());
            tree.memory(memory).write(Destination::writer(&mut bytes), &mut ()).unwrap();
            bytes
        };
        let in_memory = written(1, usize::MAX);
        assert!(in_memory.len() > 10_000 && in_memory == written(3, 10_000), "{format:?}");
    }
}

#[test]
fn the_typed_tree_is_the_json() {
    fn to_json(moves: Vec<OpeningMove>) -> Value {
        let one = |it: OpeningMove| {
            json!({"san": it.san, "uci": it.uci, "games": it.games, "white_wins": it.white_wins, "draws": it.draws,
                "black_wins": it.black_wins, "mean_elo": it.mean_elo, "opening": it.opening.map(|it| it.name()),
                "moves": to_json(it.moves().unwrap())})
        };
        moves.into_iter().map(one).collect()
    }
    let mut bytes = Vec::new();
    let tree = Tree::new(many_games()).plies(5).memory(0).format(TreeFormat::Json);
    let tree = tree.write(Destination::writer(&mut bytes), &mut ()).unwrap();
    let typed = json!({"fen": tree.fen(), "games": tree.games(), "moves": to_json(tree.moves().unwrap())});
    assert!(tree.games() > 1000 && typed == serde_json::from_slice::<Value>(&bytes).unwrap());
}

#[test]
fn a_cancelled_tree_says_so() {
    let cancellation = Cancellation::new();
    cancellation.cancel();
    let result = Tree::new(many_games().cancellation(&cancellation)).memory(0).run(&mut ());
    assert!(matches!(result, Err(Error::Batch(pgnkit::BatchError::Cancelled))));
}
