"""Chooses a move by iterative deepening."""

import time

WIDTH, HEIGHT = 7, 6
COLUMN_BITS = HEIGHT + 1
ORDER = (3, 2, 4, 1, 5, 0, 6)
WIN = 1_000_000
CENTRE = ((1 << HEIGHT) - 1) << 3 * COLUMN_BITS
STEPS = (1, HEIGHT, COLUMN_BITS, COLUMN_BITS + 1)


class OutOfBudget(Exception):
    """Unwinds a search that has met its limit."""


def drop(filled: int, column: int) -> int:
    """The cell on which a stone would land, or 0 if the column is full."""
    return (filled + (1 << column * COLUMN_BITS)) & ((1 << HEIGHT) - 1) << column * COLUMN_BITS


def runs(stones: int, length: int) -> int:
    """How many rows of `length` these stones make."""
    count = 0
    for step in STEPS:
        row = stones
        for _ in range(length - 1):
            row &= row >> step
        count += row.bit_count()
    return count


def worth(stones: int) -> int:
    return 3 * (stones & CENTRE).bit_count() + 4 * runs(stones, 3)


class Search:
    def __init__(self, nodes: float, seconds: float) -> None:
        self.nodes, self.deadline = nodes, time.monotonic() + seconds

    def value(self, mover: int, other: int, depth: int, alpha: int, beta: int) -> tuple[int, int]:
        """The value of the position to the mover, and its best column."""
        self.nodes -= 1
        if self.nodes < 0 or time.monotonic() > self.deadline:
            raise OutOfBudget
        if runs(other, 4):
            return -WIN - depth, -1
        columns = [column for column in ORDER if drop(mover | other, column)]
        if depth == 0 or not columns:
            return worth(mover) - worth(other), -1
        best = columns[0]
        for column in columns:
            moved = mover | drop(mover | other, column)
            score = -self.value(other, moved, depth - 1, -beta, -alpha)[0]
            if score > alpha:
                alpha, best = score, column
            if alpha >= beta:
                break
        return alpha, best


def choose(columns: list[int], nodes: float, seconds: float) -> int:
    mover = other = 0
    for column in columns:
        mover, other = other, mover | drop(mover | other, column)
    best = next(column for column in ORDER if drop(mover | other, column))
    search = Search(nodes, seconds)
    try:
        for depth in range(1, WIDTH * HEIGHT - len(columns) + 1):
            best = search.value(mover, other, depth, -2 * WIN, 2 * WIN)[1]
    except OutOfBudget:
        pass
    return best
