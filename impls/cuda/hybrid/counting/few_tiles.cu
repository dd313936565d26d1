// A counting pass in two kernels, for an array so small that latency decides its time. The first records
// where each digit starts and ends in each tile. Meanwhile the second groups its tile by digit. It then adds
// up all the records itself, which is quicker than waiting for a third kernel to do that once. Counting
// the next digit as the keys move, a tile on every multiprocessor, and prefetching the output are no quicker.
#include "cuda/hybrid/counting/few_tiles.cuh"

namespace radixlab::hybrid::counting::few_tiles {
namespace {

constexpr u32 ITEMS = SMALL_TILE_ITEMS, LANE_DIGITS = MOST_DIGITS / WARP;
constexpr u32 ROW_BATCH = 2; // a warp's rows are a multiple of this
constexpr u32 MOST_TILES = 192;
static_assert(LANE_DIGITS * sizeof(u16) == sizeof(uint4));

// For each digit, the 16-bit offsets in a tile at which it starts and ends. A lane reads eight as one vector.
struct Record {
  uint4 edges[2][WARP];
};

// The rows that each warp needs, for so many keys in so many threads.
__host__ __device__ inline u32 rows_for(u32 keys, u32 threads) {
  return ROW_BATCH * ceil_div(keys, ROW_BATCH * threads);
}

struct Tile {
  u32 begin, count, rows;

  // Calls function(i) for every row, even past the last key: checking each item costs a tenth of the speed.
  template <class Function> __device__ __forceinline__ void each_row(Function function) const {
#pragma unroll
    for (u32 batch = 0; batch < ITEMS; batch += ROW_BATCH) {
      if (batch >= rows) break;
#pragma unroll
      for (u32 i = batch; i < batch + ROW_BATCH; i++) function(i);
    }
  }
};

struct Pass {
  LiveCount live;
  u32 rows; // at the capacity
  DigitBits bits;
  Record *records;

