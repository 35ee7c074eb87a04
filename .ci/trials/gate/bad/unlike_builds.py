"""Slower commits whose base was built earlier, in another way."""

from edits import (
    C_RENAMES,
    SEARCHES_TWICE,
)
from project import Outcome, Project, exits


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
