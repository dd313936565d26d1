#!/usr/bin/env bash
# old_interface.sh PROGRAM LIBRARY PLUGIN: the symbols, options and plugins of release 0.1 still work.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/../install/common.sh"
program=$(realpath "$1") library=$(realpath "$2") plugin=$(realpath "$3")
release=$(realpath "$(dirname "$0")/release-0.1")
enter_temporary_folder

echo "Each function has the symbol version that programs were linked to."
nm -D --defined-only "$library" >symbols
grep -P '^(?!static)[a-z]' "$release/radixlab.h" | grep -oP 'radixlab_(?!plugin)\w+(?=\()' | while read -r name; do
  grep -qE " $name@@?RADIXLAB_0.1$" symbols || { echo "$name has not" && exit 1; }
done

echo "Each command has its options."
while read -r command options; do
  "$program" "$command" --help >usage
  for option in $options; do
    grep -qE -- "$option([^a-z-]|$)" usage || { echo "$command lacks $option" && exit 1; }
  done
done <"$release/options.txt"

echo "The plugin is listed, sorts, passes the checks, and is timed."
[[ $("$program" list --plugin "$plugin") == *"insertion sort"* ]]
expect_plugin "$program" "$plugin" insertion
"$program" check --quick --plugin "$plugin" --impl insertion
"$program" run --plugin "$plugin" --impl insertion --type u32 --values u32 --n 2^8 -o results
grep -q 'insertion,.*,ok,' results/summary.csv
