"""Board, Engine and solve."""

import copy
import json
import os
import pickle
import signal
import subprocess
import threading

import pytest

import plyline

UNSOLVABLE = "connect:w=12,h=12,n=5"


def test_a_board_plays_undoes_and_copies():
    board = plyline.Board("connect4", "445566")
    twin = board.copy()
    board.play("7")
    assert (board.result(), board.legal_moves(), board.turn) == ("p1win", [], "o")
    assert (twin.result(), twin.legal_moves(), twin.turn) == (None, list("1234567"), "x")
    assert [board.undo(), board.undo()] == ["7", "6"]
    assert (board.game, board.fen()) == ("connect", "7/7/7/7/3oo2/3xxx1 o")
    assert board != twin and board != "a board"


def test_a_board_prints_as_its_diagram_and_gives_its_cells():
    board = plyline.Board("tictactoe", "a1 b3")
    assert board.cells() == [list(".o."), list("..."), list("x..")]
    assert str(board) == " 3 . o .\n 2 . . .\n 1 x . .\n   a b c"
    assert eval(repr(board), vars(plyline)) == board


@pytest.mark.parametrize("position", ["F5,D6", "(;GM[2];B[fe];W[df])", '[Round "1"]\n1. f5 d6 *'])
def test_a_position_may_have_any_form(position):
    assert plyline.Board("othello", position).undo() == "d6"


@pytest.mark.parametrize(
    "game", ["othello", "connect", "connect:w=19,h=1", "quarto", "isolation", "gomoku:w=6,h=6"]
)
def test_pickling_keeps_the_position_and_the_moves(game):
    board = plyline.Board(game)
    while board.result() is None:
        assert pickle.loads(pickle.dumps(board)) == board
        last = board.legal_moves()[-1]
        board.play(last)
        assert copy.deepcopy(board).undo() == last


def test_bad_input_raises_the_programs_message_and_changes_nothing():
    board = plyline.Board("othello", "f5")
    for call, message in [
        (lambda: board.play("d4"), "the square is occupied"),
        (lambda: plyline.Board("chess"), "unknown game"),
        (lambda: plyline.Board("connect:w=0"), "from 1 to"),
        (lambda: plyline.Board("othello", "f5 f5"), "move 2"),
        (lambda: plyline.Board("othello").undo(), "no move"),
        (lambda: plyline.Engine(agent="oracle"), "oracle"),
        (lambda: plyline.Engine(level=11), "from 1 to 10"),
        (lambda: plyline.Engine(seed=-1), "seed"),
        (lambda: plyline.Engine().search(board, nodes=-1), "nodes"),
        (lambda: plyline.Engine().search(board, movetime=float("nan")), "movetime"),
        (lambda: plyline.Engine().search(plyline.Board("connect", "4455667")), "over"),
        (lambda: plyline.Engine().search(board, multipv=0), "multipv"),
        (lambda: plyline.Engine().new_game(seed=-1), "seed"),
        (lambda: plyline.solve_many([board], nodes=-1), "nodes"),
        (lambda: plyline.solve(board, threads=0), "threads"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    assert board == plyline.Board("othello", "f5")


@pytest.mark.parametrize("flags", [[], ["--weak"]])
def test_solve_answers_as_the_command_does(flags):
    position = "2252576253462244111563365343671351441"
    command = ["plyline", "solve", "--game", "connect", "--json", *flags, "-"]
    expected = json.loads(subprocess.check_output(command, input=position, text=True))
    solution = plyline.solve(plyline.Board("connect", position), weak=bool(flags))
    for field in ["result", "best", "score", "plies"]:
        assert getattr(solution, field) == expected.get(field)
    assert solution.result == "loss"


def test_a_bad_agent_is_blamed_for_its_own_mistake():
    with pytest.raises(ValueError, match="dept"):
        plyline.Engine("minimax:eval=hybrid,dept=3")


def test_results_pickle():
    board = plyline.Board("ttt", "a1 a2 b1 b2")
    found, solved = pickle.loads(
        pickle.dumps((plyline.Engine().search(board, nodes=10_000), plyline.solve(board)))
    )
    assert (found.best, found.score, found.pv, found.proven) == ("c1", {"mate": 1}, ["c1"], True)
    assert (solved.result, solved.best, solved.plies) == ("win", "c1", 1)


def test_one_engine_searches_any_game():
    engine = plyline.Engine()
    found = engine.search(plyline.Board("ttt", "a1 a2 b1 b2"), nodes=10_000)
    assert (found.best, found.score, found.pv, found.proven) == ("c1", {"mate": 1}, ["c1"], True)
    found = engine.search(plyline.Board("othello"), depth=3)
    assert (list(found.score), found.depth, found.proven) == (["cp"], 3, False)
    assert engine.search(plyline.Board("quarto")).best.startswith(":")


def openings(engine):
    return [engine.search(plyline.Board("isolation")).best for _ in range(9)]


def test_the_seed_fixes_a_levels_moves():
    first, same, other = (openings(plyline.Engine(level=1, seed=seed)) for seed in (1, 1, 2))
    assert first == same != other


def test_a_pickled_or_reseeded_engine_plays_as_a_new_one():
    engine = plyline.Engine(level=1, seed=1, hash_mib=2)
    expected = openings(engine)
    assert openings(pickle.loads(pickle.dumps(engine))) == expected != openings(engine)
    engine.new_game(seed=1)
    assert openings(engine) == expected


def test_results_that_version_0_2_pickled_still_load():
    call = b"cbuiltins\ngetattr\n(cplyline\n%s\nV_unpickle\ntR(%stR."
    solved = pickle.loads(call % (b"Solution", b"Vwin\nVc1\nNI1\nI5\n"))
    found = pickle.loads(call % (b"Analysis", b"Vc1\nN(Vc1\nlI00\nI1\nI5\n"))
    assert (solved.best, solved.moves, found.pv, found.lines) == ("c1", None, ["c1"], [])


@pytest.mark.parametrize(
    "work",
    [
        plyline.solve,
        lambda board: plyline.solve_many([board] * 9, threads=2),
        lambda board: plyline.Engine().search(board, movetime=1e9),
    ],
)
def test_a_search_lets_other_threads_run_and_stops_on_ctrl_c(work):
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
        work(plyline.Board(UNSOLVABLE))
    signal.signal(signal.SIGINT, earlier)
