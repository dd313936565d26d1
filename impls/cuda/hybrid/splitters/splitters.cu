// Adds the splitter route to a plan. level.cuh says how the route works.
#include "cuda/hybrid/splitters/setup.cuh"
#include <chrono>

namespace radixlab::hybrid::splitters {
namespace {

// Each sort samples other places, so no input is slow every time. Tests need to know them.
u32 fresh_salt() { return EMULATED ? 0 : std::chrono::steady_clock::now().time_since_epoch().count(); }

// With a single level of rows, nothing reads the progress before the split.
bool grouping_resets(const Setup &setup) { return setup.row_length && setup.levels == 1; }

class Levels {
public:
  Levels(Plan &plan, const Problem &problem, const Setup &setup, const Entrance &entrance)
      : plan(plan), problem(problem), setup(setup), entrance(entrance) {
    const Room room(setup);
    const auto entries = [&](Slots slots) {
      return StartTable::entries_for(setup.wide ? slots.buckets : setup.digits, slots.tiles);
    };
    splitters = plan.take<Sampled>("splitters", room.last.buckets);
    sizes = plan.take<u32>("size of each bucket", room.last.buckets);
    sets[0] = {problem.spare, plan.take<u16>("start of each bucket in each tile", entries(room.last)),
               nullptr};
    if (!room.lists) return;
    sets[0].buckets = plan.take<Bucket>("buckets", room.last.buckets);
    tiles = plan.take<Tile>("tiles", room.last.tiles);
    sets[1].starts = plan.take<u16>("starts, for the level before", entries(room.other));
    sets[1].buckets = plan.take<Bucket>("buckets, for the level before", room.other.buckets);
    if (setup.levels > 1)
      sets[1].output = take_interim(plan, problem,
                                    setup.drifts && setup.levels == 2 ? sizeof(i16) : problem.value_bytes());
  }

  void add() const {
    Stage previous = {};
    for (u32 number = 0; number < setup.levels; number++) {
      const Stage stage = stage_for(number);
      if (number || setup.segmented) {
        add_groups(previous, stage.level);
        add_split_groups(plan, problem, previous, stage, setup.tile_threads);
      } else {
        add_sample(plan, problem, stage.level, setup.first_samples_per_bucket, salt,
                   {setup.bucket_keys[1], setup.tile});
        (setup.wide ? add_split_wide : add_split_array)(plan, problem, stage,
                                                        setup.wide ? setup.wide_threads : setup.tile_threads);
      }
      if (!number && problem.layout != Layout::LISTED) plan.mark_main();
      previous = stage;
    }
    add_finishes(previous.level);
  }

private:
  Plan &plan;
  const Problem &problem;
  const Setup &setup;
  const Entrance &entrance;
  const u32 salt = fresh_salt();
  // Levels take turns with these. The first may write where it reads, as no key leaves its tile.
  struct {
    Buffer output;
    u16 *starts;
    Bucket *buckets;
  } sets[2] = {};
  Sampled *splitters = nullptr;
  Tile *tiles = nullptr;
  u32 *sizes = nullptr;

  bool count_known() const { return !problem.live.at && problem.layout != Layout::LISTED; }

  Stage stage_for(u32 number) const {
    const auto &set = sets[(setup.levels - 1 - number) % 2];
    Level level = {};
    level.progress = entrance.progress, level.number = number, level.count = problem.live;
    level.tile = number ? setup.tile : setup.first_tile, level.slots = setup.slots[number];
    level.all_used =
        number ? number == 1 && !setup.segmented && count_known() : problem.layout != Layout::LISTED;
    level.drifts = !number && setup.drifts;
    const bool in_result = set.output.values == problem.result.values;
    level.value_stretch = in_result && problem.value_bytes() < problem.result.value_bytes ? 2 : 1;
    level.starts = {set.starts, level.slots.tiles}, level.splitters = splitters, level.tiles = tiles;
    level.buckets = number || setup.segmented ? set.buckets : nullptr;
    level.sizes = number + 1 == setup.levels && setup.larger.threads ? sizes : nullptr;
    return {level, set.output};
  }

