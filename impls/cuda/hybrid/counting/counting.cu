// The route for a range of few bits: one read counts every digit, and a stable pass for each digit follows,
// from the lowest up. A tile learns where its keys go by looking back at the tiles before it, which have all
// started. few_tiles.cu has the pass for small arrays.
#include "cuda/block/partition.cuh"
#include "cuda/device/each_key.cuh"
#include "cuda/device/look_back.cuh"
#include "cuda/hybrid/counting/few_tiles.cuh"

namespace radixlab::hybrid::counting {
namespace {

constexpr u32 MOST_PASSES = 4; // 16 bits, in the smallest blocks

struct Passes {
  LiveCount count;
  u32 tile, blocks;
  u32 passes, digit_bits, readers;
  u32 *counts;  // for each reader, pass and digit
  u32 *tickets; // for each pass, the next one
  u64 *words;   // of the look-back, for each tile and digit

  __device__ __forceinline__ u32 digits() const { return 1U << digit_bits; }
  // Thread d has those of digit d.
  __device__ __forceinline__ LookBack sums(u32 pass) const { return {words + threadIdx.x, digits(), pass}; }
  __device__ __forceinline__ u32 *counts_of(u32 reader, u32 pass) const {
    return counts + (reader * passes + pass) * digits();
  }
};

template <class S> struct Digit {
  const Coder<S> &code;
  DigitBits bits;

  // An integer's digit takes two instructions, and a float's nine.
  template <class Function> __device__ __forceinline__ void visit(Function function) const {
    using K = typename S::Key;
    const u32 mask = bits.digits - 1, flip = static_cast<u32>(code.order.flip >> bits.shift);
    if (code.order.negative)
      function([&](K key) { return bits.of(code, key); });
    else
      function([&](K key) { return (static_cast<u32>(key >> bits.shift) ^ flip) & mask; });
  }
};

// Also clears what the passes share.
template <class S>
__global__ void __launch_bounds__(MOST_THREADS)
    count_keys(Turn turn, const __grid_constant__ Move<S> move, const __grid_constant__ Passes all) {
  __shared__ u32 counters[MOST_PASSES][MOST_DIGITS];
  for (u32 i = threadIdx.x; i < MOST_PASSES * MOST_DIGITS; i += blockDim.x)
    counters[i / MOST_DIGITS][i % MOST_DIGITS] = 0;
  __syncthreads();
  turn.wait();
  const u32 me = blockIdx.x * blockDim.x + threadIdx.x, mask = all.digits() - 1;
  if (me < all.passes) all.tickets[me] = 0;
  for (size_t i = me; i < size_t{all.blocks} * all.digits(); i += gridDim.x * blockDim.x) all.words[i] = 0;
  move.from.keys.visit(0, [&](auto *keys) {
    move.code.specialised([&](auto unshifted) {
      each_key(keys, all.count.get(), blockIdx.x, gridDim.x, [&](auto key) {
        const u32 code = unshifted(as_loaded(key)) >> move.code.begin_bit;
#pragma unroll
        for (u32 pass = 0; pass < MOST_PASSES; pass++)
          if (!pass || pass < all.passes) atomicAdd(&counters[pass][code >> pass * all.digit_bits & mask], 1);
      });
    });
  });
  __syncthreads();
  for (u32 i = threadIdx.x; i < all.passes * all.digits(); i += blockDim.x)
    all.counts_of(blockIdx.x, 0)[i] = counters[i >> all.digit_bits][i & mask];
}

// Ticket 0 has no tile. Its sums are where the first key with each digit goes.
__device__ __forceinline__ void publish_starts(const Passes &all, u32 pass) {
  __shared__ BlockScanStorage<Count> storage;
  Count keys = 0;
  if (threadIdx.x < all.digits()) {
#pragma unroll 32
    for (u32 reader = 0; reader < all.readers; reader++) keys += all.counts_of(reader, pass)[threadIdx.x];
  }
  const Count start = block_exclusive_sum(keys, storage);
  if (threadIdx.x < all.digits()) all.sums(pass).publish_sum(0, start);
}

// All the tiles of a first wave look back at once, and fetching several words at a time shortens their chain.
template <u32 WINDOW> struct LookingBack {
  const Passes &all;
  u32 pass, ticket;

  __device__ __forceinline__ u32 announce(u32 count) const {
    all.sums(pass).publish_count(ticket, count);
    return count;
  }
  __device__ __forceinline__ Count start(u32 count) const {
    const Count before = all.sums(pass).template sum_before<WINDOW>(ticket);
    all.sums(pass).publish_sum(ticket, before + count);
    return before;
  }
};

template <class S, u32 ITEMS = S::TILE_ITEMS>
using Partition = TilePartition<typename S::Key, typename S::Value, ITEMS, true>;

template <class S, u32 ITEMS>
__global__ void __launch_bounds__(MOST_THREADS)
    move_tiles(Turn turn, const __grid_constant__ Move<typename S::Keys> move,
               const __grid_constant__ Passes all, u32 pass, DigitBits bits) {
  __shared__ u32 drawn;
  turn.wait();
  if (threadIdx.x == 0) drawn = atomicAdd(&all.tickets[pass], 1);
  const Count total = all.count.get();
  __syncthreads();
  const u32 ticket = uniform(drawn);
  if (!ticket) return publish_starts(all, pass);
  const Count begin = Count{ticket - 1} * all.tile;
  if (begin >= total) return;
  Partition<S, ITEMS>::run(move, begin, uniform(static_cast<u32>(min(total - begin, Count{all.tile}))),
                           all.count.capacity, bits.digits, Digit<typename S::Keys>{move.code, bits},
                           LookingBack < ITEMS == SMALL_TILE_ITEMS ? 16 : 4 > {all, pass, ticket});
}

u32 tile_threads(const Problem &problem, const Policy &policy) {
  return problem.with_stable_kind([&](auto kind) {
    return policy.fit_threads(policy.threads,
                              [](u32 t) { return Partition<decltype(kind)>::shared_bytes(t); });
  });
}

template <class S>
AddPass prepare_many_tiles(Plan &plan, const Problem &problem, u32 threads, u32 passes, u32 digit_bits) {
  const Policy &policy = plan.policy;
  const Count count = problem.count();
  Passes all = {};
  all.count = problem.live, all.passes = passes, all.digit_bits = digit_bits;
  all.tile = policy.tile_keys(count, threads, S::TILE_ITEMS, policy.fine_tiles());
  all.blocks = ceil_div(count, Count{all.tile}) + 1;
  // A reader's counters have 32 bits.
  all.readers = std::max<u32>(policy.readers(count, policy.card.multiprocessors), (count >> 31) + 1);
  all.counts = plan.take<u32>("count of each digit", size_t{all.readers} * MOST_PASSES * digits_for(threads));
  all.tickets = plan.take<u32>("next ticket of each pass", MOST_PASSES);
  all.words = plan.take<u64>("running sum of each digit in each tile",
                             (policy.most_tiles(count, threads, S::TILE_ITEMS) + 1) * digits_for(threads));
  plan.add("count_keys: counts the digits of every pass", count_keys<typename S::Keys>,
           {all.readers, policy.wide_threads}, problem.move<typename S::Keys>(problem.input, problem.result),
           all);
  return [=, &plan, &problem, pass = 0U](DigitBits bits, const Buffer &from, const Buffer &to) mutable {
    const bool small = all.tile <= threads * SMALL_TILE_ITEMS;
    const auto shared = small ? Partition<S, SMALL_TILE_ITEMS>::shared_bytes : Partition<S>::shared_bytes;
    plan.add("move_tiles: moves the keys by one digit",
             small ? move_tiles<S, SMALL_TILE_ITEMS> : move_tiles<S, S::TILE_ITEMS>,
             {all.blocks, threads, shared(threads)}, problem.move<typename S::Keys>(from, to), all, pass++,
             bits);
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
      add_pass = prepare_many_tiles<decltype(kind)>(plan, problem, threads, passes, digit_bits);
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
