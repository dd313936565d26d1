#!/usr/bin/env bash
# example.sh NAME PROGRAM: an example prints what it should.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"
expect_example "$1" "$2"
