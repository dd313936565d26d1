# What `run` and `tune` are made of. The emulator leaves it out.
bench_sources = files(
  'case.c',
  'checksum.c',
  'clocks.c',
  'heat.c',
  'host.c',
  'machine.c',
  'measure.c',
  'mirror.c',
  'plan.c',
  'presets.c',
  'progress.c',
  'provenance.c',
  'request.c',
  'results.c',
  'resume.c',
  'rows.c',
  'statistics.c',
  'sweep.c',
  'table.c',
  'text.c',
  'tuning.c',
  'turn.c',
  'verify.c',
  'winners.c',
  'workspace.c',
)
bench_sources += have_gpu ? cuda_objects.process('gpu_cuda.cu') : files('gpu_none.c')
bench_args = []
if have_gpu and get_option('gpu_peers')
  bench_sources += cuda_objects.process('mirror_peers.cu')
  bench_args += '-DRADIXLAB_MIRROR_PEERS'
endif

# For machine.csv, which gets published: no flag that names a folder.
c_flags = ['-std=' + get_option('c_std'), '-O' + get_option('optimization')]
foreach flag : get_option('c_args')
  c_flags += flag.contains('/') ? [] : flag
endforeach
build_optimized = get_option('optimization') in ['2', '3', 'plain']
build_instrumented = get_option('b_sanitize') != 'none' or get_option('b_coverage')
settings = configuration_data()
settings.set_quoted('BUILD_C_COMPILER', cc.get_id() + ' ' + cc.version())
settings.set_quoted('BUILD_C_FLAGS', ' '.join(c_flags))
settings.set_quoted('BUILD_CUDA_COMPILER', have_gpu ? 'nvcc ' + cuda_version : '')
settings.set_quoted('BUILD_CUDA_FLAGS', ' '.join(cuda_args))
settings.set10('BUILD_OPTIMIZED', build_optimized)
settings.set10('BUILD_INSTRUMENTED', build_instrumented)
configure_file(output: 'build_settings.h', configuration: settings)

# Naming the repository keeps git from describing another one that this tree was unpacked in.
bench_sources += vcs_tag(
  command: ['git', '--git-dir=' + meson.project_source_root() / '.git', '--work-tree=' + meson.project_source_root(),
            'describe', '--always', '--dirty', '--abbrev=12', '--exclude=*'],
  input: 'build_commit.h.in', output: 'build_commit.h', fallback: 'unknown')

bench_deps = [harness_deps, cc.find_library('csv', has_headers: 'csv.h')]
bench_lib = static_library('bench', bench_sources, c_args: bench_args, dependencies: bench_deps,
                           include_directories: [harness_include, public_include])
