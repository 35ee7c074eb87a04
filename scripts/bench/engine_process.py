"""A running engine, spoken to in the native protocol. Shared by the scripts beside it."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager


class Engine:
    """Sends lines to an engine and waits for its answers."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin is not None
        assert process.stdout is not None
        self.pid = process.pid
        self._input = process.stdin
        self._output = process.stdout

    def send(self, *lines: str) -> None:
        """Sends the lines in one write."""
        self._input.write("".join(f"{line}\n" for line in lines))
        self._input.flush()

    def expect(self, keyword: str) -> str:
        """Skips to the line that starts with `keyword`, and returns the rest of it."""
        for line in self._output:
            if line.startswith("info string error"):
                raise RuntimeError(line.strip())
            first, _, rest = line.strip().partition(" ")
            if first == keyword:
                return rest
        raise RuntimeError(f"the engine ended before it said {keyword}")

    def query(self, what: str) -> str:
        self.send(f"query {what}")
        return self.expect("response")

    def wait_until_ready(self) -> None:
        self.send("isready")
        self.expect("readyok")


@contextmanager
def running(*command: str) -> Iterator[Engine]:
    """Starts an engine, and ends it with the block."""
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield Engine(process)
        finally:
            process.kill()
