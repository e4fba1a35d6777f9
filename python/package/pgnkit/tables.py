"""The game table and the move table, as an Arrow stream."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal

from . import _native
from ._monitor import Monitor
from ._settings import settings_of
from .choices import EngineChoices, Inputs, Path, Texts
from .results import Finding, Progress, Summary

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow
    from typing_extensions import Unpack


class Table:
    """Rows that are read when a data frame library asks for them, and again each time.

    Pass it to `polars.DataFrame` or `pyarrow.table`, or name it in a DuckDB query; for pandas there is
    `to_pandas`. Such a library raises an exception of its own, with pgnkit's message, where the methods
    here raise pgnkit's.
    """

    def __init__(
        self, rows: _native.Table, progress: bool | Callable[[Progress], object] | None
    ) -> None:
        self._rows, self._progress = rows, progress
        self._monitor = Monitor(False)

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return self._rows.columns

    @property
    def findings(self) -> list[Finding]:
        """The findings of the last reading, up to a thousand about games and a thousand about files."""
        return self._monitor.findings

    @property
    def summary(self) -> Summary | None:
        """The totals of the last reading, once it has reached the end."""
        return self._monitor.summary

    def __arrow_c_schema__(self) -> object:
        return self._rows.schema()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._rows.stream(self._start)

    def _start(self) -> Monitor:
        self._monitor = Monitor(self._progress)
        return self._monitor

    @contextmanager
    def _own_exceptions(self) -> Iterator[None]:
        self._monitor = Monitor(False)
        try:
            yield
        except Exception:
            if (failure := self._monitor.failure) is None:
                raise
            raise failure from failure.__cause__

    def to_arrow(self) -> pyarrow.Table:
        """All the rows, in pyarrow."""
        import pyarrow

        with self._own_exceptions():
            return pyarrow.table(self)

    def to_polars(self) -> polars.DataFrame:
        """All the rows, in polars."""
        import polars

        with self._own_exceptions():
            return polars.DataFrame(self)

    def to_pandas(self) -> pandas.DataFrame:
        """All the rows, in pandas. The columns stay in Arrow's memory, so this needs pyarrow too."""
        import pandas

        return self.to_arrow().to_pandas(types_mapper=pandas.ArrowDtype)

    def batches(self) -> Iterator[pyarrow.RecordBatch]:
        """The rows in pyarrow, up to 65,536 at a time, for an input that does not fit in memory."""
        import pyarrow

        with self._own_exceptions():
            yield from pyarrow.RecordBatchReader.from_stream(self)

    def __repr__(self) -> str:
        return f"<Table of {', '.join(self.columns)}>"


def table(
    inputs: Inputs,
    *,
    rows: Literal["games", "moves"] = "games",
    columns: Texts | None = None,
    repair: bool = False,
    names: Path | None = None,
    set_tags: Mapping[str, str] | None = None,
    first_plies: int | None = None,
    split_variations: bool = False,
    **choices: Unpack[EngineChoices],
) -> Table:
    """The table that `pgnkit convert` writes, or with `hints=True` that of `pgnkit annotate --hints`.

    The arguments are checked at once, and nothing is read until the rows are asked for.

    Args:
        rows: Whether a row is a game or a main-line move.
        columns: Their names. "tag:NAME" is any tag, and "default" is the usual ones.
        repair: Whether a slip that has one clear answer is mended.
        names, set_tags, first_plies, split_variations: Edits of the games, as in `pgnkit convert`.
    """
    settings = settings_of(inputs, EngineChoices, choices, repair=repair)
    keywords = {
        **choices,
        "rows": rows,
        "columns": columns,
        "names": names,
        "set_tags": None if set_tags is None else list(set_tags.items()),
        "first_plies": first_plies,
        "split_variations": split_variations,
    }
    return Table(_native.Table(settings, keywords), choices.get("progress"))