  // A block an entry, unless there may be far fewer entries than the list has room for.
  u32 blocks_for(u32 entries, u32 threads, size_t shared) const {
    return count_known()
               ? entries
               : std::min(entries, plan.policy.list_waves * plan.policy.resident_blocks(threads, shared));
  }

  void add_groups(const Stage &previous, const Level &level) const {
    const u32 number = level.number, groups = std::max(setup.groups(number), 1U);
    Grouping grouping = {};
    grouping.bucket_keys = setup.bucket_keys[number],
    grouping.next_bucket_keys = setup.bucket_keys[number + 1];
    grouping.most_buckets = setup.digits,
    grouping.most_samples_per_bucket = plan.policy.most_samples_per_bucket;
    grouping.salt = salt + number, grouping.list = entrance.list[number];
    grouping.rows = setup.row_length ? setup.entering[number] : 0, grouping.row_length = setup.row_length;
    grouping.resets = grouping_resets(setup);
    // Enough threads for the sample of a group that is larger than most, and one for each bucket.
    const auto wanted = static_cast<u32>(plan.policy.sample_room * grouping.most_samples_per_bucket *
                                         level.slots.buckets / groups / SAMPLE_ITEMS);
    const u32 threads = std::min(
        problem.layout == Layout::LISTED ? MOST_THREADS : round_up(std::max(wanted, setup.digits), WARP),
        setup.grouping_threads);
    const size_t shared = grouping_shared_bytes(threads);
    add_grouping(plan, problem, previous, level, grouping,
                 {blocks_for(groups, threads, shared), threads, shared});
  }

  void add_finishes(const Level &level) const {
    const Policy &policy = plan.policy;
    const u32 ahead = !setup.segmented && setup.count >= policy.ahead_from ? policy.keys_ahead : 0;
    const auto shared = [&](ChunkBlocks blocks) { return finish_shared_bytes(problem, blocks); };
    const ChunkBlocks usual = setup.finish, larger = setup.larger;
    if (larger.threads) {
      const u32 wave = policy.resident_blocks(larger.threads, shared(larger));
      const u32 expected = count_known() ? level.slots.buckets / policy.buckets_per_large : 0;
      add_finish(plan, problem, level, {usual.capacity(), 0},
                 std::clamp(expected, wave, policy.list_waves * wave), larger);
    }
    add_finish(plan, problem, level, {0, ahead},
               blocks_for(level.slots.buckets, usual.threads, shared(usual)), usual);
  }
};

Entrance open_for(Plan &plan, const Problem &problem, const Setup &setup) {
  Entrance entrance = {plan.take<Progress>("progress", 1), setup.levels, {}, {}};
  if (problem.layout == Layout::LISTED) {
    auto *list = plan.take<Extent>("segments that enter each level", Room(setup).entering);
    for (u32 level = 0; level < setup.levels; list += setup.entering[level++])
      entrance.longest[level] = setup.longest_entering(level), entrance.list[level] = list;
  }
  if (setup.segmented && !grouping_resets(setup)) add_reset(plan, problem, entrance.progress);
  return entrance;
}

} // namespace

Count one_level_limit(const Problem &problem, const Policy &policy) {
  return Blocks(problem, policy).one_level_limit();
}

std::array<size_t, 4> edges(const Problem &problem, const Policy &policy) {
  const Blocks blocks(problem, policy);
  return {size_t{blocks.tile_threads} * blocks.tile_items, ranks::most_keys(), blocks.narrow_limit(),
          blocks.one_level_limit()};
}

void add(Plan &plan, const Problem &problem) {
  const Setup setup(problem, plan.policy);
  Levels(plan, problem, setup, open_for(plan, problem, setup)).add();
}

Entrance open(Plan &plan, const Problem &problem) { return open_for(plan, problem, {problem, plan.policy}); }

void add_levels(Plan &plan, const Problem &problem, const Entrance &entrance) {
  Levels(plan, problem, {problem, plan.policy}, entrance).add();
}

} // namespace radixlab::hybrid::splitters
