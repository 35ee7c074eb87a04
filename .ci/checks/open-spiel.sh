#!/usr/bin/env bash
# OpenSpiel checks our rules move by move, and its GTP controller plays whole games with the engine.
set -euo pipefail

pip install --quiet open-spiel
python .ci/trials/open_spiel_rules.py target/release/plyline
python .ci/trials/open_spiel_gtp.py target/release/plyline
