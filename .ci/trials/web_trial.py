#!/usr/bin/env python3
"""Uses the board of `play --web` in headless Chromium, as a player would.

Needs `chromium` on PATH and `pip install playwright`. Fails on a console error, on a request to
any other address, or on a board that the engine, given the moves, does not agree with. Leaves
screenshots: wide, and dark at phone width.
"""

import argparse
import json
import random
import re
import shlex
import shutil
import subprocess
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from page_trial import MOCKS, PHONE, boards, playwright, require

expect = playwright.expect
WIDE = {"width": 1200, "height": 780}
GAMES = ["othello", "connect", "gomoku", "renju", "quarto", "isolation", "tictactoe"]
NAME = "<img src=x onerror=alert(1)>"
# O's second move should block at c1. The game is so small that the review proves every value.
LOST_GAME = f'[Game "ttt"]\n[White "Ann"]\n[Black "{NAME}"]\n\n1. a1 b2 2. b1 c3 3. c1 1-0\n'


@dataclass(frozen=True)
class Desk:
    """A running `play --web`, and its page."""

    page: Any
    address: str
    process: "subprocess.Popen[str]"
    binaries: Path
    out: Path

    def state(self) -> Any:
        with urllib.request.urlopen(f"{self.address}state") as answer:
            return json.load(answer)

    def click_cell(self, cell: int) -> None:
        self.page.click(f'[data-cell="{cell}"]')

    def paste(self, selector: str, text: str) -> None:
        script = """(target, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", text);
            target.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }"""
        self.page.locator(selector).evaluate(script, text)

    def expect_cells(self, cells: str) -> None:
        expect(self.page.locator("#board")).to_have_attribute("data-cells", cells)

    def expect_text(self, selector: str, text: "str | re.Pattern[str]") -> None:
        expect(self.page.locator(selector)).to_contain_text(text)

    def photograph(self, name: str) -> None:
        page = self.page
        page.screenshot(path=self.out / f"{name}.png", animations="disabled")
        page.set_viewport_size(PHONE)
        page.emulate_media(color_scheme="dark")
        page.screenshot(path=self.out / f"{name}.phone.png", full_page=True, animations="disabled")
        require(page.evaluate("document.documentElement.scrollWidth"), PHONE["width"])
        page.set_viewport_size(WIDE)
        page.emulate_media(color_scheme="light")


