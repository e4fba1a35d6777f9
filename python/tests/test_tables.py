import datetime
import gzip
import io
import re

import duckdb
import polars
import pyarrow
import pyarrow.parquet
import pytest
from conftest import SAMPLE, SCORESHEET, command

import pgnkit


def written(*arguments):
    return pyarrow.parquet.read_table(io.BytesIO(command(*arguments, "--format", "parquet").stdout))


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({}, ""),
        ({"rows": "moves"}, "--rows moves"),
        (
            {"columns": "default,family,timestamp,tag:WhiteElo"},
            "--columns default,family,timestamp,tag:WhiteElo",
        ),
        (
            {"rows": "moves", "at": "check", "columns": ["key", "quiet"]},
            "--rows moves --at check --columns key,quiet",
        ),
        (
            {"where": ["plies>50", "white_elo<2000"], "jobs": 1},
            "--where plies>50 --where white_elo<2000",
        ),
        ({"player": "W1", "invert": True, "limit": 9}, "--player W1 --invert --limit 9"),
        ({"result": ["1-0", "*"], "min_plies": 30}, "--result 1-0,* --min-plies 30"),
        ({"sample": 0.5, "sample_seed": 3, "shard": "1/2"}, "--sample 0.5 --sample-seed 3 --shard 1/2"),
        ({"first_plies": 4, "set_tags": {"Site": "Leeds"}}, "--first-plies 4 --set-tag Site=Leeds"),
    ],
)
def test_a_table_is_the_command_lines(random_games, keywords, flags):
    path, _ = random_games
    table = pyarrow.table(pgnkit.table(path, **keywords))
    assert table.num_rows > 0
    assert table.equals(written("convert", path, *flags.split()))


def test_a_reviewed_table_is_the_command_lines():
    table = pgnkit.table(SAMPLE, rows="moves", hints=True, nodes=500).to_arrow()
    assert table.equals(written("annotate", SAMPLE, "--rows", "moves", "--hints", "--nodes", 500))


def test_every_choice_of_the_command_line_is_a_keyword():
    help_text = command("convert", "--help").stdout.decode()
    flags = re.findall(
        r"^ +(?:-., )?--([a-z0-9-]+)", help_text.split("Choosing games:")[1], re.MULTILINE
    )
    names = {flag.replace("-", "_") for flag in flags}
    assert len(names) > 30
    assert names - set(pgnkit.Choices.__annotations__) == {"from", "quiet"}


def test_each_library_gets_the_same_rows(random_games):
    moves = pgnkit.table(random_games[0], rows="moves", columns=["ply", "san", "clock"])
    rows = [tuple(row.values()) for row in moves.to_arrow().to_pylist()]
    assert len(rows) == moves.summary.plies > 1000
    assert polars.DataFrame(moves).rows() == rows
    assert duckdb.sql("SELECT * FROM moves").fetchall() == rows
    assert list(moves.to_pandas()["san"]) == [san for _, san, _ in rows]


def test_a_long_table_comes_in_batches():
    moves = pgnkit.table(SAMPLE.read_bytes() * 3000, rows="moves", columns="ply")
    sizes = [batch.num_rows for batch in moves.batches()]
    assert sum(sizes) == 55 * 3000
    assert max(sizes) <= 65536


def test_an_empty_table_keeps_its_columns():
    frame = pgnkit.table(SAMPLE, columns=["white", "plies"], min_plies=999).to_polars()
    assert (frame.height, dict(frame.schema)) == (0, {"white": polars.String, "plies": polars.Int64})


def test_paths_bytes_and_file_objects_read_alike():
    content = SAMPLE.read_bytes()
    expected = pgnkit.table(SAMPLE, columns="san").to_arrow()
    halves = content.split(b"\n\n[Event", 1)
    for inputs in [
        str(SAMPLE),
        content,
        bytearray(gzip.compress(content)),
        io.BytesIO(content),
        io.StringIO(content.decode()),
        gzip.GzipFile(fileobj=io.BytesIO(gzip.compress(content))),
        [halves[0], io.BytesIO(b"[Event" + halves[1])],
    ]:
        assert pgnkit.table(inputs, columns="san").to_arrow().equals(expected)


def test_a_file_object_is_not_read_again_as_an_empty_table():
    table = pgnkit.table(io.BytesIO(SAMPLE.read_bytes()))
    assert duckdb.from_arrow(table).count("*").fetchall() == [(3,)]
    with pytest.raises(pgnkit.InputError, match="once|already"):
        table.to_arrow()


def test_a_broken_game_is_a_row_and_a_warning():
    table = pgnkit.table(SCORESHEET, columns=["plies", "error"])
    with pytest.warns(pgnkit.InputWarning, match="broken: 1 of.*illegal-move"):
        [row] = table.to_arrow().to_pylist()
    assert (row["plies"], table.findings[0].code) == (8, "illegal-move")
    assert row["error"].startswith("illegal-move")
    assert pgnkit.table(SCORESHEET, columns="plies", repair=True).to_polars().item() == 12


@pytest.mark.parametrize("compression", ["snappy", "zstd", "gzip", "lz4", "none"])
def test_parquet_as_lichess_publishes_it_is_read(tmp_path, compression):
    columns = {
        "White": ["a", "b", "c"],
        "WhiteElo": pyarrow.array([1500, None, 1700], pyarrow.int16()),
        "UTCDate": [datetime.date(2024, 3, 9)] * 3,
        "UTCTime": pyarrow.array([datetime.time(14, 30, 5)] * 3, pyarrow.time32("ms")),
        "Result": ["1-0", "0-1", "*"],
        "movetext": ["1. e4 { [%clk 0:03:00] } 1-0", "1. d4 d5 0-1", "*"],
    }
    path = tmp_path / "train.parquet"
    pyarrow.parquet.write_table(pyarrow.table(columns), path, compression=compression, row_group_size=2)
    games = pgnkit.table(path, columns="white_elo,date,result,san,timestamp").to_polars()
    assert games.drop("timestamp").rows() == [
        (1500, "2024-03-09", "1-0", "e4"),
        (None, "2024-03-09", "0-1", "d4 d5"),
        (1700, "2024-03-09", "*", ""),
    ]
    assert games["timestamp"][0] == datetime.datetime(
        2024, 3, 9, 14, 30, 5, tzinfo=datetime.timezone.utc
    )
