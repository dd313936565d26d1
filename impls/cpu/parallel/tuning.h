/* The constants of `parallel`, tuned on a Xeon with 48 KiB of L1 and 2 MiB of L2 cache a core. */
#ifndef RADIXLAB_PARALLEL_TUNING_H
#define RADIXLAB_PARALLEL_TUNING_H

enum {
  CACHE_LINE = 64,

  /* Partitions. */
  SAMPLE_KEYS = 256,
  LEAST_BUCKET_BITS = 6,
  MOST_BUCKET_BITS = 11,
  BUCKET_KEYS = 1 << 13,
  OUTLET_BYTES = 256,
  BATCH_KEYS = 128,
  READ_AHEAD_BYTES = 4096,
  STREAMING_BYTES = 8 << 20,
  SPREAD_AHEAD = 0,

  /* Leaves. */
  LEAF_KEYS = 3 << 15,
  MOST_GROUP_BITS = 13,
  GROUP_KEYS = 6,
  WINDOW_KEYS = 16,
  GROUP_AHEAD = 0,
  LEAF_AHEAD = 1,

  /* Threads. */
  TEAM_KEYS = 1 << 17,
  THREAD_KEYS = 1 << 15,
  MOST_THREADS = 256,
  STRIPES_A_THREAD = 32,
};

#endif
