test('api', executable('test_api', 'test_api.c', include_directories: impls_include,
                       dependencies: [radixlab_dep, cmocka, dependency('threads')]),
     env: {'CUDA_VISIBLE_DEVICES': ''}, suite: 'library')

test('choice of device',
     executable('test_choice', 'test_choice.c', files('../../impls/arguments.c', '../../impls/basics.c',
                                                      '../../impls/host.c', '../../impls/job.c',
                                                      '../../impls/segments.c', '../../impls/cpu/threads.c'),
                include_directories: impls_include, c_args: '-DRADIXLAB_HAVE_KERNELS',
                dependencies: [dependency('threads'), libm, cmocka]),
     suite: 'library')

test('two cards',
     executable('test_cards', 'test_cards.c', files('../../impls/basics.c'),
                as_cpp.process(files('../../impls/cuda/platform.cu')), dependencies: [emulator_dep, cmocka],
                link_args: '-Wl,--wrap=cudaGetDevice,--wrap=cudaFuncGetAttributes,--wrap=cudaDriverGetVersion',
                override_options: emulated_options),
     suite: 'library')

test('interface', files('interface.sh'), suite: 'library',
     args: [files('../../impls/include/radixlab.h'), libradixlab.get_shared_lib(), libradixlab.get_static_lib()])

foreach name : ['host', 'options', 'records', 'segments', 'select']
  source = files('test_@0@.c'.format(name))
  real = executable('test_' + name, source, include_directories: impls_include, c_args: library_args,
                    dependencies: [radixlab_dep, cmocka, libm])
  emulated = executable('test_@0@_emulated'.format(name), source, c_args: '-DRADIXLAB_HAVE_KERNELS',
                        dependencies: [emulated_dep, cmocka, libm], override_options: emulated_options)
  test(name + ' on the CPU', real, args: 'cpu', suite: 'library', timeout: 120)
  test(name + ' on the GPU', real, args: 'gpu', suite: 'library', timeout: 120)
  test(name + ' on the CPU, sanitized', emulated, args: 'cpu', suite: 'library', timeout: 120)
  test(name + ' on the emulator', emulated, args: 'gpu', suite: 'library', timeout: 120)
endforeach
