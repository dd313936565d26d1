// Queues the kernels for segments: the same ones whatever the offsets hold, so a CUDA graph can replay them.
// docs/segments.md has the whole story.
#include "cuda/hybrid/routes.cuh"
#include "cuda/hybrid/segments/lists.cuh"
#include "cuda/hybrid/segments/packs.cuh"

namespace radixlab::hybrid::segments {
namespace {

ChunkBlocks largest_blocks(const Call &call) { return chunks::fit(call, 2 * call.job.block); }

bool may_have_long(const Call &call) {
  return (call.job.row_length ? call.job.row_length : call.job.count) > longest_short(call);
}

// Equal rows get blocks of just their size.
void enqueue_rows(Call &call) {
  const Count length = call.job.row_length;
  if (length <= LARGE_PACK) return packs::enqueue_rows(call);
  if (may_have_long(call)) return splitters::enqueue_rows(call);
  const u32 items = largest_blocks(call).items, threads = round_up(ceil_div<u32>(length, items), WARP);
  chunks::enqueue(call, Buffer::INPUT, {nullptr, nullptr, static_cast<u32>(length)}, {threads, items},
                  call.job.count / length, true);
}

// Each class takes the segments that the one before cannot hold. Its list lies in the spare buffer, and is
// used up before the splitters need that.
Classes classes_for(const Call &call, Verdict *verdict) {
  Classes classes = {};
  Carver carver = {
      round_up<std::uintptr_t>(reinterpret_cast<std::uintptr_t>(call.job.keys_alt), sizeof(Chunk))};
  u32 shortest = SMALL_PACK + 1;
  const auto add = [&](u32 longest, ChunkBlocks blocks) {
    if (shortest > call.job.count) return;
    LengthClass &lengths = classes.of[classes.count];
    lengths = {shortest, longest, blocks, {nullptr, &verdict->listed[classes.count++]}};
    carver.take(lengths.list.entries, call.job.count / shortest);
    shortest = longest + 1;
  };
  for (const u32 pack : {MIDDLE_PACK, LARGE_PACK}) add(pack, {});
  const ChunkBlocks largest = largest_blocks(call);
  for (const u32 share : BLOCK_CLASSES) {
    const ChunkBlocks blocks = {round_up(largest.threads * share / 32, WARP), largest.items};
    if (blocks.capacity() >= shortest) add(blocks.capacity(), blocks);
  }
  classes.shortest_long = longest_short(call) + 1;
  return classes;
}

void enqueue_offsets(Call &call) {
  const Segments segments = Segments::of(call.job);
  Verdict *verdict = nullptr;
  call.scratch.take(verdict, 1);
  const Classes classes = classes_for(call, verdict);
  const bool splits = may_have_long(call);
  const splitters::Entrance entrance = splits ? splitters::begin_segments(call) : splitters::Entrance{};
  const Count blocks = std::clamp<Count>(ceil_div(segments.count, Count{WIDE_THREADS}), 1,
                                         std::min(2 * call.card.multiprocessors, WIDE_THREADS));
  call.queue.add(check_offsets, blocks, WIDE_THREADS, 0, segments, verdict);
  call.queue.add(list_segments, blocks, WIDE_THREADS, 0, segments, classes, entrance, verdict);
  packs::enqueue_walk(call, &verdict->refused);
  for (u32 c = 0; c < classes.count; c++) {
    const LengthClass &lengths = classes.of[c];
    if (lengths.longest <= LARGE_PACK)
      packs::enqueue_list(call, lengths.list, lengths.longest);
    else
      chunks::enqueue(call, Buffer::INPUT, lengths.list, lengths.blocks,
                      std::min(segments.count, segments.keys / lengths.shortest), false);
  }
  if (splits) splitters::enqueue_segments(call);
}

} // namespace

u32 longest_short(const Call &call) { return std::max(largest_blocks(call).capacity(), LARGE_PACK); }

size_t scratch_bytes(const Call &call) {
  Carver carver = {};
  Verdict *verdict = nullptr;
  if (!call.job.row_length) carver.take(verdict, 1);
  return carver.at + (may_have_long(call) ? splitters::scratch_bytes(call, true) : 0);
}

void enqueue(Call &call) {
  if (call.job.row_length)
    enqueue_rows(call);
  else if (call.job.segment_count)
    enqueue_offsets(call);
}

// The tiles are the lengths at which a segment changes hands.
radixlab_status describe(const Call &call, radixlab_shape &shape) {
  const ChunkBlocks usual = chunks::fit(call, call.job.block);
  const size_t lengths[] = {SMALL_PACK, LARGE_PACK, usual.capacity(), longest_short(call)};
  std::copy_n(lengths, 4, shape.tiles);
  return chunks::describe(call, usual, shape);
}

} // namespace radixlab::hybrid::segments
