"""Othello, Connect-N, Knight's Isolation, Quarto and tic-tac-toe: rules, an engine and a solver."""

from plyline._native import Analysis, Board, Engine, Limits, Solution, __version__, solve
from plyline._serve import serve

__all__ = ["Analysis", "Board", "Engine", "Limits", "Solution", "__version__", "serve", "solve"]
