// Fits the splitter route to a job and a card. Its buckets are even whatever the keys hold, so the host can
// choose all of it.
#pragma once

#include "cuda/device/rank.cuh"
#include "cuda/hybrid/routes.cuh"
#include "cuda/hybrid/splitters/steps.cuh"
#include <cmath>

namespace radixlab::hybrid::splitters {

// The blocks that the card and the job's block size allow.
struct Blocks {
  u32 tile_threads, tile_items, digits;
  u32 plan_threads;                // at most
  ChunkBlocks small, usual, large; // of the finish

  double bucket_room;

  explicit Blocks(const Call &call)
      : bucket_room(call.job.count <= MIDDLE_ROOM_TO ? MIDDLE_ROOM : BUCKET_ROOM) {
    const u32 block = call.job.block,
              items = call.with_key_kind([](auto kind) { return decltype(kind)::CHUNK_ITEMS; });
    tile_threads = call.fit_threads(block, [&](u32 threads) { return split_shared_bytes(call, threads); });
    tile_items = call.with_kind([](auto kind) { return decltype(kind)::SPLIT_ITEMS; });
    digits = digits_for(tile_threads);
    plan_threads = call.fit_threads(2 * block, plan_shared_bytes);
    large = {call.fit_threads(2 * block,
                              [&](u32 threads) {
                                return finish_shared_bytes(call, {threads, items});
                              }),
             items};
    usual = {std::min(block, large.threads), items};
    small = {std::clamp(block / 2, WARP, large.threads), items};
  }

  // The mean size of a bucket for such blocks. Only where larger ones follow may a few buckets exceed them.
  u32 bucket_keys_for(ChunkBlocks finish) const {
    return static_cast<u32>(finish.capacity() /
                            (finish.threads < large.threads ? bucket_room : ONE_LEVEL_ROOM));
  }

  // The most keys that one level can cut into buckets that fit the finish.
  Count one_level_limit() const {
    return std::min(Count{bucket_keys_for(large)} * digits, Count{large.threads} * tile_threads * tile_items);
  }
};

// A bucket's size has a gamma distribution. This many samples make it rare to exceed `room` times the mean.
inline u32 samples_for_room(double room) {
  return static_cast<u32>(std::clamp(OVERFULL_RARITY / (room - 1 - std::log(room)),
                                     1.0 * FEWEST_SAMPLES_PER_BUCKET, 1.0 * MOST_SAMPLES_PER_BUCKET));
}

// Where the keys wait between two levels that write the spare buffers. All but the first are for an argsort
// that wants only indices.
enum class Interim {
  RESULT,
  SCRATCH, // a second buffer, for a small array
  PARTS,   // see parts.cuh
  BATCHES, // of rows, each of which leaves half of the spare keys free
  NOWHERE  // the next level fetches them from the input by their positions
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
  u32 entering[MOST_LEVELS] = {}; // at most
  ChunkBlocks finish = {};
  bool overflows = false; // whether larger blocks follow those
  Interim interim = Interim::RESULT;
  Parts parts = {1, count};
  bool drifts = false; // whether the first level leaves Output::DRIFTS

  Setup(const Call &call, bool segmented)
      : Blocks(call), count(call.job.count), row_length(segmented ? call.job.row_length : 0),
        segmented(segmented), longest_short(segmented ? segments::longest_short(call) : 0) {
    while (segmented && digits * KEYS_PER_START > std::max<Count>(row_length, longest_short)) digits /= 2;
    if (!segmented && count <= one_level_limit())
      choose_one_level(call);
    else
      choose_levels(call, row_length ? row_length : count);
    first_samples_per_bucket = std::min(first_samples_per_bucket, GridRank::MOST_KEYS / first_buckets);
    if (levels > 1 && call.only_indices() && !call.job.keys) choose_interim(call);
    choose_drifts(call);
    count_slots(call.job.segment_count);
  }

  Count longest_entering(u32 level) const { return bucket_keys[level] * digits; }
  Count shortest_entering(u32 level) const {
    return std::max<Count>(longest_entering(level + 1), longest_short) + 1;
  }
  u32 groups(u32 level) const { return (level ? slots[level - 1].buckets : 0) + entering[level]; }

private:
  // Latency decides here, so the keys are spread over all the multiprocessors once.
  void choose_one_level(const Call &call) {
    const u32 spread = std::min<Count>(count / SMALLEST_BUCKET + 1, call.card.multiprocessors);
    first_buckets = count > Count{spread} * bucket_keys_for(large) ? digits : std::min(spread, digits);
    const double mean = static_cast<double>(count) / first_buckets;
    tile = call.tile_keys(tile_threads, tile_items, std::min(call.fine_tiles(), large.threads));
    finish.items =
        mean * ONE_LEVEL_ROOM <= large.threads * SMALL_CHUNK_ITEMS ? SMALL_CHUNK_ITEMS : large.items;
    // A thread brings the piece of one tile.
    const u32 threads =
        std::max<u32>(static_cast<u32>(mean * AMPLE_ROOM / finish.items) + 1, ceil_div(count, Count{tile}));
    finish.threads = std::min(round_up(threads, WARP), large.threads);
    first_samples_per_bucket = samples_for_room(finish.capacity() / mean);
  }

