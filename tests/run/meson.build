unit_tests = {}
foreach name : ['statistics', 'verify', 'parts']
  unit_tests += {name: executable('test_' + name, 'test_@0@.c'.format(name), link_with: [bench_lib, harness_lib],
                                  include_directories: harness_include,
                                  dependencies: [bench_deps, radixlab_dep, cmocka])}
endforeach
fake_nvml = shared_module('nvidia-ml', 'fake_nvml.c', name_suffix: 'so.1')

test('statistics', unit_tests['statistics'], suite: 'run')
test('verifier', unit_tests['verify'], suite: 'run')
test('verifier on the GPU', unit_tests['verify'], args: 'gpu', suite: ['run', 'gpu'])
finds_fake_nvml = environment()
finds_fake_nvml.prepend('LD_LIBRARY_PATH', meson.current_build_dir())
test('parts', unit_tests['parts'], suite: 'run', depends: fake_nvml, env: finds_fake_nvml)

trouble = shared_module('trouble', 'trouble.c', name_prefix: '', include_directories: public_include)
no_locks = shared_module('no_locks', 'no_locks.c')
trouble_gpu = trouble
if have_gpu
  trouble_gpu = shared_module('trouble_gpu', cuda_objects.process('trouble_gpu.cu'), name_prefix: '',
                              dependencies: cuda_runtime, link_language: 'cpp')
endif

# The GPU's test runs alone, since sharing the card delays the trials that find a sort's stream.
foreach name, plugin : {'planning': trouble, 'measuring': trouble, 'resuming': trouble, 'selecting': faulty_selections,
                        'gpu': trouble_gpu}
  test(name, python, args: ['-B', files('test_@0@.py'.format(name))], depends: [radixlab_program, plugin, no_locks],
       suite: name == 'gpu' ? ['run', 'gpu'] : 'run', is_parallel: name != 'gpu', timeout: 300,
       env: {'RADIXLAB': radixlab_program.full_path(), 'TROUBLE': plugin.full_path(), 'NO_LOCKS': no_locks.full_path(),
             'CAN_TIME': (build_optimized and not build_instrumented).to_string()})
endforeach
