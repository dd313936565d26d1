// Fits the splitter route to a job and a card. Its buckets are even whatever the keys hold, so the host can
// choose all of it.
#pragma once

#include "cuda/block/wide_rank.cuh"
#include "cuda/device/rank.cuh"
#include "cuda/hybrid/splitters/steps.cuh"
#include <cmath>

namespace radixlab::hybrid::splitters {

// A single level takes enough samples that a bucket exceeds its room with a chance of e to minus this.
constexpr double OVERFULL_RARITY = 11;
// Every segment that enters has a column in the table of starts, which may have an entry for every so many of
// its keys. That keeps the scratch within its bound on cards with small blocks.
constexpr u32 KEYS_PER_START = 64;

// The blocks that the policy allows.
struct Blocks {
  Policy policy;
  u32 tile_threads, tile_items, digits;
  u32 wide_threads, wide_items;    // in a wide level
  u32 grouping_threads;            // at most
  ChunkBlocks small, usual, large; // of the finish

  Blocks(const Problem &problem, const Policy &policy) : policy(policy) {
    const u32 block = policy.threads,
              items = problem.with_key_kind([](auto kind) { return decltype(kind)::CHUNK_ITEMS; });
    tile_threads = policy.fit_threads(block, [&](u32 t) { return split_shared_bytes(problem, t); });
    tile_items = problem.with_kind([](auto kind) { return decltype(kind)::SPLIT_ITEMS; });
    digits = digits_for(tile_threads);
    wide_threads = policy.fit_threads(
        std::min(block, MOST_WIDE_THREADS), [&](u32 t) { return wide_shared_bytes(problem, t); },
        CHUNK_STATIC_SHARED);
    // Keys of 8 bytes gain nothing by a wide level, whose short pieces cost the finish what a second would.
    wide_items = problem.key_bytes() > sizeof(u32)
                     ? 0
                     : problem.with_kind([](auto kind) { return decltype(kind)::WIDE_ITEMS; });
    grouping_threads = policy.fit_threads(2 * block, grouping_shared_bytes, CHUNK_STATIC_SHARED);
    const auto finish_bytes = [&](u32 t) { return finish_shared_bytes(problem, {t, items}); };
    large = {policy.fit_threads(2 * block, finish_bytes, CHUNK_STATIC_SHARED), items};
    usual = {std::min(block, large.threads), items};
    small = {std::clamp(block / 2, WARP, large.threads), items};
  }

  // The mean size of a bucket for such blocks. Only where larger ones follow may a few buckets exceed them.
  u32 bucket_keys_for(ChunkBlocks finish) const {
    return static_cast<u32>(finish.capacity() /
                            (finish.threads < large.threads ? policy.bucket_room : policy.one_level_room));
  }

  // Enough that a bucket, whose size has a gamma distribution, is unlikely to exceed this room.
  u32 samples_for(double room, u32 fewest) const {
    return static_cast<u32>(std::clamp<double>(OVERFULL_RARITY / (room - 1 - std::log(room)), fewest,
                                               policy.most_samples_per_bucket));
  }

  // The most keys that one level can cut into buckets that fit the finish.
  Count narrow_limit() const {
    return std::min(Count{bucket_keys_for(large)} * digits, Count{large.threads} * tile_threads * tile_items);
  }
  ChunkBlocks wide_finish() const { return usual.threads < large.threads ? usual : small; }
  Count wide_limit() const {
    const ChunkBlocks finish = wide_finish();
    const u32 samples = finish.threads < large.threads ? policy.wide_samples_per_bucket
                                                       : samples_for(policy.one_level_room, 1);
    const u32 buckets = std::min(wide_digits_for(wide_threads), GridRank::MOST_KEYS / samples);
    return std::min(Count{bucket_keys_for(finish)} * buckets,
                    Count{finish.threads} * wide_threads * wide_items);
  }
  Count one_level_limit() const { return std::max(narrow_limit(), wide_limit()); }
};

struct Setup : Blocks {
  Count count, row_length;
  bool segmented;
  u32 longest_short; // of the segments that do not enter
  u32 levels = 1;
  u32 first_tile = 0, tile = 0;                        // keys in one, in the first level and the rest
  u32 first_buckets = 0, first_samples_per_bucket = 0; // for one array
  Count bucket_keys[MOST_LEVELS + 1] = {};             // 0 past the last level
  Slots slots[MOST_LEVELS] = {};
  u32 entering[MOST_LEVELS] = {};       // at most
  ChunkBlocks finish = {}, larger = {}; // the latter, if any, for buckets that the former cannot hold
  bool wide = false;                    // whether one level with more buckets than digits is all
  bool drifts = false;                  // whether the first level leaves those

