import dataclasses
import json

import pytest
from conftest import ROOT, SAMPLE, SCORESHEET, command

import pgnkit


def assert_within(written, typed):
    """Each field of the command line's JSON has the same value in the typed result."""
    if isinstance(written, dict):
        fields = (
            vars(typed) if dataclasses.is_dataclass(typed) else {str(k): v for k, v in typed.items()}
        )
        for name, value in written.items():
            assert_within(value, fields[name])
    elif isinstance(written, list):
        for item, typed_item in zip(written, typed, strict=True):
            assert_within(item, typed_item)
    else:
        assert typed == written


def lines_of(*arguments):
    lines = [json.loads(line) for line in command(*arguments).stdout.splitlines()]
    assert lines
    return [{name: value for name, value in line.items() if name != "type"} for line in lines]


def test_validate():
    *findings, totals = lines_of("validate", SCORESHEET, SAMPLE, "--format", "jsonl")
    report = pgnkit.validate([SCORESHEET, SAMPLE])
    assert (report.games, report.invalid) == (4, 1)
    assert_within(findings, report.findings)
    assert_within(totals, report)
    few = pgnkit.validate(SCORESHEET.read_bytes() * 5, max_findings=2)
    assert (len(few.findings), few.errors) == (2, 5)


@pytest.mark.parametrize("pair", [False, True])
def test_repair(tmp_path, pair):
    sheets, flags = ROOT / "testdata/sheets.pgn", ["--pair"] * pair
    games = pgnkit.repair(sheets, pair=pair, output=tmp_path / "out.pgn")
    assert_within(lines_of("repair", sheets, "--format", "jsonl", *flags), games)
    expected = command("repair", sheets, *flags).stdout.decode()
    assert "".join(game.pgn for game in games) == (tmp_path / "out.pgn").read_text() == expected


def test_annotate(tmp_path):
    expected = command("annotate", SAMPLE, "--hints", "--nodes", 500).stdout.decode()
    assert pgnkit.annotate(SAMPLE, hints=True, nodes=500).pgn == expected
    assert pgnkit.annotate(SAMPLE, output=tmp_path / "review.html").pgn is None
    assert (tmp_path / "review.html").read_text().lower().startswith("<!doctype html>")


def test_stats(random_games):
    path, _ = random_games
    [written] = lines_of("stats", path, "--by", "rating,ending", "--player", "W1", "--format", "json")
    statistics = pgnkit.stats(path, by=["rating", "ending"], player="W1")
    assert json.loads(statistics.json) == written
    assert_within(
        {k: v for k, v in written.items() if k not in ("version", "plan", "counts")}, statistics
    )


def test_standings():
    path = ROOT / "testdata/tournament.pgn"
    [written] = lines_of("standings", path, "--tiebreaks", "sb,wins", "--format", "json")
    assert_within(written, pgnkit.standings(path, tiebreaks=["sb", "wins"]))


def test_tree():
    [written] = lines_of("tree", SAMPLE, "--moves", "e4 e5", "--variations", "--format", "json")
    assert_within(written, pgnkit.tree(SAMPLE, moves="e4 e5", variations=True))


def test_the_engine_takes_a_rating_a_seed_and_a_book(tmp_path):
    book = tmp_path / "book.bin"
    command("tree", SAMPLE, "-o", book)
    flags = ["--hints", "--nodes", 500, "--elo", 900, "--seed", 7, "--book", book]
    annotated = pgnkit.annotate(SAMPLE, hints=True, nodes=500, elo=900, seed=7, book=book).pgn
    assert annotated == command("annotate", SAMPLE, *flags).stdout.decode()
    assert annotated != pgnkit.annotate(SAMPLE, hints=True, nodes=500).pgn
