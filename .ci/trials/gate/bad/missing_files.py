"""Clones that lack files. Where the gate gives a command, the story runs it and tries again."""

from edits import (
    C_LOSES_A_SIGN,
    change_the_submodule,
    clone,
    move_weights_to_a_submodule,
    read_sign_from_lfs,
)
from project import C_FLAGS, Outcome, Project, exits


def follow_advice(project: Project, refusal: Outcome) -> Outcome:
    if refusal.code != 2 or "run `" not in refusal.output:
        return Outcome(0, f"no advice was given:\n{refusal.output}")
    project.sh(refusal.output.split("run `")[1].split("`")[0])
    return project.regress(C_FLAGS)


@exits(1, "WEAKER")
def submodule_is_not_checked_out(project: Project) -> Outcome:
    move_weights_to_a_submodule(project)
    change_the_submodule(project, "-1")
    clone(project, "")
    return follow_advice(project, project.regress(C_FLAGS))


@exits(1, "WEAKER")
def submodule_is_shallow_and_was_moved(project: Project) -> Outcome:
    move_weights_to_a_submodule(project)
    change_the_submodule(project, "-1")
    clone(project, "--recurse-submodules --shallow-submodules")
    return follow_advice(project, project.regress(C_FLAGS))


@exits(1, "WEAKER")
def clone_is_partial(project: Project) -> Outcome:
    project.add_c()
    project.change(*C_LOSES_A_SIGN)
    clone(project, "--filter=blob:none")
    return follow_advice(project, project.regress(C_FLAGS))


@exits(1, "WEAKER")
def weights_in_lfs_are_worse(project: Project) -> Outcome:
    read_sign_from_lfs(project, -1)
    return project.regress(C_FLAGS)


@exits(2, "git lfs fetch origin")
def weights_in_lfs_were_never_downloaded(project: Project) -> Outcome:
    read_sign_from_lfs(project, -2).unlink()
    return project.regress(C_FLAGS)
