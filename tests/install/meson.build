foreach name, program : cpu_examples + gpu_examples
  test('example ' + name, files('example.sh'), args: [name, program], suite: 'install')
endforeach
foreach name, source : gpu_example_sources
  program = executable(name + '_emulated', as_cpp.process(source), dependencies: emulated_dep,
                       override_options: emulated_options)
  test('example @0@, emulated'.format(name), files('example.sh'), args: [name, program], suite: 'install')
endforeach

test('plugin shell', files('plugin.sh'), args: [radixlab_program, shell_plugin, 'shell'], suite: 'install',
     timeout: 300)
test('subproject', files('subproject.sh'), args: meson.project_source_root(), suite: 'install', timeout: 300)

install_args = [meson.project_build_root(), get_option('prefix'), meson.project_source_root() / 'examples']
installed = [radixlab_program, man_page, libradixlab.get_shared_lib(), libradixlab.get_static_lib()]
test('installed', files('installed.sh'), args: install_args, depends: installed, suite: 'install', timeout: 300)
test('installed, from CMake', files('cmake.sh'), args: install_args, depends: installed, suite: 'install', timeout: 300)
released_args = [meson.project_build_root(), get_option('prefix'), meson.project_source_root()]
test('examples of release 0.2', files('released_examples.sh'), args: released_args, depends: installed,
     suite: 'install', timeout: 300)

if have_gpu
  test('CUDA examples of release 0.2', files('released_examples.sh'), args: released_args + [nvcc.full_path()],
       depends: installed, suite: 'install', timeout: 600)
  test('installed, from CMake and CUDA', files('cmake.sh'), args: install_args + [nvcc.full_path()],
       depends: installed, suite: 'install', timeout: 300)
  test('plugin bitonic', files('plugin.sh'), args: [radixlab_program, bitonic_plugin, 'bitonic'],
       suite: 'install', timeout: 300)
  test('plugin wrapper', files('plugin.sh'), args: [radixlab_program, wrapper_plugin, 'wrapped'],
       suite: 'install', timeout: 300)
  test('installed, from CUDA', files('installed_cuda.sh'), args: install_args + [nvcc.full_path()],
       depends: installed, suite: 'install', timeout: 300)
endif
