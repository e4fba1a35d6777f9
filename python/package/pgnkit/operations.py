"""The operations that read all their games and then give one result."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from ._monitor import Monitor
from ._settings import settings_of
from .choices import Choices, EngineChoices, Inputs, Path, Reading, Texts
from .errors import OptionError
from .results import (
    Annotation,
    Edit,
    Group,
    Pairing,
    RepairedGame,
    Spread,
    Standing,
    Standings,
    Statistics,
    Tree,
    TreeMove,
    Validation,
)

if TYPE_CHECKING:
    from _typeshed import DataclassInstance
    from typing_extensions import Unpack

_Result = TypeVar("_Result", bound="DataclassInstance")


def _result(kind: type[_Result], fields: Mapping[str, Any], **replaced: object) -> _Result:
    """An instance of `kind`, from those of the `fields` that it has."""
    known = {
        field.name: fields[field.name] for field in dataclasses.fields(kind) if field.name in fields
    }
    return kind(**{**known, **replaced})


def validate(
    inputs: Inputs, *, strict: bool = False, max_findings: int | None = None, **reading: Unpack[Reading]
) -> Validation:
    """Replays every game and variation, and says what is wrong, why, and what was probably played.

    Args:
        strict: Whether departures from the PGN standard are reported too.
        max_findings: How many findings about games are kept. All are counted.
    """
    if max_findings is not None and max_findings < 0:
        raise OptionError("max_findings: it cannot be negative")
    monitor = Monitor(
        reading.get("progress"), most_findings=max_findings, warns_of_files=False, warns_of_games=False
    )
    _native.validate(settings_of(inputs, Reading, reading, strict=strict), monitor)
    return _result(Validation, vars(monitor.summary), findings=monitor.findings)


def repair(
    inputs: Inputs,
    *,
    pair: bool = False,
    output: Path | None = None,
    backup: bool = True,
    **choices: Unpack[Choices],
) -> list[RepairedGame]:
    """Finds the likeliest legal game for each scoresheet, and says how sure each edit is.

    Args:
        pair: Whether both players' sheets of a game are read together, and come out as one.
        output: A file that gets the repaired games too: a .pgn, a .jsonl or a .txt.
        backup: Whether an input that `output` replaces is kept as NAME.bak if anything is left out.
    """
    monitor = Monitor(choices.get("progress"), warns_of_games=False)
    keywords = {"pair": pair, "output": output, "backup": backup}
    repaired = _native.repair(settings_of(inputs, Choices, choices), monitor, keywords)
    return [
        _result(RepairedGame, game, edits=[_result(Edit, edit) for edit in game["edits"]], pgn=pgn)
        for game, pgn in ((json.loads(text), pgn) for text, pgn in repaired)
    ]


def annotate(
    inputs: Inputs,
    *,
    output: Path | None = None,
    backup: bool = True,
    fix_results: bool = False,
    reclassify: bool = False,
    openings: Path | None = None,
    **choices: Unpack[EngineChoices],
) -> Annotation:
    """Adds results, endings, material and opening names, and with `hints=True` an engine's review.

    Args:
        output: A file for the games, in the format that its name says. Without one the result has PGN.
        backup: Whether an input that `output` replaces is kept as NAME.bak if anything is left out.
        fix_results: Whether a result that the board contradicts is corrected.
        reclassify: Whether the ECO and Opening tags that a game has are replaced.
        openings: A file of opening names to use in place of the built-in ones.
    """
    monitor = Monitor(choices.get("progress"))
    keywords = {
        **choices,
        "output": output,
        "backup": backup,
        "fix_results": fix_results,
        "reclassify": reclassify,
        "openings": openings,
    }
    pgn = _native.annotate(settings_of(inputs, EngineChoices, choices), monitor, keywords)
    own_pgn = pgn if output is None else None
    return _result(Annotation, vars(monitor.summary), pgn=own_pgn, findings=monitor.findings)


def stats(
    inputs: Inputs,
    *,
    by: Texts | None = None,
    match: bool = False,
    sprt: tuple[float, float] | None = None,
    **choices: Unpack[Choices],
) -> Statistics:
    """Counts results, endings, lengths and ratings. With `player`, it adds that player's report.

    Args:
        by: One key to group the games by, such as "opening" or "month", or two.
        match: Whether the games are taken as a match of two engines.
        sprt: The two Elo bounds of a sequential probability ratio test on that match.
    """
    bounds = None if sprt is None else ",".join(map(str, sprt))
    keywords = {"by": by, "match": match or sprt is not None, "sprt": bounds}
    monitor = Monitor(choices.get("progress"))
    text = _native.stats(settings_of(inputs, Choices, choices), monitor, keywords)
    figures = json.loads(text)

    def spread(fields: Mapping[str, Any]) -> Spread:
        return _result(
            Spread, fields, histogram={int(band): n for band, n in fields["histogram"].items()}
        )

    return _result(
        Statistics,
        figures,
        lengths=spread(figures["lengths"]),
        ratings=spread(figures["ratings"]),
        groups=[_result(Group, group) for group in figures["groups"]],
        json=text,
    )


def standings(
    inputs: Inputs, *, tiebreaks: Texts | None = None, **choices: Unpack[Choices]
) -> Standings:
    """Ranks the players of the games as one tournament.

    Args:
        tiebreaks: FIDE's tie-breaks in order, such as ["bh-c1", "sb"]. The default goes by the system.
    """
    monitor = Monitor(choices.get("progress"), warns_of_games=False)
    settings = settings_of(inputs, Choices, choices)
    table = json.loads(_native.standings(settings, monitor, {"tiebreaks": tiebreaks}))
    players = [
        _result(Standing, player, results=[_result(Pairing, pairing) for pairing in player["results"]])
        for player in table["players"]
    ]
    return _result(Standings, table, players=players)


def tree(
    inputs: Inputs,
    *,
    moves: Texts | None = None,
    fen: str | _native.Position | None = None,
    plies: int | None = None,
    min_games: int = 1,
    **choices: Unpack[Choices],
) -> Tree:
    """Says what the games played in each position, and how it went. Transpositions merge.

    Args:
        moves, fen: The root, such as "e4 c5". The default is the starting position.
        plies: The depth below the root. The default is 20, or 500 with `variations=True`.
        min_games: Leaves out the moves that fewer games played.
    """
    keywords = {**choices, "moves": moves, "fen": fen, "plies": plies, "min_games": min_games}
    monitor = Monitor(choices.get("progress"))
    text = _native.tree(settings_of(inputs, Choices, choices), monitor, keywords)
    try:
        root = json.loads(text)
    except RecursionError:
        raise OptionError("plies: the tree is deeper than Python's recursion limit allows") from None
    result = _result(Tree, root, moves=[])
    unfilled = [(result.moves, root["moves"])]
    while unfilled:
        typed, written = unfilled.pop()
        typed += [_result(TreeMove, move, moves=[]) for move in written]
        unfilled += [(move.moves, fields["moves"]) for move, fields in zip(typed, written, strict=True)]
    return result
