#include "verify.h"
#include "verify_selection.h"

enum { WORTH_THREADS = 1 << 18 };

static radixlab_status examine_whole(radixlab_device where, const specimen *s, void *stream, finding *found) {
  if (where == RADIXLAB_GPU) return gpu_examine(s, stream, found);
  uint64_t misplaced = NOWHERE, fingerprint = 0;
  const specimen own = *s;
#pragma omp parallel for if (own.count >= WORTH_THREADS) firstprivate(own) reduction(min : misplaced) reduction(+ : fingerprint)
  for (size_t i = 0; i < own.count; i++) {
    const finding one = examine_one(&own, i);
    if (one.misplaced < misplaced) misplaced = one.misplaced;
    fingerprint += one.fingerprint;
  }
  *found = (finding){misplaced, fingerprint};
  return RADIXLAB_OK;
}

/* A selection's fingerprint is that of its input, which it must not have changed. */
radixlab_status examine(radixlab_device where, const specimen *s, void *stream, finding *found) {
  if (!s->slice.k) return examine_whole(where, s, stream, found);
  specimen input = *s;
  input.keys = s->indexed;
  input.indexed = NULL;
  input.value_bytes = 0;
  uint64_t misplaced = NOWHERE;
  radixlab_status status = examine_selection(where, s, stream, &misplaced);
  if (!status) status = examine_whole(where, &input, stream, found);
  found->misplaced = misplaced;
  return status;
}

/* Values spread over their whole width, so that a sort cannot drop any of their bytes unseen. Past 2^32
 * elements, neighbours have to share a u32 value. */
static numbering numbering_for(size_t count, size_t bytes) {
  const uint64_t top = word_mask(bytes), last = count > 1 ? count - 1 : 1;
  unsigned shift = 0;
  while (last >> shift > top && last >> shift > 1) shift++;
  return (numbering){.stride = top / (last >> shift), .shift = shift};
}

radixlab_status number_values(radixlab_device where, void *values, size_t count, size_t bytes, void *stream) {
  if (!count || !bytes) return RADIXLAB_OK;
  const numbering rule = numbering_for(count, bytes);
  if (where == RADIXLAB_GPU) return gpu_number_values(rule, values, count, bytes, stream);
#pragma omp parallel for if (count >= WORTH_THREADS)
  for (size_t i = 0; i < count; i++) number_value(rule, values, bytes, i);
  return RADIXLAB_OK;
}
