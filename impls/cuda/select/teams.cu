// Short segments. A team of 1 to 32 lanes holds one, each lane sorts its own words, and the team merges those
// runs: one word at a time if the ranks are early, or else all at once.
#include "cuda/select/routes.cuh"
#include "cuda/warp/network.cuh"

namespace radixlab::selection::teams {
namespace {

// A lane's words, which take 32 registers.
template <class K> constexpr u32 ITEMS = 128 / sizeof(Word<K>);

// In shared memory a warp's words lie in rows, one word a lane. The odd length spreads a column over the
// banks.
constexpr u32 ROW = WARP + 1;

template <class K> class Team {
  using W = Word<K>;

public:
  __device__ __forceinline__ Team(const Task<K> &task, u32 lanes)
      : task(task), lanes(lanes), member(lane_index() & (lanes - 1)),
        column(dynamic_shared<W>() + warp_index() * ROW * ITEMS<K> + lane_index()) {}

  // The whole warp calls this. A team that is idle has no keys.
  __device__ __forceinline__ void select(Count segment, char *keys, u32 length, bool idle, u32 most_pops) {
    const Ranks<K> ranks = task.ranks(warp_reduce(length, Max{}), 0, task.k);
    const bool sorts_all = ranks.end > max(most_pops, 2U) || lanes == 1;
    W word[ITEMS<K>];
    load(word, keys, length);
    if (ranks.end <= 2) {
      find_least_two(word), store<2>(word);
    } else {
      sort_registers(word);
      for (u32 run = 1; sorts_all && run < lanes; run *= 2) merge(word, run);
      store<ITEMS<K>>(word);
    }
    for (u32 rank = 0; !sorts_all && rank < ranks.begin; rank++) pop();
    // Each lane takes one of every few ranks, so that they are written together.
    for (Count place = 0; place < task.k; place += lanes) {
      const u32 present = place < ranks.count() ? min(static_cast<u32>(ranks.count() - place), lanes) : 0;
      const u32 rank = ranks.begin + place + member;
      W mine = W::absent();
      if (sorts_all && member < present) mine = (column - member)[rank % ITEMS<K> * ROW + rank / ITEMS<K>];
      for (u32 i = 0; !sorts_all && i < present; i++)
        if (const W least = pop(); i == member) mine = least;
      if (!idle && place + member < task.k) task.write(segment * task.k + place + member, mine, keys);
    }
  }

private:
  const Task<K> &task;
  const u32 lanes, member;
  W *const column;
  W head = {}; // this lane's least word, after so many were popped
  u32 popped = 0;

  __device__ __forceinline__ void load(W (&word)[ITEMS<K>], char *keys, u32 length) const {
    K key[ITEMS<K>];
    with_width<K>(keys, task.key_bytes, [&](auto *typed) {
#pragma unroll
      for (u32 i = 0; i < ITEMS<K>; i++)
        key[i] = i * lanes + member < length ? widened<K>(typed[i * lanes + member]) : 0;
    });
    task.coder.unshift(key);
#pragma unroll
    for (u32 i = 0; i < ITEMS<K>; i++)
      word[i] = i * lanes + member < length ? W{i * lanes + member, key[i]} : W::absent();
  }

  // A third of a sort's instructions. The positions rise, so a later word is less only if its code is.
  static __device__ __forceinline__ void find_least_two(W (&word)[ITEMS<K>]) {
    order(word[0], word[1]);
#pragma unroll
    for (u32 i = 2; i < ITEMS<K>; i++) {
      if (word[i].code < word[1].code) word[1] = word[i];
      if (word[i].code < word[0].code) word[1] = word[0], word[0] = word[i];
    }
  }

  template <u32 COUNT> __device__ __forceinline__ void store(const W (&word)[ITEMS<K>]) {
    head = word[0];
    __syncwarp();
#pragma unroll
    for (u32 i = 0; i < COUNT; i++) column[i * ROW] = word[i];
    __syncwarp();
  }

  // A short segment's positions, and that of an absent word, survive as 32-bit signed numbers.
  static __device__ __forceinline__ W of_lane(W word, u32 flipped) {
    return {static_cast<K>(__shfl_xor_sync(ALL_LANES, static_cast<int>(word.position), flipped)),
            __shfl_xor_sync(ALL_LANES, word.code, flipped)};
  }

  // Takes the team's least word out of its lane's run.
  __device__ __forceinline__ W pop() {
    W least = head;
#pragma unroll 1
    for (u32 distance = lanes / 2; distance; distance /= 2)
      if (const W other = of_lane(least, distance); other < least) least = other;
    if (least.position == head.position) head = ++popped < ITEMS<K> ? column[popped * ROW] : W::absent();
    return least;
  }

  static __device__ __forceinline__ void order(W &low, W &high) {
    const W a = low, b = high;
    low = b < a ? b : a, high = b < a ? a : b;
  }

  // A bitonic merge of sorted runs of so many lanes, in twos.
  __device__ __forceinline__ void merge(W (&word)[ITEMS<K>], u32 run) const {
    const auto keep = [](bool upper, W &mine, W other) {
      if ((other < mine) != upper) mine = other;
    };
#pragma unroll
    for (u32 i = 0; i < ITEMS<K> / 2; i++) {
      W &front = word[i], &back = word[ITEMS<K> - 1 - i];
      const W other_front = of_lane(front, 2 * run - 1), other_back = of_lane(back, 2 * run - 1);
      keep(member & run, front, other_back), keep(member & run, back, other_front);
    }
#pragma unroll 1
    for (u32 distance = run / 2; distance; distance /= 2) {
#pragma unroll
      for (u32 i = 0; i < ITEMS<K>; i++) keep(member & distance, word[i], of_lane(word[i], distance));
    }
#pragma unroll
    for (u32 stride = ITEMS<K> / 2; stride; stride /= 2) {
#pragma unroll
      for (u32 i = 0; i < ITEMS<K>; i++)
        if (!(i & stride)) order(word[i], word[i + stride]);
    }
  }
};

// The lane of a set that has so many of the set below it.
__device__ __forceinline__ u32 nth_lane(u32 set, u32 n) {
  u32 lane = 0;
#pragma unroll
  for (u32 step = WARP / 2; step; step /= 2)
    if (static_cast<u32>(__popc(set & ((1U << (lane + step)) - 1))) <= n) lane += step;
  return lane;
}

// A warp has `each` segments, and takes the longest first, with as many of their size as fit beside them.
template <class K>
__global__ void __launch_bounds__(MOST_THREADS)
    select_in_teams(Turn turn, const __grid_constant__ Task<K> task, u32 longest, u32 most_pops, u32 each,
                    u32 *to_clear) {
  turn.wait();
  if (to_clear && blockIdx.x == 0 && threadIdx.x == 0) *to_clear = 0;
  const Count first = (Count{blockIdx.x} * (blockDim.x / WARP) + warp_index()) * each;
  const bool exists = lane_index() < each && first + lane_index() < task.segments.count;
  const Extent own = exists ? task.extent(first + lane_index()) : Extent{};
  const auto length = static_cast<u32>(own.count);
  // The lanes that this lane's segment needs, or 0 if it is done or not for teams.
  u32 needed = exists && own.count <= longest ? 1U << bit_width((max(length, 1U) - 1) / ITEMS<K>) : 0;
  while (const u32 lanes = warp_reduce(needed, Max{})) {
    const u32 waiting = __ballot_sync(ALL_LANES, needed == lanes), team_bits = bit_width(lanes) - 1;
    const u32 team = lane_index() >> team_bits, owner = nth_lane(waiting, team);
    const bool idle = team >= static_cast<u32>(__popc(waiting));
    const Count begin = __shfl_sync(ALL_LANES, own.begin, owner);
    const u32 keys = __shfl_sync(ALL_LANES, length, owner);
    if (needed == lanes && static_cast<u32>(__popc(waiting & lanes_below())) < WARP >> team_bits) needed = 0;
    Team<K>(task, lanes).select(first + owner, task.keys_of({begin, keys}), idle ? 0 : keys, idle, most_pops);
  }
}

u32 items(const Request &request) { return request.wide() ? ITEMS<u64> : ITEMS<u32>; }

} // namespace

u32 longest(const Request &request, const Policy &policy) {
  const bool few_ranks = request.job.first + request.job.k <= policy.few_ranks;
  return std::min(few_ranks ? policy.longest_for_few_ranks : policy.longest_for_teams, items(request) * WARP);
}

void add(Plan &plan, const Request &request, u32 *count) {
  const Policy &policy = plan.policy.select;
  const auto shared_bytes = [&](u32 threads) {
    return threads / WARP * ROW * items(request) * request.word_bytes();
  };
  const u32 threads = plan.policy.fit_threads(policy.team_threads, shared_bytes);
  // Rows fill a warp's teams once. Listed segments differ in size, and need more to fill them, if there are
  // enough.
  u32 each = WARP;
  while (each > 1 && each * request.mean_length() > items(request) * WARP) each /= 2;
  const Count warps = Count{plan.policy.card.multiprocessors} * (MOST_THREADS / WARP);
  if (request.listed()) each = std::clamp<Count>(request.segments() / warps, each, WARP);
  request.with_half_word([&](auto half) {
    using K = decltype(half);
    plan.add(
        "select_in_teams: a few lanes sort and merge each short segment", select_in_teams<K>,
        {ceil_div<Count>(request.segments(), Count{each} * (threads / WARP)), threads, shared_bytes(threads)},
        Task<K>::of(request.job), longest(request, policy), policy.most_pops, each, count);
  });
}

} // namespace radixlab::selection::teams
