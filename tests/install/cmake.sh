#!/usr/bin/env bash
# cmake.sh BUILD PREFIX EXAMPLES [NVCC]: find_package(radixlab) works on an installation that has been moved.
# With an nvcc, the program is the CUB user's.
# shellcheck source=tests/install/common.sh
. "$(dirname "$0")/common.sh"
command -v cmake >/dev/null || { echo "skipped: CMake is not installed" >&2 && exit 77; }
enter_temporary_folder
(install_build "$1" "$2")
mv "staged$2" "moved here"
rm -r staged
unset LD_LIBRARY_PATH # Meson points it at the build folder

language=C source=sort_host.c options=()
(($# < 4)) || language=CUDA source=sort_like_cub.cu options=("-DCMAKE_CUDA_COMPILER=$4" -DCMAKE_CUDA_ARCHITECTURES=75)
cp "$3/$source" .
cat >CMakeLists.txt <<CMAKE
cmake_minimum_required(VERSION 3.18)
project(user $language)
find_package(radixlab 99 QUIET)
if(radixlab_FOUND)
  message(FATAL_ERROR "radixlab passed for a later version")
endif()
find_package(radixlab 0.2 REQUIRED)
find_package(radixlab 0.3 REQUIRED)
find_package(radixlab REQUIRED)
add_executable(app $source)
target_link_libraries(app PRIVATE radixlab::radixlab)
CMAKE
cmake -G Ninja -B build -DCMAKE_PREFIX_PATH="$PWD/moved here" "${options[@]}"
cmake --build build
[[ $(ldd build/app) == *"$PWD/moved here/"*libradixlab.so.0* ]]
expect_example "${source%.*}" build/app
