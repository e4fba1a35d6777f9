//! Playing the games that the training positions come from.
//!
//! They should look like amateurs' games, so each has its own share of careless moves among the labeller's. The side
//! that is ahead is the more careless, which keeps games close and leads to endgames and to unusual material.

use std::io;

use fastrand::Rng;

use super::{
    labeller::{Label, Labeller, MATE},
    sample::Sample,
};
use crate::rules::{Move, Position, Role};

/// How many plies deep the labeller searches.
const DEPTH: u32 = 4;
const LONGEST_GAME: usize = 260;
/// One game in this many is of Chess960.
const CHESS960_ONE_IN: u32 = 12;
/// From this score on a game is decided, and most such games are soon stopped.
const DECIDED: i16 = 700;

/// Plays a game, and adds its calm positions to `samples`: those with no check, whose best move takes nothing. The end of
/// each best line is calm too, and its score comes for free, which more than doubles the samples.
pub fn play(labeller: &mut Labeller, random: &mut Rng, samples: &mut Vec<Sample>) -> io::Result<()> {
    let is_chess960 = random.u32(..CHESS960_ONE_IN) == 0;
    labeller.new_game(is_chess960)?;
    let mut position = if is_chess960 { chess960_start(random) } else { Position::default() };
    let carelessness = [0.02, 0.05, 0.1, 0.2][random.usize(..4)];
    let (unlabelled_plies, opening_plies) = (random.usize(1..5), random.usize(6..18));
    let most_decided_plies = if random.u8(..12) == 0 { 60 } else { 6 };
    let mut decided_plies = 0;
    for ply in 0..LONGEST_GAME {
        let moves = position.legal_moves();
        if moves.is_empty() || position.is_insufficient_material() || position.halfmove_clock() > 24 {
            break;
        }
        let mv = if ply < unlabelled_plies {
            plausible_move(&position, &moves, random)
        } else {
            let Label { best, score, leaf } = labeller.label(&position, DEPTH)?;
            if !position.is_check() && position.captured_by(best).is_none() && best.promotion().is_none() {
                samples.push(Sample::new(&position, score));
            }
            // A line that ends in a mate or a draw was not scored by evaluating its end.
            if score != 0 && score.abs() != MATE && !leaf.is_check() {
                samples.push(Sample::new(&leaf, if leaf.turn() == position.turn() { score } else { -score }));
            }
            decided_plies = if score.abs() >= DECIDED { decided_plies + 1 } else { 0 };
            if decided_plies > most_decided_plies {
                break;
            }
            let share = match score {
                ..-150 => carelessness / 3.0,
                250.. if most_decided_plies < 60 => carelessness + 0.2,
                _ if ply < opening_plies && position.captured_by(best).is_none() => carelessness + 0.2,
                _ => carelessness,
            };
            if random.f32() < share { plausible_move(&position, &moves, random) } else { best }
        };
        position.play(mv).map_err(io::Error::other)?;
    }
    Ok(())
}

/// A random move of the kind that a person might play without calculating.
fn plausible_move(position: &Position, moves: &[Move], random: &mut Rng) -> Move {
    let weights: Vec<f32> = moves.iter().map(|&mv| appeal(position, mv)).collect();
    let mut left = random.f32() * weights.iter().sum::<f32>();
    let chosen = weights.iter().position(|weight| {
        left -= weight;
        left <= 0.0
    });
    moves[chosen.unwrap_or(0)]
}

/// People like captures, castling and the centre, and mostly notice when a square is unsafe.
fn appeal(position: &Position, mv: Move) -> f32 {
    let (Some((from, to)), Some(role)) = (mv.squares(), mv.role()) else { return 0.0 };
    if mv.castling_wing().is_some() {
        return 10.0;
    }
    let from_edge = |line: usize| line.min(7 - line) as f32;
    let centrality = |index: usize| from_edge(index % 8) + from_edge(index / 8);
    let is_unsafe = !position.attackers(to, !position.turn()).is_empty();
    let daring = match (position.captured_by(mv), is_unsafe) {
        (Some(_), _) => 3.0,
        (None, true) if role == Role::Pawn => 0.6,
        (None, true) => 0.15,
        (None, false) => 1.0,
    };
    let is_early_king_move = role == Role::King && position.occupied().len() > 20;
    daring * (1.0 + (2.0 * centrality(to.index()) - centrality(from.index())).max(0.0))
        / if is_early_king_move { 4.0 } else { 1.0 }
}

fn chess960_start(random: &mut Rng) -> Position {
    let mut row = *b"rnbqkbnr";
    loop {
        random.shuffle(&mut row);
        let files_of = |letter: u8| (0..8).filter(|&file| row[file] == letter).collect::<Vec<usize>>();
        let (bishops, rooks, king) = (files_of(b'b'), files_of(b'r'), files_of(b'k')[0]);
        let black = String::from_utf8_lossy(&row);
        let fen = format!("{black}/pppppppp/8/8/8/8/PPPPPPPP/{} w KQkq - 0 1", black.to_ascii_uppercase());
        if bishops[0] % 2 != bishops[1] % 2
            && (rooks[0]..rooks[1]).contains(&king)
            && let Ok(start) = Position::from_chess960_fen(&fen)
        {
            return start;
        }
    }
}
