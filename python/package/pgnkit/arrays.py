"""One batch of `planes`. NumPy is imported only when it is used, so that the command starts quickly."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from .errors import OptionError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PlaneBatch:
    """N rows, each a move and the position before it. The arrays are the caller's to keep and change.

    Squares are numbered from 0 for a1 and 1 for b1 to 63 for h8. A kind of piece is 1 for a pawn, and
    then 2 to 6 for a knight, bishop, rook, queen and king. Both are as in python-chess.

    Attributes:
        boards: (N, 8, 8) by rank and file from a1: 0, the kind of a white piece, or 6 more for Black's.
        turns: Whether White is to move.
        castling: (N, 4): White's rights to castle short and long, and then Black's.
        en_passant: The square on which a pawn may legally take en passant, or -1.
        halfmove_clocks: The plies since the last capture or pawn move.
        moves: (N, 3): the origin, the destination, and the kind that a pawn promotes to or 0. Castling
            is the king's move, which in Chess960 goes to its rook. A null move is all zeros.
        ratings: (N, 2): White's and Black's, or 0 for one that is not known.
        clocks: The seconds on the mover's clock after the move, or NaN.
        scores: The file's score after the move, in centipawns from White's side. It is infinite for a
            mate, and NaN for none.
        results: White's points in the game, or NaN if it has no result.
        games: The game's number in its file, from 1.
        game_indexes: The game's place among all that have rows, from 0, for a split by game.
        plies: The move's number in its game, from 1.
        legal_moves: (M, 3): all the rows' legal moves in the form of `moves`, if they were asked for.
        legal_offsets: (N + 1): row i has `legal_moves[legal_offsets[i]:legal_offsets[i + 1]]`.
    """

    boards: NDArray[np.uint8]
    turns: NDArray[np.bool_]
    castling: NDArray[np.bool_]
    en_passant: NDArray[np.int8]
    halfmove_clocks: NDArray[np.uint32]
    moves: NDArray[np.uint8]
    ratings: NDArray[np.int16]
    clocks: NDArray[np.float32]
    scores: NDArray[np.float32]
    results: NDArray[np.float32]
    games: NDArray[np.uint64]
    game_indexes: NDArray[np.uint64]
    plies: NDArray[np.uint32]
    legal_moves: NDArray[np.uint8] | None = None
    legal_offsets: NDArray[np.int64] | None = None

    @cached_property
    def planes(self) -> NDArray[np.bool_]:
        """The boards as (N, 12, 8, 8), with a plane for each of White's PNBRQK and then Black's."""
        import numpy as np

        codes = np.arange(1, 13, dtype=np.uint8).reshape(12, 1, 1)
        planes: NDArray[np.bool_] = self.boards[:, np.newaxis] == codes
        return planes

    @cached_property
    def legal_mask(self) -> NDArray[np.bool_]:
        """The legal moves as (N, 64, 64), by origin and destination. It needs `legal_moves=True`."""
        import numpy as np

        if self.legal_moves is None or self.legal_offsets is None:
            raise OptionError("legal_mask needs planes(..., legal_moves=True)")
        mask = np.zeros((len(self), 64, 64), dtype=np.bool_)
        rows = np.repeat(np.arange(len(self)), np.diff(self.legal_offsets))
        mask[rows, self.legal_moves[:, 0], self.legal_moves[:, 1]] = True
        return mask

    def __len__(self) -> int:
        return len(self.moves)

    def __repr__(self) -> str:
        return f"<PlaneBatch of {len(self):,} rows>"
