#!/usr/bin/env python3
"""Learns Connect 4 from nothing by self-play, then has the referee rate the result.

python train_connect4.py FOLDER            trains, rates and audits; writes its files in FOLDER
python train_connect4.py FOLDER --rate     goes on with a run that was stopped after its training
python train_connect4.py FOLDER --serve    plays as an engine, with the network in FOLDER
"""

import argparse
import os
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any, TypeAlias

# These matrices are too small to share among threads, which slow to a crawl on a busy machine.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import numpy as np
from numpy.typing import NDArray

import plyline

GAME, BOARDS, HIDDEN = "connect", 512, 256
EXPLORATION, DISCOUNT, LEARNING_RATE = 0.2, 0.95, 0.003

Array: TypeAlias = NDArray[Any]
Network: TypeAlias = list[Array]


def inputs_of(observations: Array) -> Array:
    return observations.reshape(len(observations), -1).astype(np.float32)


def forward(network: Network, inputs: Array) -> tuple[Array, Array]:
    """The hidden layer, and each action's value for the side to move."""
    first, bias, second = network
    hidden = np.maximum(inputs @ first + bias, 0)
    return hidden, hidden @ second


def legal_values(network: Network, batch: plyline.Batch) -> Array:
    _, values = forward(network, inputs_of(batch.observations()))
    return np.where(batch.legal_mask(), values, -np.inf)


def gradients(network: Network, inputs: Array, actions: Array, targets: Array) -> Network:
    """Those of the squared error in the values of the chosen actions."""
    hidden, values = forward(network, inputs)
    chosen, errors = (np.arange(len(inputs)), actions), np.zeros_like(values)
    errors[chosen] = values[chosen] - targets
    hidden_errors = errors @ network[-1].T * (hidden > 0)
    return [inputs.T @ hidden_errors, hidden_errors.sum(axis=0), hidden.T @ errors]


def train(steps: int) -> Network:
    """Q-learning, in which one network plays both sides of every board."""
    rng, batch = np.random.default_rng(1), plyline.Batch(GAME, BOARDS)
    symmetries = batch.symmetries()
    shapes = [(batch.observations()[0].size, HIDDEN), (HIDDEN,), (HIDDEN, batch.actions)]
    network = [rng.normal(0, 0.05, shape).astype(np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(weights) for weights in network] for _ in range(2))
    values = legal_values(network, batch)
    for step in range(steps):
        observations = batch.observations()
        at_random = (rng.random(values.shape) + batch.legal_mask()).argmax(axis=1)
        actions = np.where(rng.random(BOARDS) < EXPLORATION, at_random, values.argmax(axis=1))
        rewards, done = batch.step(actions)
        # The opponent moves next, so its best value counts against the side that moved.
        values = legal_values(network, batch)
        targets = np.where(done, rewards, -DISCOUNT * values.max(axis=1))
        turn = symmetries[step % len(symmetries)]
        inputs = inputs_of(turn.observations(observations))
        slopes = gradients(network, inputs, turn.actions(actions), targets)
        # Adam, with a learning rate that falls to zero.
        for weights, slope, mean, square in zip(network, slopes, means, squares, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            weights -= LEARNING_RATE * (1 - step / steps) * mean / (np.sqrt(square) + 1e-8)
        if (step + 1) % 2000 == 0:
            print(f"{(step + 1) * BOARDS:,} of {steps * BOARDS:,} moves played", flush=True)
    return network


def serve(network: Network) -> None:
    def choose(board: plyline.Board, limits: plyline.Limits) -> str:
        batch = plyline.Batch.from_boards([board])
        return batch.move_name(legal_values(network, batch).argmax())

    plyline.serve(choose, name="student", game=GAME)


def rate(folder: Path, games: int) -> None:
    """Plays levels 1 to 5, and has the solver count each player's blunders."""
    # The programs were installed with the module, in a folder that may not be on the PATH.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    journal = folder / "games.jsonl"
    bot = shlex.join([sys.executable, __file__, str(folder), "--serve"])
    match = ["tournament", "--gauntlet", "--game", GAME, "--games", str(games), "--seed", "1"]
    match += ["--each", "nodes=20000", "--engine", bot, "name=student"]
    for level in range(1, 6):
        match += ["--engine", f"plyline --level {level}", f"name=level-{level}"]
    if status := subprocess.call(["plyline-referee", *match, "--journal", journal, "--resume"]):
        sys.exit(status)
    audit = ["plyline-referee", "audit", str(journal), "--nodes", "20000"]
    findings = subprocess.check_output(audit, text=True).splitlines()
    # The audit also lists every blunder, on a line that begins with its game.
    print(*(line for line in findings if not line.startswith("Game")), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder, for the network and its games")
    parser.add_argument("--rate", action="store_true", help="rate without training")
    parser.add_argument("--serve", action="store_true", help="play as an engine")
    parser.add_argument("--steps", type=int, default=20_000, help="the moves on each board")
    parser.add_argument("--games", type=int, default=100, help="the games against each level")
    options = parser.parse_args()
    folder, file = options.folder, options.folder / "network.npz"
    if options.steps < 1 or options.games < 2:
        parser.error("--steps must be at least 1, and --games at least 2")
    if not (options.serve or options.rate):
        if folder.is_file() or any(folder.glob("*")):
            parser.error(f"{folder} is in use: name a new folder, or add --rate")
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(file, *train(options.steps))
    elif not file.exists():
        parser.error(f"{file} does not exist: train first")
    if options.serve:
        serve(list(np.load(file).values()))
    else:
        rate(folder, options.games)


if __name__ == "__main__":
    main()
