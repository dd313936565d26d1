#!/usr/bin/env bash
# beyond_cub.sh PROGRAM: beyond_cub.cu passes, and its sort of a segment past num_items fails and says why.
set -euo pipefail
"$1"
ulimit -c 0
if output=$("$1" past-the-count 2>&1) || [[ $output != *"radixlab: segment 0 lies outside num_items"* ]]; then
  printf '%s\n' "a segment past num_items should fail with a message:" "$output"
  exit 1
fi