@contextmanager
def opened(browser: Any, binaries: Path, out: Path, *flags: str) -> Iterator[Desk]:
    command = [str(binaries / "plyline-referee"), "play", "--web", "--no-open", "--seed", "1"]
    with subprocess.Popen(
        [*command, *flags], cwd=out, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            assert process.stdout is not None
            address = process.stdout.readline().strip()
            page = browser.new_page(viewport=WIDE)
            troubles: list[str] = []
            requests: list[str] = []
            for event in ("console", "pageerror", "dialog"):
                page.on(event, lambda trouble: troubles.append(str(trouble)))
            page.on("request", lambda request: requests.append(request.url))
            page.goto(address)
            page.wait_for_selector("[data-cell]")
            yield Desk(page, address, process, binaries, out)
            if process.poll() is not None:
                troubles = [it for it in troubles if "Failed to load resource" not in it]
            require(troubles, [])
            require([it for it in requests if not it.startswith((address, "file:"))], [])
            page.close()
        finally:
            process.terminate()


def moves_of(state: Any) -> list[str]:
    return list(state["position"].split()[2:])


def play_a_whole_game(desk: Desk, game: str) -> None:
    """Begins the game in the dialog, and clicks random moves against the engine until it ends."""
    page, rng = desk.page, random.Random(1)
    page.click("#new")
    page.select_option("#new-dialog [name=game]", game)
    page.select_option("#new-dialog [name=level]", "3")
    page.click("#new-dialog .primary")
    expect(page.locator("#new-dialog")).to_be_hidden()
    while not (state := desk.state())["isOver"]:
        if not state["mayMove"]:
            continue
        played = len(moves_of(state))
        expect(page.locator("#moves .move")).to_have_count(played)
        if played == (20 if game == "othello" else 4):
            page.click("#analyse")
            page.wait_for_selector("#board .label")
            desk.photograph(game)
            page.click("#analyse")
        move = rng.choice(state["legal"])
        if move["cell"] is not None:
            desk.click_cell(move["cell"])
        if ":" in move["text"]:
            page.click(f'[data-piece="{move["text"][-1]}"]')
        expect(page.locator("#moves .move").nth(played)).to_have_text(move["text"])
    expected = boards(desk.binaries, game, moves_of(state))
    page.reload()
    desk.expect_cells(expected[-1])
    desk.expect_text("#status", re.compile("wins|draw"))
    page.keyboard.press("ArrowLeft")
    desk.expect_cells(expected[-2])


def review_a_pasted_game(desk: Desk) -> None:
    page = desk.page
    page.click("#open")
    page.fill("#open-dialog textarea", LOST_GAME)
    page.click("#open-dialog .primary")
    desk.expect_text("#players", NAME)
    page.click("#start-review")
    desk.expect_text(".verdict", f"The game turned against O ({NAME}) at move 4, c3.")
    desk.expect_text(".note", "it leaves O with a loss in 2 plies, where c1 gives a draw")
    desk.photograph("review")
    better = boards(desk.binaries, "ttt", ["a1", "b2", "b1", "c1"])[-1]
    page.locator(".note .move").first.click()
    desk.expect_cells(better)
    page.click("#undo")
    desk.expect_cells(boards(desk.binaries, "ttt", ["a1", "b2", "b1"])[-1])
    page.click("#save")
    saved = {}
    for kind in ("PGN", "review"):
        with page.expect_download() as download:
            page.click(f"#downloads >> text={kind}")
        saved[kind] = desk.out / download.value.suggested_filename
        download.value.save_as(saved[kind])
    require("1. a1 b2 2. b1 c3 3. c1 1-0" in saved["PGN"].read_text(), True)
    page.goto(saved["review"].as_uri())
    desk.expect_text(".verdict", NAME)
    page.click("#moves >> text=c3??")
    page.locator(".note .move").first.click()
    desk.expect_cells(better)
    require(page.locator("img").count(), 0)
    desk.photograph("saved-review")
    page.goto(desk.address)


def choose_from_an_archive(desk: Desk) -> None:
    page = desk.page
    page.click("#open")
    file = {"name": "games.zip", "mimeType": "text/plain", "buffer": b"PK\x03\x04"}
    page.set_input_files("[name=file]", file)
    desk.expect_text("#open-dialog .notice", "ZIP archive")
    page.set_input_files("[name=file]", {**file, "buffer": b"f5d6c3d3c4\nf5f6e6\n"})
    page.click("#list >> text=2. 3 plies")
    desk.expect_cells(boards(desk.binaries, "othello", ["f5", "f6", "e6"])[-1])


def paste_over_a_game_in_play(desk: Desk) -> None:
    page = desk.page
    desk.paste("body", "h8 h9 i9")
    desk.expect_text("#error", "If this is not othello, press Open")
    desk.paste("#typed", "f5d6c3d3c4")
    expect(page.locator("#moves .move")).to_have_count(5)
    page.fill("#typed", "f4")
    page.keyboard.press("Enter")
    expect(page.locator("#moves .move")).to_have_count(6)
    page.evaluate("() => { window.confirm = (question) => void (window.asked = question); }")
    desk.paste("body", "c4")
    require("Replace the game" in page.evaluate("window.asked"), True)
    page.click("#previous")
    expect(page.locator("#moves .current")).to_have_text("c4")
    require(desk.state()["wholeGame"], "startpos moves f5 d6 c3 d3 c4 f4")


def set_up_a_double_three(desk: Desk) -> None:
    page, centre = desk.page, 7 * 15 + 7
    page.click("#edit")
    for tool, cells in (("x", [centre + step for step in (1, 2, 15, 30)]), ("o", [0, 2, 4, 6])):
        page.click(f"[data-tool={tool}]")
        for cell in cells:
            desk.click_cell(cell)
    page.click("#done")
    expect(page.locator("#board .forbidden")).to_have_count(1)
    require(desk.state()["position"], "o1o1o1o8/15/15/15/15/15/15/8xx5/7x7/7x7/15/15/15/15/15 x")
    desk.click_cell(centre)
    desk.expect_text("#error", "double three")
    desk.photograph("forbidden")


def play_by_keys_until_things_fail(desk: Desk) -> None:
    """The engine crashes at its first move, and afterwards takes the first empty cell."""
    page = desk.page
    page.focus("#board")
    page.keyboard.press("Enter")
    desk.expect_text("#status", "exited with status 3")
    page.keyboard.press("u")
    desk.expect_cells(".........")
    for key in ("ArrowUp", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    desk.expect_cells("x.....o..")
    page.click("#first")
    desk.expect_cells(".........")
    desk.process.terminate()
    desk.process.wait()
    desk.expect_text("#stopped", "--game tictactoe")
    desk.expect_text("#stopped", "startpos moves a3 a1")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binaries", type=Path, default=Path("target/release"))
    parser.add_argument("--out", type=Path, default=Path("target/web"), help="gets screenshots")
    arguments = parser.parse_args()
    binaries, out = arguments.binaries.resolve(), arguments.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    # The mock engine crashes only if it has not left this mark.
    shutil.rmtree(out / "once-crash", ignore_errors=True)
    crashing = ["--engine", shlex.join([str(MOCKS / "faulty.sh"), "crash"]), "depth=1"]
    expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        with opened(browser, binaries, out) as desk:
            for game in GAMES:
                play_a_whole_game(desk, game)
                print(f"ok  {game}", flush=True)
            review_a_pasted_game(desk)
            choose_from_an_archive(desk)
            paste_over_a_game_in_play(desk)
        with opened(browser, binaries, out, "--game", "renju") as desk:
            set_up_a_double_three(desk)
        with opened(browser, binaries, out, "--game", "ttt", *crashing) as desk:
            play_by_keys_until_things_fail(desk)
        browser.close()
    print("ok  a review, an archive, a set-up, the keys and failures")


if __name__ == "__main__":
    main()
