#!/usr/bin/env python3
"""Puts bad and harmless commits through `plyline-referee regress`, and checks each exit code."""

import argparse
import importlib
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from project import CASES, Case, Project

GIT_CONFIG = """[user]
name = Author
email = author@example.org
[protocol "file"]
allow = always
"""


def holds(case: Case, referee: str, seed: int) -> bool:
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        outcome = case.story(Project(Path(folder).resolve(), referee, seed))
    is_right = outcome.code == case.code and case.says in outcome.output
    verdict = (
        "ok" if is_right else f"WRONG, not {case.code} with {case.says!r}\n{outcome.output[-4000:]}"
    )
    seconds = time.monotonic() - began
    print(f"{case.story.__name__} ({seconds:.0f} s): exit {outcome.code}, {verdict}", flush=True)
    return is_right


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--referee", default="plyline-referee")
    parser.add_argument("--seed", type=int, default=1, help="of the openings in the first round")
    parser.add_argument("--rounds", type=int, default=1, help="each has the next seed")
    parser.add_argument("--only", default="", help="bad, harmless, or part of a case's name")
    parser.add_argument("--busy", type=int, default=0, help="processes that spin beside the trial")
    parser.add_argument("--jobs", type=int, default=1, help="cases at once")
    flags = parser.parse_args()
    for module in ("bad", "harmless"):
        importlib.import_module(module)
    cases = [it for it in CASES if flags.only in f"{it.story.__module__}.{it.story.__name__}"]
    runs = [(case, flags.seed + number) for number in range(flags.rounds) for case in cases]

    spinners = [
        subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(flags.busy)
    ]
    try:
        with tempfile.TemporaryDirectory() as home, ThreadPoolExecutor(flags.jobs) as pool:
            Path(home, "gitconfig").write_text(GIT_CONFIG)
            os.environ.update(XDG_CACHE_HOME=home, GIT_CONFIG_GLOBAL=f"{home}/gitconfig")
            results = list(pool.map(lambda run: holds(run[0], flags.referee, run[1]), runs))
    finally:
        for spinner in spinners:
            spinner.kill()
    print(f"{sum(results)} of {len(results)} runs had the right result")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
