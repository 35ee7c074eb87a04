"""Many boards that are stepped together, with NumPy arrays in and out."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, SupportsIndex

from plyline import _native
from plyline._arrays import as_actions, as_integer, view
from plyline._native import Board
from plyline._symmetry import Symmetry

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class Batch:
    """`size` boards of one game, each at the start position: `Batch("connect", 1024)`.

    Every array that it returns is new, and is the caller's to keep or change. A call that raises
    an error changes no board.
    """

    def __init__(self, game: str, size: int) -> None:
        self._boards = _native.Batch(game, size)

    @classmethod
    def from_boards(cls, boards: Iterable[Board]) -> Batch:
        """A batch at the positions of these boards, which must all be of one game."""
        batch = cls.__new__(cls)
        batch._boards = _native.Batch.from_boards(boards)
        return batch

    @property
    def game(self) -> str:
        """The game's spec, as in `Board.game`."""
        return self[0].game

    @property
    def actions(self) -> int:
        """The number of actions. They are numbered from 0."""
        return self._boards.actions

    @property
    def observation_shape(self) -> tuple[int, int, int]:
        """The planes, height and width of one board's observation."""
        return self._boards.shape

    def observations(self) -> NDArray[np.int8]:
        """Zeros and ones of the shape (boards, planes, height, width), from each mover's side."""
        return view(self._boards.observations(), "int8", *self._boards.shape)

    def legal_mask(self) -> NDArray[np.bool_]:
        """Which actions are legal, in the shape (boards, actions)."""
        return view(self._boards.legal_mask(), "bool", self._boards.actions)

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Plays one action on each board, and returns the rewards and which games ended.

        A reward is 1, 0 or -1 for the side that moved. A finished board starts again at once.
        An illegal action raises ValueError.
        """
        array = as_actions(actions)
        if array.shape != (len(self),):
            raise ValueError(f"actions must have the shape ({len(self)},), not {array.shape}")
        rewards, done = self._boards.step(array.tobytes())
        return view(rewards, "float32"), view(done, "bool")

    def reset(self) -> None:
        """Takes every board back to the game's start position."""
        self._boards.reset()

    def move_name(self, action: SupportsIndex) -> str:
        """The move that an action stands for, as `Board.play` takes it."""
        return self._boards.move_name(as_integer(action, "an action"))

    def action(self, move: str) -> int:
        """The action of a move, which is written as in `Board.legal_moves`."""
        return self._boards.action(move)

    def symmetries(self) -> list[Symmetry]:
        """The game's rotations and reflections. The first leaves everything as it is."""
        size = self.observation_shape[1:]
        return [Symmetry(size, cells, actions) for cells, actions in self._boards.symmetries()]

    def boards(self) -> list[Board]:
        """A copy of every board, with no moves to undo."""
        return [self[index] for index in range(len(self))]

    def __len__(self) -> int:
        return len(self._boards)

    def __getitem__(self, index: SupportsIndex) -> Board:
        """A copy of one board, with no moves to undo."""
        return self._boards.board(as_integer(index, "a board's index"))

    def __setitem__(self, index: SupportsIndex, board: Board) -> None:
        """Takes one board to the position of `board`."""
        self._boards.set_board(as_integer(index, "a board's index"), board)

    def __reduce__(self) -> tuple[Callable[[list[Board]], Batch], tuple[list[Board]]]:
        return self.from_boards, (self.boards(),)

    def __repr__(self) -> str:
        return f"Batch({self.game!r}, {len(self)})"
