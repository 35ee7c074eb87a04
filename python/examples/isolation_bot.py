#!/usr/bin/env python3
"""An Isolation engine: alpha-beta on mobility, deepened until its time is up."""

import math

import plyline

WIN = 1000


class OutOfTime(Exception):
    """Unwinds a search."""


def negamax(
    board: plyline.Board, limits: plyline.Limits, depth: int, alpha: float, beta: float
) -> float:
    """The value for the side to move, who is the better off the more moves it has."""
    if limits.time_left() == 0:
        raise OutOfTime
    moves = board.legal_moves()
    if not moves:
        return -WIN - depth
    if depth == 0:
        return len(moves)
    for move in moves:
        alpha = max(alpha, value_of(move, board, limits, depth, alpha, beta))
        if alpha >= beta:
            break
    return alpha


def value_of(
    move: str, board: plyline.Board, limits: plyline.Limits, depth: int, alpha: float, beta: float
) -> float:
    board.play(move)
    value = -negamax(board, limits, depth - 1, -beta, -alpha)
    board.undo()
    return value


def choose(board: plyline.Board, limits: plyline.Limits) -> str:
    moves = board.legal_moves()
    try:
        for depth in range(1, (limits.depth or 99) + 1):
            alpha = -math.inf
            for move in moves.copy():
                value = value_of(move, board, limits, depth, alpha, math.inf)
                if value > alpha:
                    # The best so far is tried first next time, and is played if time runs out.
                    alpha = value
                    moves.insert(0, moves.pop(moves.index(move)))
            if abs(alpha) >= WIN:
                break
    except OutOfTime:
        pass
    return moves[0]


if __name__ == "__main__":
    plyline.serve(choose, name="deepening", game="isolation")
