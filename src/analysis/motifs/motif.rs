//! The kinds of tactical idea, and their names.

/// A tactical idea. Each has the name and the meaning of one of Lichess's puzzle themes.
///
/// ```
/// assert_eq!(pgnkit::Motif::DiscoveredAttack.name(), "discoveredAttack");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Motif {
    /// An offer that lures the king, queen or a rook to a square where it is then attacked.
    Attraction,
    /// Mate along the first rank, where the king is shut in by its own pieces.
    BackRankMate,
    /// Taking the piece that guards another, or that guards against mate.
    CapturingDefender,
    /// Forcing a piece away from what it guards.
    Deflection,
    /// Moving a piece out of the way of another, which then attacks or gives check.
    DiscoveredAttack,
    /// Check by two pieces at once.
    DoubleCheck,
    /// One piece attacks two.
    Fork,
    /// Taking an undefended piece, other than a pawn.
    HangingPiece,
    /// The line ends in checkmate.
    Mate,
    /// Mate in one move.
    MateIn1,
    /// Mate in two moves.
    MateIn2,
    /// Mate in three moves.
    MateIn3,
    /// Mate in four moves.
    MateIn4,
    /// Mate in five moves or more.
    MateIn5,
    /// A piece cannot move or capture without exposing the one behind it.
    Pin,
    /// A pawn promotes.
    Promotion,
    /// Giving up material for the moment.
    Sacrifice,
    /// A piece is attacked and moves away, which loses a lesser one behind it.
    Skewer,
    /// Mate by a knight, with the king surrounded by its own pieces.
    SmotheredMate,
    /// An attacked piece has no safe square.
    TrappedPiece,
}

impl Motif {
    /// Lichess's name for it, such as `backRankMate`.
    pub fn name(self) -> &'static str {
        match self {
            Motif::Attraction => "attraction",
            Motif::BackRankMate => "backRankMate",
            Motif::CapturingDefender => "capturingDefender",
            Motif::Deflection => "deflection",
            Motif::DiscoveredAttack => "discoveredAttack",
            Motif::DoubleCheck => "doubleCheck",
            Motif::Fork => "fork",
            Motif::HangingPiece => "hangingPiece",
            Motif::Mate => "mate",
            Motif::MateIn1 => "mateIn1",
            Motif::MateIn2 => "mateIn2",
            Motif::MateIn3 => "mateIn3",
            Motif::MateIn4 => "mateIn4",
            Motif::MateIn5 => "mateIn5",
            Motif::Pin => "pin",
            Motif::Promotion => "promotion",
            Motif::Sacrifice => "sacrifice",
            Motif::Skewer => "skewer",
            Motif::SmotheredMate => "smotheredMate",
            Motif::TrappedPiece => "trappedPiece",
        }
    }

    /// Mate in so many `moves`.
    pub(crate) fn mate_in(moves: usize) -> Motif {
        [Motif::MateIn1, Motif::MateIn2, Motif::MateIn3, Motif::MateIn4, Motif::MateIn5][moves.clamp(1, 5) - 1]
    }

    /// Whether it only says how long a mate takes.
    pub(crate) fn is_length_of_mate(self) -> bool {
        (1..=5).any(|moves| self == Motif::mate_in(moves))
    }

    /// A theme's name as plain words, such as `back rank mate`.
    pub(crate) fn words_for(name: &str) -> String {
        let starts_word = |letter: char| letter.is_ascii_uppercase() || letter.is_ascii_digit();
        name.chars()
            .flat_map(|letter| starts_word(letter).then_some(' ').into_iter().chain([letter.to_ascii_lowercase()]))
            .collect()
    }
}
