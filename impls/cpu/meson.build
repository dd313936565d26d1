# The race test builds parallel_sources again, under ThreadSanitizer.
parallel_sources = files('parallel/avx2.c', 'parallel/avx512.c', 'parallel/leaf.c', 'parallel/narrow.c',
                         'parallel/parallel.c', 'parallel/passes.c', 'parallel/pieces.c', 'parallel/portable.c',
                         'parallel/segments.c', 'parallel/tally.c', 'pool.c')
cpu_sources = files('backend.c', 'serial.c', 'serial_decimal.c', 'serial_select.c', 'threads.c') + parallel_sources
