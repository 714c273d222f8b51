#!/usr/bin/env bash
# Usage: slurm.sh SHARDS FOLDER TARGET [FLAGS…]
# Runs a study as a Slurm job array, and then a job that merges its shards into FOLDER. It waits for the end.
# The nodes need `sloppynet` on PATH, and FOLDER on a shared file system. Run it again to carry on after a failure.
set -euo pipefail
export SHARDS=$1 FOLDER=$2
shift 2
mkdir -p "$FOLDER/logs"

array=$(
  sbatch --parsable --array="1-$SHARDS" --output="$FOLDER/logs/shard-%a.txt" /dev/stdin "$@" <<'JOB'
#!/usr/bin/env bash
exec sloppynet study "$@" --shard "$SLURM_ARRAY_TASK_ID/$SHARDS" --workers "${SLURM_CPUS_PER_TASK:-1}" \
  --out "$FOLDER/shards/$SLURM_ARRAY_TASK_ID"
JOB
)

# After any ending, so that the merge can name a shard that failed.
sbatch --wait --dependency="afterany:${array%%;*}" --output="$FOLDER/logs/merge.txt" <<'JOB'
#!/usr/bin/env bash
exec sloppynet merge "$FOLDER"/shards/* --workers "${SLURM_CPUS_PER_TASK:-1}" --out "$FOLDER"
JOB
