#ifndef RADIXLAB_TESTS_LIBRARY_PEER_LIMITS_H
#define RADIXLAB_TESTS_LIBRARY_PEER_LIMITS_H

#include "radixlab.h"

/* A peer has limits that its features cannot state, and names them when it is asked for its scratch. */
static inline int peer_declines(const radixlab_impl *impl, const radixlab_job *job) {
  size_t bytes = 0;
  return impl->role == RADIXLAB_ROLE_PEER &&
         radixlab_scratch_bytes(impl, job, &bytes) == RADIXLAB_UNSUPPORTED;
}

#endif
