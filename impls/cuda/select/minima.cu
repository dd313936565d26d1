// Early ranks, as in most uses of top-k. A block holds a segment or a slice of one in its registers. Slices
// list their least words, and the same kernel then selects from each segment's list.
#include "cuda/block/scan.cuh"
#include "cuda/select/block_least.cuh"
#include "cuda/select/routes.cuh"

namespace radixlab::selection::minima {
namespace {

// To find its slice of listed segments, a block needs a thread for each segment.
constexpr u32 MOST_LISTED_SEGMENTS = 256;

// What a block selects from: a whole segment, a slice of one, or the list that its slices left.
enum class Step { WHOLE, SLICE, LIST };

// Each slice lists its least words in order, and each has as many as are wanted, except a segment's last. So
// a segment's list has no gaps, and its codes that tie are in the order of their positions.
template <class K> struct Lists {
  K *codes, *positions;
  u32 slice_bits;
  u32 per_row; // slices, or 0 for listed segments
  u32 extra;   // slices for listed segments, besides one each
};

struct Sliced {
  u32 segment, first_slice, slice_bits;
};

// The segment of this block's slice or list. Holds barriers.
template <class K>
__device__ __forceinline__ Sliced find_segment(const Task<K> &task, const Lists<K> &lists, Step step) {
  if (step == Step::WHOLE) return {blockIdx.x, 0, 0};
  if (lists.per_row) {
    const u32 row = step == Step::SLICE ? blockIdx.x / lists.per_row : blockIdx.x;
    return {row, row * lists.per_row, lists.slice_bits};
  }
  __shared__ BlockScanStorage<Count> storage;
  __shared__ Sliced found;
  const u32 own = threadIdx.x, last = task.segments.count - 1;
  const Count length = own <= last ? task.extent(own).count : 0;
  Count total = 0;
  const Count before = block_exclusive_sum(length, storage, total);
  u32 bits = lists.slice_bits;
  while (total >> bits > lists.extra) bits++; // only if segments overlap
  const u32 first = own + (before >> bits), end = own + 1 + ((before + length) >> bits);
  const bool has_slice = own <= last && first <= blockIdx.x && (blockIdx.x < end || own == last);
  if (step == Step::SLICE ? has_slice : own == blockIdx.x) found = {own, first, bits};
  __syncthreads();
  return found;
}

template <class K>
__global__ void __launch_bounds__(MOST_THREADS)
    select_least(Turn turn, const __grid_constant__ Task<K> task, const __grid_constant__ Deal<K> deal,
                 const Lists<K> lists, Step step, Count longest, u32 *to_clear) {
  turn.wait();
  if (to_clear && blockIdx.x == 0 && threadIdx.x == 0) *to_clear = 0;
  const Sliced sliced = find_segment(task, lists, step);
  const Extent extent = task.extent(sliced.segment);
  if (extent.count > longest) return;
  const u32 wanted = task.first + task.k, list = sliced.first_slice * wanted;
  const Count slice_keys = Count{1} << sliced.slice_bits;

  void *keys = task.keys_of(extent);
  Count skipped = 0, count = extent.count;
  if (step == Step::SLICE) {
    skipped = min((blockIdx.x - sliced.first_slice) * slice_keys, count);
    count = min(count - skipped, slice_keys), keys = task.keys_of({extent.begin + skipped, count});
  } else if (step == Step::LIST) {
    count = (count >> sliced.slice_bits) * wanted + min(count & (slice_keys - 1), Count{wanted});
    keys = lists.codes + list;
  }
  Ranked<K> mine = {Word<K>::absent(), ~0U};
  if (count) mine = BlockLeast<K>(deal, wanted).find(keys, count, [](K i) { return i; });

  if (step == Step::SLICE) {
    if (mine.rank >= wanted) return;
    lists.codes[blockIdx.x * wanted + mine.rank] = mine.word.code;
    lists.positions[blockIdx.x * wanted + mine.rank] = skipped + mine.word.position;
    return;
  }
  if (threadIdx.x >= count) mine.rank = threadIdx.x; // pads the ranks that the segment lacks
  if (mine.rank < task.first || mine.rank >= wanted) return;
  if (step == Step::LIST && mine.word.exists())
    mine.word.position = lists.positions[list + mine.word.position];
  task.write(sliced.segment * task.k + mine.rank - task.first, mine.word, task.keys_of(extent));
}

u32 wanted_of(const Request &request) { return request.job.first + request.job.k; }
u32 held(const Request &request) { return request.wide() ? HELD<u64> : HELD<u32>; }

u32 most_threads(const Request &request, const hybrid::Policy &policy) {
  return policy.fit_threads(policy.wide_threads, [&](u32 threads) {
    return request.with_half_word(
        [&](auto half) { return BlockLeast<decltype(half)>::shared_bytes(threads); });
  });
}

// Enough to hold so many keys at once. More make a block quicker, while the card has room for them.
u32 threads_for(const Request &request, const hybrid::Policy &policy, Count blocks, Count keys, u32 fewest) {
  const Policy &own = policy.select;
  const u32 most = most_threads(request, policy);
  fewest =
      std::max(fewest, static_cast<u32>(own.threads_per_rank * static_cast<float>(wanted_of(request))) + 1);
  u32 threads = WARP;
  while (threads < fewest || (threads < most && Count{threads} * held(request) < keys)) threads *= 2;
  while (threads < std::min(most, own.hurried_threads) && Count{threads} * HELD_BATCH < keys &&
         2 * blocks * threads <= Count{policy.card.multiprocessors} * MOST_THREADS)
    threads *= 2;
  return threads;
}

template <class K>
void add_step(Plan &plan, const Request &request, const char *name, Step step, Count blocks, u32 threads,
              const Lists<K> &lists, Count longest = ~Count{0}, u32 *to_clear = nullptr) {
  const hybrid::Ordering of_codes = {sizeof(K) == sizeof(u64) ? RADIXLAB_U64 : RADIXLAB_U32,
                                     RADIXLAB_ASCENDING, 0, BITS<K>, false};
  const auto deal =
      Deal<K>::of(step == Step::LIST ? of_codes : hybrid::Ordering::of(request.job), threads, request.seed);
  plan.add(name, select_least<K>, {blocks, threads, BlockLeast<K>::shared_bytes(threads)},
           Task<K>::of(request.job), deal, lists, step, longest, to_clear);
}

Count wanted_slices(const hybrid::Policy &policy) {
  return Count{policy.select.slices_per_multiprocessor} * policy.card.multiprocessors;
}

// Longer slices leave a shorter list, so its step takes about as long as theirs.
u32 slice_bits(const Request &request, const hybrid::Policy &policy) {
  const auto balanced = static_cast<Count>(std::sqrt(request.mean_length() * wanted_of(request)) / 2);
  return ceil_log2(std::max(std::clamp<Count>(ceil_div<Count>(request.job.count, wanted_slices(policy)),
                                              policy.select.shortest_slice, policy.select.usual_slice),
                            balanced));
}

Count mean_list(const Request &request, const hybrid::Policy &policy) {
  return ceil_div(request.mean_length(), Count{1} << slice_bits(request, policy)) * wanted_of(request);
}

bool is_early(const Request &request, const Policy &policy) {
  return request.job.first < policy.early_ranks && request.job.k <= policy.early_ranks - request.job.first;
}

} // namespace

bool suits(const Request &request, const hybrid::Policy &policy) {
  const Policy &own = policy.select;
  const Count length = request.mean_length(), wanted = wanted_of(request);
  if (!is_early(request, own) || length > own.longest_held) return false;
  // If one warp is enough, it beats the teams at half the length. They have a quicker way for two ranks.
  const bool one_warp = wanted > 2 && own.threads_per_rank * static_cast<float>(wanted) < WARP;
  return length > own.longest_for_teams / (one_warp ? 2 : 1) &&
         (wanted <= own.cheap_ranks || length >= wanted * own.keys_per_rank ||
          request.segments() <= policy.card.multiprocessors);
}

Count add(Plan &plan, const Request &request, u32 *count) {
  // Offsets get room for more than the mean length. For padded rows the mean counts the padding already.
  const Count keys = request.mean_length() * (request.job.offsets ? 3 : 2) / 2;
  const u32 threads = threads_for(request, plan.policy, request.segments(), keys, 0);
  constexpr Count MOST_LOADS = 4;
  const Count longest = request.listed() ? MOST_LOADS * threads * held(request) : request.longest();
  request.with_half_word([&](auto half) {
    add_step<decltype(half)>(plan, request,
                             "select_least: a block holds a segment, and ranks its least words", Step::WHOLE,
                             request.segments(), threads, {}, longest, count);
  });
  return longest;
}

bool suits_slices(const Request &request, const hybrid::Policy &policy) {
  const Policy &own = policy.select;
  if (!is_early(request, own) || request.mean_length() <= own.longest_held) return false;
  if (request.listed() && request.segments() > std::min(MOST_LISTED_SEGMENTS, most_threads(request, policy)))
    return false;
  return request.job.count <=
             (wanted_of(request) <= own.cheap_ranks ? own.sliced_to : own.dear_ranks_sliced_to) &&
         mean_list(request, policy) <= own.most_listed;
}

size_t scratch_bytes(const Request &request, const hybrid::Policy &policy) {
  const Policy &own = policy.select;
  if (request.job.first >= own.early_ranks || request.mean_length() <= own.longest_held) return 0;
  const auto words = [&](Count most_keys, Count most_ranks) {
    const Count keys = std::min<Count>(request.job.count, most_keys);
    const Count slices =
        std::min(request.segments(), keys / own.longest_held) +
        std::max(std::min(keys / own.shortest_slice, wanted_slices(policy)), keys / own.usual_slice);
    return slices * std::min(request.job.first + std::min<Count>(request.job.k, most_ranks), most_ranks);
  };
  return std::max(words(own.sliced_to, own.cheap_ranks), words(own.dear_ranks_sliced_to, own.early_ranks)) *
             request.word_bytes() +
         size_t{2} * SCRATCH_ALIGNMENT;
}

void add_slices(Plan &plan, const Request &request) {
  const hybrid::Policy &policy = plan.policy;
  const u32 bits = slice_bits(request, policy), segments = request.segments(),
            extra = request.job.count >> bits;
  const u32 per_row = request.listed() ? 0 : ceil_div(request.longest(), Count{1} << bits);
  const u32 slices = per_row ? segments * per_row : segments + extra, fewest = per_row ? 0 : segments;
  request.with_half_word([&](auto half) {
    using K = decltype(half);
    const size_t words = size_t{slices} * wanted_of(request);
    const Lists<K> lists = {plan.take<K>("least codes of each slice", words),
                            plan.take<K>("their positions", words), bits, per_row, extra};
    add_step(plan, request, "select_least: a block holds a slice, and lists its least words", Step::SLICE,
             slices, threads_for(request, policy, slices, Count{1} << bits, fewest), lists);
    plan.mark_main();
    add_step(plan, request, "select_least: a block ranks the least of a segment's list", Step::LIST, segments,
             threads_for(request, policy, segments, mean_list(request, policy), fewest), lists);
  });
}

} // namespace radixlab::selection::minima
