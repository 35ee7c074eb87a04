#!/usr/bin/env bash
# Runs slurm-match.sh and slurm-plan.sh on a real one-node Slurm, and checks that they give the
# results of a plain run.
#
# usage: .ci/trials/slurm-trial.sh [FOLDER_OF_BINARIES]    (target/release)
# Needs root and Debian's slurm-wlm, munge, iproute2 and jq. The cluster lives in namespaces of its
# own, with loopback as its only network, and all of it ends with this script.
#
# It begins with a proof, which these settings from the environment can make larger:
#   PROOF         a game that the second player wins (connect:w=6,h=6)
#   PROOF_TASKS   the most tasks in a round (8)
#   WORK_FLAGS    more flags for `plyline work`, such as --hash 4096
#   KILL_SECONDS  how long tasks 1 and 3 run before they are killed (0.01)
#   ONLY_PROOF    if set, nothing else is tried
set -euo pipefail

if [[ ${1-} != --inside ]]; then
    exec unshare --net --uts --pid --fork --mount-proc --kill-child \
        "$0" --inside "$(realpath "${1:-target/release}")"
fi
binaries=$2
trials=$(dirname "$(realpath "$0")")
scripts=$trials/../../scripts
work=$(mktemp -d)
trap 'status=$?; ((status == 0)) || tail -n 20 "$work"/*.log "$work"/*shards/*.log; rm -rf "$work"' EXIT
cd "$work"

hostname localhost
ip link set lo up
# Slurm resolves names only once the host has some address other than 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

mkdir state spool
export SLURM_CONF=$work/slurm.conf
cat >slurm.conf <<CONF
ClusterName=trial
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=trial Nodes=localhost Default=YES State=UP
CONF

await() {
    for _ in {1..300}; do
        "$@" && return
        sleep 0.2
    done
    echo "error: waited in vain for: $*" >&2
    return 1
}
node_is_idle() { [[ $(sinfo --noheader --format %T 2>/dev/null) == idle ]]; }

mungekey --create --keyfile munge.key
munged --foreground --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
    --pid-file "$work/munged.pid" --seed-file "$work/munge.seed" >munged.log 2>&1 &
await test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D >slurmd.log 2>&1 &
await node_is_idle

game=${PROOF:-connect:w=6,h=6}
echo startpos >start.txt
PLYLINE=$binaries/plyline KILLED_TASKS="1 3" KILL_SECONDS=${KILL_SECONDS:-0.01} TASKS=${PROOF_TASKS:-8} POLL=1 \
    "$scripts/slurm-plan.sh" proof "$trials/slurm-prover.sh" solve --game "$game" --weak start.txt \
    -- --json 2>proof.log | tee proof.json
jq --exit-status '.result == "loss"' proof.json >/dev/null
killed=$(grep '^Submitting again' proof.log | grep -oE '[0-9]+' | wc -l)
echo "$game took $(find proof -name 'round-*' | wc -l) round(s), with $killed killed task(s), and" \
    "$(awk '{ sum += $1 + $2 } END { print sum }' cpu-seconds) CPU seconds."
[[ -z ${ONLY_PROOF-} ]] || exit 0
unset WORK_FLAGS

flags=(--game isolation --games 60 --seed 11 --min-score 0.5
    --engine './plyline --hash 4' "dir=$binaries" name=deep nodes=5000
    --engine './plyline --hash 4' "dir=$binaries" name=shallow nodes=200)
"$binaries/plyline-referee" match "${flags[@]}" --journal plain.jsonl --json plain.json >plain.log
REFEREE=$binaries/plyline-referee WAIT=1 timeout 300 "$scripts/slurm-match.sh" 3 shards "${flags[@]}"
cat shards/merge.log

games() { jq --slurp --compact-output 'map(select(.moves) | del(.times_ms, .usage)) | sort_by(.index)[]' "$@"; }
totals() { jq 'del(.engines, .started)' "$1"; }
diff <(games plain.jsonl) <(games shards/shard-*.jsonl)
diff <(totals plain.json) <(totals shards/summary.json)
[[ $(games shards/shard-*.jsonl | wc -l) == 60 ]]
echo "Three shards under $(sinfo --version) played the 60 games of the plain run."

# An SPRT in which task 2 is 20 times as slow as the others, and tasks 3 and 5 are killed once.
export REFEREE=$binaries/plyline-referee
engine="bash $trials/slurm-engine.sh $binaries/plyline --hash 1"
flags=(--game 'isolation:w=7,h=7' --games 4000 --seed 11 --sprt elo0=0 elo1=30
    --engine "$engine" name=deep nodes=200 --engine "$engine" name=shallow nodes=50)
"$REFEREE" match "${flags[@]}" --json sprt-plain.json >sprt-plain.log
SECONDS=0
KILLED_TASKS="3 5" TASKS=400 POLL=2 timeout 600 "$scripts/slurm-plan.sh" tasks \
    "$REFEREE" match "${flags[@]}" -- --json sprt-tasks.json | tee sprt-tasks.log
task_seconds=$SECONDS
diff <(totals sprt-plain.json) <(totals sprt-tasks.json)
[[ -e killed-3 && -e killed-5 ]]
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
await queue_is_empty
started=$(find tasks/slurm -name '*.log' | wc -l)
((started < 200))
task_games=$(find tasks/round-* -type f \( -name 'task-*' -o -path '*/attempts-*' \) -exec cat {} + |
    grep -c opening_plies)

SECONDS=0
WAIT=1 timeout 900 "$scripts/slurm-match.sh" 40 slow-shards "${flags[@]}"
shard_games=$(jq .games slow-shards/summary.json)
((2 * task_games < shard_games))
jq --raw-output '"The plain run: \(.verdict), with an LLR of \(.llr) after \(.games) games."' sprt-plain.json
echo "Tasks gave the same in $task_seconds s. $started of 400 were started, and played $task_games games."
echo "40 shards, of which one was as slow, took $SECONDS s and played $shard_games games."

# A tuning run, which takes a round for every four pairs.
flags=(--game 'isolation:w=7,h=7' --games 24 --openings random --param 'Seed=50,0,100'
    --engine "$binaries/plyline --hash 1 --agent random" depth=1)
"$REFEREE" tune "${flags[@]}" --journal tune.jsonl >tune.log
POLL=1 timeout 300 "$scripts/slurm-plan.sh" tuning "$REFEREE" tune "${flags[@]}" >tuning.log
diff <(games tune.jsonl) <(games tuning/round-*/task-*.jsonl)
echo "Three rounds of tasks played the games of the plain tuning run."
