"""The PettingZoo environment."""

from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv  # type: ignore[import-untyped, unused-ignore]

from plyline._native import Board
from plyline.envs._episode import METADATA, Episode
from plyline.envs._opponent import Opponent


# PettingZoo declares no types.
class PettingZooEnv(AECEnv):  # type: ignore[misc, type-arg, unused-ignore]
    """A game whose agents take turns. See `plyline.envs.pettingzoo_env`."""

    metadata = METADATA | {"name": "plyline_v0", "is_parallelizable": False}

    def __init__(self, game: str, opponent: Opponent | None, render_mode: str | None) -> None:
        super().__init__()
        self._episode = Episode(game, opponent, render_mode)
        self._rng = np.random.default_rng()
        self._side_of_player_0 = self._episode.board.turn
        self.render_mode = render_mode
        self.possible_agents = ["player_0"] if opponent else ["player_0", "player_1"]
        self.agents: list[str] = []
        actions = self._episode.encoder.actions
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=self._episode.observation_space(),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    @property
    def board(self) -> Board:
        """A copy of the game so far."""
        return self._episode.board.copy()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._episode.restart(self._rng)
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[0]
        self._side_of_player_0 = self._episode.board.turn
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {"illegal_action": False} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, NDArray[np.int8]]:
        if agent not in self.possible_agents:
            raise ValueError(f"the agent must be one of {self.possible_agents}, not {agent!r}")
        episode, side = self._episode, self._side_of_player_0 if agent == "player_0" else "o"
        return {"observation": episode.observation(side), "action_mask": episode.mask(side)}

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        self._require_game()
        return super().agent_iter(max_iter)

    def last(self, observe: bool = True) -> Any:
        self._require_game()
        return super().last(observe)

    def step(self, action: SupportsIndex | None) -> None:
        self._require_game()
        mover = self.agent_selection
        if self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
            return
        if action is None:
            raise TypeError(f"{mover} is still playing, so its action cannot be None")
        reward = self._episode.play(action)
        self.rewards = {agent: reward if agent == mover else 0.0 - reward for agent in self.agents}
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(self.agents, self._episode.is_over)
        self.infos[mover] = {"illegal_action": self._episode.is_forfeited}
        self.agent_selection = self.agents[(self.agents.index(mover) + 1) % len(self.agents)]

    def render(self) -> str | None:
        return self._episode.render()

    def close(self) -> None:
        """Does nothing, since the environment holds only memory."""

    def _require_game(self) -> None:
        if not self.agents:
            raise RuntimeError("no game is in play: call reset()")
