//! Writing moves in standard algebraic notation (SAN), or in one of the other [`Notation`]s.

use std::{fmt, str::FromStr};

use super::{
    quoted,
    san::{Mark, San},
};
use crate::notation::ParseError;
use crate::rules::{Color, File, Move, Piece, PieceMove, Position, Rank, Role, WrittenMove};

/// The text of one move, built without allocating.
///
/// Which parts a move has is too irregular for the processor to predict, so they are added without branches.
#[derive(Clone, Copy, Default)]
pub struct MoveText {
    /// Room for the longest move, with a ten-digit number before it.
    bytes: [u8; 32],
    length: usize,
}

impl MoveText {
    /// Always writes `byte`, but counts it only if it is `wanted`. Otherwise the next byte overwrites it.
    #[inline(always)]
    fn push_if(&mut self, wanted: bool, byte: u8) {
        self.bytes[self.length % 32] = byte;
        self.length += usize::from(wanted);
    }

    #[inline(always)]
    fn push_all(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.push_if(true, byte));
    }

    #[inline(always)]
    fn push_piece(&mut self, role: Role, wanted: bool, notation: Notation) {
        if notation == Notation::Figurine && wanted {
            self.push_all(Piece { color: Color::White, role }.figurine().encode_utf8(&mut [0; 4]).as_bytes());
        } else {
            self.push_if(wanted, role.letter());
        }
    }

    /// Starts with `12. ` or `12... `, or with nothing if the number is not `wanted`.
    #[inline(always)]
    pub fn numbered(number: u32, turn: Color, wanted: bool) -> MoveText {
        let mut text = MoveText::default();
        if wanted {
            if number < 100 {
                text.push_if(number > 9, b'0' + (number / 10) as u8);
                text.push_if(true, b'0' + (number % 10) as u8);
            } else {
                text.push_all(itoa::Buffer::new().format(number).as_bytes());
            }
            text.push_all(b"...");
            text.length -= turn.pick(2, 0);
            text.push_all(b" ");
        }
        text
    }

    /// Adds `mv`, which the standard writes as `san`.
    #[inline(always)]
    pub fn with_move(mut self, notation: Notation, mv: Move, san: San, chess960: bool) -> MoveText {
        match notation {
            Notation::Uci => self.push_uci(mv, chess960),
            Notation::Lan => self.push_written(mv.coordinates().capturing(san.claims_capture()), notation),
            Notation::San | Notation::Figurine => self.push_written(san.written_move, notation),
        }
        self.push_if((san.mark != Mark::None) & (notation != Notation::Uci), b" +#"[san.mark as usize]);
        self
    }

    /// The text of `mv` without a move number. The standard writes it as `san`.
    #[inline(always)]
    pub fn of(notation: Notation, mv: Move, san: San, chess960: bool) -> MoveText {
        MoveText::default().with_move(notation, mv, san, chess960)
    }

    /// `mv` as engines write it.
    #[inline]
    pub fn uci(mv: Move, chess960: bool) -> MoveText {
        let mut text = MoveText::default();
        text.push_uci(mv, chess960);
        text
    }

    /// Spells out every part of a written move, with English piece letters.
    pub fn spell(written_move: WrittenMove) -> MoveText {
        let mut text = MoveText::default();
        text.push_written(written_move, Notation::San);
        text
    }

    #[inline(always)]
    fn push_written(&mut self, written_move: WrittenMove, notation: Notation) {
        match written_move {
            WrittenMove::Pass => self.push_all(b"--"),
            WrittenMove::Castle(wing) => self.push_all(wing.pick("O-O", "O-O-O").as_bytes()),
            WrittenMove::Piece(PieceMove { role, file, rank, capture, to, promotion }) => {
                let role = role.unwrap_or(Role::Pawn);
                self.push_piece(role, role != Role::Pawn, notation);
                self.push_if(file.is_some(), file.unwrap_or(File::A).letter());
                self.push_if(rank.is_some(), rank.unwrap_or(Rank::First).digit());
                self.push_if(capture | (notation == Notation::Lan), if capture { b'x' } else { b'-' });
                self.push_all(&to.name());
                if let Some(role) = promotion {
                    self.push_all(b"=");
                    self.push_piece(role, true, notation);
                }
            }
        }
    }

    #[inline(always)]
    fn push_uci(&mut self, mv: Move, chess960: bool) {
        let Some((from, landing)) = mv.squares() else { return self.push_all(b"0000") };
        self.push_all(&from.name());
        self.push_all(&if chess960 { mv.to } else { landing }.name());
        if let Some(role) = mv.promotion() {
            self.push_all(&[role.letter().to_ascii_lowercase()]);
        }
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }

    /// Appends the text to `out`. Copying the whole buffer and cutting it back is faster than copying a varying length.
    #[inline(always)]
    pub fn push_to(&self, out: &mut Vec<u8>) {
        let end = out.len() + self.length;
        out.extend_from_slice(&self.bytes);
        out.truncate(end);
    }
}

