"""Games and training arrays, read while they are used."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from ._monitor import Monitor
from ._native import Game, GameStream, PlaneStream
from ._settings import settings_of
from .arrays import PlaneBatch
from .choices import Choices, Inputs
from .errors import Error
from .results import Finding, Summary

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

_Item = TypeVar("_Item")


class Stream(Iterator[_Item]):
    """An iterator whose items other threads read a little ahead. It can be gone through once.

    They stop when it is dropped or closed, or at the end of a `with` block. Threads may share a
    stream, but each process needs its own. After an exception or Ctrl-C it cannot go on.
    """

    def __init__(
        self, take: Callable[[], Iterable[_Item] | None], close: Callable[[], None], monitor: Monitor
    ) -> None:
        self._take, self._close, self._monitor = take, close, monitor
        self._in_hand: Iterator[_Item] = iter(())
        self._lock, self._process = threading.RLock(), os.getpid()
        self._failure: str | None = None

    def __next__(self) -> _Item:
        if os.getpid() != self._process:
            raise Error("a stream's threads do not survive a fork; open it in the process that reads it")
        with self._lock:
            while True:
                for item in self._in_hand:
                    return item
                self._in_hand = iter(self._more())

    def _more(self) -> Iterable[_Item]:
        if self._failure is not None:
            raise Error(f"this stream was cut short by {self._failure}; open it again")
        try:
            more = self._take()
        except BaseException as failure:
            self._failure = repr(failure)
            raise
        if more is None:
            raise StopIteration
        return more

    @property
    def findings(self) -> list[Finding]:
        """The findings so far, up to a thousand about games and a thousand about files."""
        return self._monitor.findings

    @property
    def summary(self) -> Summary | None:
        """The totals, once the end has been reached."""
        return self._monitor.summary

    def close(self) -> None:
        """Stops the reading."""
        if os.getpid() == self._process:
            with self._lock:
                self._in_hand = iter(())
                self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def games(inputs: Inputs, *, repair: bool = False, **choices: Unpack[Choices]) -> Stream[Game]:
    """The chosen games, in order. A broken one has its findings, and the moves up to where it breaks.

    Args:
        repair: Whether a slip that has one clear answer is mended.
    """
    monitor = Monitor(choices.get("progress"), warns_of_games=False)
    stream = GameStream(settings_of(inputs, Choices, choices, repair=repair), monitor)
    return Stream(stream.next, stream.close, monitor)


def planes(
    inputs: Inputs,
    *,
    batch_size: int = 4096,
    legal_moves: bool = False,
    repair: bool = False,
    **choices: Unpack[Choices],
) -> Stream[PlaneBatch]:
    """NumPy arrays with a row for each main-line move and the position before it, in order.

    Args:
        batch_size: The number of rows in each batch but the last.
        legal_moves: Whether each position's legal moves are listed too.
        repair: Whether a slip that has one clear answer is mended.
    """
    monitor = Monitor(choices.get("progress"))
    keywords = {"batch_size": batch_size, "legal_moves": legal_moves}
    stream = PlaneStream(settings_of(inputs, Choices, choices, repair=repair), monitor, keywords)

    def take() -> list[PlaneBatch] | None:
        arrays = stream.next()
        return None if arrays is None else [PlaneBatch(**arrays)]

    return Stream(take, stream.close, monitor)
