# The emulator in tests/ builds harness_sources and harness_device_sources again, on the CPU shim.
harness_sources = files(
  'check/arena.c',
  'check/case.c',
  'check/command.c',
  'check/inputs.c',
  'check/large.c',
  'check/plan.c',
  'check/reference.c',
  'check/scenarios.c',
  'check/walk.c',
  'device.c',
  'gen.c',
  'input.c',
  'list.c',
  'main.c',
  'messages.c',
  'options.c',
  'output.c',
  'plugin.c',
  'scripts.c',
  'sort.c',
  'supervisor.c',
)
harness_device_sources = files('check/gpu.cu', 'device_cuda.cu')
configure_file(output: 'script_folders.h', configuration: script_folders)
harness_include = include_directories('.', '../datasets')
harness_deps = [openmp, libm, cc.find_library('dl', required: false), datasets_dep]
# Plugins call the library that is linked into the program.
harness_link_args = ['-Wl,--export-dynamic-symbol=radixlab_*']

harness_device = have_gpu ? cuda_objects.process(harness_device_sources) : files('check/gpu_none.c', 'device_none.c')
harness_lib = static_library('harness', harness_sources, harness_device, dependencies: harness_deps,
                             include_directories: [harness_include, public_include])
subdir('bench')

radixlab_program = executable(
  'radixlab', 'run.c', 'tune.c', link_whole: [harness_lib, bench_lib], include_directories: harness_include,
  dependencies: [radixlab_dep, bench_deps], link_args: harness_link_args, install: true)
