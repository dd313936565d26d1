// Spreads long segments over the card: how many rounds they get, with how many blocks and how much room.
#include "cuda/select/round_kernels.cuh"

namespace radixlab::selection::rounds {
namespace {

constexpr u32 MOST_ROUNDS = 6;
// A round leaves at most about a 20th of its source, so the short list needs no more than this share of the
// room.
constexpr u32 SHORT_LIST_SHARE = 12;

Odds odds_of(const Request &request, const Policy &policy) {
  return {policy.spread_deviations, request.seed};
}

// In the first round. A middle rank needs all the samples that fit, or its list would outgrow the scratch.
u32 most_samples(const Request &request, const hybrid::Policy &policy) {
  const bool top = std::max(request.job.first, request.job.k) <= policy.select.most_without_sort;
  return request.capacity_for(top ? policy.select.usual_samples : policy.select.most_words, policy);
}

Forecast forecast(const Request &request, const hybrid::Policy &policy, Count count, Count first,
                  u32 samples) {
  return Forecast::of(count, first, request.job.k,
                      request.capacity_for(std::min<Count>(count, samples), policy),
                      odds_of(request, policy.select));
}

Forecast first_round(const Request &request, const hybrid::Policy &policy) {
  return forecast(request, policy, request.longest(), request.job.first, most_samples(request, policy));
}

// Where the wanted ranks lie once a round has left so many words.
Count first_among(const Request &request, Count words) {
  return std::min<Count>(request.job.first, (words - std::min<Count>(words, request.job.k)) / 2);
}

// Divides the sieve's blocks, and `words` of room, in proportion to the segments' lengths.
Shares shares_of(const Request &request, const hybrid::Policy &policy, u32 entries, Count words) {
  const u32 threads = policy.select.sieve_threads, tile_keys = threads * 128 / request.word_bytes();
  const Count wanted =
      Count{policy.select.sieve_waves} * policy.card.multiprocessors * (MOST_THREADS / threads);
  Shares shares = {};
  if (request.listed()) {
    shares.keys_per_block = round_up<Count>(ceil_div<Count>(request.job.count, wanted), tile_keys);
    shares.blocks = request.job.count / shares.keys_per_block + entries;
  } else {
    shares.blocks_per_row =
        std::clamp<Count>(wanted / entries, 1, ceil_div<Count>(request.longest(), tile_keys));
    shares.blocks = shares.blocks_per_row * entries;
  }
  shares.words_per_block = words / shares.blocks;
  shares.enough = policy.select.spread_from;
  return shares;
}

template <class K> class Rounds {
public:
  Rounds(Plan &plan, const Request &request, const LongSegments &long_ones, u32 entries, Count words)
      : plan(plan), policy(plan.policy), request(request), words(words), task(Task<K>::of(request.job)),
        table{plan.take<Progress<K>>("progress of each long segment", entries),
              entries,
              long_ones,
              {plan.take<u64>("lists of words", words),
               sizeof(K) == sizeof(u64) ? plan.take<u64>("their positions", words) : nullptr},
              shares_of(request, policy, entries, words)} {}

  // As many rounds as the longest segment should need, until one block can finish it.
  void add_ranked() {
    Shares &shares = table.shares;
    shares.short_words_per_block = shares.words_per_block / SHORT_LIST_SHARE;
    const Count blocks = request.listed() ? request.job.count / shares.keys_per_block : shares.blocks_per_row;
    const Count room = blocks * (shares.words_per_block - shares.short_words_per_block);
    Forecast left = first_round(request, policy);
    const u32 samples = left.samples, fewest = request.longest() >= policy.select.spare_round_from ? 2 : 1;
    u32 rounds = 1;
    for (; rounds < MOST_ROUNDS && left.usual > std::min(shares.enough, room); rounds++)
      left = forecast(request, policy, left.usual, first_among(request, left.usual),
                      policy.select.usual_samples);
    add_rounds(std::max(rounds, fewest), samples, std::min(samples, policy.select.usual_samples));
    // Blocks that would be idle share the ranking.
    const Count idle = std::max(policy.card.multiprocessors / table.room, 1U);
    add_finish(ceil_div<Count>(request.job.k, idle), std::max<Count>(left.most, samples), false);
  }

  // One round and a spare, and then the sort.
  void add_sorted() {
    table.shares.enough = 0;
    const u32 samples = first_round(request, policy).samples;
    add_rounds(2, samples, samples);
    u64 *const begins = plan.take<u64>("begins and ends of the lists", 2 * size_t{table.room}),
               *ends = begins + table.room;
    const u32 threads = policy.copy_threads;
    plan.add("bound_lists: finds where each list begins and ends", bound_lists<K>,
             {ceil_div(table.room, threads), threads}, task, table, begins, ends);
    sorts::add_for_lists(plan, request, table.pool.at, table.pool.positions, words,
                         Segments{table.room, begins, ends, true});
    plan.begin("rounds: the sorted lists hold the result");
    const u32 capacity = request.capacity_for(policy.select.most_without_sort * 3 / 2, policy);
    add_finish(longest_slice(capacity), capacity, true);
  }

private:
  Plan &plan;
  const hybrid::Policy &policy;
  const Request &request;
  Count words; // in all the lists
  Task<K> task;
  Table<K> table;
  const u32 widest = policy.fit_threads(policy.wide_threads, BlockLeast<K>::shared_bytes);

  // The blocks loop, since a launch takes time even for those that find nothing to do.
  Grid looping(Count blocks, u32 threads, u32 capacity) const {
    return {std::min<Count>(blocks, policy.card.multiprocessors), threads,
            std::max(request.shared_bytes(capacity), BlockLeast<K>::shared_bytes(threads))};
  }

  // The smallest block that bracket_top() can use, which is the quickest, or else the widest.
  u32 threads_for_keys(u32 samples, Odds odds) const {
    const auto length = static_cast<float>(request.mean_length());
    const auto within = [&](Count rank) { return std::min(static_cast<float>(rank), length); };
    const SampleRanks chosen =
        odds.around(length, within(request.job.first), within(request.job.first + request.job.k), samples);
    u32 threads = std::min(policy.select.hurried_threads, widest);
    while (threads < widest && !is_top(chosen, samples, threads)) threads *= 2;
    return threads;
  }

  void add_rounds(u32 rounds, u32 samples, u32 later_samples) {
    const u32 blocks = table.shares.blocks;
    const auto shared_bytes = [](u32 threads) { return threads / WARP * Outbox<K>::BYTES; };
    const u32 threads = policy.fit_threads(policy.select.sieve_threads, shared_bytes);
    const Count bytes = request.job.count * request.key_bytes();
    const bool warms =
        policy.card.early_launch && bytes <= policy.select.warmed_bytes && !table.long_ones.count;
    Odds odds = odds_of(request, policy.select);
    for (u32 round = 0; round < rounds; round++, odds.seed = scramble(odds.seed)) {
      const u32 capacity = request.capacity_for(round ? later_samples : samples, policy);
      const u32 choosers = round || request.listed() ? widest : threads_for_keys(samples, odds);
      plan.add(round ? "choose_brackets: samples what is left, unless that is little enough"
                     : "choose_brackets: samples each segment",
               choose_brackets<K>, looping(table.room, choosers, capacity), task, table,
               Deal<K>::of(hybrid::Ordering::of(request.job), choosers, odds.seed), round == 0, capacity,
               odds);
      plan.add("sieve_segments: lists the words within each bracket", sieve_segments<K>,
               {blocks, threads, shared_bytes(threads)}, task, table,
               static_cast<u32>(warms && !round ? bytes / blocks : 0));
      if (!round) plan.mark_main();
    }
  }

  void add_finish(u32 slice, Count most_left, bool sorted) {
    const u32 capacity = request.capacity_for(std::max<Count>(most_left, slice * 3 / 2 + 1), policy);
    plan.add(sorted ? "finish_segments: writes the wanted ranks"
                    : "finish_segments: ranks the words that are left",
             finish_segments<K>,
             looping(table.room * ceil_div<Count>(request.job.k, slice), widest, capacity), task, table,
             slice, sorted, capacity, Odds{policy.select.block_deviations, ~request.seed});
  }
};

} // namespace

Count budget(const Request &request, const Policy &policy) {
  return (request.job.count * request.key_bytes() / policy.list_share + policy.list_bytes) /
         request.word_bytes();
}

// It counts on the fewest samples that any k gets, so that the scratch for one k serves every smaller one.
// The additions cover the short list, and the rounding of each block's share.
Count room_for(const Request &request, const hybrid::Policy &policy, Count length) {
  const auto words = static_cast<double>(length);
  const double stride = std::max(std::sqrt(words) / 2, words / most_samples(request, policy));
  const Count most =
      Forecast::with_stride(length, request.job.first, request.job.k, stride, odds_of(request, policy.select))
          .most;
  const Count blocks = Count{policy.select.sieve_waves} * policy.card.multiprocessors * WARP;
  return most + most / (SHORT_LIST_SHARE - 1) + std::min(length / 64, blocks);
}

void add(Plan &plan, const Request &request, const LongSegments &long_ones) {
  const u32 entries = long_ones.count ? long_ones.room : request.segments();
  const Count wanted =
      request.listed() ? 2 * request.job.count : entries * room_for(request, plan.policy, request.longest());
  const Count words = std::min(wanted, budget(request, plan.policy.select));
  request.with_half_word(
      [&](auto half) { Rounds<decltype(half)>(plan, request, long_ones, entries, words).add_ranked(); });
}

void add_with_sort(Plan &plan, const Request &request) {
  const u32 rows = request.segments();
  const Count words = rows * room_for(request, plan.policy, request.longest());
  request.with_half_word(
      [&](auto half) { Rounds<decltype(half)>(plan, request, {}, rows, words).add_sorted(); });
}

} // namespace radixlab::selection::rounds
