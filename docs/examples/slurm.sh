#!/usr/bin/env bash
# Runs cudalint as a Slurm array of eight, and merges the reports. For example: slurm.sh validate src
set -euo pipefail
export SHARDS=8 REPORTS=$PWD/cudalint-shards
mkdir -p "$REPORTS"
rm -f "$REPORTS"/*.json
gpus=()
[[ ${1:-} != validate ]] || gpus=(--gpus=1)

sbatch --wait --array="1-$SHARDS" "${gpus[@]}" --output="$REPORTS/%a.log" /dev/stdin "$@" <<'JOB'
#!/usr/bin/env bash
cudalint "$@" --shard "$SLURM_ARRAY_TASK_ID/$SHARDS" --fail-on never --format "json=$REPORTS/$SLURM_ARRAY_TASK_ID.json"
JOB
cudalint merge "$REPORTS"/*.json --format html=cudalint.html
