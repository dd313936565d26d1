# Each test skips if it lacks its library or a GPU. CI puts PyTorch and JAX for the CPU in the build folder.
with_numpy = has_numpy ? python : find_program('/usr/bin/python3', 'python3')
with_frameworks = find_program(meson.project_build_root() / 'frameworks/bin/python', required: false)
with_frameworks = with_frameworks.found() ? with_frameworks : python
package_tests = {'NumPy': ['numpy'], 'CuPy': ['cupy'], 'JAX': ['jax', 'cpu'], 'JAX on the GPU': ['jax', 'gpu'],
                 'PyTorch': ['torch', 'cpu'], 'PyTorch on the GPU': ['torch', 'gpu'],
                 'PyTorch operators': ['torch_operators', 'cpu'],
                 'PyTorch operators on the GPU': ['torch_operators', 'gpu'],
                 'PyTorch enabled': ['torch_enable', 'cpu'], 'PyTorch enabled on the GPU': ['torch_enable', 'gpu'],
                 'DTensors': ['torch_shards']}
foreach name, words : package_tests
  if python_package.length() == 0
    test('package with ' + name, python, args: ['-c', 'print("skipped: no Python.h"); exit(77)'], suite: 'python')
    continue
  endif
  on_gpu = name == 'CuPy' or 'gpu' in words
  with_library = on_gpu ? python : with_frameworks
  test('package with ' + name, words[0] == 'numpy' ? with_numpy : with_library,
       args: ['-B', files('test_@0@.py'.format(words[0])), words.length() > 1 ? words[1] : []],
       env: {'PYTHONPATH': meson.project_build_root() / 'python'}, depends: python_package,
       suite: on_gpu ? ['python', 'gpu'] : 'python', timeout: 900, priority: 2)
endforeach

lines_sources = files('test_lines.cu', '../../python/pytorch/lines.cu')
test('lines of a tensor, emulated', executable('test_lines_emulated', as_cpp.process(lines_sources),
                                               dependencies: emulator_dep, override_options: emulated_options),
     suite: ['python', 'emulated'], timeout: 120)
if have_gpu
  test('lines of a tensor, gpu', executable('test_lines', cuda_objects.process(lines_sources),
                                            dependencies: cuda_runtime, link_language: 'cpp'), suite: ['python', 'gpu'])
endif
