/* The ways to reverse an array of records, which `run --op mirror` times. */
#ifndef RADIXLAB_OPS_MIRROR_H
#define RADIXLAB_OPS_MIRROR_H

#include "radixlab.h"
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mirror_job {
  size_t count, record_bytes;
  void *records, *spare; /* the input, and a second buffer of the same size */
  void *scratch;
  size_t scratch_bytes;
  void *stream;
  void *result; /* arrives as records; a method that ends in spare changes it */
} mirror_job;

typedef struct mirror_method {
  const char *name, *summary;
  radixlab_device device;
  radixlab_role role;
  bool only_copies;                        /* the yardstick, which leaves the order alone */
  radixlab_status (*run)(mirror_job *job); /* null if the build left it out */
  radixlab_status (*scratch_bytes)(const mirror_job *job, size_t *bytes); /* null if it needs none */
} mirror_method;

enum { MIRROR_METHODS = 6 };
extern const mirror_method mirror_methods[MIRROR_METHODS];

/* In mirror_peers.cu. */
radixlab_status mirror_by_thrust_reverse(mirror_job *job);
radixlab_status mirror_by_thrust_gather(mirror_job *job);
radixlab_status mirror_by_sorting(mirror_job *job);
radixlab_status mirror_by_sorting_scratch(const mirror_job *job, size_t *bytes);

#ifdef __cplusplus
}
#endif

#endif
