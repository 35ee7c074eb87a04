#!/usr/bin/env python3
"""Solves a suite with plyline and with a peer, in turns, checks every answer and prints the CPU-time ratio.

The peer is one of:
  --edax 'EDAX OPTIONS'  run with -solve FILE
  --bitbully             from PyPI, in this Python
  --peer COMMAND         reads a move list a line, and prints a line whose last word is its score
                         (with --weak, any number of the right sign). Another build of plyline is
                         --plyline-peer COMMAND.
"""

import argparse
import json
import re
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

Solver = Callable[[list[str]], list[int]]
SIGNS = {"win": 1, "draw": 0, "loss": -1}


@dataclass
class Cost:
    cpu: float = 0.0
    wall: float = 0.0

    def charge(self, solver: Solver, lines: list[str]) -> list[int]:
        cpu, wall = cpu_seconds(), time.perf_counter()
        scores = solver(lines)
        self.cpu += cpu_seconds() - cpu
        self.wall += time.perf_counter() - wall
        return scores


def cpu_seconds() -> float:
    usages = map(resource.getrusage, [resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN])
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def output_of(command: list[str], lines: list[str]) -> list[str]:
    text = "".join(f"{line}\n" for line in lines)
    done = subprocess.run(command, input=text, text=True, capture_output=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{shlex.join(command)} exited with {done.returncode}:\n{done.stderr}")
    return done.stdout.splitlines()


def without_score(line: str) -> str:
    return re.sub(r"^(\d+)\s+-?\d+$", r"\1", line)


def plyline(command: str, game: str, weak: bool, lines: list[str]) -> list[int]:
    """It checks the answers that the lines carry, and fails if one differs."""
    program, *options = shlex.split(command)
    options += ["--game", game, "--no-book", "--json", *(["--weak"] if weak else [])]
    rows = map(json.loads, output_of([program, "solve", *options, "-"], lines))
    return [row.get("score", SIGNS[row["result"]]) for row in rows]


def edax(command: str, lines: list[str]) -> list[int]:
    with tempfile.NamedTemporaryFile("w", suffix=".obf") as suite:
        print(*lines, sep="\n", file=suite, flush=True)
        table = output_of([*shlex.split(command), "-solve", suite.name], [])
    rows = (re.match(r"\s*\d+\|\s*\d+\s+([+-]\d+)", row) for row in table)
    return [int(row[1]) for row in rows if row]


def by_lines(command: str, lines: list[str]) -> list[int]:
    rows = output_of(shlex.split(command), [without_score(line) for line in lines])
    return [int(row.split()[-1]) for row in rows]


def bitbully() -> Solver:
    """Its table is kept between positions, since emptying it costs more than an easy one."""
    from bitbully import bitbully_core

    core = bitbully_core.BitBullyCore()

    def score(line: str) -> int:
        board = bitbully_core.BoardCore()
        board.setBoard([int(column) - 1 for column in without_score(line)])
        return int(core.mtdf(board, 0))

    return lambda lines: [score(line) for line in lines]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("suite", type=Path, help="a position a line")
    parser.add_argument("--game", required=True)
    parser.add_argument("--plyline", default="plyline", help="its path, then options of solve")
    parser.add_argument("--weak", action="store_true", help="only win, draw or loss")
    parser.add_argument("--first", type=int, metavar="N", help="only the first N positions")
    parser.add_argument("--turns", type=int, default=5, help="parts to take turns on (default 5)")
    peers = parser.add_mutually_exclusive_group()
    peers.add_argument("--edax", metavar="COMMAND")
    peers.add_argument("--bitbully", action="store_true")
    peers.add_argument("--peer", metavar="COMMAND")
    peers.add_argument("--plyline-peer", metavar="COMMAND")
    return parser.parse_args()


def chosen_peer(arguments: argparse.Namespace) -> Solver | None:
    if arguments.edax:
        return partial(edax, arguments.edax)
    if arguments.peer:
        return partial(by_lines, arguments.peer)
    if arguments.plyline_peer:
        return partial(plyline, arguments.plyline_peer, arguments.game, arguments.weak)
    return bitbully() if arguments.bitbully else None


def main() -> None:
    arguments = parse_arguments()
    lines = [line.strip() for line in arguments.suite.read_text("utf-8-sig").splitlines()]
    lines = [line for line in lines if line and not line.startswith("#")][: arguments.first]
    if not lines or arguments.turns < 1:
        sys.exit("there is nothing to solve")
    ours = partial(plyline, arguments.plyline, arguments.game, arguments.weak)
    peer = chosen_peer(arguments)
    our_cost, peer_cost = Cost(), Cost()
    size = -(-len(lines) // arguments.turns)
    for start in range(0, len(lines), size):
        part = lines[start : start + size]
        our_scores = our_cost.charge(ours, part)
        if peer:
            scores = peer_cost.charge(peer, part)
            if arguments.weak:
                scores = [(score > 0) - (score < 0) for score in scores]
            if scores != our_scores:
                sys.exit(f"from position {start + 1}: plyline has {our_scores}, the peer {scores}")
    print(f"{len(lines)} positions, no wrong answer")
    print(f"plyline {our_cost.cpu:8.2f} s CPU {our_cost.wall:8.2f} s wall")
    if peer:
        print(f"peer    {peer_cost.cpu:8.2f} s CPU {peer_cost.wall:8.2f} s wall")
        ratios = our_cost.cpu / peer_cost.cpu, our_cost.wall / peer_cost.wall
        print("ratio   {:8.3f}   CPU {:8.3f}   wall".format(*ratios))


if __name__ == "__main__":
    main()
