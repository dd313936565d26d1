/* Lets a sort of ascending unsigned integers take every key type and both orders, by rewriting the keys in
 * place before and after it. Ascending unsigned keys are left alone. */
#ifndef RADIXLAB_CPU_RECODE_H
#define RADIXLAB_CPU_RECODE_H

#include "elements.h"
#include "key_order.h"

typedef enum recoding { ENCODE, DECODE } recoding;

static inline void recode_keys(const radixlab_job *job, recoding way, size_t begin, size_t end) {
  const key_order order = key_order_of(job->key_type, job->order);
  if (!order.flip && !order.negative) return;
  void *keys = job->keys;
  if (radixlab_key_bytes(job->key_type) == 4)
    for (size_t i = begin; i < end; i++) {
      const uint32_t key = (uint32_t)element_get(keys, i, 4);
      element_set(keys, i, 4, way == ENCODE ? key_encode32(order, key) : key_decode32(order, key));
    }
  else
    for (size_t i = begin; i < end; i++) {
      const uint64_t key = element_get(keys, i, 8);
      element_set(keys, i, 8, way == ENCODE ? key_encode64(order, key) : key_decode64(order, key));
    }
}

#endif
