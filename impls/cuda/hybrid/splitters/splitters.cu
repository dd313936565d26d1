// Lays out the splitter route's scratch, and queues its kernels. level.cuh says how the route works.
#include "cuda/hybrid/routes.cuh"
#include "cuda/hybrid/splitters/entrance.cuh"
#include "cuda/hybrid/splitters/setup.cuh"
#include <chrono>

namespace radixlab::hybrid::splitters {
namespace {

struct Tables {
  Progress *progress = nullptr;
  Splitter<u64> *splitters = nullptr;
  u16 *starts[2] = {};
  Bucket *buckets[2] = {};
  Tile *tiles = nullptr;
  u32 *overflow = nullptr;
  Extent *entering = nullptr;
  u8 *interim_keys = nullptr;

  Tables(Carver &carver, const Call &call, const Setup &setup) {
    const Room room(call, setup);
    carver.take(progress, 1);
    carver.take(splitters, room.last.buckets);
    carver.take(starts[0], StartTable::entries_for(setup.digits, room.last.tiles));
    if (!room.lists) return;
    carver.take(starts[1], StartTable::entries_for(setup.digits, room.other.tiles));
    carver.take(buckets[0], room.last.buckets);
    carver.take(buckets[1], room.other.buckets);
    carver.take(tiles, room.last.tiles);
    carver.take(overflow, room.last.buckets);
    carver.take(entering, room.entering);
    carver.take(interim_keys, room.interim_bytes);
  }
};

// Each sort samples other places, so no input is slow every time. Tests need to know them.
u32 fresh_salt() { return EMULATED ? 0 : std::chrono::steady_clock::now().time_since_epoch().count(); }

class Launches {
public:
  Launches(Call &call, bool segmented, Gate gate, Count keys_before = 0)
      : call(call), setup(call, segmented), carver(call.scratch), tables(carver, call, setup), gate(gate),
        keys_before(keys_before) {}

  Entrance entrance() const {
    Entrance entrance = {tables.progress, setup.levels, {}, {}};
    Extent *list = setup.segmented && !setup.row_length ? tables.entering : nullptr;
    for (u32 level = 0; list && level < setup.levels; list += setup.entering[level++])
      entrance.longest[level] = setup.longest_entering(level), entrance.list[level] = list;
    return entrance;
  }

  void reset() {
    if (!plan_resets()) enqueue_reset(call, tables.progress);
  }

  void enqueue() {
    if (setup.interim == Interim::SCRATCH) call.job.keys = tables.interim_keys;
    Level previous = {};
    for (u32 number = 0; number < setup.levels; number++) {
      const Level level = level_for(number);
      if (level.buckets)
        add_plan(previous, level);
      else
        enqueue_sample(call, level, setup.first_samples_per_bucket, salt, {setup.bucket_keys[1], setup.tile},
                       gate);
      add_splits(previous, level);
      previous = level;
    }
    add_finish(previous);
  }

private:
  Call &call;
  const Setup setup;
  Carver carver;
  const Tables tables;
  const Gate gate;
  const Count keys_before;
  const u32 salt = fresh_salt();

  bool plan_resets() const { return setup.row_length && setup.levels == 1; }
  bool count_known() const { return !call.job.count_at && !job_has_offsets(&call.job); }

  // The last level writes the spare buffers. The first may write where it reads, as no key leaves its tile.
  Level level_for(u32 number) const {
    const u32 set = (setup.levels - 1 - number) % 2;
    const bool listed = number || setup.segmented;
    const bool in_parts = set && setup.interim == Interim::PARTS;
    const bool stretched = set && !in_parts && call.value_bytes() < radixlab_value_bytes(call.job.value_type);
    return {tables.progress,
            number,
            call.live,
            number ? setup.tile : setup.first_tile,
            setup.slots[number],
            number ? number == 1 && !setup.segmented && count_known() : !job_has_offsets(&call.job),
            setup.parts,
            0,
            false,
            set ? Buffer::INTERIM : Buffer::SPARE,
            in_parts,
            !number && setup.drifts                    ? Output::DRIFTS
            : set && setup.interim == Interim::NOWHERE ? Output::POSITIONS
                                                       : Output::PAIRS,
            stretched ? 2U : 1U,
            {tables.starts[set], setup.parts.count * setup.slots[number].tiles},
            tables.splitters,
            listed ? tables.buckets[set] : nullptr,
            tables.tiles};
  }

  // A block an entry, unless there may be far fewer entries than the list has room for.
  u32 blocks_for(u32 entries, u32 threads, size_t shared) const {
    return count_known() ? entries : std::min(entries, LIST_WAVES * call.resident_blocks(threads, shared));
  }

