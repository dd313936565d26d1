# The package is also laid out whole in the build folder, where the tests import it.
package_sources = ['__init__.py', '_arguments.py', '_core.pyi', '_cupy.py', '_dtensor.py', '_jax.py', '_job.py',
                   '_libraries.py', '_library.py', '_numpy.py', '_overlap.py', '_quantiles.py', '_request.py',
                   '_selection.py', '_shortcut.py', '_sorting.py', '_torch.py', '_torch_calls.py',
                   '_torch_operators.py', '_torch_overrides.py', '_xla.py', 'py.typed', 'torch.py']
package_folder = interpreter.get_install_dir(pure: false) / 'radixlab'

# Not extension_module(), which knows the stable ABI only from Meson 1.3.
module_suffix = 'abi3.so'
module_flags = ['-DPy_LIMITED_API=0x030A0000']
if '@0@'.format(interpreter.get_variable('Py_GIL_DISABLED', 0)) == '1'
  if for_wheel and get_option('python.allow_limited_api')
    error('A free-threaded Python cannot load a module built for the stable ABI. To build one for this Python ' +
          'alone, give pip -Csetup-args=-Dpython.allow_limited_api=false')
  endif
  module_suffix = interpreter.get_variable('SOABI') + '.so'
  module_flags = []
endif
python_package = [shared_module(
  '_core', module_sources, name_prefix: '', name_suffix: module_suffix, c_args: module_flags,
  cpp_args: have_gpu ? '-DRADIXLAB_HAVE_KERNELS' : [], include_directories: impls_include,
  dependencies: [python_headers, cxx.find_library('dl', required: false)], link_with: libradixlab.get_static_lib(),
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / '../exports.map', link_depends: '../exports.map',
  install: for_wheel, install_dir: package_folder, install_tag: 'python-runtime')]
foreach name : package_sources
  python_package += fs.copyfile(name)
endforeach
if for_wheel
  interpreter.install_sources(package_sources, subdir: 'radixlab', pure: false)
endif
