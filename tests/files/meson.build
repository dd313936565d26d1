test('generators', executable('test_generate', 'test_generate.c', dependencies: [datasets_dep, cmocka]),
     suite: 'files', timeout: 120)

test('readers', executable('test_readers', 'test_readers.c', dependencies: [datasets_dep, cmocka]), suite: 'files')

test('memory limits',
     executable('test_memory', 'test_memory.c', link_with: harness_lib, include_directories: harness_include,
                dependencies: [harness_deps, radixlab_dep, cmocka]),
     workdir: meson.current_source_dir(), suite: 'files')

test('fuzzing corpus',
     executable('test_corpus', 'test_corpus.c', 'fuzz_readers.c', key_file_sources,
                c_args: sanitizers + ['-DLINE_LIMIT=128', '-g1'], link_args: sanitizers,
                include_directories: ['../../datasets', impls_include], dependencies: [openmp, libm, libcsv],
                override_options: emulated_options),
     workdir: meson.current_source_dir(), suite: 'files', timeout: 120)

program_environment = {'RADIXLAB': radixlab_program.full_path(), 'PYTHONDONTWRITEBYTECODE': '1'}
foreach name : ['binary', 'commands', 'kmers', 'limits', 'text']
  test(name, python, args: files('test_@0@.py'.format(name)), env: program_environment,
       depends: radixlab_program, suite: 'files', timeout: 120)
endforeach

# Debian installs NumPy for its own Python, which need not be the first on the path.
has_numpy = run_command(python, '-c', 'import numpy', check: false).returncode() == 0
foreach name : ['numpy', 'segments']
  test('sort and ' + name, has_numpy ? python : find_program('/usr/bin/python3', 'python3'),
       args: files('test_@0@.py'.format(name)), env: program_environment, depends: radixlab_program,
       suite: 'files', timeout: 120)
endforeach
