#!/usr/bin/env python3
"""Opens the referee's HTML reports in headless Chromium, and uses them as a reader would.

Needs `chromium` on PATH and `pip install playwright`. Fails on a console error, on any request
beyond the page itself, on a name that does not show as text, or on a board that the engine,
given the journal's moves, does not agree with. Leaves screenshots: wide, and dark at phone width.
"""

import argparse
import importlib
import json
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

playwright = importlib.import_module("playwright.sync_api")

GAMES = ["tictactoe", "connect", "othello", "quarto", "isolation"]
NAMES = ["<script>", "</script><img src=x onerror=alert(1)>", "a & 'b'"]
MOCKS = Path(__file__).resolve().parents[2] / "tests/referee/mocks"
PHONE = {"width": 390, "height": 800}


@dataclass(frozen=True)
class Played:
    """An event's page in the browser, and what its journal holds."""

    page: Any
    binaries: Path
    game: str
    games: list[Any]


Trial = Callable[[Played], None]


def require(found: object, expected: object) -> None:
    if found != expected:
        raise AssertionError(f"found {found!r}, not {expected!r}")


def engine_flags(binaries: Path, count: int) -> list[str]:
    command = shlex.join([str(binaries / "plyline"), "--hash", "4"])
    names = NAMES + [f"student {at}" for at in range(len(NAMES), count)]
    limits = [f"nodes={3000 // (1 + 3 * at)}" for at in range(count)]
    return [
        flag
        for at in range(count)
        for flag in ("--engine", command, f"name={names[at]}", limits[at])
    ]


def mock(name: str, *arguments: str) -> list[str]:
    return ["--engine", shlex.join([str(MOCKS / name), *arguments]), "depth=1"]


def ask_engine(binaries: Path, game: str, positions: list[str]) -> list[str]:
    """The engine's fen after each `position` line."""
    script = "".join(f"{line}\nquery fen\n" for line in positions)
    output = subprocess.check_output(
        [binaries / "plyline", "--game", game], input=script, text=True
    )
    return [line.removeprefix("response ") for line in output.splitlines()]


def boards(binaries: Path, game: str, moves: list[str]) -> list[str]:
    """The cells after each number of moves, by the engine's fens."""
    lines = [f"position startpos moves {' '.join(moves[:ply])}" for ply in range(len(moves) + 1)]
    rows = [fen.split()[0] for fen in ask_engine(binaries, game, lines)]
    if game != "quarto":
        rows = [re.sub(r"\d+", lambda run: "." * int(run[0]), it) for it in rows]
    return [it.replace("/", "") for it in rows]


def step_through(played: Played) -> None:
    page, moves = played.page, played.games[1]["moves"]
    expected = boards(played.binaries, played.game, moves)
    page.select_option("#game", index=1)
    page.click("#first")
    for cells in expected:
        require(page.get_attribute("#board", "data-cells"), cells)
        page.keyboard.press("ArrowRight")
    page.click("#previous")
    require(page.get_attribute("#board", "data-cells"), expected[-2])
    page.click("#last")
    require(page.inner_text("#moves").strip(), " ".join(moves))
    require(page.locator("#players span").all_inner_texts(), [f"x: {NAMES[1]}", f"o: {NAMES[0]}"])
    require(page.locator("#players span").last.get_attribute("class"), "colour0")
    require(page.inner_text("#caption").endswith(f"{NAMES[0]}."), True)
    require(page.locator("#scores circle").count() > 0, True)
    if played.game in ("tictactoe", "connect") and played.games[1]["result"] != "draw":
        require((page.locator(".winning").count() >= 3, page.locator(".last").count()), (True, 1))


def copy_into_the_engine(played: Played) -> None:
    page, copied = played.page, []
    page.click("#previous")
    for field in ("position", "fen"):
        page.click(f"[data-copy={field}]")
        page.locator(f"[data-copy={field}]", has_text="Copied").wait_for()
        copied.append(page.evaluate("navigator.clipboard.readText()"))
    line, fen = copied
    require(line.split(" moves ")[1].split(), played.games[1]["moves"][:-1])
    require(ask_engine(played.binaries, played.game, [line, f"position fen {fen}"]), [fen, fen])


def leave_and_come_back(played: Played) -> None:
    page = played.page
    page.select_option("#game", index=5)
    page.click("#next")

    def shown() -> list[str]:
        return [page.input_value(field) for field in ("#game", "#ply", "#fen")]

    before = shown()
    require(page.url.endswith(f"#game=5&ply={before[1]}"), True)
    page.goto("about:blank")
    page.go_back()
    require(shown(), before)
    page.reload()
    require(shown(), before)
    page.click("h1")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("End")
    page.wait_for_function("() => scrollY > 0")
    require(shown(), before)


def ask_for_a_game_that_is_not_there(played: Played) -> None:
    page = played.page
    page.goto(f"{page.url.split('#')[0]}#game=999")
    page.locator("#absent", has_text="Game 999 is not on this page").wait_for()
    require(page.is_visible("#board"), False)
    page.focus("#game")
    page.select_option("#game", index=2)
    ply = int(page.input_value("#ply"))
    page.keyboard.press("ArrowRight")
    require((page.input_value("#game"), int(page.input_value("#ply"))), ("2", ply + 1))


def listed(page: Any) -> list[Any]:
    return list(page.eval_on_selector_all("#game option", "all => all.map(it => Number(it.value))"))


