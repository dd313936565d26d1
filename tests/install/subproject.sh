#!/usr/bin/env bash
# subproject.sh SOURCE: another Meson project builds radixlab as a subproject, here without nvcc.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"
enter_temporary_folder
mkdir subprojects
ln -s "$1" subprojects/radixlab
cp "$1/examples/sort_host.c" .
cat >meson.build <<'MESON'
project('user', 'c')
executable('sort_host', 'sort_host.c', dependencies: dependency('radixlab', allow_fallback: true))
MESON
meson setup build --force-fallback-for=radixlab -Dradixlab:gpu=disabled -Dradixlab:cpu_peers=disabled
ninja -C build sort_host
expect_example sort_host build/sort_host
