cc.has_header('Random123/philox.h', required: true)

datasets_sources = files(
  'generate.c',
  'generators/adversarial.c',
  'generators/graphics.c',
  'generators/independent.c',
  'generators/ordered.c',
  'generators/random.c',
)

# A fused multiply-add rounds differently, and a seed must give the same keys on every machine.
datasets_lib = static_library('datasets', datasets_sources, c_args: ['-ffp-contract=off', '-fno-math-errno'],
                              dependencies: [openmp, libm])
datasets_dep = declare_dependency(link_with: datasets_lib, include_directories: '.',
                                  dependencies: [openmp, libm])
