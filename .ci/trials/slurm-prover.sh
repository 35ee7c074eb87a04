#!/usr/bin/env bash
# Stands in for plyline in slurm-trial.sh. It adds the CPU seconds of each run to the file cpu-seconds,
# and kills the first run of each of the KILLED_TASKS after KILL_SECONDS.
set -u
task=${SLURM_ARRAY_TASK_ID:-0} limit=0 TIMEFORMAT='%U %S'
if [[ " $KILLED_TASKS " == *" $task "* ]] && mkdir "killed-proof-$task" 2>/dev/null; then
    limit=$KILL_SECONDS
fi
{ time timeout --foreground --signal KILL "$limit" "$PLYLINE" "$@" 2>&3; } 3>&2 2>>cpu-seconds
