#!/usr/bin/env python3
"""Writes the screen of `plyline-referee play`, as tmux shows it, as an SVG picture.

Needs tmux and `pip install pyte`. The README's picture is:

    .ci/trials/picture.py target/release/plyline-referee docs/board.svg
"""

import argparse
import importlib
import itertools
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from tmux_terminal import HEIGHT, WIDTH, running

pyte = importlib.import_module("pyte")

CELL_WIDTH, CELL_HEIGHT, BORDER = 9, 18, 12
INK, PAPER = "d8dee9", "1b1f27"
POSITION = (
    "f5 d6 c3 d3 c4 f4 f6 f3 e6 e7 c6 g5 e3 d7 g4 e2 d2 c7 g3 h3 "
    "h4 h5 c8 c5 b6 a6 f8 b4 b5 h2 f7 f2 e1 b3 a3 f1 g6 d1 d8 a4"
)
# The directions in which each grid character reaches from its middle: left, right, up, down.
GRID = {"─": "lr", "│": "ud", "┌": "rd", "┬": "lrd", "┐": "ld", "├": "rud", "┼": "lrud"}
GRID |= {"┤": "lud", "└": "ru", "┴": "lru", "┘": "lu"}
REACH = {"l": f"h-{CELL_WIDTH / 2}", "r": f"h{CELL_WIDTH / 2}"}
REACH |= {"u": f"v-{CELL_HEIGHT / 2}", "d": f"v{CELL_HEIGHT / 2}"}


def colours(cell: Any) -> tuple[str, str]:
    """A cell's ink and paper."""
    ink = INK if cell.fg == "default" else cell.fg
    paper = PAPER if cell.bg == "default" else cell.bg
    return (paper, ink) if cell.reverse else (ink, paper)


def draw_line(cells: list[Any], top: int) -> Iterator[str]:
    """Places every character by itself, and draws the grid, so that the font does not matter."""
    runs = itertools.groupby(enumerate(cells), lambda it: (*colours(it[1]), it[1].bold))
    for (ink, paper, is_bold), group in runs:
        run = [(BORDER + (column + 0.5) * CELL_WIDTH, cell.data) for column, cell in group]
        if paper != PAPER:
            size = f'width="{len(run) * CELL_WIDTH}" height="{CELL_HEIGHT}"'
            yield f'<rect x="{run[0][0] - CELL_WIDTH / 2}" y="{top}" {size} fill="#{paper}"/>'
        middle = top + CELL_HEIGHT / 2
        if path := [f"M{x} {middle}{REACH[way]}" for x, it in run for way in GRID.get(it, "")]:
            yield f'<path d="{"".join(path)}" stroke="#{ink}"/>'
        if letters := [(x, it) for x, it in run if it != " " and it not in GRID]:
            xs = " ".join(str(x) for x, _ in letters)
            style = f'fill="#{ink}"' + (' font-weight="bold"' if is_bold else "")
            text = escape("".join(it for _, it in letters))
            yield f'<text x="{xs}" y="{top + 14}" {style}>{text}</text>'


def svg(captured: str) -> str:
    screen = pyte.Screen(WIDTH, HEIGHT)
    pyte.Stream(screen).feed(captured.rstrip("\n").replace("\n", "\r\n"))
    width, height = WIDTH * CELL_WIDTH + 2 * BORDER, HEIGHT * CELL_HEIGHT + 2 * BORDER
    root = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" shape-rendering="crispEdges"'
        ' font-family="Menlo,Consolas,DejaVu Sans Mono,monospace" font-size="15"'
        ' text-anchor="middle">'
    )
    parts = [root, f'<rect width="{width}" height="{height}" fill="#{PAPER}"/>']
    for y in range(HEIGHT):
        parts += draw_line([screen.buffer[y][x] for x in range(WIDTH)], BORDER + y * CELL_HEIGHT)
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("referee", help="path of plyline-referee")
    parser.add_argument("out", type=Path)
    parser.add_argument("--game", default="othello")
    parser.add_argument("--position", default=POSITION, help="the engine moves next, as x")
    arguments = parser.parse_args()
    flags = ["--game", arguments.game, "--position", arguments.position, "--side", "o"]
    with running([arguments.referee, "play", *flags, "--clock", "60+1"]) as terminal:
        terminal.see("(You) to move")
        terminal.press("Tab")
        terminal.see(">•<")
        arguments.out.write_text(svg(terminal.tmux("capture-pane", "-p", "-e", "-N")), "utf-8")


if __name__ == "__main__":
    main()
