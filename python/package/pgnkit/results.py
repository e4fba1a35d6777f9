"""The plain results of the operations. Their fields are those of the command line's JSON."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

Side: TypeAlias = Literal["white", "black"]
EditKind: TypeAlias = Literal["replace", "insert", "delete"]


@dataclass(frozen=True, kw_only=True)
class Progress:
    """How far a run has come. The bytes are those of the inputs as they are stored."""

    bytes: int
    total_bytes: int | None
    games: int


@dataclass(frozen=True, kw_only=True)
class Suggestion:
    """What was probably played. One that is `joint` goes together with the one before it."""

    ply: int
    move: str
    kind: EditKind
    joint: bool


@dataclass(frozen=True, kw_only=True)
class Finding:
    """An error, warning or note about a game, or with no `game` about a file.

    `move` is as it was written, and `fen` is the position before it. Go by `code` and `reason`, since
    the wording of `message` may change.
    """

    file: str | None
    line: int
    column: int
    game: int | None
    ply: int | None
    severity: Literal["error", "warning", "note"]
    code: str
    reason: str | None
    move: str | None
    fen: str | None
    message: str
    suggestions: list[Suggestion]
    variation: bool

    def __str__(self) -> str:
        return f"{self.file or '<game>'}:{self.line}:{self.column}: {self.code}: {self.message}"


@dataclass(frozen=True, kw_only=True)
class Summary:
    """The totals of a run. The `skipped` games are of unsupported variants."""

    games: int
    valid: int
    invalid: int
    skipped: int
    plies: int
    errors: int
    warnings: int
    endings: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class Validation(Summary):
    """What `validate` has found."""

    findings: list[Finding] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Annotation(Summary):
    """The totals of `annotate`, its first findings, and its PGN unless that went to a file."""

    pgn: str | None = field(repr=False)
    findings: list[Finding] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Edit:
    """One change that a repair has made. Under a confidence of 0.9 it is doubtful."""

    ply: int
    kind: EditKind
    written: str | None
    move: str | None
    confidence: float
    alternatives: list[str]
    variation: bool = False
    sheet: int | None = None


@dataclass(frozen=True, kw_only=True)
class RepairedGame:
    """The likeliest legal game for one scoresheet. If it has failed, `problem` says where and why."""

    file: str
    game: int
    status: Literal["unchanged", "repaired", "failed"]
    san: str
    edits: list[Edit]
    pgn: str = field(repr=False)
    problem: str | None = None
    second_sheet: dict[str, Any] | None = None


@dataclass(frozen=True, kw_only=True)
class Group:
    """The games that share a key. Wins and losses are White's, or the player's where there is one."""

    key: str
    games: int
    wins: int
    draws: int
    losses: int
    score: float | None
    performance: int | None
    keys: list[str] | None = None


@dataclass(frozen=True, kw_only=True)
class Spread:
    """Some numbers' mean, and how many fall in each band, by where it starts."""

    count: int
    mean: float | None
    histogram: dict[int, int]


@dataclass(frozen=True, kw_only=True)
class Statistics:
    """What `stats` has counted. `json` is what the command writes, which `stats --merge` takes."""

    games: int
    invalid: int
    skipped: int
    plies: int
    results: dict[str, int]
    endings: dict[str, int]
    moves: dict[str, int]
    lengths: Spread = field(repr=False)
    ratings: Spread = field(repr=False)
    material: dict[str, Any] = field(repr=False)
    groups: list[Group] = field(repr=False)
    player: dict[str, Any] | None = field(default=None, repr=False)
    match: dict[str, Any] | None = None
    json: str = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Pairing:
    """A player's round. `opponent` is an index into the standings' players."""

    round: int | None
    opponent: int | None
    colour: Side | None
    points: float | None
    kind: Literal["played", "forfeit", "bye", "unfinished"]


@dataclass(frozen=True, kw_only=True)
class Standing:
    """One player's place. `rating` comes from these games alone, and `elo` from the tags."""

    rank: int
    name: str
    fide_id: str | None
    games: int
    points: float
    tiebreaks: dict[str, float]
    performance: int | None
    rating: float | None
    rating_error: float | None
    elo: int | None
    other_names: list[str]
    results: list[Pairing] = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Standings:
    """A tournament's players in order. The remarks say what was left out or taken for granted."""

    event: str | None
    system: str
    players: list[Standing]
    remarks: list[str]


@dataclass(frozen=True, kw_only=True)
class TreeMove:
    """A move of an opening tree, with the games that played it and the moves that follow."""

    san: str
    uci: str
    games: int
    white_wins: int
    draws: int
    black_wins: int
    mean_elo: int | None
    opening: str | None
    moves: list["TreeMove"] = field(repr=False)
    comments: list[str] = field(default_factory=list)
    nags: list[int] = field(default_factory=list)
    transposes_to: list[str] | None = None


@dataclass(frozen=True, kw_only=True)
class Tree:
    """The root of an opening tree, with the games that reach it. The commonest move is the first."""

    fen: str
    games: int
    moves: list[TreeMove]
