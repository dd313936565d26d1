public_include = include_directories('include')
impls_include = include_directories('.', 'include')

# tests/emulator builds core_sources, cpu_sources and kernel_sources again, to run on a CPU.
api_sources = files('arguments.c', 'basics.c', 'host.c', 'job.c', 'records.c', 'segments.c')
core_sources = api_sources + files('registry.c')
subdir('cpu')
subdir('cuda')
subdir('peers')

library_sources = api_sources + cpu_sources
library_args = []
library_deps = [dependency('threads'), libm, cuda_runtime]
if have_gpu
  library_sources += cuda_objects.process(kernel_sources, preserve_path_from: meson.current_source_dir())
  library_args += '-DRADIXLAB_HAVE_KERNELS'
  if get_option('gpu_peers')
    library_sources += cuda_objects.process(gpu_peer_sources, extra_args: gpu_peer_args)
    library_args += '-DRADIXLAB_HAVE_GPU_PEERS'
  endif
endif

# Everything but the registry, compiled once for the three libraries below.
sorts = static_library('sorts', library_sources, include_directories: impls_include, pic: true,
                       c_args: [library_args, '-fno-semantic-interposition'], dependencies: library_deps)

# What is installed leaves out the CPU peers, and so needs only the CUDA runtime.
libradixlab = both_libraries(
  'radixlab', 'registry.c', objects: sorts.extract_all_objects(recursive: false), version: meson.project_version(),
  soversion: 0, include_directories: impls_include, c_args: library_args, dependencies: library_deps,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map', link_depends: 'exports.map',
  install: not for_wheel, build_by_default: not for_wheel)
if not for_wheel
  install_headers('include/radixlab.h')
  install_headers('include/radixlab/cub.cuh', 'include/radixlab/cub_job.cuh', 'include/radixlab/cub_kernels.cuh',
                  'include/radixlab/plugin.h', subdir: 'radixlab')
  import('pkgconfig').generate(libradixlab, description: 'Interchangeable radix sorts for the CPU and NVIDIA GPUs')
  subdir('cmake')
endif
meson.override_dependency('radixlab', declare_dependency(
  link_with: get_option('default_library') == 'static' ? libradixlab.get_static_lib() : libradixlab.get_shared_lib(),
  include_directories: public_include))

# The program and the tests get the CPU peers too, and every function, since plugins may call any of them.
with_peers = static_library('with-peers', 'registry.c', cpu_peer_sources, include_directories: impls_include,
                            c_args: library_args + cpu_peer_args, cpp_args: cpu_peer_args,
                            dependencies: library_deps + cpu_peer_deps, build_by_default: false)
radixlab_dep = declare_dependency(link_whole: [sorts, with_peers], include_directories: public_include,
                                  dependencies: library_deps + cpu_peer_deps)
