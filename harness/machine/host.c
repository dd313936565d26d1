#include "host.h"
#include "memory.h"
#include <omp.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

enum { CHUNK = 1 << 20, LINE = 512 };

double now_ns(void) {
  static time_t origin; /* keeps the nanoseconds within a double's precision */
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  if (!origin) origin = now.tv_sec - 1;
  return 1e9 * (double)(now.tv_sec - origin) + (double)now.tv_nsec;
}

/* Finds the first line of a file that starts with `label`, and keeps what follows the label and its colon. */
static bool read_entry(const char *path, const char *label, char value[LINE]) {
  FILE *file = fopen(path, "re");
  if (!file) return false;
  char line[LINE];
  bool found = false;
  while (!found && fgets(line, sizeof line, file)) found = strncmp(line, label, strlen(label)) == 0;
  fclose(file);
  if (!found) return false;
  const char *rest = line + strlen(label);
  rest += strspn(rest, " \t:");
  snprintf(value, LINE, "%.*s", (int)strcspn(rest, "\n"), rest);
  return true;
}

size_t host_free_bytes(void) {
  char value[LINE];
  const size_t limit = memory_limit();
  if (!read_entry("/proc/meminfo", "MemAvailable", value)) return limit;
  const size_t available = strtoull(value, NULL, 10) * 1024;
  return available < limit ? available : limit;
}

void host_cpu_name(const char *cpuinfo, char *name, size_t size) {
  char maker[LINE], part[LINE], variant[LINE], revision[LINE], model[LINE];
  struct utsname system = {0};
  uname(&system);
  /* An Arm core gives no product name, only the numbers of its maker, design and revision. */
  if (read_entry(cpuinfo, "CPU implementer", maker) && read_entry(cpuinfo, "CPU part", part) &&
      read_entry(cpuinfo, "CPU variant", variant) && read_entry(cpuinfo, "CPU revision", revision))
    snprintf(name, size, "Arm %.8s:%.8s r%ldp%.8s", maker, part, strtol(variant, NULL, 16), revision);
  else
    snprintf(name, size, "%s", read_entry(cpuinfo, "model name", model) ? model : system.machine);
}

void *host_allocate(size_t bytes) {
  void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return NULL;
  madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

void host_free(void *memory, size_t bytes) { munmap(memory, bytes); }

static size_t chunk_at(size_t offset, size_t bytes) {
  return bytes - offset < CHUNK ? bytes - offset : CHUNK;
}

void host_copy(void *to, const void *from, size_t bytes) {
#pragma omp parallel for if (bytes > CHUNK)
  for (size_t at = 0; at < bytes; at += CHUNK)
    memcpy((char *)to + at, (const char *)from + at, chunk_at(at, bytes));
}

void host_fill(void *memory, int byte, size_t bytes) {
#pragma omp parallel for if (bytes > CHUNK)
  for (size_t at = 0; at < bytes; at += CHUNK) memset((char *)memory + at, byte, chunk_at(at, bytes));
}

void host_wake_threads(int threads) {
  if (threads < 2) return;
#pragma omp parallel num_threads(threads)
  {
#pragma omp barrier
  }
}

void host_end_threads(int threads) {
  if (threads > 1) omp_pause_resource_all(omp_pause_soft);
}

size_t host_l2_bytes(void) {
  const long bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
  return bytes > 0 ? (size_t)bytes : (size_t)CHUNK;
}
