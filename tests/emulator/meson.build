# The emulator, and the library built again on top of it with ASan and UBSan.
sanitizers = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all']
if not cxx.links('int main() {}', args: sanitizers, name: 'ASan and UBSan')
  warning('this compiler lacks ASan or UBSan, so the emulator checks results but not memory accesses')
  sanitizers = []
endif

# The emulator itself is not instrumented: ASan would take each switch of fibers for an abandoned stack.
emulator_include = include_directories('include')
libemulator = static_library('emulator', 'block.cpp', 'card.cpp', 'fibers.cpp', 'grid.cpp', 'shared_memory.cpp',
                             'streams.cpp', include_directories: emulator_include,
                             cpp_args: cxx.get_supported_arguments('-fcf-protection=none'),
                             override_options: ['optimization=2', 'b_sanitize=none', 'b_lto=false'])

emulated_options = ['optimization=1', 'b_sanitize=none', 'b_lto=false']
emulator_dep = declare_dependency(
  link_with: libemulator, include_directories: [emulator_include, impls_include], link_args: sanitizers,
  compile_args: sanitizers + ['-DRADIXLAB_EMULATED', '-g1', '-fno-strict-aliasing', '-Wno-unknown-pragmas',
                              '-iquote', meson.global_build_root()])

# Meson picks a compiler by suffix, so each .cu file is included from a .cpp file of one line.
as_cpp = generator(find_program('echo'), arguments: ['#include "@INPUT@"'], output: '@BASENAME@.cpp',
                   capture: true)

libemulated = static_library('emulated', core_sources, cpu_sources, as_cpp.process(kernel_sources),
                             c_args: '-DRADIXLAB_HAVE_KERNELS', dependencies: [emulator_dep, openmp, libm],
                             override_options: emulated_options)
emulated_dep = declare_dependency(link_with: libemulated, dependencies: [emulator_dep, openmp, libm])

radixlab_emulated = executable('radixlab-emulated', harness_sources, as_cpp.process(harness_device_sources),
                               include_directories: harness_include,
                               dependencies: [emulated_dep, harness_deps], link_args: harness_link_args,
                               c_args: '-ffunction-sections', override_options: emulated_options)

planted = executable('planted', 'planted.cpp', dependencies: emulator_dep, override_options: emulated_options)
foreach class : sanitizers == [] ? ['Emulator'] : ['Emulator', 'Sanitizers']
  test('planted faults, ' + class.to_lower(), find_program('python3'), args: [files('test_planted.py'), planted, class],
       suite: 'emulated', timeout: 120)
endforeach
