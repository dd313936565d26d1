#include "presets.h"
#include <string.h>

enum {
  LARGE_HOST_THREADS = 8,  /* with fewer, the CPU sorts get the smaller sizes */
  PRESET_MOST_SAMPLES = 30 /* keeps the full preset's samples.csv to a few MiB */
};

/* "Against CUB" is its fastest sort. The merge sort can be that on small arrays, but never on large ones. */
#define LEADERS "hybrid,cub,cub64"
#define SMALL_LEADERS LEADERS ",cub-merge"
#define RADIX_SORTS "onesweep,hybrid,cub,cub64"
#define OUR_KERNELS "naive,bitwise,onesweep,hybrid"
#define THREADED "parallel,ips4o"
#define CPU_LEADERS "parallel,vqsort,ips4o"
#define WIDE_TYPES "u32,i32,f32,u64,i64,f64"
/* cub-segmented-radix gives every segment a block, which on short ones is up to hundreds of times slower. */
#define SHORT_SEGMENT_SORTS "hybrid,cub-segmented,cub-packed"
#define SEGMENT_SORTS SHORT_SEGMENT_SORTS ",cub-segmented-radix"

#define TOP_K "hybrid,cub-topk,cub-batched-topk,cub"
#define ROW_TOP_K "hybrid,cub-batched-topk,cub-segmented,cub-packed"

/* clang-format off */

/* The k greatest keys of each row, with their indices. */
#define SELECT(impls, types, dists, n, segments, k, first) \
  {FOR_GPU_SELECT, {impls, types, [AXIS_ORDER] = "desc", [AXIS_DIST] = (dists), [AXIS_N] = (n), \
                    [AXIS_SEGMENTS] = (segments), [AXIS_K] = (k), [AXIS_FIRST] = (first)}, NULL, 0.03, 2}
#define TOP_OF_ARRAY(n, k) SELECT(TOP_K, "f32", "gaussian", n, "none", k, "0")
#define TOP_OF_ROWS(n, length, k) SELECT(ROW_TOP_K, "f32", "gaussian", n, "rows-" length, k, "0")

/* NOLINTBEGIN(bugprone-suspicious-missing-comma) */

/* Enough for the first charts, in seconds. */
static const preset_sweep quick[] = {
  {FOR_GPU, {[AXIS_N] = "2^10..2^24:4", [AXIS_SCOPE] = "all"}, NULL, 0.03, 0.2},
  {FOR_GPU, {OUR_KERNELS, [AXIS_N] = "2^22", [AXIS_BLOCK] = "all"}, NULL, 0.03, 0.2},
  {FOR_GPU, {RADIX_SORTS ",cub-merge", [AXIS_DIST] = "all", [AXIS_N] = "2^22"}, NULL, 0.03, 0.2},
  {FOR_CPU, {[AXIS_N] = "2^10..2^22:4"}, NULL, 0.03, 0.1},
  {FOR_CPU, {THREADED, [AXIS_N] = "2^20", [AXIS_THREADS] = "all"}, NULL, 0.03, 0.2},
  {FOR_CPU, {"serial,parallel,vqsort,ips4o", [AXIS_DIST] = "all", [AXIS_N] = "2^18"}, NULL, 0.02, 0.2},
  {FOR_INPUTS, {[AXIS_SCOPE] = "all"}, NULL, 0.1, 1},
  {FOR_MIRROR, {[AXIS_N] = "2^20"}, NULL, 0.03, 0.2},
  {.target = END_OF_PRESET}};

