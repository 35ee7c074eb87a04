#!/usr/bin/env python3
"""Solves each empty board in tests/data/start-values.tsv, and exits 1 if any answer is wrong.

The largest boards would take days, so a board is skipped once it has used --seconds.
"""

import argparse
import csv
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

TABLE = Path(__file__).resolve().parents[2] / "tests/data/start-values.tsv"
RESULTS = {"first": "win", "draw": "draw", "second": "loss"}


def check(row: dict[str, str], options: argparse.Namespace) -> str:
    has_length = row["winner"] != "draw" and row["last_ply"] != "-"
    command = [options.engine, "solve", "--game", row["game"], "--no-book", "--json", "-"]
    command += ["--threads", options.threads, "--hash", options.hash]
    if not has_length:
        command.append("--weak")
    try:
        output = subprocess.check_output(command, input=b"startpos", timeout=options.seconds)
    except subprocess.TimeoutExpired:
        return "skipped"
    solution = json.loads(output)
    if solution["result"] != RESULTS[row["winner"]]:
        return "wrong"
    return "wrong" if has_length and solution["plies"] != int(row["last_ply"]) else "right"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--engine", default="target/release/plyline")
    parser.add_argument("--seconds", type=float, default=60, help="the limit for one board")
    parser.add_argument("--threads", default="1")
    parser.add_argument("--hash", default="256", metavar="MIB")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    for row in csv.DictReader(TABLE.read_text().splitlines(), delimiter="\t"):
        outcome = check(row, options)
        counts[outcome] += 1
        print(row["game"], outcome, flush=True)
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.items()))
    return int(counts["wrong"] > 0)


if __name__ == "__main__":
    sys.exit(main())
