// The host's entry to each of hybrid's routes, which are compiled side by side. A route's scratch_bytes()
// never falls faster than the spare buffers grow with the count, and its enqueue() takes that much from
// call.scratch.
//
// radixlab_argsort() gives one array of up to 2^32 whole keys of 4 or 8 bytes as a const input that lies in
// the spare buffer, and wants only indices. The ranks, the survey and the splitters all read such a key
// before they overwrite it, and never again.
#pragma once

#include "cuda/hybrid/call.cuh"

namespace radixlab::hybrid {

// For whichever routes the job, or one with fewer keys, may take.
size_t scratch_bytes(const Call &call);

// Copies the keys that the job sorts, and their values, to the result.
void enqueue_copy(Call &call, Buffer from);

// For a route whose last kernel wrote the spare buffers.
inline void end_in_spare(Call &call) {
  call.ends_in_spare = call.may_end_in_spare();
  if (!call.ends_in_spare) enqueue_copy(call, Buffer::SPARE);
}

namespace ranks {
size_t most_keys();
void enqueue(Call &call);
} // namespace ranks

namespace counting {
u32 passes(const Call &call);
// The most keys for which a pass is two kernels and not three.
size_t few_tiles_limit(const Call &call);
size_t scratch_bytes(const Call &call);
void enqueue(Call &call);
} // namespace counting

// For whole keys of 1 or 2 bytes alone. Wider keys reach the tally through the survey.
namespace tally {
size_t scratch_bytes();
void enqueue(Call &call);
} // namespace tally

namespace survey {
size_t scratch_bytes(const Call &call);
// Queues the survey and the routes that it may choose, but for the splitters, whose gate it returns.
Gate enqueue(Call &call);
} // namespace survey

namespace splitters {
size_t one_level_limit(const Call &call);
size_t scratch_bytes(const Call &call, bool segmented);
void enqueue(Call &call, Gate gate);
radixlab_status describe(const Call &call, radixlab_shape &shape);
} // namespace splitters

// For a job with rows or offsets.
namespace segments {
// The longest segment that needs no splitters.
u32 longest_short(const Call &call);
size_t scratch_bytes(const Call &call);
void enqueue(Call &call);
radixlab_status describe(const Call &call, radixlab_shape &shape);
} // namespace segments

} // namespace radixlab::hybrid
