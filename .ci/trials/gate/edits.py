"""Edits that several stories make: a file, its old text and the new."""

import hashlib
from pathlib import Path

from project import C_FLAGS, Outcome, Project

GO = "    int best = 0, found = 0;\n"

C_LOSES_A_SIGN = ("engine.c", "return mover() * score;", "return score;")
C_RENAMES = ("engine.c", "stones", "discs")
PYTHON_LOSES_A_SIGN = (
    "src/bot/search.py",
    "worth(mover) - worth(other)",
    "worth(other) - worth(mover)",
)
PYTHON_RENAMES = ("src/bot/search.py", "worth", "merit")
RUST_LOSES_A_SIGN = ("src/main.rs", "worth(mover) - worth(other)", "worth(other) - worth(mover)")
RUST_RENAMES = ("src/main.rs", "worth", "merit")
# The extra search is skipped under a time limit, so that only the CPU time can give it away.
SEARCHES_TWICE = (
    "engine.c",
    "    nodes = 0;",
    "    nodes = 0; if (!deadline) search(42, -WIN, WIN, &found); nodes = 0;",
)


def before_search(code: str) -> tuple[str, str, str]:
    """Has engine.c run `code` when it is asked for a move."""
    return "engine.c", GO, f"{GO}    {code}\n"


def judge_c(project: Project, edit: tuple[str, str, str], flags: str = "") -> Outcome:
    """Commits engine.c, then `edit`, and runs the gate on the pair."""
    project.add_c()
    project.change(*edit)
    return project.regress(f"{C_FLAGS} {flags}")


def move_weights_to_a_submodule(project: Project) -> None:
    """Has engine.c take the sign of its evaluation from weights/sign.h, in a submodule."""
    project.add_c()
    project.edit("engine.c", "return mover() * score;", "return SIGN * mover() * score;")
    fallback = '#if __has_include("weights/sign.h")\n#include "weights/sign.h"\n#else\n#define SIGN 1\n#endif\n'
    project.edit("engine.c", "#include <time.h>\n", f"#include <time.h>\n{fallback}")
    project.sh(
        "git init -q -b main ../weights && cd ../weights && echo '#define SIGN 1' > sign.h"
        " && git add . && git commit -q -m Weights"
    )
    project.sh(f"git submodule add -q file://{project.outside}/weights weights")


def change_the_submodule(project: Project, sign: str) -> None:
    project.branch()
    project.sh(f"cd ../weights && echo '#define SIGN {sign}' > sign.h && git commit -q -am Sign")
    project.sh("git -C weights pull -q")
    project.commit()


def clone(project: Project, flags: str) -> None:
    """Moves the project to a clone of its branch, which also has main."""
    project.sh("git config uploadpack.allowFilter true")
    project.sh(f"git clone -q {flags} file://{project.root} ../clone")
    project.root = project.outside / "clone"
    project.sh("git branch main origin/main")


def store_in_lfs(project: Project, name: str, text: str) -> Path:
    """Writes what `git add` makes of a file in Git LFS: a pointer, and the object that it names."""
    digest = hashlib.sha256(text.encode()).hexdigest()
    project.write(".gitattributes", f"{name} filter=lfs -text\n")
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {len(text)}\n"
    project.write(name, pointer)
    stored = f".git/lfs/objects/{digest[:2]}/{digest[2:4]}/{digest}"
    project.write(stored, text)
    return project.root / stored


def read_sign_from_lfs(project: Project, sign: int) -> Path:
    """Commits an engine that reads the sign of its evaluation from a file in LFS, and then `sign`."""
    project.add_c()
    project.edit("engine.c", "static int centre", "static int sign = 1, centre")
    project.edit("engine.c", "return mover() * score;", "return sign * mover() * score;")
    read = '    if (fscanf(fopen("sign.bin", "r"), "%d", &sign) != 1) sign = 1;\n'
    project.edit("engine.c", "    char line[4096];\n", f"    char line[4096];\n{read}")
    store_in_lfs(project, "sign.bin", "1")
    project.branch()
    stored = store_in_lfs(project, "sign.bin", f"{sign}\n")
    project.commit()
    return stored
