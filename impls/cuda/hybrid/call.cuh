// One call of hybrid as the host sees it: its buffers, its kind, and how blocks fit the card.
#pragma once

#include "cuda/device/carver.cuh"
#include "cuda/device/queue.cuh"
#include "cuda/hybrid/coder.cuh"

namespace radixlab::hybrid {

// Where the keys decide between routes, the host queues the kernels of all of them, and the GPU writes its
// choice in the scratch. A route that fails on keys which the sample missed raises that word to SPLITTERS.
enum Route : u32 { UNDECIDED, SORTED, REVERSED, TALLY, CELLS, SPLITTERS };

struct Gate {
  const u32 *route = nullptr; // null if there is no choice
  Route wanted = UNDECIDED;

  __host__ __device__ bool exists() const { return route; }
  __device__ __forceinline__ bool closed() const { return route && *route != wanted; }
};

enum class Buffer {
  INPUT,
  SPARE,
  RESULT, // which is the input too, unless that is const
  INTERIM // the result's memory before the last step, in which an argsort's indices may still be narrow;
          // with only_indices() it has no keys, unless the route sets job.keys
};

struct Call {
  radixlab_job job;
  Card card;
  LiveCount live;
  Queue queue;
  Carver scratch;
  bool ends_in_spare = false;

  Call(const radixlab_job &job, const Card &card)
      : job(job), card(card), live(LiveCount::of(job)),
        queue(static_cast<cudaStream_t>(job.stream), card.early_launch), scratch{
                                                                             reinterpret_cast<std::uintptr_t>(
                                                                                 job.scratch)} {}

  u32 key_bytes() const { return radixlab_key_bytes(job.key_type); }
  u32 value_bytes() const { return job_alt_value_bytes(&job); } // until the last step
  u32 bits() const { return job.end_bit - job.begin_bit; }
  bool narrow() const { return key_bytes() < sizeof(u32); }
  bool in_place() const { return !(job.options & RADIXLAB_CONST_INPUT); }
  bool only_indices() const { return job.options & RADIXLAB_ONLY_INDICES; }
  bool keeps_ties() const { return value_bytes() || job_is_partial(&job) || job.options & RADIXLAB_STABLE; }
  bool stable() const { return keeps_ties() || narrow() || job.options & RADIXLAB_NANS_LAST; }
  // What RADIXLAB_IN_PLACE leaves open.
  bool may_end_in_spare() const {
    return job_may_end_in_second_buffers(&job) && (job_is_partial(&job) || key_bytes() == 1);
  }

  template <class S> PairsOf<S> pairs(Buffer which) const {
    if (which == Buffer::INPUT)
      return {{const_cast<void *>(job.keys_in), key_bytes()},
              {value_bytes() ? const_cast<void *>(job.values_in) : nullptr, value_bytes()}};
    const bool spare = which == Buffer::SPARE;
    const u32 bytes = which == Buffer::RESULT ? radixlab_value_bytes(job.value_type) : value_bytes();
    return {{spare ? job.keys_alt : job.keys, key_bytes()},
            {!bytes  ? nullptr
             : spare ? job.values_alt
                     : job.values,
             bytes}};
  }

  template <class S> Move<S> move(Buffer from, Buffer to) const {
    return move<S>(pairs<S>(from), pairs<S>(to), !(to == Buffer::RESULT && only_indices()));
  }
  template <class S> Move<S> move(const PairsOf<S> &from, const PairsOf<S> &to, bool writes_keys) const {
    return {{from, to, writes_keys}, Coder<S>::of(job)};
  }

  // Calls function(K{}) with the word that kernels hold a key in.
  template <class Function> auto with_key(Function function) const {
    return key_bytes() == sizeof(u64) ? function(u64{}) : function(u32{});
  }

  // These call function(kind).
  template <class Function> auto with_key_kind(Function function) const {
    return with_key([&](auto key) {
      return stable() ? function(KeyKind<decltype(key), true>{}) : function(KeyKind<decltype(key), false>{});
    });
  }
  template <class Function> auto with_stable_kind(Function function) const {
    return with_key([&](auto key) {
      using K = decltype(key);
      if (value_bytes() == sizeof(u64)) return function(Kind<K, u64, true>{});
      return value_bytes() ? function(Kind<K, u32, true>{}) : function(Kind<K, NoValue, true>{});
    });
  }
  template <class Function> auto with_kind(Function function) const {
    if (stable()) return with_stable_kind(function);
    return with_key([&](auto key) { return function(Kind<decltype(key), NoValue, false>{}); });
  }

  // The largest block up to `threads` whose shared memory the card has.
  template <class Bytes> u32 fit_threads(u32 threads, Bytes bytes) const {
    threads = std::min(threads, MOST_THREADS);
    while (threads > WARP && bytes(threads) + STATIC_SHARED > card.shared_per_block)
      threads = round_up(threads / 2, WARP);
    return threads;
  }

  // How many blocks the card holds, at 64 registers a thread.
  u32 resident_blocks(u32 threads, size_t shared) const {
    return card.multiprocessors *
           std::clamp<u32>(card.shared_per_block / (shared + STATIC_SHARED), 1, MOST_THREADS / threads);
  }

  // Wide blocks that share one read of the keys.
  u32 readers(u32 most) const {
    return std::clamp<Count>(job.count / (Count{WIDE_THREADS} * KEYS_PER_READER), 1, most);
  }

  u32 fine_tiles() const { return TILES_PER_MULTIPROCESSOR * card.multiprocessors; }

  // The keys of a tile, which are fewer where that spreads the array over so many tiles.
  u32 tile_keys(u32 threads, u32 most_items, u32 tiles) const {
    const Count items = ceil_div(Count{job.count}, Count{tiles} * threads);
    return threads * std::clamp<Count>(items, std::min(SMALLEST_TILE_ITEMS, most_items), most_items);
  }
};

constexpr u32 digits_for(u32 threads) { return std::min(threads / 2, MOST_DIGITS); }

constexpr u32 ceil_log2(Count x) {
  u32 bits = 0;
  while (Count{1} << bits < x) bits++;
  return bits;
}

} // namespace radixlab::hybrid
