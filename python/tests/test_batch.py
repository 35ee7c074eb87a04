"""Batch and its symmetries, held to Board."""

import copy
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import plyline

LISTING = subprocess.check_output(["plyline", "list"], text=True)
# Every game and preset that the program lists, and then each width of bitboard.
GAMES = [
    *re.findall(r"^Game (\w+)", LISTING, re.MULTILINE),
    *re.findall(r"^  (\w+) is \w+:", LISTING, re.MULTILINE),
    "tictactoe:w=1,h=1,n=1",
    "tictactoe:w=9,h=8,n=4,exact=true",
    "tictactoe:w=20,h=20,n=3",
    "connect:w=4,h=4",
    "connect:w=12,h=8",
    "connect:w=19,h=19",
    "connect:w=5,h=1,n=2",
    "quarto:squares=true",
    "isolation:w=11,h=11",
    "isolation:w=3,h=4",
]


def planes_of(board):
    """The observation that docs/python-training.md describes, made from the board's text."""
    cells = np.array(board.cells())
    if board.game.startswith("quarto"):
        hand = board.fen().split()[1]
        groups = [
            [f"{piece:x}" for piece in range(16) if piece >> attribute & 1 == bit]
            for bit in (1, 0)
            for attribute in range(4)
        ]
        planes = [np.isin(cells, group) for group in groups]
        planes += [np.full(cells.shape, hand in group) for group in groups]
    else:
        symbols = "xo" if board.turn == "x" else "ox"
        symbols += "*" if board.game.startswith("isolation") else ""
        planes = [cells == symbol for symbol in symbols]
    return np.array([*planes, np.full(cells.shape, board.turn == "o")])


def random_actions(batch, rng):
    mask = batch.legal_mask()
    return (rng.random(mask.shape) + mask).argmax(axis=1)


@pytest.mark.parametrize("game", GAMES)
def test_a_batch_plays_as_its_boards_would(game):
    rng, batch = np.random.default_rng(1), plyline.Batch(game, 6)
    boards, finished = [plyline.Board(game) for _ in range(len(batch))], 0
    while finished < 18:
        assert batch.boards() == boards
        assert np.array_equal(batch.observations(), [planes_of(board) for board in boards])
        for board, mask in zip(boards, batch.legal_mask(), strict=True):
            assert sorted(map(batch.move_name, mask.nonzero()[0])) == sorted(board.legal_moves())
        actions = random_actions(batch, rng)
        rewards, done = batch.step(actions)
        for index, board in enumerate(boards):
            win, loss = ("p1win", "p2win") if board.turn == "x" else ("p2win", "p1win")
            board.play(batch.move_name(actions[index]))
            assert rewards[index] == {win: 1, loss: -1}.get(board.result(), 0)
            assert done[index] == (board.result() is not None)
            if done[index]:
                boards[index], finished = plyline.Board(game), finished + 1


@pytest.mark.parametrize("game", GAMES)
def test_just_the_actions_outside_the_mask_are_refused(game):
    rng, batch = np.random.default_rng(2), plyline.Batch(game, 1)
    for _ in range(12):
        board, mask = batch[0], batch.legal_mask()[0]
        for action in rng.permutation(np.flatnonzero(~mask))[:20]:
            with pytest.raises(ValueError, match=f"board 0: action {action}: .* is illegal"):
                batch.step([action])
        assert batch[0] == board
        batch.step(random_actions(batch, rng))


@pytest.mark.parametrize("game", GAMES)
def test_a_turned_game_has_the_turned_observations_masks_and_rewards(game):
    rng, batch = np.random.default_rng(3), plyline.Batch(game, 4)
    symmetries = batch.symmetries()
    twins = [plyline.Batch(game, len(batch)) for _ in symmetries]
    for _ in range(70):
        observations, mask, actions = (
            batch.observations(),
            batch.legal_mask(),
            random_actions(batch, rng),
        )
        expected = batch.step(actions)
        for turn, twin in zip(symmetries, twins, strict=True):
            if game == "othello":
                # Half of Othello's symmetries change the start position.
                for index, planes in enumerate(turn.observations(observations)):
                    twin[index] = othello_board(planes)
            assert np.array_equal(twin.observations(), turn.observations(observations))
            assert np.array_equal(twin.legal_mask(), turn.policy(mask))
            assert np.array_equal(twin.step(turn.actions(actions)), expected)


def othello_board(planes):
    own, theirs = "OX" if planes[2].all() else "XO"
    cells = np.select([planes[0] == 1, planes[1] == 1], [own, theirs], "-")
    return plyline.Board("othello", f"{''.join(cells.ravel())} {own}")


@pytest.mark.parametrize(
    ("game", "count"), [("connect:w=4,h=4", 2), ("isolation", 4), ("othello", 8), ("quarto", 8)]
)
def test_the_symmetries_differ_begin_with_the_identity_and_can_be_undone(game, count):
    batch = plyline.Batch(game, 1)
    _, height, width = batch.observation_shape
    cells, policy = np.arange(height * width).reshape(height, width), np.arange(batch.actions)
    images = [turn.observations(cells) for turn in batch.symmetries()]
    assert len({image.tobytes() for image in images}) == len(images) == count
    assert np.array_equal(images[0], cells) and np.array_equal(images[1], np.fliplr(cells))
    for turn, image in zip(batch.symmetries(), images, strict=True):
        assert np.array_equal(turn.inverse().observations(image), cells)
        assert np.array_equal(turn.inverse().policy(turn.policy(policy)), policy)


