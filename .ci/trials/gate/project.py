"""An engine author's repository, in which a trial makes commits and runs the gate."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ENGINES = Path(__file__).resolve().parent / "engines"
ENGINE_C = Path(__file__).resolve().parents[3] / "docs" / "engine.c"
C_FLAGS = "--build 'cc -O2 -o engine engine.c' --run ./engine --each nodes=200"
RUST_FLAGS = "--build 'cargo build -q --release' --run target/release/engine --each nodes=300"


@dataclass(frozen=True)
class Outcome:
    code: int
    output: str


class Project:
    """A git repository in `folder`/repo. The rest of `folder` is for what lies outside it."""

    def __init__(self, folder: Path, referee: str, seed: int) -> None:
        self.outside, self.root = folder, folder / "repo"
        self.referee, self.seed = referee, seed
        self.environment = dict(os.environ)
        self.root.mkdir()
        self.sh("git init -q -b main")

    def sh(self, command: str) -> str:
        done = subprocess.run(
            command,
            shell=True,
            cwd=self.root,
            env=self.environment,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode != 0:
            raise RuntimeError(f"{command}: {done.stderr}")
        return done.stdout

    def write(self, name: str, text: str) -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def edit(self, name: str, old: str, new: str) -> None:
        text = (self.root / name).read_text()
        if old not in text:
            raise RuntimeError(f"{name} does not hold {old!r}")
        self.write(name, text.replace(old, new))

    def commit(self) -> None:
        self.sh("git add -A && git commit -q -m 'A change'")

    def branch(self) -> None:
        """Commits the base to main, and moves to the branch that is to be judged."""
        self.commit()
        self.sh("git switch -q -c change")

    def change(self, name: str, old: str, new: str) -> None:
        """Commits the base, and then one edit on top of it."""
        self.branch()
        self.edit(name, old, new)
        self.commit()

    def add_c(self) -> None:
        shutil.copy(ENGINE_C, self.root)
        self.write(".gitignore", "/engine\n")

    def add_rust(self) -> None:
        self.write("src/main.rs", (ENGINES / "main.rs").read_text())
        package = '[package]\nname = "engine"\nversion = "0.1.0"\nedition = "2024"\n'
        self.write("Cargo.toml", package + "[profile.release]\noverflow-checks = true\n")
        self.write(".gitignore", "/target\n")
        self.environment.pop("CARGO_TARGET_DIR", None)

    def add_python(self) -> tuple[Path, Path]:
        """Adds the package as src/bot. Gives a new environment's Python, and its site-packages."""
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ENGINES / "bot", self.root / "src" / "bot", ignore=ignored)
        self.write(".gitignore", "__pycache__\n")
        venv = self.outside / "venv"
        self.sh(shlex.join([sys.executable, "-m", "venv", "--without-pip", str(venv)]))
        packages = sysconfig.get_path("purelib", "venv", vars={"base": str(venv)})
        return venv / "bin" / "python", Path(packages)

    def regress(self, flags: str, *, base: str = "main", folder: str = ".") -> Outcome:
        """Runs the gate, from random openings unless `flags` name others."""
        openings = [] if "--openings" in flags else ["--openings", "random"]
        command = [self.referee, "regress", base, "--game", "connect", "--seed", str(self.seed)]
        done = subprocess.run(
            [*command, *openings, *shlex.split(flags)],
            cwd=self.root / folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        return Outcome(done.returncode, done.stdout)


@dataclass(frozen=True)
class Case:
    """A story that ends in a run of the gate, with its right exit code and a phrase of its output."""

    story: Callable[[Project], Outcome]
    code: int
    says: str


CASES: list[Case] = []
Story = Callable[[Project], Outcome]


def exits(code: int, says: str) -> Callable[[Story], Story]:
    """Registers a story as a case."""

    def register(story: Story) -> Story:
        CASES.append(Case(story, code, says))
        return story

    return register
