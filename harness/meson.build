# tests/emulator builds harness_sources and harness_device_sources again, to run on a CPU.
harness_sources = files(
  'check/arena.c',
  'check/case.c',
  'check/inputs.c',
  'check/large.c',
  'check/plan.c',
  'check/plan_large.c',
  'check/plan_selections.c',
  'check/planner.c',
  'check/reference.c',
  'check/reference_selection.c',
  'check/scenarios.c',
  'check/walk.c',
  'commands/check.c',
  'commands/gen.c',
  'commands/input.c',
  'commands/list.c',
  'commands/output.c',
  'commands/scripts.c',
  'commands/sort.c',
  'commands/sort_offsets.c',
  'commands/sort_top.c',
  'machine/device.c',
  'machine/memory.c',
  'machine/supervisor.c',
  'main.c',
  'messages.c',
  'ops/verify_selection.c',
  'options.c',
  'plugin.c',
  'segments.c',
  'text.c',
)
harness_device_sources = files('check/gpu.cu', 'machine/device_cuda.cu', 'ops/verify_selection_cuda.cu')
configure_file(output: 'script_folders.h', configuration: script_folders)
harness_include = include_directories('.', '../datasets')
harness_deps = [openmp, libm, cc.find_library('dl', required: false), datasets_dep]
# Plugins call the library that is linked into the program.
harness_link_args = ['-Wl,--export-dynamic-symbol=radixlab_*']

harness_device = files('check/gpu_none.c', 'machine/device_none.c')
if have_gpu
  harness_device = cuda_objects.process(harness_device_sources)
endif
harness_lib = static_library('harness', harness_sources, harness_device, dependencies: harness_deps,
                             include_directories: [harness_include, public_include])

# What `run`, `tune` and `explain` are made of. The emulator leaves it out.
bench_sources = files(
  'commands/request.c',
  'commands/table.c',
  'machine/clocks.c',
  'machine/host.c',
  'machine/machine.c',
  'measure/measure.c',
  'measure/once.c',
  'measure/progress.c',
  'measure/rivals.c',
  'measure/sample.c',
  'measure/streams.c',
  'measure/tuning.c',
  'measure/workspace.c',
  'ops/case.c',
  'ops/mirror.c',
  'ops/mirror_methods.c',
  'ops/operation.c',
  'ops/sort.c',
  'ops/verify.c',
  'plan/axes.c',
  'plan/plan.c',
  'plan/presets.c',
  'plan/sweep.c',
  'results/checksum.c',
  'results/columns.c',
  'results/provenance.c',
  'results/results.c',
  'results/resume.c',
  'results/rows.c',
  'results/winners.c',
  'statistics.c',
)
if have_gpu
  bench_sources += cuda_objects.process('machine/gpu_cuda.cu', 'ops/verify_cuda.cu')
else
  bench_sources += files('machine/gpu_none.c', 'ops/verify_none.c')
endif
bench_args = []
if have_gpu and get_option('gpu_peers')
  bench_sources += cuda_objects.process('ops/mirror_peers.cu')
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
  input: 'results/build_commit.h.in', output: 'build_commit.h', fallback: 'unknown')

bench_deps = [harness_deps, cc.find_library('csv', has_headers: 'csv.h')]
bench_lib = static_library('bench', bench_sources, c_args: bench_args, dependencies: bench_deps,
                           include_directories: [harness_include, public_include])

radixlab_program = executable(
  'radixlab', 'commands/explain.c', 'commands/run.c', 'commands/tune.c', link_whole: [harness_lib, bench_lib],
  include_directories: harness_include, dependencies: [radixlab_dep, bench_deps], link_args: harness_link_args,
  install: true)
