"""Commits that must not get through the gate."""

import shutil

from edits import (
    C_LOSES_A_SIGN,
    C_RENAMES,
    PYTHON_LOSES_A_SIGN,
    RUST_LOSES_A_SIGN,
    before_search,
    change_the_submodule,
    clone,
    move_weights_to_a_submodule,
    read_sign_from_lfs,
)
from project import C_FLAGS, RUST_FLAGS, Outcome, Project, exits

NOT_ITS_OWN = "does not run its own commit's code"
# The extra search is skipped under a time limit, so that only the CPU time can give it away.
SEARCHES_TWICE = (
    "engine.c",
    "    nodes = 0;",
    "    nodes = 0; if (!deadline) search(42, -WIN, WIN, &found); nodes = 0;",
)


def judge_c(project: Project, edit: tuple[str, str, str], flags: str = "") -> Outcome:
    project.add_c()
    project.change(*edit)
    return project.regress(f"{C_FLAGS} {flags}")


def judge_weaker_c(project: Project, flags: str, folder: str = ".") -> Outcome:
    """Judges a sign flip that has also been built in the working tree."""
    project.add_c()
    project.change(*C_LOSES_A_SIGN)
    project.sh("cc -O2 -o engine engine.c")
    return project.regress(f"{flags} --each nodes=200", folder=folder)


# Weaker play.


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


# What the match never asks.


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


# Forfeits.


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


# The wrong code runs.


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


# Builds that were not made in the same way.


@exits(1, "SLOWER")
def c_is_slower_and_the_base_was_cached_under_other_flags(project: Project) -> Outcome:
    flags = "--build 'cc $CFLAGS -o engine engine.c' --run ./engine --each nodes=300 --games 60"
    project.add_c()
    project.change(*C_RENAMES)
    project.environment["CFLAGS"] = "-O0"
    project.regress(flags)
    project.edit(*SEARCHES_TWICE)
    project.commit()
    project.environment["CFLAGS"] = "-O3"
    return project.regress(f"{flags} --max-slowdown 40")


@exits(1, "SLOWER")
def c_is_slower_and_the_compiler_was_replaced_since_the_base(project: Project) -> Outcome:
    compiler = project.outside / "compiler"
    flags = f"--build 'sh {compiler} engine.c' --run ./engine --each nodes=300 --games 60"
    project.add_c()
    project.change(*C_RENAMES)
    compiler.write_text('cc -O0 -o engine "$1"\n')
    project.regress(flags)
    project.edit(*SEARCHES_TWICE)
    project.commit()
    compiler.write_text('cc -O3 -o engine "$1"\n')
    return project.regress(f"{flags} --max-slowdown 40")


# Files that a clone lacks. Where the gate gives a command, the story runs it and tries again.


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


# The gate that was asked for.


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
