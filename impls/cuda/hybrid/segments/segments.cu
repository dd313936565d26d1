// Adds the kernels for segments to a plan: the same ones whatever the offsets hold, so that a CUDA graph can
// replay them. docs/segments.md has the whole story.
#include "cuda/hybrid/segments/lists.cuh"
#include "cuda/hybrid/segments/packs.cuh"

namespace radixlab::hybrid::segments {
namespace {

ChunkBlocks largest_blocks(const Problem &problem, const Policy &policy) {
  return chunks::fit(problem, policy, 2 * policy.threads);
}

// Each class takes the segments that the one before cannot hold.
Classes take_classes(Plan &plan, const Problem &problem, Verdict *verdict) {
  Classes classes = {};
  u32 shortest = SMALL_PACK + 1;
  const auto add = [&](u32 longest, ChunkBlocks blocks) {
    if (shortest > problem.count()) return;
    const Count most = std::min(problem.segments.count, problem.count() / shortest);
    const ChunkList list = {plan.take<Chunk>("segments of one class of length", most),
                            &verdict->listed[classes.count]};
    classes.of[classes.count++] = {shortest, longest, blocks, list, most};
    shortest = longest + 1;
  };
  for (const u32 pack : {MIDDLE_PACK, LARGE_PACK}) add(pack, {});
  const ChunkBlocks largest = largest_blocks(problem, plan.policy);
  for (const u32 share : plan.policy.block_classes) {
    const ChunkBlocks blocks = {round_up(largest.threads * share / 32, WARP), largest.items};
    if (blocks.capacity() >= shortest) add(blocks.capacity(), blocks);
  }
  classes.shortest_long = longest_short(problem, plan.policy) + 1;
  return classes;
}

// Sorts all that a block can hold, and lists the rest for the splitters.
void add_short(Plan &plan, const Problem &problem, const splitters::Entrance &entrance) {
  const u32 threads = plan.policy.wide_threads;
  auto *const verdict = plan.take<Verdict>("totals of the segments", 1);
  const Classes classes = take_classes(plan, problem, verdict);
  const Count blocks = std::min<Count>(ceil_div(problem.segments.count, Count{threads}),
                                       std::min(2 * plan.policy.card.multiprocessors, threads));
  plan.add("add_up_segments: checks that they lie within the keys", add_up_segments, {blocks, threads},
           problem.segments, problem.count(), verdict);
  plan.add("list_segments: lists the longer ones by their length", list_segments, {blocks, threads},
           problem.segments, problem.live, classes, entrance, verdict);
  packs::add_walk(plan, problem, &verdict->refused);
  for (u32 c = 0; c < classes.count; c++) {
    const LengthClass &lengths = classes.of[c];
    if (lengths.longest <= LARGE_PACK)
      packs::add_list(plan, problem, lengths.list, lengths.most, lengths.longest);
    else
      chunks::add(plan, problem, problem.input, lengths.list, lengths.blocks, lengths.most, false);
  }
}

} // namespace

u32 longest_short(const Problem &problem, const Policy &policy) {
  return std::max(largest_blocks(problem, policy).capacity(), LARGE_PACK);
}

// The lengths at which a segment changes hands.
std::array<size_t, 4> edges(const Problem &problem, const Policy &policy) {
  return {SMALL_PACK, LARGE_PACK, chunks::fit(problem, policy, policy.threads).capacity(),
          longest_short(problem, policy)};
}

void add_rows(Plan &plan, const Problem &problem) {
  const Count length = problem.row_length;
  if (length > longest_short(problem, plan.policy)) {
    plan.begin("splitters: no block can hold a row");
    return splitters::add(plan, with_spare(plan, problem));
  }
  if (length <= LARGE_PACK) {
    plan.begin("packs: a warp can hold a row");
    packs::add_rows(plan, problem);
  } else {
    plan.begin("chunks: a block can hold a row, and gets just its size");
    const u32 items = largest_blocks(problem, plan.policy).items;
    chunks::add(plan, problem, problem.input, {nullptr, nullptr, static_cast<u32>(length)},
                {round_up(ceil_div<u32>(length, items), WARP), items}, problem.count() / length, true);
  }
  plan.mark_main();
}

void add_listed(Plan &plan, const Problem &problem) {
  plan.begin("segments: only the GPU knows their lengths, so every length gets its kernels");
  if (problem.count() <= longest_short(problem, plan.policy)) return add_short(plan, problem, {});
  const splitters::Entrance entrance = splitters::open(plan, problem);
  plan.scoped([&] { add_short(plan, problem, entrance); });
  plan.begin("splitters: for the segments that no block can hold");
  splitters::add_levels(plan, with_spare(plan, problem), entrance);
}

} // namespace radixlab::hybrid::segments
