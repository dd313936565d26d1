// The host's entry to each of the splitter route's kernels, which are compiled side by side.
#pragma once

#include "cuda/hybrid/chunks.cuh"
#include "cuda/hybrid/splitters/level.cuh"

namespace radixlab::hybrid::splitters {

// A level, and the buffer that it writes its tiles to.
struct Stage {
  Level level;
  Buffer output;
};

// sample.cu
void add_reset(Plan &plan, const Problem &problem, Progress *progress);
struct NextLevel {
  Count bucket_keys; // 0 if there is none
  u32 tile;
};
void add_sample(Plan &plan, const Problem &problem, const Level &level, u32 samples_per_bucket, u32 salt,
                NextLevel next);

// groups.cu
constexpr u32 SAMPLE_ITEMS = 9; // a thread, in the block that sorts a group's sample
struct Grouping {
  Count bucket_keys, next_bucket_keys; // what a bucket should hold; the latter is 0 in the last level
  u32 most_buckets, most_samples_per_bucket;
  u32 salt;
  // The segments that enter: those in a list, or equal rows.
  const Extent *list;
  u32 rows;
  Count row_length;
  bool resets; // the progress, which saves a launch where this kernel itself has no use for that
};
size_t grouping_shared_bytes(u32 threads);
void add_grouping(Plan &plan, const Problem &problem, const Stage &previous, const Level &level,
                  const Grouping &grouping, Grid grid);

// split_array.cu and split_groups.cu
size_t split_shared_bytes(const Problem &problem, u32 threads);
size_t long_drift_shared_bytes(u32 threads);
void add_split_array(Plan &plan, const Problem &problem, const Stage &stage, u32 threads);
void add_split_groups(Plan &plan, const Problem &problem, const Stage &previous, const Stage &stage,
                      u32 threads);

// split_wide.cu
size_t wide_shared_bytes(const Problem &problem, u32 threads);
void add_split_wide(Plan &plan, const Problem &problem, const Stage &stage, u32 threads);

// finish.cu
struct Finishing {
  u32 larger_than; // if not 0, these blocks take only the buckets of more keys
  u32 keys_ahead;
};
size_t finish_shared_bytes(const Problem &problem, ChunkBlocks shape);
void add_finish(Plan &plan, const Problem &problem, const Level &level, Finishing finishing, u32 blocks,
                ChunkBlocks shape);

} // namespace radixlab::hybrid::splitters