/* Everything that the report discusses, in a few minutes. */
static const preset_sweep full[] = {
  /* Sizes, the sizes between them, and what the call and the transfers add. */
  {FOR_GPU, {NULL, "u32,u64", [AXIS_N] = "2^10..2^28:4"}, NULL, 0.05, 0.15},
  {FOR_GPU, {LEADERS, "u32,u64", [AXIS_N] = "2^10..2^30:4"}, NULL, 0.2, 2},
  {FOR_GPU, {LEADERS, "u32,u64", "u32", [AXIS_N] = "2^10..2^28:4"}, NULL, 0.12, 2},
  {FOR_GPU, {LEADERS, "u32,u64", [AXIS_N] = "2^11..2^27:4,3*2^10..2^28:4,2^16+1,2^20+1,2^24+1,1000003,1e7,1e8"},
   NULL, 0.04, 2},
  {FOR_GPU, {"cub-merge", "u32,u64", "u32", [AXIS_N] = "2^10..2^22:4"}, NULL, 0.1, 2},
  {FOR_GPU, {"cub-merge", "u32,u64", [AXIS_N] = "2^11..2^21:4,3*2^10..2^22:4,2^16+1,2^20+1,1000003"}, NULL, 0.1, 2},
  {FOR_GPU, {NULL, "u32", [AXIS_N] = "2^10..2^26:4", [AXIS_SCOPE] = "call,transfer"}, NULL, 0.04, 0.3},
  {FOR_GPU, {SMALL_LEADERS ",thrust,thrust-cached", "u64", [AXIS_N] = "2^10..2^26:4",
             [AXIS_SCOPE] = "call,transfer"}, NULL, 0.04, 0.3},

  /* Block sizes. */
  {FOR_GPU, {OUR_KERNELS, [AXIS_N] = "2^14..2^26:16", [AXIS_BLOCK] = "all"}, NULL, 0.04, 0.5},

  /* Key types, values and order. */
  {FOR_GPU, {RADIX_SORTS, WIDE_TYPES, [AXIS_N] = "2^28"}, NULL, 0.12, 2},
  {FOR_GPU, {RADIX_SORTS, "u32,u64", "u32,u64", [AXIS_N] = "2^28"}, NULL, 0.12, 2},
  {FOR_GPU, {RADIX_SORTS, [AXIS_ORDER] = "desc", [AXIS_N] = "2^28"}, NULL, 0.12, 2},

  /* Distributions. */
  {FOR_GPU, {RADIX_SORTS, "u32,u64", "none,u32", [AXIS_DIST] = "all,adversarial", [AXIS_N] = "2^26"},
   NULL, 0.03, 2},
  /* Skew costs most in small arrays, where every further step is pure latency. */
  {FOR_GPU, {SMALL_LEADERS, "u32,u64", "none,u32", [AXIS_DIST] = "gaussian,and3,zipf,morton",
             [AXIS_N] = "2^12..2^24:16"}, NULL, 0.05, 2},

  /* Workloads. */
  {FOR_GPU, {SMALL_LEADERS, NULL, "none,u32", [AXIS_DIST] = "workloads", [AXIS_N] = "2^12..2^24:4"}, NULL, 0.05, 2},
  {FOR_GPU, {LEADERS, NULL, "none,u32", [AXIS_DIST] = "workloads", [AXIS_N] = "3*2^20,2^23,2^27"}, NULL, 0.05, 2},
  {FOR_CPU, {"parallel,vqsort", [AXIS_DIST] = "workloads", [AXIS_N] = "2^24", [AXIS_THREADS] = "1"}, NULL, 0.2, 3},
  {FOR_CPU, {"parallel", NULL, "u32", [AXIS_DIST] = "workloads", [AXIS_N] = "2^24", [AXIS_THREADS] = "1"},
   NULL, 0.1, 3},

  /* Segments: every length, a batch of 1, 8 and 64 rows of logits, other types, and a count on the GPU. */
  {FOR_GPU, {SHORT_SEGMENT_SORTS, "f32", "u32", [AXIS_DIST] = "gaussian", [AXIS_N] = "2^26",
             [AXIS_SEGMENTS] = "rows-8,rows-32,even-64,power-law"}, NULL, 0.04, 2},
  {FOR_GPU, {SEGMENT_SORTS, "f32", "u32", [AXIS_DIST] = "gaussian", [AXIS_N] = "2^26", [AXIS_SEGMENTS] =
             "rows-256,rows-1024,rows-4096,rows-16384,rows-131072,rows-1048576,rows-16777216,"
             "even-2048,lognormal"}, NULL, 0.04, 2},
  {FOR_GPU, {SEGMENT_SORTS, "f32", "u32", [AXIS_DIST] = "gaussian", [AXIS_N] = "128256..64*128256:8",
             [AXIS_SEGMENTS] = "rows-128256"}, NULL, 0.04, 2},
  {FOR_GPU, {SEGMENT_SORTS, "u32,u64", "none,u32", [AXIS_N] = "2^24",
             [AXIS_SEGMENTS] = "rows-3000,rows-50000"}, NULL, 0.02, 2},
  {FOR_GPU, {SHORT_SEGMENT_SORTS, "u32,u64", "none,u32", [AXIS_N] = "2^24",
             [AXIS_SEGMENTS] = "rows-100,power-law,one-long"}, NULL, 0.02, 2},
  {FOR_GPU, {SEGMENT_SORTS, NULL, "u32", [AXIS_DIST] = "logits,activations,scores,edges", [AXIS_N] = "2^24",
             [AXIS_SEGMENTS] = "rows-4096,lognormal"}, NULL, 0.02, 2},
  {FOR_GPU, {"hybrid", "u32,u64", "none,u32", [AXIS_N] = "2^12..2^26:4", [AXIS_SEGMENTS] = "none,capacity-4"},
   NULL, 0.04, 2},
  {FOR_GPU, {SHORT_SEGMENT_SORTS, "f32", "u32", [AXIS_DIST] = "gaussian", [AXIS_N] = "2^26", [AXIS_SEGMENTS] =
             "ragged-64,packed-64,ragged-4096,packed-4096,ragged-131072,packed-131072"}, NULL, 0.04, 2},
  {FOR_CPU, {"parallel", "f32", [AXIS_DIST] = "gaussian", [AXIS_N] = "2^22", [AXIS_THREADS] = "1",
             [AXIS_SEGMENTS] = "rows-32,rows-1024,rows-131072,power-law"}, NULL, 0.05, 1},

  /* Narrow keys, and their rows beside the same rows of f32. */
  {FOR_GPU, {SMALL_LEADERS, "bf16", "none,u32", [AXIS_DIST] = "gaussian", [AXIS_N] = "2^12..2^20:4"}, NULL, 0.05, 2},
  {FOR_GPU, {LEADERS, "bf16", "none,u32", [AXIS_DIST] = "gaussian", [AXIS_N] = "2^22,2^24,2^27"}, NULL, 0.05, 2},
  {FOR_GPU, {SMALL_LEADERS, "u8", "none,u32", [AXIS_N] = "2^12..2^20:4"}, NULL, 0.05, 2},
  {FOR_GPU, {LEADERS, "u8", "none,u32", [AXIS_N] = "2^22,2^24,2^27"}, NULL, 0.05, 2},
  {FOR_GPU, {"hybrid", "f32,bf16", "u32", [AXIS_DIST] = "gaussian", [AXIS_N] = "2^26",
             [AXIS_SEGMENTS] = "rows-32,rows-256,rows-4096,rows-131072"}, NULL, 0.04, 2},
  {FOR_GPU, {"hybrid", "f32,bf16", "u32", [AXIS_DIST] = "gaussian", [AXIS_N] = "64*128256",
             [AXIS_SEGMENTS] = "rows-128256"}, NULL, 0.04, 2},
  {FOR_CPU, {"serial,parallel", "u8,bf16", "none,u32", [AXIS_N] = "2^22"}, NULL, 0.03, 1},

  /* Argsort, and what the options cost. */
  {FOR_GPU_ARGSORT, {SMALL_LEADERS, "f32,bf16", [AXIS_DIST] = "gaussian", [AXIS_N] = "2^12..2^20:4"}, NULL, 0.05, 2},
  {FOR_GPU_ARGSORT, {LEADERS, "f32,bf16", [AXIS_DIST] = "gaussian", [AXIS_N] = "2^22,2^24,2^27"}, NULL, 0.1, 2},
  {FOR_GPU_ARGSORT, {SMALL_LEADERS, "i64", [AXIS_N] = "2^12..2^20:4"}, NULL, 0.05, 2},
  {FOR_GPU_ARGSORT, {LEADERS, "i64", [AXIS_N] = "2^22,2^24,2^27"}, NULL, 0.1, 2},
  {FOR_GPU_ARGSORT, {LEADERS, "f32", [AXIS_DIST] = "gaussian", [AXIS_N] = "2^24", [AXIS_OPTIONS] = "keys"},
   NULL, 0.05, 2},
  {FOR_GPU_ARGSORT, {"hybrid", "f32", [AXIS_DIST] = "gaussian", [AXIS_N] = "2^16,2^24", [AXIS_OPTIONS] = "nans-last"},
   NULL, 0.05, 2},
  {FOR_GPU, {SMALL_LEADERS, "u32,u64", "none,u32", [AXIS_N] = "2^13,2^17,2^21", [AXIS_OPTIONS] = "none,const"},
   NULL, 0.05, 2},
  {FOR_GPU, {LEADERS, "u32,u64", "none,u32", [AXIS_N] = "2^25", [AXIS_OPTIONS] = "none,const"}, NULL, 0.05, 2},
  {FOR_GPU, {"hybrid", "f32", "none,u32", [AXIS_DIST] = "gaussian", [AXIS_N] = "2^25",
             [AXIS_OPTIONS] = "none,const,nans-last"}, NULL, 0.05, 2},
  {FOR_CPU, {"parallel", "f32", "none,u32", [AXIS_DIST] = "gaussian", [AXIS_N] = "2^22",
             [AXIS_OPTIONS] = "none,const,nans-last"}, NULL, 0.05, 1},
  {FOR_CPU_ARGSORT, {"serial,parallel", "f32", [AXIS_DIST] = "gaussian", [AXIS_N] = "2^22"}, NULL, 0.05, 1},

  /* Selection: sampling from logits, sparse attention, routing, neighbours, and one large array. */
  TOP_OF_ARRAY("128256", "50"),
  TOP_OF_ROWS("8*128256,64*128256,1024*128256", "128256", "50"),
  TOP_OF_ROWS("256*151936", "151936", "20"),
  TOP_OF_ROWS("64*128256", "128256", "1024"),
  TOP_OF_ARRAY("2^17", "2048"),
  TOP_OF_ROWS("2^20", "65536", "2048"),
  TOP_OF_ROWS("2^24", "131072", "2048"),
  TOP_OF_ROWS("2^26", "32768", "2048"),
  TOP_OF_ROWS("2^22", "256", "8"),
  TOP_OF_ROWS("2^24", "64", "2"),
  TOP_OF_ROWS("2^26", "4096", "32"),
  TOP_OF_ROWS("2^26", "16384", "100"),
  TOP_OF_ROWS("1e8", "1e6", "100"),
  TOP_OF_ARRAY("2^20", "1000"),
  TOP_OF_ARRAY("2^27", "100,2^17,2^24"),
  /* A median, keys that defeat a sampled threshold, narrow keys and ragged rows. */
  SELECT("hybrid,cub", "f32", "gaussian", "2^27", "none", "1", "2^26"),
  SELECT("hybrid,cub-batched-topk", "f32", "logits,masked,sorted,equal", "1024*128256", "rows-128256", "50", "0"),
  SELECT("hybrid,cub-batched-topk", "f32", "logits,masked,sorted,equal", "2^24", "rows-131072", "2048", "0"),
  SELECT("hybrid,cub-batched-topk", "f32,bf16", "gaussian", "64*128256", "rows-128256,ragged-128256", "50", "0"),
  {FOR_CPU_SELECT, {"serial,parallel", "f32", [AXIS_ORDER] = "desc", [AXIS_DIST] = "gaussian", [AXIS_N] = "2^22",
                    [AXIS_THREADS] = "1", [AXIS_SEGMENTS] = "none,rows-131072", [AXIS_K] = "50,2048"}, NULL, 0.03, 1},

  /* The CPU: sizes, the best sorts at a large size, threads, types and distributions. */
  {FOR_CPU, {NULL, "u32,u64", [AXIS_N] = "2^10..2^26:4"}, "2^10..2^24:4", 0.1, 0.3},
  {FOR_CPU, {"serial", [AXIS_N] = "2^24"}, "2^22", 0.1, 2},
  {FOR_CPU, {CPU_LEADERS, "u32,u64", [AXIS_N] = "2^26"}, "2^24", 0.4, 10},
  {FOR_CPU, {"parallel", "u32,u64", [AXIS_N] = "2^26", [AXIS_THREADS] = "1"}, "2^24", 0.8, 10},
  {FOR_CPU, {"serial,parallel,vqsort,ips4o", "u32,u64", [AXIS_N] = "2^23", [AXIS_THREADS] = "all"},
   "2^22", 0.1, 3},
  {FOR_CPU, {THREADED, "u32,u64", [AXIS_N] = "2^12..2^20:16", [AXIS_THREADS] = "all"}, NULL, 0.03, 1},
  {FOR_CPU, {"parallel", WIDE_TYPES, "none,u32", [AXIS_N] = "2^24"}, "2^22", 0.1, 1},
  {FOR_CPU, {CPU_LEADERS, "u32,u64", [AXIS_DIST] = "all", [AXIS_N] = "2^22"}, "2^21", 0.05, 1},

  {FOR_INPUTS, {[AXIS_SCOPE] = "all"}, NULL, 0.05, 1},
  {FOR_MIRROR, {NULL}, NULL, 0.08, 1},
  {.target = END_OF_PRESET}};

