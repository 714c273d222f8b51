#!/usr/bin/env bash
# Usage: [CPUS=N] slurm.sh SHARDS FOLDER TARGET [FLAGS…]
# Runs a study as a Slurm job array, and then a job that merges its shards into FOLDER. It waits for the end.
# The nodes need `sloppynet` on PATH, and FOLDER on a shared file system. Run it again to carry on after a failure.
# Each job gets CPUS processors and a worker on each: by default 4, or fewer if the smallest node has fewer.
set -euo pipefail
export SHARDS=$1 FOLDER=$2
shift 2
mkdir -p "$FOLDER/logs"
cpus=${CPUS:-$({ echo 4 && sinfo --noheader --Node --format=%c; } | sort -n | sed -n 1p)}

array=$(
  sbatch --parsable --array="1-$SHARDS" --cpus-per-task="$cpus" --output="$FOLDER/logs/shard-%a.txt" \
    /dev/stdin "$@" <<'JOB'
#!/usr/bin/env bash
exec sloppynet study "$@" --shard "$SLURM_ARRAY_TASK_ID/$SHARDS" --workers "$SLURM_CPUS_PER_TASK" \
  --out "$FOLDER/shards/$SLURM_ARRAY_TASK_ID"
JOB
)

# After any ending, so that the merge can name a shard that failed.
sbatch --wait --dependency="afterany:${array%%;*}" --cpus-per-task="$cpus" --output="$FOLDER/logs/merge.txt" <<'JOB'
#!/usr/bin/env bash
exec sloppynet merge "$FOLDER"/shards/* --workers "$SLURM_CPUS_PER_TASK" --out "$FOLDER"
JOB
