"""The tests run against the installed package, and the `pgnkit` command that came with it."""

import random
import subprocess
import sysconfig
from pathlib import Path

import chess
import chess.pgn
import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(sysconfig.get_path("scripts")) / "pgnkit"
SAMPLE = ROOT / "testdata/sample.pgn"
SCORESHEET = ROOT / "testdata/scoresheet.pgn"


def command(*arguments, stdin=b""):
    return subprocess.run([PROGRAM, *map(str, arguments)], input=stdin, capture_output=True, check=False)


def random_game(choose, number):
    board = chess.Board.from_chess960_pos(choose.randrange(960)) if number % 5 == 4 else chess.Board()
    node = game = chess.pgn.Game.from_board(board)
    game.headers.update(White=f"W{number % 7}", Black=f"B{number % 3}", WhiteElo=str(1400 + 20 * number))
    for ply in range(choose.randrange(200)):
        if board.is_game_over():
            break
        moves = list(board.legal_moves)
        rare = [move for move in moves if board.is_castling(move) or board.is_en_passant(move)]
        board.push(choose.choice(rare or moves))
        node = node.add_variation(board.peek())
        if number % 2:
            node.set_clock(300 - ply)
    game.headers["Result"] = (
        board.result() if board.is_game_over() else choose.choice(["1-0", "0-1", "*"])
    )
    return game


@pytest.fixture(scope="session")
def random_games(tmp_path_factory):
    """A file of seeded games with castling, en passant, promotions and Chess960, and those games."""
    choose = random.Random(1)
    games = [random_game(choose, number) for number in range(60)]
    path = tmp_path_factory.mktemp("games") / "random.pgn"
    path.write_text("\n\n".join(map(str, games)))
    return path, games
