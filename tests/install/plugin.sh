#!/usr/bin/env bash
# plugin.sh PROGRAM PLUGIN NAME: an example plugin sorts, and passes the conformance cases.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"
expect_plugin "$1" "$2" "$3"
"$1" check --plugin "$2" --impl "$3"
