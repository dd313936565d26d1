# The race test builds parallel_sources again, with threads of its own in place of team.c.
parallel_sources = files('parallel/avx2.c', 'parallel/avx512.c', 'parallel/leaf.c', 'parallel/parallel.c',
                         'parallel/passes.c', 'parallel/pieces.c', 'parallel/portable.c')
cpu_sources = files('backend.c', 'serial.c', 'serial_decimal.c', 'parallel/team.c') + parallel_sources
