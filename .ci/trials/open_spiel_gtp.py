#!/usr/bin/env python3
"""Has OpenSpiel's GTP controller play whole games of Othello with the engine.

Needs `pip install open-spiel`. OpenSpiel refuses an illegal move, and counts the final score.
"""

import argparse
import importlib
import random
import sys
from collections import Counter
from typing import Any

pyspiel = importlib.import_module("pyspiel")
gtp = importlib.import_module("open_spiel.python.bots.gtp")

PASS = 64


def final_score(state: Any) -> str:
    """The score in GTP's form, from OpenSpiel's board. Empty squares go to the winner."""
    planes = state.observation_tensor(0)
    empty, black, white = (int(sum(planes[start : start + 64])) for start in (0, 64, 128))
    if black == white:
        return "0"
    return f"{'b' if black > white else 'w'}+{abs(black - white) + empty}"


def play(game: Any, bot: Any, engine_side: int, rng: random.Random) -> Counter[str]:
    """Plays the engine against random moves, and counts who passed."""
    passes: Counter[str] = Counter()
    state = game.new_initial_state()
    bot.restart()
    while not state.is_terminal():
        side = state.current_player()
        if side == engine_side:
            action = bot.step(state)
        else:
            action = rng.choice(state.legal_actions())
            bot.inform_action(state, side, action)
        if action == PASS:
            passes["engine" if side == engine_side else "controller"] += 1
        state.apply_action(action)
    found, expected = bot.gtp_cmd("final_score"), final_score(state)
    if found != expected:
        sys.exit(f"final_score is {found}, but OpenSpiel counts {expected}:\n{state}")
    return passes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="path of plyline")
    engine = parser.parse_args().engine
    game = pyspiel.load_game("othello")
    rng = random.Random(1)
    passes: Counter[str] = Counter()
    # The best agent seldom has to pass; the random one does.
    for agent, games in [("best", 2), ("random", 60)]:
        bot = gtp.GTPBot(game, [engine, "--agent", agent, "--seed", "1"])
        bot.gtp_cmd("time_settings", 2, 0, 0)
        for index in range(games):
            passes += play(game, bot, index % 2, rng)
        print(f"{bot.name} {bot.version}, agent {agent}: {games} games")
        bot.close()
    print(f"passes: {passes['engine']} by the engine, {passes['controller']} by the controller")
    if not (passes["engine"] and passes["controller"]):
        sys.exit("these games did not test a pass by each side")


if __name__ == "__main__":
    main()
