#include "clocks.h"
#include "host.h"
#include <dlfcn.h>

/* NVML's header is not part of every toolkit, and its interface is stable, so the few names are repeated. */
enum {
  NVML_CLOCK_SM = 1,
  POWER_CAP = 0x4,
  HARDWARE_SLOWDOWN = 0x8,
  SOFTWARE_THERMAL = 0x20,
  HARDWARE_THERMAL = 0x40,
  POWER_BRAKE = 0x80,
  THROTTLING = POWER_CAP | HARDWARE_SLOWDOWN | SOFTWARE_THERMAL | HARDWARE_THERMAL | POWER_BRAKE
};

static struct {
  int (*init)(void);
  int (*find)(const char *bus, void **card);
  int (*clock)(void *card, int which, unsigned *mhz);
  int (*reasons)(void *card, unsigned long long *mask);
  int (*driver)(char *version, unsigned size);
  void *card;
} nvml;

static bool bind(void *library, const char *name, void *function) {
  return (*(void **)function = dlsym(library, name)) != NULL;
}

void clocks_open(const char *bus) {
  void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
  const bool bound = library && bind(library, "nvmlInit_v2", &nvml.init) &&
                     bind(library, "nvmlDeviceGetHandleByPciBusId_v2", &nvml.find) &&
                     bind(library, "nvmlDeviceGetClockInfo", &nvml.clock) &&
                     bind(library, "nvmlDeviceGetCurrentClocksThrottleReasons", &nvml.reasons) &&
                     bind(library, "nvmlSystemGetDriverVersion", &nvml.driver);
  if (!bound || nvml.init() || nvml.find(bus, &nvml.card)) nvml.card = NULL;
}

clock_reading clocks_read(void) {
  static clock_reading latest;
  static double read_at_ns;
  if (!nvml.card || now_ns() - read_at_ns < 20e6) return latest;
  unsigned mhz = 0;
  unsigned long long reasons = 0;
  const bool known = !nvml.clock(nvml.card, NVML_CLOCK_SM, &mhz) && !nvml.reasons(nvml.card, &reasons);
  latest = (clock_reading){known ? mhz : 0, (reasons & THROTTLING) != 0};
  read_at_ns = now_ns();
  return latest;
}

void clocks_driver_version(char *version, unsigned size) {
  if (nvml.card) nvml.driver(version, size);
}
