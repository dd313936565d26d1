# The package is also laid out whole in the build folder, where the tests import it.
package_sources = ['__init__.py', '_core.pyi', '_jax.py', '_job.py', '_libraries.py', '_library.py', '_numpy.py',
                   '_request.py', '_sorting.py', '_torch.py', 'py.typed', 'torch.py']
package_folder = interpreter.get_install_dir(pure: false) / 'radixlab'

# Not extension_module(), which knows the stable ABI only from Meson 1.3.
python_package = [shared_module(
  '_core', '../core.c', name_prefix: '', name_suffix: 'abi3.so', c_args: '-DPy_LIMITED_API=0x030A0000',
  include_directories: public_include, dependencies: python_headers, link_with: libradixlab.get_static_lib(),
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / '../exports.map', link_depends: '../exports.map',
  install: for_wheel, install_dir: package_folder, install_tag: 'python-runtime')]
foreach name : package_sources
  python_package += fs.copyfile(name)
endforeach
if for_wheel
  interpreter.install_sources(package_sources, subdir: 'radixlab', pure: false)
endif
