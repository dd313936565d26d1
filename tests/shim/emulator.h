// What the shim's files share.
#pragma once

#include <cuda_runtime.h>
#include <functional>

namespace shim {

constexpr unsigned MOST_THREADS = 1024;

// Fills memory that a kernel must write before it reads. As a count or an index it is far out of range.
constexpr unsigned char POISON = 0xa5;

// fibers.cpp. Fiber i calls main() when it is first resumed, and main() never returns.
constexpr unsigned HOST = MOST_THREADS;
void start_fibers(unsigned count, void (*main)());
void switch_fiber(unsigned from, unsigned to);

// scheduler.cpp
void run_grid(unsigned blocks, unsigned threads, size_t shared, const std::function<void()> &body);

// shared_memory.cpp
size_t static_shared_bytes(const void *kernel);
void poison_static_shared();

// card.cpp
cudaError_t failed(cudaError_t error);                  // remembers it for cudaGetLastError(), and returns it
unsigned setting(const char *name, unsigned otherwise); // from the environment
bool is_on_card(const void *memory);

// streams.cpp
cudaError_t enqueue(cudaStream_t stream, const std::function<void()> &work);
cudaError_t outside_capture(); // an error if a graph is being captured, which this spoils

} // namespace shim
