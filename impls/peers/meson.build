# Other libraries' sorts. qsort is always built, and the GPU peers are if there is an nvcc.
cpu_sources += files('qsort.c')
gpu_peer_sources = files('cub32.cu', 'cub64_thrust.cu', 'cub_merge.cu', 'peers.cu')

# Each of the rest is built if its library is there.
cpu_peer_sources = []
cpu_peer_args = []
cpu_peer_deps = []

highway = dependency('libhwy-contrib', required: get_option('cpu_peers'))
if highway.found()
  cpu_peer_sources += files('vqsort.cpp')
  cpu_peer_args += ['-DRADIXLAB_HAVE_HWY', '-DHIGHWAY_VERSION="@0@"'.format(highway.version())]
  cpu_peer_deps += highway
endif

if cxx.has_header('ips4o.hpp', required: get_option('cpu_peers'))
  cpu_peer_sources += files('ips4o.cpp')
  cpu_peer_args += '-DRADIXLAB_HAVE_IPS4O'
  # IPS4o's 16-byte atomics are calls into libatomic, which comes with the compiler.
  cpu_peer_deps += [dependency('openmp', language: 'cpp'), cxx.find_library('atomic', required: false)]
endif
