project('radixlab', 'c', 'cpp', version: '0.1.0', license: 'MIT', meson_version: '>=1.0.0',
        default_options: ['buildtype=release', 'c_std=c11', 'cpp_std=c++17', 'warning_level=2'])

fs = import('fs')
cc = meson.get_compiler('c')
cxx = meson.get_compiler('cpp')
add_project_arguments('-D_GNU_SOURCE', '-DRADIXLAB_VERSION="@0@"'.format(meson.project_version()), language: 'c')

openmp = dependency('openmp', language: 'c')
libm = cc.find_library('m', required: false)

have_gpu = add_languages('cuda', required: get_option('gpu'), native: false)
cuda_runtime = []
cuda_args = []
if have_gpu
  cuda_runtime = dependency('cuda', modules: ['cudart_static'], static: true)
  cuda_args = ['-std=c++17', '-gencode=arch=compute_90,code=[sm_90,compute_90]']
endif

subdir('impls')
subdir('datasets')
subdir('harness')
if get_option('tests')
  subdir('tests')
endif
