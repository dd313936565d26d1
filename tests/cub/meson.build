on_emulator = {}
foreach name : ['same_bytes', 'beyond_cub']
  on_emulator += {name: executable(name + '_emulated', as_cpp.process(name + '.cu'), dependencies: emulated_dep,
                                   override_options: ['optimization=0', 'b_sanitize=none', 'b_lto=false'])}
endforeach
test('cub.cuh, emulated', on_emulator['same_bytes'], suite: ['cub', 'emulated'], timeout: 300)
test('cub.cuh beyond CUB, emulated', files('beyond_cub.sh'), args: on_emulator['beyond_cub'], suite: ['cub', 'emulated'],
     timeout: 120)
test('cub.cuh refuses', files('refusals.sh'), suite: 'cub', timeout: 120,
     args: [cxx.cmd_array(), '-I' + meson.project_source_root() / 'impls/include',
            '-I' + meson.project_source_root() / 'tests/emulator/include'])

if have_gpu
  user_program = {'dependencies': cuda_runtime, 'link_with': libradixlab.get_shared_lib(), 'link_language': 'cpp'}
  same_bytes = executable('same_bytes', cuda_objects.process('same_bytes.cu'), kwargs: user_program)
  # Minutes to compile, and of no use without a GPU.
  same_bytes_cub = executable('same_bytes_cub', cuda_objects.process('same_bytes.cu', extra_args: '-DWITH_CUB'),
                              dependencies: cuda_runtime, link_language: 'cpp', build_by_default: nvidia_smi.found())
  test('cub.cuh and CUB', files('same_bytes.sh'), args: [same_bytes, nvidia_smi.found() ? same_bytes_cub : []],
       suite: ['cub', 'gpu'], timeout: 300)
  test('cub.cuh beyond CUB', files('beyond_cub.sh'), suite: ['cub', 'gpu'], timeout: 120,
       args: executable('beyond_cub', cuda_objects.process('beyond_cub.cu'), kwargs: user_program))
  if get_option('gpu_peers')
    test('the CUB peers', executable('peers', cuda_objects.process('peers.cu'), kwargs: user_program),
         suite: ['cub', 'gpu'], timeout: 120)
  endif

  for_default_arch = generator(nvcc, output: '@PLAINNAME@.o', depfile: '@PLAINNAME@.d',
                               arguments: host_compiler_args + cuda_includes +
                                          ['-std=c++17', '-O1', '-Xcompiler=-fPIC', '-MMD', '-MF', '@DEPFILE@', '-c',
                                           '@INPUT@', '-o', '@OUTPUT@'])
  # Alone on the card, since other work would hide a kernel that starts early.
  test('a follower sees the whole result', executable('follower', for_default_arch.process('follower.cu'), kwargs: user_program),
       suite: ['cub', 'gpu'], timeout: 300, is_parallel: false)
endif
