// Where k is too large for a block to rank, a selection hands work to the sort.
#include "cuda/select/routes.cuh"

namespace radixlab::selection::sorts {
namespace {

using hybrid::Buffer;
using hybrid::Layout;
using hybrid::Problem;

void add_sort(Plan &plan, const Request &request, const Problem &problem) {
  plan.scoped([&] {
    if (request.only_measured)
      plan.take<u8>("the sort's scratch", hybrid::scratch_bytes(problem, plan.policy));
    else
      hybrid::add_sort(plan, problem);
  });
}

// A block copies parts of `part` places, which lie within one segment's result.
template <class K>
__global__ void __launch_bounds__(MOST_THREADS)
    copy_slices(Turn turn, const __grid_constant__ Task<K> task, void *keys, ValueArray indices, u32 part) {
  turn.wait();
  const Count parts = ceil_div(task.k, Count{part});
  for (Count i = blockIdx.x; i < task.segments.count * parts; i += gridDim.x) {
    const Count segment = i / parts, from = i % parts * part, to = min(from + part, task.k);
    const Extent extent = task.extent(segment);
    for (Count place = from + threadIdx.x; place < to; place += blockDim.x) {
      const bool exists = task.first + place < extent.count;
      const Count in = extent.begin + task.first + place, out = segment * task.k + place;
      if (indices.at) task.indices.set(out, exists ? indices[in] : ~u64{0});
      if (!keys) continue;
      with_width<K>(keys, task.key_bytes, [&](auto *typed) {
        static_cast<decltype(typed)>(task.keys_out)[out] = exists ? typed[in] : 0;
      });
    }
  }
}

} // namespace

void add_for_lists(Plan &plan, const Request &request, u64 *words, u64 *positions, Count count,
                   const Segments &lists) {
  const u32 value_bytes = positions ? sizeof(u64) : 0;
  Problem problem = {};
  problem.live = {count, lists.count == 1 ? lists.ends : nullptr, true};
  if (lists.count > 1) problem.layout = Layout::LISTED, problem.segments = lists;
  problem.spare = {plan.take<u64>("second buffer of words", count),
                   positions ? plan.take<u64>("second buffer of positions", count) : nullptr, value_bytes};
  problem.in_place = problem.wants_keys = true, problem.keeps_ties = positions != nullptr;
  const auto sort_by = [&](u64 *keys, u64 *values, u32 bits) {
    problem.ordering = {RADIXLAB_U64, RADIXLAB_ASCENDING, 0, bits, false};
    problem.input = problem.result = {keys, values, value_bytes};
    add_sort(plan, request, problem);
  };
  // A wide word takes two stable sorts: by its position, and then by its code.
  if (positions) sort_by(positions, words, request.longest() >> 32 ? BITS<u64> : BITS<u32>);
  sort_by(words, positions, BITS<u64>);
}

bool is_the_sort(const Request &request) {
  const radixlab_job &job = request.job;
  return !request.listed() && !job.count_at && !job.first && job.k == request.longest();
}

void add_whole(Plan &plan, const Request &request) {
  const radixlab_job &job = request.job;
  Problem problem = Problem::of(job);
  problem.keeps_ties = true;
  // A job that is only being measured may not have its buffers yet, and stands for a smaller k too.
  if (is_the_sort(request) && !request.only_measured) {
    problem.wants_keys = job.keys != nullptr;
    return add_sort(plan, request, problem);
  }
  const u32 index_bytes = problem.value_bytes();
  const Buffer sorted = {plan.take<u8>("sorted keys", job.count * request.key_bytes()),
                         index_bytes ? plan.take<u8>("sorted indices", job.count * index_bytes) : nullptr,
                         index_bytes};
  problem.result = sorted, problem.wants_keys = true;
  add_sort(plan, request, problem);
  plan.begin("whole sort: k is so large a part of a segment that the sort is quickest");
  const u32 threads = plan.policy.copy_threads, part = 4 * threads;
  request.with_half_word([&](auto half) {
    using K = decltype(half);
    plan.add("copy_slices: copies the wanted ranks", copy_slices<K>,
             {std::min<Count>(request.segments() * ceil_div<Count>(job.k, part), INT32_MAX), threads},
             Task<K>::of(job), job.keys ? sorted.keys : nullptr, ValueArray{sorted.values, index_bytes},
             part);
  });
}

} // namespace radixlab::selection::sorts
