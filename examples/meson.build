# Built for the tests, against the shared library as a user's program would be.
cpu_examples = {}
foreach name : ['select_top', 'sort_host', 'sort_records']
  cpu_examples += {name: executable(name, name + '.c', include_directories: public_include,
                                    link_with: libradixlab.get_shared_lib())}
endforeach
gpu_example_sources = {'sort_device': files('sort_device.cu'), 'sort_records_gpu': files('sort_records_gpu.cu'),
                       'sort_like_cub': files('sort_like_cub.cu')}
gpu_examples = {}

# A plugin does not link the library: it calls the one in the program that loads it.
shell_plugin = shared_module('shell', 'plugin_shell.c', name_prefix: '', include_directories: public_include)

if have_gpu
  foreach name, source : gpu_example_sources
    gpu_examples += {name: executable(name, cuda_objects.process(source), dependencies: cuda_runtime,
                                      link_with: libradixlab.get_shared_lib(), link_language: 'cpp')}
  endforeach
  bitonic_plugin = shared_module('bitonic', cuda_objects.process('plugin_bitonic.cu'), name_prefix: '',
                                 dependencies: cuda_runtime, link_language: 'cpp')
  wrapper_plugin = shared_module('wrapper', cuda_objects.process('plugin_wrapper.cu'), name_prefix: '',
                                 dependencies: cuda_runtime, link_language: 'cpp')
endif
