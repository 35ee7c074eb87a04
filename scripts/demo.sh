#!/usr/bin/env bash
# Builds plyline, and referees a short match in each game: its strongest agent against Monte Carlo tree search.
# With BINARIES, a folder that holds the two programs, it builds nothing.
set -euo pipefail
cd "$(dirname "$0")/.."

[[ -n ${BINARIES:-} ]] || cargo build --release
PATH=${BINARIES:-${CARGO_TARGET_DIR:-target}/release}:$PATH

for game in othello connect isolation quarto tictactoe; do
    printf '\n== %s ==\n' "$game"
    plyline-referee match --game "$game" --games 6 --seed 1 --margin 5000 --each movetime=20 \
        --engine plyline name=best --engine 'plyline --agent mcts' name=mcts
done
