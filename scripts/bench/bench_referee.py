#!/usr/bin/env python3
"""Measures the referee's own CPU time and memory, with Othello engines that answer at once.

Linux only. Exits 1 if a move costs more than 25 microseconds, or if time a game or memory
grows with the length of the match by more than a few bytes a pair.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

MAX_MICROS_A_MOVE = 25.0
MAX_SLOWDOWN = 1.25
MAX_BYTES_A_PAIR = 64.0


@dataclass(frozen=True)
class Cost:
    """What one match cost the referee, its engines not counted."""

    games: int
    moves: int
    cpu_seconds: float
    wall_seconds: float
    peak_bytes: int

    @property
    def micros_a_move(self) -> float:
        return 1e6 * self.cpu_seconds / self.moves


def peak_memory(pid: int) -> int:
    """The process's high-water mark in bytes, or 0 once it has exited."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((1024 * int(line.split()[1]) for line in lines if line.startswith("VmHWM")), 0)


def own_cpu_seconds(pid: int) -> float:
    """User and system time. Unlike `wait4`, this leaves out the children."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measure(binaries: Path, games: int, concurrency: int) -> Cost:
    engine = shlex.join([str(binaries / "plyline"), "--agent", "random", "--hash", "1"])
    with tempfile.TemporaryDirectory() as folder:
        command = [
            *(str(binaries / "plyline-referee"), "match", "--game", "othello", "--seed", "1"),
            *("--games", str(games), "--concurrency", str(concurrency)),
            *("--engine", engine, "--engine", engine, "--each", "depth=1"),
            *("--journal", "games.jsonl", "--json", "summary.json"),
        ]
        started, peak = time.monotonic(), 0
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as referee:
            # It is left unreaped until its times have been read.
            while not os.waitid(os.P_PID, referee.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                peak = max(peak, peak_memory(referee.pid))
                time.sleep(0.05)
            cpu, wall = own_cpu_seconds(referee.pid), time.monotonic() - started
        if referee.returncode != 0:
            raise subprocess.CalledProcessError(referee.returncode, command)
        summary = json.loads(Path(folder, "summary.json").read_text())
    moves = sum(player["moves"] for player in summary["engines"])
    return Cost(summary["games"], moves, cpu, wall, peak)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binaries", type=Path, default=Path("target/release"))
    parser.add_argument("--games", type=int, nargs=2, default=[20_000, 200_000])
    parser.add_argument("--concurrency", type=int, default=1)
    arguments = parser.parse_args()

    print("   games  CPU us/move  CPU ms/game  wall ms/game  peak MiB")
    costs = []
    for games in arguments.games:
        cost = measure(arguments.binaries.resolve(), games, arguments.concurrency)
        costs.append(cost)
        print(
            f"{cost.games:8} {cost.micros_a_move:12.2f}"
            f" {1e3 * cost.cpu_seconds / cost.games:12.3f}"
            f" {1e3 * cost.wall_seconds / cost.games:13.3f} {cost.peak_bytes / 2**20:9.1f}",
            flush=True,
        )
    short, long = costs
    bytes_a_pair = 2 * (long.peak_bytes - short.peak_bytes) / max(long.games - short.games, 1)
    print(f"memory grows by {bytes_a_pair:.0f} bytes a pair")
    is_cheap = max(short.micros_a_move, long.micros_a_move) <= MAX_MICROS_A_MOVE
    is_flat = long.micros_a_move <= MAX_SLOWDOWN * short.micros_a_move
    return 0 if is_cheap and is_flat and bytes_a_pair <= MAX_BYTES_A_PAIR else 1


if __name__ == "__main__":
    sys.exit(main())
