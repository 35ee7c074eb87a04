#!/usr/bin/env python3
"""Measures the engine's latency, memory, gain from SIMD and MCTS speed against their targets.

Run it on a quiet Linux machine, with a release build. Exits 1 if a target is missed.
"""

import argparse
import math
import os
import random
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from engine_process import Engine, running

GAMES = ["othello", "connect", "isolation", "quarto", "gomoku"]
HASH_MIB = 64
MOVETIME_MS = 10
PERFT_DEPTH = 11
# Four times what a Python and Numba program manages from the same position.
MCTS_ITERATIONS_A_SECOND = 4 * 167_000


@dataclass(frozen=True)
class Figure:
    """A measurement, and the range that it should fall in."""

    name: str
    value: float
    at_least: float = -math.inf
    at_most: float = math.inf

    def is_met(self) -> bool:
        return self.at_least <= self.value <= self.at_most

    def __str__(self) -> str:
        bounds = [(">=", self.at_least), ("<=", self.at_most)]
        target = "".join(f"{sign} {bound:g}" for sign, bound in bounds if math.isfinite(bound))
        verdict = "" if self.is_met() else "MISSED"
        return f"{self.name:<52}{self.value:9.3f}  {target:<8}{verdict}".rstrip()


def now_ms() -> float:
    return time.perf_counter() * 1000


def p99(samples: list[float]) -> float:
    return sorted(samples)[math.ceil(0.99 * len(samples)) - 1]


def self_play(engine: Engine, game: str, searches: int) -> Iterator[list[str]]:
    """Sets up positions of games from random openings. The caller appends the engine's move."""
    rng = random.Random(1)
    moves: list[str] = []
    engine.send(f"newgame {game}")
    while searches > 0:
        engine.send(f"position startpos moves {' '.join(moves)}")
        legal = engine.query("moves").split()
        if not legal:
            moves.clear()
            engine.send("newgame")
        elif len(moves) < 4:
            moves.append(rng.choice(legal))
        else:
            searches -= 1
            yield moves


def overrun_ms(engine: Engine, moves: list[str]) -> float:
    start = now_ms()
    engine.send(f"go movetime {MOVETIME_MS}")
    moves.append(engine.expect("bestmove"))
    return now_ms() - start - MOVETIME_MS


def stop_delay_ms(engine: Engine, moves: list[str]) -> float:
    engine.send("go infinite")
    time.sleep(MOVETIME_MS / 1000)
    start = now_ms()
    engine.send("stop")
    moves.append(engine.expect("bestmove"))
    return now_ms() - start


def peak_mib(engine: Engine) -> float:
    status = Path(f"/proc/{engine.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) / 1024


def search_figures(path: str, game: str, samples: int, threads: int) -> Iterator[Figure]:
    with running(path, "--hash", str(HASH_MIB), "--threads", str(threads)) as engine:
        overruns = [overrun_ms(engine, moves) for moves in self_play(engine, game, samples)]
        yield Figure(f"{game}: p99 ms past movetime", p99(overruns), at_most=2)
        delays = [stop_delay_ms(engine, moves) for moves in self_play(engine, game, samples)]
        yield Figure(f"{game}: p99 ms from stop to bestmove", p99(delays), at_most=5)
        engine.send("newgame", "go movetime 3000")
        engine.expect("bestmove")
        yield Figure(f"{game}: peak MiB", peak_mib(engine), at_most=HASH_MIB + 32)


def start_ms(path: str) -> float:
    start = now_ms()
    with running(path) as engine:
        engine.send("ugi")
        engine.wait_until_ready()
        return now_ms() - start


def instant_move_us(path: str, samples: int) -> float:
    """The cost of the protocol alone, this script's share included."""
    with running(path, "--agent", "random") as engine:
        times = []
        for moves in self_play(engine, "othello", samples):
            start = now_ms()
            engine.send(f"position startpos moves {' '.join(moves)}", "go depth 1")
            moves.append(engine.expect("bestmove"))
            times.append(1000 * (now_ms() - start))
        return statistics.median(times)


def simd_gain(command: list[str], commands: str = "") -> float:
    """How many times faster `command` is on this CPU's best tier than on the portable one."""

    def run_ms(tier: str) -> float:
        start = now_ms()
        environment = {**os.environ, "PLYLINE_CPU": tier}
        subprocess.run(
            command,
            input=commands,
            env=environment,
            check=True,
            capture_output=True,
            text=True,
        )
        return now_ms() - start

    portable, best = zip(*((run_ms("portable"), run_ms("")) for _ in range(3)), strict=True)
    return float(min(portable) / min(best))


def ending(path: str, empties: int) -> str:
    """An Othello position from a game of shallow searches."""
    with running(path) as engine:
        for moves in self_play(engine, "othello", 1000):
            if len(moves) == 60 - empties:
                return engine.query("fen")
            engine.send("go depth 4")
            moves.append(engine.expect("bestmove"))
    raise RuntimeError("no game lasted long enough")


def cpu_seconds(engine: Engine) -> float:
    fields = Path(f"/proc/{engine.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def mcts_figures(path: str, seconds: int) -> Iterator[Figure]:
    iterations = 1_000_000
    with running(path, "--hash", str(HASH_MIB), "--agent", "mcts") as engine:
        engine.send(f"go nodes {iterations}")
        engine.expect("bestmove")
        rate = iterations / cpu_seconds(engine)
        least = MCTS_ITERATIONS_A_SECOND / 1000
        yield Figure("othello: MCTS iterations a CPU millisecond", rate / 1000, at_least=least)
        engine.send(f"go movetime {1000 * seconds}")
        engine.expect("bestmove")
        peak = peak_mib(engine)
        yield Figure(f"othello: MCTS peak MiB in {seconds} s", peak, at_most=HASH_MIB + 32)


def figures(path: str, samples: int, threads: int, mcts_seconds: int) -> Iterator[Figure]:
    starts = [start_ms(path) for _ in range(samples)]
    yield Figure("p99 ms from start to readyok", p99(starts), at_most=20)
    yield Figure("median us for a move with no search", instant_move_us(path, 10 * samples))
    for game in GAMES:
        yield from search_figures(path, game, samples, threads)
    perft = [path, "perft", "--game", "othello", "--depth", str(PERFT_DEPTH)]
    yield Figure("othello: SIMD over portable, perft", simd_gain(perft), at_least=1.4)
    gain = simd_gain([path, "solve", "--game", "othello", "-"], ending(path, 22))
    yield Figure("othello: SIMD over portable, solve", gain, at_least=1.4)
    yield Figure("othello: SIMD over portable, midgame", simd_gain([path], "go nodes 5000000"))
    yield from mcts_figures(path, mcts_seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", help="path of plyline")
    parser.add_argument("--samples", type=int, default=300, help="searches for each percentile")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--mcts-seconds", type=int, default=60, help="length of the long search")
    arguments = parser.parse_args()
    all_met = True
    for figure in figures(
        arguments.engine, arguments.samples, arguments.threads, arguments.mcts_seconds
    ):
        print(figure, flush=True)
        all_met &= figure.is_met()
    sys.exit(0 if all_met else 1)


if __name__ == "__main__":
    main()
