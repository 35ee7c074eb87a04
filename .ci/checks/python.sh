#!/usr/bin/env bash
# Builds the wheel, installs it, and tests the module, its stubs, its programs and the examples.
set -euo pipefail

wheels=$(mktemp -d)
trap 'rm -rf "$wheels"' EXIT
pip install --quiet maturin pytest open-spiel numpy gymnasium pettingzoo
# In the profile of the tests, whose dependencies are built already, but quicker to compile.
CARGO_PROFILE_DEV_OPT_LEVEL=0 maturin build --profile dev --out "$wheels"
pip install --quiet --force-reinstall "$wheels"/*.whl
python -m mypy.stubtest plyline
# NumPy's threads would only slow the tests' small matrices down.
OMP_NUM_THREADS=1 pytest --quiet python/tests
python python/examples/open_spiel_bot.py
