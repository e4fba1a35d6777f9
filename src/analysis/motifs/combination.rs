//! A line of play with every position in it.

use std::fmt;

use crate::rules::{Color, Move, Position, Role, Square};

/// A piece where it stands. It displays as `the knight on f6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    pub role: Role,
    pub square: Square,
}

impl Placed {
    pub fn on(position: &Position, square: Square) -> Option<Placed> {
        position.board().role_at(square).map(|role| Placed { role, square })
    }

    pub fn king(position: &Position, color: Color) -> Placed {
        Placed { role: Role::King, square: position.board().king(color) }
    }
}

impl fmt::Display for Placed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the {} on {}", self.role, self.square)
    }
}

/// A move between its two positions.
#[derive(Clone, Debug)]
pub struct Step {
    pub before: Position,
    pub mv: Move,
    pub after: Position,
}

impl Step {
    pub fn new(before: &Position, mv: Move) -> Step {
        Step { before: before.clone(), mv, after: before.after(mv) }
    }

    /// Where the piece lands. That is the king's square when it castles.
    pub fn to(&self) -> Square {
        self.mv.squares().map_or(self.mv.to, |(_, to)| to)
    }

    /// What the piece is once it has moved.
    pub fn role(&self) -> Role {
        self.mv.promotion().unwrap_or(self.mv.role)
    }

    /// The piece that it takes.
    pub fn victim(&self) -> Option<Placed> {
        let square =
            if self.mv.is_en_passant() { self.mv.to.offset(-self.before.turn().forward()) } else { self.mv.to };
        self.before.captured_by(self.mv).map(|role| Placed { role, square })
    }

    pub fn san(&self) -> String {
        self.before.san(self.mv)
    }
}

/// A line that the attacker starts.
#[derive(Clone, Debug)]
pub struct Combination {
    pub start: Position,
    /// The defender's move that led to the start, if that is known.
    pub previous: Option<Step>,
    /// The attacker's moves have the even indexes.
    pub steps: Vec<Step>,
}

impl Combination {
    /// `moves` must be legal in turn from `start`.
    pub fn new(start: &Position, moves: &[Move], previous: Option<Step>) -> Combination {
        let mut steps: Vec<Step> = Vec::new();
        for &mv in moves {
            steps.push(Step::new(steps.last().map_or(start, |last| &last.after), mv));
        }
        Combination { start: start.clone(), previous, steps }
    }

    /// The line `moves` as the answer to `mistake`.
    pub fn against(mistake: Step, moves: &[Move]) -> Combination {
        Combination::new(&mistake.after.clone(), moves, Some(mistake))
    }

    /// The same without its later moves.
    pub fn first(&self, plies: usize) -> Combination {
        Combination {
            steps: self.steps.iter().take(plies).cloned().collect(),
            start: self.start.clone(),
            previous: self.previous.clone(),
        }
    }

    pub fn attacker(&self) -> Color {
        self.start.turn()
    }

    /// The attacker's moves with their indexes.
    pub fn attacks(&self) -> impl Iterator<Item = (usize, &Step)> {
        self.steps.iter().enumerate().step_by(2)
    }

    pub fn end(&self) -> &Position {
        self.steps.last().map_or(&self.start, |last| &last.after)
    }

    pub fn moves(&self) -> Vec<Move> {
        self.steps.iter().map(|step| step.mv).collect()
    }

    /// How many pawns' worth the attacker is ahead in `position`.
    pub fn lead(&self, position: &Position) -> i32 {
        position.material() * self.attacker().pick(1, -1)
    }
}
