#include "operators.h"
#include "../fields.h"
#include "overrides.h"
#include "ranks.h"

namespace radixlab::pytorch {
namespace {

// Each kernel owns its arguments, and reads them in the order of the operator's schema.

void sort(Slot *stack, uint64_t, uint64_t) {
  const Tensor input(stack[0]);
  give(Request::sort(input, stack[1], stack[2]).run(), stack);
}

void argsort(Slot *stack, uint64_t, uint64_t) {
  const Tensor input(stack[0]);
  stack[0] = Request::sort(input, stack[1], stack[2]).run(false).indices.release();
}

void select(Slot *stack, uint64_t, uint64_t) {
  const Tensor input(stack[0]);
  const Ranks ranks = {stack[2] != 0, int64_t(stack[3]), int64_t(stack[4]), stack[5] != 0};
  give(Request::select(input, stack[1], ranks, true).run(), stack);
}

// These five have the schemas of PyTorch's operators. radixlab/_torch_calls.py says how they are reached.

void aten_sort(Slot *stack, uint64_t, uint64_t) {
  const Tensor input(stack[0]);
  optional_of(stack[1]); // whether it must be stable
  give(Request::sort(input, stack[2], stack[3]).run(), stack);
}

void aten_topk(Slot *stack, uint64_t, uint64_t) {
  const Tensor input(stack[0]);
  give(Request::select(input, stack[2], {stack[3] != 0, 0, int64_t(stack[1]), false}, true).run(), stack);
}

void aten_kthvalue(Slot *stack, uint64_t, uint64_t) {
  const Tensor input(stack[0]);
  give(Request::select(input, stack[2], kth_of(stack[1]), stack[3]).run(), stack);
}

void aten_median(Slot *stack, uint64_t, uint64_t) {
  const Tensor input(stack[0]);
  const Ranks middle = median_of(length_along(input, stack[1]));
  give(Request::select(input, stack[1], middle, stack[2]).run(), stack);
}

void aten_median_of_all(Slot *stack, uint64_t, uint64_t) {
  stack[0] = median_of_all(Tensor(stack[0])).release();
}

// Any job, for the functions of radixlab itself.
struct AnyJob {
  // The first arguments are the fields, the keys, and optional values and offsets.
  explicit AnyJob(const Slot *stack) : tensors{Tensor(stack[1]), optional(stack[2]), optional(stack[3])} {
    const Shape fields = list_of(stack[0]);
    if (fields.size() != JOB_FIELDS) throw std::invalid_argument("radixlab: not the fields of a job");
    job = job_of_fields(fields.data());
  }

  static Tensor optional(Slot slot) { return Tensor(optional_of(slot).value_or(0)); }

  void run(const Place &place) {
    char *buffers[SCRATCH] = {};
    for (int i = 0; i < SCRATCH; i++) {
      const Tensor &tensor = tensors[i];
      const View view = !tensor ? View{} : i < SORTED_KEYS ? tensor.to_read() : tensor.to_write();
      if (view.count() * view.width < least_bytes(&job, i) || !view.is_contiguous() ||
          (tensor && tensor.gpu() != tensors[KEYS].gpu()))
        throw std::invalid_argument("radixlab: a tensor is too short, not contiguous, or on another device");
      buffers[i] = view.data;
    }
    place_buffers(&job, buffers);
    place.run(job);
  }

  Tensor tensors[SCRATCH];
  radixlab_job job;
};

void run_into(Slot *stack, uint64_t, uint64_t) {
  AnyJob any(stack);
  any.tensors[SORTED_KEYS] = AnyJob::optional(stack[4]);
  any.tensors[SORTED_VALUES] = AnyJob::optional(stack[5]);
  any.run(Place(any.tensors[KEYS]));
}

// A compiled graph needs an operator that makes its own results. One that the job lacks is empty.
void run(Slot *stack, uint64_t, uint64_t) {
  AnyJob any(stack);
  const Shape sizes = list_of(stack[4]), none = {0};
  const radixlab_job &job = any.job;
  auto &[keys, values, offsets, sorted_keys, sorted_values] = any.tensors;
  const Place place(keys);
  const bool has_keys = !(job.options & RADIXLAB_ONLY_INDICES);
  sorted_keys = place.empty(has_keys ? sizes : none, keys.dtype());
  sorted_values = place.empty(job.value_type ? sizes : none,
                              values ? values.dtype() : index_dtype(radixlab_value_bytes(job.value_type)));
  if (offsets && !(job.options & RADIXLAB_SELECT)) { // for what lies outside all segments
    if (has_keys) sorted_keys.to_write().copy_from(keys.to_read());
    values ? sorted_values.to_write().copy_from(values.to_read()) : sorted_values.fill(-1);
  }
  any.run(place);
  give({std::move(sorted_keys), std::move(sorted_values)}, stack);
}

void override(Slot *stack, uint64_t, uint64_t) { stack[0] = switch_overrides(stack[0], stack[1]); }

void taken(Slot *stack, uint64_t, uint64_t) { stack[0] = calls_taken(); }

void register_all() {
  // They last as long as the process.
  static auto *cpu = new Registration("radixlab", "CPU"), *gpu = new Registration("radixlab", "CUDA"),
              *aten = new Registration("aten", "CustomRNGKeyId"),
              *anywhere = new Registration("radixlab", "CompositeExplicitAutograd");
  for (Registration *device : {cpu, gpu}) {
    device->add("sort", sort);
    device->add("_sort", sort);
    device->add("argsort", argsort);
    device->add("select", select);
    device->add("_select", select);
    device->add("_run", run);
    device->add("_run_into", run_into);
  }
  aten->add("sort.stable", aten_sort);
  aten->add("topk", aten_topk);
  aten->add("kthvalue", aten_kthvalue);
  aten->add("median.dim", aten_median);
  aten->add("median", aten_median_of_all);
  anywhere->add("_override", override);
  anywhere->add("_calls_taken", taken);
}

} // namespace
} // namespace radixlab::pytorch

const char *register_torch_kernels(void) {
  static std::string message;
  try {
    radixlab::pytorch::register_all();
    return nullptr;
  } catch (const std::exception &error) {
    message = error.what();
    return message.c_str();
  }
}
