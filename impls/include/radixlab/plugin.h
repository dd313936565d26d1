/* How a sort describes itself: for those who write one, and for tools that list or tune them. */
#ifndef RADIXLAB_PLUGIN_H
#define RADIXLAB_PLUGIN_H

#include "../radixlab.h"

#ifdef __cplusplus
extern "C" {
#endif

/* For radixlab_impl.features: what a sort takes beyond ascending keys. These are not options of a job. */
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
  /* With RADIXLAB_ONLY_INDICES it needs no first buffer of keys, so job.keys is null. */
  RADIXLAB_LEAN = 1 << 17,
  RADIXLAB_SEGMENT_ENDS = 1 << 18, /* it takes job.begins and job.ends */
  /* It takes RADIXLAB_SELECT. Such a job has no second buffers, one key or more to write, and perhaps none to
   * read. It has RADIXLAB_CONST_INPUT, and RADIXLAB_ARGSORT if it has a value_type. job.keys may be null. */
  RADIXLAB_SELECTS = 1 << 19,
  RADIXLAB_ONLY_SELECTS = 1 << 20, /* it takes no other job */
  RADIXLAB_UNSORTED = 1 << 21,     /* it writes each segment's selection in any order */
  RADIXLAB_OWN_BUFFERS =
      1 << 22, /* with a const input it gets no keys_alt or values_alt: its scratch has its own */
};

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
struct radixlab_impl {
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
   * more and one bit or more. keys_in and values_in are the input whatever the options, but an argsort has no
   * values_in. All four buffers are set, unless a feature above says otherwise.
   * sorted_keys and sorted_values arrive as keys and values; a sort that ends in the second buffers changes
   * them. */
  radixlab_status (*sort)(radixlab_job *job);
  /* May be null. */
  radixlab_status (*shape)(const radixlab_job *job, radixlab_shape *shape);
  radixlab_role role;
  const char *version; /* of a peer's library, such as "CUB 3.0.1"; may be null */
  /* For radixlab_explain(); may be null. */
  radixlab_status (*explain)(const radixlab_job *job, const char *card, char *text, size_t bytes);
};

/* For implementations: sets that message, printf-style, and returns status. */
radixlab_status radixlab_fail(radixlab_status status, const char *format, ...)
#ifdef __GNUC__
    __attribute__((format(printf, 2, 3)))
#endif
    ;

/* Adds an implementation, which must outlive its use. Not safe beside other calls into the library. */
radixlab_status radixlab_register(const radixlab_impl *impl);

/* What a plugin exports: its implementations, ending with null. */
const radixlab_impl *const *radixlab_plugin(void);

/* Fills in shape, whose size the caller has set; what an implementation does not report is 0. */
radixlab_status radixlab_shape_of(const radixlab_impl *impl, const radixlab_job *job, radixlab_shape *shape);

#ifdef __cplusplus
}
#endif

#endif
