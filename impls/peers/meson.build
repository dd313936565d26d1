# Other libraries' sorts. qsort is always built, and the GPU peers are if there is an nvcc.
cpu_sources += files('qsort.c')
gpu_peer_sources = files('cub32.cu', 'cub64_thrust.cu', 'cub_batched_topk.cu', 'cub_merge.cu', 'cub_packed.cu',
                         'cub_segmented.cu', 'cub_segmented_radix.cu', 'cub_topk.cu', 'peers.cu')
gpu_peer_args = get_option('all_peer_types') ? ['-DRADIXLAB_ALL_PEER_TYPES'] : []

# Each of the rest is built if its library is there.
cpu_peer_sources = []
cpu_peer_args = []
cpu_peer_deps = []

if get_option('highway') == '' or get_option('cpu_peers').disabled()
  highway = dependency('libhwy-contrib', required: get_option('cpu_peers'))
else
  prefix = meson.project_source_root() / get_option('highway')
  if not fs.is_file(prefix / 'include/hwy/contrib/sort/vqsort.h')
    error('highway: @0@ has no include/hwy/contrib/sort/vqsort.h'.format(prefix))
  endif
  # Every Highway has the same soname. An RPATH, unlike a RUNPATH, is searched before LD_LIBRARY_PATH.
  highway = declare_dependency(compile_args: '-isystem' + prefix / 'include',
                               link_args: ['-L' + prefix / 'lib', '-lhwy_contrib', '-lhwy',
                                           '-Wl,-rpath,' + prefix / 'lib', '-Wl,--disable-new-dtags'])
endif
if highway.found()
  cpu_peer_sources += files('vqsort.cpp')
  cpu_peer_args += '-DRADIXLAB_HAVE_HWY'
  cpu_peer_deps += highway
endif

if cxx.has_header('ips4o.hpp', required: get_option('cpu_peers'))
  # IPS4o has no version number, so a checksum of its headers stands for one.
  checksum = run_command('sh', '-c', '"$@" | grep -o "/[^ ]*/ips4o/[^ ]*" | xargs cat | cksum', 'sh', cxx.cmd_array(),
                         get_option('cpp_args'), '-M', '-x', 'c++', '-include', 'ips4o.hpp', '/dev/null', check: true)
  cpu_peer_sources += files('ips4o.cpp')
  cpu_peer_args += ['-DRADIXLAB_HAVE_IPS4O', '-DIPS4O_CHECKSUM="@0@"'.format(checksum.stdout().split()[0])]
  # IPS4o's 16-byte atomics are calls into libatomic, which comes with the compiler.
  cpu_peer_deps += [dependency('openmp', language: 'cpp'), cxx.find_library('atomic', required: false)]
endif
