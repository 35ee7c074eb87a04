"""Reads the data files of `plyline train games`."""

from __future__ import annotations

import os
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING

from plyline import _native
from plyline._arrays import view
from plyline._batch import Batch

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Positions:
    """Labelled positions on one size of board. Each array has a row for each position."""

    observations: NDArray[np.int8]
    """As in `Batch.observations`."""
    legal_mask: NDArray[np.bool_]
    """As in `Batch.legal_mask`."""
    played: NDArray[np.int64]
    """The action that was played."""
    best: NDArray[np.int64]
    """The action that the search preferred."""
    score: NDArray[np.int16]
    """The search's score for the side to move."""
    proven: NDArray[np.bool_]
    """Whether the score is proven."""
    result: NDArray[np.int8]
    """How the game ended for the side to move: 1, 0 or -1."""
    game_index: NDArray[np.int64]
    """The game's place in the file, from 0."""

    def __len__(self) -> int:
        return len(self.played)


def read_games(path: str | os.PathLike[str]) -> dict[str, Positions]:
    """The positions and labels in a file of `plyline train games`, by the spec of their game.

    A file mixes sizes of board, and each size has an entry of its own.
    """
    boards, is_cut_short = _native.read_games(path)
    if is_cut_short:
        message = f"{os.fspath(path)} ends in the middle of a game; its whole games were read"
        warnings.warn(message, stacklevel=2)
    found = {}
    for game, (observations, masks, played, best, score, proven, result, index) in boards:
        batch = Batch(game, 1)
        found[game] = Positions(
            observations=view(observations, "int8", *batch.observation_shape),
            legal_mask=view(masks, "bool", batch.actions),
            played=view(played, "int64"),
            best=view(best, "int64"),
            score=view(score, "int16"),
            proven=view(proven, "bool"),
            result=view(result, "int8"),
            game_index=view(index, "int64"),
        )
    return found
