#!/bin/sh
# Usage: check.sh PROGRAM OPTION...
# Runs PROGRAM check, and turns "this machine cannot" into Meson's "skipped".
program=$1
shift
"$program" check "$@"
status=$?
[ "$status" -eq 3 ] && exit 77
exit "$status"