  // Small blocks overlap each other's loads best in the finish, but a larger one is quicker than another
  // level.
  void choose_levels(const Call &call, Count longest) {
    const double most_fan_out = digits / GROUP_ROOM;
    double buckets = 0;
    const auto reaches = [&](ChunkBlocks blocks) {
      finish = blocks;
      buckets = static_cast<double>(longest) / bucket_keys_for(blocks);
      return buckets <= digits * std::pow(most_fan_out, levels - 1);
    };
    for (levels = segmented ? 1 : 2; !reaches(small) && !reaches(usual);) levels++;
    overflows = finish.threads < large.threads;
    tile = call.tile_keys(tile_threads, tile_items, std::min(call.fine_tiles(), finish.threads));

    // About as many buckets in every level.
    const auto even = static_cast<Count>(std::ceil(std::pow(buckets, 1.0 / levels)));
    first_buckets = std::min<Count>(Count{1} << ceil_log2(even), digits);
    const double fan_out = levels == 1 ? 1 : std::ceil(std::pow(buckets / first_buckets, 1.0 / (levels - 1)));
    bucket_keys[levels - 1] = bucket_keys_for(finish);
    for (u32 level = levels - 1; level--;)
      bucket_keys[level] = bucket_keys[level + 1] * static_cast<Count>(fan_out);
    first_samples_per_bucket = fan_out * AMPLE_ROOM <= digits ? SAMPLES_PER_GROUP : MOST_SAMPLES_PER_BUCKET;
  }

  // Parts need one array: segments in a list may leave gaps in the result, which must stay untouched. The
  // finish also has only 32 bits to reach from one part to another.
  void choose_interim(const Call &call) {
    interim = count * call.key_bytes() <= MOST_INTERIM_BYTES ? Interim::SCRATCH
              : row_length                                   ? Interim::BATCHES
              : segmented || count > Count{1} << 32          ? Interim::NOWHERE
                                                             : Interim::PARTS;
    if (interim == Interim::PARTS) parts = Parts::to_fit_result(call);
  }

  void choose_drifts(const Call &call) {
    drifts =
        levels > 1 && !segmented && call.job.options & RADIXLAB_ARGSORT && call.value_bytes() == sizeof(u32);
    const bool longer = drifts && count >= LONG_DRIFT_FROM && call.key_bytes() <= sizeof(u32) &&
                        long_drift_shared_bytes(tile_threads) + STATIC_SHARED <= call.card.shared_per_block;
    first_tile = longer ? tile_threads * LongDriftKind::SPLIT_ITEMS : tile;
  }

  void count_slots(Count listed_segments) {
    for (u32 level = 0; level < levels; level++) {
      if (row_length)
        entering[level] = level ? 0 : count / row_length;
      else if (segmented)
        entering[level] = std::min(listed_segments, count / shortest_entering(level));
      if (level || segmented)
        slots[level] = {family_slots(parts.keys, groups(level), tile),
                        family_slots(count, groups(level), bucket_keys[level])};
      else
        slots[level] = {static_cast<u32>(ceil_div(parts.keys, Count{first_tile})), first_buckets};
    }
  }
};

// What the scratch has room for. It grows with the count, so that the scratch for one serves every smaller
// count. Levels take turns with two sets of tables, since each reads only those of the one before.
struct Room {
  Slots last, other = {}; // for the last level and every second before it, and for the rest
  size_t entering = 0, interim_bytes = 0;
  bool lists;

  Room(const Call &call, const Setup &setup) : lists(setup.segmented || setup.levels > 1) {
    const Count count = setup.count;
    const u32 tiles = std::max(count / (Count{setup.tile_threads} * setup.tile_items),
                               std::min<Count>(count / setup.tile_threads, call.fine_tiles())) +
                      1;
    last = {tiles, setup.digits};
    if (!lists) return;
    const u32 buckets =
        count / std::min(setup.bucket_keys_for(setup.small), setup.bucket_keys_for(setup.usual)) + 1;
    // Beyond two levels, a typical group has more than a 16th of the digits as buckets.
    const u32 inherited = !setup.row_length  ? 2 * setup.digits + buckets / (setup.digits / 16)
                          : setup.levels > 1 ? setup.slots[setup.levels - 2].buckets
                                             : 0;
    const u32 entering_last =
        !setup.segmented ? 0 : count / std::max<Count>(setup.row_length, setup.longest_short);
    // Each part has its own lists, and may end a tile early.
    const u32 parts = setup.parts.count, more_tiles = tiles + 2 * (parts - 1) + parts * inherited;
    last = {more_tiles + entering_last, parts * (buckets + inherited) + entering_last};
    if (inherited) other = {more_tiles, parts * inherited};
    // Only Interim::SCRATCH uses this. It tapers off above that limit, so that the whole scratch never falls.
    const size_t key_bytes = round_up<size_t>(count * call.key_bytes(), SCRATCH_ALIGNMENT);
    if (setup.interim != Interim::RESULT)
      interim_bytes =
          std::min(key_bytes, 2 * MOST_INTERIM_BYTES - std::min(key_bytes, 2 * MOST_INTERIM_BYTES));
    if (setup.segmented && !setup.row_length)
      entering = size_t{entering_last} + 2 * buckets / setup.digits + 1;
  }
};

} // namespace radixlab::hybrid::splitters
