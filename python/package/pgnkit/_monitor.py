"""What the native part tells Python while a run is under way: findings, notices and progress."""

import os
import sys
import time
import warnings
from collections.abc import Callable
from types import FrameType

from .errors import InputWarning
from .results import Finding, Progress, Summary

MOST_FINDINGS = 1000
"""How many findings are kept by default, so that a stream's memory does not grow."""

# These are found in one game, but concern the rest of its file too.
_CODES_OF_FILES = {"truncated", "guessed-encoding", "guessed-language", "dropped-field", "unread-value"}
_MOST_WARNINGS = 10
_SECONDS_BEFORE_PROGRESS = 2.0
_SECONDS_BETWEEN_LINES = 0.2


def _warn(message: str) -> None:
    """Warns, in the name of the first caller outside this package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_code.co_filename.startswith(os.path.dirname(__file__) + os.sep):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, InputWarning, stacklevel=level)


class _ProgressLine:
    """One line on standard error that is written over, and cleared at the end."""

    def __init__(self, delay: float) -> None:
        self._due = time.monotonic() + delay
        self._width = 0

    def __call__(self, progress: Progress) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + _SECONDS_BETWEEN_LINES
            share = f" ({progress.bytes / progress.total_bytes:.0%})" if progress.total_bytes else ""
            self._write(f"pgnkit: {progress.games:,} games, {progress.bytes / 1e6:,.0f} MB{share}")

    def clear(self) -> None:
        if self._width:
            self._write("")

    def _write(self, line: str) -> None:
        print(f"\r{line:{self._width}}", end="" if line else "\r", file=sys.stderr, flush=True)
        self._width = len(line)


class Monitor:
    """Keeps one run's findings and totals, shows its progress, and warns of what its result lacks."""

    def __init__(
        self,
        progress: bool | Callable[[Progress], object] | None,
        *,
        most_findings: int | None = MOST_FINDINGS,
        warns_of_files: bool = True,
        warns_of_games: bool = True,
    ) -> None:
        self.most_findings = most_findings
        self.findings: list[Finding] = []
        self.summary: Summary | None = None
        self.failure: BaseException | None = None
        self._warnings_left = _MOST_WARNINGS if warns_of_files else 0
        self._warns_of_games = warns_of_games
        self._show: Callable[[Progress], object] | None = None
        if callable(progress):
            self._show = progress
        elif progress:
            self._show = _ProgressLine(0)
        elif progress is None and sys.stderr and (sys.stderr.isatty() or "ipykernel" in sys.modules):
            self._show = _ProgressLine(_SECONDS_BEFORE_PROGRESS)

    def hear(
        self, findings: list[Finding], notices: list[str], progress: tuple[int, int | None, int] | None
    ) -> None:
        self.findings += findings
        for finding in findings:
            if (finding.game is None or finding.code in _CODES_OF_FILES) and self._warnings_left:
                self._warnings_left -= 1
                self._warn(str(finding))
        for notice in notices:
            self._warn(notice)
        if progress and self._show:
            self._show(Progress(bytes=progress[0], total_bytes=progress[1], games=progress[2]))

    def finish(self, summary: Summary) -> None:
        self.close()
        self.summary = summary
        if self._warns_of_games and (summary.invalid or summary.skipped):
            errors = (it for it in self.findings if it.severity == "error" and it.game is not None)
            example = next((f" The first error is {finding}" for finding in errors), "")
            counts = {"broken": summary.invalid, "of an unsupported variant": summary.skipped}
            kinds = [f"Games {kind}: {it:,} of {summary.games:,}." for kind, it in counts.items() if it]
            self._warn(" ".join(kinds) + example)

    def close(self) -> None:
        if isinstance(self._show, _ProgressLine):
            self._show.clear()

    def _warn(self, message: str) -> None:
        self.close()
        _warn(message)
