/* radixlab: interchangeable sorts for the CPU and NVIDIA GPUs behind one C call.
 *
 * The library never prints or exits. A call that fails returns a status and leaves a message for
 * radixlab_last_error(). Structs start with their own size and grow only at the end, so compiled
 * callers and plugins keep working with later releases. */
#ifndef RADIXLAB_H
#define RADIXLAB_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum radixlab_status {
  RADIXLAB_OK = 0,
  RADIXLAB_INVALID,     /* a bad argument; nothing was touched */
  RADIXLAB_UNSUPPORTED, /* a valid job that this implementation does not take; nothing was touched */
  RADIXLAB_UNAVAILABLE, /* not in this build, or no usable GPU */
  RADIXLAB_NO_MEMORY,
  RADIXLAB_DEVICE_ERROR
} radixlab_status;

typedef enum radixlab_key_type {
  RADIXLAB_U32,
  RADIXLAB_I32,
  RADIXLAB_F32,
  RADIXLAB_U64,
  RADIXLAB_I64,
  RADIXLAB_F64,
  RADIXLAB_U8,
  RADIXLAB_I8,
  RADIXLAB_U16,
  RADIXLAB_I16,
  RADIXLAB_F16,
  RADIXLAB_BF16
} radixlab_key_type;

typedef enum radixlab_value_type {
  RADIXLAB_NO_VALUES,
  RADIXLAB_VALUES_U32,
  RADIXLAB_VALUES_U64
} radixlab_value_type;

typedef enum radixlab_order { RADIXLAB_ASCENDING, RADIXLAB_DESCENDING } radixlab_order;

typedef enum radixlab_device { RADIXLAB_CPU, RADIXLAB_GPU } radixlab_device;

/* Where a job's buffers are. */
typedef enum radixlab_memory { RADIXLAB_UNSTATED, RADIXLAB_HOST_MEMORY, RADIXLAB_GPU_MEMORY } radixlab_memory;

enum { RADIXLAB_KEY_TYPES = 12, RADIXLAB_VALUE_TYPES = 3, RADIXLAB_ALL_BITS = -1 };

/* For radixlab_job.options. With any of the first three the result is in keys and values. */
enum {
  /* The input is keys_in and values_in, which are never written. The second buffers come from the scratch. */
  RADIXLAB_CONST_INPUT = 1 << 0,
  /* No values are read. Each key's value is its position in the input, counted from its segment's start. */
  RADIXLAB_ARGSORT = 1 << 1,
  /* With both of those: the sorted keys are not wanted, and keys is not used. */
  RADIXLAB_ONLY_INDICES = 1 << 2,
  /* Every NaN is greater than infinity, and all NaNs tie. Not with a partial bit range of floats. */
  RADIXLAB_NANS_LAST = 1 << 3,
  /* Whole float keys alone are sorted stably too, so zeros of either sign keep their order, as in CUB. */
  RADIXLAB_STABLE = 1 << 4,
  /* Only a slice of each segment's stable sort is written: see radixlab_select_init(). */
  RADIXLAB_SELECT = 1 << 6,
};

/* One sort. Start from radixlab_job_init(). Pointers are device pointers for a GPU implementation.
 * Buffers need only their element's alignment, scratch needs none, and none may overlap. */