  Setup(const Problem &problem, const Policy &policy)
      : Blocks(problem, policy), count(problem.count()), row_length(problem.row_length),
        segmented(problem.segmented()),
        longest_short(segmented ? segments::longest_short(problem, policy) : 0) {
    while (segmented && digits * KEYS_PER_START > std::max<Count>(row_length, longest_short)) digits /= 2;
    wide = !segmented && count > narrow_limit() && count <= wide_limit();
    if (wide)
      choose_wide_level(problem);
    else if (!segmented && count <= narrow_limit())
      choose_narrow_level();
    else
      choose_levels(row_length ? row_length : count);
    first_samples_per_bucket = std::min(first_samples_per_bucket, GridRank::MOST_KEYS / first_buckets);
    choose_drifts(problem);
    count_slots(problem.segments.count);
  }

  Count longest_entering(u32 level) const { return bucket_keys[level] * digits; }
  Count shortest_entering(u32 level) const {
    return std::max<Count>(longest_entering(level + 1), longest_short) + 1;
  }
  u32 groups(u32 level) const { return (level ? slots[level - 1].buckets : 0) + entering[level]; }

private:
  // Latency decides here, so the keys are spread over all the multiprocessors once.
  void choose_narrow_level() {
    const u32 spread = std::min<Count>(count / policy.smallest_bucket + 1, policy.card.multiprocessors);
    first_buckets = count > Count{spread} * bucket_keys_for(large) ? digits : std::min(spread, digits);
    const double mean = static_cast<double>(count) / first_buckets;
    tile = policy.tile_keys(count, tile_threads, tile_items, std::min(policy.fine_tiles(), large.threads));
    finish.items =
        mean * policy.one_level_room <= large.threads * SMALL_CHUNK_ITEMS ? SMALL_CHUNK_ITEMS : large.items;
    // A thread brings the piece of one tile.
    const u32 threads = std::max<u32>(static_cast<u32>(mean * policy.ample_room / finish.items) + 1,
                                      ceil_div(count, Count{tile}));
    finish.threads = std::min(round_up(threads, WARP), large.threads);
    first_samples_per_bucket = samples_for(room_in(finish), policy.fewest_samples_per_bucket);
  }

  double room_in(ChunkBlocks blocks) const {
    return static_cast<double>(blocks.capacity()) * first_buckets / static_cast<double>(count);
  }

  void choose_larger_blocks() {
    if (finish.threads < large.threads) larger = {std::min(2 * finish.threads, large.threads), finish.items};
  }

  // The tiles fill whole waves, as there are only one or two of those.
  void choose_wide_level(const Problem &problem) {
    finish = wide_finish();
    choose_larger_blocks();
    first_buckets = ceil_div(count, Count{bucket_keys_for(finish)});
    first_samples_per_bucket =
        samples_for(room_in(larger.threads ? larger : finish), policy.wide_samples_per_bucket);
    const u32 wave = policy.resident_blocks(wide_threads, wide_shared_bytes(problem, wide_threads));
    const Count tiles = round_up<Count>(ceil_div(count, Count{wide_threads} * wide_items), wave);
    tile = wide_threads * ceil_div(count, std::min<Count>(tiles, finish.threads) * wide_threads);
  }

