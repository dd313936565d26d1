#!/usr/bin/env bash
# same_bytes.sh OURS [CUBS]: the two builds of same_bytes.cu pass, and print the same checksums.
set -euo pipefail
ours=$("$1")
if (($# < 2)); then
  echo "skipped: the build against CUB is made only where nvidia-smi is installed" >&2
  exit 77
fi
cubs=$("$2")
diff <(echo "$ours") <(echo "$cubs")
echo "$(wc -l <<<"$ours") results have the same bytes"
