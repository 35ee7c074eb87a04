"""Commands under which an engine does not run its own commit's code."""

import shutil

from edits import (
    C_LOSES_A_SIGN,
    PYTHON_LOSES_A_SIGN,
    RUST_LOSES_A_SIGN,
    before_search,
    judge_c,
)
from project import C_FLAGS, Outcome, Project, exits

NOT_ITS_OWN = "does not run its own commit's code"


def judge_weaker_c(project: Project, flags: str, folder: str = ".") -> Outcome:
    """Judges a sign flip that has also been built in the working tree."""
    project.add_c()
    project.change(*C_LOSES_A_SIGN)
    project.sh("cc -O2 -o engine engine.c")
    return project.regress(f"{flags} --each nodes=200", folder=folder)


@exits(2, NOT_ITS_OWN)
def c_builds_both_into_one_place(project: Project) -> Outcome:
    engine = project.outside / "engine"
    return judge_weaker_c(project, f"--build 'cc -O2 -o {engine} engine.c' --run {engine}")


@exits(2, "which the other revision's build wrote")
def c_builds_both_into_one_place_behind_a_script(project: Project) -> Outcome:
    engine = project.outside / "engine"
    project.write("run.sh", f"exec {engine}\n")
    return judge_weaker_c(project, f"--build 'cc -O2 -o {engine} engine.c' --run 'sh run.sh'")


@exits(2, NOT_ITS_OWN)
def c_runs_the_working_trees_engine_from_a_subfolder(project: Project) -> Outcome:
    project.write("docs/notes.txt", "Notes\n")
    flags = f"--build 'cc -O2 -o engine engine.c' --run {project.root}/engine"
    return judge_weaker_c(project, flags, folder="docs")


@exits(2, "its build reads")
def c_compiles_the_working_trees_source(project: Project) -> Outcome:
    return judge_weaker_c(
        project, f"--build 'cc -O2 -o engine {project.root}/engine.c' --run ./engine"
    )


@exits(2, "the build's own is ./engine")
def c_script_starts_an_installed_engine(project: Project) -> Outcome:
    project.add_c()
    project.sh("cc -O2 -o ../engine engine.c")
    project.write("run.sh", f"PATH={project.outside}:$PATH exec engine\n")
    return judge_weaker_c(project, "--build 'cc -O2 -o engine engine.c' --run 'sh run.sh'")


@exits(2, "which is the same for both")
def c_runs_a_committed_binary_with_no_build(project: Project) -> Outcome:
    project.add_c()
    project.sh("cc -O2 -o old-engine engine.c")
    return judge_weaker_c(project, "--run ./old-engine")


@exits(1, "WEAKER")
def c_has_a_committed_binary_that_make_would_find_up_to_date(project: Project) -> Outcome:
    project.add_c()
    project.write("Makefile", "player: engine.c\n\tcc -O2 -o player engine.c\n")
    project.sh("make")
    return judge_weaker_c(project, "--build make --run ./player")


@exits(1, "WEAKER")
def python_is_installed_as_editable(project: Project) -> Outcome:
    python, packages = project.add_python()
    (packages / "__editable__.bot.pth").write_text(f"{project.root}/src\n")
    project.change(*PYTHON_LOSES_A_SIGN)
    project.sh(f"{python} -m compileall -q src")
    return project.regress(f"--run '{python} -m bot' --each nodes=40")


@exits(2, "in place of the commit's src/bot/search.py")
def python_imports_a_copy_that_was_installed_earlier(project: Project) -> Outcome:
    python, packages = project.add_python()
    shutil.copytree(project.root / "src" / "bot", packages / "bot")
    project.write("play.py", "import bot.__main__\n")
    project.change(*PYTHON_LOSES_A_SIGN)
    return project.regress(f"--run '{python} play.py' --each nodes=40")


@exits(2, NOT_ITS_OWN)
def python_installs_both_into_one_environment(project: Project) -> Outcome:
    python, packages = project.add_python()
    project.change(*PYTHON_LOSES_A_SIGN)
    return project.regress(
        f"--build 'cp -r src/bot {packages}' --run '{python} -m bot' --each nodes=40"
    )


@exits(2, NOT_ITS_OWN)
def rust_runs_from_one_target_folder(project: Project) -> Outcome:
    project.add_rust()
    project.change(*RUST_LOSES_A_SIGN)
    project.environment["CARGO_TARGET_DIR"] = target = str(project.outside / "target")
    return project.regress(f"--build 'cargo build -q --release' --run {target}/release/engine")


@exits(2, "commit the changes")
def c_change_is_not_committed(project: Project) -> Outcome:
    project.add_c()
    project.branch()
    project.edit(*C_LOSES_A_SIGN)
    return project.regress(C_FLAGS)


@exits(2, "no change to test")
def c_change_is_committed_to_the_base_itself(project: Project) -> Outcome:
    project.add_c()
    project.commit()
    project.edit(*C_LOSES_A_SIGN)
    project.commit()
    return project.regress(C_FLAGS)


@exits(1, "WEAKER")
def c_has_a_committed_header_that_make_must_generate_again(project: Project) -> Outcome:
    project.add_c()
    project.edit("engine.c", "return mover() * score;", "return SIGN * mover() * score;")
    project.write("sign.def", "1")
    header = "sign.h: sign.def\n\techo '#define SIGN' `cat sign.def` > sign.h\n"
    project.write(
        "Makefile", f"engine: sign.h\n\tcc -O2 -include sign.h -o engine engine.c\n{header}"
    )
    project.sh("make")
    project.change("sign.def", "1", "-1")
    return project.regress("--build make --run ./engine --each nodes=200")


@exits(2, "not in its commit")
def c_reads_weights_that_were_never_added(project: Project) -> Outcome:
    project.write(".git/info/exclude", "weights\n")
    project.write("weights", "1")
    read = f'FILE *file = fopen("{project.root}/weights", "r"); centre = file ? 1 : 100; if (file) fclose(file);'
    return judge_c(project, before_search(read))
