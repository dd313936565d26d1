// Runs a block's threads as fibers. A thread runs until it has to wait, and a warp until all its threads do,
// which is the widest skew that CUDA allows. Who goes next varies from block to block, so that a missing
// barrier or a reliance on the order of atomics gives a wrong result.
#include "emulator.h"
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

dim3 threadIdx(0, 0, 0), blockIdx(0, 0, 0), blockDim, gridDim;

namespace emulator {
namespace {

constexpr unsigned LANES = 32;

struct Thread {
  Site site; // where it waits
  Collective kind;
  unsigned mask, source;
  std::uint64_t value, result;
};

struct Warp { // a bit for each lane
  unsigned live, ready, in_collective, at_barrier, asleep;
};

struct Block {
  const std::function<void()> *body;
  Order order;
  Pause pause;
  unsigned first_fiber, current, live;
  unsigned ready_warps;
  unsigned arrived, votes, last_votes;
  bool passed_barrier;
  Site barrier;
  Warp warps[MOST_THREADS / LANES];
  Thread threads[MOST_THREADS];
};

Block blocks[MOST_RESIDENT];
Block *block; // the one that is running

unsigned lowest(unsigned set) { return __builtin_ctz(set); }
unsigned warp_count() { return (blockDim.x + LANES - 1) / LANES; }

unsigned pick(unsigned set) {
  if (block->order == Order::Forward) return lowest(set);
  if (block->order == Order::Backward) return LANES - 1 - __builtin_clz(set);
  const unsigned later = set & ~0U << random_below(LANES);
  return lowest(later ? later : set);
}

void wake(unsigned warp, unsigned lanes) {
  block->warps[warp].ready |= lanes;
  if (lanes) block->ready_warps |= 1U << warp;
}

unsigned fiber_of(unsigned thread) { return thread == HOST ? HOST : block->first_fiber + thread; }

// Hands the processor back to the grid, which may give another block a turn.
void pause(Pause reason) {
  block->pause = reason;
  switch_fiber(fiber_of(replace(&block->current, HOST)), HOST);
}

void wake_sleepers() {
  for (unsigned w = 0; w < warp_count(); w++) wake(w, replace(&block->warps[w].asleep, 0U));
  if (block->ready_warps) return;
  print_waiting_threads(block - blocks);
  fault("deadlock: every thread waits for one that will not come");
}

// Hands the processor to the next thread that can run.
void run_next() {
  if (!block->live) return pause(Pause::Finished);
  if (replace(&block->passed_barrier, false)) return pause(Pause::Barrier);
  if (!block->ready_warps) {
    wake_sleepers();
    return pause(Pause::Asleep);
  }
  const unsigned from = block->current;
  const bool stay = from != HOST && block->warps[from / LANES].ready;
  const unsigned w = stay ? from / LANES : pick(block->ready_warps);
  const unsigned lane = pick(block->warps[w].ready);
  block->warps[w].ready &= ~(1U << lane);
  if (!block->warps[w].ready) block->ready_warps &= ~(1U << w);
  threadIdx.x = block->current = w * LANES + lane;
  if (block->current != from) switch_fiber(fiber_of(from), fiber_of(block->current));
}

void release_barrier_if_full() {
  if (!block->arrived || block->arrived < block->live) return;
  block->arrived = 0;
  block->passed_barrier = true;
  block->last_votes = replace(&block->votes, 0U);
  for (unsigned w = 0; w < warp_count(); w++) wake(w, replace(&block->warps[w].at_barrier, 0U));
}

unsigned lanes_holding(const Thread *lanes, unsigned members, std::uint64_t value) {
  unsigned found = 0;
  for (unsigned rest = members; rest; rest &= rest - 1)
    found |= static_cast<unsigned>(lanes[lowest(rest)].value == value) << lowest(rest);
  return found;
}

// Completes the collective that a lane waits in, if all its members have come.
void release_collective_if_full(unsigned w, unsigned lane) {
  Warp &warp = block->warps[w];
  Thread *lanes = &block->threads[size_t{w} * LANES];
  const unsigned mask = lanes[lane].mask, members = mask & warp.live;
  const Collective kind = lanes[lane].kind;
  if (members & ~warp.in_collective) return;
  for (unsigned rest = members; rest; rest &= rest - 1)
    if (lanes[lowest(rest)].mask != mask || lanes[lowest(rest)].kind != kind) return;

  const unsigned ballot = kind == Collective::Ballot ? lanes_holding(lanes, members, 1) : 0;
  for (unsigned rest = members; rest; rest &= rest - 1) {
    Thread &thread = lanes[lowest(rest)];
    thread.result = kind == Collective::Match ? lanes_holding(lanes, members, thread.value) : ballot;
    if (kind == Collective::Shuffle)
      thread.result = members >> thread.source & 1 ? lanes[thread.source].value : ~0ULL / 255 * POISON;
  }
  warp.in_collective &= ~members;
  wake(w, members);
}

// Nobody waits for a thread that has left the kernel.
void exit_thread() {
  const unsigned w = block->current / LANES;
  Warp &warp = block->warps[w];
  warp.live &= ~(1U << lane());
  block->live--;
  for (unsigned rest = warp.in_collective; rest; rest &= (rest - 1) & warp.in_collective)
    release_collective_if_full(w, lowest(rest));
  release_barrier_if_full();
}

void fiber_main() {
  for (;;) {
    (*block->body)();
    exit_thread();
    run_next();
  }
}

} // namespace

void start_block(unsigned slot, Order order, const std::function<void()> &body) {
  start_fibers((slot + 1) * blockDim.x, fiber_main);
  block = &blocks[slot];
  block->body = &body;
  block->order = order;
  block->first_fiber = slot * blockDim.x;
  block->current = HOST;
  block->live = blockDim.x;
  for (unsigned w = 0; w < warp_count(); w++) {
    block->warps[w].live = ~0U >> (LANES - min(LANES, blockDim.x - w * LANES));
    wake(w, block->warps[w].live);
  }
}

Pause run_block(unsigned slot) {
  block = &blocks[slot];
  run_next();
  return block->pause;
}

void print_waiting_threads(unsigned slot) {
  const Thread *previous = nullptr;
  for (unsigned i = 0; i < blockDim.x; i++) {
    const Thread &thread = blocks[slot].threads[i];
    if (!(blocks[slot].warps[i / LANES].live >> i % LANES & 1)) continue;
    if (!previous || previous->site.line != thread.site.line)
      std::fprintf(stderr, "emulator: block %u, thread %u waits at %s:%d\n", blockIdx.x, i, thread.site.file,
                   thread.site.line);
    previous = &thread;
  }
}

unsigned block_barrier(bool vote, Site site) {
  if (block->arrived && site.line != block->barrier.line)
    fault("threads wait at different barriers, %s:%d and %s:%d", block->barrier.file, block->barrier.line,
          site.file, site.line);
  block->threads[block->current].site = block->barrier = site;
  block->warps[block->current / LANES].at_barrier |= 1U << lane();
  block->arrived++;
  block->votes += vote;
  release_barrier_if_full();
  run_next();
  return block->last_votes;
}

std::uint64_t warp_collective(Collective kind, unsigned mask, std::uint64_t value, unsigned source,
                              Site site) {
  if (!(mask >> lane() & 1)) fault("the mask %#x at %s:%d leaves out its caller", mask, site.file, site.line);
  Thread &thread = block->threads[block->current];
  thread = {site, kind, mask, source, value, 0};
  block->warps[block->current / LANES].in_collective |= 1U << lane();
  release_collective_if_full(block->current / LANES, lane());
  run_next();
  return thread.result;
}

void nap(Site site) {
  block->threads[block->current].site = site;
  block->warps[block->current / LANES].asleep |= 1U << lane();
  run_next();
}

unsigned lane() { return block->current % LANES; }

void fault(const char *format, ...) {
  std::fprintf(stderr, "emulator: block %u of %u, thread %u of %u: ", blockIdx.x, gridDim.x, threadIdx.x,
               blockDim.x);
  va_list arguments;
  va_start(arguments, format);
  std::vfprintf(stderr, format, arguments);
  va_end(arguments);
  std::fputc('\n', stderr);
  std::abort();
}

} // namespace emulator
