# What a release offered keeps working. The files in release-0.1/ record that release, and are never edited.
old_header = include_directories('release-0.1')

old_program = executable('old_program', 'old_program.c', 'old_plugin.c', include_directories: old_header,
                         c_args: library_args, dependencies: cmocka, link_with: libradixlab.get_shared_lib())
test('a program of release 0.1', old_program, suite: 'library')

old_plugin = shared_module('old_plugin', 'old_plugin.c', include_directories: old_header)
test('the interface of release 0.1', files('old_interface.sh'), suite: 'library', timeout: 120,
     args: [radixlab_program, libradixlab.get_shared_lib(), old_plugin])
