# The race test builds parallel_sources again, under ThreadSanitizer.
parallel_sources = files('pool.c')
foreach name : ['avx2', 'avx512', 'leaf', 'narrow', 'pack', 'parallel', 'passes', 'pieces', 'portable', 'routes',
                'segmented', 'select', 'stretches', 'tally']
  parallel_sources += files('parallel' / name + '.c')
endforeach
cpu_sources = files('backend.c', 'serial.c', 'serial_decimal.c', 'serial_select.c', 'threads.c') + parallel_sources
