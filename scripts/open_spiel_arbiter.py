#!/usr/bin/env python3
"""An arbiter for any two-player OpenSpiel game without chance or simultaneous moves.

    plyline-referee match --game generic:dots_and_boxes --arbiter scripts/open_spiel_arbiter.py ...

The option `Game` names the game. A move is the number of an OpenSpiel action or, with `--names`,
the game's own name for it. Asked to `go`, it plays at random, so it also serves as a first engine.
Needs `pip install open-spiel`.
"""

import argparse
import importlib
import random
import sys
from typing import Any

pyspiel = importlib.import_module("pyspiel")


def load(name: str) -> Any:
    if name.split("(")[0] not in pyspiel.registered_names():
        # Importing the games that are written in Python registers them, but takes a while.
        importlib.import_module("open_spiel.python.games")
    game = pyspiel.load_game(name)
    kind = game.get_type()
    if (
        game.num_players() != 2
        or kind.dynamics != pyspiel.GameType.Dynamics.SEQUENTIAL
        or kind.chance_mode != pyspiel.GameType.ChanceMode.DETERMINISTIC
    ):
        sys.exit(f"{name} is not a game of two players who move in turn, without chance")
    return game


def legal_moves(state: Any, by_name: bool) -> dict[str, int]:
    """The legal actions, by the words that stand for them."""
    actions = state.legal_actions()
    if not by_name:
        return {str(action): action for action in actions}
    player = state.current_player()
    moves = {"_".join(state.action_to_string(player, it).split()): it for it in actions}
    if len(moves) < len(actions):
        sys.exit("this game gives two legal moves the same name; leave out --names")
    return moves


def replay(game: Any, state: Any, played: list[str], moves: list[str], by_name: bool) -> Any:
    """The state after `moves`. It goes on from `state`, after `played`, if that is on the way."""
    if state is None or played != moves[: len(played)]:
        state, played = game.new_initial_state(), []
    for move in moves[len(played) :]:
        action = legal_moves(state, by_name).get(move)
        if action is None:
            sys.exit(f"{move} is not a legal move")
        state.apply_action(action)
    return state


def answer(state: Any, query: str, by_name: bool) -> str:
    if query == "p1turn":
        return str(state.current_player() == 0).lower()
    if query == "gameover":
        return str(state.is_terminal()).lower()
    if query == "moves":
        return " ".join(legal_moves(state, by_name))
    if query == "result" and state.is_terminal():
        first, second = state.returns()
        return "p1win" if first > second else "p2win" if second > first else "draw"
    return "none"


def main() -> None:
    parser = argparse.ArgumentParser(description="An arbiter for OpenSpiel's games.")
    parser.add_argument("--names", action="store_true", help="name moves, with _ for a space")
    by_name = parser.parse_args().names
    played: list[str] = []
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
                state, played = replay(game, state, played, words[1:], by_name), words[1:]
            case ["position", *_]:
                sys.exit("OpenSpiel has no fens; write an opening as: startpos moves 3 7")
            case ["query", query]:
                print("response", answer(state, query, by_name))
            case ["go", *_]:
                print("bestmove", rng.choice(list(legal_moves(state, by_name))))
            case ["quit"]:
                return
        sys.stdout.flush()


if __name__ == "__main__":
    main()
