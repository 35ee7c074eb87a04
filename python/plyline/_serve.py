"""Turns a function into an engine."""

import contextlib
import os
import signal
import sys
from collections.abc import Callable

from plyline import _native
from plyline._programs import restore_interrupt

STDOUT, STDERR = 1, 2


def serve(
    choose: Callable[[_native.Board, _native.Limits], str],
    name: str = "bot",
    *,
    author: str = "unknown",
    game: str | None = None,
) -> None:
    """Speaks the protocol on standard input and output, until the runner says quit.

    `choose(board, limits)` returns a move, and may change the board as it likes. What it prints
    goes to standard error. An exception that it raises, or a move that is not legal, ends the
    session and is raised here. `game` is for runners that name none.
    """
    stdout, interrupt = os.dup(STDOUT), signal.getsignal(signal.SIGINT)

    def on_start() -> None:
        os.dup2(STDERR, STDOUT)
        # Only the main thread may set a handler.
        with contextlib.suppress(ValueError):
            restore_interrupt()

    try:
        with contextlib.redirect_stdout(sys.stderr):
            _native.serve(choose, name, author, game, on_start)
    finally:
        sys.stdout.flush()
        os.dup2(stdout, STDOUT)
        os.close(stdout)
        with contextlib.suppress(ValueError, TypeError):
            signal.signal(signal.SIGINT, interrupt)
