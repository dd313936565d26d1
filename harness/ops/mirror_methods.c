#include "machine/device.h"
#include "mirror.h"
#include <stdint.h>

static radixlab_status by_copy(mirror_job *job) {
  job->result = job->spare;
  return device_copy(RADIXLAB_GPU, job->spare, job->records, job->count * job->record_bytes, job->stream);
}

/* In place, as thrust::reverse works. */
static radixlab_status by_library(mirror_job *job) {
  radixlab_records records = radixlab_records_init(RADIXLAB_GPU, job->records, job->count, job->record_bytes);
  records.stream = job->stream;
  return radixlab_reverse(&records, job->records);
}

static inline void swap_ends(uint64_t *records, size_t count, size_t words) {
  for (size_t i = 0; i < count / 2; i++)
    for (size_t w = 0; w < words; w++) {
      uint64_t *front = &records[i * words + w], *back = &records[(count - 1 - i) * words + w];
      const uint64_t held = *front;
      *front = *back;
      *back = held;
    }
}

/* The compiler knows the record's size in each branch, as it would for a struct. */
static radixlab_status by_loop(mirror_job *job) {
  if (job->record_bytes == 8)
    swap_ends(job->records, job->count, 1);
  else if (job->record_bytes == 16)
    swap_ends(job->records, job->count, 2);
  else
    swap_ends(job->records, job->count, 4);
  return RADIXLAB_OK;
}

#ifdef RADIXLAB_MIRROR_PEERS
#define PEER(function) function
#else
#define PEER(function) NULL
#endif

const mirror_method mirror_methods[MIRROR_METHODS] = {
    {"copy", "a device copy of the same bytes, as the yardstick", RADIXLAB_GPU, RADIXLAB_ROLE_PEER, true,
     by_copy, NULL},
    {"reverse", "radixlab_reverse() in place", RADIXLAB_GPU, RADIXLAB_ROLE_TUNED, false, by_library, NULL},
    {"thrust-reverse", "thrust::reverse", RADIXLAB_GPU, RADIXLAB_ROLE_PEER, false,
     PEER(mirror_by_thrust_reverse), NULL},
    {"thrust-gather", "thrust::gather with a descending map", RADIXLAB_GPU, RADIXLAB_ROLE_PEER, false,
     PEER(mirror_by_thrust_gather), NULL},
    {"sort-by-id", "give each record an id and radix sort by it", RADIXLAB_GPU, RADIXLAB_ROLE_PEER, false,
     PEER(mirror_by_sorting), PEER(mirror_by_sorting_scratch)},
    {"serial-reverse", "a C loop that swaps the ends", RADIXLAB_CPU, RADIXLAB_ROLE_TEACHING, false, by_loop,
     NULL},
};
