#!/usr/bin/env python3
"""An arbiter for any two-player OpenSpiel game without chance or simultaneous moves.

    plyline-referee match --game generic:dots_and_boxes --arbiter scripts/open_spiel_arbiter.py ...

The option `Game` names the game, and a move is the number of an OpenSpiel action. Asked to `go`,
it plays at random, so it also serves as a first engine. Needs `pip install open-spiel`.
"""

import importlib
import random
import sys
from typing import Any

pyspiel = importlib.import_module("pyspiel")


def load(name: str) -> Any:
    game = pyspiel.load_game(name)
    kind = game.get_type()
    if (
        game.num_players() != 2
        or kind.dynamics != pyspiel.GameType.Dynamics.SEQUENTIAL
        or kind.chance_mode != pyspiel.GameType.ChanceMode.DETERMINISTIC
    ):
        sys.exit(f"{name} is not a game of two players who move in turn, without chance")
    return game


def replay(game: Any, state: Any, actions: list[int]) -> Any:
    """The state after `actions`, reached from `state` if that is on the way."""
    if state is None or state.history() != actions[: len(state.history())]:
        state = game.new_initial_state()
    for action in actions[len(state.history()) :]:
        state.apply_action_with_legality_check(action)
    return state


def answer(state: Any, query: str) -> str:
    if query == "p1turn":
        return str(state.current_player() == 0).lower()
    if query == "gameover":
        return str(state.is_terminal()).lower()
    if query == "moves":
        return " ".join(map(str, state.legal_actions()))
    if query == "result" and state.is_terminal():
        first, second = state.returns()
        return "p1win" if first > second else "p2win" if second > first else "draw"
    return "none"


def main() -> None:
    game: Any = None
    state: Any = None
    rng = random.Random()
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                print("option name Game type string default <empty>")
                print("option name Seed type spin default 0 min 0 max 2147483647\nugiok")
            case ["isready"]:
                print("readyok")
            case ["setoption", "name", "Game", "value", *name]:
                game, state = load(" ".join(name)), None
            case ["setoption", "name", "Seed", "value", seed]:
                rng.seed(int(seed))
            case ["position", *_] if game is None:
                sys.exit("name the game, as in --game generic:dots_and_boxes")
            case ["position", "startpos", *words]:
                state = replay(game, state, [int(word) for word in words[1:]])
            case ["position", *_]:
                sys.exit("OpenSpiel has no fens; write an opening as: startpos moves 3 7")
            case ["query", query]:
                print("response", answer(state, query))
            case ["go", *_]:
                print("bestmove", rng.choice(state.legal_actions()))
            case ["quit"]:
                return
        sys.stdout.flush()


if __name__ == "__main__":
    main()
