"""Speaks the protocol."""

import math
import sys

from bot.search import choose


def main() -> None:
    columns: list[int] = []
    for line in sys.stdin:
        command, *words = line.split()
        if command == "ugi":
            print("ugiok", flush=True)
        elif command == "isready":
            print("readyok", flush=True)
        elif command == "position":
            columns = [int(word) - 1 for word in words[2:]]
        elif command == "go":
            limits = {key: float(value) for key, value in zip(words[::2], words[1::2], strict=True)}
            clock = limits.get("p2time" if len(columns) % 2 else "p1time", math.inf)
            millis = min(limits.get("movetime", math.inf), clock / 25)
            column = choose(columns, limits.get("nodes", math.inf), 0.9 * millis / 1000)
            print("bestmove", column + 1, flush=True)
        elif command == "quit":
            return


main()
