#!/usr/bin/env bash
# installed_cuda.sh BUILD PREFIX EXAMPLES NVCC: a CUDA program builds against the installed library, and runs.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"
enter_temporary_folder
install_build "$1" "$2"
"$4" "$3/sort_device.cu" "${cflags[@]}" "${libs[@]}" -o sort_device
expect_example sort_device ./sort_device
