# shellcheck shell=bash
# The set-up that scripts/bench, scripts/test and .ci/run share: packages, then a configured build folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${RADIXLAB_BUILD:-$root/build}")
may_install=true
newest_peers=false
meson_options=()

needed=(g++ dpkg-dev pkg-config python3 ninja-build meson libcsv-dev librandom123-dev libcmocka-dev gnuplot-nox)
optional=(libhwy-dev libips4o-dev bowtie-examples)

say() { printf '%s\n' "$*" >&2; }

read_options() {
  local purpose=$1 option
  shift
  for option; do
    case $option in
    --no-install) may_install=false ;;
    --newest-peers) newest_peers=true ;;
    -D*=*) meson_options+=("$option") ;;
    -h | --help)
      printf '%s\n' "Usage: $0 [--no-install] [--newest-peers] [-DOPTION=VALUE...]" "$purpose" "" \
        "  --no-install    list the missing packages and install none" \
        "  --newest-peers  install the newest CUB, Thrust and Highway into the build folder, and use them" \
        "  -DOPTION=VALUE  a build option, such as -Dgpu_archs=80,90" "" \
        "RADIXLAB_BUILD names the build folder; by default it is build/."
      exit 0
      ;;
    *)
      say "$0: '$option' is not an option; see --help"
      exit 2
      ;;
    esac
  done
}

has_program() { command -v "$1" >/dev/null; }
has_header() { "${CXX:-c++}" -std=c++17 -M -x c++ - <<<"#include <$1>" >/dev/null 2>&1; }

# Asks for what a package provides and not for the package, so that other ways of installing it count.
has_package() {
  case $1 in
  g++) has_program "${CXX:-c++}" ;;
  # Without it Meson installs into lib64, where Debian's loader, pkg-config and CMake do not look.
  dpkg-dev) ! has_program dpkg || has_program dpkg-architecture ;;
  ninja-build) has_program ninja ;;
  gnuplot-nox) has_program gnuplot ;;
  libcsv-dev) has_header csv.h ;;
  librandom123-dev) has_header Random123/philox.h ;;
  libcmocka-dev) has_header cmocka.h ;;
  libhwy-dev) has_header hwy/base.h ;;
  libips4o-dev) has_header ips4o.hpp ;;
  bowtie-examples) [[ -n ${RADIXLAB_GENOME:-} || -d /usr/share/doc/bowtie/examples/genomes ]] ;;
  python3-venv) python3 -c 'import ensurepip' 2>/dev/null ;;
  python3-dev) python3 -c 'import os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")' 2>/dev/null ;;
  python3-numpy) python3 -c 'import numpy' 2>/dev/null || /usr/bin/python3 -c 'import numpy' 2>/dev/null ;;
  libomp-dev) compgen -G '/usr/lib/llvm-*/lib/clang/*/include/omp.h' >/dev/null ;;
  *) has_program "$1" ;;
  esac
}

missing_among() {
  local package
  for package; do has_package "$package" || echo "$package"; done
}

apt_get() {
  local as_root=()
  [[ $(id -u) == 0 ]] || as_root=(sudo)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@" >&2
}

# Container images leave /usr/share/doc out, and the genome is in it.
apt_install() {
  apt_get install -y --no-install-recommends -o 'DPkg::Options::=--path-include=/usr/share/doc/bowtie/*' "$@"
}

# Without a terminal sudo cannot ask for a password.
can_install() {
  $may_install && has_program apt-get || return 1
  [[ $(id -u) == 0 ]] || { has_program sudo && { [[ -t 0 ]] || sudo -n true 2>/dev/null; }; }
}

install_packages() {
  local required extras package
  mapfile -t required < <(missing_among "${needed[@]}")
  mapfile -t extras < <(missing_among "${optional[@]}")
  if ((${#required[@]} + ${#extras[@]})) && can_install; then
    say "Installing with apt-get:" "${required[@]}" "${extras[@]}"
    apt_get update || true
    ((${#required[@]} == 0)) || apt_install "${required[@]}" || true
    # One at a time, since a release may lack one of them.
    for package in "${extras[@]}"; do apt_install "$package" || true; done
    mapfile -t required < <(missing_among "${required[@]}")
    mapfile -t extras < <(missing_among "${extras[@]}")
  fi
  if ((${#required[@]})); then
    say "These packages are missing and were not installed. As root, run:"
    say "  apt-get install" "${required[@]}" "${extras[@]}"
    exit 3
  fi
  ((${#extras[@]} == 0)) || say "Going on without these optional packages:" "${extras[@]}"
}

# Installs Python programs from PyPI into the build folder, and puts them on the PATH.
install_from_pypi() {
  if ! $may_install; then
    say "Missing, and not installed. Run: pip install ${*@Q}"
    exit 3
  fi
  needed=(python3-venv) optional=()
  install_packages
  say "Installing from PyPI into $build/tools:" "$@"
  python3 -m venv "$build/tools"
  "$build/tools/bin/pip" install --quiet --disable-pip-version-check "$@"
  hash -r
}

find_conda() { command -v micromamba || command -v mamba || command -v conda; }
from_conda_forge() { "$@" --quiet --yes --override-channels -c conda-forge >&2; }

# Only its headers are used, so it needs none of its dependencies.
use_newest_cccl() {
  install_from_pypi --upgrade --no-deps cuda-cccl
  local headers=("$build"/tools/lib/python3*/site-packages/cuda/cccl/headers/include)
  meson_options+=("-Dcccl=${headers[-1]}")
}

# Without its dependencies, or conda's OpenMP and C++ libraries would replace the compiler's in every CPU sort.
use_newest_highway() {
  local conda action=create
  if ! conda=$(find_conda); then
    say "Going on with the system's Highway: the newest is on conda-forge, and needs micromamba, mamba or conda."
    return
  fi
  [[ ! -d $build/highway ]] || action=update
  say "Installing from conda-forge into $build/highway: libhwy"
  from_conda_forge "$conda" "$action" --no-deps -p "$build/highway" libhwy
  meson_options+=("-Dhighway=$build/highway")
}

set_up() {
  PATH=$build/tools/bin:$PATH
  install_packages
  # Ubuntu 22.04's own Meson is too old.
  [[ $(meson --version) != 0.* ]] || install_from_pypi 'meson>=1.0'
  if $newest_peers; then
    use_newest_cccl
    use_newest_highway
  fi
  # Configuring again finds what has been installed since.
  [[ ! -f $build/build.ninja ]] || meson_options+=(--reconfigure)
  meson setup "${meson_options[@]}" "$build" "$root"
}
