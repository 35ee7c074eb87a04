#!/usr/bin/env bash
# Plays refereed matches against GRhino over GTP, Fairy-Stockfish over UCI, and a strict engine of
# plain UGI. A fault fails it.
set -euo pipefail

.ci/apt-install grhino fairy-stockfish
pip install --quiet open-spiel
PATH=${BINARIES:-$PWD/target/release}:$PATH:/usr/games
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The margin is wide so that a busy machine cannot cause a timeout.
play() {
    plyline-referee match --seed 1 --margin 60000 --engine plyline nodes=20000 "$@"
}

rhino=(--engine 'gtp-rhino -l 1 -b 0' proto=gtp)
play --game othello --games 20 "${rhino[@]}" --log "$work/rhino.log" --min-score 0.5
# Some game must have had a pass, which GRhino refuses to be told.
grep -q ' pass' "$work/rhino.log"
play --game othello --games 2 "${rhino[@]}" tc=60+1

fairy=(--engine fairy-stockfish proto=uci option.VariantPath=docs/fairy-variants.ini)
play --game connect --games 20 "${fairy[@]}" nodes=2000
plyline-referee openings --game connect --count 3 --seed 1 --out "$work/fens"
play --game connect --games 6 --openings "$work/fens" "${fairy[@]}" tc=1+0.01
# Perfect play loses no pair from any opening.
play --game tictactoe --games 20 "${fairy[@]}" depth=9 --min-score 0.5

status=0
play --game connect --engine fairy-stockfish proto=uci 2>"$work/refusal" || status=$?
((status == 2))
grep 'lists no UCI_Variant cfour' "$work/refusal"

for limit in tc=60+1 movetime=10 nodes=1; do
    play --game connect --games 10 --engine 'python scripts/plain_ugi_engine.py' proto=ugi "$limit"
done
