"""The keywords that the functions share. Each is the command line's flag of that name."""

import datetime
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, Protocol, TypeAlias, TypedDict

from ._native import Game
from .results import Progress


class Readable(Protocol):
    """A file object, in binary or text mode."""

    def read(self, size: int, /) -> bytes | str: ...


Path: TypeAlias = str | os.PathLike[str]

Input: TypeAlias = Path | bytes | bytearray | memoryview | Readable | Game
"""The path of a file or folder, a file's content, a file object, or a game."""

Inputs: TypeAlias = Input | Iterable[Input]
"""One input, or several that are read in order."""

Texts: TypeAlias = str | Sequence[str]


class Reading(TypedDict, total=False):
    """How the inputs are read. None is the same as leaving a keyword out.

    Attributes:
        jobs: The number of threads. The default is one for each core.
        progress: Whether a line on standard error shows the progress, or a function that is told it. By
            default long work shows the line in a terminal or a notebook.
        format: The inputs' format where their content should not decide, as with `--from`.
        encoding: Their encoding, such as "windows-1250".
        lang: The language of the piece letters, such as "de".
        chess960: Whether games without a Variant tag are Chess960.
        draws: With "automatic", threefold repetition and the 50-move rule end a game.
        allow: The codes of warnings that are neither reported nor counted.
        raw_cells: Whether a CSV cell keeps a leading apostrophe.
    """

    jobs: int | None
    progress: bool | Callable[[Progress], object] | None
    format: Literal["pgn", "fen", "epd", "uci", "json", "jsonl", "csv", "tsv"] | None
    encoding: str | None
    lang: str | None
    chess960: bool | None
    draws: Literal["claimed", "automatic"] | None
    allow: Texts | None
    raw_cells: bool | None


class Choices(Reading, total=False):
    """Which games are chosen, beside the keywords of `Reading`. A game must meet all that are given.

    Attributes:
        where: An expression on the game, such as "white_elo > 2000", or a list of them.
        at: An expression that some move must meet. Rows of moves are then only those that do.
        player, white, black: Words of a name, in any order, case and accents.
        result, eco, speed, ending: A value, or a list of which any one will do.
        min_elo, max_elo: The range of both players' ratings.
        since, until: An inclusive day, month or year.
        tag: "NAME=VALUE" or "NAME~REGEX", a list of them, or a mapping of names to values.
        min_plies, max_plies: The range of the main line's length.
        position, line, pieces: A FEN, some moves, or material such as "KRPvKR", that is reached.
        has_eval, valid: If True, only games with a score, or without an error. False is no test.
        new_to: Only games that are no duplicate of one in these inputs.
        variations, either_colour, invert: Change the other choices, as their flags do.
        sample, sample_seed: A fraction of the games, by a fixed hash.
        shard, byte_shard: One part of the games, such as "2/8".
        limit: The first so many that are chosen.
    """

    where: Texts | None
    at: Texts | None
    player: Texts | None
    white: str | None
    black: str | None
    result: Texts | None
    eco: Texts | None
    speed: Texts | None
    ending: Texts | None
    min_elo: int | None
    max_elo: int | None
    since: str | int | datetime.date | None
    until: str | int | datetime.date | None
    tag: Texts | Mapping[str, str] | None
    min_plies: int | None
    max_plies: int | None
    position: object
    line: str | None
    pieces: str | None
    has_eval: bool | None
    valid: bool | None
    new_to: Inputs | None
    variations: bool | None
    either_colour: bool | None
    invert: bool | None
    sample: float | None
    sample_seed: int | None
    shard: str | None
    byte_shard: str | None
    limit: int | None


class EngineChoices(Choices, total=False):
    """Whether and how an engine reviews the games, beside the keywords of `Choices`.

    Attributes:
        hints: Whether each move is judged and explained.
        reuse_evals: The same, but positions that have a score in the file are not searched.
        nodes, depth, movetime: The limit of each search, with the time in milliseconds.
        level, elo, seed: The built-in engine's strength, by name or by rating, and its luck.
        book: The path of a Polyglot book, whose moves are never called mistakes.
        engine, engine_options: The path of a UCI engine to use instead, and its options.
        engine_timeout: The seconds after which that engine is given up.
    """

    hints: bool | None
    reuse_evals: bool | None
    nodes: int | None
    depth: int | None
    movetime: int | None
    level: Literal["easy", "normal", "hard", "best"] | None
    elo: int | None
    seed: int | None
    book: Path | None
    engine: Path | None
    engine_timeout: int | None
    engine_options: Mapping[str, object] | None
