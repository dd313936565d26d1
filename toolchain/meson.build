# CUDA, for the rest of the build:
#   have_gpu                     whether there is an nvcc that can build the kernels
#   cuda_objects.process(files)  compiles .cu files to objects that any target takes as sources
#   cuda_runtime                 the static runtime and its headers
#
# Meson's own CUDA language is not used. It looks for nvcc only on the PATH, and in Meson 1.0 it does
# not rebuild a .cu file when a header changes.

oldest_cuda = '12.0'

have_gpu = false
cuda_version = ''
cuda_args = []
cuda_runtime = []
gpu_archs = []
if get_option('gpu').disabled()
  subdir_done()
endif

# The C++ compiler, without a launcher such as ccache before it or flags after it.
host_compiler = ''
foreach word : cxx.cmd_array()
  host_compiler = word.startswith('-') ? host_compiler : word
endforeach

# Takes the first nvcc that is new enough and compiles an empty file.
complaints = []
usual_places = ['nvcc', '/usr/local/cuda/bin/nvcc', '/opt/cuda/bin/nvcc']
foreach place : get_option('nvcc') != '' ? [get_option('nvcc')] : usual_places
  nvcc = find_program(place, required: false)
  if not nvcc.found()
    continue
  endif
  cuda_version = run_command(nvcc, '--version', check: true).stdout().split(', V')[1].split()[0]
  if cuda_version.version_compare('<' + oldest_cuda)
    complaints += '@0@ is CUDA @1@, and the GPU sorts need @2@ or later.'.format(nvcc.full_path(), cuda_version,
                                                                               oldest_cuda)
    continue
  endif
  # nvcc's own choice of host compiler comes second: a distribution's nvcc knows one that suits it.
  foreach choice : [['-ccbin=' + host_compiler], []]
    trial = run_command(nvcc, choice, '-std=c++17', '-x', 'cu', '-c', '/dev/null', '-o',
                        meson.current_build_dir() / 'empty.o', check: false)
    if trial.returncode() == 0
      have_gpu = true
      host_compiler_args = choice
      break
    endif
  endforeach
  if have_gpu
    break
  endif
  complaints += '@0@ does not work with @1@. Set CXX to a compiler that CUDA @2@ supports.\n@3@'.format(
    nvcc.full_path(), host_compiler, cuda_version, trial.stderr().strip())
endforeach
if not have_gpu
  if get_option('gpu').enabled()
    error(complaints == [] ? 'gpu is enabled, and no nvcc was found' : '\n'.join(complaints))
  elif complaints != []
    warning('\n'.join(complaints + ['Going on with the CPU sorts alone.']))
  endif
  cuda_version = ''
  subdir_done()
endif

# Toolkits are laid out in several ways, and a dry run names this one's folders.
cuda_include_args = []
cuda_library_dirs = []
foreach line : run_command(nvcc, host_compiler_args, '--dryrun', '-c', 'none.cu', check: true).stderr().split('\n')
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
  foreach card : cards.returncode() == 0 ? cards.stdout().split() : []
    # A card that this nvcc does not know runs the PTX of the nearest before it.
    nearest = 0
    foreach arch : known_archs
      number = arch.to_int()
      if number > nearest and card.version_compare('>=@0@.@1@'.format(number / 10, number % 10))
        nearest = number
      endif
    endforeach
    if nearest >= 75
      wanted_archs += nearest.to_string()
    else
      warning('A card here has compute capability @0@. The GPU sorts need 7.5 or later, and will not run on it.'.format(
        card))
    endif
  endforeach
endif
foreach arch : known_archs
  gpu_archs += arch in wanted_archs ? arch : []
endforeach
if gpu_archs == []
  gpu_archs = ['90']
endif

cuda_args = ['-std=c++17', get_option('optimization') in ['0', 'g'] ? '-O0' : '-O3',
             '-Xcompiler=-fPIC,-Wall,-Wextra']
foreach arch : gpu_archs
  # Each also as PTX, which the driver compiles for a card that is not in the list.
  cuda_args += '-gencode=arch=compute_@0@,code=[sm_@0@,compute_@0@]'.format(arch)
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
if get_option('cccl') != ''
  cccl = meson.project_source_root() / get_option('cccl')
  if not fs.is_file(cccl / 'cub/version.cuh')
    error('cccl: @0@ has no cub/version.cuh. Name the folder that holds cub/, thrust/ and cuda/.'.format(cccl))
  endif
  cuda_includes += '-I' + cccl
endif

# cuda_args is published with the results, so flags that name a folder stay out of it.
cuda_objects = generator(nvcc, output: '@PLAINNAME@.o', depfile: '@PLAINNAME@.d',
                         arguments: host_compiler_args + cuda_args + cuda_includes +
                                    ['@EXTRA_ARGS@', '-MMD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'])
