"""A command in a real terminal: a tmux server of its own, which ends with the `with` block."""

import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

WIDTH, HEIGHT = 80, 24
PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Terminal:
    folder: Path

    def tmux(self, *words: str) -> str:
        command = ["tmux", "-u", "-f", "/dev/null", "-S", str(self.folder / "socket"), *words]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout

    def screen(self) -> str:
        return self.tmux("capture-pane", "-p")

    def wait(self, condition: Callable[[str], object]) -> str:
        """The first screen that meets `condition`."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition(screen := self.screen()):
            if time.monotonic() > deadline:
                raise TimeoutError(f"waited in vain at this screen:\n{screen}")
            time.sleep(0.02)
        return screen

    def see(self, text: str) -> str:
        return self.wait(lambda screen: text in screen)

    def press(self, *keys: str) -> None:
        self.tmux("send-keys", *keys)

    def click(self, column: int, line: int) -> None:
        """Presses and releases the left button, as a terminal reports it. Places count from 0."""
        self.press("-l", "".join(f"\x1b[<0;{column + 1};{line + 1}{end}" for end in "Mm"))

    def pid(self) -> int:
        """The command's process id."""
        return int((self.folder / "pid").read_text())


@contextmanager
def running(command: list[str]) -> Iterator[Terminal]:
    """After `command` the terminal shows its exit code, and whether it left the modes alone."""
    with tempfile.TemporaryDirectory() as folder:
        terminal = Terminal(Path(folder))
        inner = ["sh", "-c", 'echo $$ >"$0/pid"; exec "$@"', folder, *command]
        script = f"""trap : INT; modes=$(stty -g); {shlex.join(inner)}; code=$?
            [ "$modes" = "$(stty -g)" ] && echo "exit $code, modes restored"; read -r _"""
        size = ["-x", str(WIDTH), "-y", str(HEIGHT)]
        terminal.tmux("new-session", "-d", *size, "env", "-u", "NO_COLOR", "sh", "-c", script)
        try:
            yield terminal
        finally:
            terminal.tmux("kill-server")