  void add_plan(const Level &previous, const Level &level) {
    const u32 number = level.number, groups = std::max(setup.groups(number), 1U);
    const Planning planning = {setup.bucket_keys[number],
                               setup.bucket_keys[number + 1],
                               setup.digits,
                               salt + number,
                               entrance().list[number],
                               setup.row_length ? setup.entering[number] : 0,
                               setup.row_length,
                               keys_before,
                               plan_resets()};
    // Enough threads for the sample of a group that is larger than most, and one for each bucket.
    const auto wanted =
        static_cast<u32>(PLAN_ROOM * MOST_SAMPLES_PER_BUCKET * level.slots.buckets / groups / SAMPLE_ITEMS);
    const u32 threads = planning.list
                            ? setup.plan_threads
                            : std::min(round_up(std::max(wanted, setup.digits), WARP), setup.plan_threads);
    enqueue_plan(call, previous, level, planning, blocks_for(groups, threads, plan_shared_bytes(threads)),
                 threads, gate);
  }

  // A part moves only when the one whose place it takes has left.
  void add_splits(const Level &previous, const Level &level) {
    for (u32 i = 0; i < setup.parts.count; i++) {
      const Level part = level.of_part(level.in_parts ? setup.parts.count - 1 - i : i, i > 0);
      if (level.buckets)
        enqueue_split_groups(call, previous, part, setup.tile_threads, gate);
      else
        enqueue_split_array(call, part, setup.tile_threads, gate);
    }
  }

  void add_finish(const Level &level) {
    const u32 ahead = !setup.segmented && setup.count >= AHEAD_FROM ? KEYS_AHEAD : 0;
    const ChunkBlocks first = setup.finish,
                      second = {std::min(2 * first.threads, setup.large.threads), first.items};
    enqueue_finish(call, level, {setup.overflows ? tables.overflow : nullptr, false, ahead},
                   blocks_for(level.slots.buckets, first.threads, finish_shared_bytes(call, first)), first,
                   gate);
    if (setup.overflows)
      enqueue_finish(call, level, {tables.overflow, true, 0},
                     call.resident_blocks(second.threads, finish_shared_bytes(call, second)), second, gate);
  }
};

} // namespace

size_t one_level_limit(const Call &call) { return Blocks(call).one_level_limit(); }

size_t scratch_bytes(const Call &call, bool segmented) {
  const auto bytes_for = [&](const Call &sized) {
    Carver carver = {};
    const Tables tables(carver, sized, Setup(sized, segmented));
    return carver.at;
  };
  // Up to that count the buckets are finer, and so need more.
  Call middle = call;
  middle.job.count =
      MIDDLE_ROOM_TO - (segmented && call.job.row_length ? MIDDLE_ROOM_TO % call.job.row_length : 0);
  return std::max(bytes_for(call),
                  middle.job.count && call.job.count > MIDDLE_ROOM_TO ? bytes_for(middle) : 0);
}

void enqueue(Call &call, Gate gate) { Launches(call, false, gate).enqueue(); }

void enqueue_rows(Call &call) {
  const radixlab_job &job = call.job;
  const bool batches = Setup(call, true).interim == Interim::BATCHES;
  const size_t batch = batches ? job.count / job.row_length / 2 * job.row_length : job.count;
  for (size_t begin = 0; begin < job.count; begin += batch) {
    Call some = call;
    if (batches) {
      some.job.count = std::min(batch, job.count - begin);
      some.job.keys_in = static_cast<const u8 *>(job.keys_in) + begin * call.key_bytes();
      some.job.values = static_cast<u8 *>(job.values) + begin * radixlab_value_bytes(job.value_type);
      some.job.keys = static_cast<u8 *>(job.keys_alt) + batch * call.key_bytes();
    }
    Launches launches(some, true, {}, begin);
    launches.reset();
    launches.enqueue();
    call.queue = some.queue;
  }
}

Entrance begin_segments(Call &call) {
  Launches launches(call, true, {});
  launches.reset();
  return launches.entrance();
}

void enqueue_segments(Call &call) { Launches(call, true, {}).enqueue(); }

radixlab_status describe(const Call &call, radixlab_shape &shape) {
  const Blocks blocks(call);
  const size_t counts[] = {size_t{blocks.tile_threads} * blocks.tile_items, ranks::most_keys(),
                           size_t{blocks.large.capacity()}, blocks.one_level_limit()};
  std::copy_n(counts, 4, shape.tiles);
  return describe_split(call, blocks.tile_threads, shape);
}

} // namespace radixlab::hybrid::splitters
