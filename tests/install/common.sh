# shellcheck shell=bash
# shellcheck disable=SC2034 # the scripts that source this use its variables
# What the examples print, and a folder to work in.
set -euo pipefail

declare -A prints=(
  [select_top]=$'9:1 9:3\n8:4 6:1\n7:0 4:4\nmedian 4'
  [sort_host]='9.25:12 3:14 0.5:10 0.5:13 -2:11'
  [sort_device]='-802 -45 2 24 66 75 90 170'
  [sort_records]=$'by y: (6,1) (1,2) (5,4) (-2,5) (2,6)\nreversed: (2,6) (6,1) (-2,5) (5,4) (1,2)'
)
prints[sort_like_cub]=${prints[sort_device]}
prints[sort_records_gpu]=${prints[sort_records]}

skip_without_gpu() {
  [[ $1 =~ (no\ NVIDIA\ driver|no\ usable\ GPU|built\ without\ nvcc) ]] || return 0
  echo "skipped: ${BASH_REMATCH[1]}" >&2
  exit 77
}

# expect_example NAME PROGRAM
expect_example() {
  local output status=0
  output=$("$2" 2>&1) || status=$?
  skip_without_gpu "$output"
  diff <(echo "${prints[$1]}") <(echo "$output")
  return "$status"
}

# expect_plugin PROGRAM PLUGIN NAME
expect_plugin() {
  local output
  output=$(printf '%s\n' 30 1 200 4 5 | "$1" sort - --type u32 --plugin "$2" --impl "$3" 2>&1) || true
  skip_without_gpu "$output"
  diff <(printf '%s\n' 1 4 5 30 200) <(echo "$output")
}

enter_temporary_folder() {
  temporary=$(mktemp -d)
  trap 'rm -rf "$temporary"' EXIT
  cd "$temporary"
}

# install_build BUILD PREFIX: installs under the current folder, and points the tools at it.
install_build() {
  # Through a folder of links, or the log that `ninja uninstall` reads would be overwritten.
  mkdir -p links/meson-logs links/meson-private
  find "$1" -mindepth 1 -maxdepth 1 ! -name 'meson-*' -exec ln -st links {} +
  ln -st links/meson-private "$1"/meson-private/*
  meson install -C links --no-rebuild --quiet --destdir "$PWD/staged"
  prefix=$PWD/staged$2
  local pc
  pc=$(find "$prefix" -name radixlab.pc)
  sed -i "s|^prefix=.*|prefix=$prefix|" "$pc"
  export PKG_CONFIG_PATH=${pc%/*} PATH=$prefix/bin:$PATH
  libdir=$(pkg-config --variable=libdir radixlab)
  export LD_LIBRARY_PATH=$libdir${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  read -ra cflags < <(pkg-config --cflags radixlab)
  read -ra libs < <(pkg-config --libs radixlab)
}
