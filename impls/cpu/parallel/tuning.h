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
  BUCKET_KEYS = 1 << 13,         /* the aim: such a leaf mostly stays in L1 */
  CROWDED_BUCKET_KEYS = 1 << 14, /* if a typical key would be in a larger one, the digit takes more bits */
  LEAST_BUCKET_BITS = 6,         /* bounds the depth of the recursion */
  MOST_BUCKET_BITS = 12,         /* their outlets fill half of L2 */
  OUTLET_BYTES = 256,            /* a flush costs a mispredicted branch and often a TLB miss */
  BATCH_KEYS = 64,               /* few enough that finding digits overlaps with using them */
  SPREAD_KEYS = 4,         /* slots found before any is stored to, so that loads do not wait for stores */
  COUNT_STREAMS = 4,       /* one stream of reads does not fill a core's path to memory */
  READ_AHEAD_BYTES = 4096, /* a page: hardware prefetching stops at the end of each */
  FETCH_AHEAD_KEYS = 32,   /* when fetching by position: more misses than a core can have in flight */
};

/* Leaves. */
enum {
  LEAF_KEYS = 3 << 15,  /* 8-byte words and their spare copy just fit in L2 */
  GROUP_KEYS = 10,      /* the most that groups average: few then overflow a window */
  MOST_GROUP_BITS = 13, /* their counters must fit in L1 */
  ORDER_PROBES = 8,     /* shuffled words are all but never in order at so many places */
  COUNTED_KEYS = 8,     /* digits loaded before any is counted */
  WINDOW_KEYS = 16,     /* larger networks cost more for each key */
};

/* Splits around a pivot. */
enum {
  SPLIT_VECTORS = 8,        /* loaded before any is stored, so that loads do not wait for stores */
  HALVE_AHEAD_BYTES = 4096, /* hardware prefetching does not follow two ends that take turns */
  HALVING_BYTES = 16 << 20, /* a larger piece repays a partition */
  COUNTING_KEYS = 1 << 15,  /* a counting sort of more words misses L1 too often, so they are halved first */
  /* Up to these the quicksort beats a counting sort. */
  QUICK_KEYS_32_LANES = 1 << 18,
  QUICK_KEYS_16_LANES = 1 << 14,
  QUICK_KEYS_8_LANES = 1024,
  QUICK_KEYS_4_LANES = 64,
  CROWDED_QUICK_KEYS = 8192, /* the halves of so few crowded words do not repay another look */
};

/* Short segments. */
enum {
  SHORT_KEYS = 2048,      /* neighbours share a leaf of up to so many keys, which stays in L1 */
  PACK_RUNS = 512,        /* the most segments that are packed into one */
  UNFETCHED_KEYS = 8,     /* longer scattered segments are prefetched, */
  STEADY_FETCH_KEYS = 64, /* and up to this length as if all were the longest */
  MOST_COPY_STEPS = 4,    /* a mispredicted branch costs more than copying so many cache lines */
};

/* Selection. */
enum {
  UNSAMPLED_KEYS = 128,          /* a segment of up to so many keys is just sorted */
  MOST_SELECT_SAMPLES = 1 << 16, /* they must fit in a leaf */
  BLOCK_KEYS = 1 << 14,  /* sifted at once; they are still in the cache when the candidates are fetched */
  SIFT_BATCH_KEYS = 512, /* narrow keys widened at once */
  SIFTED_A_SORTED = 8,   /* sifting so many keys costs about as much as sorting one */
};

/* Tallies of repeated keys. A "part" is a fraction of the sample. */
enum {
  GLANCE_KEYS = 1024,           /* a first sample, which costs little where nothing repeats */
  GLANCE_PART = 32,             /* with less of it repeated, no table could hold enough of the keys */
  TALLY_STRIDE = 128,           /* the second sample takes one key in so many, */
  MOST_TALLY_SAMPLES = 1 << 16, /* and must fit in a leaf */
  TALLY_PART = 3,               /* counting fewer keys does not repay two more passes */
  LOOKUP_PART = 8,              /* nor do fewer, beside the commonest, repay looking keys up */
  TABLE_EXTRA_BITS = 2,         /* few keys then want the same slot */
  MOST_TABLE_BITS = 15,         /* keys and counts stay in L2 */
  TALLY_VECTORS = 4,            /* looked up before any is stored */
  TALLY_BATCH_KEYS = 512,       /* looked up before any is counted */
  STREAM_BYTES = 1024,          /* a longer run is written past the cache */
};

/* Counting narrow keys. */
enum {
  FEW_BYTES = 512,                /* up to so many keys of one byte, a network is faster */
  BYTE_TABLES = 4,                /* an addition to memory takes about so many cycles */
  RUN_BLOCK_BYTES = 64,           /* written at once */
  COUNTING_THREAD_KEYS = 1 << 19, /* the least work that repays one more thread and its table */
};

/* Threads. */
enum {
  TEAM_KEYS = 1 << 18,    /* below this, starting threads costs about as much as they save */
  LIGHT_KEYS = 1 << 20,   /* the same for a pass that only reads or copies */
  THREAD_KEYS = 1 << 14,  /* the least work for one more thread */
  MOST_THREADS = 256,     /* memory is the limit long before */
  SHARES_A_THREAD = 8,    /* a fast thread can take over an eighth of a slow one's keys, */
  SHARE_KEYS = 1 << 18,   /* if that repays opening the outlets again */
  TEAM_PART = 2,          /* a piece above this fraction of a thread's keys would hold up the others, */
  LARGE_PART = 32,        /* and one above this fraction would if it came last */
  BACKLOG_PARTITIONS = 4, /* the backlog holds the buckets of so many ordinary partitions */
  PIECES_A_TURN = 4,      /* small pieces claimed at once, so that each can prefetch the next */
};

#endif
