"""Commits whose score would come from forfeits."""

from edits import (
    C_LOSES_A_SIGN,
    before_search,
)
from project import C_FLAGS, Outcome, Project, exits


@exits(3, "base cannot be measured against")
def base_always_crashes_and_new_plays_at_random(project: Project) -> Outcome:
    project.add_c()
    project.edit(*before_search("abort();"))
    at_random = 'do best = rand() % 7; while (heights[best] == HEIGHT); printf("bestmove %d\\n", best + 1); return;'
    project.change("engine.c", "abort();", at_random)
    return project.regress(C_FLAGS)


@exits(3, "base cannot be measured against")
def base_crashes_late_in_each_game_and_new_is_weaker(project: Project) -> Outcome:
    project.add_c()
    project.edit(*before_search("if (stones > 9) abort();"))
    project.branch()
    project.edit("engine.c", "if (stones > 9) abort();", "")
    project.edit(*C_LOSES_A_SIGN)
    project.commit()
    return project.regress(C_FLAGS)


@exits(4, "does not obey nodes=200")
def both_ignore_nodes_and_stall(project: Project) -> Outcome:
    project.add_c()
    project.edit("engine.c", 'field(line, "nodes ", LONG_MAX)', "LONG_MAX")
    project.change(*C_LOSES_A_SIGN)
    return project.regress(f"{C_FLAGS} --stall 2")
