#!/usr/bin/env python3
"""Times the Python module in CPU time, against OpenSpiel, pgx and the command `plyline solve`.

Needs the wheel, and `pip install numpy open-spiel pgx`.
"""

import argparse
import random
import resource
import subprocess
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pyspiel

import plyline

ROUNDS, BOARDS, POSITIONS = 5, 1024, 3000
PEER_NAMES = {"othello": "othello", "connect": "connect_four"}

# Does some work, and returns how many games, steps or positions that was.
Work = Callable[[], int]


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def rate(work: Work) -> float:
    started = cpu_seconds()
    return work() / (cpu_seconds() - started)


def compare(title: str, contenders: dict[str, Work]) -> None:
    """Runs the contenders in turns, and prints each one's best rate over the first one's."""
    rounds = [[rate(work) for work in contenders.values()] for _ in range(ROUNDS)]
    rates = [max(column) for column in zip(*rounds, strict=True)]
    print(title)
    for name, best in zip(contenders, rates, strict=True):
        print(f"  {name:<12}{best:>12,.0f} a second {best / rates[0]:>8.2f} times", flush=True)


def board_games(game: str, count: int = 1000) -> int:
    rng, start = random.Random(1), plyline.Board(game)
    for _ in range(count):
        board = start.copy()
        while board.result() is None:
            board.play(rng.choice(board.legal_moves()))
    return count


def open_spiel_games(game: str, count: int = 1000) -> int:
    rng, rules = random.Random(1), pyspiel.load_game(PEER_NAMES[game])
    for _ in range(count):
        state = rules.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
    return count


def batch_steps(game: str, count: int = 1000) -> int:
    rng, batch = np.random.default_rng(1), plyline.Batch(game, BOARDS)
    for _ in range(count):
        batch.observations()
        mask = batch.legal_mask()
        batch.step((rng.integers(1, 2**16, mask.shape, np.uint16) * mask).argmax(axis=1))
    return count * BOARDS


def open_spiel_steps(game: str, count: int = 30_000) -> int:
    rng, rules = random.Random(1), pyspiel.load_game(PEER_NAMES[game])
    state = rules.new_initial_state()
    for _ in range(count):
        state.observation_tensor()
        state.legal_actions_mask()
        state.apply_action(rng.choice(state.legal_actions()))
        if state.is_terminal():
            state = rules.new_initial_state()
    return count


def pgx_steps(game: str, count: int = 100) -> Work:
    """Compiles the step, with its choice of actions, before any of it is timed."""
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    env = pgx.make(PEER_NAMES[game])

    def step(state: Any, key: Any) -> Any:
        key, choice, restart = jax.random.split(key, 3)
        actions = act_randomly(choice, state.legal_action_mask)
        keys = jax.random.split(restart, BOARDS)
        return jax.vmap(auto_reset(env.step, env.init))(state, actions, keys), key

    compiled, seed = jax.jit(step), jax.random.PRNGKey(1)
    start = jax.jit(jax.vmap(env.init))(jax.random.split(seed, BOARDS))

    def work() -> int:
        state, key = start, seed
        for _ in range(count):
            state, key = compiled(state, key)
        jax.block_until_ready(state)
        return count * BOARDS

    work()
    return work


def random_position(plies: int, rng: random.Random) -> str:
    """The moves of a random game of Connect 4 that is not over yet."""
    board, moves = plyline.Board("connect"), ""
    while len(moves) < plies:
        moves += rng.choice(board.legal_moves())
        board.play(moves[-1])
        if board.result():
            board, moves = plyline.Board("connect"), ""
    return moves


def compare_solving(plies: int, program: str) -> None:
    """Every contender starts from the positions' text."""
    rng = random.Random(1)
    lines = [random_position(plies, rng) for _ in range(POSITIONS)]
    read = partial(plyline.Board, "connect")

    def command() -> int:
        words = [program, "solve", "--game", "connect", "--json", "-"]
        return subprocess.check_output(words, input="\n".join(lines), text=True).count("\n")

    contenders: dict[str, Work] = {
        "the command": command,
        "solve": lambda: len([plyline.solve(read(line)) for line in lines]),
        "solve_many": lambda: len(plyline.solve_many(map(read, lines))),
    }
    compare(f"Connect 4 positions after {plies} random moves", contenders)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["games", "steps", "solve"])
    parser.add_argument(
        "--plyline", default="plyline", help="the program that solve is timed against"
    )
    options = parser.parse_args()
    if options.what == "solve":
        for plies in [14, 20, 28]:
            compare_solving(plies, options.plyline)
        return
    for game in PEER_NAMES:
        contenders: dict[str, Work]
        if options.what == "games":
            contenders = {"OpenSpiel": partial(open_spiel_games, game)}
            contenders["Board"] = partial(board_games, game)
        else:
            contenders = {"OpenSpiel": partial(open_spiel_steps, game), "pgx": pgx_steps(game)}
            contenders["Batch"] = partial(batch_steps, game)
        compare(f"Random {options.what} of {game}", contenders)


if __name__ == "__main__":
    main()
