// hybrid: the tuned sort. This file chooses a route from the count and the width of the keys, which is all
// that the host knows. docs/hybrid.md has the whole story.
#include "cuda/hybrid/routes.cuh"

namespace radixlab::hybrid {
namespace {

// The count beyond which it is quickest only to count the keys.
size_t tally_from(const Call &call) {
  if (!call.narrow() || call.keeps_ties()) return MOST_KEYS;
  return call.key_bytes() == sizeof(u8) ? ONE_BYTE_TALLY_FROM : TWO_BYTE_TALLY_FROM;
}

bool takes_tally(const Call &call) {
  return call.job.count > tally_from(call) && call.job.count <= MOST_COUNTED_KEYS;
}

u32 counting_passes(const Call &call) { return call.stable() ? counting::passes(call) : ~0U; }

// A const input stays with the ranks, which take it to the result in one launch and without scratch.
size_t ranks_to(const Call &call) {
  return counting_passes(call) == 1 && call.in_place() ? ONE_PASS_FROM : ranks::most_keys();
}

// Up to this count, counting passes of two kernels each beat the splitters.
size_t counting_to(const Call &call) {
  const u32 passes = counting_passes(call);
  if (passes > 3) return 0;
  return std::min(passes == 3 ? THREE_PASSES_TO : MOST_KEYS, counting::few_tiles_limit(call));
}

// Beyond this count, counting beats the splitters too: always with one or two passes, and for short keys once
// the splitters need a second level. But a third pass takes a second buffer of keys, which an argsort that
// wants only indices cannot afford by then.
size_t counting_from(const Call &call) {
  const u32 passes = counting_passes(call);
  if (passes <= 2) return 0;
  const bool short_keys = call.narrow() || (passes == 3 && call.key_bytes() == sizeof(u32));
  return short_keys && !call.only_indices() ? splitters::one_level_limit(call) : MOST_KEYS;
}

void enqueue_route(Call &call) {
  const size_t count = call.job.count;
  if (!call.bits())
    enqueue_copy(call, Buffer::INPUT);
  else if (count <= ranks_to(call))
    ranks::enqueue(call);
  else if (takes_tally(call))
    tally::enqueue(call);
  else if (count <= counting_to(call) || count > counting_from(call))
    counting::enqueue(call);
  else
    splitters::enqueue(call, survey::enqueue(call));
}

// Whether an array of so many keys would be much slower on the route for the job's capacity than on its own.
bool needs_own_route(const Call &call, size_t fewer) {
  if (!call.bits() || call.job.count <= std::max(ranks::most_keys(), counting_to(call))) return false;
  if (fewer <= ranks::most_keys()) return true;
  return !takes_tally(call) && fewer * (call.key_bytes() + call.value_bytes()) >= OWN_SPLITTERS_FROM_BYTES &&
         fewer <= std::min(splitters::one_level_limit(call), counting_from(call));
}

// A count that only the GPU knows may be far below the capacity. The kernels for both sizes are then queued,
// and each set leaves the other's counts alone.
void enqueue_array(Call &call) {
  const size_t fewer = std::max(ceil_div(call.job.count, SPARSE_CAPACITY), ranks::most_keys());
  if (call.job.count_at && needs_own_route(call, fewer)) {
    Call small = call;
    small.job.count = small.live.capacity = small.live.most = fewer;
    enqueue_route(small);
    call.queue = small.queue, call.live.least = fewer + 1;
  }
  enqueue_route(call);
}

// The most that this count or any smaller one needs.
size_t array_scratch_bytes(Call call) {
  if (!call.bits()) return 0;
  size_t &count = call.job.count;
  const size_t tally_bytes = count > tally_from(call) ? tally::scratch_bytes() : 0;
  if (takes_tally(call)) count = tally_from(call);
  if (count <= ranks_to(call)) return tally_bytes;
  const size_t limit = counting_from(call);
  Call counted = call;
  if (count <= limit) counted.job.count = std::min(count, counting_to(call));
  const size_t counting_bytes = counted.job.count ? counting::scratch_bytes(counted) : 0;
  count = std::min(count, limit);
  return std::max(
      {tally_bytes, counting_bytes, survey::scratch_bytes(call) + splitters::scratch_bytes(call, false)});
}

// A single row is one array that has to end in the caller's buffers.
bool is_one_array(const radixlab_job &job) { return !job_has_segments(&job) || job.row_length == job.count; }

// Calls function(call).
template <class Function> radixlab_status with_call(const radixlab_job &job, Function function) {
  Card card = {};
  if (const cudaError_t error = query_card(job, card)) return status_of(error, "hybrid");
  if (card.shared_per_block < LEAST_SHARED)
    return radixlab_fail(RADIXLAB_UNSUPPORTED, "hybrid needs more than %u bytes of shared memory a block",
                         card.shared_per_block);
  Call call(job, card);
  if (call.key_bytes() > sizeof(u64)) return refuse_key_type(&job);
  return function(call);
}

radixlab_status report_scratch(const radixlab_job *job, size_t *bytes) {
  return with_call(*job, [&](const Call &call) {
    *bytes = scratch_bytes(call);
    return RADIXLAB_OK;
  });
}

radixlab_status sort(radixlab_job *job) {
  return with_call(*job, [&](Call &call) {
    if (is_one_array(*job))
      enqueue_array(call);
    else
      segments::enqueue(call);
    if (call.ends_in_spare) job_swap_result(job);
    return status_of(call.queue.error, "hybrid");
  });
}

radixlab_status shape(const radixlab_job *job, radixlab_shape *shape) {
  return with_call(*job, [&](const Call &call) {
    return job_has_segments(job) ? segments::describe(call, *shape) : splitters::describe(call, *shape);
  });
}

constexpr int BLOCKS[] = {32, 64, 128, 256, 512, 1024, 0};

} // namespace

size_t scratch_bytes(const Call &call) {
  if (!job_has_segments(&call.job)) return array_scratch_bytes(call);
  Call row = call; // a smaller count may be a single row
  row.job.count = call.job.row_length;
  return std::max(array_scratch_bytes(row), segments::scratch_bytes(call));
}

} // namespace radixlab::hybrid

const radixlab_impl radixlab_impl_hybrid = {
    sizeof(radixlab_impl),
    "hybrid",
    "the tuned sort: partitions from the top, then a finish in shared memory",
    RADIXLAB_GPU,
    EVERY_KEY_TYPE,
    RADIXLAB_PAIRS | RADIXLAB_BOTH_ORDERS | RADIXLAB_BIT_RANGES | RADIXLAB_CAPTURE | RADIXLAB_IN_PLACE |
        RADIXLAB_SEGMENTS | RADIXLAB_COUNT_AT | RADIXLAB_DIRECT | RADIXLAB_LEAN | RADIXLAB_TAKES_STABLE |
        TAKES_EVERY_OPTION,
    radixlab::hybrid::MOST_KEYS,
    radixlab::hybrid::BLOCKS,
    radixlab::hybrid::DEFAULT_THREADS,
    radixlab::hybrid::report_scratch,
    radixlab::hybrid::sort,
    radixlab::hybrid::shape,
    RADIXLAB_ROLE_TUNED,
    nullptr,
    nullptr};
