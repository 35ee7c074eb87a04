"""solve_many, MultiPV and read_games, held to the command line and to the documented data format."""

import json
import pickle
import random
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest

import plyline

SAMPLES = Path(__file__).parents[2] / "tests/engine/data/games"


def random_board(game, plies, rng):
    board = plyline.Board(game)
    for _ in range(plies):
        board.play(rng.choice(board.legal_moves()))
        if board.result():
            return random_board(game, plies, rng)
    return board


def fields(solution, *names):
    values = {name: getattr(solution, name) for name in ("result", "score", "plies", *names)}
    return {name: value for name, value in values.items() if value is not None}


@pytest.mark.parametrize("flags", [[], ["weak"], ["all"]])
@pytest.mark.parametrize(
    ("game", "plies"), [("connect", 22), ("othello", 50), ("quarto", 10), ("isolation:w=5,h=5", 5)]
)
def test_solutions_are_those_of_the_command_whatever_was_solved_before(game, plies, flags):
    rng = random.Random(1)
    boards = [random_board(game, plies, rng) for _ in range(12)] * 2
    command = ["plyline", "solve", "--game", game, "--json", *(f"--{it}" for it in flags), "-"]
    fens = "\n".join(board.fen() for board in boards)
    lines = subprocess.check_output(command, input=fens, text=True).splitlines()
    settings = dict.fromkeys(flags, True)
    for solutions in [
        [plyline.solve(board, **settings) for board in boards],
        plyline.solve_many(boards, **settings),
        pickle.loads(pickle.dumps(plyline.solve_many(iter(boards), threads=3, **settings))),
    ]:
        for solution, row in zip(solutions, map(json.loads, lines), strict=True):
            moves = row.pop("moves", None)
            del row["line"], row["ms"]
            assert fields(solution, "best", "nodes") == row
            found = solution.moves and [(move, fields(it)) for move, it in solution.moves.items()]
            assert found == (moves and list(moves.items()))


def test_a_limit_leaves_only_the_hard_positions_unknown():
    games = [("ttt", "a1 a2 b1 b2"), ("othello", None), ("connect", "4455667")]
    boards = [plyline.Board(*game) for game in games]
    easy, hard, over = plyline.solve_many(boards, all=True, nodes=5000)
    assert (easy.result, easy.moves["c2"].result, easy.moves["a3"].result) == (
        "win",
        "draw",
        "loss",
    )
    assert (hard.result, hard.best, hard.moves) == ("unknown", None, None) and hard.nodes > 0
    assert (over.result, over.best, over.moves) == ("loss", None, {})
    for limit in [{"nodes": 5000}, {"movetime": 10}]:
        assert plyline.solve(boards[1], **limit).result == "unknown"
        assert plyline.solve_many(boards[1:2], **limit)[0].result == "unknown"


def test_solve_many_takes_no_boards_and_refuses_what_is_not_one():
    assert plyline.solve_many([], threads=2) == []
    with pytest.raises(TypeError, match="board 1 must be a Board, not str"):
        plyline.solve_many([plyline.Board("ttt"), "a1"])


def test_multipv_gives_each_move_the_value_that_the_solver_does():
    rng, engine = random.Random(2), plyline.Engine()
    for board in [random_board("connect", 28, rng) for _ in range(10)]:
        found = pickle.loads(pickle.dumps(engine.search(board, nodes=10**7, multipv=7)))
        expected = {
            move: {"mate": it.plies if it.result == "win" else -it.plies} if it.plies else {"cp": 0}
            for move, it in plyline.solve(board, all=True).moves.items()
        }
        assert {line.best: line.score for line in found.lines} == expected
        assert [line.score for line in found.lines] == list(expected.values())
        assert all(line.proven and line.pv[0] == line.best for line in found.lines)
        assert found.best == found.lines[0].best


@pytest.mark.parametrize("agent", ["best", "minimax", "mcts"])
@pytest.mark.parametrize(("multipv", "count"), [(1, 1), (3, 3), (7, 7), (20, 7)])
def test_a_short_search_gives_as_many_lines_as_asked_for(agent, multipv, count):
    found = plyline.Engine(agent).search(plyline.Board("connect"), nodes=1000, multipv=multipv)
    assert len({line.best for line in found.lines}) == len(found.lines) == count


