#!/usr/bin/env python3
"""Times the board of `play --web` in headless Chromium, while the engine is thinking.

Needs `chromium` on PATH and `pip install playwright`. Each sample clicks Othello's f5 with the
analysis on, and waits for the animation frames that have the disc and then the first values.
"""

import argparse
import importlib
import shutil
import statistics
import subprocess
from pathlib import Path

playwright = importlib.import_module("playwright.sync_api")

SAMPLE = """async () => {
  const board = document.getElementById("board"), before = board.dataset.cells;
  const frameWith = async (isShown) => {
    do await new Promise(requestAnimationFrame); while (!isShown());
    return performance.now() - start;
  };
  const start = performance.now();
  board.querySelector('[data-cell="37"]').dispatchEvent(new MouseEvent("click", {bubbles: true}));
  const move = await frameWith(() => board.dataset.cells !== before);
  return [move, await frameWith(() => board.querySelector(".label"))];
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binaries", type=Path, default=Path("target/release"))
    parser.add_argument("--samples", type=int, default=20)
    arguments = parser.parse_args()
    command = [arguments.binaries / "plyline-referee", "play", "--web", "--no-open"]
    command += ["--each", "movetime=10000"]
    samples = []
    with (
        playwright.sync_playwright() as driver,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process,
    ):
        try:
            assert process.stdout is not None
            page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(process.stdout.readline())
            page.click("#analyse")
            for _ in range(arguments.samples):
                page.wait_for_selector("#board .label")
                samples.append(page.evaluate(SAMPLE))
                page.click("#undo")
                page.wait_for_selector("#undo:disabled")
        finally:
            process.terminate()
    for index, name in enumerate(("the move", "the first values")):
        times = [sample[index] for sample in samples]
        print(f"{name}: median {statistics.median(times):.0f} ms, most {max(times):.0f} ms")


if __name__ == "__main__":
    main()
