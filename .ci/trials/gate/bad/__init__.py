"""Commits that must not get through the gate."""

from . import forfeits, missing_files, unasked, unlike_builds, weaker, wrong_code

__all__ = ["forfeits", "missing_files", "unasked", "unlike_builds", "weaker", "wrong_code"]