  // A count below the capacity makes the tiles shorter, so that all blocks still share the work.
  __device__ __forceinline__ Tile own_tile() const {
    const u32 count = live.get(), live_rows = live.at ? rows_for(count, gridDim.x * blockDim.x) : rows;
    const u32 keys = live_rows * blockDim.x, begin = min(blockIdx.x * keys, count);
    return {begin, min(count - begin, keys), live_rows};
  }
};

// A lane handles eight consecutive digits. Transposing their counters avoids bank conflicts.
__device__ __forceinline__ u32 counter_of(u32 digit) {
  return digit % LANE_DIGITS * WARP + digit / LANE_DIGITS;
}

// One warp turns the tile's counts into the offsets at which each digit starts and ends.
__device__ __forceinline__ void write_record(const u32 *counters, Record &record) {
  u32 edge[LANE_DIGITS + 1] = {};
#pragma unroll
  for (u32 i = 0; i < LANE_DIGITS; i++) edge[i + 1] = edge[i] + counters[i * WARP + lane_index()];
  const u32 lower = warp_inclusive_sum(edge[LANE_DIGITS]) - edge[LANE_DIGITS];
  const auto pack = [&](u32 i) { return lower + edge[i] + ((lower + edge[i + 1]) << 16); };
  record.edges[0][lane_index()] = make_uint4(pack(0), pack(2), pack(4), pack(6));
  record.edges[1][lane_index()] = make_uint4(pack(1), pack(3), pack(5), pack(7));
}

template <class S>
__global__ void __launch_bounds__(MOST_THREADS)
    record_tiles(Turn turn, const __grid_constant__ Move<S> move, const __grid_constant__ Pass pass) {
  __shared__ u32 counters[MOST_DIGITS];
  for (u32 i = threadIdx.x; i < MOST_DIGITS; i += blockDim.x) counters[i] = 0;
  const Tile tile = pass.own_tile();
  const Rows<ITEMS> rows(tile.count, tile.rows);
  __syncthreads();
  turn.wait();
  typename S::Key key[ITEMS];
  move.from.keys.visit(tile.begin, [&](auto *keys) { rows.load(key, keys); });
  rows.template batches<1>(
      [&](u32 i) { atomicAdd(&counters[counter_of(pass.bits.of(move.code, key[i]))], rows.has(i) ? 1 : 0); });
  __syncthreads();
  if (threadIdx.x < WARP) write_record(counters, pass.records[blockIdx.x]);
}

// Adds to digit d's sum the output position of this tile's first key with d. Before that key go all keys with
// lower digits, and the earlier tiles' keys with d. So earlier tiles add where d ends, and the others where
// it starts.
__device__ __forceinline__ void add_records(const Pass &pass, u32 *sums) {
  static_assert((MOST_TILES + WARP) * WARP * ITEMS < 1 << 16, "a warp's sums have to fit half a word");
  constexpr u32 IN_FLIGHT = 4;
  const u32 warps = blockDim.x / WARP;
  u32 packed[LANE_DIGITS / 2] = {}; // two 16-bit sums in each
  for (u32 batch = warp_index(); batch < gridDim.x; batch += IN_FLIGHT * warps) {
    uint4 edges[IN_FLIGHT];
#pragma unroll
    for (u32 i = 0; i < IN_FLIGHT; i++) {
      const u32 tile = batch + i * warps;
      const bool exists = tile < gridDim.x && lane_index() * LANE_DIGITS < pass.bits.digits;
      edges[i] = exists ? pass.records[tile].edges[tile < blockIdx.x][lane_index()] : uint4{};
    }
#pragma unroll
    for (const uint4 &loaded : edges)
      packed[0] += loaded.x, packed[1] += loaded.y, packed[2] += loaded.z, packed[3] += loaded.w;
  }
#pragma unroll
  for (u32 i = 0; i < LANE_DIGITS; i++)
    atomicAdd(&sums[i * WARP + lane_index()], packed[i / 2] >> i % 2 * 16 & 0xffff);
}

template <class S> __host__ __device__ constexpr size_t stage_bytes(u32 threads) {
  return size_t{threads} * ITEMS * (sizeof(typename S::Key) + S::VALUE_BYTES);
}

template <class S> constexpr size_t shared_bytes(u32 threads) {
  return stage_bytes<S>(threads) + TileRank<ITEMS>::shared_bytes(threads, true);
}

template <class S>
__global__ void __launch_bounds__(MOST_THREADS)
    place_tiles(Turn turn, const __grid_constant__ Move<typename S::Keys> move,
                const __grid_constant__ Pass pass) {
  using K = typename S::Key;
  using V = typename S::Value;
  __shared__ u32 shifts[MOST_DIGITS]; // from a key's place in the stage to its place in the output
  K *const staged_keys = dynamic_shared<K>();
  V *const staged_values = reinterpret_cast<V *>(staged_keys + blockDim.x * ITEMS);
  u32 *const counters = dynamic_shared<u32>() + stage_bytes<S>(blockDim.x) / sizeof(u32);
  const Tile tile = pass.own_tile();
  if (!tile.count) return turn.wait();
  const Rows<ITEMS> rows(tile.count, tile.rows);
  K key[ITEMS];
  V value[ITEMS];
  move.from.keys.visit(tile.begin, [&](auto *keys) { rows.load(key, keys); });
  if constexpr (S::PAIRS) rows.load_values(value, move.from.values, tile.begin, tile.begin);

  // Each warp ranks its keys as it counts them. Items that do not exist go behind all others.
  const u32 digits = pass.bits.digits;
  const TileRank<ITEMS> ranks(counters, digits, true);
  u32 *const of_warp = ranks.own_counters();
  ranks.clear();
  __syncwarp();
  u32 ranked[ITEMS] = {}; // the digit, and above it the rank among the warp's keys with that digit
  tile.each_row([&](u32 i) {
    const u32 digit = rows.first + i * WARP < tile.count ? pass.bits.of(move.code, key[i]) : digits - 1;
    ranked[i] = claim_slot<TILE_DIGIT_BITS>(of_warp, digit) * MOST_DIGITS + digit;
  });
  __syncthreads();
  const u32 first = ranks.scan(tile.count, [](u32) {});
  if (threadIdx.x < digits) shifts[counter_of(threadIdx.x)] = -first;
  __syncthreads();
  tile.each_row([&](u32 i) {
    const u32 place = of_warp[ranked[i] % MOST_DIGITS] + ranked[i] / MOST_DIGITS;
    staged_keys[place] = key[i];
    if constexpr (S::PAIRS) staged_values[place] = value[i];
  });
  __syncthreads();
  u32 counter[ITEMS] = {}, target[ITEMS] = {};
  tile.each_row([&](u32 i) {
    key[i] = staged_keys[rows.first + i * WARP];
    if constexpr (S::PAIRS) value[i] = staged_values[rows.first + i * WARP];
    counter[i] = counter_of(pass.bits.of(move.code, key[i]));
  });

  turn.wait();
  add_records(pass, shifts);
  __syncthreads();
  const u32 last = pass.live.capacity - 1; // only keys that someone changed since they were counted pass it
  tile.each_row([&](u32 i) { target[i] = min(shifts[counter[i]] + rows.first + i * WARP, last); });
  if (move.writes_keys)
    move.to.keys.visit(0, [&](auto *to) {
      rows.each([&](u32 i) { to[target[i]] = as_stored<std::remove_pointer_t<decltype(to)>>(key[i]); });
    });
  if constexpr (S::PAIRS)
    move.to.values.visit(0, [&](auto *to) { rows.each([&](u32 i) { to[target[i]] = value[i]; }); });
}

u32 most_tiles(const Policy &policy) { return std::min(policy.card.multiprocessors, MOST_TILES); }

u32 most_threads(const Problem &problem, const Policy &policy, u32 usual) {
  return problem.with_stable_kind(
      [&](auto kind) { return policy.fit_threads(2 * usual, shared_bytes<decltype(kind)>); });
}

} // namespace

Count most_keys(const Problem &problem, const Policy &policy, u32 threads) {
  return Count{most_tiles(policy)} * most_threads(problem, policy, threads) * ITEMS;
}

// Unless the array needs more tiles, each kernel takes half the multiprocessors, so that both run at once.
AddPass prepare(Plan &plan, const Problem &problem, u32 usual) {
  const u32 count = problem.count(), most = most_tiles(plan.policy), half = ceil_div(most, 2U);
  const u32 threads = count > half * usual * ITEMS ? most_threads(problem, plan.policy, usual) : usual;
  const u32 rows = std::min(rows_for(count, half * threads), ITEMS), tiles = ceil_div(count, rows * threads);
  auto *const records = plan.take<Record>("edges of the digits in each tile",
                                          std::min(ceil_div(count, ROW_BATCH * usual), most));
  return [=, &plan, &problem](DigitBits bits, const Buffer &from, const Buffer &to) {
    problem.with_stable_kind([&](auto kind) {
      using S = decltype(kind);
      const auto move = problem.move<typename S::Keys>(from, to);
      const Pass pass = {problem.live, rows, bits, records};
      plan.add("record_tiles: counts each tile's digits", record_tiles<typename S::Keys>, {tiles, threads},
               move, pass);
      plan.add("place_tiles: adds up the counts, and moves the keys by one digit", place_tiles<S>,
               {tiles, threads, shared_bytes<S>(threads)}, move, pass);
    });
  };
}

} // namespace radixlab::hybrid::counting::few_tiles
