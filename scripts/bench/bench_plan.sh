#!/usr/bin/env bash
# Times `work` and `report` on a plan of 1,000 tasks and a million games of Othello, which take 2 GB.
#
# usage: scripts/bench/bench_plan.sh [FOLDER_OF_BINARIES]    (target/release)
# Needs GNU time. Only the first task is played. The other results are renumbered copies of it.
set -euo pipefail

binaries=$(realpath "${1:-target/release}")
referee=$binaries/plyline-referee
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
timed() { command time --format "$1: %e s, of which %U + %S s on a CPU; %M KiB" "${@:2}" >output; }

engine="$binaries/plyline --hash 1"
timed plan "$referee" match --game othello --games 1000000 --seed 1 --each nodes=100 \
    --engine "$engine" name=a --engine "$engine" name=b --plan plan
"$referee" work plan 1 >output
awk '{ line[NR] = $0 } END {
    for (task = 2; task <= 1000; task++) {
        file = "plan/round-1/task-" task ".jsonl"
        header = line[1]
        sub(/"first":0,"end":500/, "\"first\":" 500 * (task - 1) ",\"end\":" 500 * task, header)
        print header >file
        for (at = 2; at <= NR; at++)
            print "{\"index\":" 1000 * (task - 1) + at - 2 substr(line[at], index(line[at], ",")) >file
        close(file)
    }
}' plan/round-1/task-1.jsonl

rm plan/round-1/task-1000.jsonl
began=$(date +%s%N)
"$referee" work plan 1000 > >(read -r _ && echo "work begins to play after $((($(date +%s%N) - began) / 1000000)) ms" && cat >output)
timed report "$referee" report plan --json summary.json --html page.html
grep --max-count 1 '"games"' summary.json
