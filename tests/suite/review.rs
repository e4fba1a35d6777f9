//! The engine and its reviews, from the library.

use pgnkit::{Engine, EngineErrorKind, EngineOptions, Judgement, Limit, Position, Score};

use crate::support::game;

fn engine(limit: Limit) -> Engine {
    let mut options = EngineOptions::default();
    options.limit = limit;
    Engine::start(&options).unwrap()
}

#[test]
fn odd_requests_get_sensible_answers() {
    let engine = engine(Limit::nodes(0));
    let count = |position: &Position, lines| engine.analyse(position, lines).unwrap().variations().len();
    assert_eq!([0, 1, usize::MAX].map(|lines| count(&Position::default(), lines)), [1, 1, 20]);
    assert_eq!(count(&Position::from_fen("R6k/8/6K1/8/8/8/8/8 b").unwrap(), 1), 0);
    assert!(engine.review(&game("[Event \"?\"]\n*")).unwrap().moves().is_empty());
    let error = engine.review(&game("[FEN \"nonsense\"]\n*")).unwrap_err();
    assert!(error.kind() == EngineErrorKind::NoStart && !error.is_fatal());
}

#[test]
fn the_games_own_scores_are_reused_only_on_request() {
    let game = game("1. e4 {[%eval 0.3]} e5 {[%eval 9.0]} *");
    let engine = engine(Limit::depth(3));
    // Threads share one engine.
    let (reused, fresh) = std::thread::scope(|scope| {
        let reused = scope.spawn(|| engine.review_reusing_scores(&game).unwrap());
        let fresh = engine.review(&game).unwrap();
        (reused.join().unwrap(), fresh)
    });
    let e5 = &reused.moves()[1];
    assert_eq!((e5.score(), e5.judgement()), (Some(Score::Centipawns(900)), Some(Judgement::Blunder)));
    assert!(e5.best_move().is_some_and(|best| game.moves().all(|mv| mv != best)));
    assert_ne!(fresh.moves()[1].judgement(), Some(Judgement::Blunder));
}

#[test]
fn a_sacrifice_that_a_deeper_look_confirms_is_not_marked() {
    let game = game("[FEN \"2r2rk1/1p2qpbp/pQn3p1/3Np3/4P3/1P1P1P2/1P4PP/2KR1B1R b\"]\nNd4+ *");
    assert_eq!(engine(Limit::default()).review(&game).unwrap().moves()[0].judgement(), None);
}

#[test]
fn a_lead_that_cannot_win_scores_next_to_nothing() {
    let score = |fen| match engine(Limit::depth(4)).analyse(&Position::from_fen(fen).unwrap(), 1).unwrap().best() {
        Some(best) if let Score::Centipawns(centipawns) = best.score() => centipawns,
        other => panic!("{other:?}"),
    };
    assert!(score("8/8/3k4/8/8/2NN4/3K4/8 w").abs() < 40 && score("8/8/3k4/8/8/2R5/3K4/8 w") > 1000);
}
