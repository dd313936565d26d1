// The splitter route's first kernel. For one array, all blocks rank one sample between them, and every so
// many-th key in its order becomes a splitter.
#include "cuda/device/rank.cuh"
#include "cuda/hybrid/splitters/steps.cuh"

namespace radixlab::hybrid::splitters {
namespace {

template <class S> __global__ void reset_progress(Progress *progress, const KeysOf<S> keys) {
  wait_for_previous_kernel();
  progress->reset(keys[0]);
}

template <class S>
__global__ void __launch_bounds__(GridRank::THREADS)
    rank_sample(const __grid_constant__ Move<S> move, const __grid_constant__ Level level, Sampling sampling,
                u32 samples_per_bucket, NextLevel next, Gate gate) {
  wait_for_previous_kernel();
  if (gate.closed()) return;
  const KeysOf<S> &keys = move.from.keys;
  const u32 samples = level.slots.buckets * samples_per_bucket, mine = GridRank::own_index();
  const Count count = level.count.get();
  if (level.count.at) sampling = Sampling::over(count, samples, sampling.salt);
  if (blockIdx.x == gridDim.x - 1) { // a block of its own, so that no splitter waits for this
    if (threadIdx.x) return;
    level.progress->reset(keys[0]);
    if (!next.bucket_keys || !count) return;
    for (u32 part = 0; part < level.parts.count; part++)
      level.progress->used[1][part].tiles =
          family_slots(level.parts.keys_in(part, count), level.slots.buckets, next.tile);
    level.progress->used[1][0].buckets = family_slots(count, level.slots.buckets, next.bucket_keys);
    return;
  }
  if (!count) return;
  const u32 rank = GridRank::rank(
      keys, samples, [&](u32 i) { return sampling.position(i); }, move.code);
  if (GridRank::leads(samples) && rank % samples_per_bucket == 0)
    level.splitters[rank / samples_per_bucket] = {move.code.unshifted(keys[sampling.position(mine)]),
                                                  sampling.position(mine)};
}

} // namespace

void enqueue_reset(Call &call, Progress *progress) {
  call.with_key([&](auto key) {
    using S = KeyKind<decltype(key), true>;
    call.queue.add(reset_progress<S>, 1, 1, 0, progress, call.pairs<S>(Buffer::INPUT).keys);
  });
}

void enqueue_sample(Call &call, const Level &level, u32 samples_per_bucket, u32 salt, NextLevel next,
                    Gate gate) {
  const u32 samples = level.slots.buckets * samples_per_bucket;
  call.with_key_kind([&](auto kind) {
    using S = decltype(kind);
    call.queue.add(rank_sample<S>, GridRank::blocks(samples) + 1, GridRank::THREADS, 0,
                   call.move<S>(Buffer::INPUT, level.target), level,
                   Sampling::over(call.job.count, samples, salt), samples_per_bucket, next, gate);
  });
}

} // namespace radixlab::hybrid::splitters