typedef struct radixlab_job {
  size_t size; /* sizeof(radixlab_job) */
  size_t count;
  radixlab_key_type key_type;
  radixlab_value_type value_type;
  radixlab_order order;
  int begin_bit, end_bit; /* of the key's order-preserving unsigned form; end_bit may be RADIXLAB_ALL_BITS */
  int block;              /* GPU threads a block; 0 for the implementation's default */
  int threads;            /* CPU threads at most; 0 for all */
  int shared_limit;       /* bytes of GPU shared memory that a block may use; 0 for the card's limit */
  void *keys, *keys_alt;  /* the input, and a second buffer of the same size; both are overwritten */
  void *values, *values_alt;
  void *scratch;
  size_t scratch_bytes;
  void *stream;                      /* a cudaStream_t; null is the default stream */
  void *sorted_keys, *sorted_values; /* set by radixlab_sort(): which buffer of each two holds the result */
  /* Segments, given as rows or as offsets, are each sorted on their own. With segments or count_at the result
   * is in keys and values, where whatever is not sorted stays untouched. */
  size_t row_length;   /* keys in each of equal rows, of which count is a multiple; 0 for no rows */
  const void *offsets; /* segment_count + 1 of them: segment i is keys offsets[i] to offsets[i + 1] - 1 */
  size_t segment_count;
  radixlab_value_type offset_type; /* of offsets and count_at: RADIXLAB_VALUES_U32 or RADIXLAB_VALUES_U64 */
  const void *count_at; /* null, or a number read as the sort runs: keys from there on are left out */
  unsigned options;
  const void *keys_in;   /* with RADIXLAB_CONST_INPUT */
  const void *values_in; /* the same, unless the job is an argsort */
  /* In place of offsets: segment_count of each, of offset_type. Segment i is keys begins[i] to ends[i] - 1,
   * or empty if its end is not past its begin. Segments may leave gaps and come in any order, but not
   * overlap. */
  const void *begins, *ends;
  size_t first, k;        /* with RADIXLAB_SELECT: the first rank wanted, from 0, and how many */
  radixlab_memory memory; /* if stated, a null impl is the default for that device */
} radixlab_job;

/* A sort. radixlab/plugin.h has its name, what it takes, and how to write one. */
typedef struct radixlab_impl radixlab_impl;

const char *radixlab_version(void);

/* The message of this thread's latest failure. */
const char *radixlab_last_error(void);

/* Bytes of a key or value, and its name ("u32", "none"); 0 and null for an unknown type. */
size_t radixlab_key_bytes(radixlab_key_type type);
size_t radixlab_value_bytes(radixlab_value_type type);
const char *radixlab_key_name(radixlab_key_type type);
const char *radixlab_value_name(radixlab_value_type type);

/* The registry holds every implementation, also those that this build or machine cannot run. */
size_t radixlab_impl_count(void);
const radixlab_impl *radixlab_impl_at(size_t index);
const radixlab_impl *radixlab_find(const char *name);

/* The fastest implementation for a device: hybrid or parallel. */
const radixlab_impl *radixlab_default(radixlab_device device);

/* RADIXLAB_OK, or RADIXLAB_UNAVAILABLE with the reason. For a GPU sort this initialises CUDA. */
radixlab_status radixlab_available(const radixlab_impl *impl);

/* In the calls on a job, a null impl is the default for the job's device. That is known if the job states its
 * memory or has a stream. */

/* Whether impl takes this kind of job. Looks at no buffer and no GPU. */
radixlab_status radixlab_supports(const radixlab_impl *impl, const radixlab_job *job);

/* The scratch that the job needs. Looks at no buffer. */
radixlab_status radixlab_scratch_bytes(const radixlab_impl *impl, const radixlab_job *job, size_t *bytes);

/* Describes what a sort would run for the job, in at most `bytes` of text with its terminating zero. `card`
 * is null for the current GPU, or names a kind of card, which then need not be present. Looks at no buffer.
 */
radixlab_status radixlab_explain(const radixlab_impl *impl, const radixlab_job *job, const char *card,
                                 char *text, size_t bytes);

/* Sorts, stably if there are values or the bit range is partial, unless impl is RADIXLAB_UNSTABLE. A GPU sort
 * is queued on job->stream. */
radixlab_status radixlab_sort(const radixlab_impl *impl, radixlab_job *job);

/* Sorts host arrays with no set-up: it allocates, transfers and waits. The result is in keys and values.
 * keys_in, values_in, offsets, begins, ends and count_at are host pointers too, and the job's other pointers
 * are ignored. A null impl picks the fastest available for the size. */
radixlab_status radixlab_sort_host(const radixlab_impl *impl, const radixlab_job *job);