def find_the_losses(played: Played) -> None:
    played.page.select_option("#engine", label=NAMES[1])
    played.page.select_option("#show", "losses")
    loser = {"p1win": "second", "p2win": "first", "draw": "result"}
    require(
        listed(played.page),
        [it["index"] for it in played.games if it[loser[it["result"]]] == NAMES[1]],
    )


def follow_a_forfeit(played: Played) -> None:
    page = played.page
    page.click("#verdict a")
    require(page.url.endswith("#faults"), True)
    require("position: " in page.inner_text("details pre"), True)
    # The engine wrote this to its standard error, which is private.
    require("about to go wrong" in page.content(), False)
    page.click("text=Replay this game")
    page.locator(
        "#status", has_text="faulty.sh forfeited (crash): it exited with status 3"
    ).wait_for()


def follow_the_cross_table(played: Played) -> None:
    page = played.page
    require(page.locator("h2").first.inner_text(), "Ranking")
    require(page.locator("#cross a").count(), 12 * 11)
    met = {
        frozenset((played.games[index]["first"], played.games[index]["second"]))
        for index in listed(page)
    }
    require(len(met), 66)
    names = page.locator("#ranking td.name").all_inner_texts()
    page.locator("#cross a").last.click()
    page.wait_for_function("() => document.getElementById('opponent').value")
    players = {
        (played.games[index]["first"], played.games[index]["second"]) for index in listed(page)
    }
    require(players, {(names[-1], names[-2]), (names[-2], names[-1])})
    require(f"has {len(listed(page))} of this pairing's" in page.inner_text("#absent"), True)
    require(str(MOCKS) in page.content(), False)


def step_without_a_board(played: Played) -> None:
    played.page.click("#last")
    require(played.page.input_value("#position").split()[3:], played.games[0]["moves"])


def fit_a_phone(page: Any) -> None:
    require(page.evaluate("document.documentElement.scrollWidth"), PHONE["width"])
    for control in page.locator("button:visible, select:visible").all():
        require(control.bounding_box()["height"] >= 44, True)
    for cell in page.locator("#ranking td:visible").all():
        box = cell.bounding_box()
        require(box["x"] + box["width"] <= PHONE["width"], True)


def try_page(
    context: Any, binaries: Path, stem: Path, flags: list[str], code: int, trials: list[Trial]
) -> None:
    report, journal = stem.with_suffix(".html"), stem.with_suffix(".jsonl")
    journal.unlink(missing_ok=True)
    files = ["--seed", "1", "--journal", str(journal), "--html", str(report)]
    with tempfile.TemporaryDirectory() as scratch:
        command = [str(binaries / "plyline-referee"), *flags, *files]
        ran = subprocess.run(command, cwd=scratch, stdout=subprocess.DEVNULL, check=False)
    require(ran.returncode, code)
    header, *games = map(json.loads, journal.read_text().splitlines())
    page = context.new_page()
    troubles, requests = [], set()
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda trouble: troubles.append(str(trouble)))
    page.on("request", lambda request: requests.add(request.url))
    page.goto(report.as_uri())
    for trial in trials:
        trial(Played(page, binaries, header["game"], sorted(games, key=lambda it: it["index"])))
    require(header["engines"][0]["name"] in page.locator("td").all_inner_texts(), True)
    require((page.locator("script").count(), page.locator("img").count()), (2, 0))
    page.screenshot(path=stem.with_suffix(".png"), full_page=True)
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    page.screenshot(path=stem.with_suffix(".phone.png"), full_page=True)
    fit_a_phone(page)
    require((troubles, requests), ([], {report.as_uri()}))
    page.close()
    print(f"ok  {report}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binaries", type=Path, default=Path("target/release"))
    parser.add_argument("--out", type=Path, default=Path("target/pages"), help="gets screenshots")
    arguments = parser.parse_args()
    binaries, out = arguments.binaries.resolve(), arguments.out.resolve()
    out.mkdir(parents=True, exist_ok=True)

    two, eleven, faulty = (
        engine_flags(binaries, 2),
        engine_flags(binaries, 11),
        mock("faulty.sh", "crash"),
    )
    gate = ["--games", "40", "--sprt", "elo0=0", "elo1=5"]
    reading: list[Trial] = [
        step_through,
        copy_into_the_engine,
        leave_and_come_back,
        ask_for_a_game_that_is_not_there,
        find_the_losses,
    ]
    events = [(game, ["match", "--game", game, *two, *gate], 3, reading) for game in GAMES]
    tuned = ["--param", "A=80,0,100", "--param", "D=100,0,1000", "--games", "400"]
    events += [
        (
            "tournament",
            ["tournament", "--game", "ttt", "--games", "20", *eleven, *faulty],
            4,
            [follow_the_cross_table, follow_a_forfeit],
        ),
        (
            "faults",
            ["match", "--game", "ttt", "--games", "4", *two[:4], *faulty],
            4,
            [follow_a_forfeit],
        ),
        (
            "generic",
            ["match", "--game", "generic", "--games", "4", *mock("pile.sh") * 2],
            0,
            [step_without_a_board],
        ),
        ("tuning", ["tune", "--game", "generic", *mock("darts.sh"), *tuned], 0, []),
    ]
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        context = browser.new_context(
            viewport={"width": 1150, "height": 900},
            permissions=["clipboard-read", "clipboard-write"],
        )
        for name, flags, code, trials in events:
            try_page(context, binaries, out / name, flags, code, trials)
        browser.close()


if __name__ == "__main__":
    main()
