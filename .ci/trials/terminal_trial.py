#!/usr/bin/env python3
"""Plays every game to its end under tmux, once by mouse and once by keys.

Also checks that the board survives a resize, and that however it ends it restores the terminal.
"""

import argparse
import os
import random
import re
import signal
import time
from collections.abc import Callable
from pathlib import Path

from tmux_terminal import HEIGHT, PATIENCE_SECONDS, WIDTH, Terminal, running

GAMES = ["tictactoe", "connect", "othello", "quarto", "isolation"]
RESERVE_COLUMN = 38


def places(screen: str, pattern: str) -> list[tuple[int, int]]:
    lines = enumerate(screen.splitlines())
    return [(found.start(), y) for y, line in lines for found in re.finditer(pattern, line)]


def by_mouse(terminal: Terminal, screen: str, rng: random.Random) -> None:
    """Clicks a cell that is marked as legal or, in Quarto, the digit under an unused piece."""
    if "give a piece" in screen:
        digits = places(screen, r"(?<=[ >])[0-9a-f](?=[ <]|$)")
        choices = [(x, y) for x, y in digits if 0 < x - RESERVE_COLUMN < 24 and 10 < y < 22]
    else:
        choices = places(screen, "•")
    terminal.click(*rng.choice(choices))


def by_keys(terminal: Terminal, _screen: str, rng: random.Random) -> None:
    terminal.press(rng.choice(["Up", "Down", "Left", "Right"]), "Tab", "Enter")


def progress(screen: str) -> tuple[list[str], bool]:
    """The moves on show, and whether a piece is being given."""
    return re.findall(r"\d\. \S+ +\S*", screen), "give a piece" in screen


def next_turn(terminal: Terminal, last_screen: str) -> str:
    def is_ready(screen: str) -> bool:
        has_cursor = re.search(r">.<", screen) and "(You) to move" in screen
        has_changed = not last_screen or progress(screen) != progress(last_screen)
        return bool(has_cursor and has_changed) or "Game over" in screen

    terminal.wait(is_ready)
    # The frame may have been half drawn.
    time.sleep(0.03)
    return terminal.wait(is_ready)


def require_restored(terminal: Terminal, code: int) -> None:
    terminal.see(f"exit {code}, modes restored")
    flags = terminal.tmux("display", "-p", "#{alternate_on} #{mouse_any_flag} #{cursor_flag}")
    if flags.split() != ["0", "0", "1"]:
        raise AssertionError(f"alternate screen, mouse and cursor are left at {flags}")


def play(command: list[str], act: Callable[[Terminal, str, random.Random], None]) -> str:
    """Plays against the bundled engine, and gives the last screen."""
    rng = random.Random(1)
    with running(command) as terminal:
        screen = next_turn(terminal, "")
        while "Game over" not in screen:
            act(terminal, screen, rng)
            screen = next_turn(terminal, screen)
        if " wins, as " in screen:
            raise AssertionError(f"the game was forfeited:\n{screen}")
        terminal.click(*places(screen, "Quit")[0])
        require_restored(terminal, 0)
    return screen


def try_endings(command: list[str]) -> None:
    with running(command) as terminal:
        terminal.see("to move")
        for width, height, text in [(30, 8, "needs"), (150, 50, "Undo"), (WIDTH, HEIGHT, "Undo")]:
            terminal.tmux("resize-window", "-x", str(width), "-y", str(height))
            terminal.see(text)
        terminal.press("q")
        require_restored(terminal, 0)
    with running(command) as terminal:
        terminal.see("to move")
        terminal.press("C-c")
        require_restored(terminal, 130)
    with running(command) as terminal:
        terminal.see("to move")
        os.kill(terminal.pid(), signal.SIGTERM)
        require_restored(terminal, 130)
    with running(command) as terminal:
        terminal.see("to move")
        stat = Path(f"/proc/{terminal.pid()}/stat")
    deadline = time.monotonic() + PATIENCE_SECONDS
    while is_running(stat):
        if time.monotonic() > deadline:
            raise AssertionError("the board outlived its terminal")
        time.sleep(0.02)


def is_running(stat: Path) -> bool:
    try:
        return ") Z " not in stat.read_text()
    except OSError:
        return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("referee", help="path of plyline-referee")
    referee = parser.parse_args().referee
    for game in GAMES:
        for act in (by_mouse, by_keys):
            command = [referee, "play", "--game", game, "--seed", "1", "--each", "nodes=2000"]
            print(f"{game} {act.__name__}:\n{play(command, act)}")
    try_endings([referee, "play"])
    print("The board survived resizing, and ended cleanly on q, Ctrl-C, SIGTERM and a hangup.")


if __name__ == "__main__":
    main()
