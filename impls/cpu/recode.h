/* Lets a sort of ascending unsigned integers take every key type and both orders, by rewriting the keys in
 * place before and after it. Ascending unsigned keys are left alone. */
#ifndef RADIXLAB_CPU_RECODE_H
#define RADIXLAB_CPU_RECODE_H

#include "elements.h"
#include "key_order.h"

typedef enum recoding { ENCODE, DECODE } recoding;

SPECIALISED uint64_t recode_key(uint64_t key, key_order order, recoding way, size_t width) {
  if (width == 4)
    return way == ENCODE ? key_encode32(order, (uint32_t)key) : key_decode32(order, (uint32_t)key);
  return way == ENCODE ? key_encode64(order, key) : key_decode64(order, key);
}

static inline void recode_keys(const radixlab_job *job, recoding way, size_t begin, size_t end) {
  const key_order order = key_order_of(job->key_type, job->order);
  if (!order.flip && !order.negative) return;
  void *keys = job->keys;
  if (radixlab_key_bytes(job->key_type) == 4)
    for (size_t i = begin; i < end; i++)
      element_set(keys, i, 4, recode_key(element_get(keys, i, 4), order, way, 4));
  else
    for (size_t i = begin; i < end; i++)
      element_set(keys, i, 8, recode_key(element_get(keys, i, 8), order, way, 8));
}

#endif
