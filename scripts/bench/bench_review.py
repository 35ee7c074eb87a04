#!/usr/bin/env python3
"""Measures how often a review marks a good move, and how often it marks a planted blunder.

The good moves are those of `best` against itself, after a random opening. The review has
half as many nodes again as the players, so that it does not just repeat their search. For each game, one
move is replaced by one that a deeper search finds to lose a position that was still open.
"""

import argparse
import json
import math
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

GAMES = ["othello", "connect", "gomoku", "quarto", "isolation"]
# A planted move turns an expected result of at least OPEN into one of at most LOST.
OPEN, LOST = 0.45, 0.1


def analyze(binaries: Path, game: str, flags: list[str], lines: list[str]) -> list[Any]:
    command = [str(binaries / "plyline"), "analyze", "--game", game, "--json", "--hash", "8"]
    output = subprocess.check_output([*command, *flags, "-"], input="\n".join(lines), text=True)
    return [json.loads(line) for line in output.splitlines()]


def self_play(binaries: Path, game: str, count: int, nodes: int) -> list[Any]:
    with tempfile.TemporaryDirectory() as folder:
        journal = Path(folder) / "games.jsonl"
        command = [str(binaries / "plyline-referee"), "match", "--game", game, "--seed", "1"]
        command += ["--games", str(2 * count), "--each", f"nodes={nodes}", "--concurrency", "1"]
        subprocess.run([*command, "--journal", journal], stdout=subprocess.DEVNULL, check=True)
        games = [json.loads(line) for line in journal.read_text().splitlines()[1:]]
    # The two games of a pair are the same.
    return [it for it in games if it["index"] % 2 == 0]


def expected(game: str, score: dict[str, int]) -> float:
    if "mate" in score:
        return float(score["mate"] > 0)
    return 1 / (1 + math.exp(-score["cp"] / (600 if game == "othello" else 200)))


def plant(binaries: Path, game: str, played: Any, nodes: int, rng: random.Random) -> str | None:
    """A position of the game, followed by a losing move."""
    plies = list(range(played["opening_plies"], len(played["moves"])))
    for ply in rng.sample(plies, len(plies)):
        line = " ".join(["startpos moves", *played["moves"][:ply]])
        [glance] = analyze(binaries, game, ["--all", "--depth", "1"], [line])
        move = rng.choice(sorted(glance["moves"]))
        before, after = analyze(binaries, game, ["--nodes", str(nodes)], [line, f"{line} {move}"])
        if expected(game, before["score"]) >= OPEN and expected(game, after["score"]) >= 1 - LOST:
            return f"{before['fen']} moves {move}"
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binaries", type=Path, default=Path("target/release"))
    parser.add_argument("--games", type=int, default=10, help="of each kind")
    parser.add_argument("--nodes", type=int, default=20_000, help="to play a move")
    arguments = parser.parse_args()
    binaries, nodes, rng = arguments.binaries, arguments.nodes, random.Random(1)
    review = ["--every-move", "--nodes", str(3 * nodes // 2)]
    print("| Game | Moves | Inaccuracies | Mistakes and blunders | Planted | Marked |")
    for game in GAMES:
        games = self_play(binaries, game, arguments.games, nodes)
        rows = analyze(binaries, game, review, [" ".join(it["moves"]) for it in games])
        own = [it["grade"] for it in rows if it["ply"] > games[it["line"] - 1]["opening_plies"]]
        planted = [line for it in games if (line := plant(binaries, game, it, 4 * nodes, rng))]
        found = [it["grade"] for it in analyze(binaries, game, review, planted)]
        bad = [sum(it in ("mistake", "blunder") for it in grades) for grades in (own, found)]
        figures = [len(own), own.count("inaccuracy"), bad[0], len(planted), bad[1]]
        print(f"| {game} | {' | '.join(map(str, figures))} |", flush=True)


if __name__ == "__main__":
    main()
