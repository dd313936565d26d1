// The host's entry to each part of a selection. The parts are compiled side by side.
#pragma once

#include "cuda/hybrid/routes.cuh"
#include "cuda/select/block_select.cuh"
#include "cuda/select/select.cuh"

namespace radixlab::selection {

using hybrid::Grid;
using hybrid::Plan;

// A job, and what every part wants to know of it.
struct Request {
  radixlab_job job;
  u32 seed = 0;
  // A sort within the selection then adds no steps, and takes scratch for fewer keys and bits too.
  bool only_measured = false;

  bool listed() const { return job_has_offsets(&job); }
  Count segments() const { return job_segment_count(&job); }
  Count mean_length() const { return job.count / std::max<Count>(segments(), 1); }
  // As far as the host can tell.
  Count longest() const { return job.row_length ? job.row_length : job.count; }
  u32 key_bytes() const { return radixlab_key_bytes(job.key_type); }

  // Positions stay a little short of 2^32, so that a loop over them cannot wrap.
  bool wide() const { return key_bytes() == sizeof(u64) || longest() > ~0U - (1U << 16); }
  u32 word_bytes() const { return wide() ? sizeof(Word<u64>) : sizeof(Word<u32>); }

  // Calls function(K{}).
  template <class Function> auto with_half_word(Function function) const {
    return wide() ? function(u64{}) : function(u32{});
  }

  u32 shared_bytes(u32 capacity) const {
    return with_half_word([&](auto half) { return SharedWords<decltype(half)>::shared_bytes(capacity); });
  }

  // A block's capacity for so many words, or the greatest that the card allows.
  u32 capacity_for(Count words, const hybrid::Policy &policy) const {
    constexpr u32 GRAIN = SharedWords<u32>::GRAIN, STATIC_BYTES = 4096;
    auto capacity = static_cast<u32>(
        round_up<Count>(std::clamp<Count>(words, 2 * GRAIN, policy.select.most_words), GRAIN));
    while (shared_bytes(capacity) + STATIC_BYTES > policy.card.shared_per_block) capacity -= GRAIN;
    return capacity;
  }
};

// A round as the host foresees it.
struct Forecast {
  u32 samples;
  Count usual, most; // words in the bracket

  // For k ranks from `first` among `count` words, of which one in `stride` is sampled. No figure of words
  // falls as any of those grows.
  static Forecast with_stride(Count count, Count first, Count k, double stride, Odds odds) {
    const double tail = (odds.margin(0) + 1) * stride;
    const auto surplus = [&](double variance) {
      return variance ? odds.deviations * std::sqrt(variance * stride) + tail : 0;
    };
    const auto beyond = [&](Count rank) {
      return surplus(static_cast<double>(std::min(rank, count / 4 + 1)));
    };
    const auto words = static_cast<double>(count);
    const double usual = static_cast<double>(k) + beyond(first) + beyond(first + k);
    return {static_cast<u32>(std::lround(words / stride)), static_cast<Count>(std::min(usual, words)),
            static_cast<Count>(std::min(usual + surplus(usual) + tail, words))};
  }

  static Forecast of(Count count, Count first, Count k, u32 most_samples, Odds odds) {
    const auto within = [&](Count rank) { return static_cast<float>(std::min(rank, count)); };
    const u32 samples = odds.samples(within(count), within(first), within(first + k), most_samples);
    return with_stride(count, first, k, within(count) / static_cast<float>(samples), odds);
  }
};

// The segments that blocks leave to the rounds, where only the GPU knows the lengths.
struct LongSegments {
  Count longer_than;
  Count *indices;
  u32 *count; // which goes on past the room
  u32 room;
};

namespace teams {
// The longest segment that they take.
u32 longest(const Request &request, const Policy &policy);
// It also clears `count`, unless that is null.
void add(Plan &plan, const Request &request, u32 *count);
} // namespace teams

namespace minima {
bool suits(const Request &request, const hybrid::Policy &policy);
// A block for each segment. Returns the longest that it takes, and also clears `count`, unless that is null.
Count add(Plan &plan, const Request &request, u32 *count);
// Whether long segments are quickest in slices, and the most scratch that this or a smaller job's would take.
bool suits_slices(const Request &request, const hybrid::Policy &policy);
size_t scratch_bytes(const Request &request, const hybrid::Policy &policy);
void add_slices(Plan &plan, const Request &request);
} // namespace minima

namespace blocks {
void add(Plan &plan, const Request &request, Count shortest, const LongSegments &long_ones);
} // namespace blocks

namespace rounds {
// The words that lists may hold within the bound on the scratch.
Count budget(const Request &request, const Policy &policy);
// Those that a segment of this length should have.
Count room_for(const Request &request, const hybrid::Policy &policy, Count length);
// For the long segments, or for all if there is no such list.
void add(Plan &plan, const Request &request, const LongSegments &long_ones);
// For rows and a k that no block can rank.
void add_with_sort(Plan &plan, const Request &request);
} // namespace rounds

namespace sorts {
// Sorts the rows' lists, which lie among `count` words.
void add_for_lists(Plan &plan, const Request &request, u64 *words, u64 *positions, Count count,
                   const Segments &lists);
// Whether every rank of every segment is wanted.
bool is_the_sort(const Request &request);
// Sorts every segment, and copies the slices unless they are all of it.
void add_whole(Plan &plan, const Request &request);
} // namespace sorts

} // namespace radixlab::selection
