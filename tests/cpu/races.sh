#!/usr/bin/env bash
# races.sh PLANTED_RACE COMMAND...: runs a command built with ThreadSanitizer, once that has found a planted race.
set -eu

# The detector cannot see OpenMP's barriers, so the harness gets one thread. The sorts are given their counts.
export OMP_NUM_THREADS=1 TSAN_OPTIONS="halt_on_error=1 atexit_sleep_ms=0"

# Before GCC 14, ThreadSanitizer cannot start under the address randomisation of recent kernels.
launch=(env)
if setarch -R true 2>/dev/null; then launch=(setarch -R); fi

report=$("${launch[@]}" "$1" 2>&1 || true)
if [[ $report != *"ThreadSanitizer: data race"* ]]; then
  printf 'the race detector missed a planted race:\n%s\n' "$report" >&2
  exit 1
fi
exec "${launch[@]}" "${@:2}"
