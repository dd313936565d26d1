# Each test skips if it lacks its library or a GPU. CI has only NumPy.
package_tests = {'NumPy': ['numpy'], 'CuPy': ['cupy'], 'JAX': ['jax', 'cpu'], 'JAX on the GPU': ['jax', 'gpu'],
                 'PyTorch': ['torch', 'cpu'], 'PyTorch on the GPU': ['torch', 'gpu']}
foreach name, words : package_tests
  if python_package.length() == 0
    test('package with ' + name, python, args: ['-c', 'print("skipped: no Python.h"); exit(77)'], suite: 'python')
    continue
  endif
  test('package with ' + name, words[0] == 'numpy' and not has_numpy ? find_program('/usr/bin/python3', 'python3') : python,
       args: ['-B', files('test_@0@.py'.format(words[0])), words.length() > 1 ? words[1] : []],
       env: {'PYTHONPATH': meson.project_build_root() / 'python'}, depends: python_package,
       suite: name == 'CuPy' or 'gpu' in words ? ['python', 'gpu'] : 'python', timeout: 600)
endforeach
