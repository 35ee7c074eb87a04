#!/usr/bin/env python3
"""An engine for every game, which plays any legal move."""

import random

import plyline


def choose(board: plyline.Board, limits: plyline.Limits) -> str:
    return random.Random(limits.seed).choice(board.legal_moves())


if __name__ == "__main__":
    plyline.serve(choose, name="random")
