#!/usr/bin/env python3
"""Plays each level against the one below from the start position, and prints a Markdown table.

A cell gives the score, and the share of the games that differ. Exits 1 if level 1 scores outside
50 to 85% against `random`, another level under 55%, or under 90% of the games differ.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

FULL_LEVEL = 10
# Only level 10 reaches this limit.
LIMIT = "nodes=100000"


def play(binaries: Path, game: str, level: int, games: int, seed: int) -> tuple[float, float]:
    def engine(level: int) -> list[str]:
        flags = ["--level", str(level)] if level else ["--agent", "random"]
        return ["--engine", shlex.join([str(binaries / "plyline"), "--hash", "4", *flags])]

    with tempfile.TemporaryDirectory() as folder:
        journal = Path(folder, "games.jsonl")
        command = [str(binaries / "plyline-referee"), "match", "--game", game, "--openings", "none"]
        command += [*engine(level), *engine(level - 1), "--each", LIMIT, "--games", str(games)]
        command += ["--seed", str(seed), "--journal", str(journal), "--json", "-"]
        summary = json.loads(subprocess.check_output(command, stderr=subprocess.DEVNULL))
        records = map(json.loads, journal.read_text().splitlines())
        distinct = {tuple(record["moves"]) for record in records if "moves" in record}
    return summary["score"], len(distinct) / games


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binaries", type=Path, default=Path("target/release"))
    parser.add_argument("--game", nargs="+", default=["othello", "connect", "isolation"])
    parser.add_argument("--level", nargs="+", type=int, default=range(1, FULL_LEVEL + 1))
    parser.add_argument("--games", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print(
        "| Level | " + " | ".join(arguments.game) + " |\n|---" + "|---" * len(arguments.game) + "|"
    )
    is_in_order = True
    for level in arguments.level:
        cells = []
        for game in arguments.game:
            score, variety = play(arguments.binaries, game, level, arguments.games, arguments.seed)
            is_in_order &= 0.5 <= score <= 0.85 if level == 1 else score >= 0.55
            is_in_order &= variety >= 0.9 or level == FULL_LEVEL
            cells.append(f"{score:.0%} ({variety:.0%})")
        print(f"| {level} | {' | '.join(cells)} |", flush=True)
    sys.exit(0 if is_in_order else 1)


if __name__ == "__main__":
    main()
