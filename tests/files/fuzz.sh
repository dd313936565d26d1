#!/usr/bin/env bash
# fuzz.sh [SECONDS [FOLDER]]: fuzzes the text readers, then the binary ones, for that long each. Needs clang and
# its runtime (libclang-rt-dev). Add any input that it leaves in FOLDER to corpus/, which the tests replay.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
datasets=$here/../../datasets
seconds=${1:-60}
work=${2:-$(mktemp -d)}
mkdir -p "$work/text" "$work/binary"

clang++ -std=c++17 -O1 -c "$datasets/files/shortest_float.cpp" -o "$work/shortest_float.o"
clang -std=c11 -D_GNU_SOURCE -DLINE_LIMIT=128 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  -I"$datasets" -I"$datasets/../impls" -I"$datasets/../impls/include" \
  "$here/fuzz_readers.c" "$datasets"/files/*.c "$work/shortest_float.o" -lstdc++ -lcsv -lm -o "$work/fuzz_readers"

cp "$here"/corpus/text-* "$work/text"
cp "$here"/corpus/binary-* "$work/binary"
for readers in text binary; do
  "$work/fuzz_readers" "$work/$readers" -max_total_time="$seconds" -max_len=600 -timeout=5 -artifact_prefix="$work/"
done
