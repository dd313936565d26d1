#include "machine.h"
#include "clocks.h"
#include "device.h"
#include "host.h"
#include "messages.h"
#include "statistics.h"
#include "supervisor.h"
#include <ctype.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

enum { COPIES = 11, PROBE_SECONDS = 120, COMPILING_SECONDS = 600 };

static radixlab_status time_copies(char *buffer, size_t bytes, double ns[COPIES]) {
  radixlab_status status = device_fill(RADIXLAB_GPU, buffer, 1, 2 * bytes, NULL);
  for (size_t i = 0; i < COPIES && !status; i++) {
    /* The untimed copy keeps the stream busy until the timed one is queued. */
    status = device_copy(RADIXLAB_GPU, buffer + bytes, buffer, bytes, NULL);
    if (!status) status = gpu_timer_start(NULL);
    if (!status) status = device_copy(RADIXLAB_GPU, buffer + bytes, buffer, bytes, NULL);
    if (!status) status = gpu_timer_stop(NULL, &ns[i]);
  }
  return status;
}

static double copy_bandwidth(void) {
  size_t bytes = (size_t)1 << 30;
  while (bytes > gpu_free_bytes() / 4) bytes /= 2;
  void *buffer = NULL;
  double ns[COPIES];
  const bool timed =
      bytes && !device_allocate(RADIXLAB_GPU, 2 * bytes, &buffer) && !time_copies(buffer, bytes, ns);
  device_free(RADIXLAB_GPU, buffer);
  return timed ? 2e9 * (double)bytes / estimate_median(ns, COPIES).median : 0;
}

typedef struct probe {
  machine found;
  bool measure_bandwidth;
} probe;

/* Any GPU sort that the build has can say whether there is a card for it. */
static radixlab_status find_gpu(void) {
  for (size_t i = 0; i < radixlab_impl_count(); i++) {
    const radixlab_impl *impl = radixlab_impl_at(i);
    if (impl->device == RADIXLAB_GPU && impl->sort) return radixlab_available(impl);
  }
  return radixlab_fail(RADIXLAB_UNAVAILABLE, "built without nvcc");
}

static int probe_gpu(void *context) {
  probe *p = context;
  machine *m = &p->found;
  worker_deadline(PROBE_SECONDS);
  if (find_gpu() || gpu_describe(&m->gpu)) {
    snprintf(m->no_gpu_reason, sizeof m->no_gpu_reason, "%s", radixlab_last_error());
    return EXIT_DONE;
  }
  snprintf(m->driver, sizeof m->driver, "CUDA %d.%d", m->gpu.driver_api / 1000,
           m->gpu.driver_api % 1000 / 10);
  clocks_open(m->gpu.bus);
  clocks_driver_version(m->driver, sizeof m->driver);
  if (p->measure_bandwidth) m->copy_bytes_per_s = copy_bandwidth();
  m->has_gpu = true;
  return EXIT_DONE;
}

void folder_name(const char *product, char *name, size_t size) {
  size_t used = 0;
  bool gap = false;
  for (const char *at = product; *at && *at != '@' && used + 2 < size; at++) {
    if (*at == '(' && strchr(at, ')')) at = strchr(at, ')');
    if (!isalnum((unsigned char)*at)) {
      gap = used > 0;
      continue;
    }
    if (gap) name[used++] = '-';
    name[used++] = (char)tolower((unsigned char)*at);
    gap = false;
  }
  snprintf(name + used, size - used, "%s", used ? "" : "unknown");
}

static void name_machine(machine *m) {
  char product[64];
  folder_name(m->has_gpu ? m->gpu.name : m->cpu, product, sizeof product);
  if (m->has_gpu)
    snprintf(m->name, sizeof m->name, "%s", product);
  else
    snprintf(m->name, sizeof m->name, "%s-%d-thread%s", product, m->cpu_threads,
             m->cpu_threads == 1 ? "" : "s");
}

machine probe_machine(bool measure_bandwidth) {
  probe *p = shared_memory(sizeof *p);
  p->measure_bandwidth = measure_bandwidth;
  const worker_end end = supervise(probe_gpu, NULL, p);
  if (end.fate == WORKER_INTERRUPTED) exit_by_signal(end.status);
  machine m = p->found;
  shared_memory_free(p, sizeof *p);
  if (end.fate != WORKER_EXITED)
    snprintf(m.no_gpu_reason, sizeof m.no_gpu_reason, "asking for the GPU failed: %s", end.reason);
  /* A worker that was killed while the driver compiled would leave nothing in its cache for the next. */
  if (m.has_gpu && m.gpu.runs_ptx) extend_deadlines(COMPILING_SECONDS);
  host_cpu_name("/proc/cpuinfo", m.cpu, sizeof m.cpu);
  m.thread_limit = omp_get_thread_limit();
  m.cpu_threads = omp_get_max_threads() < m.thread_limit ? omp_get_max_threads() : m.thread_limit;
  m.cpu_l2_bytes = host_l2_bytes();
  name_machine(&m);
  return m;
}

const char *why_unavailable(const machine *m, const radixlab_impl *impl) {
  if (!impl->sort) return impl->summary;
  return impl->device == RADIXLAB_GPU && !m->has_gpu ? m->no_gpu_reason : NULL;
}
