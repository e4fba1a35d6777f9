//! `pgnkit.Position`

use pgnkit::{Color, Snapshot, Square};
use pyo3::{prelude::*, types::PyType};

use crate::errors::{ChessError, guarded};

/// A position, which draws itself in a notebook. `Position()` is the usual start, and `str` gives its FEN.
///
/// It never changes: `play` gives another.
#[pyclass(frozen, module = "pgnkit")]
#[derive(Clone)]
pub struct Position(pub pgnkit::Position);

pub fn side_name(color: Color) -> &'static str {
    if color == Color::White { "white" } else { "black" }
}

fn refusal(cause: impl ToString) -> PyErr {
    ChessError::new_err(cause.to_string())
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (fen = None, chess960 = false))]
    pub fn new(fen: Option<&str>, chess960: bool) -> PyResult<Position> {
        let read = if chess960 { pgnkit::Position::from_chess960_fen } else { pgnkit::Position::from_fen };
        guarded(|| read(fen.unwrap_or(&pgnkit::Position::default().fen())).map(Position).map_err(refusal))
    }

    /// The FEN. It has an en passant square only if the capture is legal.
    #[getter]
    fn fen(&self) -> String {
        self.0.fen()
    }

    /// The side to move: "white" or "black".
    #[getter]
    fn turn(&self) -> &'static str {
        side_name(self.0.turn())
    }

    /// The number of the next move.
    #[getter]
    fn move_number(&self) -> u32 {
        self.0.move_number()
    }

    /// Whether the side to move is in check, or mated.
    #[getter]
    fn is_check(&self) -> bool {
        self.0.is_check()
    }

    /// "checkmate", "stalemate" or another ending that shows without the game's history, or None.
    #[getter]
    fn ending(&self) -> Option<&'static str> {
        Snapshot::of_position(&self.0).ending().map(pgnkit::Ending::code)
    }

    /// White's material less Black's, in pawns.
    #[getter]
    fn material(&self) -> i32 {
        self.0.material()
    }

    /// The Polyglot key, as the 16 hex digits that the table's column `key` has.
    #[getter]
    fn key(&self) -> String {
        format!("{:016x}", self.0.polyglot_key())
    }

    /// The legal moves, in SAN.
    #[getter]
    fn legal_moves(&self) -> Vec<String> {
        self.0.legal_moves().into_iter().map(|mv| self.0.san(mv)).collect()
    }

    /// The FEN letter of the piece on a square such as "e4", or None.
    fn piece_at(&self, square: &str) -> PyResult<Option<char>> {
        Ok(self.0.piece_at(square.parse::<Square>().map_err(refusal)?).map(pgnkit::Piece::to_char))
    }

    /// The position after some moves in SAN or UCI, such as "Nf3" or "1. e4 e5". Raises ChessError with the reason if
    /// one cannot be played.
    fn play(&self, moves: &str) -> PyResult<Position> {
        guarded(|| {
            let mut position = self.0.clone();
            for word in crate::game::move_words(moves) {
                position.play(position.parse_move(word).map_err(refusal)?).map_err(refusal)?;
            }
            Ok(Position(position))
        })
    }

    /// The board in letters, for a terminal.
    fn diagram(&self) -> String {
        self.0.diagram()
    }

    /// The board as an SVG image.
    pub fn svg(&self) -> String {
        Snapshot::of_position(&self.0).svg()
    }

    fn _repr_svg_(&self) -> String {
        self.svg()
    }

    fn __str__(&self) -> String {
        self.0.fen()
    }

    fn __repr__(&self) -> String {
        format!("Position({:?}{})", self.0.fen(), if self.0.is_chess960() { ", chess960=True" } else { "" })
    }

    fn __eq__(&self, other: &Position) -> bool {
        self.0 == other.0
    }

    fn __hash__(&self) -> u64 {
        self.0.polyglot_key()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String, bool)) {
        (py.get_type::<Position>(), (self.0.fen(), self.0.is_chess960()))
    }
}
