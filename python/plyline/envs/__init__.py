"""PettingZoo and Gymnasium environments for every game.

Each library is imported only when its environment is asked for. Observations and actions are those
of `plyline.Batch`.
"""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING, Literal

from plyline.envs._opponent import DEFAULT_NODES, Agent, Opponent

if TYPE_CHECKING:
    from plyline.envs._gymnasium import GymnasiumEnv
    from plyline.envs._pettingzoo import PettingZooEnv

__all__ = ["gymnasium_env", "pettingzoo_env"]


def _require(library: str) -> None:
    """Names the one package to install. The imports would name those that it needs, one by one."""
    if find_spec(library) is None:
        message = f"this environment needs {library}: pip install {library}"
        raise ModuleNotFoundError(message, name=library)


def gymnasium_env(
    game: str,
    opponent_level: int | None = None,
    *,
    opponent_agent: Agent | None = None,
    opponent_nodes: int = DEFAULT_NODES,
    side: Literal["x", "o", "random"] = "x",
    render_mode: str | None = None,
) -> GymnasiumEnv:
    """A Gymnasium environment in which you play `side` against an opponent.

    The opponent is a level from 1 to 10, or else an agent: a spec such as "mcts:iterations=100",
    or a function from a board to a move. With neither it plays at random.
    """
    _require("gymnasium")
    from plyline.envs._gymnasium import GymnasiumEnv

    return GymnasiumEnv(game, opponent_level, opponent_agent, opponent_nodes, side, render_mode)


def pettingzoo_env(
    game: str,
    opponent_level: int | None = None,
    *,
    opponent_agent: Agent | None = None,
    opponent_nodes: int = DEFAULT_NODES,
    side: Literal["x", "o", "random"] = "x",
    render_mode: str | None = None,
) -> PettingZooEnv:
    """A PettingZoo AEC environment for "player_0", who moves first, and "player_1".

    Given an opponent, as for `gymnasium_env`, it has "player_0" alone, who plays `side`.
    """
    _require("pettingzoo")
    from plyline.envs._pettingzoo import PettingZooEnv

    if opponent_level is None and opponent_agent is None:
        if side != "x":
            raise ValueError("side needs an opponent: give opponent_level or opponent_agent")
        return PettingZooEnv(game, None, render_mode)
    opponent = Opponent(game, opponent_level, opponent_agent, opponent_nodes, side)
    return PettingZooEnv(game, opponent, render_mode)
