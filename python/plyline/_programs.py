"""The scripts `plyline` and `plyline-referee`."""

import signal
import sys

from plyline import _native


def restore_interrupt() -> None:
    """Lets Ctrl-C end the process. Python's own handler waits for Python code to run."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


def engine() -> int:
    restore_interrupt()
    return _native.run_engine(sys.argv)


def referee() -> int:
    restore_interrupt()
    return _native.run_referee(sys.argv)
