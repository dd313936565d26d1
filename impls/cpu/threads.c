/* The library runs no OpenMP threads (pool.h says why), but follows OpenMP's settings, since programs and
 * batch systems share out cores by them. It asks the program's OpenMP if there is one, and else the
 * environment. */
#include "threads.h"
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* Weak, so each is null in a program without OpenMP. */
__attribute__((weak)) int omp_get_max_threads(void), omp_get_thread_limit(void), omp_get_active_level(void),
    omp_get_max_active_levels(void), omp_get_num_places(void), omp_get_place_num_procs(int place);
__attribute__((weak)) void omp_get_place_proc_ids(int place, int *ids);

static int default_threads, thread_limit;

static int setting(const char *name, int otherwise) {
  const char *text = getenv(name);
  const long number = text ? strtol(text, NULL, 10) : 0;
  return number > 0 && number <= INT_MAX ? (int)number : otherwise;
}

static int processor_count(void) {
  cpu_set_t allowed;
  const long count =
      sched_getaffinity(0, sizeof allowed, &allowed) ? sysconf(_SC_NPROCESSORS_ONLN) : CPU_COUNT(&allowed);
  return count > 0 ? (int)count : 1;
}

static void read_settings(void) {
  default_threads = setting("OMP_NUM_THREADS", processor_count());
  thread_limit = setting("OMP_THREAD_LIMIT", INT_MAX);
}

int radixlab_cpu_threads(int wanted) {
  /* Read once, so that scratch sized for a job stays enough for it. */
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_settings);
  if (!wanted) wanted = omp_get_max_threads ? omp_get_max_threads() : default_threads;
  const int limit = omp_get_thread_limit ? omp_get_thread_limit() : thread_limit;
  return wanted < limit ? wanted : limit;
}

bool radixlab_cpu_nested(void) {
  return omp_get_active_level && omp_get_max_active_levels &&
         omp_get_active_level() >= omp_get_max_active_levels();
}

bool radixlab_cpu_places(cpu_set_t *processors) {
  if (!omp_get_num_places || !omp_get_place_num_procs || !omp_get_place_proc_ids) return false;
  CPU_ZERO(processors);
  for (int place = 0; place < omp_get_num_places(); place++) {
    int ids[CPU_SETSIZE];
    const int count = omp_get_place_num_procs(place);
    if (count > CPU_SETSIZE) return false;
    omp_get_place_proc_ids(place, ids);
    for (int i = 0; i < count; i++) CPU_SET(ids[i], processors);
  }
  return CPU_COUNT(processors) > 0;
}
