#!/usr/bin/env bash
# Renders a batch as a Slurm job array, one shard for each task. Submit it again to resume.
#
#   sbatch --array=0-15 --cpus-per-task=8 recipes/slurm.sh film.json -o 'frames/f_####.png'
#
# The arguments are those of `raylane render`. Set RAYLANE if the command is not on the PATH.
#
#SBATCH --job-name=raylane
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --output=raylane-%A_%a.log
set -euo pipefail

count=${SLURM_ARRAY_TASK_COUNT:?submit this with sbatch --array=0-N}
# An array with gaps would leave shards out, and nothing would say so.
if ((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN + 1 != count)); then
  echo "slurm.sh: the array must be one range with no gaps, such as 0-15" >&2
  exit 2
fi
exec "${RAYLANE:-raylane}" render "$@" --resume \
  --shard "$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN))/$count"
