#!/usr/bin/env python3
"""The plyline engine as an OpenSpiel bot, for Othello, Connect 4 and m,n,k.

Needs `pip install open-spiel`. As a program, it plays each game against a random bot.
"""

import string
from typing import Any

import pyspiel

import plyline


def translate(game: Any) -> tuple[str, list[str]]:
    """Our spec for an OpenSpiel game, and our name for each of its actions."""
    name, given = game.get_type().short_name, game.get_parameters()
    if name == "othello":
        return "othello", [*squares(8, 8), "pass"]
    if name == "connect_four":
        w, h, n = given["columns"], given["rows"], given["x_in_row"]
        return f"connect:w={w},h={h},n={n}", [str(column + 1) for column in range(w)]
    if name == "tic_tac_toe":
        return "tictactoe", squares(3, 3)
    if name == "mnk":
        w, h, n = given.get("m", 15), given.get("n", 15), given.get("k", 5)
        return f"tictactoe:w={w},h={h},n={n}", squares(w, h)
    raise ValueError(f"plyline does not play {name}")


def squares(width: int, height: int) -> list[str]:
    letters = string.ascii_lowercase[:width]
    return [f"{letter}{row + 1}" for row in range(height) for letter in letters]


class PlylineBot(pyspiel.Bot):  # type: ignore[misc]
    def __init__(self, game: Any, nodes: int = 20_000, level: int = 10) -> None:
        super().__init__()
        self.spec, self.names = translate(game)
        self.engine, self.nodes = plyline.Engine(level=level), nodes

    def restart_at(self, state: Any) -> None:
        """Nothing to do: every step reads the whole game."""

    def step(self, state: Any) -> int:
        board = plyline.Board(self.spec)
        for action in state.history():
            board.play(self.names[action])
        return self.names.index(self.engine.search(board, nodes=self.nodes).best)


if __name__ == "__main__":
    for name in ["othello", "connect_four", "mnk(m=9,n=7,k=5)"]:
        game = pyspiel.load_game(name)
        bots = [PlylineBot(game), pyspiel.make_uniform_random_bot(1, 1)]
        print(name, pyspiel.evaluate_bots(game.new_initial_state(), bots, 1))
