import chess
import numpy
import pytest
from conftest import SAMPLE

import pgnkit


def codes(move):
    return [move.from_square, move.to_square, move.promotion or 0]


def test_planes_agree_with_python_chess(random_games):
    path, games = random_games
    batches = list(pgnkit.planes(path, batch_size=1000, legal_moves=True, jobs=2))
    assert {len(batch) for batch in batches[:-1]} == {1000}
    rows = ((batch, row) for batch in batches for row in range(len(batch)))
    for number, game in enumerate(games, 1):
        board = game.board()
        for ply, node in enumerate(game.mainline(), 1):
            batch, row = next(rows)
            pieces = [board.piece_at(square) for square in chess.SQUARES]
            expected = [piece.piece_type + 6 * (not piece.color) if piece else 0 for piece in pieces]
            assert batch.boards[row].ravel().tolist() == expected
            assert (
                batch.planes[row, 7].ravel().tolist() == board.pieces(chess.KNIGHT, chess.BLACK).tolist()
            )
            assert batch.moves[row].tolist() == codes(node.move)
            assert (batch.games[row], batch.plies[row], batch.turns[row]) == (number, ply, board.turn)
            assert batch.halfmove_clocks[row] == board.halfmove_clock
            assert batch.en_passant[row] == (board.ep_square if board.has_legal_en_passant() else -1)
            wings = [board.has_kingside_castling_rights, board.has_queenside_castling_rights]
            assert batch.castling[row].tolist() == [
                has(color) for color in chess.COLORS for has in wings
            ]
            assert batch.ratings[row].tolist() == [int(game.headers["WhiteElo"]), 0]
            numpy.testing.assert_equal(batch.clocks[row], node.clock() or numpy.nan)
            legal = batch.legal_moves[batch.legal_offsets[row] : batch.legal_offsets[row + 1]]
            assert sorted(legal.tolist()) == sorted(map(codes, board.legal_moves))
            assert batch.legal_mask[row].sum() == len({(a, b) for a, b, _ in legal.tolist()})
            board.push(node.move)
    assert next(rows, None) is None


def test_scores_and_results_are_from_whites_side():
    [batch] = pgnkit.planes(
        b"1. f3 {[%eval -0.5]} e5 2. g4 {[%eval #-1]} Qh4# 0-1\n\n1. e4 *\n\n1. d4 1/2-1/2"
    )
    numpy.testing.assert_equal(batch.scores[:3], [-50, numpy.nan, -numpy.inf])
    numpy.testing.assert_equal(batch.results, [0, 0, 0, 0, numpy.nan, 0.5])


def test_at_chooses_the_rows():
    [batch] = pgnkit.planes(SAMPLE, at='san = "O-O-O"')
    assert (batch.moves.tolist(), batch.plies.tolist()) == ([[chess.E1, chess.C1, 0]], [23])
    with pytest.raises(pgnkit.OptionError, match="legal_moves=True"):
        _ = batch.legal_mask


def test_the_games_of_several_inputs_are_told_apart():
    [batch] = pgnkit.planes([SAMPLE, SAMPLE], at="ply = 1")
    assert (batch.games.tolist(), batch.game_indexes.tolist()) == ([1, 2, 3] * 2, list(range(6)))
