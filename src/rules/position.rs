//! A legal position, and playing a move in it.

use super::{Board, Color, Move, Piece, Role, Square, Wing, attacks, bitboard::Bitboard, moves::Special, zobrist};

/// A position of standard chess or Chess960. The default is the standard starting position.
///
/// It knows no earlier positions, so repetitions are told by [`Game::ending`](crate::Game::ending). Two are equal
/// only if their counters are too.
///
/// ```
/// use pgnkit::Position;
///
/// let mut position = Position::default();
/// for san in ["f3", "e5", "g4", "Qh4"] {
///     position.play(position.parse_move(san)?)?;
/// }
/// assert!(position.is_checkmate());
/// # Ok::<(), pgnkit::MoveError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub(super) board: Board,
    /// The rooks that may still castle.
    pub(super) castling_rooks: Bitboard,
    /// The en passant square, only while a capture there is legal.
    pub(super) en_passant: Bitboard,
    pub(super) halfmove_clock: u32,
    pub(super) move_number: u32,
    pub(super) turn: Color,
    pub(super) chess960: bool,
}

impl Default for Position {
    fn default() -> Position {
        Position::start(false)
    }
}

impl Position {
    pub(crate) const fn start(chess960: bool) -> Position {
        Position {
            board: Board::START,
            castling_rooks: Bitboard(0x8100_0000_0000_0081),
            en_passant: Bitboard::EMPTY,
            halfmove_clock: 0,
            move_number: 1,
            turn: Color::White,
            chess960,
        }
    }

    /// The side to move.
    pub fn turn(&self) -> Color {
        self.turn
    }

    /// The piece on `square`.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.board.piece_at(square)
    }

    /// Whether the side to move is in check.
    #[inline]
    pub fn is_check(&self) -> bool {
        let (board, them) = (&self.board, !self.turn);
        board.is_attacked(board.king(self.turn), them, board.side(them), board.occupied())
    }

    pub(super) fn checkers(&self) -> Bitboard {
        self.board.attackers(self.board.king(self.turn), !self.turn, self.board.occupied())
    }

    /// Whether castling is written the Chess960 way.
    pub fn is_chess960(&self) -> bool {
        self.chess960
    }

    /// The number of the move about to be played, as on a scoresheet.
    pub fn move_number(&self) -> u32 {
        self.move_number
    }

    /// Plies since the last capture or pawn move.
    pub fn halfmove_clock(&self) -> u32 {
        self.halfmove_clock
    }

    /// The square where a pawn can legally capture en passant.
    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant.first()
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    /// Equal for positions that count as the same under the repetition rules.
    #[inline]
    pub(crate) fn key(&self) -> u64 {
        self.board.key() ^ zobrist::state(self.turn, self.castling_rooks, self.en_passant)
    }

    /// The kind of piece that `mv` would capture.
    #[inline]
    pub fn captured_by(&self, mv: Move) -> Option<Role> {
        match mv.special {
            Special::None | Special::Promotion(_) => self.board.role_at(mv.to),
            Special::EnPassant => Some(Role::Pawn),
            Special::Castle | Special::Pass => None,
        }
    }

    /// The squares of the mover's pieces that the opponent attacks.
    pub fn threatened(&self) -> Vec<Square> {
        let attacked = |&square: &Square| self.board.attackers(square, !self.turn, self.board.occupied()).any();
        self.board.side(self.turn).into_iter().filter(attacked).collect()
    }

    /// The enemy pieces that would attack the mover's king after `mv`, which must not castle or pass.
    #[inline]
    pub(super) fn king_attackers_after(&self, mv: Move) -> Bitboard {
        let captured = if mv.is_en_passant() { mv.to.offset(-self.turn.forward()) } else { mv.to };
        let survivors = !Bitboard::square(captured);
        let occupied = ((self.board.occupied() ^ mv.from) & survivors) | mv.to;
        let king = if mv.role == Role::King { mv.to } else { self.board.king(self.turn) };
        self.board.attackers(king, !self.turn, occupied) & survivors
    }

    /// The position after `mv`, which must be legal here.
    pub(crate) fn after(&self, mv: Move) -> Position {
        let mut next = self.clone();
        next.apply(mv);
        next
    }

    /// The position after `moves`, which must be legal in turn.
    pub(crate) fn after_all(&self, moves: &[Move]) -> Position {
        let mut last = self.clone();
        moves.iter().for_each(|&mv| last.apply(mv));
        last
    }

    /// Plays `mv`, which must be legal here.
    #[inline(always)]
    pub(crate) fn apply(&mut self, mv: Move) {
        let (us, them) = (self.turn, !self.turn);
        let mut irreversible = mv.role == Role::Pawn;
        if mv.special == Special::None {
            irreversible |= self.board.take(them, mv.to).is_some();
            self.board.shift(us, mv.role, mv.from, mv.to);
        } else {
            self.rearrange(mv);
        }
        if self.castling_rooks.any() && !mv.is_null() {
            let home = Bitboard::rank(us.back_rank()).only_if(mv.role == Role::King);
            self.castling_rooks &= !(home | mv.from | mv.to);
        }
        // The counters cannot overflow: a set-up caps them, and a game has a size limit.
        self.halfmove_clock = (self.halfmove_clock + 1) * u32::from(!irreversible);
        self.move_number += us as u32;
        self.turn = them;
        self.en_passant = Bitboard::EMPTY;
        // One test for a pawn's double step, since two would each be hard to predict.
        if (mv.from.index() ^ mv.to.index()) | (mv.role as usize) << 6 == 16 {
            let skipped = mv.from.offset(us.forward());
            if (attacks::pawn(us, skipped) & self.board.pieces(them, Role::Pawn)).any() {
                self.offer_en_passant(skipped);
            }
        }
    }

    /// Moves the pieces for the rare kinds of move.
    #[inline(never)]
    fn rearrange(&mut self, mv: Move) {
        let (us, board) = (self.turn, &mut self.board);
        match mv.special {
            Special::Promotion(role) => {
                board.take(us, mv.from);
                board.take(!us, mv.to);
                board.put(us, role, mv.to);
            }
            Special::EnPassant => {
                board.take(!us, mv.to.offset(-us.forward()));
                board.shift(us, Role::Pawn, mv.from, mv.to);
            }
            Special::Castle => {
                let wing = Wing::of_rook(mv.from, mv.to);
                board.take(us, mv.from);
                board.take(us, mv.to);
                board.put(us, Role::King, wing.king_target(us.back_rank()));
                board.put(us, Role::Rook, wing.rook_target(us.back_rank()));
            }
            Special::None | Special::Pass => {}
        }
    }

    /// Sets the en passant square if a pawn can legally capture there.
    #[inline(never)]
    pub(super) fn offer_en_passant(&mut self, square: Square) {
        if self.en_passant_captures(square).next().is_some() {
            self.en_passant = square.into();
        }
    }

    pub(super) fn en_passant_captures(&self, to: Square) -> impl Iterator<Item = Move> {
        (attacks::pawn(!self.turn, to) & self.board.pieces(self.turn, Role::Pawn))
            .into_iter()
            .map(move |from| Move { role: Role::Pawn, from, to, special: Special::EnPassant })
            .filter(|&mv| self.king_attackers_after(mv).is_empty())
    }
}