/* An array of records of any fixed size and alignment. Start from radixlab_records_init(). On the GPU every
 * pointer is a device pointer, and work is queued on the stream without allocating or waiting. */
typedef struct radixlab_records {
  size_t size; /* sizeof(radixlab_records) */
  const void *data;
  size_t count;
  size_t record_bytes;
  radixlab_device device;
  radixlab_value_type index_type; /* of the indices that argsort writes and gather reads */
  int threads;                    /* CPU threads at most; 0 for all */
  void *stream;                   /* a cudaStream_t; null is the default stream */
  /* The rest is for argsort alone. */
  size_t key_offset; /* of the key field within a record; it need not be aligned */
  radixlab_key_type key_type;
  radixlab_order order;
  void *scratch;
  size_t scratch_bytes;
  unsigned options; /* 0 or RADIXLAB_NANS_LAST */
} radixlab_records;

/* Writes the stable permutation that sorts the records by their key field: index[i] is the record that
 * belongs at i. A null impl is the default for records->device. */
radixlab_status radixlab_argsort_scratch_bytes(const radixlab_impl *impl, const radixlab_records *records,
                                               size_t *bytes);
radixlab_status radixlab_argsort(const radixlab_impl *impl, const radixlab_records *records, void *index);

/* out[i] = data[index[i]] for i below count. An index past the last record is refused on the CPU; the GPU,
 * which cannot tell without waiting, writes a record of zeros for it. */
radixlab_status radixlab_gather(const radixlab_records *records, const void *index, size_t count, void *out);

/* Writes the records in reverse order. out is records->data, to reverse in place, or does not overlap it. */
radixlab_status radixlab_reverse(const radixlab_records *records, void *out);

/* An ascending sort of whole keys with no values and no buffers yet. */
static inline radixlab_job radixlab_job_init(radixlab_key_type key_type, size_t count) {
#ifdef __cplusplus
  radixlab_job job = {};
#else
  radixlab_job job = {0};
#endif
  job.size = sizeof job;
  job.count = count;
  job.key_type = key_type;
  job.end_bit = RADIXLAB_ALL_BITS;
  return job;
}

/* A stable argsort: `indices` gets `count` positions of index_type, and `keys` is only read. */
static inline radixlab_job radixlab_argsort_init(radixlab_key_type key_type, size_t count, const void *keys,
                                                 radixlab_value_type index_type, void *indices) {
  radixlab_job job = radixlab_job_init(key_type, count);
  job.options = RADIXLAB_CONST_INPUT | RADIXLAB_ARGSORT | RADIXLAB_ONLY_INDICES;
  job.keys_in = keys;
  job.value_type = index_type;
  job.values = indices;
  return job;
}

/* Selects ranks `first` to first + k - 1 of each segment's stable sort; `keys` is only read. Set job.keys to
 * get their keys, job.values and job.value_type to get their positions in the segment, or both. Each gets k
 * for every segment. Ranks that a segment does not have get a position with all bits set, and a key with
 * none. */
static inline radixlab_job radixlab_select_init(radixlab_key_type key_type, size_t count, const void *keys,
                                                size_t first, size_t k) {
  radixlab_job job = radixlab_job_init(key_type, count);
  job.options = RADIXLAB_SELECT;
  job.keys_in = keys;
  job.first = first;
  job.k = k;
  return job;
}

/* Records with u32 indices, whose key is an ascending u32 at their start. */
static inline radixlab_records radixlab_records_init(radixlab_device device, const void *data, size_t count,
                                                     size_t record_bytes) {
#ifdef __cplusplus
  radixlab_records records = {};
#else
  radixlab_records records = {0};
#endif
  records.size = sizeof records;
  records.data = data;
  records.count = count;
  records.record_bytes = record_bytes;
  records.device = device;
  records.index_type = RADIXLAB_VALUES_U32;
  return records;
}

#ifdef __cplusplus
}
#endif

#include "radixlab/plugin.h"

#endif
