#!/usr/bin/env bash
# Renders a batch as shards under GNU parallel. Run it again to resume.
#
#   PARALLEL='--sshlogin node1,node2 --workdir . --jobs 1' \
#     recipes/parallel.sh 16 film.json -o 'frames/f_####.png'
#
# After the number of shards come the arguments of `raylane render`. GNU parallel takes its own
# options from PARALLEL. Set RAYLANE if the command is not on the PATH.
set -euo pipefail

shards=${1:-}
if [[ ! $shards =~ ^[1-9][0-9]*$ ]]; then
  echo "Usage: $0 SHARDS SCENE... -o OUTPUT [OPTION...]" >&2
  exit 2
fi
shift

# Whole command lines go in on standard input, so that parallel does not take raylane's {fields}
# for its own.
for ((shard = 0; shard < shards; shard++)); do
  printf '%q ' "${RAYLANE:-raylane}" render "$@" --resume --shard "$shard/$shards"
  echo
done | PARALLEL_SHELL=bash parallel || exit 2
