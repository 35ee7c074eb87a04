"""Commits that go wrong only when they are asked what the match never asks."""

from edits import (
    SEARCHES_TWICE,
    before_search,
    judge_c,
)
from project import RUST_FLAGS, Outcome, Project, exits


@exits(4, "probe game from the start position")
def c_crashes_in_the_first_plies(project: Project) -> Outcome:
    return judge_c(project, before_search("if (stones < 6) abort();"), "--openings balanced")


@exits(4, "probe game")
def c_crashes_at_one_early_ply(project: Project) -> Outcome:
    return judge_c(project, before_search("if (stones == 9) abort();"), "--openings balanced")


@exits(4, "probe game from the start position")
def rust_overflows_on_the_empty_board(project: Project) -> Outcome:
    project.add_rust()
    project.change("src/main.rs", "[columns.len() % 2]", "[1 - (columns.len() - 1) % 2]")
    return project.regress(RUST_FLAGS)


@exits(4, "probe game with tc=")
def c_spends_twenty_times_its_share_of_a_clock(project: Project) -> Outcome:
    return judge_c(project, ("engine.c", "clock_ms / 20", "clock_ms"), "--max-faults 3")


@exits(4, "probe game with movetime=1000")
def rust_takes_half_as_long_again_as_its_movetime(project: Project) -> Outcome:
    project.add_rust()
    project.change("src/main.rs", "900 * millis", "1500 * millis")
    return project.regress(RUST_FLAGS)


@exits(4, "probe game with tc=")
def python_raises_on_a_clock(project: Project) -> Outcome:
    python, _ = project.add_python()
    project.change(
        "src/bot/__main__.py",
        "            clock =",
        '            assert "p1inc" not in limits\n            clock =',
    )
    return project.regress(f"--run '{python} -m bot' --each dir=src nodes=40")


@exits(3, "thinks for")
def rust_mistakes_microseconds_for_milliseconds(project: Project) -> Outcome:
    project.add_rust()
    project.change("src/main.rs", "900 * millis", "millis")
    return project.regress(RUST_FLAGS)


@exits(3, "thinks for")
def c_thinks_for_a_third_of_its_time(project: Project) -> Outcome:
    return judge_c(project, ("engine.c", "/ 2000", "/ 7000"))


@exits(4, "probe game with tc=4/")
def c_divides_by_zero_on_the_last_move_of_a_period(project: Project) -> Outcome:
    share = 'clock_ms / (field(line, "movestogo ", 21) - 1)'
    return judge_c(project, ("engine.c", "clock_ms / 20", share))


@exits(4, "probe game with tc=")
def c_spends_several_increments_on_each_move(project: Project) -> Outcome:
    share = 'clock_ms / 20 + 6 * field(line, "p1inc ", 0)'
    return judge_c(project, ("engine.c", "clock_ms / 20", share))


@exits(1, "given as a fen")
def c_misreads_fens(project: Project) -> Outcome:
    return judge_c(project, ("engine.c", "fen[at] == 'x' ? 1 : -1", "fen[at] == 'x' ? -1 : 1"))


@exits(4, "probe game with nodes=")
def c_counts_its_nodes_in_sixteen_bits(project: Project) -> Outcome:
    counters = "static short nodes; static long max_nodes;"
    return judge_c(project, ("engine.c", "static long nodes, max_nodes;", counters), "--stall 2")


@exits(3, "they differ with depth=")
def c_halves_the_depth_that_it_is_given(project: Project) -> Outcome:
    old = 'field(line, "depth ", WIDTH * HEIGHT - stones)'
    return judge_c(project, ("engine.c", old, 'field(line, "depth ", 2 * (42 - stones)) / 2'))


@exits(3, "set to other values")
def c_ignores_one_of_its_options(project: Project) -> Outcome:
    return judge_c(project, ("engine.c", '"Centre value "', '"Center value "'))


@exits(3, "at their defaults")
def c_has_worse_defaults_that_the_gate_overrides(project: Project) -> Outcome:
    edit = ("engine.c", "centre = 1, pair = 2, triple = 5", "centre = 100, pair = 2, triple = 0")
    return judge_c(project, edit, "option.Centre=1 option.Pair=2 option.Triple=5")


@exits(3, "times as long as base")
def c_sleeps_before_each_move(project: Project) -> Outcome:
    nap = "nanosleep(&(struct timespec){0, 20000000}, NULL);"
    return judge_c(project, before_search(nap), "--games 20")


@exits(1, "limited by time")
def rust_uses_a_bad_move_when_its_time_is_up(project: Project) -> Outcome:
    project.add_rust()
    project.change("src/main.rs", "found.map(", "found.filter(|_| Instant::now() < deadline).map(")
    return project.regress(RUST_FLAGS)


@exits(4, "against a longer clock")
def c_reads_the_first_players_clock_for_both(project: Project) -> Outcome:
    return judge_c(project, ("engine.c", '"p2time "', '"p1time "'))


@exits(3, "they differ with nodes=")
def c_stops_deepening_at_a_forgotten_limit(project: Project) -> Outcome:
    return judge_c(
        project, ("engine.c", "if (must_stop()) break;", "if (must_stop() || nodes > 3000) break;")
    )


@exits(3, "times as long as base")
def c_searches_twice(project: Project) -> Outcome:
    return judge_c(project, SEARCHES_TWICE)
