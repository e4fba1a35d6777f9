//! A legal position, and playing a move in it. The other files of this folder add their own methods to [`Position`].

use super::{
    Board, Color, File, Move, Piece, Role, Square, Variant, Wing, attacks, bitboard::Bitboard, moves::Special,
};

/// A position of standard chess or Chess960. The default is the standard starting position.
///
/// It knows no earlier positions, so repetitions are told by [`Game::ending`](crate::Game::ending). Two are equal
/// only if their counters are too. To compare or count positions whatever their counters, use [`Position::id`].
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
#[derive(Clone, Debug)]
pub struct Position {
    pub(super) board: Board,
    /// The rooks that may still castle.
    pub(super) castling_rooks: Bitboard,
    /// The en passant square while a capture there is legal, and otherwise the empty set.
    pub(super) en_passant: Bitboard,
    pub(super) halfmove_clock: u32,
    pub(super) move_number: u32,
    pub(super) turn: Color,
    pub(super) variant: Variant,
    /// The file of the pawn that has just advanced two squares, even if taking it is illegal. It is sure to be set
    /// only if an enemy pawn stands beside that pawn. The Polyglot key needs this, and the laws do not.
    pub(super) double_step: Option<File>,
}

impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        // FEN does not keep `double_step`, and a position must equal the one that is read back from its FEN.
        let Position { board, castling_rooks, en_passant, halfmove_clock, move_number, turn, variant, double_step: _ } =
            self;
        *board == other.board
            && *castling_rooks == other.castling_rooks
            && *en_passant == other.en_passant
            && *halfmove_clock == other.halfmove_clock
            && *move_number == other.move_number
            && *turn == other.turn
            && *variant == other.variant
    }
}

impl Eq for Position {}

impl Default for Position {
    fn default() -> Position {
        Position::start(Variant::Standard)
    }
}

impl Position {
    /// The starting position of `variant`. For Chess960 it is the one that standard chess starts from, number 518.
    pub const fn start(variant: Variant) -> Position {
        Position {
            board: Board::START,
            castling_rooks: Bitboard(0x8100_0000_0000_0081),
            en_passant: Bitboard::EMPTY,
            halfmove_clock: 0,
            move_number: 1,
            turn: Color::White,
            variant,
            double_step: None,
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
        let board = &self.board;
        let them = !self.turn;
        board.is_attacked(board.king(self.turn), them, board.side(them), board.occupied())
    }

    /// The enemy pieces that give check.
    pub(super) fn checking_pieces(&self) -> Bitboard {
        self.board.attackers(self.board.king(self.turn), !self.turn, self.board.occupied())
    }

    /// The rules that the position is played by.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// Whether castling is written the Chess960 way.
    pub fn is_chess960(&self) -> bool {
        self.variant == Variant::Chess960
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

    /// The same position with the colours swapped and the ranks turned over.
    pub(crate) fn mirrored(&self) -> Position {
        let mut board = Board::EMPTY;
        for color in Color::ALL {
            for role in Role::ALL {
                self.board.pieces(color, role).flipped().into_iter().for_each(|square| board.put(!color, role, square));
            }
        }
        let (castling_rooks, en_passant) = (self.castling_rooks.flipped(), self.en_passant.flipped());
        Position { board, castling_rooks, en_passant, turn: !self.turn, ..*self }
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

    /// The enemy pieces that would attack the mover's king after `mv`, which must not castle or pass.
    #[inline]
    pub(super) fn king_attackers_after(&self, mv: Move) -> Bitboard {
        let captured = if mv.is_en_passant() { mv.to.offset(-self.turn.forward()) } else { mv.to };
        let survivors = !Bitboard::square(captured);
        let occupied = ((self.board.occupied() ^ mv.from) & survivors) | mv.to;
        let king = if mv.role == Role::King { mv.to } else { self.board.king(self.turn) };
        self.board.attackers(king, !self.turn, occupied) & survivors
    }

    /// The position after `mv`, or `None` if it is not legal here. [`Position::play`] also says why it is not.
    ///
    /// ```
    /// let start = pgnkit::Position::default();
    /// let e4 = start.parse_move("e4")?;
    /// let next = start.checked_after(e4).unwrap();
    /// assert_eq!(next.checked_after(e4), None);
    /// # Ok::<(), pgnkit::MoveError>(())
    /// ```
    pub fn checked_after(&self, mv: Move) -> Option<Position> {
        self.is_legal(mv).then(|| self.after(mv))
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
        let mut resets_clock = mv.role == Role::Pawn;
        if mv.special == Special::None {
            resets_clock |= self.board.take(them, mv.to).is_some();
            self.board.shift(us, mv.role, mv.from, mv.to);
        } else {
            self.apply_special(mv);
        }
        if self.castling_rooks.any() && !mv.is_null() {
            // A king that moves loses both its rights. A rook loses its own when it moves or is taken.
            let home = Bitboard::rank(us.back_rank()).only_if(mv.role == Role::King);
            self.castling_rooks &= !(home | mv.from | mv.to);
        }
        // The counters cannot overflow: reading a position caps them, and a game has a size limit.
        self.halfmove_clock = (self.halfmove_clock + 1) * u32::from(!resets_clock);
        self.move_number += u32::from(us == Color::Black);
        self.turn = them;
        self.en_passant = Bitboard::EMPTY;
        self.double_step = None;
        // This tests for a pawn's double step in one branch, since two would each be hard to predict. The squares of
        // a double step differ only in the bit worth 16, and the pawn is the only role whose number is 0.
        if (mv.from.index() ^ mv.to.index()) | (mv.role as usize) << 6 == 16 {
            let skipped = mv.from.offset(us.forward());
            if (attacks::pawn(us, skipped) & self.board.pieces(them, Role::Pawn)).any() {
                self.offer_en_passant(skipped);
            }
        }
    }

    /// Moves the pieces for a promotion, an en passant capture or castling, which are too rare to inline.
    #[inline(never)]
    fn apply_special(&mut self, mv: Move) {
        let us = self.turn;
        let board = &mut self.board;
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

    /// Notes that a pawn has just skipped `square`, which becomes the en passant square if a capture there is legal.
    #[inline(never)]
    pub(super) fn offer_en_passant(&mut self, square: Square) {
        self.double_step = Some(square.file());
        if self.en_passant_captures(square).next().is_some() {
            self.en_passant = square.into();
        }
    }

    /// The legal en passant captures onto `to`, which an enemy pawn has just skipped.
    pub(super) fn en_passant_captures(&self, to: Square) -> impl Iterator<Item = Move> {
        (attacks::pawn(!self.turn, to) & self.board.pieces(self.turn, Role::Pawn))
            .into_iter()
            .map(move |from| Move { role: Role::Pawn, from, to, special: Special::EnPassant })
            .filter(|&mv| self.king_attackers_after(mv).is_empty())
    }
}
