#!/usr/bin/env bash
# Submits a match to Slurm: an array job with a task for each shard, and a merge that waits for it.
set -euo pipefail

usage() {
    cat <<'TEXT'
usage: scripts/slurm-match.sh SHARDS FOLDER MATCH_FLAG...

FOLDER, the referee and the engines must be on storage that every node sees. The merge job leaves
summary.json, junit.xml and merge.log in FOLDER, and exits as `plyline-referee report` does.
Submitting the same command again resumes whatever was left unfinished.

Settings, from the environment:
  REFEREE    the referee's path (plyline-referee, from PATH)
  CPUS       processors and games at once for each shard (1)
  WAIT       if 1, wait for the merge and exit with its code, or 2 if it never gave one
  SBATCH_*   read by sbatch itself, such as SBATCH_PARTITION and SBATCH_TIMELIMIT
TEXT
}

case ${1-} in -h | --help) usage && exit 0 ;; esac
[[ $# -ge 2 && $1 =~ ^[1-9][0-9]*$ ]] || { usage >&2 && exit 2; }
shards=$1 folder=$2 cpus=${CPUS:-1}
shift 2
referee=$(command -v "${REFEREE:-plyline-referee}") || { echo "error: no referee; set REFEREE" >&2 && exit 2; }
mkdir -p "$folder" || exit 2

# Each job's script comes on standard input, and the user's words reach it as arguments, unexpanded.
array=$(
    sbatch --parsable --job-name plyline-shard --array "1-$shards" --cpus-per-task "$cpus" --requeue \
        --output "$folder/shard-%a.log" --open-mode append \
        /dev/stdin "$referee" "$folder" "$shards" --concurrency "$cpus" "$@" <<'JOB'
#!/bin/sh
referee=$1 folder=$2 shards=$3
shift 3
exec "$referee" match "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
    --journal "$folder/shard-$SLURM_ARRAY_TASK_ID.jsonl" --resume
JOB
) || exit 2
array=${array%%;*}
echo "Submitted the shards as job $array"

# With afterany the merge runs even if a shard fails, and names it.
merge=(--job-name plyline-merge --dependency "afterany:$array" --output "$folder/merge.log")
[[ ${WAIT-} != 1 ]] || merge+=(--wait)
# sbatch exits 1 for a job that is refused or killed, so the merge's own code comes by a file.
rm -f "$folder/merge.status"
submitted=0
sbatch "${merge[@]}" /dev/stdin "$referee" "$folder" <<'JOB' || submitted=$?
#!/bin/sh
"$1" report "$2"/shard-*.jsonl --json "$2/summary.json" --junit "$2/junit.xml"
status=$?
echo $status >"$2/merge.status"
exit $status
JOB
if [[ ${WAIT-} != 1 ]]; then
    exit $((submitted == 0 ? 0 : 2))
fi
status=$(cat "$folder/merge.status" 2>/dev/null) || true
[[ $status == [0-4] ]] || { echo "error: the merge job was refused or killed" >&2 && exit 2; }
exit "$status"
