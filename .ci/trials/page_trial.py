#!/usr/bin/env python3
"""Opens the referee's HTML reports in headless Chromium, and steps through a replay of each game.

Needs `chromium` on PATH and `pip install playwright`. Fails on a console error, on any request
beyond the page itself, on a name that does not show as text, or on a board that the engine,
given the journal's moves, does not agree with.
"""

import argparse
import importlib
import json
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

playwright = importlib.import_module("playwright.sync_api")

GAMES = ["tictactoe", "connect", "othello", "quarto", "isolation"]
NAMES = ["<script>", "</script><img src=x onerror=alert(1)>", "a & 'b'"]
FAULTY_ENGINE = Path(__file__).resolve().parents[2] / "tests/referee/mocks/faulty.sh"


def require(found: object, expected: object) -> None:
    if found != expected:
        raise AssertionError(f"found {found!r}, not {expected!r}")


def engine_flags(binaries: Path, count: int) -> list[str]:
    command = shlex.join([str(binaries / "plyline"), "--hash", "4"])
    flags = [
        ["--engine", command, f"name={NAMES[at]}", f"nodes={3000 >> 2 * at}"] for at in range(count)
    ]
    return [flag for engine in flags for flag in engine]


def boards(binaries: Path, game: str, moves: list[str]) -> list[str]:
    """The cells after each number of moves, by the engine's fens."""
    lines = [f"position startpos moves {' '.join(moves[:ply])}" for ply in range(len(moves) + 1)]
    script = "".join(f"{line}\nquery fen\n" for line in lines)
    output = subprocess.check_output(
        [binaries / "plyline", "--game", game], input=script, text=True
    )
    rows = [line.split()[1] for line in output.splitlines()]
    if game != "quarto":
        rows = [re.sub(r"\d+", lambda run: "." * int(run[0]), it) for it in rows]
    return [it.replace("/", "") for it in rows]


def step_through(page: Any, binaries: Path, journal: Path) -> None:
    header, *games = map(json.loads, journal.read_text().splitlines())
    moves = next(game["moves"] for game in games if game["index"] == 1)
    expected = boards(binaries, header["game"], moves)
    page.select_option("#game", index=1)
    page.click("#first")
    for cells in expected:
        require(page.get_attribute("#board", "data-cells"), cells)
        page.keyboard.press("ArrowRight")
    page.click("#previous")
    require(page.get_attribute("#board", "data-cells"), expected[-2])
    page.click("#last")
    require(page.locator("#moves span").all_inner_texts(), moves)
    require(page.locator("#players span").all_inner_texts(), [f"x: {NAMES[1]}", f"o: {NAMES[0]}"])
    require(page.locator("#scores circle").count() > 0, True)


def try_page(browser: Any, binaries: Path, stem: Path, flags: list[str], code: int) -> None:
    report, journal = stem.with_suffix(".html"), stem.with_suffix(".jsonl")
    journal.unlink(missing_ok=True)
    files = ["--seed", "1", "--journal", str(journal), "--html", str(report)]
    with tempfile.TemporaryDirectory() as scratch:
        command = [str(binaries / "plyline-referee"), *flags, *files]
        ran = subprocess.run(command, cwd=scratch, stdout=subprocess.DEVNULL, check=False)
    require(ran.returncode, code)
    page = browser.new_page(viewport={"width": 1150, "height": 900})
    troubles, requests = [], []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda trouble: troubles.append(str(trouble)))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    if code == 4:
        require("about to go wrong" in page.inner_text("details pre"), True)
        page.click("details a")
        require("(crash)" in page.inner_text("#status"), True)
    else:
        step_through(page, binaries, journal)
    require(NAMES[0] in page.locator("td").all_inner_texts(), True)
    require((page.locator("script").count(), page.locator("img").count()), (2, 0))
    page.screenshot(path=stem.with_suffix(".png"), full_page=True)
    require((troubles, requests), ([], [report.as_uri()]))
    page.close()
    print(f"ok  {report}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binaries", type=Path, default=Path("target/release"))
    parser.add_argument("--out", type=Path, default=Path("target/pages"), help="gets screenshots")
    arguments = parser.parse_args()
    binaries, out = arguments.binaries.resolve(), arguments.out.resolve()
    out.mkdir(parents=True, exist_ok=True)

    two, three = engine_flags(binaries, 2), engine_flags(binaries, 3)
    gate = ["--games", "40", "--sprt", "elo0=0", "elo1=10"]
    events = [(game, ["match", "--game", game, *two, *gate], 3) for game in GAMES]
    events.append(("tournament", ["tournament", "--game", "connect", "--games", "40", *three], 0))
    faulty = ["--engine", shlex.join([str(FAULTY_ENGINE), "crash"]), "depth=1"]
    events.append(("faults", ["match", "--game", "ttt", "--games", "4", *two[:4], *faulty], 4))
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for name, flags, code in events:
            try_page(browser, binaries, out / name, flags, code)
        browser.close()


if __name__ == "__main__":
    main()
