same_bytes_emulated = executable('same_bytes_emulated', as_cpp.process('same_bytes.cu'), dependencies: emulated_dep,
                                 override_options: ['optimization=0', 'b_sanitize=none', 'b_lto=false'])
test('cub.cuh, emulated', same_bytes_emulated, suite: ['cub', 'emulated'], timeout: 300)
test('cub.cuh refuses', files('refusals.sh'), suite: 'cub', timeout: 120,
     args: [cxx.cmd_array(), '-I' + meson.project_source_root() / 'impls/include',
            '-I' + meson.project_source_root() / 'tests/emulator/include'])

if have_gpu
  same_bytes = executable('same_bytes', cuda_objects.process('same_bytes.cu'), dependencies: cuda_runtime,
                          link_with: libradixlab.get_shared_lib(), link_language: 'cpp')
  # Minutes to compile, and of no use without a GPU.
  same_bytes_cub = executable('same_bytes_cub', cuda_objects.process('same_bytes.cu', extra_args: '-DWITH_CUB'),
                              dependencies: cuda_runtime, link_language: 'cpp', build_by_default: nvidia_smi.found())
  test('cub.cuh and CUB', files('same_bytes.sh'), args: [same_bytes, nvidia_smi.found() ? same_bytes_cub : []],
       suite: ['cub', 'gpu'], timeout: 300)
endif
