// The route for a range of few bits: one stable pass for every digit, from the lowest up. A pass counts each
// tile's digits, adds the counts up, and moves the keys. That takes one more read than a look-back does, but
// no tile waits for another. few_tiles.cu has the pass for small arrays.
#include "cuda/block/partition.cuh"
#include "cuda/device/each_key.cuh"
#include "cuda/device/pieces.cuh"
#include "cuda/hybrid/counting/few_tiles.cuh"
#include "cuda/hybrid/routes.cuh"

namespace radixlab::hybrid::counting {
namespace {

struct Pass {
  LiveCount count;
  u32 tile;
  DigitBits bits;
  StartTable starts;
  // A tile's keys of a digit go to the sum of two numbers, so that the long table needs only 32 bits.
  Count *span_starts; // for each digit and each warp's span of tiles
  u32 *within_span;   // for each digit and tile

  static constexpr u32 SPANS = WIDE_THREADS / WARP;

  __device__ __forceinline__ u32 tiles() const {
    return count.at ? ceil_div(count.get(), Count{tile}) : starts.tiles;
  }
  __device__ __forceinline__ Count begin(u32 number) const { return Count{number} * tile; }
  __device__ __forceinline__ u32 keys(u32 number) const {
    return min(max(count.get(), begin(number)) - begin(number), Count{tile});
  }
};

template <class S> struct Digit {
  const Coder<S> &code;
  const Pass &pass;

  // An integer's digit takes two instructions, and a float's nine.
  template <class Function> __device__ __forceinline__ void visit(Function function) const {
    using K = typename S::Key;
    const DigitBits bits = pass.bits;
    const u32 mask = bits.digits - 1, flip = static_cast<u32>(code.order.flip >> bits.shift);
    if (code.order.negative)
      function([&](K key) { return bits.of(code, key); });
    else
      function([&](K key) { return (static_cast<u32>(key >> bits.shift) ^ flip) & mask; });
  }
};

template <class S>
__global__ void __launch_bounds__(MOST_THREADS)
    count_tiles(const __grid_constant__ Move<S> move, const __grid_constant__ Pass pass) {
  __shared__ u32 counters[MOST_DIGITS];
  __shared__ BlockScanStorage<u32> storage;
  if (threadIdx.x < pass.bits.digits) counters[threadIdx.x] = 0;
  __syncthreads();
  wait_for_previous_kernel();
  // From the last tile to the first, so that the keys that move first are still in L2.
  const u32 tile = gridDim.x - 1 - blockIdx.x, count = pass.keys(tile);
  if (!count) return;
  move.from.keys.visit(pass.begin(tile), [&](auto *keys) {
    Digit<S>{move.code, pass}.visit([&](auto digit_of) {
      each_key(keys, count, 0, 1, [&](auto key) { atomicAdd(&counters[digit_of(as_loaded(key))], 1); });
    });
  });
  __syncthreads();
  pass.starts.record(tile, pass.bits.digits,
                     block_exclusive_sum(threadIdx.x < pass.bits.digits ? counters[threadIdx.x] : 0, storage),
                     count);
}

// A block a digit.
__global__ void __launch_bounds__(WIDE_THREADS) add_counts(const __grid_constant__ Pass pass) {
  let_next_kernel_start();
  const Pieces pieces(pass.starts, blockIdx.x, 0, pass.tiles());
  wait_for_previous_kernel();
  const Pieces::Sums sums = pieces.add_up();
  if (lane_index() == 0)
    pass.span_starts[blockIdx.x * Pass::SPANS + warp_index()] = sums.lower + sums.before_warp;
  u32 *row = pass.within_span + size_t{blockIdx.x} * pass.starts.tiles;
  pieces.walk(0, [&](u32 tile, Piece, Count before) {
    if (tile != Pieces::NO_TILE) row[tile] = before;
  });
}

// The tile is read and ranked while the counts are still being added up.
struct CountedClaim {
  const Pass &pass;

  __device__ __forceinline__ const u32 *within_span() const {
    return pass.within_span + size_t{threadIdx.x} * pass.starts.tiles + blockIdx.x;
  }
  __device__ __forceinline__ u32 announce(u32 /*count*/) const {
    prefetch_to_l2(within_span());
    return blockIdx.x / ceil_div(pass.tiles(), Pass::SPANS);
  }
  __device__ __forceinline__ Count start(u32 span) const {
    wait_for_previous_kernel();
    return pass.span_starts[threadIdx.x * Pass::SPANS + span] + *within_span();
  }
};

template <class S, u32 ITEMS = S::TILE_ITEMS>
using Partition = TilePartition<typename S::Key, typename S::Value, ITEMS, true>;

template <class S, u32 ITEMS>
__global__ void __launch_bounds__(MOST_THREADS)
    move_tiles(const __grid_constant__ Move<typename S::Keys> move, const __grid_constant__ Pass pass) {
  const u32 count = uniform(pass.keys(blockIdx.x));
  if (!count) return wait_for_previous_kernel();
  Partition<S, ITEMS>::run(move, pass.begin(blockIdx.x), count, pass.bits.digits,
                           Digit<typename S::Keys>{move.code, pass}, CountedClaim{pass});
}

struct Setup {
  u32 threads, most_items, passes, digit_bits;

