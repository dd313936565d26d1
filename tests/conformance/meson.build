check_sh = find_program('check.sh')

# Each line of the registry brings its own tests.
foreach line : fs.read('../../impls/registry.def').split('\n')
  if not line.startswith('SORT(')
    continue
  endif
  group = line.split('(')[1].split(',')[0]
  name = line.split('"')[1]
  on_gpu = group in ['KERNEL', 'TUNED_KERNEL', 'GPU_PEER']
  test('check ' + name, check_sh, args: [radixlab_program, '--impl', name], suite: on_gpu ? 'gpu' : 'conformance',
       timeout: 300)
  if group in ['CPU', 'KERNEL', 'TUNED_KERNEL']
    test('emulated ' + name, radixlab_emulated, args: ['check', '--impl', name], suite: 'emulated', timeout: 900,
         priority: 1)
  endif
  # The large cases have unsigned keys, and CUB's top-k is built only for floats.
  if (on_gpu and not name.endswith('-topk')) or name == 'parallel'
    test('large ' + name, check_sh, args: [radixlab_program, '--impl', name, '--scenario', 'large'], suite: 'large',
         is_parallel: false, timeout: 3600)
  endif
  # These pick their shapes from the card's shared memory.
  foreach kib : {'hybrid': ['64', '99'], 'onesweep': ['64']}.get(name, [])
    options = ['--impl', name, '--shared-kib', kib, '--seed', kib]
    title = '@0@ with @1@ KiB'.format(name, kib)
    test('check ' + title, check_sh, args: [radixlab_program, options], suite: 'gpu', timeout: 300)
    test('emulated ' + title, radixlab_emulated, args: ['check', options], suite: 'emulated', timeout: 900,
         env: ['RADIXLAB_EMULATOR_SHARED_KIB=' + kib, 'RADIXLAB_EMULATOR_SEED=' + kib,
               'RADIXLAB_EMULATOR_RESIDENT=' + (kib == '64' ? '2' : '1')], priority: 1)
  endforeach
endforeach

test('reference', executable('test_reference', 'test_reference.c', '../../harness/check/inputs.c',
                             '../../harness/check/reference.c', '../../harness/check/reference_selection.c',
                             '../../harness/text.c',
                             include_directories: harness_include,
                             dependencies: [radixlab_dep, datasets_dep, dependency('cmocka')]),
     suite: 'conformance')

faulty_selections = shared_module('faulty_selections', 'faulty_selections.c',
                                  include_directories: [harness_include, impls_include])
faulty_sorts = shared_module('faulty_sorts', 'faulty_sorts.c', include_directories: public_include)
foreach class, suite : {'Cpu': 'conformance', 'Emulated': 'emulated', 'Gpu': 'gpu'}
  test('check finds faults, ' + class.to_lower(), find_program('python3'), suite: suite, timeout: 300,
       args: [files('test_check.py'), radixlab_program, radixlab_emulated, faulty_sorts, faulty_selections, class])
endforeach

test('primitives, emulated', executable('test_primitives_emulated', as_cpp.process('test_primitives.cu'),
                                        dependencies: emulator_dep, override_options: emulated_options),
     suite: 'emulated')
if have_gpu
  test('primitives, gpu', executable('test_primitives', cuda_objects.process('test_primitives.cu'),
                                     dependencies: cuda_runtime, link_language: 'cpp'), suite: 'gpu')
endif
