public_include = include_directories('include')
impls_include = include_directories('.', 'include')

# The emulator in tests/ builds core_sources, cpu_sources and kernel_sources again, on the CPU shim.
core_sources = files('basics.c', 'job.c', 'registry.c')
library_args = []
library_deps = [openmp, libm, cuda_runtime]
subdir('cpu')
subdir('cuda')
library_args += cpu_peer_args
library_deps += cpu_peer_deps

library_sources = core_sources + cpu_sources + cpu_peer_sources
if have_gpu
  library_sources += cuda_objects.process(kernel_sources, preserve_path_from: meson.current_source_dir())
  library_args += '-DRADIXLAB_HAVE_KERNELS'
  if get_option('gpu_peers')
    library_sources += cuda_objects.process(gpu_peer_sources)
    library_args += '-DRADIXLAB_HAVE_GPU_PEERS'
  endif
endif

libradixlab = static_library('radixlab', library_sources, include_directories: impls_include,
                             c_args: library_args, dependencies: library_deps)
radixlab_dep = declare_dependency(link_with: libradixlab, include_directories: public_include,
                                  dependencies: library_deps)
