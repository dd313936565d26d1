// The host's entry to each of the splitter route's kernels, which are compiled side by side.
#pragma once

#include "cuda/hybrid/chunks.cuh"
#include "cuda/hybrid/splitters/level.cuh"

namespace radixlab::hybrid::splitters {

// sample.cu
void enqueue_reset(Call &call, Progress *progress);
struct NextLevel {
  Count bucket_keys; // 0 if there is none
  u32 tile;
};
void enqueue_sample(Call &call, const Level &level, u32 samples_per_bucket, u32 salt, NextLevel next,
                    Gate gate);

// groups.cu
struct Planning {
  Count bucket_keys, next_bucket_keys; // what a bucket should hold; the latter is 0 in the last level
  u32 most_buckets;                    // in a group
  u32 salt;
  // The segments that enter: those in a list, or equal rows.
  const Extent *list;
  u32 rows;
  Count row_length;
  Count keys_before; // in earlier batches of rows, which count_at includes
  bool resets;       // the progress, which saves a launch where the plan itself has no use for that
};
size_t plan_shared_bytes(u32 threads);
void enqueue_plan(Call &call, const Level &previous, const Level &level, const Planning &planning, u32 blocks,
                  u32 threads, Gate gate);

// split_array.cu and split_groups.cu
size_t split_shared_bytes(const Call &call, u32 threads);
size_t long_drift_shared_bytes(u32 threads);
void enqueue_split_array(Call &call, const Level &level, u32 threads, Gate gate);
void enqueue_split_groups(Call &call, const Level &previous, const Level &level, u32 threads, Gate gate);
radixlab_status describe_split(const Call &call, u32 threads, radixlab_shape &shape);

// finish.cu
struct Finishing {
  u32 *overflow; // a list for the buckets that these blocks cannot hold; null if no larger ones follow
  bool listed;   // whether these are the larger ones
  u32 keys_ahead;
};
size_t finish_shared_bytes(const Call &call, ChunkBlocks shape);
void enqueue_finish(Call &call, const Level &level, Finishing finishing, u32 blocks, ChunkBlocks shape,
                    Gate gate);

} // namespace radixlab::hybrid::splitters
