/* Stands in for the driver's management library. The card at "hot" throttles, and any other only idles. */
#include <stdio.h>
#include <string.h>

enum { IDLE = 0x1, POWER_CAP = 0x4 };
static unsigned long long mask;

int nvmlInit_v2(void) { return 0; }

int nvmlDeviceGetHandleByPciBusId_v2(const char *bus, void **card) {
  mask = strcmp(bus, "hot") == 0 ? POWER_CAP : IDLE;
  *card = &mask;
  return strcmp(bus, "missing") == 0;
}

int nvmlDeviceGetClockInfo(void *card, int which, unsigned *mhz) {
  *mhz = which == 1 && card == &mask ? 1234 : 0;
  return 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void *card, unsigned long long *reasons) {
  *reasons = *(unsigned long long *)card;
  return 0;
}

int nvmlSystemGetDriverVersion(char *version, unsigned size) { return snprintf(version, size, "1.2.3") < 0; }