/* NOLINTEND(bugprone-suspicious-missing-comma) */
/* clang-format on */

const char *const preset_names[] = {"quick", "full", NULL};
const preset_sweep *const presets[] = {quick, full};

const operation *preset_operation(const preset_sweep *preset) {
  if (preset->target == FOR_GPU_ARGSORT || preset->target == FOR_CPU_ARGSORT) return &argsort_operation;
  if (preset->target == FOR_GPU_SELECT || preset->target == FOR_CPU_SELECT) return &select_operation;
  return preset->target == FOR_MIRROR ? &mirror_operation : &sort_operation;
}

static bool is_listed(const char *list, const char *name) {
  const size_t length = strlen(name);
  for (const char *at = list; (at = strstr(at, name)); at += length)
    if ((at == list || at[-1] == ',') && (!at[length] || at[length] == ',')) return true;
  return false;
}

static bool takes_part(const preset_sweep *preset, size_t index) {
  if (preset->target == FOR_MIRROR || preset->target == FOR_INPUTS) return true;
  const radixlab_impl *impl = radixlab_impl_at(index);
  const char *names = preset->axes[AXIS_IMPL];
  const preset_target target = preset->target;
  return (impl->device == RADIXLAB_GPU) ==
             (target == FOR_GPU || target == FOR_GPU_ARGSORT || target == FOR_GPU_SELECT) &&
         (!names || is_plugin(impl) || is_listed(names, impl->name));
}

void preset_apply(const preset_sweep *preset, const machine *m, sweep *s) {
  if (!s->axes[AXIS_N] && m->cpu_threads < LARGE_HOST_THREADS) s->axes[AXIS_N] = preset->small_host_sizes;
  for (axis a = 0; a < AXES; a++)
    if (!s->axes[a]) s->axes[a] = preset->axes[a];
  size_t kept = 0;
  for (size_t i = 0; i < s->impls.count; i++)
    if (takes_part(preset, s->impls.items[i])) s->impls.items[kept++] = s->impls.items[i];
  s->impls.count = kept;
}

sampling preset_sampling(const preset_sweep *preset, sampling usual) {
  usual.most = PRESET_MOST_SAMPLES;
  usual.time_cap = preset->time_cap;
  usual.sort_cap = preset->sort_cap;
  return usual;
}
