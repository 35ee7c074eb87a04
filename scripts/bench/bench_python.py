#!/usr/bin/env python3
"""Times random playouts through the Python module, and through OpenSpiel's.

Needs the wheel, and `pip install open-spiel`.
"""

import random
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import pyspiel

import plyline

GAMES, ROUNDS = 1000, 7


def ours(start: plyline.Board, rng: random.Random) -> None:
    board = start.copy()
    while board.result() is None:
        board.play(rng.choice(board.legal_moves()))


def theirs(game: Any, rng: random.Random) -> None:
    state = game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(rng.choice(state.legal_actions()))


def games_a_second(play: Callable[[random.Random], None]) -> float:
    rng, started = random.Random(1), time.process_time()
    for _ in range(GAMES):
        play(rng)
    return GAMES / (time.process_time() - started)


def main() -> None:
    for spec, name in [("othello", "othello"), ("connect", "connect_four")]:
        players = [partial(ours, plyline.Board(spec)), partial(theirs, pyspiel.load_game(name))]
        rounds = [[games_a_second(play) for play in players] for _ in range(ROUNDS)]
        own, other = map(max, zip(*rounds, strict=True))
        print(f"{spec}: {own:,.0f} games a second, OpenSpiel {other:,.0f}: {own / other:.2f} times")


if __name__ == "__main__":
    main()
