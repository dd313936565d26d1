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
  const void *keys_in, *values_in; /* with RADIXLAB_CONST_INPUT */
} radixlab_job;

/* What an implementation supports beyond ascending keys. */
enum {
  RADIXLAB_PAIRS = 1 << 0,
  RADIXLAB_BOTH_ORDERS = 1 << 1,
  RADIXLAB_BIT_RANGES = 1 << 2,
  RADIXLAB_THREADS = 1 << 3,        /* it uses job.threads */
  RADIXLAB_CAPTURE = 1 << 4,        /* it never allocates or waits, so a CUDA graph can capture it */
  RADIXLAB_IN_PLACE = 1 << 5,       /* whole keys of 2 bytes or more end in job.keys and job.values */
  RADIXLAB_ANY_BLOCK = 1 << 6,      /* it takes every block size from 32 to 1024, not only those listed */
  RADIXLAB_UNSTABLE = 1 << 7,       /* keys that tie, and their values, may end in any order */
  RADIXLAB_SEGMENTS = 1 << 8,       /* it takes job.row_length and job.offsets */
  RADIXLAB_COUNT_AT = 1 << 9,       /* it takes job.count_at */
  RADIXLAB_ONLY_SEGMENTS = 1 << 10, /* it takes no job without segments */
  RADIXLAB_NO_NANS = 1 << 11,       /* its result is undefined if a float key is NaN */
  RADIXLAB_TAKES_CONST_INPUT = 1 << 12,
  RADIXLAB_TAKES_ARGSORT = 1 << 13, /* with or without RADIXLAB_ONLY_INDICES */
  RADIXLAB_TAKES_NANS_LAST = 1 << 14,
  /* Where it asks for no scratch, it sorts a const input straight into the result. It then gets no second
   * buffers, and no keys with RADIXLAB_ONLY_INDICES, so the caller needs no scratch either. */
  RADIXLAB_DIRECT = 1 << 15,
  RADIXLAB_TAKES_STABLE = 1 << 16,
  /* With RADIXLAB_ONLY_INDICES it needs no first buffer of keys, so job.keys is null. keys_alt and values_alt
   * then have room for RADIXLAB_LEAN_MARGIN more elements. */
  RADIXLAB_LEAN = 1 << 17,
};

enum { RADIXLAB_LEAN_MARGIN = 128 };

/* For key_types: the six of 4 and 8 bytes. It never grows, so a recompiled plugin claims nothing new. */
enum { RADIXLAB_ALL_KEY_TYPES = (1 << (RADIXLAB_F64 + 1)) - 1 };

/* Why an implementation is in the suite. */
typedef enum radixlab_role {
  RADIXLAB_ROLE_PLUGIN,   /* someone's own sort */
  RADIXLAB_ROLE_TEACHING, /* written to be read */
  RADIXLAB_ROLE_TUNED,    /* radixlab's fastest on its device */
  RADIXLAB_ROLE_PEER      /* another library's sort, to compare with */
} radixlab_role;

/* How an implementation would run a job. */
typedef struct radixlab_shape {
  size_t size;         /* sizeof(radixlab_shape) */
  size_t tiles[4];     /* counts at which its code changes path, for tests to probe; 0 where unused */
  size_t shared_bytes; /* the rest describes a GPU sort's main kernel */
  int registers;
  int resident_blocks; /* on one multiprocessor, by the occupancy calculator */
  double occupancy;    /* resident threads over the multiprocessor's limit */
} radixlab_shape;

/* An implementation. Its functions see only jobs that passed validation, with end_bit and block resolved. */
typedef struct radixlab_impl {
  size_t size; /* sizeof(radixlab_impl) */
  const char *name;
  const char *summary;
  radixlab_device device;
  unsigned key_types; /* a bit for each radixlab_key_type */
  unsigned features;
  size_t max_count;  /* 0 for no limit */
  const int *blocks; /* block sizes on offer, ending with 0; null if there is no choice */
  int default_block;
  /* Null if it needs no scratch. */
  radixlab_status (*scratch_bytes)(const radixlab_job *job, size_t *bytes);
  /* Gets scratch aligned to 256 bytes and, unless the job has a const input or is an argsort, two keys or
   * more and one bit or more. keys_in, values_in and all four buffers are set whatever the options, unless
   * it is RADIXLAB_DIRECT or RADIXLAB_LEAN. sorted_keys and sorted_values arrive as keys and values; a sort
   * that ends in the second buffers changes them. */
  radixlab_status (*sort)(radixlab_job *job);
  /* May be null. */
  radixlab_status (*shape)(const radixlab_job *job, radixlab_shape *shape);
  /* A descriptor compiled against release 0.1 ends here: check its size before reading on. */
  radixlab_role role;
  const char *version; /* of a peer's library, such as "CUB 3.0.1"; may be null */
} radixlab_impl;

const char *radixlab_version(void);

/* The message of this thread's latest failure. */
const char *radixlab_last_error(void);

/* For implementations: sets that message, printf-style, and returns status. */
radixlab_status radixlab_fail(radixlab_status status, const char *format, ...)
#ifdef __GNUC__
    __attribute__((format(printf, 2, 3)))
#endif
    ;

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

/* Adds an implementation, which must outlive its use. Not safe beside other calls into the library. */
radixlab_status radixlab_register(const radixlab_impl *impl);

/* What a plugin exports: its implementations, ending with null. */
const radixlab_impl *const *radixlab_plugin(void);

/* RADIXLAB_OK, or RADIXLAB_UNAVAILABLE with the reason. For a GPU sort this initialises CUDA. */
radixlab_status radixlab_available(const radixlab_impl *impl);

/* Whether impl takes this kind of job. Looks at no buffer and no GPU. */
radixlab_status radixlab_supports(const radixlab_impl *impl, const radixlab_job *job);

/* The scratch that the job needs. Looks at no buffer. */
radixlab_status radixlab_scratch_bytes(const radixlab_impl *impl, const radixlab_job *job, size_t *bytes);

/* Fills in shape, whose size the caller has set; what an implementation does not report is 0. */
radixlab_status radixlab_shape_of(const radixlab_impl *impl, const radixlab_job *job, radixlab_shape *shape);

/* Sorts, stably if there are values or the bit range is partial, unless impl is RADIXLAB_UNSTABLE. A GPU sort
 * is queued on job->stream. */
radixlab_status radixlab_sort(const radixlab_impl *impl, radixlab_job *job);

/* Sorts host arrays with no set-up: it allocates, transfers and waits. The result is in keys and values.
 * keys_in, values_in, offsets and count_at are host pointers too, and the job's other pointers are ignored. A
 * null impl picks the fastest available for the size. */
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

#endif
