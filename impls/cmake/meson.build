# What CMake's find_package(radixlab) reads.
cmake_folder = get_option('libdir') / 'cmake/radixlab'
foreach name : ['radixlabConfig.cmake', 'radixlabConfigVersion.cmake']
  configure_file(input: name + '.in', output: name, format: 'cmake@', install_dir: cmake_folder,
                 configuration: {'VERSION': meson.project_version(), 'POINTER_BYTES': cc.sizeof('void *'),
                                 'CMAKE_FOLDER': get_option('prefix') / cmake_folder,
                                 'INCLUDE_FOLDER': get_option('prefix') / get_option('includedir')})
endforeach
