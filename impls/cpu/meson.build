# The race test builds parallel_sources again, with threads of its own in place of team.c.
parallel_sources = files('parallel/avx2.c', 'parallel/avx512.c', 'parallel/leaf.c', 'parallel/parallel.c',
                         'parallel/passes.c', 'parallel/pieces.c', 'parallel/portable.c')
cpu_sources = files('backend.c', 'qsort.c', 'serial.c', 'serial_decimal.c', 'parallel/team.c') + parallel_sources

# Each peer is built if its library is there.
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
