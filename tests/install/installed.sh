#!/usr/bin/env bash
# installed.sh BUILD PREFIX EXAMPLES: what `meson install` gives is enough, from another folder.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"
examples=$3
enter_temporary_folder
install_build "$1" "$2"

echo "A C program links the shared library."
cc "$examples/sort_host.c" "${cflags[@]}" "${libs[@]}" -o shared
[[ $(readelf -d shared) == *libradixlab.so.0* ]]
expect_example sort_host ./shared

echo "A C program links the static library."
read -ra static_libs < <(pkg-config --static --libs radixlab)
cc "$examples/sort_records.c" "${cflags[@]}" "${static_libs[@]/#-lradixlab/-l:libradixlab.a}" -o static
[[ $(readelf -d static) != *libradixlab* ]]
expect_example sort_records ./static

echo "A plugin works whether or not it links the library."
cc -shared -fPIC "$examples/plugin_shell.c" "${cflags[@]}" -o alone.so
expect_plugin radixlab alone.so shell
cc -shared -fPIC "$examples/plugin_shell.c" "${cflags[@]}" -Wl,--no-as-needed "${libs[@]}" -o linked.so
expect_plugin radixlab linked.so shell

echo "The program offers plugins every function of the library."
functions() { nm -D --defined-only "$1" | grep -oP '\bradixlab_\w+' | sort; }
[[ -z $(comm -23 <(functions "$libdir/libradixlab.so") <(functions "$prefix/bin/radixlab")) ]]

echo "The program finds its own scripts and templates."
[[ -n $(find "$prefix" -name report.py) ]] # or the program would fall back on the source tree's
radixlab run --impl serial,qsort --type u32 --n 2^8,2^10 -o r
radixlab report r -o charts
[[ -s charts/report.html && -n $(find charts -name '*.svg') ]]

echo "The man page has every command and option."
page=$(sed 's/\\-/-/g' "$(find "$prefix" -name radixlab.1)")
for command in $(radixlab --help | grep -oP '^  \K[a-z]+'); do
  for word in "radixlab $command" $(radixlab "$command" --help | grep -oP '^ {2,6}(-., )?\K--(?!usage)[a-z-]+'); do
    grep -qw -- "$word" <<<"$page" || { echo "it lacks $word" && exit 1; }
  done
done
