// The route for a range of few bits: one stable pass for every digit, from the lowest up. A pass counts each
// tile's digits, adds the counts up, and moves the keys. That takes one more read than a look-back does, but
// no tile waits for another. few_tiles.cu has the pass for small arrays.
#include "cuda/block/partition.cuh"
#include "cuda/device/each_key.cuh"
#include "cuda/device/pieces.cuh"
#include "cuda/hybrid/counting/few_tiles.cuh"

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
  u32 spans;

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
    count_tiles(Turn turn, const __grid_constant__ Move<S> move, const __grid_constant__ Pass pass) {
  __shared__ u32 counters[MOST_DIGITS];
  __shared__ BlockScanStorage<u32> storage;
  if (threadIdx.x < pass.bits.digits) counters[threadIdx.x] = 0;
  __syncthreads();
  turn.wait();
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
__global__ void __launch_bounds__(MOST_THREADS) add_counts(Turn turn, const __grid_constant__ Pass pass) {
  turn.let_next_start();
  const Pieces pieces(pass.starts, blockIdx.x, 0, pass.tiles());
  turn.wait();
  const Pieces::Sums sums = pieces.add_up();
  if (lane_index() == 0)
    pass.span_starts[blockIdx.x * pass.spans + warp_index()] = sums.lower + sums.before_warp;
  u32 *row = pass.within_span + size_t{blockIdx.x} * pass.starts.tiles;
  pieces.walk(0, [&](u32 tile, Piece, Count before) {
    if (tile != Pieces::NO_TILE) row[tile] = before;
  });
}

// The tile is read and ranked while the counts are still being added up.
struct CountedClaim {
  Turn turn;
  const Pass &pass;

  __device__ __forceinline__ const u32 *within_span() const {
    return pass.within_span + size_t{threadIdx.x} * pass.starts.tiles + blockIdx.x;
  }
  __device__ __forceinline__ u32 announce(u32 /*count*/) const {
    prefetch_to_l2(within_span());
    return blockIdx.x / ceil_div(pass.tiles(), pass.spans);
  }
  __device__ __forceinline__ Count start(u32 span) const {
    turn.wait();
    return pass.span_starts[threadIdx.x * pass.spans + span] + *within_span();
  }
};

template <class S, u32 ITEMS = S::TILE_ITEMS>
using Partition = TilePartition<typename S::Key, typename S::Value, ITEMS, true>;

template <class S, u32 ITEMS>
__global__ void __launch_bounds__(MOST_THREADS)
    move_tiles(Turn turn, const __grid_constant__ Move<typename S::Keys> move,
               const __grid_constant__ Pass pass) {
  const u32 count = uniform(pass.keys(blockIdx.x));
  if (!count) return turn.wait();
  Partition<S, ITEMS>::run(move, pass.begin(blockIdx.x), count, pass.count.capacity, pass.bits.digits,
                           Digit<typename S::Keys>{move.code, pass}, CountedClaim{turn, pass});
}

u32 tile_threads(const Problem &problem, const Policy &policy) {
  return problem.with_stable_kind([&](auto kind) {
    return policy.fit_threads(
        policy.threads, [](u32 t) { return Partition<decltype(kind)>::shared_bytes(t, digits_for(t)); });
  });
}

template <class S> AddPass prepare_many_tiles(Plan &plan, const Problem &problem, u32 threads, u32 digits) {
  const Policy &policy = plan.policy;
  const Count most_tiles = policy.most_tiles(problem.count(), threads, S::TILE_ITEMS);
  Pass tables = {};
  tables.count = problem.live;
  tables.tile = policy.tile_keys(problem.count(), threads, S::TILE_ITEMS, policy.fine_tiles());
  tables.spans = policy.wide_threads / WARP;
  tables.starts = {
      plan.take<u16>("start of each digit in each tile", StartTable::entries_for(digits, most_tiles)),
      static_cast<u32>(ceil_div(problem.count(), Count{tables.tile}))};
  tables.span_starts =
      plan.take<Count>("place of each digit of a span of tiles", size_t{digits} * tables.spans);
  tables.within_span = plan.take<u32>("place of each tile within its span", digits * most_tiles);
  return [=, &plan, &problem](DigitBits bits, const Buffer &from, const Buffer &to) {
    Pass pass = tables;
    pass.bits = bits;
    const auto move = problem.move<typename S::Keys>(from, to);
    const bool small = pass.tile <= threads * SMALL_TILE_ITEMS;
    const auto shared = small ? Partition<S, SMALL_TILE_ITEMS>::shared_bytes : Partition<S>::shared_bytes;
    plan.add("count_tiles: counts each tile's digits", count_tiles<typename S::Keys>,
             {pass.starts.tiles, threads}, move, pass);
    plan.add("add_counts: adds up the counts", add_counts, {bits.digits, pass.spans * WARP}, pass);
    plan.add("move_tiles: moves the keys by one digit",
             small ? move_tiles<S, SMALL_TILE_ITEMS> : move_tiles<S, S::TILE_ITEMS>,
             {pass.starts.tiles, threads, shared(threads, bits.digits)}, move, pass);
  };
}

} // namespace

u32 widest_digit(const Problem &problem, const Policy &policy) {
  return ceil_log2(digits_for(tile_threads(problem, policy)));
}

Count few_tiles_limit(const Problem &problem, const Policy &policy) {
  return few_tiles::most_keys(problem, policy, tile_threads(problem, policy));
}

void add(Plan &plan, const Problem &problem) {
  const u32 threads = tile_threads(problem, plan.policy), bits = problem.bits();
  const u32 passes = ceil_div(bits, widest_digit(problem, plan.policy)), digit_bits = ceil_div(bits, passes);
  AddPass add_pass;
  if (problem.count() <= few_tiles_limit(problem, plan.policy))
    add_pass = few_tiles::prepare(plan, problem, threads);
  else
    problem.with_stable_kind([&](auto kind) {
      add_pass = prepare_many_tiles<decltype(kind)>(plan, problem, threads, 1U << digit_bits);
    });
  const Buffer interim = passes > 2 ? take_interim(plan, problem, problem.value_bytes()) : Buffer{};
  const u32 begin_bit = problem.with_key(
      [&](auto key) { return Coder<KeyKind<decltype(key), true>>::of(problem.ordering).begin_bit; });
  // From a const input, the first pass goes to whichever buffer makes the last one end in the result.
  bool to_spare = problem.in_place || passes % 2 == 0;
  const Buffer *from = &problem.input;
  for (u32 done = 0; done < bits; done += digit_bits, to_spare = !to_spare) {
    const Buffer *to = to_spare ? &problem.spare : bits - done <= digit_bits ? &problem.result : &interim;
    add_pass({begin_bit + done, 1U << std::min(bits - done, digit_bits)}, *from, *to);
    from = to;
  }
  plan.mark_main();
  if (from == &problem.spare) end_in_spare(plan, problem);
}

} // namespace radixlab::hybrid::counting
