#!/usr/bin/env bash
# released_examples.sh BUILD PREFIX SOURCE [NVCC]: the examples of release 0.2 build against this installation, and
# work. With an nvcc, the CUDA ones; without, the C ones.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"

release=ce71d126ed2b18c239f12a8d64ceade22bf493bc
if ! git -C "$3" cat-file -e "$release^{commit}" 2>/dev/null; then
  echo "skipped: the examples of release 0.2 come from git, and this source lacks that history" >&2
  exit 77
fi
enter_temporary_folder
git -C "$3" archive "$release" examples impls/include tests/install/common.sh | tar x
# What they printed then, whatever today's examples print.
eval "$(bash -c '. tests/install/common.sh && declare -p prints')"
install_build "$1" "$2"

# c_examples FLAG...
c_examples() {
  local name
  for name in sort_host sort_records; do
    cc -Wall -Werror "examples/$name.c" "$@" "${libs[@]}" -o "$name"
    expect_example "$name" "./$name"
  done
  cc -Wall -Werror -O2 -shared -fPIC examples/plugin_shell.c "$@" -o shell.so
  expect_plugin radixlab shell.so shell
  radixlab check --quick --plugin shell.so --impl shell
}

# cuda_examples NVCC: all are built first, since without a GPU the first one to run skips the rest.
cuda_examples() {
  local name programs=(sort_device sort_records_gpu sort_like_cub)
  for name in "${programs[@]}"; do "$1" "examples/$name.cu" "${cflags[@]}" "${libs[@]}" -o "$name"; done
  for name in bitonic wrapper; do
    "$1" -shared -Xcompiler=-fPIC "examples/plugin_$name.cu" "${cflags[@]}" -o "$name.so"
  done
  radixlab list --plugin bitonic.so --plugin wrapper.so >listed
  grep -w bitonic listed
  grep -w wrapped listed
  for name in "${programs[@]}"; do expect_example "$name" "./$name"; done
  expect_plugin radixlab bitonic.so bitonic
  expect_plugin radixlab wrapper.so wrapped
}

if (($# == 4)); then
  cuda_examples "$4"
else
  echo "Compiled again, with today's header."
  c_examples "${cflags[@]}"
  echo "As they were compiled then, with today's library."
  c_examples -Iimpls/include
fi
