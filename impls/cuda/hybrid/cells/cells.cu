// Turns the cells' counts into output positions, tiles and chunks, and adds the route to a plan.
#include "cuda/hybrid/cells/partition.cuh"

namespace radixlab::hybrid::cells {
namespace {

struct Tables {
  u32 *group_cursors, *cell_cursors, *tile_count;
  Tile *tiles;
  Chunk *ordinary, *large;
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
    atomicMax(counted.route, u32{survey::SPLITTERS});
  else if (large)
    tables.large[atomicAdd(&counted.chunks[1], 1)] = Chunk::of(begin, count);
  __syncthreads();
  if (run && !large) tables.ordinary[first_chunk + before] = Chunk::of(begin, run);
}

// A block a group of cells.
__global__ void __launch_bounds__(MOST_DIGITS)
    plan_cells(Turn turn, const __grid_constant__ Layout layout, const __grid_constant__ Counted counted,
               const __grid_constant__ Tables tables) {
  __shared__ BlockScanStorage<u32> storage[3];
  turn.wait();
  const u32 group = blockIdx.x, me = threadIdx.x, cells = 1U << layout.cell_bits, cell = group * cells + me;
  const u32 earlier = me < group ? counted.counts.of_group[me] : 0,
            mine = me < cells ? counted.counts.of_slot[cell] : 0;
  if (__syncthreads_or(load_relaxed(counted.route) != survey::CELLS))
    return; // another block may raise it meanwhile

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

void add(Plan &plan, const Problem &problem, const Layout &layout, const Counted &counted) {
  const Policy &policy = plan.policy;
  const Count count = problem.count();
  const Count most_tiles =
      policy.most_tiles(std::min(count, MOST_COUNTED_KEYS), WARP, KindOf<u64>::TILE_ITEMS);
  const Tables tables = {plan.take<u32>("next place in each group of cells", MOST_DIGITS),
                         plan.take<u32>("next place in each cell", MOST_CELLS),
                         plan.take<u32>("number of tiles", 1),
                         plan.take<Tile>("tiles of the second partition", most_tiles + MOST_DIGITS),
                         plan.take<Chunk>("ordinary chunks", MOST_CELLS),
                         plan.take<Chunk>("large chunks", MOST_CELLS)};
  if (!layout.cells) return;
  const u32 threads = layout.tile_threads, digits = digits_for(threads), cells = 1U << layout.cell_bits;
  const Count tiles = ceil_div(count, Count{layout.tile});
  plan.add("plan_cells: turns the counts into places, tiles and chunks", plan_cells,
           {layout.groups, std::max(digits, WARP)}, layout, counted, tables);
  problem.with_key([&](auto key) {
    using K = decltype(key);
    const auto add_pass = [&](const char *name, Count blocks, Buffer from, Buffer to, const Pass &pass) {
      plan.add(name, partition<K>, {blocks, threads, Partition<K>::shared_bytes(threads)},
               Transfer<K, false>(problem.move<KeyKind<K, false>>(from, to)),
               static_cast<const CellMap<K> *>(counted.map), pass);
    };
    add_pass("partition: moves each key to its group of cells", tiles, problem.input, problem.spare,
             {layout.groups, layout.cell_bits, MOST_DIGITS - 1, tables.group_cursors, problem.live,
              layout.tile, nullptr, nullptr});
    add_pass("partition: moves each key to its cell", tiles + layout.groups - 1, problem.spare,
             problem.result,
             {cells, 0, cells - 1, tables.cell_cursors, problem.live, 0, tables.tiles, tables.tile_count});
  });
  const u32 capacity = layout.ordinary.capacity();
  if (layout.large.capacity() > capacity)
    chunks::add(plan, problem, problem.result, {tables.large, &counted.chunks[1]}, layout.large,
                policy.card.multiprocessors, false);
  // About a block a chunk. Should there be more chunks, blocks take several.
  chunks::add(plan, problem, problem.result, {tables.ordinary, &counted.chunks[0]}, layout.ordinary,
              count / capacity * 9 / 8 + 1, true);
}

} // namespace radixlab::hybrid::cells
