#!/usr/bin/env bash
# Referees games that plyline does not know, in which a side may move twice running, through OpenSpiel.
set -euo pipefail

pip install --quiet open-spiel
PATH=${BINARIES:-$PWD/target/release}:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
spiel='python scripts/open_spiel_arbiter.py'

play() {
    plyline-referee match --seed 1 --games 12 --each nodes=1 --arbiter "$spiel" --engine "$spiel" name=a "$@"
}

# The games of these journals, without what was measured.
games() {
    grep -h '^{"index"' "$@" | sed 's/,"times_ms".*"movers"/,"movers"/; s/,"usage".*/}/' | sort
}

for game in dots_and_boxes mancala; do
    fair=(--game "generic:$game" --engine "$spiel" name=b)
    play "${fair[@]}" --journal "$work/$game"
    grep -Eq '"movers":"[xo]*(xx|oo)' "$work/$game"
done

head -n 4 "$work/mancala" >"$work/cut"
plyline-referee match --journal "$work/cut" --resume
for shard in 1 2; do
    play "${fair[@]}" --shard $shard/2 --journal "$work/shard-$shard"
done
plyline-referee report "$work"/shard-*
diff <(games "$work/mancala") <(games "$work/cut")
diff <(games "$work/mancala") <(games "$work"/shard-*)

status=0
play --game generic:dots_and_boxes --engine "sh tests/referee/mocks/filter.sh illegal $spiel" name=cheat \
    --journal "$work/illegal" >/dev/null || status=$?
((status == 4))
test "$(grep -c '"reason":"illegal-move"' "$work/illegal")" = 12
