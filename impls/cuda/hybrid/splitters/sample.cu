// The splitter route's first kernel. For one array, all blocks rank one sample between them, and every so
// many-th key in its order becomes a splitter.
#include "cuda/device/rank.cuh"
#include "cuda/hybrid/splitters/steps.cuh"

namespace radixlab::hybrid::splitters {
namespace {

template <class S> __global__ void reset_progress(Turn turn, Progress *progress, const KeysOf<S> keys) {
  turn.wait();
  progress->reset(keys[0]);
}

template <class S>
__global__ void __launch_bounds__(GridRank::THREADS)
    rank_sample(Turn turn, const KeysOf<S> keys, const __grid_constant__ Coder<S> code_of,
                const __grid_constant__ Level level, Sampling sampling, u32 samples_per_bucket,
                NextLevel next) {
  turn.wait();
  if (turn.skipped()) return;
  const u32 samples = level.slots.buckets * samples_per_bucket, mine = GridRank::own_index();
  const Count count = level.count.get();
  if (level.count.at) sampling = Sampling::over(count, samples, sampling.salt);
  if (blockIdx.x == gridDim.x - 1) { // a block of its own, so that no splitter waits for this
    for (u32 i = threadIdx.x; level.sizes && i < level.slots.buckets; i += blockDim.x) level.sizes[i] = 0;
    if (threadIdx.x) return;
    level.progress->reset(keys[0]);
    if (!next.bucket_keys || !count) return;
    level.progress->used[1] = {family_slots(count, level.slots.buckets, next.tile),
                               family_slots(count, level.slots.buckets, next.bucket_keys)};
    return;
  }
  if (!count) return;
  const u32 rank = GridRank::rank(
      keys, samples, [&](u32 i) { return sampling.position(i); }, code_of);
  if (!GridRank::leads(samples)) return;
  const bool splits = rank % samples_per_bucket == 0, precedes = (rank + 1) % samples_per_bucket == 0;
  if (!splits && !precedes) return;
  const Count position = sampling.position(mine);
  const u64 code = code_of.unshifted(keys[position]);
  Sampled *const splitter = level.splitters + rank / samples_per_bucket;
  if (splits) splitter->code = code, splitter->position = position;
  if (precedes && rank + 1 < samples) splitter[1].code_before = code;
}

} // namespace

void add_reset(Plan &plan, const Problem &problem, Progress *progress) {
  problem.with_key([&](auto key) {
    using S = KeyKind<decltype(key), true>;
    plan.add("reset_progress: clears the splitters' counters", reset_progress<S>, {1, 1}, progress,
             problem.pairs<S>(problem.input).keys);
  });
}

void add_sample(Plan &plan, const Problem &problem, const Level &level, u32 samples_per_bucket, u32 salt,
                NextLevel next) {
  const u32 samples = level.slots.buckets * samples_per_bucket;
  problem.with_key_kind([&](auto kind) {
    using S = decltype(kind);
    plan.add("rank_sample: sorts a sample, and takes splitters from it", rank_sample<S>,
             {GridRank::blocks(samples) + 1, GridRank::THREADS}, problem.pairs<S>(problem.input).keys,
             Coder<S>::of(problem.ordering), level, Sampling::over(problem.count(), samples, salt),
             samples_per_bucket, next);
  });
}

} // namespace radixlab::hybrid::splitters
