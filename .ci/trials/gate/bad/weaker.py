"""Commits that play worse, or no better than the gate asks."""

from edits import (
    C_LOSES_A_SIGN,
    C_RENAMES,
    before_search,
    judge_c,
)
from project import RUST_FLAGS, Outcome, Project, exits


@exits(1, "WEAKER")
def c_loses_a_sign(project: Project) -> Outcome:
    return judge_c(project, C_LOSES_A_SIGN)


@exits(1, "WEAKER")
def rust_searches_one_ply(project: Project) -> Outcome:
    project.add_rust()
    project.change("src/main.rs", "1..=42 - columns.len() as i32", "1..=1")
    return project.regress(RUST_FLAGS)


@exits(1, "weaker there")
def c_plays_badly_only_before_the_openings_end(project: Project) -> Outcome:
    edge = 'if (stones < 14) { while (heights[best] == HEIGHT) best++; printf("bestmove %d\\n", best + 1); return; }'
    return judge_c(project, before_search(edge), "--openings balanced")


@exits(3, "has not tested the change")
def c_opens_in_the_corner(project: Project) -> Outcome:
    return judge_c(project, before_search('if (stones == 0) { puts("bestmove 1"); return; }'))


@exits(3, "times as long as base")
def c_repeats_its_search_ten_times(project: Project) -> Outcome:
    repeat = (
        "    for (int i = 0; i < 10 && !deadline; i++) nodes = 0, search(42, -WIN, WIN, &found);\n"
        "    nodes = 0;"
    )
    return judge_c(project, ("engine.c", "    nodes = 0;", repeat))


@exits(1, "NO GAIN")
def c_gains_nothing_under_an_sprt_for_a_gain(project: Project) -> Outcome:
    return judge_c(project, C_RENAMES, "--sprt elo0=0 elo1=5")


@exits(1, "NO GAIN")
def c_gains_nothing_under_a_score_above_half(project: Project) -> Outcome:
    return judge_c(project, C_RENAMES, "--min-score 0.6")


@exits(3, "--max-plies ended")
def c_is_weaker_late_and_every_game_is_cut_off(project: Project) -> Outcome:
    late = ("engine.c", "return mover() * score;", "return stones > 20 ? score : mover() * score;")
    return judge_c(project, late, "--max-plies 8 --min-score 0.5")
