foreach name : ['parallel', 'segments', 'selection', 'changing_keys']
  sources = files('test_@0@.c'.format(name), 'trial.c')
  test(name, executable('test_' + name, sources, include_directories: impls_include,
                        dependencies: [radixlab_dep, datasets_dep, cmocka]),
       suite: 'cpu', timeout: 300)
  test(name + '-asan', executable('test_@0@_asan'.format(name), sources, override_options: emulated_options,
                                  dependencies: [emulated_dep, datasets_dep, cmocka]),
       suite: 'cpu', timeout: 300)
endforeach

foreach name, extra : {'guest': [], 'guest-openmp': [openmp]}
  test(name, executable('test_' + name.underscorify(), 'test_guest.c', include_directories: public_include,
                        link_with: libradixlab.get_shared_lib(),
                        dependencies: [cmocka, dependency('threads'), cc.find_library('dl', required: false), extra]),
       suite: 'cpu', timeout: 120)
endforeach

# Only `parallel` is instrumented. Its objects come before the library, so the linker leaves the library's out.
if get_option('b_sanitize') == 'none' and cc.links('int main(void) {}', args: '-fsanitize=thread', name: 'TSan')
  raced = static_library('raced', parallel_sources, include_directories: impls_include,
                         c_args: ['-fsanitize=thread', '-g1'], override_options: 'optimization=1')
  raced_dep = declare_dependency(link_whole: raced, link_with: [with_peers, sorts], link_args: '-fsanitize=thread',
                                 include_directories: impls_include,
                                 dependencies: [library_deps, cpu_peer_deps, dependency('threads')])
  planted_race = executable('planted_race', 'planted_race.c', c_args: '-fsanitize=thread', dependencies: raced_dep)
  test_races = executable('test_races', 'test_races.c', 'trial.c', dependencies: [raced_dep, datasets_dep, cmocka])
  radixlab_raced = executable('radixlab-raced', objects: radixlab_program.extract_all_objects(recursive: false),
                              link_whole: [harness_lib, bench_lib], dependencies: [raced_dep, bench_deps])
  races_sh = find_program('races.sh')
  test('parallel-races', races_sh, args: [planted_race, test_races], suite: 'cpu', timeout: 300)
  test('check parallel for races', races_sh, suite: 'cpu', timeout: 600,
       args: [planted_race, radixlab_raced, 'check', '--impl', 'parallel', '--quick', '--threads', '1,2,3,16',
              '--dist', 'all', '--n', '300007'])
else
  test('parallel-races', find_program('sh'), args: ['-c', 'echo this build cannot use ThreadSanitizer; exit 77'],
       suite: 'cpu')
endif
