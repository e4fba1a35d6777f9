"""Times the installed package beside python-chess and rust_pgn_reader_python_binding, with one job.

    python python/benches/peers.py FILE [--mb 50] [--runs 5] [--stream-mb 1000]

FILE is repeated to the given size, and each contender's fastest run counts. python-chess reads FILE
once, and its time is scaled up. The results are first checked to be the same.
"""

import argparse
import math
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import chess.pgn
import numpy
import polars
import rust_pgn_reader_python_binding as peer

import pgnkit

COLUMNS = ["game", "ply", "side", "san", "uci", "fen", "check", "capture", "clock"]

STREAMS = {
    "`table(…).batches()`": "for _ in pgnkit.table(path, rows='moves', jobs=1).batches(): pass",
    "`games`": "for game in pgnkit.games(path, jobs=1): game.moves",
    "`planes`": "for _ in pgnkit.planes(path, jobs=1): pass",
}


def their_games(path: Path) -> Iterator[chess.pgn.Game]:
    with path.open(errors="replace") as file:
        yield from iter(lambda: chess.pgn.read_game(file), None)


def their_table(path: Path) -> polars.DataFrame:
    rows = []
    for number, game in enumerate(their_games(path), 1):
        board = game.board()
        for ply, node in enumerate(game.mainline(), 1):
            move, side = node.move, chess.COLOR_NAMES[board.turn]
            is_capture, san = board.is_capture(move), board.san_and_push(move)
            after = (board.fen(), board.is_check(), is_capture, node.clock())
            rows.append((number, ply, side, san, move.uci(), *after))
    return polars.DataFrame(rows, schema=COLUMNS, orient="row", infer_schema_length=None)


def our_table(path: Path) -> polars.DataFrame:
    return polars.DataFrame(pgnkit.table(path, rows="moves", columns=COLUMNS, jobs=1))


def their_moves(path: Path) -> list[str]:
    return [move.uci() for game in their_games(path) for move in game.mainline_moves()]


def our_moves(path: Path) -> list[str]:
    return [move.uci for game in pgnkit.games(path, jobs=1) for move in game.moves]


def split_games(path: Path) -> list[str]:
    """The peer reads no file, and takes each game as a string. Making those is not timed."""
    return re.split(r"\n\s*\n(?=\[Event )", path.read_text(errors="replace"))


def check_same_results(sample: Path) -> None:
    if our_table(sample).rows() != their_table(sample).rows() or our_moves(sample) != their_moves(
        sample
    ):
        sys.exit("pgnkit and python-chess read this file differently")
    theirs = peer.parse_games_from_strings(split_games(sample), num_threads=1)
    their_boards = numpy.concatenate([game.boards[:-1] for game in theirs])
    if not numpy.array_equal(
        numpy.concatenate([it.boards for it in pgnkit.planes(sample)]), their_boards
    ):
        sys.exit("pgnkit and rust_pgn_reader_python_binding read this file differently")


def fastest(contenders: tuple[Callable[[], object], ...], runs: int) -> list[float]:
    """Each contender's least time. They take turns, so that all meet the same noise."""
    seconds = [math.inf] * len(contenders)
    for _ in range(runs):
        for index, contender in enumerate(contenders):
            started = time.perf_counter()
            contender()
            seconds[index] = min(seconds[index], time.perf_counter() - started)
    return seconds


def peak_mib(code: str, path: Path) -> int:
    """The peak memory of a new process that runs `code`. It needs Linux."""
    script = f"import pgnkit, sys\npath = sys.argv[1]\n{code}\nprint(open('/proc/self/status').read())"
    status = subprocess.run(
        [sys.executable, "-c", script, path], check=True, stdout=subprocess.PIPE
    ).stdout
    return int(status.split(b"VmHWM:")[1].split()[0]) // 1024


def repeated(sample: Path, megabytes: int, path: Path) -> int:
    """Fills `path` with copies of the sample, and gives their number."""
    content = sample.read_bytes().rstrip() + b"\n\n"
    copies = math.ceil(megabytes * 1e6 / len(content))
    with path.open("wb") as file:
        file.writelines([content] * copies)
    return copies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--mb", type=int, default=50)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--stream-mb", type=int, default=1000, help="the size at which memory is taken")
    arguments = parser.parse_args()
    sample = arguments.file
    check_same_results(sample)
    with tempfile.TemporaryDirectory() as folder:
        path, large = Path(folder, "games.pgn"), Path(folder, "large.pgn")
        copies = repeated(sample, arguments.mb, path)
        texts = split_games(path)

        def their_planes() -> object:
            return peer.parse_games_from_strings(texts, num_threads=1)

        print("| Job | pgnkit: seconds | The peer | Times as fast |\n|---|--:|--:|--:|")
        for name, ours, theirs, scale in [
            ("The move table into polars", lambda: our_table(path), lambda: their_table(sample), copies),
            ("Games and their moves", lambda: our_moves(path), lambda: their_moves(sample), copies),
            ("Planes, all kept", lambda: list(pgnkit.planes(path, jobs=1)), their_planes, 1),
            ("Planes, streamed", lambda: sum(map(len, pgnkit.planes(path, jobs=1))), their_planes, 1),
        ]:
            own, other = fastest((ours, theirs), arguments.runs)
            print(
                f"| {name} | {own:.2f} | {other * scale:.2f} | {other * scale / own:.1f} |", flush=True
            )
        if arguments.stream_mb:
            repeated(sample, arguments.stream_mb, large)
            print(
                f"\n| Stream | Peak MiB at {arguments.mb} MB | At {arguments.stream_mb} MB |\n|---|--:|--:|"
            )
            for name, code in STREAMS.items():
                print(f"| {name} | {peak_mib(code, path)} | {peak_mib(code, large)} |", flush=True)


if __name__ == "__main__":
    main()
