//! Telling which positions are too far from the root to be in the tree.
//!
//! A game may reach a position of the tree long after the tree's last ply, as when both sides lose a tempo, so its ply
//! cannot say whether a visit is needed. The position can: each piece takes some least number of moves to get to its
//! square from the root, and each capture takes a move. A position that either count rules out is not recorded.

use crate::rules::{Color, Move, Position, Rank, Role, Square, Wing};

/// More moves than any tree is deep.
const UNREACHABLE: i16 = 1000;

pub struct Horizon {
    root_key: u64,
    /// The fewest moves that bring a piece to a square on an empty board, indexed by colour, role and square.
    moves_to: [[[i16; 64]; 6]; 2],
    root_men: [i32; 2],
    /// How many moves each side can have made in a position that is needed.
    most_moves: [i32; 2],
}

/// For each side, two numbers of moves that it must at least have made since the root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Distance {
    travel: [i32; 2],
    captures: [i32; 2],
}

impl Horizon {
    /// The horizon that takes in every position at most `plies` from `root`.
    pub fn new(root: &Position, plies: usize) -> Horizon {
        let most_moves = Color::ALL.map(|color| (plies + usize::from(color == root.turn())) as i32 / 2);
        Horizon {
            root_key: root.key(),
            moves_to: Color::ALL.map(|color| travel_table(root, color)),
            root_men: Color::ALL.map(|color| root.board().side(color).len() as i32),
            most_moves,
        }
    }

    pub(super) fn root_key(&self) -> u64 {
        self.root_key
    }

    #[inline(always)]
    fn travel(&self, color: Color, role: Role, square: Square) -> i32 {
        self.moves_to[color as usize][role as usize][square.index()].into()
    }

    #[inline(never)]
    pub(super) fn distance(&self, position: &Position) -> Distance {
        let board = position.board();
        let mut distance = Distance::default();
        for color in Color::ALL {
            for role in Role::ALL {
                for square in board.pieces(color, role) {
                    distance.travel[color as usize] += self.travel(color, role, square);
                }
            }
            distance.captures[!color as usize] = self.root_men[color as usize] - board.side(color).len() as i32;
        }
        distance
    }

    /// Brings `distance` up to date with a move that has led to `after`.
    #[inline(always)]
    pub(super) fn advance(&self, distance: &mut Distance, mv: Move, captured: Option<Role>, after: &Position) {
        if !mv.is_plain() {
            *distance = self.distance(after);
            return;
        }
        let (us, them) = (!after.turn(), after.turn());
        distance.travel[us as usize] += self.travel(us, mv.role, mv.to) - self.travel(us, mv.role, mv.from);
        // Multiplying spares a branch that is hard to predict.
        let is_capture = i32::from(captured.is_some());
        distance.travel[them as usize] -= is_capture * self.travel(them, captured.unwrap_or(Role::Pawn), mv.to);
        distance.captures[us as usize] += is_capture;
    }

    #[inline(always)]
    pub(super) fn contains(&self, distance: &Distance) -> bool {
        let fits = |side: usize| distance.travel[side].max(distance.captures[side]) <= self.most_moves[side];
        fits(0) & fits(1)
    }
}

/// The fewest moves that bring a piece of `color` in `root` to each square, for each role that it may have there.
fn travel_table(root: &Position, color: Color) -> [[i16; 64]; 6] {
    let mut table = [[UNREACHABLE; 64]; 6];
    // The pawns come first, so a promotion's cost is known when its role's turn comes.
    for role in Role::ALL {
        let mut moves = [UNREACHABLE; 64];
        if Role::PROMOTIONS.contains(&role) {
            for square in Square::ALL.into_iter().filter(|square| square.rank() == (!color).back_rank()) {
                moves[square.index()] = table[Role::Pawn as usize][square.index()];
            }
        }
        // Castling moves two pieces at once, so the king pays for it and the rook goes free.
        for wing in Wing::ALL.into_iter().filter(|&wing| root.castling_rook(color, wing).is_some()) {
            match role {
                Role::King => moves[wing.king_target(color.back_rank()).index()] = 1,
                Role::Rook => moves[wing.rook_target(color.back_rank()).index()] = 0,
                _ => {}
            }
        }
        root.board().pieces(color, role).into_iter().for_each(|square| moves[square.index()] = 0);
        // No piece needs more than seven moves to cross the board, nor a pawn more than six to promote.
        for spent in 0..14 {
            for from in Square::ALL {
                if moves[from.index()] != spent {
                    continue;
                }
                for to in Square::ALL.into_iter().filter(|&to| is_step(color, role, from, to)) {
                    moves[to.index()] = moves[to.index()].min(spent + 1);
                }
            }
        }
        table[role as usize] = moves;
    }
    table
}

/// Whether a piece could ever go from one square to the other in one move, castling aside.
fn is_step(color: Color, role: Role, from: Square, to: Square) -> bool {
    let forward = (to.rank() as i32 - from.rank() as i32) * color.pick(1, -1);
    let (files, ranks) = ((to.file() as i32 - from.file() as i32).abs(), forward.abs());
    match role {
        Role::Pawn => {
            forward == 1 && files <= 1
                || forward == 2 && files == 0 && from.rank() == color.pick(Rank::Second, Rank::Seventh)
        }
        Role::Knight => files * ranks == 2,
        Role::Bishop => files == ranks,
        Role::Rook => files * ranks == 0,
        Role::Queen => files == ranks || files * ranks == 0,
        Role::King => files.max(ranks) == 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_position_within_reach_is_ruled_out() {
        let mut random = fastrand::Rng::with_seed(1);
        let fens = [
            "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -",
            "r3k2r/1P4P1/8/3pP3/8/8/1p4p1/R3K2R w KQkq d6",
            "1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/RK5R b HAgb -",
        ];
        for fen in fens {
            let root = Position::read_fen(fen, None).unwrap().0;
            let horizons: Vec<Horizon> = (0..40).map(|plies| Horizon::new(&root, plies)).collect();
            for _ in 0..300 {
                let mut position = root.clone();
                let mut distance = horizons[0].distance(&root);
                for horizon in &horizons {
                    assert!(horizon.contains(&distance) && distance == horizon.distance(&position), "{position}");
                    let Some(mv) = random.choice(position.legal_moves()) else { break };
                    let captured = position.captured_by(mv);
                    position.apply(mv);
                    horizon.advance(&mut distance, mv, captured, &position);
                }
            }
        }
    }

    #[test]
    fn a_developed_position_is_ruled_out() {
        let horizon = Horizon::new(&Position::default(), 5);
        let italian = "r1bqk1nr/pppp1ppp/2n5/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq".parse().unwrap();
        assert!(!horizon.contains(&horizon.distance(&italian)));
    }
}
