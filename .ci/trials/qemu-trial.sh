#!/usr/bin/env bash
# Runs both programs for Linux on ARM under QEMU. By the NEON path, `bench` must visit the nodes that
# it visits on x86, and a match must have the same games.
#
# usage: .ci/trials/qemu-trial.sh FOLDER_FOR_X86 FOLDER_FOR_ARM
# The folders hold both programs, built from one commit. cross-build.sh makes the second. Build it at
# opt-level 2 or more, since the compiler writes the networks' vector code only then.
set -euo pipefail

x86=$(realpath "$1") arm=$(realpath "$2")
trials=$(dirname "$(realpath "$0")")
"$trials/../apt-install" jq libc6-arm64-cross libgcc-s1-arm64-cross procps qemu-user
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

searches() {
    sed -E '/^cpu tier/d; s/ nps [0-9]+$//; s/ [0-9]+ nps$//' "$1"
}

"$x86/plyline" bench >x86.bench
qemu-aarch64 "$arm/plyline" bench | tee arm.bench
grep --quiet --line-regexp 'cpu tier: neon' arm.bench
diff <(searches x86.bench) <(searches arm.bench)

# usage: games GAME FOLDER [LAUNCHER]. Plays a match, and prints its games without what was measured.
games() {
    rm -f journal
    "${@:3}" "$2/plyline-referee" match --game "$1" --games 4 --seed 1 --journal journal \
        --each "cmd=${*:3} '$2/plyline' --hash 1" --engine name=a nodes=2000 --engine name=b nodes=500 >out
    jq --compact-output 'select(has("index")) | {index, moves, scores, nodes, result, reason}' journal
}

for game in othello connect:w=9,h=7 isolation gomoku quarto; do
    games "$game" "$x86" >x86.games
    games "$game" "$arm" qemu-aarch64 >arm.games
    test "$(wc -l <arm.games)" = 4
    diff x86.games arm.games
    echo "$game: ARM played the same 4 games as x86."
done

# QEMU does not let the referee adopt orphans, so it has to find an engine's detached child another way.
cc -o unruly "$trials/unruly.c"
status=0
qemu-aarch64 "$arm/plyline-referee" match --game connect --games 2 --each nodes=1 \
    --engine "'$x86/plyline' --hash 1" --engine "$work/unruly crash" proto=ugi >out 2>&1 || status=$?
((status == 4))
if strays=$(pgrep --full "^$work/unruly child"); then
    xargs kill -KILL <<<"$strays"
    echo 'A crashed engine left a process behind.' >&2
    exit 1
fi
echo 'A crashed engine left no process.'
