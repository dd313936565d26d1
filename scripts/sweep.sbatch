#!/usr/bin/env bash
#SBATCH --job-name=radixlab
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --output=radixlab-%A-%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
#
# One sweep as a Slurm job array. Task I of N measures shard I/N into DIR/shard-I:
#
#   sbatch --array=1-N [--exclusive --gpus=1 ...] sweep.sbatch DIR [OPTION of radixlab run...]
#   radixlab report DIR
#
# A task takes up where it stopped, so after a time limit or a failure, submit the same line again. To submit
# only some tasks, say how many there are in all: SHARDS=8 sbatch --array=3,5 ...
# RADIXLAB names the program if it is not on the PATH.
set -euo pipefail

refuse() {
  printf 'sweep.sbatch: %s\n' "$*" >&2
  exit 2
}

[[ $# -ge 1 && $1 != -* ]] || refuse 'usage: sbatch --array=1-N sweep.sbatch DIR [OPTION...]'
[[ -n ${SLURM_ARRAY_TASK_ID:-} ]] || refuse 'submit this as a job array: sbatch --array=1-N'
folder=$1
shift

# Any other array would leave shards unmeasured, or divide the sweep differently from the last time.
if [[ -z ${SHARDS:-} && ${SLURM_ARRAY_TASK_MIN:-}-${SLURM_ARRAY_TASK_MAX:-} != "1-${SLURM_ARRAY_TASK_COUNT:-}" ]]; then
  refuse 'the array must be 1-N; for a part of it, set SHARDS to N'
fi

# The CPU sorts get the task's cores, not the node's.
export OMP_NUM_THREADS=${OMP_NUM_THREADS:-$SLURM_CPUS_ON_NODE}

exec "${RADIXLAB:-radixlab}" run "$@" --resume \
  --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" -o "$folder/shard-$SLURM_ARRAY_TASK_ID"
