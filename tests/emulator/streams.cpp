// Streams, copies and graphs. The default stream runs its work at once and any other as late as it may, so
// that work put on the wrong stream runs out of order. Only one host thread may use the emulator.
#include "emulator.h"
#include <algorithm>
#include <utility>
#include <vector>

using Work = std::vector<std::function<void()>>;

struct emulator_stream {
  bool blocking; // the default stream waits for it
  Work pending;
};

struct emulator_graph {
  Work steps;
};

namespace emulator {
namespace {

std::vector<cudaStream_t> streams;

struct {
  cudaStream_t stream; // null unless a graph is being captured
  Work steps;
  bool spoiled;
} capture;

void drain(cudaStream_t stream) {
  if (stream) {
    for (const auto &step : std::exchange(stream->pending, {})) step();
    return;
  }
  for (cudaStream_t other : streams)
    if (other->blocking) drain(other);
}

} // namespace

cudaError_t enqueue(cudaStream_t stream, const std::function<void()> &work) {
  if (stream) {
    (stream == capture.stream ? capture.steps : stream->pending).push_back(work);
  } else {
    drain(nullptr);
    work();
  }
  return cudaSuccess;
}

cudaError_t outside_capture() {
  if (!capture.stream) return cudaSuccess;
  capture.spoiled = true;
  return failed(cudaErrorStreamCaptureUnsupported);
}

} // namespace emulator

using namespace emulator;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  streams.push_back(*stream = new emulator_stream{!(flags & cudaStreamNonBlocking), {}});
  return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) { return cudaStreamCreateWithFlags(stream, 0); }

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const auto found = std::find(streams.begin(), streams.end(), stream);
  if (found == streams.end()) return failed(cudaErrorInvalidValue);
  drain(stream);
  streams.erase(found);
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  if (const cudaError_t error = outside_capture()) return error;
  drain(stream);
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  if (const cudaError_t error = outside_capture()) return error;
  for (cudaStream_t stream : streams) drain(stream);
  return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, void (*function)(void *), void *argument) {
  return enqueue(stream, [=] { function(argument); });
}

// Host memory counts as pageable, so a copy to or from it is over when the call returns.
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t stream) {
  if (bytes) enqueue(stream, [=] { std::memcpy(to, from, bytes); });
  return is_on_card(to) && is_on_card(from) ? cudaSuccess : cudaStreamSynchronize(stream);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
  return cudaMemcpyAsync(to, from, bytes, kind, nullptr);
}

cudaError_t cudaMemsetAsync(void *memory, int byte, size_t bytes, cudaStream_t stream) {
  return bytes ? enqueue(stream, [=] { std::memset(memory, byte, bytes); }) : cudaSuccess;
}

cudaError_t cudaMemset(void *memory, int byte, size_t bytes) {
  return cudaMemsetAsync(memory, byte, bytes, nullptr);
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  if (!stream || capture.stream) return failed(cudaErrorStreamCaptureUnsupported);
  capture = {stream, {}, false};
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  *graph = nullptr;
  if (!stream || stream != capture.stream) return failed(cudaErrorInvalidValue);
  capture.stream = nullptr;
  if (capture.spoiled) return failed(cudaErrorStreamCaptureInvalidated);
  *graph = new emulator_graph{std::exchange(capture.steps, {})};
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *instance, cudaGraph_t graph, unsigned long long /*flags*/) {
  *instance = new emulator_graph(*graph);
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t instance, cudaStream_t stream) {
  for (const auto &step : instance->steps) enqueue(stream, step);
  return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t instance) { return cudaGraphDestroy(instance); }
