import gzip
import io
import os
import signal
import subprocess
import sys
import threading

import pytest
from conftest import PROGRAM, SAMPLE, command

import pgnkit


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"where": "white_elo >"}, "where"),
        ({"where": "whit_elo > 1"}, "white_elo"),
        ({"columns": ["nothing"]}, "nothing"),
        ({"columns": ["ply"]}, 'rows="moves"'),
        ({"rows": "plies"}, "games, moves"),
        ({"jobs": -1}, "jobs: -1 is out of range"),
        ({"player": []}, "player: it is empty"),
        ({"white": b"Morphy"}, "not bytes"),
        ({"min_elo": "high"}, "min_elo"),
        ({"sample": float("nan")}, "sample"),
        ({"encoding": "klingon"}, "klingon"),
        ({"nodes": 5}, "hints=True"),
        ({"hints": True, "elo": 5}, "elo: it is from"),
        ({"hints": True, "elo": 1500, "level": "easy"}, "only one of level and elo"),
        ({"hints": True, "engine_timeout": 5}, "need an engine"),
        ({"hints": True, "engine": "x", "engine_options": {"Hash": "1\nquit"}}, "one line"),
    ],
)
def test_a_wrong_value_is_refused_at_once(keywords, words):
    with pytest.raises(pgnkit.OptionError, match=words):
        pgnkit.table(SAMPLE, **keywords)


def test_a_wrong_keyword_or_input_is_a_type_error():
    with pytest.raises(TypeError, match="did you mean 'min_elo'"):
        pgnkit.games(SAMPLE, minelo=5)
    with pytest.raises(TypeError, match="not int"):
        pgnkit.validate(5)


def test_exceptions_name_the_cause(tmp_path):
    with pytest.raises(FileNotFoundError, match="missing.pgn"):
        pgnkit.table(tmp_path / "missing.pgn")
    with pytest.raises(pgnkit.InputNotFoundError, match="encode"):
        pgnkit.validate("1. e4 e5 *")
    with pytest.raises(pgnkit.InputError, match="RAR"):
        pgnkit.table(b"Rar!\x1a\x07\x00" + bytes(99)).to_polars()
    with pytest.raises(pgnkit.OutputError, match="out.pgn"):
        pgnkit.annotate(SAMPLE, output=tmp_path / "missing/out.pgn")
    with pytest.raises(pgnkit.EngineError, match="no-engine"):
        pgnkit.annotate(SAMPLE, hints=True, engine=tmp_path / "no-engine")


def test_what_a_file_object_or_callback_raises_is_kept():
    class Failing:
        def read(self, size):
            raise ConnectionResetError("gone")

    def refuse(progress):
        raise LookupError

    with pytest.raises(pgnkit.InputError, match="gone") as caught:
        list(pgnkit.games(Failing()))
    assert isinstance(caught.value.__cause__, ConnectionResetError)
    with pytest.raises(LookupError):
        pgnkit.stats(SAMPLE, progress=refuse)


def test_a_cut_file_and_a_guess_are_warnings():
    with pytest.warns(pgnkit.InputWarning, match="truncated"):
        assert len(list(pgnkit.games(gzip.compress(SAMPLE.read_bytes() * 500)[:-200]))) > 100
    with pytest.warns(pgnkit.InputWarning, match="guessed-language"):
        assert pgnkit.stats(b"1. e4 e5 2. Sf3 Sc6 3. Lb5 *").plies == 5


def test_progress_is_told_and_shown(capsys):
    heard = []
    pgnkit.validate(SAMPLE, progress=heard.append)
    size = SAMPLE.stat().st_size
    assert heard[-1] == pgnkit.Progress(bytes=size, total_bytes=size, games=3)
    assert capsys.readouterr().err == ""
    pgnkit.validate(SAMPLE, progress=True)
    assert "3 games" in capsys.readouterr().err


def test_a_closed_stream_stops_reading():
    class Endless:
        def read(self, size):
            return SAMPLE.read_bytes() * 100

    with pgnkit.games(Endless()) as games:
        assert next(games).number == 1
    assert next(games, None) is None


def test_a_stream_that_has_failed_does_not_seem_to_have_ended():
    class Interrupted:
        def read(self, size):
            raise KeyboardInterrupt

    games = pgnkit.games(Interrupted())
    with pytest.raises(KeyboardInterrupt):
        next(games)
    with pytest.raises(pgnkit.Error, match="cut short by KeyboardInterrupt"):
        list(games)


def test_threads_share_a_stream():
    games, numbers = pgnkit.games(SAMPLE.read_bytes() * 3000), []

    def read():
        for game in games:
            numbers.append(game.number)

    threads = [threading.Thread(target=read) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(numbers) == list(range(1, 9001))


def test_a_stream_refuses_another_process(monkeypatch):
    games = pgnkit.games(SAMPLE)
    monkeypatch.setattr(os, "getpid", lambda: -1)
    with pytest.raises(pgnkit.Error, match="fork"):
        next(games)


def test_repairs_are_written_in_the_format_of_the_files_name(tmp_path):
    table = tmp_path / "games.csv"
    table.write_text("white,moves\na,e4 e5\n")
    with pytest.raises(pgnkit.OptionError, match="pgn, jsonl"):
        pgnkit.repair(table, output=table)
    pgnkit.repair(table, output=tmp_path / "out.jsonl")
    assert (tmp_path / "out.jsonl").read_bytes() == command("repair", table, "--format", "jsonl").stdout


def test_other_threads_run_meanwhile():
    """The run can end only if this thread gets the GIL while the other is in pgnkit."""
    is_reading, may_end, results = threading.Event(), threading.Event(), []

    class Waiting(io.BytesIO):
        def read(self, size):
            is_reading.set()
            assert may_end.wait(60)
            return super().read(size)

    thread = threading.Thread(
        target=lambda: results.append(pgnkit.validate(Waiting(SAMPLE.read_bytes())))
    )
    thread.start()
    assert is_reading.wait(60)
    may_end.set()
    thread.join()
    assert results[0].games == 3


ENDLESS = """
import pgnkit, polars, pyarrow, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
games = open(sys.argv[1], "rb").read() * 100
class Endless:
    def read(self, size):
        return games
heard = []
def progress(_):
    if not heard:
        heard.append(print("started", flush=True))
options = {"progress": progress, "min_plies": 999}
try:
    try:
        %s
    finally:
        print("stopped")
except KeyboardInterrupt:
    sys.exit(42)
"""


@pytest.mark.parametrize(
    "call",
    [
        "pgnkit.stats(Endless(), **options)",
        "list(pgnkit.planes(Endless(), **options))",
        "pgnkit.table(Endless(), **options).to_arrow()",
        "polars.DataFrame(pgnkit.table(Endless(), **options))",
    ],
)
def test_ctrl_c_raises_keyboard_interrupt(call):
    with subprocess.Popen(
        [sys.executable, "-c", ENDLESS % call, SAMPLE], stdout=subprocess.PIPE
    ) as child:
        try:
            assert child.stdout.readline() == b"started\n"
            child.send_signal(signal.SIGINT)
            assert child.wait(60) == 42
        finally:
            child.kill()


def test_the_command_has_the_programs_exit_statuses():
    assert command("validate", SAMPLE).returncode == 0
    assert command("validate", stdin=b"1. e4 e4 *").returncode == 1
    assert command("validate", "--no-such-flag").returncode == 2
    assert command("--version").stdout.decode() == f"pgnkit {pgnkit.__version__}\n"
    with subprocess.Popen([PROGRAM, "convert"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdout.close()
        child.stdin.write(SAMPLE.read_bytes())
    assert child.returncode == 0
