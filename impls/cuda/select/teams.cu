// Short segments. A team of 1 to 32 lanes holds one, each lane sorts its own words, and the team merges those
// runs as far as the last rank that is wanted.
#include "cuda/select/routes.cuh"
#include "cuda/warp/network.cuh"

namespace radixlab::selection::teams {
namespace {

// A lane's words, which take 32 registers.
template <class K> constexpr u32 ITEMS = 128 / sizeof(Word<K>);

template <class K> class Team {
  using W = Word<K>;

public:
  __device__ __forceinline__ Team(const Task<K> &task, u32 lanes)
      : task(task), lanes(lanes), member(lane_index() & (lanes - 1)),
        next(dynamic_shared<W>() + warp_index() * WARP * ITEMS<K> + lane_index()) {}

  // The whole warp calls this. A team that is idle has no keys.
  __device__ __forceinline__ void select(Count segment, char *keys, u32 length, bool idle) {
    sort_own(keys, length);
    const Ranks<K> ranks = task.ranks(warp_reduce(length, Max{}), 0, task.k);
    for (u32 rank = 0; rank < ranks.begin && ranks.count(); rank++) pop();
    // Each lane takes one of every few words, so that they are written together.
    u32 left = ranks.count();
    for (Count place = 0; place < task.k; place += lanes) {
      W mine = W::absent();
      for (u32 i = 0; i < lanes && left; i++, left--) {
        const W least = pop();
        if (i == member) mine = least;
      }
      if (!idle && place + member < task.k) task.write(segment * task.k + place + member, mine, keys);
    }
  }

private:
  const Task<K> &task;
  const u32 lanes, member;
  W head = {};
  W *next; // the rest of this lane's run, in shared memory

  __device__ __forceinline__ void sort_own(char *keys, u32 length) {
    K key[ITEMS<K>];
    with_width<K>(keys, task.key_bytes, [&](auto *typed) {
#pragma unroll
      for (u32 i = 0; i < ITEMS<K>; i++)
        key[i] = i * lanes + member < length ? widened<K>(typed[i * lanes + member]) : 0;
    });
    task.coder.unshift(key);
    W word[ITEMS<K>];
#pragma unroll
    for (u32 i = 0; i < ITEMS<K>; i++)
      word[i] = i * lanes + member < length ? W{i * lanes + member, key[i]} : W::absent();
    sort_registers(word);
    head = word[0];
#pragma unroll
    for (u32 i = 1; i < ITEMS<K>; i++) next[(i - 1) * WARP] = word[i];
    next[(ITEMS<K> - 1) * WARP] = W::absent();
  }

  // Takes the team's least word out of its run.
  __device__ __forceinline__ W pop() {
    W least = head;
#pragma unroll 1
    for (u32 distance = lanes / 2; distance; distance /= 2) {
      // A short segment's positions, and that of an absent word, survive as 32-bit signed numbers.
      const W other = {static_cast<K>(__shfl_xor_sync(ALL_LANES, static_cast<int>(least.position), distance)),
                       __shfl_xor_sync(ALL_LANES, least.code, distance)};
      if (other < least) least = other;
    }
    if (least.position == head.position && head.exists()) head = *next, next += WARP;
    return least;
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
    select_in_teams(Turn turn, const __grid_constant__ Task<K> task, u32 longest, u32 each, u32 *to_clear) {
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
    Team<K>(task, lanes).select(first + owner, task.keys_of({begin, keys}), idle ? 0 : keys, idle);
  }
}

u32 items(const Request &request) { return request.wide() ? ITEMS<u64> : ITEMS<u32>; }

} // namespace

u32 longest(const Request &request, const Policy &policy) {
  const bool few_steps = request.job.first + request.job.k <= policy.few_steps;
  return std::min(few_steps ? policy.longest_for_few_steps : policy.longest_for_teams, items(request) * WARP);
}

void add(Plan &plan, const Request &request, u32 *count) {
  const Policy &policy = plan.policy.select;
  const auto shared_bytes = [&](u32 threads) { return threads * items(request) * request.word_bytes(); };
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
        Task<K>::of(request.job), longest(request, policy), each, count);
  });
}

} // namespace radixlab::selection::teams