def records(data):
    """Each game's board, opening, and plies as (move, score, best move, proven)."""
    at = 64
    while at < len(data):
        (length,) = struct.unpack_from("<H", data, at)
        count, *words = struct.unpack_from(f"<{(length - 8) // 2}H", data, at + 12)
        opening, words, plies = words[:count], iter(words[count:]), []
        for word in words:
            score = (next(words) ^ 0x8000) - 0x8000
            plies.append(
                (word & 511, score, next(words) if word >> 14 & 1 else word & 511, word >> 15)
            )
        yield data[at + 8 : at + 12], opening, plies
        at += length + 8


def move_name(game, width, height, move):
    if game == "connect":
        return str(move + 1)
    column, row = divmod(move, height + 1) if game == "gomoku" else (move % width, move // width)
    return "pass" if (game, move) == ("othello", 64) else f"{chr(ord('a') + column)}{row + 1}"


@pytest.mark.parametrize("game", ["connect", "gomoku", "isolation", "othello"])
def test_read_games_gives_each_scored_position_with_its_labels(game):
    path = SAMPLES / f"{game}-format-1.games"
    found, rows = plyline.read_games(path), 0
    for index, ((width, height, line, exact), opening, plies) in enumerate(
        records(path.read_bytes())
    ):
        spec = game if game == "othello" else f"{game}:w={width},h={height}"
        spec += f",n={line}" * (line > 0) + ",exact=true" * exact
        board = plyline.Board(spec, " ".join(move_name(game, width, height, it) for it in opening))
        positions, boards = found[board.game], []
        own = positions.game_index == index
        for move, *_ in plies:
            boards.append(board.copy())
            board.play(move_name(game, width, height, move))
        batch, (played, scores, best, proven) = (
            plyline.Batch.from_boards(boards),
            zip(*plies, strict=True),
        )
        assert np.array_equal(positions.observations[own], batch.observations())
        assert np.array_equal(positions.legal_mask[own], batch.legal_mask())
        for actions, moves in [(positions.played, played), (positions.best, best)]:
            names = [move_name(game, width, height, move) for move in moves]
            assert list(map(batch.move_name, actions[own])) == names
        assert (tuple(positions.score[own]), tuple(positions.proven[own])) == (scores, proven)
        of_x = {"p1win": 1, "draw": 0, "p2win": -1}[board.result()]
        assert list(positions.result[own]) == [of_x if it.turn == "x" else -of_x for it in boards]
        rows += len(plies)
    assert sum(map(len, found.values())) == rows > 0


def test_joined_files_are_read_whole_and_a_cut_one_up_to_its_last_whole_game(tmp_path):
    data, path = (SAMPLES / "othello-format-1.games").read_bytes(), tmp_path / "data"
    games = len(list(records(data)))
    path.write_bytes(data + data[:-3])
    with pytest.warns(UserWarning, match="middle of a game"):
        assert plyline.read_games(path)["othello"].game_index[-1] == 2 * games - 2


def with_record(header, board, *words):
    body = struct.pack(f"<I4B{len(words)}H", 0, *board, *words)
    record = struct.pack("<HH", len(body), len(body) ^ 0xFFFF) + body
    return header + record + struct.pack("<I", zlib.crc32(record))


def test_a_file_that_is_not_whole_games_is_refused_with_the_cause(tmp_path):
    data, path = (SAMPLES / "connect-format-1.games").read_bytes(), tmp_path / "data"
    for contents, cause in [
        (b"", "empty"),
        (b"4453\n", "not a data file"),
        (data[:30], "header is incomplete"),
        (data[:80] + bytes([data[80] ^ 1]) + data[81:], "byte 64: a checksum is wrong"),
        (data + (SAMPLES / "othello-format-1.games").read_bytes(), "othello"),
        (with_record(data[:64], (7, 6, 4, 0), 1, 7), "illegal move"),
        (with_record(data[:64], (7, 6, 4, 0), 0, 3, 0), "unfinished"),
        (with_record(data[:64], (99, 6, 4, 0), 0), "unknown board"),
    ]:
        path.write_bytes(contents)
        with pytest.raises(ValueError, match=cause):
            plyline.read_games(path)
    with pytest.raises(FileNotFoundError, match="missing"):
        plyline.read_games(tmp_path / "missing")
