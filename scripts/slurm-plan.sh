#!/usr/bin/env bash
# Takes a command that has --plan through Slurm, round by round, until its job is decided.
set -euo pipefail

usage() {
    cat <<'TEXT'
usage: scripts/slurm-plan.sh FOLDER PROGRAM COMMAND FLAG... [-- REPORT_FLAG...]

PROGRAM and COMMAND are plyline-referee with match, tournament, regress or tune, or plyline with
solve. FOLDER, the program and the engines must be on storage that every node sees.

Each round is an array job. A task that fails or is killed is submitted again, ahead of the rest.
The script shows progress, cancels what is left once the job is decided, and exits as
`PROGRAM report FOLDER REPORT_FLAG...` does. If it is interrupted it cancels its jobs, and the same
command then goes on from where they stopped. The tasks' output is in FOLDER/slurm.

Settings, from the environment:
  TASKS        the most tasks in a round (1000)
  CPUS         processors for each task, and its games at once or its threads (1)
  WORK_FLAGS   more flags for `PROGRAM work`, such as --pin or --hash 4096
  RETRIES      how often one task is submitted again before the script gives up (5)
  POLL         the seconds between two looks at Slurm's queue (10)
  SBATCH_*     read by sbatch itself, such as SBATCH_PARTITION and SBATCH_TIMELIMIT
TEXT
}

fail() {
    echo "error: $*" >&2
    exit 2
}

case ${1-} in -h | --help) usage && exit 0 ;; esac
[[ $# -ge 3 ]] || { usage >&2 && exit 2; }
folder=$1 cpus=${CPUS:-1} retries=${RETRIES:-5} poll=${POLL:-10}
program=$(command -v "$2") || fail "there is no program $2"
shift 2
command=()
while [[ $# -gt 0 && $1 != -- ]]; do
    command+=("$1")
    shift
done
report_flags=("${@:2}")
read -ra work_flags <<<"${WORK_FLAGS-}"

name=plyline-$$-$RANDOM
follower=
trap 'scancel --name "$name" || true; [[ -z $follower ]] || kill "$follower" 2>/dev/null || true' EXIT
trap 'exit 130' INT TERM

# Submits the tasks $1 with the nice value $2. A task that succeeds leaves a file in $logs.
submit() {
    # The job's script comes on standard input, and the user's words reach it as arguments, unexpanded.
    sbatch --parsable --job-name "$name" --array "$1" --nice="$2" --cpus-per-task "$cpus" --requeue \
        --output "${logs//%/%%}/%a.log" --open-mode append \
        /dev/stdin "$program" "$folder" "$logs" --threads "$cpus" "${work_flags[@]}" >/dev/null <<'JOB'
#!/bin/sh
program=$1 folder=$2 logs=$3
shift 3
"$program" work "$folder" "$SLURM_ARRAY_TASK_ID" "$@" && touch "$logs/$SLURM_ARRAY_TASK_ID.done"
JOB
}

# The job is over if it is decided, or if `report --follow` has ended for another reason.
is_over() { [[ -e $folder/decided ]] || ! kill -0 "$follower" 2>/dev/null; }

# Runs tasks 1 to $1, until they have all succeeded or the job is over.
run_round() {
    local queued lost task failures=()
    # A test waits for its earliest missing task, so a task that is submitted again must go first.
    submit "1-$1" 1000 || fail "Slurm refused the tasks"
    while true; do
        for ((second = 0; second < poll; second++)); do
            sleep 1
            ! is_over || return 0
        done
        queued=$(squeue --noheader --array --name "$name" --format %K) || continue
        lost=$(comm -23 <(seq "$1" | sort) <({
            echo "$queued"
            find "$logs" -name '*.done' | sed 's|.*/||; s|\.done$||'
        } | sort))
        [[ -n $queued$lost ]] || return 0
        for task in $lost; do
            ((++failures[task] <= retries)) || fail "task $task keeps failing; see $logs/$task.log"
        done
        if [[ -n $lost ]]; then
            echo "Submitting again: task ${lost//$'\n'/, }" >&2
            submit "${lost//$'\n'/,}" 0 || fail "Slurm refused the tasks"
        fi
    done
}

for ((round = 1; ; round++)); do
    tasks=$("$program" "${command[@]}" --plan "$folder" --tasks "${TASKS:-1000}") || exit
    if [[ -z $follower ]]; then
        "$program" report "$folder" --follow "${report_flags[@]}" &
        follower=$!
    fi
    ((tasks > 0)) || break
    logs=$folder/slurm/$name-$round
    mkdir -p "$logs" || exit 2
    run_round "$tasks"
    if is_over; then
        scancel --name "$name"
        break
    fi
done
status=0
wait "$follower" || status=$?
follower=
exit "$status"
