#!/usr/bin/env bash
# OpenSpiel checks our rules move by move, and its GTP controller plays whole games with the engine.
set -euo pipefail

pip install --quiet open-spiel
engine=${BINARIES:-target/release}/plyline
python .ci/trials/open_spiel_rules.py "$engine"
python .ci/trials/open_spiel_gtp.py "$engine"
