"""Checking a call's inputs and keywords, and handing them to the native part."""

import difflib
import io
import itertools
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from ._native import Game, Settings
from .choices import Readable
from .errors import InputNotFoundError, OptionError

_Prepared: TypeAlias = str | tuple[str, bytes] | tuple[str, Callable[[int], bytes]]


_ONE_INPUT = (str, os.PathLike, bytes, bytearray, memoryview)


def settings_of(inputs: object, known: type, choices: Mapping[str, Any], **own: object) -> Settings:
    """The settings of a run. `known` is the TypedDict that has the keys which `choices` may have."""
    for name in choices:
        if name not in known.__annotations__:
            nearest = difflib.get_close_matches(name, known.__annotations__, n=1)
            hint = f"; did you mean {nearest[0]!r}?" if nearest else ""
            raise TypeError(f"unexpected keyword argument {name!r}{hint}")
    prepared = _prepare_all(inputs, choices.get("encoding"))
    new_to = choices.get("new_to")
    return Settings(prepared, [] if new_to is None else _prepare_all(new_to, None), {**choices, **own})


def _prepare_all(inputs: Any, encoding: str | None) -> list[_Prepared]:
    if isinstance(inputs, Mapping) or hasattr(inputs, "__arrow_c_stream__"):
        raise TypeError(f"a {type(inputs).__name__} is no input; write a table to Parquet or CSV first")
    is_one = (
        isinstance(inputs, _ONE_INPUT) or hasattr(inputs, "read") or not isinstance(inputs, Iterable)
    )
    prepared: list[_Prepared] = []
    for are_games, items in itertools.groupby(
        [inputs] if is_one else inputs, lambda it: type(it) is Game
    ):
        if are_games:
            prepared.append(("<games>", "".join(map(str, items)).encode()))
        else:
            prepared += [_prepare(item, encoding) for item in items]
    if not prepared:
        raise OptionError("the list of inputs is empty")
    return prepared


def _prepare(item: Any, encoding: str | None) -> _Prepared:
    if isinstance(item, str) and item.lstrip().startswith(("[", "1.")) and not os.path.lexists(item):
        raise InputNotFoundError(
            f"cannot read {item[:60]!r}: a str is a path; to read it as games, pass text.encode()"
        )
    if isinstance(item, (str, os.PathLike)):
        return os.fsdecode(item)
    if isinstance(item, (bytes, bytearray, memoryview)):
        return "<bytes>", bytes(item)
    if not hasattr(item, "read"):
        raise TypeError(f"an input is a path, bytes, a file object or a Game, not {type(item).__name__}")
    if encoding is not None and isinstance(item, io.TextIOBase):
        raise OptionError("encoding: a file in text mode is already decoded; open it with 'rb'")
    name = getattr(item, "name", None)
    is_named = isinstance(name, (str, os.PathLike)) and name
    text = os.fsdecode(name) if name and is_named else "<file>"
    return text.encode(errors="replace").decode(), _reader(item)


def _reader(file: Readable) -> Callable[[int], bytes]:
    def read(size: int) -> bytes:
        content = file.read(size)
        return content.encode(errors="surrogateescape") if isinstance(content, str) else content

    return read
