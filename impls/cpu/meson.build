cpu_sources = files('qsort.c', 'serial.c', 'serial_decimal.c')
cpu_peer_sources = []
