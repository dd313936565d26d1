# The emulator in tests/ builds harness_sources and harness_device_sources again, on the CPU shim.
harness_sources = files(
  'device.c',
  'gen.c',
  'input.c',
  'main.c',
  'messages.c',
  'options.c',
  'output.c',
  'plugin.c',
  'scripts.c',
  'sort.c',
  'supervisor.c',
)
harness_device_sources = files('device_cuda.cu')
configure_file(output: 'script_folders.h', configuration: script_folders)
harness_include = include_directories('.', '../datasets')
harness_deps = [openmp, libm, cc.find_library('dl', required: false), get_variable('datasets_dep', [])]
# Plugins call the library that is linked into the program.
harness_link_args = ['-Wl,--export-dynamic-symbol=radixlab_*', '-Wl,--gc-sections']

radixlab_program = executable(
  'radixlab', harness_sources,
  have_gpu ? cuda_objects.process(harness_device_sources) : files('device_none.c'),
  include_directories: harness_include, dependencies: [radixlab_dep, harness_deps],
  c_args: '-ffunction-sections', link_args: harness_link_args, install: true)
