import copy
import io
import json
import pickle
from xml.etree import ElementTree

import chess.pgn
import pytest
from conftest import SAMPLE, SCORESHEET, command

import pgnkit


def test_games_agree_with_python_chess(random_games):
    path, expected = random_games
    for game, theirs in zip(pgnkit.games(path), expected, strict=True):
        assert dict(game.tags) == dict(theirs.headers)
        board = theirs.board()
        for move, node in zip(game.moves, theirs.mainline(), strict=True):
            assert (move.san, move.uci, move.clock) == (
                board.san(node.move),
                node.move.uci(),
                node.clock(),
            )
            board.push(node.move)
            assert move.after.fen.split()[:2] == board.fen().split()[:2]
        assert list(chess.pgn.read_game(io.StringIO(str(game))).mainline_moves()) == board.move_stack


def test_a_games_text_is_the_command_lines():
    games = list(pgnkit.games(SAMPLE))
    assert "".join(map(str, games)) == command("convert", SAMPLE).stdout.decode()
    lines = command("convert", SAMPLE, "--format", "jsonl").stdout.splitlines()
    assert [json.loads(game.to_json()) for game in games] == list(map(json.loads, lines))


def test_edits_reach_the_pgn():
    game = pgnkit.Game("1. e4 e5 2. Nf3 *")
    first, second, third = game.moves
    game.tags["White"] = 'A "B"'
    game.comments = ["Start"]
    first.nags = [1]
    third.remove()
    sicilian = second.add_variation("c5 Nf3")
    sicilian.comments = ["Open"]
    sicilian.promote()
    game.result = "1-0"
    again = pgnkit.Game(str(game))
    assert (again.tags["white"], again.result, again.comments) == ('A "B"', "1-0", ["Start"])
    assert [(move.san, move.ply, move.nags, move.comments) for move in again.moves] == [
        ("e4", 1, [1], []),
        ("c5", 2, [], []),
        ("Nf3", 3, [], ["Open"]),
    ]
    assert [[move.san for move in line] for line in again.moves[1].variations] == [["e5"]]
    with pytest.raises(pgnkit.ChessError):
        _ = third.san


def test_a_refused_edit_changes_nothing():
    game = pgnkit.Game("1. e4 *")
    before = str(game)
    with pytest.raises(pgnkit.ChessError, match="e5"):
        game.play("e5 e5")
    with pytest.raises(pgnkit.ChessError):
        game.result = "2-0"
    with pytest.raises(pgnkit.ChessError):
        game.tags["No name"] = "x"
    assert str(game) == before


def test_a_broken_game_loses_nothing():
    [game] = pgnkit.games(SCORESHEET)
    assert (game.is_valid, len(game.moves), game.findings[0].reason) == (False, 8, "cannot-reach")
    game.tags["Round"] = "4"
    assert "Qxe4+" in str(game)
    assert '[Round "4"]' in str(game)
    game.play("O-O")
    assert pgnkit.Game(str(game)).is_valid
    assert "Qxe4+" in str(game)


def test_games_without_a_start_still_come():
    text = b'[FEN "8/8"]\n\n1. e4 *\n\n[Variant "Atomic"]\n\n1. e4 e5 *\n'
    bad, other = pgnkit.games(text)
    assert (bad.findings[0].code, bad.start, bad.moves, bad.svg()) == ("bad-fen", None, [], None)
    assert (other.findings[0].code, other.tags["Variant"]) == ("unsupported-variant", "Atomic")
    assert "1. e4 e5" in str(other)


def test_positions_play_and_say_why_not():
    position = pgnkit.Position().play("1. e4 e7e5")
    assert (position.piece_at("e5"), position.turn, len(position.legal_moves)) == ("p", "white", 29)
    assert pgnkit.Position().key == "463b96181691fc9c"
    assert {position, pgnkit.Position(position.fen)} == {position}
    with pytest.raises(pgnkit.ChessError, match="king"):
        pgnkit.Position("8/8/8/8/8/8/8/8 w - - 0 1")
    assert [game.number for game in pgnkit.games(SAMPLE, position=position)] == [1, 3]


def test_they_draw_themselves_and_can_be_copied():
    game = next(pgnkit.games(SAMPLE))
    for thing in (game, game.moves[0], game.start):
        assert ElementTree.fromstring(thing._repr_svg_()).tag.endswith("svg")
    assert str(pickle.loads(pickle.dumps(game))) == str(copy.deepcopy(game)) == str(game)
    assert pickle.loads(pickle.dumps(game.end)) == game.end


@pytest.mark.parametrize(
    ("text", "keywords"),
    [
        (b'1. d4 *\n\n[White "a"]\n1. e4+ e5 *', {}),
        (b"1. e4 e5 2. Re2 Re7 3. a4 Qa1 *", {"lang": "fr"}),
        (b"1. e4 e5 2. Re2 Re7 *", {"lang": "fr"}),
        (b"1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. O-O Ke3 *", {"chess960": True}),
        (b'[Variant "Chess960"]\n1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. O-O *', {}),
        (b'[Variant "Atomic"]\n\n1. e4 e5 *', {}),
    ],
)
def test_a_copy_is_the_same_game(text, keywords):
    def facts(game):
        moves = [move.uci for move in game.moves]
        return str(game), moves, dict(game.tags), game.file, game.number, game.findings, game.is_valid

    *_, game = pgnkit.games(text, **keywords)
    assert facts(pickle.loads(pickle.dumps(game))) == facts(copy.copy(game)) == facts(game)


def test_no_edit_of_a_broken_game_loses_its_text():
    game = pgnkit.Game("1. e4 e5 2. Ke3 Nf6 1-0")
    game.result = "0-1"
    assert [finding.code for finding in pgnkit.Game(str(game)).findings] == ["illegal-move"]
    game.moves[0].nags = [1]
    game.moves[-1].comments = ["Mine"]
    assert "Mine" in str(game)
    assert "Nf6" in str(game)


def test_edited_games_are_inputs():
    games = list(pgnkit.games(SAMPLE))
    games[1].tags.clear()
    games[1].tags["White"] = "New"
    assert [game.number for game in pgnkit.games(games, tag={"White": "New"})] == [2]
    assert pgnkit.stats(games[0]).games == 1
