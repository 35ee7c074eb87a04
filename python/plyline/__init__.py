"""Othello, Connect-N, Knight's Isolation, Quarto and tic-tac-toe: rules, an engine and a solver."""

from plyline import envs
from plyline._batch import Batch
from plyline._games import Positions, read_games
from plyline._native import (
    Analysis,
    Board,
    Engine,
    Limits,
    Solution,
    __version__,
    solve,
    solve_many,
)
from plyline._serve import serve
from plyline._symmetry import Symmetry

__all__ = [
    "Analysis",
    "Batch",
    "Board",
    "Engine",
    "Limits",
    "Positions",
    "Solution",
    "Symmetry",
    "__version__",
    "envs",
    "read_games",
    "serve",
    "solve",
    "solve_many",
]
