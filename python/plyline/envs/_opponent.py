"""The player that an environment supplies."""

import random
from collections.abc import Callable

from plyline._arrays import as_integer
from plyline._native import Board, Engine

Agent = str | Callable[[Board], str]

# A limit of nodes, unlike one of time, gives the same games on every machine. No level below 10
# reaches it.
DEFAULT_NODES = 100_000
# Many environments may run at once, and searches of this size need little memory.
HASH_MIB = 16


class Opponent:
    """Plays the side that the learner does not."""

    def __init__(
        self, game: str, level: int | None, agent: Agent | None, nodes: int, learner: str
    ) -> None:
        if learner not in ("x", "o", "random"):
            raise ValueError(f'side must be "x", "o" or "random", not {learner!r}')
        if level is not None and agent not in (None, "best"):
            raise ValueError('only the agent "best" has levels: leave out opponent_level')
        if agent is None:
            agent = "random" if level is None else "best"
        self._learner, self._nodes = learner, as_integer(nodes, "opponent_nodes")
        self._player: Engine | Callable[[Board], str]
        if callable(agent):
            self._player = agent
        elif isinstance(agent, str):
            level = 10 if level is None else as_integer(level, "opponent_level")
            self._player = Engine(agent, level, hash_mib=HASH_MIB)
            # This refuses a bad limit, or an agent of another game, now and not in mid-game.
            self.play(Board(game))
        else:
            raise TypeError(
                'opponent_agent must be a spec such as "mcts", or a function from a Board to a '
                f"move, not {type(agent).__name__}"
            )

    def new_game(self, seed: int) -> bool:
        """Prepares a game whose random choices follow from `seed`. Returns whether it moves first."""
        if isinstance(self._player, Engine):
            self._player.new_game(seed)
        if self._learner == "random":
            return random.Random(seed).random() < 0.5
        return self._learner == "o"

    def play(self, board: Board) -> None:
        """Chooses a move, and plays it on `board`."""
        if isinstance(self._player, Engine):
            move = self._player.search(board, nodes=self._nodes).best
        else:
            move = self._player(board.copy())
        try:
            board.play(move)
        except (TypeError, ValueError) as error:
            raise type(error)(f"opponent_agent returned {move!r}: {error}") from None
