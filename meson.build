project('radixlab', 'c', 'cpp', version: '0.3.0', license: 'MIT', meson_version: '>=1.0.0',
        default_options: ['buildtype=release', 'c_std=c11', 'cpp_std=c++17', 'warning_level=2'])

fs = import('fs')
cc = meson.get_compiler('c')
cxx = meson.get_compiler('cpp')
add_project_arguments('-D_GNU_SOURCE', '-DRADIXLAB_VERSION="@0@"'.format(meson.project_version()), language: 'c')

for_wheel = get_option('wheel')
libm = cc.find_library('m', required: false)

subdir('toolchain')
subdir('impls')

if for_wheel
  subdir('python')
elif get_option('program').disable_auto_if(meson.is_subproject()).allowed()
  openmp = dependency('openmp', language: 'c')
  python = find_program('python3')
  subdir('datasets')
  subdir('scripts')
  subdir('harness')
  man_page = custom_target(
    output: 'radixlab.1', capture: true, install: true, install_dir: get_option('mandir') / 'man1',
    command: [python, files('scripts/manpage.py'), radixlab_program, files('docs/radixlab.1.in')],
    depend_files: ['scripts/compare.py', 'scripts/report.py'])
  install_data('datasets/kmers.py', install_dir: data_folder / 'scripts')
  run_target('bench', command: [files('scripts/bench-machine'), radixlab_program, meson.project_source_root(),
                                meson.project_build_root()])

  if get_option('tests') and not meson.is_subproject()
    cmocka = dependency('cmocka', not_found_message: 'Install libcmocka-dev, or configure with -Dtests=false')
    subdir('examples')
    subdir('python')
    subdir('tests')
    add_test_setup('default', exclude_suites: ['large', 'slurm'], is_default: true)
    add_test_setup('large', exclude_suites: ['slurm'])
    add_test_setup('slurm')
  endif
endif

summary({'GPU sorts': have_gpu ? 'CUDA @0@ for sm_@1@'.format(cuda_version, ', sm_'.join(gpu_archs)) : false,
         'CUB and Thrust': have_gpu and get_option('gpu_peers')}, bool_yn: true)
