"""Commits that must get through the gate."""

from edits import (
    C_LOSES_A_SIGN,
    C_RENAMES,
    PYTHON_LOSES_A_SIGN,
    PYTHON_RENAMES,
    RUST_RENAMES,
    before_search,
    change_the_submodule,
    move_weights_to_a_submodule,
    read_sign_from_lfs,
)
from project import C_FLAGS, RUST_FLAGS, Outcome, Project, exits

NO_CHANGE = "pass, no change"
PASS = "against main: pass"


@exits(0, NO_CHANGE)
def c_renames_a_variable(project: Project) -> Outcome:
    project.add_c()
    project.change(*C_RENAMES)
    return project.regress(f"{C_FLAGS} --openings balanced --max-slowdown 40")


@exits(0, PASS)
def c_mends_its_evaluation(project: Project) -> Outcome:
    name, right, wrong = C_LOSES_A_SIGN
    project.add_c()
    project.edit(name, right, f"{wrong} /* wrong */")
    project.change(name, f"{wrong} /* wrong */", right)
    return project.regress(C_FLAGS)


@exits(0, NO_CHANGE)
def c_mends_crashes_in_the_first_plies_and_in_some_endings(project: Project) -> Outcome:
    crash = "if (stones < 2 || stones == 39) abort();"
    project.add_c()
    project.edit(*before_search(crash))
    project.change("engine.c", crash, "")
    return project.regress(C_FLAGS)


@exits(0, NO_CHANGE)
def c_prints_more_in_a_very_short_search(project: Project) -> Outcome:
    project.add_c()
    project.change(*before_search('puts("info string thinking"); fflush(stdout);'))
    return project.regress("--build 'cc -O2 -o engine engine.c' --run ./engine --each nodes=10")


@exits(0, NO_CHANGE)
def c_spends_more_of_its_clock(project: Project) -> Outcome:
    project.add_c()
    project.change("engine.c", "clock_ms / 20", "clock_ms / 12")
    return project.regress(C_FLAGS)


@exits(0, NO_CHANGE)
def rust_keeps_a_few_milliseconds_in_reserve(project: Project) -> Outcome:
    project.add_rust()
    project.change("src/main.rs", "900 * millis", "900 * millis.saturating_sub(10)")
    return project.regress(RUST_FLAGS)


@exits(0, "base cannot play")
def c_knows_no_limit_but_nodes(project: Project) -> Outcome:
    project.add_c()
    project.edit("engine.c", "deadline = ms < 0 ? 0", "deadline = 1 ? 0")
    project.change(*C_RENAMES)
    return project.regress(C_FLAGS)


@exits(0, NO_CHANGE)
def c_opens_at_random_without_a_seed(project: Project) -> Outcome:
    project.add_c()
    project.edit("engine.c", "#include <time.h>\n", "#include <time.h>\n#include <unistd.h>\n")
    project.edit(
        *before_search(
            'if (stones < 2) { printf("bestmove %d\\n", 1 + (getpid() + rand()) % 7); return; }'
        )
    )
    project.change(*C_RENAMES)
    return project.regress(C_FLAGS)


@exits(0, NO_CHANGE)
def c_has_a_committed_binary_and_changes_its_readme(project: Project) -> Outcome:
    project.add_c()
    project.sh("cc -O2 -o player engine.c")
    project.write("README.md", "An engine\n")
    project.change("README.md", "An", "My")
    return project.regress("--run ./player --each nodes=200")


@exits(0, NO_CHANGE)
def submodule_is_respelled(project: Project) -> Outcome:
    move_weights_to_a_submodule(project)
    change_the_submodule(project, "(+1)")
    return project.regress(C_FLAGS)


@exits(0, NO_CHANGE)
def weights_in_lfs_are_saved_again(project: Project) -> Outcome:
    read_sign_from_lfs(project, 1)
    return project.regress(C_FLAGS)


@exits(0, NO_CHANGE)
def python_is_installed_as_editable_and_renames_a_function(project: Project) -> Outcome:
    python, packages = project.add_python()
    (packages / "__editable__.bot.pth").write_text(f"{project.root}/src\n")
    project.change(*PYTHON_RENAMES)
    return project.regress(f"--run '{python} -m bot' --each nodes=20")


@exits(0, PASS)
def python_mends_its_evaluation_and_a_tool(project: Project) -> Outcome:
    name, right, wrong = PYTHON_LOSES_A_SIGN
    python, _ = project.add_python()
    project.edit(name, right, wrong)
    project.branch()
    project.edit(name, wrong, right)
    project.write("tools/random.py", "print('a namesake of a module that engines import')\n")
    project.commit()
    return project.regress(
        f"--run '{python} -m bot' --each dir=src nodes=20 --sprt elo0=-40 elo1=0"
    )


@exits(0, NO_CHANGE)
def rust_renames_a_function(project: Project) -> Outcome:
    project.add_rust()
    project.change(*RUST_RENAMES)
    return project.regress(RUST_FLAGS)


@exits(0, NO_CHANGE)
def rust_shares_a_target_folder_and_copies_its_engine_out(project: Project) -> Outcome:
    project.add_rust()
    project.change(*RUST_RENAMES)
    project.environment["CARGO_TARGET_DIR"] = str(project.outside / "target")
    build = "cargo build -q --release && cp $CARGO_TARGET_DIR/release/engine ."
    return project.regress(f"--build '{build}' --run ./engine --each nodes=300")
