/* The GPU's clock and throttling, from the driver's management library (NVML) where the machine has it. */
#ifndef RADIXLAB_MACHINE_CLOCKS_H
#define RADIXLAB_MACHINE_CLOCKS_H

#include <stdbool.h>

typedef struct clock_reading {
  unsigned sm_mhz; /* 0 if unknown */
  bool throttled;  /* held back by power or heat */
} clock_reading;

/* Starts watching the card at this PCI address. */
void clocks_open(const char *bus);

/* Asking takes longer than a small sort, so a reading may be up to 20 ms old. */
clock_reading clocks_read(void);

/* Leaves `version` alone if it is unknown. */
void clocks_driver_version(char *version, unsigned size);

#endif
