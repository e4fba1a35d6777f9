"""A game's tags as a mapping."""

from collections.abc import Iterator, MutableMapping

from ._native import Game


class Tags(MutableMapping[str, str]):
    """The tags of a game, in the order in which they were written. A change here edits the game."""

    __slots__ = ("_game",)

    def __init__(self, game: Game) -> None:
        self._game = game

    def __getitem__(self, name: str) -> str:
        value = self._game._tag(name) if isinstance(name, str) else None
        if value is None:
            raise KeyError(name)
        return value

    def __setitem__(self, name: str, value: str) -> None:
        if not isinstance(value, str):
            raise TypeError(f"a tag's value is a str, not {type(value).__name__}")
        self._game._set_tag(name, value)

    def __delitem__(self, name: str) -> None:
        if name not in self:
            raise KeyError(name)
        self._game._set_tag(name, None)

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(self._game._tag_names()))

    def __len__(self) -> int:
        return len(set(self._game._tag_names()))

    def clear(self) -> None:
        """Removes all but FEN, SetUp and Variant, on which the meaning of the moves depends."""
        for name in self:
            if name.lower() not in ("fen", "setup", "variant"):
                del self[name]

    def __copy__(self) -> dict[str, str]:
        return dict(self)

    def __repr__(self) -> str:
        return repr(dict(self))
