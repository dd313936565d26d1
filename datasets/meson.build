cc.has_header('Random123/philox.h', required: true)
libcsv = cc.find_library('csv', has_headers: 'csv.h')

# The fuzz targets in tests/ compile these again, with instrumentation.
key_file_sources = files(
  'files/binary.c',
  'files/checksum.c',
  'files/file_name.c',
  'files/key_list.c',
  'files/layout.c',
  'files/npy.c',
  'files/number.c',
  'files/number_parse.c',
  'files/output_file.c',
  'files/read.c',
  'files/rows.c',
  'files/sample.c',
  'files/shortest_float.cpp',
  'files/source.c',
  'files/stored_array.c',
  'files/text.c',
  'files/write.c',
)
generator_sources = files(
  'generate.c',
  'generators/adversarial.c',
  'generators/graphics.c',
  'generators/independent.c',
  'generators/learning.c',
  'generators/ordered.c',
  'generators/random.c',
  'generators/science.c',
  'generators/tables.c',
  'generators/zipf.c',
)

# A fused multiply-add rounds differently, and a seed must give the same keys on every machine.
datasets_lib = static_library('datasets', key_file_sources, generator_sources,
                              include_directories: impls_include, c_args: ['-ffp-contract=off', '-fno-math-errno'],
                              dependencies: [openmp, libm, libcsv])
datasets_dep = declare_dependency(link_with: datasets_lib, include_directories: ['.', impls_include],
                                  dependencies: [openmp, libm, libcsv])
