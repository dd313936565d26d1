// Runs a grid. A few blocks are resident and take turns, in a seeded order: a block gives way whenever it can
// only sleep, and at some barriers. A new block starts only when another has finished, as on a busy card.
#include "emulator.h"
#include <algorithm>
#include <numeric>
#include <random>

namespace emulator {
namespace {

constexpr unsigned BARRIERS_PER_TURN = 4; // on average
// So many naps with no progress are a deadlock. Progress is a block that finishes, or that passes more
// barriers between two naps than a polling loop would hold.
constexpr unsigned MOST_NAPS = 20000, POLLING_BARRIERS = 4;

// Restarts with every grid, so that a failing case fails again when it is run alone.
std::minstd_rand chance; // NOLINT(cert-msc32-c,cert-msc51-cpp)

struct Resident {
  unsigned slot, index;
  SharedMemory shared;
  unsigned barriers_since_nap = 0;
};

// The next block to start is the last.
std::vector<unsigned> starting_order(unsigned blocks, unsigned seed) {
  std::vector<unsigned> indices(blocks);
  std::iota(indices.begin(), indices.end(), 0);
  if (seed % 4 == 0) std::reverse(indices.begin(), indices.end());
  if (seed % 4 == 2) std::shuffle(indices.begin(), indices.end(), chance);
  return indices;
}

Pause take_turn(Resident &block) {
  blockIdx.x = block.index;
  block.shared.enter();
  Pause pause = Pause::Barrier;
  do {
    pause = run_block(block.slot);
    block.barriers_since_nap = pause == Pause::Barrier ? block.barriers_since_nap + 1 : 0;
  } while (pause == Pause::Barrier && random_below(BARRIERS_PER_TURN));
  block.shared.leave();
  return pause;
}

[[noreturn]] void report_deadlock(const std::vector<Resident> &residents, size_t not_started) {
  for (const Resident &block : residents) {
    blockIdx.x = block.index;
    print_waiting_threads(block.slot);
  }
  fault("deadlock: the %zu resident blocks all wait, and %zu more cannot start", residents.size(),
        not_started);
}

} // namespace

unsigned random_below(unsigned limit) { return chance() / 256 % limit; }

void run_grid(unsigned blocks, unsigned threads, size_t shared, const std::function<void()> &body) {
  gridDim = dim3(blocks);
  blockDim = dim3(threads);
  const unsigned slots = setting("RESIDENT", 4), seed = setting("SEED", 0) + blocks;
  if (!slots || slots > MOST_RESIDENT)
    fault("RADIXLAB_EMULATOR_RESIDENT must be from 1 to %u", MOST_RESIDENT);
  chance.seed(seed);
  std::vector<unsigned> waiting = starting_order(blocks, seed);
  std::vector<Resident> residents;
  const auto admit = [&](unsigned slot) {
    if (waiting.empty()) return;
    start_block(slot, static_cast<Order>((seed + blocks - waiting.size() + 1) % 3), body);
    residents.push_back({slot, waiting.back(), SharedMemory(shared)});
    waiting.pop_back();
  };
  for (unsigned slot = 0; slot < slots; slot++) admit(slot);

  for (unsigned naps = 0; !residents.empty();) {
    const auto block = residents.begin() + random_below(residents.size());
    const Pause pause = take_turn(*block);
    if (pause == Pause::Finished || block->barriers_since_nap > POLLING_BARRIERS) naps = 0;
    if (pause == Pause::Asleep && ++naps > MOST_NAPS) report_deadlock(residents, waiting.size());
    if (pause != Pause::Finished) continue;
    const unsigned slot = block->slot;
    residents.erase(block);
    admit(slot);
  }
}

} // namespace emulator
