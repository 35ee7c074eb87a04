#!/usr/bin/env python3
"""Samples the proof that the second player wins Knight's Isolation, to estimate its size.

The sample goes down the proof two plies at a time: any move of the first player, and the reply of
`best`. A position leaves the sample once a short solve settles it, and the others' moves refill it.
The estimate leaves out transpositions, so it is too high, and more so on larger boards.

With --check, plain_isolation.c solves each settled position again. The exit code is 1 if it disagrees.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Line = list[str]


@dataclass
class Board:
    width: int
    height: int
    engine: str

    def moves(self, line: Line) -> list[str]:
        cells = {
            f"{chr(ord('a') + column)}{row + 1}": (column, row)
            for column in range(self.width)
            for row in range(self.height)
        }
        if len(line) < 2:
            return [cell for cell in cells if cell not in line]
        column, row = cells[line[-2]]
        jumps = [cell for cell, (x, y) in cells.items() if abs((x - column) * (y - row)) == 2]
        return [cell for cell in jumps if cell not in line]

    def ask(self, words: list[str], lines: list[Line]) -> list[dict[str, Any]]:
        """Runs a command of the engine on each position. Exit code 3 means that some are unknown."""
        if not lines:
            return []
        game = f"isolation:w={self.width},h={self.height}"
        command = [self.engine, *words, "--game", game, "--json", "-"]
        text = "".join(f"startpos moves {' '.join(line)}\n" for line in lines)
        done = subprocess.run(command, input=text, text=True, capture_output=True, check=False)
        if done.returncode not in (0, 3):
            sys.exit(done.stderr)
        return [json.loads(row) for row in done.stdout.splitlines()]

    def plain_results(self, lines: list[Line]) -> list[str]:
        with tempfile.TemporaryDirectory() as folder:
            solver, source = Path(folder, "solver"), Path(__file__).with_name("plain_isolation.c")
            subprocess.run(["cc", "-O2", "-o", solver, source], check=True)
            text = "".join(f"{' '.join(line)}\n" for line in lines)
            command = [str(solver), str(self.width), str(self.height)]
            return subprocess.check_output(command, input=text, text=True).split()


def sample(board: Board, options: argparse.Namespace) -> tuple[float, list[tuple[Line, str]]]:
    """Returns the estimated nodes of the proof, and the settled positions with their results."""
    rng, nodes = random.Random(options.seed), 0.0
    settled: list[tuple[Line, str]] = []
    unsettled: list[Line] = [[]]
    # How many positions of the proof each line stands for. Symmetry spares most first placements.
    weight = 1 / (8 if board.width == board.height else 4)
    while children := [[*line, move] for line in unsettled for move in board.moves(line)]:
        lines = rng.sample(children, min(options.samples, len(children)))
        weight *= len(children) / len(lines)
        lines = [line for line in lines if board.moves(line)]
        replies = board.ask(["analyze", "--nodes", str(options.reply_nodes)], lines)
        lines = [[*line, reply["best"]] for line, reply in zip(lines, replies, strict=True)]
        lines = [line for line in lines if board.moves(line)]
        answers = board.ask(["solve", "--weak", "--nodes", str(options.nodes)], lines)
        unsettled = []
        for line, answer in zip(lines, answers, strict=True):
            if answer["result"] == "unknown":
                unsettled.append(line)
            else:
                settled.append((line, answer["result"]))
                nodes += weight * answer["nodes"]
    return nodes, settled


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("width", type=int)
    parser.add_argument("height", type=int)
    parser.add_argument("--engine", default="target/release/plyline")
    parser.add_argument("--samples", type=int, default=40, help="positions at each depth")
    parser.add_argument("--nodes", type=int, default=300_000, help="the limit of a short solve")
    parser.add_argument("--reply-nodes", type=int, default=30_000, help="the limit for a reply")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--check", action="store_true", help="needs a C compiler")
    options = parser.parse_args()
    board = Board(options.width, options.height, options.engine)
    nodes, settled = sample(board, options)
    lines, results = [line for line, _ in settled], [result for _, result in settled]
    plies = [len(line) for line in lines]
    print(f"About {nodes:.1e} nodes, from {len(lines)} positions", end=" ")
    print(f"after {min(plies, default=0)} to {max(plies, default=0)} plies.")
    print(f"The second player wins {results.count('loss')} of them.", flush=True)
    if not options.check:
        return 0
    checked = zip(settled, board.plain_results(lines), strict=True)
    disputed = [line for (line, result), plain in checked if result != plain]
    for line in disputed:
        print("Disputed:", *line)
    print(f"The plain solver agrees on {len(lines) - len(disputed)} of them.")
    return int(bool(disputed))


if __name__ == "__main__":
    sys.exit(main())
