#!/usr/bin/env bash
# Runs slurm-match.sh on a real one-node Slurm, and checks that it plays the games of a plain run.
#
# usage: .ci/trials/slurm-trial.sh [FOLDER_OF_BINARIES]    (target/release)
# Needs root and Debian's slurm-wlm, munge, iproute2 and jq. The cluster lives in namespaces of its
# own, with loopback as its only network, and all of it ends with this script.
set -euo pipefail

if [[ ${1-} != --inside ]]; then
    exec unshare --net --uts --pid --fork --mount-proc --kill-child \
        "$0" --inside "$(realpath "${1:-target/release}")"
fi
binaries=$2
scripts=$(dirname "$(realpath "$0")")/../../scripts
work=$(mktemp -d)
trap 'status=$?; ((status == 0)) || tail -n 20 "$work"/*.log "$work"/shards/*.log; rm -rf "$work"' EXIT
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
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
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

flags=(--game isolation --games 60 --seed 11 --min-score 0.5
    --engine './plyline --hash 4' "dir=$binaries" name=deep nodes=5000
    --engine './plyline --hash 4' "dir=$binaries" name=shallow nodes=200)
"$binaries/plyline-referee" match "${flags[@]}" --journal plain.jsonl --json plain.json >plain.log
REFEREE=$binaries/plyline-referee WAIT=1 timeout 300 "$scripts/slurm-match.sh" 3 shards "${flags[@]}"
cat shards/merge.log

games() { jq --slurp --compact-output 'map(select(.moves) | del(.times_ms, .usage)) | sort_by(.index)[]' "$@"; }
totals() { jq 'del(.engines)' "$1"; }
diff <(games plain.jsonl) <(games shards/shard-*.jsonl)
diff <(totals plain.json) <(totals shards/summary.json)
[[ $(games shards/shard-*.jsonl | wc -l) == 60 ]]
echo "Three shards under $(sinfo --version) played the 60 games of the plain run."
