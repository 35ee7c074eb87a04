#!/usr/bin/env python3
"""Compares plyline's forbidden cells with those of PyPI's `renju`, on random crowded positions."""

import argparse
import random
import subprocess
import sys

from renju.check_forbid import get_foul_type

SIZE = 15
EMPTY, BLACK, WHITE = 0, 1, 2
DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))

Board = list[list[int]]


def random_board(rng: random.Random) -> Board:
    """Mostly black stones in a small window, where fouls and false threes are common."""
    board = [[EMPTY] * SIZE for _ in range(SIZE)]
    side = rng.randint(5, 9)
    left, bottom = rng.randint(0, SIZE - side), rng.randint(0, SIZE - side)
    for _ in range(rng.randint(6, side * side // 3 + 2)):
        stone = BLACK if rng.random() < 0.85 else WHITE
        board[left + rng.randrange(side)][bottom + rng.randrange(side)] = stone
    return board


def fen(board: Board) -> str:
    rows = ("".join(".xo"[board[x][y]] for x in range(SIZE)) for y in reversed(range(SIZE)))
    return "/".join(rows) + " x"


def peers_forbidden(board: Board) -> set[str]:
    """Asks the peer about each empty cell that has the four stones in its lines that a foul needs."""
    stones = [(x, y) for x in range(SIZE) for y in range(SIZE) if board[x][y] == BLACK]
    neighbours: dict[tuple[int, int], int] = {}
    for x, y in stones:
        for dx, dy in DIRECTIONS:
            for far in (-4, -3, -2, -1, 1, 2, 3, 4):
                cell = (x + far * dx, y + far * dy)
                neighbours[cell] = neighbours.get(cell, 0) + 1
    return {
        f"{chr(ord('a') + x)}{y + 1}"
        for (x, y), count in neighbours.items()
        if count >= 4
        and 0 <= x < SIZE
        and 0 <= y < SIZE
        and board[x][y] == EMPTY
        and get_foul_type(board, x, y)
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plyline", default="plyline")
    parser.add_argument("--positions", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    rng = random.Random(options.seed)
    compared = cells = differences = 0
    command = [options.plyline, "--game", "renju"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as engine:
        assert engine.stdin and engine.stdout
        while compared < options.positions:
            board = random_board(rng)
            print(
                f"position fen {fen(board)}\nquery gameover\nquery forbidden",
                file=engine.stdin,
                flush=True,
            )
            # A position that already has a five is refused, or its game is over.
            lines = [engine.stdout.readline()]
            lines += [
                engine.stdout.readline() for _ in range(1 if lines[0].startswith("response") else 2)
            ]
            if lines[0].split() != ["response", "false"]:
                continue
            ours, theirs = set(lines[1].split()[1:]), peers_forbidden(board)
            compared, cells = compared + 1, cells + len(theirs)
            if ours != theirs:
                differences += 1
                print(
                    f"{fen(board)}: only ours {sorted(ours - theirs)}, only theirs {sorted(theirs - ours)}"
                )
        engine.stdin.close()
    print(f"{compared} positions with {cells} forbidden cells: {differences} differ")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
