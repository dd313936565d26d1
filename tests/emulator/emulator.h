// What the emulator's files share.
#pragma once

#include <cstdlib>
#include <cuda_runtime.h>
#include <functional>
#include <vector>

namespace emulator {

constexpr unsigned MOST_THREADS = 1024;

// Fills memory that a kernel must write before it reads. As a count or an index it is far out of range.
constexpr unsigned char POISON = 0xa5;

// fibers.cpp. Fiber i calls main() when it is first resumed, and main() never returns.
constexpr unsigned HOST = ~0U;
void start_fibers(unsigned count, void (*main)());
void switch_fiber(unsigned from, unsigned to);

// grid.cpp
void run_grid(unsigned blocks, unsigned threads, size_t shared, const std::function<void()> &body);
unsigned random_below(unsigned limit);

// block.cpp. Each resident block has a slot.
constexpr unsigned MOST_RESIDENT = 16;
enum class Order { Forward, Backward, Random };
enum class Pause { Barrier, Asleep, Finished };
void start_block(unsigned slot, Order order, const std::function<void()> &body);
Pause run_block(unsigned slot);
void print_waiting_threads(unsigned slot);

// shared_memory.cpp
size_t static_shared_bytes(const void *kernel);

// One block's shared memory. Kernels see it between enter() and leave().
class SharedMemory {
public:
  explicit SharedMemory(size_t dynamic_bytes);
  void enter() const;
  void leave();

private:
  std::unique_ptr<void, decltype(&std::free)> dynamic{nullptr, std::free};
  std::vector<std::pair<char *, std::string>> written; // the __shared__ variables, by address
};

// card.cpp
cudaError_t failed(cudaError_t error);                  // remembers it for cudaGetLastError(), and returns it
unsigned setting(const char *name, unsigned otherwise); // from RADIXLAB_EMULATOR_<name>
bool is_on_card(const void *memory);

// streams.cpp
cudaError_t enqueue(cudaStream_t stream, const std::function<void()> &work);
cudaError_t outside_capture(); // an error if a graph is being captured, which this spoils

} // namespace emulator
