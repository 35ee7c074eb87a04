#!/usr/bin/env python3
"""Plays random games, and compares the engine's rules with OpenSpiel's after every move.

Needs `pip install open-spiel`. Exits 1 at the first disagreement.
"""

import argparse
import importlib
import random
import string
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from engine_process import Engine, running

pyspiel = importlib.import_module("pyspiel")

RESULTS = {1.0: "p1win", 0.0: "draw", -1.0: "p2win"}


@dataclass(frozen=True)
class Pairing:
    """One game as each program names it, and our name for each of OpenSpiel's actions."""

    ours: str
    theirs: str
    move_name: Callable[[int], str]


def square_names(width: int) -> Callable[[int], str]:
    return lambda action: f"{string.ascii_lowercase[action % width]}{action // width + 1}"


def pairings() -> Iterator[Pairing]:
    """The sizes cover each width of bitboard, and boards that are not square."""
    yield Pairing("othello", "othello", lambda a: "pass" if a == 64 else square_names(8)(a))
    for w, h, n in [(7, 6, 4), (4, 4, 3), (8, 7, 4), (9, 8, 4), (5, 12, 5), (19, 19, 6)]:
        theirs = f"connect_four(columns={w},rows={h},x_in_row={n})"
        yield Pairing(f"connect:w={w},h={h},n={n}", theirs, lambda action: str(action + 1))
    lines = [(3, 3, 3), (4, 4, 4), (7, 3, 4), (8, 8, 5), (9, 11, 6), (15, 15, 5), (20, 20, 5)]
    for w, h, n in lines:
        yield Pairing(f"tictactoe:w={w},h={h},n={n}", f"mnk(m={w},n={h},k={n})", square_names(w))


def their_view(state: Any, pairing: Pairing) -> dict[str, str]:
    """What each query should answer."""
    if state.is_terminal():
        return {"gameover": "true", "result": RESULTS[state.returns()[0]], "moves": ""}
    return {
        "gameover": "false",
        "result": "none",
        "moves": " ".join(sorted(map(pairing.move_name, state.legal_actions()))),
        "p1turn": str(state.current_player() == 0).lower(),
    }


def compare_game(engine: Engine, pairing: Pairing, rng: random.Random) -> int:
    """Plays one game, and returns the number of positions compared."""
    state = pyspiel.load_game(pairing.theirs).new_initial_state()
    engine.send(f"newgame {pairing.ours}")
    while True:
        moves = " ".join(map(pairing.move_name, state.history()))
        expected = their_view(state, pairing)
        engine.send(f"position startpos moves {moves}", *(f"query {what}" for what in expected))
        found = {what: " ".join(sorted(engine.expect("response").split())) for what in expected}
        if found != expected:
            sys.exit(
                f"{pairing.ours} after {moves}:\n  plyline:   {found}\n  OpenSpiel: {expected}"
            )
        if state.is_terminal():
            return len(state.history()) + 1
        state.apply_action(rng.choice(state.legal_actions()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="path of plyline")
    parser.add_argument("--games", type=int, default=100, help="games of each size")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    with running(arguments.engine) as engine:
        for pairing in pairings():
            positions = sum(compare_game(engine, pairing, rng) for _ in range(arguments.games))
            print(f"{pairing.ours}: {arguments.games} games, {positions} positions agree")


if __name__ == "__main__":
    main()