  explicit Setup(const Call &call) {
    call.with_stable_kind([&](auto kind) {
      using S = decltype(kind);
      threads = call.fit_threads(call.job.block,
                                 [](u32 t) { return Partition<S>::shared_bytes(t, digits_for(t)); });
      most_items = S::TILE_ITEMS;
    });
    passes = ceil_div(call.bits(), ceil_log2(digits_for(threads)));
    digit_bits = ceil_div(call.bits(), passes);
  }
};

class ManyTiles {
public:
  ManyTiles(const Call &call, const Setup &setup) : threads(setup.threads) {
    pass.count = call.live;
    pass.tile = call.tile_keys(threads, setup.most_items, call.fine_tiles());
    pass.starts.tiles = ceil_div(pass.count.capacity, Count{pass.tile});
    pass.bits.digits = 1U << setup.digit_bits;
    const size_t count = call.job.count;
    most_tiles = std::max(count / (size_t{threads} * setup.most_items),
                          std::min<size_t>(count / threads, call.fine_tiles())) +
                 1;
  }

  void carve(Call &call) {
    Carver &carver = call.scratch;
    carver.take(pass.starts.entries, StartTable::entries_for(pass.bits.digits, most_tiles));
    carver.take(pass.span_starts, size_t{pass.bits.digits} * Pass::SPANS);
    carver.take(pass.within_span, pass.bits.digits * most_tiles);
  }

  void add_pass(Call &call, DigitBits bits, Buffer from, Buffer to) {
    pass.bits = bits;
    call.with_stable_kind([&](auto kind) {
      using S = decltype(kind);
      const auto move = call.move<typename S::Keys>(from, to);
      call.queue.add(count_tiles<typename S::Keys>, pass.starts.tiles, threads, 0, move, pass);
      call.queue.add(add_counts, pass.bits.digits, WIDE_THREADS, 0, pass);
      if (pass.tile <= threads * SMALL_TILE_ITEMS)
        add_move<S, SMALL_TILE_ITEMS>(call, move);
      else
        add_move<S, S::TILE_ITEMS>(call, move);
    });
  }

private:
  u32 threads;
  size_t most_tiles; // for this count and any smaller one
  Pass pass = {};

  template <class S, u32 ITEMS> void add_move(Call &call, const Move<typename S::Keys> &move) const {
    call.queue.add(move_tiles<S, ITEMS>, pass.starts.tiles, threads,
                   Partition<S, ITEMS>::shared_bytes(threads, pass.bits.digits), move, pass);
  }
};

// A third pass needs a second buffer of keys. With only indices the result has none, so the scratch does.
template <class Tiles> void carve(Call &call, const Setup &setup, Tiles &tiles) {
  tiles.carve(call);
  if (!call.only_indices() || setup.passes <= 2) return;
  u8 *interim_keys = nullptr;
  call.scratch.take(interim_keys, call.job.count * call.key_bytes());
  call.job.keys = interim_keys;
}

template <class Tiles> size_t bytes_of(Call call, const Setup &setup, Tiles tiles) {
  call.scratch = {};
  carve(call, setup, tiles);
  return call.scratch.at;
}

template <class Tiles> void add_passes(Call &call, const Setup &setup, Tiles tiles) {
  carve(call, setup, tiles);
  const u32 begin_bit =
      call.with_key([&](auto key) { return Coder<KeyKind<decltype(key), true>>::of(call.job).begin_bit; });
  // From a const input, the first pass goes to whichever buffer makes the last one end in the result.
  bool to_spare = call.in_place() || setup.passes % 2 == 0;
  Buffer from = Buffer::INPUT;
  for (u32 done = 0; done < call.bits(); done += setup.digit_bits, to_spare = !to_spare) {
    const u32 left = call.bits() - done;
    const Buffer to = to_spare ? Buffer::SPARE : left <= setup.digit_bits ? Buffer::RESULT : Buffer::INTERIM;
    tiles.add_pass(call, {begin_bit + done, 1U << std::min(left, setup.digit_bits)}, from, to);
    from = to;
  }
  if (from == Buffer::SPARE) end_in_spare(call);
}

} // namespace

u32 passes(const Call &call) { return Setup(call).passes; }

size_t few_tiles_limit(const Call &call) { return FewTiles(call, Setup(call).threads).most_keys(); }

size_t scratch_bytes(const Call &call) {
  const Setup setup(call);
  const FewTiles few(call, setup.threads);
  return std::max(bytes_of(call, setup, few),
                  call.job.count > few.most_keys() ? bytes_of(call, setup, ManyTiles(call, setup)) : 0);
}

void enqueue(Call &call) {
  const Setup setup(call);
  const FewTiles few(call, setup.threads);
  if (call.job.count <= few.most_keys())
    add_passes(call, setup, few);
  else
    add_passes(call, setup, ManyTiles(call, setup));
}

} // namespace radixlab::hybrid::counting
