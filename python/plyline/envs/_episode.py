"""One game after another, as both kinds of environment play them."""

from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from plyline._arrays import as_integer
from plyline._batch import Batch
from plyline._native import Board
from plyline.envs._opponent import Opponent

RENDER_MODES = ["ansi", "human"]
METADATA = {"render_modes": RENDER_MODES, "render_fps": 2}
REWARDS_OF_X = {"p1win": 1.0, "p2win": -1.0, "draw": 0.0, None: 0.0}


class Episode:
    """The game in play. An opponent, if there is one, answers each action at once."""

    def __init__(self, game: str, opponent: Opponent | None, render_mode: str | None) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f'render_mode must be "ansi", "human" or None, not {render_mode!r}')
        self._opponent, self._render_mode = opponent, render_mode
        # It holds a copy of the board, from which it makes the arrays.
        self.encoder = Batch(game, 1)
        self.board = Board(game)
        self.is_over = True
        self.is_forfeited = False

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(0, 1, self.encoder.observation_shape, np.int8)

    def restart(self, rng: np.random.Generator) -> None:
        self.board = Board(self.board.game)
        self.is_over, self.is_forfeited = True, False
        if self._opponent and self._opponent.new_game(int(rng.integers(2**63))):
            self._opponent.play(self.board)
            if self.board.result():
                raise ValueError(f"{self.board.game} ended before o could move: play x")
        self._update()

    def play(self, action: SupportsIndex) -> float:
        """Returns the reward of the side that acted. An illegal action loses the game."""
        if self.is_over:
            raise RuntimeError("no game is in play: call reset()")
        number = as_integer(action, "an action")
        if not (0 <= number < self.encoder.actions and self.encoder.legal_mask()[0, number]):
            self.is_forfeited = True
            self._update()
            return -1.0
        # Playing on a copy keeps the game as it was if the opponent raises an exception.
        board = self.board.copy()
        board.play(self.encoder.move_name(number))
        if self._opponent and not board.result():
            self._opponent.play(board)
        mover, self.board = self.board.turn, board
        self._update()
        reward = REWARDS_OF_X[board.result()]
        return reward if mover == "x" else 0.0 - reward

    def observation(self, side: str) -> NDArray[np.int8]:
        """The planes as `side` sees them, whoever is to move."""
        planes: NDArray[np.int8] = self.encoder.observations()[0]
        if side != self.board.turn:
            # Quarto's pieces belong to neither side. In every other game the first two planes
            # hold one side each.
            if not self.board.game.startswith("quarto"):
                planes[[0, 1]] = planes[[1, 0]]
            planes[-1] ^= 1
        return planes

    def mask(self, side: str) -> NDArray[np.int8]:
        """The actions that `side` may play now."""
        legal: NDArray[np.bool_] = self.encoder.legal_mask()[0]
        return (legal & (side == self.board.turn and not self.is_over)).astype(np.int8)

    def render(self) -> str | None:
        if self._render_mode == "human":
            print(self.board, end="\n\n")
        return str(self.board) if self._render_mode == "ansi" else None

    def _update(self) -> None:
        self.encoder[0] = self.board
        self.is_over = self.is_forfeited or self.board.result() is not None
        if self._render_mode == "human":
            self.render()
