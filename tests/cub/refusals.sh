#!/usr/bin/env bash
# refusals.sh COMPILER...: what <radixlab/cub.cuh> cannot take fails to compile, with a message that says why.
set -euo pipefail
compiler=("$@")

compile() {
  "${compiler[@]}" -std=c++17 -fsyntax-only -x c++ - 2>&1 <<CPP
#include <radixlab/cub.cuh>
#include <string>
using Radix = radixlab::DeviceRadixSort;
using SegmentedRadix = radixlab::DeviceSegmentedRadixSort;
using Segmented = radixlab::DeviceSegmentedSort;
struct Custom { int key; };
struct Decomposer {};
struct Ends { int operator[](int); };
template <class T> T *some() { return nullptr; }
cudaError_t call(size_t &bytes, int *ints) { return $1; }
CPP
}

refuses() {
  local output
  if output=$(compile "$2") || [[ $output != *"$1"* ]]; then
    printf '%s\n' "$2 should fail with \"$1\":" "$output"
    exit 1
  fi
}

compile 'Radix::SortPairs(NULL, bytes, ints, ints, some<Custom>(), some<Custom>(), 1)'
refuses 'radixlab: a key is an integer' 'Radix::SortKeys(nullptr, bytes, some<Custom>(), some<Custom>(), 1)'
refuses 'radixlab: a key is an integer' 'Radix::SortKeys(nullptr, bytes, some<__int128>(), some<__int128>(), 1)'
refuses 'radixlab: keys with a decomposer' 'Radix::SortKeys(nullptr, bytes, some<Custom>(), some<Custom>(), 1, Decomposer{}, 0, 8)'
refuses 'radixlab: a call starts with d_temp_storage' 'Radix::SortKeys(ints, ints, 1)'
refuses 'radixlab: a value must be trivially' 'Radix::SortPairs(nullptr, bytes, ints, ints, some<std::string>(), some<std::string>(), 1)'
compile 'Segmented::SortKeys(nullptr, bytes, ints, ints, 1, 1, ints, Ends{})'
refuses 'radixlab: offsets are integers' 'Segmented::SortKeys(nullptr, bytes, ints, ints, 1, 1, ints, some<float>())'
refuses 'radixlab: a key is an integer' 'SegmentedRadix::SortKeys(nullptr, bytes, some<long double>(), some<long double>(), 1, 1, ints, ints)'

# The forms with an environment or with debug_synchronous get the compiler's own message.
for call in 'Segmented::SortKeys(ints, ints, 1, 1, ints, ints)' 'SegmentedRadix::SortKeys(ints, ints, 1, 1, ints, ints, 0, 8)' \
  'Radix::SortKeys(nullptr, bytes, ints, ints, 1, 0, 8, nullptr, true)'; do
  refuses 'no matching' "$call"
done
