/* The constants of `parallel`, tuned on a Xeon with 48 KiB of L1 and 2 MiB of L2 cache a core. */
#ifndef RADIXLAB_PARALLEL_TUNING_H
#define RADIXLAB_PARALLEL_TUNING_H

enum { CACHE_LINE = 64 };

/* Fitting a digit. */
enum {
  SAMPLE_KEYS = 256,    /* their range misses under 1% of the keys */
  PROBES = 32,          /* keys looked at to choose between a straight and a curved rule */
  CROWD = 10,           /* so many of them at one end of the span call for a curve; */
  CROWDED_PART = 64,    /* an end is this fraction of the span */
  CURVE_KEYS = 256,     /* fewer keys do not repay the probes */
  CURVE_EXTRA_BITS = 3, /* crowded keys leave most of a curve's digits empty */
};

/* Partitions. */
enum {
  BUCKET_KEYS = 1 << 13,   /* the aim: such a leaf mostly stays in L1 */
  LEAST_BUCKET_BITS = 6,   /* bounds the depth of the recursion */
  MOST_BUCKET_BITS = 12,   /* their outlets fill half of L2 */
  OUTLET_BYTES = 256,      /* a flush costs a mispredicted branch and often a TLB miss */
  BATCH_KEYS = 64,         /* few enough that finding digits overlaps with using them */
  SPREAD_KEYS = 4,         /* slots found before any is stored to, so that loads do not wait for stores */
  COUNT_STREAMS = 4,       /* one stream of reads does not fill a core's path to memory */
  READ_AHEAD_BYTES = 4096, /* a page: hardware prefetching stops at the end of each */
};

/* Leaves. */
enum {
  LEAF_KEYS = 3 << 15,  /* 8-byte words and their spare copy just fit in L2 */
  GROUP_KEYS = 10,      /* the most that groups average: few then overflow a window */
  MOST_GROUP_BITS = 13, /* their counters must fit in L1 */
  WINDOW_KEYS = 16,     /* larger networks cost more for each key */
};

/* Threads. */
enum {
  TEAM_KEYS = 1 << 18,   /* below this, starting threads costs about as much as they save */
  LIGHT_KEYS = 1 << 20,  /* the same for a pass that only reads or copies */
  THREAD_KEYS = 1 << 14, /* the least work for one more thread */
  MOST_THREADS = 256,    /* memory is the limit long before */
  SHARES_A_THREAD = 8,   /* a fast thread can take over an eighth of a slow one's keys, */
  SHARE_KEYS = 1 << 18,  /* if that repays opening the outlets again */
  TEAM_PART = 2,         /* a piece above this fraction of a thread's keys would hold up the others, */
  LARGE_PART = 32,       /* and one above this fraction would if it came last */
  PIECES_A_TURN = 4,     /* small pieces claimed at once, so that each can prefetch the next */
};

#endif
