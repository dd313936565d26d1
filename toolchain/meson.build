# CUDA, for the rest of the build:
#   have_gpu                     whether there is an nvcc
#   cuda_objects.process(files)  compiles .cu files to objects that any target takes as sources
#   cuda_runtime                 the static runtime and its headers
#
# Meson's own CUDA language is not used. It looks for nvcc only on the PATH, and in Meson 1.0 it does
# not rebuild a .cu file when a header changes.

usual_places = ['nvcc', '/usr/local/cuda/bin/nvcc', '/opt/cuda/bin/nvcc']
nvcc = find_program(get_option('nvcc') != '' ? get_option('nvcc') : usual_places, required: get_option('gpu'))
have_gpu = nvcc.found()
cuda_version = ''
cuda_args = []
cuda_runtime = []
gpu_archs = []
if not have_gpu
  subdir_done()
endif

cuda_version = run_command(nvcc, '--version', check: true).stdout().split(', V')[1].split()[0]

# Toolkits are laid out in several ways, and a dry run names this one's folders.
cuda_include_args = []
cuda_library_dirs = []
foreach line : run_command(nvcc, '--dryrun', '-c', 'none.cu', check: true).stderr().split('\n')
  foreach word : line.split('"')
    if line.startswith('#$ INCLUDES=') and word.startswith('-I')
      cuda_include_args += '-isystem' + word.substring(2)
    elif line.startswith('#$ LIBRARIES=') and word.startswith('-L')
      cuda_library_dirs += word.substring(2)
    endif
  endforeach
endforeach
cuda_runtime = declare_dependency(
  compile_args: cuda_include_args,
  dependencies: [cxx.find_library('cudart_static', dirs: cuda_library_dirs), dependency('threads'),
                 cxx.find_library('dl'), cxx.find_library('rt'), cc.find_library('stdc++')])

known_archs = run_command(nvcc, '--list-gpu-code', check: true).stdout().replace('sm_', '').split()
foreach arch : get_option('gpu_archs')
  if arch not in known_archs or arch.to_int() < 75
    error('gpu_archs: @0@ is not one of 75 and later among nvcc\'s @1@'.format(arch, ','.join(known_archs)))
  endif
endforeach
wanted_archs = get_option('gpu_archs')
nvidia_smi = find_program('nvidia-smi', required: false)
if wanted_archs == [] and nvidia_smi.found()
  cards = run_command(nvidia_smi, '--query-gpu=compute_cap', '--format=csv,noheader', check: false)
  wanted_archs = cards.stdout().replace('.', '').split()
endif
newest_arch = 0
foreach arch : known_archs
  if arch in wanted_archs and arch.to_int() >= 75
    gpu_archs += arch
    newest_arch = arch.to_int() > newest_arch ? arch.to_int() : newest_arch
  endif
endforeach
if gpu_archs == []
  gpu_archs = ['90']
  newest_arch = 90
endif

cuda_args = ['-std=c++17', get_option('optimization') in ['0', 'g'] ? '-O0' : '-O3',
             '-Xcompiler=-fPIC,-Wall,-Wextra']
foreach arch : gpu_archs
  # The newest also as PTX, which the driver compiles for later cards.
  code = arch.to_int() == newest_arch ? '[sm_@0@,compute_@0@]'.format(arch) : 'sm_' + arch
  cuda_args += '-gencode=arch=compute_@0@,code=@1@'.format(arch, code)
endforeach
if gpu_archs.length() > 1
  cuda_args += '--threads=0'
endif
# Not -G, which changes the kernels beyond recognition: -lineinfo is what the profiler and sanitizer need.
cuda_args += get_option('debug') ? ['-g', '-lineinfo'] : ['-DNDEBUG']
# With neither optimisation nor debugging, a build only shows that the code compiles, and may do so quickly.
if get_option('optimization') == '0' and not get_option('debug') and cuda_version.version_compare('>=12.9')
  cuda_args += '--Ofast-compile=max'
endif
if get_option('werror')
  cuda_args += '-Werror=all-warnings'
endif

cuda_includes = []
foreach folder : ['impls', 'impls/include', 'harness', 'datasets']
  cuda_includes += '-I' + meson.project_source_root() / folder
endforeach
cuda_objects = generator(nvcc, output: '@PLAINNAME@.o', depfile: '@PLAINNAME@.d',
                         arguments: cuda_args + cuda_includes +
                                    ['@EXTRA_ARGS@', '-MMD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'])