  // Small blocks overlap each other's loads best in the finish, but a larger one is quicker than another
  // level.
  void choose_levels(Count longest) {
    const double most_fan_out = digits / policy.group_room;
    double buckets = 0;
    const auto reaches = [&](ChunkBlocks blocks) {
      finish = blocks;
      buckets = static_cast<double>(longest) / bucket_keys_for(blocks);
      return buckets <= digits * std::pow(most_fan_out, levels - 1);
    };
    for (levels = segmented ? 1 : 2; !reaches(small) && !reaches(usual);) levels++;
    choose_larger_blocks();
    tile = policy.tile_keys(count, tile_threads, tile_items, std::min(policy.fine_tiles(), finish.threads));

    // About as many buckets in every level.
    const auto even = static_cast<Count>(std::ceil(std::pow(buckets, 1.0 / levels)));
    first_buckets = std::min<Count>(Count{1} << ceil_log2(even), digits);
    const double fan_out = levels == 1 ? 1 : std::ceil(std::pow(buckets / first_buckets, 1.0 / (levels - 1)));
    bucket_keys[levels - 1] = bucket_keys_for(finish);
    for (u32 level = levels - 1; level--;)
      bucket_keys[level] = bucket_keys[level + 1] * static_cast<Count>(fan_out);
    first_samples_per_bucket =
        fan_out * policy.ample_room <= digits ? policy.samples_per_group : policy.most_samples_per_bucket;
  }

  void choose_drifts(const Problem &problem) {
    drifts = levels > 1 && !segmented && problem.argsort && problem.value_bytes() == sizeof(u32);
    const bool longer = drifts && count >= policy.long_drift_from && problem.key_bytes() <= sizeof(u32) &&
                        long_drift_shared_bytes(tile_threads) + STATIC_SHARED <= policy.card.shared_per_block;
    first_tile = longer ? tile_threads * LongDriftKind::SPLIT_ITEMS : tile;
  }

  void count_slots(Count listed_segments) {
    for (u32 level = 0; level < levels; level++) {
      if (row_length)
        entering[level] = level ? 0 : count / row_length;
      else if (segmented)
        entering[level] = std::min(listed_segments, count / shortest_entering(level));
      if (level || segmented)
        slots[level] = {family_slots(count, groups(level), tile),
                        family_slots(count, groups(level), bucket_keys[level])};
      else
        slots[level] = {static_cast<u32>(ceil_div(count, Count{first_tile})), first_buckets};
    }
  }
};

// What the scratch has room for. It grows with the count, so that the scratch for one serves every smaller
// count. Levels take turns with two sets of tables, since each reads only those of the one before.
struct Room {
  Slots last, other = {}; // for the last level and every second before it, and for the rest
  size_t entering = 0;
  bool lists;

  explicit Room(const Setup &setup) : lists(setup.segmented || setup.levels > 1) {
    const Count count = setup.count;
    const u32 tiles = setup.policy.most_tiles(count, setup.tile_threads, setup.tile_items);
    last = setup.wide ? Slots{setup.finish.threads, setup.first_buckets} : Slots{tiles, setup.digits};
    if (!lists) return;
    const u32 buckets =
        count / std::min(setup.bucket_keys_for(setup.small), setup.bucket_keys_for(setup.usual)) + 1;
    // Beyond two levels, a typical group has more than a 16th of the digits as buckets.
    const u32 inherited = !setup.row_length  ? 2 * setup.digits + buckets / (setup.digits / 16)
                          : setup.levels > 1 ? setup.slots[setup.levels - 2].buckets
                                             : 0;
    const u32 entering_last =
        !setup.segmented ? 0 : count / std::max<Count>(setup.row_length, setup.longest_short);
    last = {tiles + inherited + entering_last, buckets + inherited + entering_last};
    if (inherited) other = {tiles + inherited, inherited};
    if (setup.segmented && !setup.row_length)
      entering = size_t{entering_last} + 2 * buckets / setup.digits + 1;
  }
};

} // namespace radixlab::hybrid::splitters
