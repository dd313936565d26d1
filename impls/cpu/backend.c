/* Memory and record movement on the CPU. */
#include "backend.h"
#include "pool.h"
#include "threads.h"
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define SPECIALISED static inline __attribute__((always_inline))

enum {
  HUGE_PAGE = 2 << 20,
  BYTES_PER_THREAD = 1 << 20 /* less does not repay starting a thread */
};

static radixlab_status allocate(size_t bytes, void **memory) {
  const int huge = bytes >= HUGE_PAGE;
  if (posix_memalign(memory, huge ? HUGE_PAGE : 64, bytes))
    return radixlab_fail(RADIXLAB_NO_MEMORY, "cannot allocate %zu bytes of host memory", bytes);
  /* Faulting fresh memory in by small pages costs as much as sorting it. */
  if (huge) madvise(*memory, bytes, MADV_HUGEPAGE);
  return RADIXLAB_OK;
}

static radixlab_status copy(void *to, const void *from, size_t bytes, void *stream) {
  (void)stream;
  memcpy(to, from, bytes);
  return RADIXLAB_OK;
}

static radixlab_status wait(void *stream) {
  (void)stream;
  return RADIXLAB_OK;
}

/* A thread's part of an operation: items begin to end. */
typedef struct share {
  const radixlab_records *records;
  const void *index;
  void *out, *index_out;
  size_t begin, end;
} share;

typedef struct operation {
  void (*work)(share);
  share all;
  int parts;
} operation;

static void do_part(void *context, int part) {
  const operation *whole = context;
  share mine = whole->all;
  mine.begin = share_start(whole->all.end, part, whole->parts);
  mine.end = share_start(whole->all.end, part + 1, whole->parts);
  whole->work(mine);
}

static void share_out(void (*work)(share), share all) {
  const size_t useful = all.end * all.records->record_bytes / BYTES_PER_THREAD;
  const size_t allowed = radixlab_cpu_threads(all.records->threads);
  const int parts = useful < 2 ? 1 : (int)(useful < allowed ? useful : allowed);
  pool threads = pool_of(parts);
  radixlab_pool_run(&threads, parts, do_part, &(operation){work, all, parts});
  radixlab_pool_close(&threads);
}

/* Common sizes become constants, so that their copies are single moves. */
SPECIALISED void by_record_size(void (*work)(share, size_t), share s) {
  switch (s.records->record_bytes) {
  case 4:
    work(s, 4);
    break;
  case 8:
    work(s, 8);
    break;
  case 12:
    work(s, 12);
    break;
  case 16:
    work(s, 16);
    break;
  case 32:
    work(s, 32);
    break;
  default:
    work(s, s.records->record_bytes);
  }
}

static void extract_share(share s) {
  const radixlab_records r = *s.records;
  const size_t key_bytes = radixlab_key_bytes(r.key_type);
  for (size_t i = s.begin; i < s.end; i++) {
    const char *key = (const char *)r.data + i * r.record_bytes + r.key_offset;
    if (key_bytes == 4) /* a constant size makes the copy a single move */
      memcpy((uint32_t *)s.out + i, key, 4);
    else if (key_bytes == 8)
      memcpy((uint64_t *)s.out + i, key, 8);
    else if (key_bytes == 2)
      memcpy((uint16_t *)s.out + i, key, 2);
    else
      memcpy((char *)s.out + i * key_bytes, key, key_bytes);
    if (!s.index_out) continue;
    if (r.index_type == RADIXLAB_VALUES_U32)
      ((uint32_t *)s.index_out)[i] = (uint32_t)i;
    else
      ((uint64_t *)s.index_out)[i] = i;
  }
}

static radixlab_status extract(const radixlab_records *records, void *keys, void *index) {
  share_out(extract_share,
            (share){.records = records, .out = keys, .index_out = index, .end = records->count});
  return RADIXLAB_OK;
}

static inline uint64_t index_at(const void *index, radixlab_value_type type, size_t i) {
  return type == RADIXLAB_VALUES_U32 ? ((const uint32_t *)index)[i] : ((const uint64_t *)index)[i];
}

SPECIALISED void gather_records(share s, size_t bytes) {
  const char *data = s.records->data;
  const radixlab_value_type type = s.records->index_type;
  const size_t last = s.records->count - 1;
  for (size_t i = s.begin; i < s.end; i++) {
    /* The indices have been checked, but another thread may have changed them since. */
    const uint64_t index = index_at(s.index, type, i);
    memcpy((char *)s.out + i * bytes, data + (index < last ? index : last) * bytes, bytes);
  }
}

static void gather_share(share s) { by_record_size(gather_records, s); }

static radixlab_status gather(const radixlab_records *records, const void *index, size_t count, void *out) {
  for (size_t i = 0; i < count; i++)
    if (index_at(index, records->index_type, i) >= records->count)
      return radixlab_fail(RADIXLAB_INVALID, "index[%zu] is %zu, and there are %zu records", i,
                           (size_t)index_at(index, records->index_type, i), records->count);
  share_out(gather_share, (share){.records = records, .index = index, .out = out, .end = count});
  return RADIXLAB_OK;
}

/* Reads a record and its mirror image before writing either, so it works in place too. */
SPECIALISED void swap_records(share s, size_t bytes) {
  enum { PIECE = 64 };
  const char *data = s.records->data;
  const size_t last = s.records->count - 1;
  for (size_t i = s.begin; i < s.end; i++)
    for (size_t done = 0; done < bytes; done += PIECE) {
      const size_t piece = bytes - done < PIECE ? bytes - done : PIECE;
      const size_t front = i * bytes + done, back = (last - i) * bytes + done;
      char from_front[PIECE], from_back[PIECE];
      memcpy(from_front, data + front, piece);
      memcpy(from_back, data + back, piece);
      memcpy((char *)s.out + front, from_back, piece);
      memcpy((char *)s.out + back, from_front, piece);
    }
}

static void reverse_share(share s) { by_record_size(swap_records, s); }

static radixlab_status reverse(const radixlab_records *records, void *out) {
  share_out(reverse_share, (share){.records = records, .out = out, .end = (records->count + 1) / 2});
  return RADIXLAB_OK;
}

const backend radixlab_cpu_backend = {allocate, free, copy, wait, extract, gather, reverse};