@pytest.mark.parametrize(
    ("game", "count", "names"),
    [
        ("connect", 7, {0: "1", 3: "4"}),
        ("tictactoe", 9, {0: "a3", 1: "b3", 8: "c1"}),
        ("isolation", 99, {0: "a9", 98: "k1"}),
        ("othello", 65, {0: "a1", 37: "f5", 64: "pass"}),
        ("quarto", 288, {0: "a4:0", 16: "a4", 17 + 10: "b4:a", 272: ":0", 287: ":f"}),
    ],
)
def test_actions_are_numbered_as_documented(game, count, names):
    batch = plyline.Batch(game, 1)
    assert batch.actions == count
    assert {action: batch.move_name(action) for action in names} == names
    assert all(batch.action(batch.move_name(action).upper()) == action for action in range(count))


def test_a_bad_call_says_what_is_wrong_and_changes_no_board():
    boards = [plyline.Board("connect", moves) for moves in ["4", "111111", "22"]]
    batch, over = plyline.Batch.from_boards(boards), plyline.Board("connect", "4455667")
    mirror, othello = batch.symmetries()[1], plyline.Board("othello")
    for call, error, message in [
        (lambda: batch.step([0, 0, 0]), ValueError, "board 1: .* the column is full"),
        (lambda: batch.step([0, 1, 7]), ValueError, "board 2: .* from 0 to 6, not 7"),
        (lambda: batch.step([0, 1, -1]), ValueError, "board 2: .* not -1"),
        (lambda: batch.step([0, 1, 2**32]), ValueError, "board 2"),
        (lambda: batch.step([1, 1]), ValueError, r"shape \(3,\), not \(2,\)"),
        (lambda: batch.step([[1], [1], [1]]), ValueError, "shape"),
        (lambda: batch.step(1), ValueError, "shape"),
        (lambda: batch.step([1.0, 1.0, 1.0]), TypeError, "integers, not float64"),
        (lambda: batch.step([True] * 3), TypeError, "integers"),
        (lambda: batch.step(["4"] * 3), TypeError, "not strings; Batch.action"),
        (lambda: batch.move_name(True), TypeError, "an action must be one integer, not True"),
        (lambda: batch.action(4), TypeError, "a move must be a string.* not int"),
        (lambda: boards[0].play(np.int64(3)), TypeError, "not int64; Batch.move_name"),
        (lambda: batch[True], TypeError, "index must be one integer"),
        (lambda: batch[:2], TypeError, "index must be one integer"),
        (lambda: batch.__setitem__(np.ones(3, bool), over), TypeError, "index must be one"),
        (lambda: batch[2**70], IndexError, f"no board {2**70}"),
        (lambda: batch.move_name(7), ValueError, "from 0 to 6"),
        (lambda: batch.action("8"), ValueError, "not a move of connect"),
        (lambda: batch[3], IndexError, "no board 3"),
        (lambda: batch[-4], IndexError, "no board -4"),
        (lambda: batch.__setitem__(0, othello), ValueError, "othello"),
        (lambda: mirror.observations(np.zeros((7, 6))), ValueError, r"\(..., 6, 7\)"),
        (lambda: mirror.policy(np.zeros(8)), ValueError, r"\(..., 7\)"),
        (lambda: mirror.actions([0, -1]), ValueError, "not -1"),
        (lambda: plyline.Batch("connect", 0), ValueError, "size must be"),
        (lambda: plyline.Batch("connect", 10**12), ValueError, "size must be"),
        (lambda: plyline.Batch("chess", 1), ValueError, "unknown game"),
        (lambda: plyline.Batch.from_boards([]), ValueError, "number of boards"),
        (lambda: plyline.Batch.from_boards([over, othello]), ValueError, "board 1"),
        (lambda: plyline.Batch.from_boards([over, "44"]), TypeError, "board 1 must be a Board"),
        (lambda: plyline.Batch.from_boards([over]).step([0]), ValueError, "the game is over"),
    ]:
        with pytest.raises(error, match=message):
            call()
    assert batch.boards() == boards


@pytest.mark.parametrize("dtype", ["uint8", "int32", ">i8", "uint64"])
def test_actions_may_have_any_integer_type_and_stride(dtype):
    batch = plyline.Batch("connect", 3)
    batch.step(np.arange(6, dtype=dtype)[::-2])
    assert batch.boards() == [plyline.Board("connect", move) for move in "642"]


def test_copies_and_arrays_are_independent_of_the_batch():
    batch = plyline.Batch("connect", 2)
    batch.step([0, 6])
    copies, kept = [pickle.loads(pickle.dumps(batch)), copy.copy(batch)], batch.observations()
    batch.legal_mask()[:] = False
    batch.reset()
    assert batch.legal_mask().all() and not batch.observations().any() and kept.any()
    assert all(np.array_equal(twin.observations(), kept) for twin in copies)


def test_threads_that_share_a_batch_take_turns():
    batch = plyline.Batch("connect:w=19,h=19", 2000)

    def fill(column):
        for _ in range(3):
            batch.step(np.full(len(batch), column))
            stones = batch.observations()[:, :2].sum(axis=(1, 2, 3))
            assert (stones == stones[0]).all()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fill, [0, 5, 10, 15]))
    assert (batch.observations()[:, :2].sum(axis=(1, 2, 3)) == 12).all()


def test_the_package_imports_no_optional_library():
    libraries = "{'numpy', 'gymnasium', 'pettingzoo'}"
    program = f"import sys; from plyline import *; sys.exit(bool({libraries} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", program], check=True)
