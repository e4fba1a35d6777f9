//! Every claim of a reason that can be checked on the board, in reviews of seeded careless games.

use pgnkit::{Engine, EngineOptions, Level, Limit, Move, Position, Role, Square};

use crate::support::game;

fn engine(level: Level, seed: u64) -> Engine {
    let mut options = EngineOptions::default();
    (options.level, options.seed, options.limit) = (level, seed, Limit::nodes(2500));
    Engine::start(&options).unwrap()
}

fn careless_game(seed: u64) -> String {
    let player = engine(if seed.is_multiple_of(2) { Level::Easy } else { Level::Normal }, seed);
    let (mut position, mut text) = (Position::default(), String::new());
    for _ in 0..90 {
        let Some(mv) = player.analyse(&position, 1).unwrap().best().map(|best| best.first_move()) else { break };
        text += &format!("{} ", position.san(mv));
        position.play(mv).unwrap();
    }
    text + "*"
}

/// Each piece that `text` names with its square, as in `knight on f6`.
fn pieces_in(text: &str) -> Vec<(Role, Square)> {
    let words: Vec<&str> = text.split([' ', ',', ':', ';']).collect();
    let piece = |words: &[&str]| {
        let role = Role::ALL.into_iter().find(|role| role.name() == words[0] && words[1] == "on")?;
        Some((role, words[2].parse().ok()?))
    };
    words.windows(3).filter_map(piece).collect()
}

fn stands(position: &Position, (role, square): (Role, Square)) -> bool {
    position.piece_at(square).is_some_and(|piece| piece.role == role)
}

/// Whether `middle` lies on the straight line from `from` to `to`.
fn is_between(from: Square, middle: Square, to: Square) -> bool {
    let step = |a: Square, b: Square| (b.file() as i32 - a.file() as i32, b.rank() as i32 - a.rank() as i32);
    let ((x1, y1), (x2, y2)) = (step(from, middle), step(middle, to));
    x1 * y2 == x2 * y1 && x1 * x2 + y1 * y2 > 0
}

/// Checks `reason` for `played`, and gives the kinds of claim that it makes.
fn check(before: &Position, played: Move, reason: &str) -> Vec<&'static str> {
    let (words, line) =
        reason.split_once(" (").map_or((reason, ""), |(words, line)| (words, line.trim_end_matches(')')));
    let is_missed = words.starts_with("misses") || words.starts_with("fails");
    let mut positions = vec![if is_missed { before.clone() } else { before.checked_after(played).unwrap() }];
    let mut moves = Vec::new();
    for san in line.split_whitespace().filter(|word| !word.ends_with('.')) {
        moves.push(positions.last().unwrap().parse_move(san).unwrap());
        positions.push(positions.last().unwrap().checked_after(*moves.last().unwrap()).unwrap());
    }
    let (attacker, end) = (positions[0].turn(), positions.last().unwrap());
    let after_attacks =
        || positions.iter().skip(1).step_by(2).zip(moves.iter().step_by(2).map(|mv| mv.squares().unwrap().1));
    let named = |verb: &str| words.split_once(verb).map(|(_, rest)| pieces_in(rest));
    let lines_up = |pieces: Vec<(Role, Square)>| {
        after_attacks().any(|(position, _)| {
            let mut sliders = position.attackers(pieces[0].1, attacker).iter();
            pieces[..2].iter().all(|&piece| stands(position, piece))
                && sliders.any(|from| is_between(from, pieces[0].1, pieces[1].1))
        })
    };
    let forks = |pieces: Vec<(Role, Square)>| {
        after_attacks().any(|(position, to)| {
            pieces[..2].iter().all(|&it| stands(position, it) && position.attacks_from(to).contains(it.1))
        })
    };
    let is_attacked = |pieces: Vec<(Role, Square)>| {
        after_attacks()
            .any(|(position, _)| stands(position, pieces[0]) && !position.attackers(pieces[0].1, attacker).is_empty())
    };
    let sign = attacker.pick(1, -1);
    let gain = (end.material() - before.material()) * sign;
    let claims_gain =
        ["wins ", "winning ", "to be taken", "a free ", "loses the"].iter().any(|claim| words.contains(claim));
    let mate = words.split_once("mate in ").map(|(_, rest)| rest.split(':').next().unwrap().parse::<usize>().unwrap());
    let square_after = |verb: &str| words.split_once(verb).map(|(_, rest)| rest[..2].parse::<Square>().unwrap());
    let (origin, destination) = played.squares().unwrap();
    let only_pawns = |position: &Position| {
        position.occupied().iter().all(|it| stands(position, (Role::Pawn, it)) || stands(position, (Role::King, it)))
    };
    let claims = [
        (
            "pieces",
            Some(pieces_in(words).into_iter().all(|piece| positions.iter().any(|position| stands(position, piece)))),
        ),
        ("fork", named("forks ").map(forks)),
        ("pin", named("pin of ").or(named("pins ")).map(lines_up)),
        ("skewer", named("skewers ").map(lines_up)),
        (
            "attack",
            named("traps ")
                .or(named("discovered attack on "))
                .or(named("drives away "))
                .or(named("threatens to win "))
                .map(is_attacked),
        ),
        (
            "discovered check",
            words
                .contains("discovered check")
                .then(|| after_attacks().any(|(it, to)| it.is_check() && !it.checkers().contains(to))),
        ),
        ("gain back", words.contains("win back").then(|| (end.material() - positions[0].material()) * sign > 0)),
        ("gain", (claims_gain && !words.contains("bishop pair")).then_some(gain > 0)),
        ("mate", mate.filter(|_| end.is_checkmate()).map(|count| count == moves.len().div_ceil(2))),
        (
            "capture",
            named(" takes ").filter(|it| !it.is_empty() && !words.contains(" with the ")).map(|pieces| {
                let is_taken = |(position, mv): (&Position, &Move)| {
                    stands(position, pieces[0])
                        && position.checked_after(*mv).unwrap().material() != position.material()
                };
                positions.iter().zip(&moves).step_by(2).any(is_taken)
            }),
        ),
        (
            "guard",
            square_after("guard of ").map(|square| {
                before.attacks_from(origin).contains(square) && !positions[0].attacks_from(destination).contains(square)
            }),
        ),
        (
            "lost time",
            square_after("go back to ")
                .map(|square| square == origin && moves[1].squares() == Some((destination, origin))),
        ),
        ("stalemate", words.contains("stalemate").then(|| end.is_stalemate())),
        ("pawn ending", words.contains("pawn ending").then(|| only_pawns(end))),
    ];
    for (claim, holds) in claims {
        assert_ne!(holds, Some(false), "{claim} in {before}, {}: {reason}", before.san(played));
    }
    claims.into_iter().filter_map(|(claim, holds)| holds.map(|_| claim)).collect()
}

#[test]
fn what_a_reason_says_is_so_on_the_board() {
    let (reviewer, mut checked) = (engine(Level::Best, 0), Vec::new());
    for seed in 0..30 {
        let game = game(&careless_game(seed));
        for (ply, review) in game.plies().zip(reviewer.review(&game).unwrap().moves()) {
            checked.extend(review.reason().into_iter().flat_map(|reason| check(ply.before(), ply.mv(), reason)));
        }
    }
    for claim in ["fork", "pin", "skewer", "attack", "gain", "mate", "capture", "lost time"] {
        assert!(checked.contains(&claim), "no reason has claimed a {claim}");
    }
}