impl fmt::Display for MoveText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(self.as_bytes()))
    }
}

/// A way of writing moves. It parses from and displays as its name: `san`, `lan`, `uci` or `figurine`.
///
/// ```
/// use pgnkit::Notation;
///
/// assert_eq!("lan".parse(), Ok(Notation::Lan));
/// assert_eq!(Notation::default().to_string(), "san");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Notation {
    /// Standard algebraic: Nf3
    #[default]
    San,
    /// Long algebraic: Ng1-f3
    Lan,
    /// Coordinates: g1f3
    Uci,
    /// Standard algebraic with piece symbols: ♘f3
    Figurine,
}

impl Notation {
    /// The name, in lower case.
    pub fn as_str(self) -> &'static str {
        match self {
            Notation::San => "san",
            Notation::Lan => "lan",
            Notation::Uci => "uci",
            Notation::Figurine => "figurine",
        }
    }
}

impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// Reads the name in upper or lower case.
impl FromStr for Notation {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Notation, ParseError> {
        let mut all = [Notation::San, Notation::Lan, Notation::Uci, Notation::Figurine].into_iter();
        all.find(|notation| notation.as_str().eq_ignore_ascii_case(name)).ok_or_else(|| {
            ParseError::new(format!("{} is not a notation: choose san, lan, uci or figurine", quoted(name)))
        })
    }
}

impl Mark {
    /// The mark that is due to the move that led to `position`. The caller already knows whether that `is_check`.
    #[inline(always)]
    pub fn earned(position: &Position, is_check: bool) -> Mark {
        match is_check {
            false => Mark::None,
            true if position.has_legal_move() => Mark::Check,
            true => Mark::Mate,
        }
    }
}

impl San {
    /// How the standard writes `mv`, which is legal in `position`.
    pub fn of(position: &Position, mv: Move) -> San {
        let after = position.after(mv);
        San { written_move: position.describe(mv), mark: Mark::earned(&after, after.is_check()) }
    }
}

impl Position {
    /// `mv`, a legal move here, in standard algebraic notation with its `+` or `#`. A null move is `--`.
    ///
    /// ```
    /// let position = pgnkit::Position::default();
    /// let mv = position.parse_move("Ng1-f3")?;
    /// assert_eq!((position.san(mv).as_str(), position.uci(mv).as_str()), ("Nf3", "g1f3"));
    /// # Ok::<(), pgnkit::MoveError>(())
    /// ```
    pub fn san(&self, mv: Move) -> String {
        if self.resolve(mv.coordinates()) != Ok(mv) {
            return MoveText::spell(mv.coordinates()).to_string();
        }
        MoveText::of(Notation::San, mv, San::of(self, mv), self.is_chess960()).to_string()
    }

    /// `moves`, played in turn from here, as a scoresheet has them: `3... Nf6 4. O-O`. If one of them is not legal,
    /// the line ends before it.
    pub fn numbered_line(&self, moves: &[Move]) -> String {
        let mut position = self.clone();
        let word = |(index, &mv): (usize, &Move)| {
            if !position.is_legal(mv) {
                return None;
            }
            let number = MoveText::numbered(
                position.move_number(),
                position.turn(),
                index == 0 || position.turn() == Color::White,
            );
            let text = number.with_move(Notation::San, mv, San::of(&position, mv), false);
            position.apply(mv);
            Some(text.to_string())
        };
        moves.iter().enumerate().map_while(word).collect::<Vec<_>>().join(" ")
    }

    /// `mv` as engines write it. Castling is `e1g1`, but in Chess960 the king takes its rook. A null move is `0000`.
    pub fn uci(&self, mv: Move) -> String {
        MoveText::uci(mv, self.is_chess960()).to_string()
    }
}
