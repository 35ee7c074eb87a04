"""The Gymnasium environment."""

from typing import Any, SupportsIndex, TypeAlias

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from plyline._native import Board
from plyline.envs._episode import METADATA, Episode
from plyline.envs._opponent import Agent, Opponent

Planes: TypeAlias = NDArray[np.int8]


class GymnasiumEnv(gymnasium.Env[Planes, SupportsIndex]):
    """One side of a game. See `plyline.envs.gymnasium_env`."""

    metadata = METADATA

    def __init__(
        self,
        game: str,
        opponent_level: int | None,
        opponent_agent: Agent | None,
        opponent_nodes: int,
        side: str,
        render_mode: str | None,
    ) -> None:
        opponent = Opponent(game, opponent_level, opponent_agent, opponent_nodes, side)
        self._episode = Episode(game, opponent, render_mode)
        self._side = self._episode.board.turn
        self.render_mode = render_mode
        self.observation_space = self._episode.observation_space()
        self.action_space = gymnasium.spaces.Discrete(self._episode.encoder.actions)
        # Gymnasium makes more environments like this one from its spec.
        settings = {
            "game": game,
            "opponent_level": opponent_level,
            "opponent_agent": opponent_agent,
            "opponent_nodes": opponent_nodes,
            "side": side,
            "render_mode": render_mode,
        }
        self.spec = EnvSpec("plyline/Game-v0", f"{__name__}:GymnasiumEnv", kwargs=settings)

    @property
    def board(self) -> Board:
        """A copy of the game so far."""
        return self._episode.board.copy()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Planes, dict[str, Any]]:
        super().reset(seed=seed)
        self._episode.restart(self.np_random)
        self._side = self._episode.board.turn
        return self._episode.observation(self._side), self._info()

    def step(self, action: SupportsIndex) -> tuple[Planes, float, bool, bool, dict[str, Any]]:
        episode = self._episode
        reward = episode.play(action)
        return episode.observation(self._side), reward, episode.is_over, False, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that libraries of masked policies look for."""
        return self._episode.mask(self._side).astype(np.bool_)

    def render(self) -> Any:
        return self._episode.render()

    def _info(self) -> dict[str, Any]:
        mask = self._episode.mask(self._side)
        return {"action_mask": mask, "illegal_action": self._episode.is_forfeited}
