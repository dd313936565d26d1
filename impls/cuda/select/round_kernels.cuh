// The kernels for segments that are spread over the card. A round is one kernel in which a block chooses each
// segment's bracket, and one in which many blocks read it. They pass nothing to each other but counts.
#pragma once

#include "cuda/block/rows.cuh"
#include "cuda/device/rank.cuh"
#include "cuda/select/progress.cuh"

namespace radixlab::selection::rounds {

template <class K> __device__ __forceinline__ Count blocks_for(const Table<K> &table, Extent extent) {
  return extent.count > table.shares.enough ? ceil_div(extent.count, table.shares.keys_per_block) : 0;
}

// The whole block calls this. Listed segments get the sieve's blocks in turn, and run out only if they
// overlap.
template <class K>
__device__ __forceinline__ Progress<K> enter(const Task<K> &task, const Table<K> &table, u32 entry) {
  __shared__ BlockScanStorage<Count> storage;
  Progress<K> progress = {};
  progress.segment = table.segment(entry);
  progress.extent = task.extent(progress.segment);
  progress.count = progress.extent.count;
  progress.blocks = table.shares.blocks_per_row, progress.first_block = entry * progress.blocks;
  if (progress.blocks) return progress;
  Count before = 0;
  for (u32 i = threadIdx.x; i < entry; i += blockDim.x)
    before += blocks_for(table, task.extent(table.segment(i)));
  before = block_reduce(before, Sum{}, Count{0}, storage);
  const Count own = blocks_for(table, progress.extent), all = table.shares.blocks;
  progress.first_block = min(before, all), progress.blocks = before + own <= all ? own : 0;
  return progress;
}

template <class K>
__global__ void __launch_bounds__(MOST_THREADS)
    choose_brackets(Turn turn, const __grid_constant__ Task<K> task, const __grid_constant__ Table<K> table,
                    const __grid_constant__ Deal<K> deal, bool first_round, u32 capacity, Odds odds) {
  turn.wait();
  const SharedWords<K> shared(capacity);
  for (u32 entry = blockIdx.x; entry < table.entries(); entry += gridDim.x, odds.seed++) {
    Progress<K> progress = first_round ? enter(task, table, entry) : table.settled(task, entry);
    const Ranks<K> ranks = progress.ranks(task);
    const Count room = table.room_in(progress, progress.target());
    // A round that hit, but kept only some of its words, leaves a narrower bracket and a sample of that.
    const bool refines = progress.in_round && progress.tally().holds(ranks);
    progress.in_round = progress.count > table.shares.enough && ranks.count() && room > ranks.count();
    if (progress.in_round) {
      const Tally<K> known = refines ? progress.tally() : Tally<K>{0, progress.count, 0};
      const Source<K> sampled =
          refines ? table.source(task, progress, progress.target(), min(progress.kept, room))
                  : table.source(task, progress, progress.holder, progress.count);
      const Ranks<K> within = ranks.without(known.below);
      const u32 samples =
          min(K{odds.samples(known.inside, within.begin, within.end, capacity)}, sampled.count);
      const SampleRanks chosen = around(odds, known.inside, within, samples);
      if (!sampled.list.at && is_top(chosen, samples, blockDim.x)) {
        progress.bracket = bracket_top(deal, sampled.keys, sampled.count, chosen, samples, room, odds.seed);
      } else {
        if (samples) shared.draw(task, sampled, samples, odds.seed);
        progress.bracket = narrow(refines ? progress.bracket : Bracket<K>::everything(), known.inside, within,
                                  shared, samples, room, odds);
      }
    }
    progress.below = progress.inside = progress.kept = 0;
    __syncthreads();
    if (threadIdx.x == 0) table.of[entry] = progress;
  }
}

// A warp gathers words in shared memory, so that one atomic claims places in the list for many.
template <class K> class Outbox {
public:
  static constexpr u32 BYTES = 2048;

  u32 count = 0;

  __device__ __forceinline__ Outbox(List<K> list, Count room, Count *kept)
      : words(dynamic_shared<Word<K>>() + warp_index() * WORDS), list(list), room(room), kept(kept) {}

  __device__ __forceinline__ void add(bool wanted, Word<K> word) {
    const u32 lanes = __ballot_sync(ALL_LANES, wanted);
    if (wanted) words[count + __popc(lanes & lanes_below())] = word;
    count += __popc(lanes);
    if (count > WORDS - WARP)
      send(__shfl_sync(ALL_LANES, lane_index() ? 0 : atomicAdd(kept, Count{count}), 0));
  }

  __device__ __forceinline__ void send(Count place) {
    __syncwarp();
#pragma unroll 1
    for (u32 i = lane_index(); i < count && place + i < room; i += WARP) list.set(place + i, words[i]);
    __syncwarp();
    count = 0;
  }

private:
  static constexpr u32 WORDS = BYTES / sizeof(Word<K>);

  Word<K> *words;
  List<K> list;
  Count room, *kept;
};

// How many entries start at or before this block. Holds barriers.
template <class K> __device__ __forceinline__ u32 entries_so_far(const Table<K> &table) {
  if (table.shares.blocks_per_row) return blockIdx.x / table.shares.blocks_per_row + 1;
  u32 found = 0;
  for (u32 first = 0, entries = table.entries(); first < entries; first += blockDim.x)
    found += __syncthreads_count(first + threadIdx.x < entries &&
                                 table.of[first + threadIdx.x].first_block <= blockIdx.x);
  return found;
}

// Before its turn, each block asks L2 for so many bytes of the keys.
template <class K>
__global__ void __launch_bounds__(MOST_THREADS)
    sieve_segments(Turn turn, const __grid_constant__ Task<K> task, const __grid_constant__ Table<K> table,
                   u32 warmed_bytes) {
  __shared__ BlockScanStorage<u32> storage;
  __shared__ Count place;
  prefetch(static_cast<char *>(task.keys_in) + Count{blockIdx.x} * warmed_bytes, warmed_bytes);
  turn.wait();
  const u32 entries = entries_so_far(table);
  if (!entries) return;
  Progress<K> &progress = table.of[entries - 1];
  const u32 block = blockIdx.x - progress.first_block;
  if (!progress.in_round || block >= progress.blocks) return;

  const Holder target = progress.target();
  Outbox<K> outbox(table.source(task, progress, target, 0).list, table.room_in(progress, target),
                   &progress.kept);
  Sieve sieve(task, progress.bracket, [&](bool wanted, Word<K> word) { outbox.add(wanted, word); });
  sieve.read(table.source(task, progress, progress.holder, progress.count), block, progress.blocks);

  // Atomics on one address take turns, so the block adds its counts up first.
  u32 unsent = 0;
  const u32 before = block_exclusive_sum(lane_index() == WARP - 1 ? outbox.count : 0, storage, unsent);
  if (threadIdx.x == 0 && unsent) place = atomicAdd(&progress.kept, Count{unsent});
  const Tally<K> tally = sieve.block_tally();
  if (threadIdx.x == 0 && tally.below) atomicAdd(&progress.below, Count{tally.below});
  if (threadIdx.x == 0 && tally.inside) atomicAdd(&progress.inside, Count{tally.inside});
  if (unsent) outbox.send(place + before);
}

// Tells the sort where the rows' lists lie. One that lacks some wanted word is empty.
template <class K>
__global__ void __launch_bounds__(MOST_THREADS)
    bound_lists(Turn turn, const __grid_constant__ Task<K> task, const __grid_constant__ Table<K> table,
                u64 *begins, u64 *ends) {
  turn.wait();
  const u32 entry = blockIdx.x * blockDim.x + threadIdx.x;
  if (entry >= table.entries()) return;
  const Progress<K> progress = table.settled(task, entry);
  begins[entry] = progress.first_block * table.shares.words_per_block;
  ends[entry] = begins[entry] + (progress.holder == Holder::KEYS ? 0 : progress.count);
}

template <class K>
__device__ __forceinline__ void copy_slice(const Task<K> &task, const Progress<K> &progress,
                                           const Source<K> &sorted, Count from, Count to) {
  constexpr u32 BATCH = 4;
  const Ranks<K> ranks = progress.ranks(task);
  for (Count first = from + threadIdx.x; first < to; first += Count{BATCH} * blockDim.x) {
    Word<K> word[BATCH];
#pragma unroll
    for (u32 i = 0; i < BATCH; i++) {
      const Count place = first + Count{i} * blockDim.x;
      word[i] = place < ranks.count() ? sorted.list[ranks.begin + place] : Word<K>::absent();
    }
#pragma unroll
    for (u32 i = 0; i < BATCH; i++)
      if (const Count place = first + Count{i} * blockDim.x; place < to)
        task.write(progress.segment * task.k + place, word[i], sorted.keys);
  }
}

// The segment's `blocks` each rank a few words of its list, and this is number `block`. Returns false, with
// nothing written, unless they can do it in one turn: two would be slower than block_select().
template <class K>
__device__ __forceinline__ bool rank_together(const Task<K> &task, const Progress<K> &progress,
                                              const Source<K> &source, u32 block, Count blocks) {
  const Ranks<K> ranks = progress.ranks(task);
  if (blockDim.x != GridRank::THREADS || !source.list.at || ranks.count() < task.k ||
      source.count > GridRank::MOST_KEYS || GridRank::blocks(source.count) > blocks)
    return false;
  if (block >= GridRank::blocks(source.count)) return true;
  const Word<K> mine = source.list[min(GridRank::own_index(block), source.count - 1)];
  const u32 rank = GridRank::rank(
      KeyArray<u64, false>{source.list.at, sizeof(u64)}, source.count, [](u32 i) { return i; },
      [](u64 word) { return word; }, block);
  if (GridRank::leads(source.count, block) && rank - ranks.begin < ranks.count())
    task.write(progress.segment * task.k + rank - ranks.begin, mine, source.keys);
  __syncthreads();
  return true;
}

// A block writes a slice of a segment's result. It is right for whatever the rounds have left, even the keys.
template <class K>
__global__ void __launch_bounds__(MOST_THREADS)
    finish_segments(Turn turn, const __grid_constant__ Task<K> task, const __grid_constant__ Table<K> table,
                    u32 slice, bool lists_are_sorted, u32 capacity, Odds odds) {
  turn.wait();
  const Count slices = ceil_div(task.k, Count{slice});
  for (Count i = blockIdx.x; i < table.entries() * slices; i += gridDim.x) {
    const Progress<K> progress = table.settled(task, i / slices);
    const Source<K> source = table.source(task, progress, progress.holder, progress.count);
    const Count from = i % slices * slice, to = min(from + slice, task.k);
    if (lists_are_sorted && source.list.at) {
      copy_slice(task, progress, source, from, to);
      continue;
    }
    if constexpr (sizeof(Word<K>) == sizeof(u64))
      if (rank_together(task, progress, source, i % slices, slices)) continue;
    block_select(task, progress.segment, progress.extent.count, source, progress.skipped, from, to, capacity,
                 odds);
  }
}

} // namespace radixlab::selection::rounds
