#!/usr/bin/env python3
"""A Connect 4 engine that knows plain UGI and nothing else, on OpenSpiel's rules.

It moves at random, and exits at the first line that the UGI spec does not allow at that point,
so a match against it tests the referee's `proto=ugi`. Needs `pip install open-spiel`.
"""

import importlib
import random
import re
import sys

pyspiel = importlib.import_module("pyspiel")

POSITION = re.compile(r"position startpos(?: moves((?: [1-7])+))?")
POSITIVE = r"[1-9]\d*"
GO = re.compile(
    rf"go (movetime {POSITIVE}|nodes {POSITIVE}|depth \d+"
    rf"|p1time {POSITIVE} p2time {POSITIVE} p1inc \d+ p2inc \d+)"
)


def main() -> None:
    game, rng = pyspiel.load_game("connect_four"), random.Random(1)
    state, owed = None, "ugi"
    for line in map(str.rstrip, sys.stdin):
        if owed and line != owed:
            sys.exit(f"expected {owed}, not {line}")
        owed = "isready"
        if line == "ugi":
            print("id name plain\nid author plyline\nugiok", flush=True)
        elif line == "isready":
            print("readyok", flush=True)
            owed = ""
        elif line == "uginewgame":
            state = None
        elif position := POSITION.fullmatch(line):
            state = game.new_initial_state()
            for column in (position[1] or "").split():
                state.apply_action_with_legality_check(int(column) - 1)
        elif GO.fullmatch(line) and state is not None and not state.is_terminal():
            print(f"bestmove {rng.choice(state.legal_actions()) + 1}", flush=True)
            owed = ""
        elif line == "quit":
            return
        else:
            sys.exit(f"not plain UGI: {line}")


if __name__ == "__main__":
    main()
