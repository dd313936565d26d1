// Runs a grid: blocks in turn, and a block's threads as fibers. A thread runs until it has to wait, and a
// warp until all its threads do, which is the widest skew that CUDA allows. Who goes next varies from block
// to block, so that a missing barrier or a reliance on the order of atomics gives a wrong result.
#include "emulator.h"
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <random>

dim3 threadIdx(0, 0, 0), blockIdx(0, 0, 0), blockDim, gridDim;

namespace shim {
namespace {

constexpr unsigned LANES = 32;
constexpr unsigned MOST_NAPS = 10000; // a block that wakes so often waits for another block

enum class Order { Forward, Backward, Random };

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
  void *shared;
  Order order;
  unsigned current, live, naps;
  unsigned ready_warps;
  unsigned arrived, votes, last_votes;
  Site barrier;
  Warp warps[MOST_THREADS / LANES];
  Thread threads[MOST_THREADS];
} block;

// Restarts with every grid, so that a failing case fails again when it is run alone.
std::minstd_rand chance; // NOLINT(cert-msc32-c,cert-msc51-cpp)

unsigned lowest(unsigned set) { return __builtin_ctz(set); }
unsigned warp_count() { return (blockDim.x + LANES - 1) / LANES; }

unsigned pick(unsigned set) {
  if (block.order == Order::Forward) return lowest(set);
  if (block.order == Order::Backward) return LANES - 1 - __builtin_clz(set);
  const unsigned later = set & ~0U << chance() % LANES;
  return lowest(later ? later : set);
}

void wake(unsigned warp, unsigned lanes) {
  block.warps[warp].ready |= lanes;
  if (lanes) block.ready_warps |= 1U << warp;
}

[[noreturn]] void report_deadlock() {
  const Thread *previous = nullptr;
  for (unsigned i = 0; i < blockDim.x; i++) {
    const Thread &thread = block.threads[i];
    if (!(block.warps[i / LANES].live >> i % LANES & 1)) continue;
    if (!previous || previous->site.line != thread.site.line)
      std::fprintf(stderr, "shim: thread %u waits at %s:%d\n", i, thread.site.file, thread.site.line);
    previous = &thread;
  }
  fault("deadlock: every thread waits for one that will not come");
}

void wake_sleepers() {
  for (unsigned w = 0; w < warp_count(); w++) wake(w, replace(&block.warps[w].asleep, 0U));
  if (!block.ready_warps) report_deadlock();
  if (++block.naps > MOST_NAPS) fault("deadlock: the block waits for a block that has not started");
}

// Hands the processor to the next thread that can run, or back to the host when the block is done.
void run_next() {
  const unsigned from = block.current;
  if (!block.live) return switch_fiber(from, block.current = HOST);
  if (!block.ready_warps) wake_sleepers();
  const bool stay = from != HOST && block.warps[from / LANES].ready;
  const unsigned w = stay ? from / LANES : pick(block.ready_warps);
  const unsigned lane = pick(block.warps[w].ready);
  block.warps[w].ready &= ~(1U << lane);
  if (!block.warps[w].ready) block.ready_warps &= ~(1U << w);
  threadIdx.x = block.current = w * LANES + lane;
  if (block.current != from) switch_fiber(from, block.current);
}

void release_barrier_if_full() {
  if (!block.arrived || block.arrived < block.live) return;
  block.arrived = 0;
  block.last_votes = replace(&block.votes, 0U);
  for (unsigned w = 0; w < warp_count(); w++) wake(w, replace(&block.warps[w].at_barrier, 0U));
}

unsigned lanes_holding(const Thread *lanes, unsigned members, std::uint64_t value) {
  unsigned found = 0;
  for (unsigned rest = members; rest; rest &= rest - 1)
    found |= static_cast<unsigned>(lanes[lowest(rest)].value == value) << lowest(rest);
  return found;
}

// Completes the collective that a lane waits in, if all its members have come.
void release_collective_if_full(unsigned w, unsigned lane) {
  Warp &warp = block.warps[w];
  Thread *lanes = &block.threads[size_t{w} * LANES];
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
  const unsigned w = block.current / LANES;
  Warp &warp = block.warps[w];
  warp.live &= ~(1U << lane());
  block.live--;
  for (unsigned rest = warp.in_collective; rest; rest &= (rest - 1) & warp.in_collective)
    release_collective_if_full(w, lowest(rest));
  release_barrier_if_full();
}

void fiber_main() {
  for (;;) {
    (*block.body)();
    exit_thread();
    run_next();
  }
}

void run_block(Order order) {
  block.order = order;
  block.current = HOST;
  block.live = blockDim.x;
  block.naps = 0;
  for (unsigned w = 0; w < warp_count(); w++) {
    block.warps[w].live = ~0U >> (LANES - min(LANES, blockDim.x - w * LANES));
    wake(w, block.warps[w].live);
  }
  run_next();
}

} // namespace

void run_grid(unsigned blocks, unsigned threads, size_t shared, const std::function<void()> &body) {
  start_fibers(threads, fiber_main);
  gridDim = dim3(blocks);
  blockDim = dim3(threads);
  block.body = &body;
  if (posix_memalign(&block.shared, 16, shared)) fault("no memory for shared memory");
  const unsigned turn = setting("RADIXLAB_SHIM_SEED", 0) + blocks;
  chance.seed(turn);
  for (unsigned i = 0; i < blocks; i++) {
    blockIdx.x = turn % 2 ? blocks - 1 - i : i;
    if (shared) std::memset(block.shared, POISON, shared);
    poison_static_shared();
    run_block(static_cast<Order>((turn + i + 1) % 3));
  }
  std::free(block.shared);
}

unsigned block_barrier(bool vote, Site site) {
  if (block.arrived && site.line != block.barrier.line)
    fault("threads wait at different barriers, %s:%d and %s:%d", block.barrier.file, block.barrier.line,
          site.file, site.line);
  block.threads[block.current].site = block.barrier = site;
  block.warps[block.current / LANES].at_barrier |= 1U << lane();
  block.arrived++;
  block.votes += vote;
  release_barrier_if_full();
  run_next();
  return block.last_votes;
}

std::uint64_t warp_collective(Collective kind, unsigned mask, std::uint64_t value, unsigned source,
                              Site site) {
  if (!(mask >> lane() & 1)) fault("the mask %#x at %s:%d leaves out its caller", mask, site.file, site.line);
  Thread &thread = block.threads[block.current];
  thread = {site, kind, mask, source, value, 0};
  block.warps[block.current / LANES].in_collective |= 1U << lane();
  release_collective_if_full(block.current / LANES, lane());
  run_next();
  return thread.result;
}

void yield() {
  block.warps[block.current / LANES].asleep |= 1U << lane();
  run_next();
}

unsigned lane() { return block.current % LANES; }

void *dynamic_shared() { return block.shared; }

void fault(const char *format, ...) {
  std::fprintf(stderr, "shim: block %u of %u, thread %u of %u: ", blockIdx.x, gridDim.x, threadIdx.x,
               blockDim.x);
  va_list arguments;
  va_start(arguments, format);
  std::vfprintf(stderr, format, arguments);
  va_end(arguments);
  std::fputc('\n', stderr);
  std::abort();
}

} // namespace shim
