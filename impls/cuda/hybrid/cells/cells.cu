// Turns the cells' counts into output positions, tiles and chunks, and queues the route's kernels.
#include "cuda/hybrid/cells/partition.cuh"

namespace radixlab::hybrid::cells {
namespace {

struct Tables {
  u32 *group_cursors = nullptr, *cell_cursors = nullptr, *tile_count = nullptr;
  Tile *tiles = nullptr;
  Chunk *ordinary = nullptr, *large = nullptr;

  // For any layout of the job's count, or of a smaller one.
  Tables(Carver &carver, const Call &call) {
    constexpr size_t MOST_CELLS = size_t{MOST_DIGITS} * MOST_DIGITS,
                     SMALLEST_FULL_TILE = WARP * KindOf<u64>::TILE_ITEMS;
    carver.take(group_cursors, MOST_DIGITS);
    carver.take(cell_cursors, MOST_CELLS);
    carver.take(tile_count, 1);
    carver.take(tiles, std::min(call.job.count, MOST_COUNTED_KEYS) / SMALLEST_FULL_TILE + call.fine_tiles() +
                           MOST_DIGITS + 1);
    carver.take(ordinary, MOST_CELLS);
    carver.take(large, MOST_CELLS);
  }
};

// Greedy merging: a run starts where the one before ended and takes cells while they fit the limit.
// Returns the weight of the run that starts at this thread's cell, or 0 if none does.
__device__ inline u32 merge_neighbours(u32 weight, u32 cells, u32 limit) {
  __shared__ BlockScanStorage<u32> storage;
  __shared__ u32 before[MOST_DIGITS + 1], jump[MOST_DIGITS + 1], starts_run[MOST_DIGITS + 1];
  const u32 me = threadIdx.x, below = block_exclusive_sum(weight, storage);
  if (me < cells) before[me + 1] = below + weight;
  __syncthreads();
  u32 end = min(me + 1, cells);
  for (u32 step = MOST_DIGITS / 2; step; step /= 2)
    if (end + step <= cells && before[end + step] - below <= limit) end += step;
  const u32 run = me < cells ? before[end] - below : 0;

  // Following the ends from cell 0 would be serial; doubling the jumps takes log steps.
  bool starts = me == 0;
  if (me < cells) starts_run[me] = starts;
  for (u32 reach = 1; reach < cells; reach *= 2) {
    if (me < cells) jump[me] = end;
    __syncthreads();
    if (end < cells) {
      if (starts) starts_run[end] = 1;
      end = jump[end];
    }
    __syncthreads();
    starts = me < cells && starts_run[me];
  }
  return starts ? run : 0;
}

// A thread a cell. Small neighbours merge into one chunk, and a cell that no block holds ends the route.
__device__ inline void list_chunks(const Layout &layout, const Counted &counted, const Tables &tables,
                                   u32 begin, u32 count) {
  __shared__ BlockScanStorage<u32> storage;
  __shared__ u32 first_chunk;
  const u32 capacity = layout.ordinary.capacity();
  const bool large = count > capacity;
  const u32 run = merge_neighbours(min(count, capacity + 1), 1U << layout.cell_bits, capacity);
  u32 total = 0;
  const u32 before = block_exclusive_sum<u32>(run && !large, storage, total);
  if (threadIdx.x == 0) first_chunk = atomicAdd(&counted.chunks[0], total);
  if (count > layout.large.capacity())
    atomicMax(counted.route, u32{SPLITTERS});
  else if (large)
    tables.large[atomicAdd(&counted.chunks[1], 1)] = Chunk::of(begin, count);
  __syncthreads();
  if (run && !large) tables.ordinary[first_chunk + before] = Chunk::of(begin, run);
}

// A block a group of cells.
__global__ void __launch_bounds__(MOST_DIGITS)
    plan(const __grid_constant__ Layout layout, const __grid_constant__ Counted counted,
         const __grid_constant__ Tables tables) {
  __shared__ BlockScanStorage<u32> storage[3];
  wait_for_previous_kernel();
  const u32 group = blockIdx.x, me = threadIdx.x, cells = 1U << layout.cell_bits, cell = group * cells + me;
  const u32 earlier = me < group ? counted.counts.of_group[me] : 0,
            mine = me < cells ? counted.counts.of_slot[cell] : 0;
  if (__syncthreads_or(load_relaxed(counted.route) != CELLS)) return; // another block may raise it meanwhile

  const auto tiles_for = [&](u32 keys) {
    return static_cast<u32>(ceil_div(Count{keys}, Count{layout.tile}));
  };
  const u32 begin = block_reduce(earlier, Sum{}, 0U, storage[0]),
            first_tile = block_reduce(tiles_for(earlier), Sum{}, 0U, storage[1]);
  u32 count = 0;
  const u32 own_begin = begin + block_exclusive_sum(mine, storage[2], count);
  if (me < cells) tables.cell_cursors[cell] = own_begin;
  if (me == 0) tables.group_cursors[group] = begin;
  if (me == 0 && group == layout.groups - 1) *tables.tile_count = first_tile + tiles_for(count);
  for (u32 i = me; i < tiles_for(count); i += blockDim.x)
    tables.tiles[first_tile + i] = {begin + i * layout.tile,
                                    static_cast<u16>(min(count - i * layout.tile, layout.tile)),
                                    static_cast<u16>(group)};
  list_chunks(layout, counted, tables, own_begin, mine);
}

} // namespace

size_t scratch_bytes(const Call &call) {
  Carver carver = {};
  const Tables tables(carver, call);
  return carver.at;
}

void enqueue(Call &call, const Layout &layout, const Counted &counted) {
  const Tables tables(call.scratch, call);
  const Gate gate = {counted.route, CELLS};
  const u32 digits = digits_for(layout.tile_threads), cells = 1U << layout.cell_bits;
  const Count count = call.job.count, tiles = ceil_div(count, Count{layout.tile});
  call.queue.add(plan, layout.groups, std::max(digits, WARP), 0, layout, counted, tables);
  call.with_key([&](auto key) {
    using K = decltype(key);
    const auto add = [&](Count blocks, Buffer from, Buffer to, const Pass &pass) {
      call.queue.add(partition<K>, blocks, layout.tile_threads,
                     Partition<K>::shared_bytes(layout.tile_threads, digits),
                     Transfer<K, false>(call.move<KeyKind<K, false>>(from, to)),
                     static_cast<const CellMap<K> *>(counted.map), pass, gate);
    };
    add(tiles, Buffer::INPUT, Buffer::SPARE,
        {layout.groups, layout.cell_bits, MOST_DIGITS - 1, tables.group_cursors, call.live, layout.tile,
         nullptr, nullptr});
    add(tiles + layout.groups - 1, Buffer::SPARE, Buffer::RESULT,
        {cells, 0, cells - 1, tables.cell_cursors, {}, 0, tables.tiles, tables.tile_count});
  });
  const u32 capacity = layout.ordinary.capacity();
  if (layout.large.capacity() > capacity)
    chunks::enqueue(call, Buffer::RESULT, {tables.large, &counted.chunks[1]}, layout.large,
                    call.card.multiprocessors, false, gate);
  // About a block a chunk. Should there be more chunks, blocks take several.
  chunks::enqueue(call, Buffer::RESULT, {tables.ordinary, &counted.chunks[0]}, layout.ordinary,
                  count / capacity * 9 / 8 + 1, true, gate);
}

} // namespace radixlab::hybrid::cells
