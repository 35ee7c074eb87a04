#!/usr/bin/env bash
# An engine for slurm-trial.sh: runs its arguments, and delays each search. In task 2 of an array the
# delay is 20 times as long. In each of the KILLED_TASKS, it kills the task's first run part way.
set -u
task=${SLURM_ARRAY_TASK_ID:-0} searches=0
delay=$([[ $task == 2 ]] && echo 0.08 || echo 0.004)
exec {silence}<> <(:)
while IFS= read -r line; do
    if [[ $line == go* ]]; then
        read -rt "$delay" -u "$silence"
        if ((++searches == 30)) && [[ " ${KILLED_TASKS-} " == *" $task "* ]] && mkdir "killed-$task" 2>/dev/null; then
            scancel --full --signal KILL "${SLURM_ARRAY_JOB_ID}_$task"
            sleep 60
        fi
    fi
    echo "$line"
done | "$@"
