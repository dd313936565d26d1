// These run below autograd, vmap and subclasses, so PyTorch's rules for those still apply. A call that is in
// error, out of the ordinary or quicker in PyTorch goes to PyTorch's own kernel. Its argsort, msort and
// quantile call its sort.
#include "overrides.h"
#include "ranks.h"
#include <atomic>
#include <memory>
#include <mutex>
#include <tuple>

namespace radixlab::pytorch {
namespace {

// at::cuda::sort and the others, or their twins in at::cpu. A reference to a tensor is passed as its handle.
struct Originals {
  using Pair = std::tuple<Returned, Returned>;
  using Outs = std::tuple<Returned &, Returned &>;
  const std::string space;
  Function<Pair(Handle, std::optional<bool>, int64_t, bool)> sort{space +
                                                                  "4sortERKNS_6TensorESt8optionalIbElb"};
  Function<Outs(Handle, std::optional<bool>, int64_t, bool, Handle, Handle)> sort_out{
      space + "9sort_outfERKNS_6TensorESt8optionalIbElbRS1_S6_"};
  Function<Pair(Handle, int64_t, int64_t, bool, bool)> topk{space + "4topkERKNS_6TensorEllbb"};
  Function<Outs(Handle, int64_t, int64_t, bool, bool, Handle, Handle)> topk_out{
      space + "9topk_outfERKNS_6TensorEllbbRS1_S4_"};
  Function<Outs(Handle, int64_t, int64_t, bool, Handle, Handle)> kthvalue_out{
      space + "13kthvalue_outfERKNS_6TensorEllbRS1_S4_"};
  Function<Outs(Handle, int64_t, bool, Handle, Handle)> median_out{space +
                                                                   "11median_outfERKNS_6TensorElbRS1_S4_"};
  Function<Returned(Handle)> median{space + "6medianERKNS_6TensorE"};

  void require() const {
    sort.require(), sort_out.require(), topk.require(), topk_out.require();
    kthvalue_out.require(), median_out.require(), median.require();
  }
};

template <bool GPU> const Originals &originals() {
  static const auto *found = new Originals{GPU ? "_ZN2at4cuda" : "_ZN2at3cpu"};
  return *found;
}

std::atomic<int64_t> taken;

// PyTorch takes bool and the wider unsigned types in only some of these operators.
bool has_usual_keys(const Tensor &input) {
  static const int32_t boolean = constant("dtype_bool");
  const std::optional<radixlab_key_type> type = input.key_type();
  return type && input.dtype() != boolean && type != RADIXLAB_U16 && type != RADIXLAB_U32 &&
         type != RADIXLAB_U64 && input.to_read().count();
}

// The length of the dimension, or 0 for a call that is left to PyTorch.
int64_t length_of(const Tensor &input, int64_t dim) {
  return has_usual_keys(input) ? length_along(input, dim) : 0;
}

std::optional<Request> select(const Tensor &input, int64_t dim, const Ranks &ranks, bool keepdim) {
  if (ranks.first < 0 || ranks.k < 1 || ranks.k > length_of(input, dim) - ranks.first) return std::nullopt;
  return Request::select(input, dim, ranks, keepdim);
}

// PyTorch's topk can win where k is a large share of the dimension. The thresholds are from an H100.
bool is_quicker_in_pytorch(const Tensor &input, int64_t dim, int64_t k, bool sorted) {
  constexpr int64_t SMALL_UNSORTED_K = 128, SMALL_TENSOR = 1 << 18;
  if (k <= (sorted ? MOST_RANKS : SMALL_UNSORTED_K)) return false;
  const View keys = input.to_read();
  const size_t along = dim < 0 ? dim + keys.sizes.size() : dim;
  const int64_t small_share = keys.sizes[along] / (keys.width == 1 ? 128 : 32);
  if (k <= small_share) return false;
  // It skips the sort that we always do, and needs few passes for 1-byte keys.
  if (!sorted || keys.width == 1) return true;
  // It reads a strided dimension in place, where we launch copies.
  return keys.width == 2 && keys.strides[along] != 1 && keys.count() <= SMALL_TENSOR;
}

std::optional<Request> select_top(const Tensor &input, int64_t k, int64_t dim, bool largest, bool sorted) {
  std::optional<Request> request = select(input, dim, {largest, 0, k, false}, true);
  if (request && is_quicker_in_pytorch(input, dim, k, sorted)) request.reset();
  return request;
}

// Writes to outs that are contiguous and apart, or empty. Returns false for any others.
bool run_into(const std::optional<Request> &request, const Tensor &input, const Results &outs) {
  const Tensor &values = outs.values, &indices = outs.indices;
  if (!request || values.dtype() != input.dtype() || indices.dtype() != index_dtype(8) ||
      values.gpu() != input.gpu() || indices.gpu() != input.gpu())
    return false;
  for (const Tensor *out : {&values, &indices}) {
    const View view = out->to_read();
    if (view.sizes == request->result_sizes() ? !view.is_contiguous()
                                              : view.count() || !out->resize(request->result_sizes()))
      return false;
  }
  const View keys = input.to_read(), first = values.to_write(), second = indices.to_write();
  if (first.overlaps(keys) || second.overlaps(keys) || first.overlaps(second)) return false;
  request->run_into(outs);
  taken++;
  return true;
}

Results run(const Request &request) {
  taken++;
  return request.run();
}

Results empty_outs(const Tensor &input) {
  const Place place(input);
  return {place.empty({0}, input.dtype()), place.empty({0}, index_dtype(8))};
}

Results adopt(const Originals::Pair &pair) {
  return {Tensor::adopt(std::get<0>(pair)), Tensor::adopt(std::get<1>(pair))};
}

std::optional<bool> flag_of(Slot slot) {
  const std::optional<Slot> value = optional_of(slot);
  return value ? std::optional(*value != 0) : std::nullopt;
}

// Each kernel reads its arguments in the order of the operator's schema.

template <bool GPU> void sort(Slot *stack, uint64_t, uint64_t) {
  const Tensor input(stack[0]);
  const std::optional<bool> stable = flag_of(stack[1]);
  const int64_t dim = stack[2];
  const bool descending = stack[3], takes = stable.has_value() && length_of(input, dim);
  give(takes ? run(Request::sort(input, dim, descending))
             : adopt(originals<GPU>().sort(input.get(), stable, dim, descending)),
       stack);
}

template <bool GPU> void sort_out(Slot *stack, uint64_t, uint64_t) {
  const Tensor input(stack[0]);
  const std::optional<bool> stable = flag_of(stack[1]);
  const int64_t dim = stack[2];
  const bool descending = stack[3];
  Results outs = {Tensor(stack[4]), Tensor(stack[5])};
  // An out that PyTorch resizes gets the input's strides.
  const bool takes = stable.has_value() && length_of(input, dim) && input.to_read().is_contiguous();
  if (!takes || !run_into(Request::sort(input, dim, descending), input, outs))
    originals<GPU>().sort_out(input.get(), stable, dim, descending, outs.values.get(), outs.indices.get());
  give(std::move(outs), stack);
}

template <bool GPU> void topk(Slot *stack, uint64_t, uint64_t) {
  const Tensor input(stack[0]);
  const int64_t k = stack[1], dim = stack[2];
  const bool largest = stack[3], sorted = stack[4];
  const std::optional<Request> request = select_top(input, k, dim, largest, sorted);
  give(request ? run(*request) : adopt(originals<GPU>().topk(input.get(), k, dim, largest, sorted)), stack);
}

template <bool GPU> void topk_out(Slot *stack, uint64_t, uint64_t) {
  const Tensor input(stack[0]);
  const int64_t k = stack[1], dim = stack[2];
  const bool largest = stack[3], sorted = stack[4];
  Results outs = {Tensor(stack[5]), Tensor(stack[6])};
  if (!run_into(select_top(input, k, dim, largest, sorted), input, outs))
    originals<GPU>().topk_out(input.get(), k, dim, largest, sorted, outs.values.get(), outs.indices.get());
  give(std::move(outs), stack);
}

template <bool GPU> void kthvalue(Slot *stack, uint64_t, uint64_t) {
  const Tensor input(stack[0]);
  const int64_t k = stack[1], dim = stack[2];
  const bool keepdim = stack[3];
  const std::optional<Request> request = select(input, dim, kth_of(k), keepdim);
  Results outs = request ? run(*request) : empty_outs(input);
  if (!request)
    originals<GPU>().kthvalue_out(input.get(), k, dim, keepdim, outs.values.get(), outs.indices.get());
  give(std::move(outs), stack);
}

template <bool GPU> void kthvalue_out(Slot *stack, uint64_t, uint64_t) {
  const Tensor input(stack[0]);
  const int64_t k = stack[1], dim = stack[2];
  const bool keepdim = stack[3];
  Results outs = {Tensor(stack[4]), Tensor(stack[5])};
  if (!run_into(select(input, dim, kth_of(k), keepdim), input, outs))
    originals<GPU>().kthvalue_out(input.get(), k, dim, keepdim, outs.values.get(), outs.indices.get());
  give(std::move(outs), stack);
}

template <bool GPU> void median(Slot *stack, uint64_t, uint64_t) {
  const Tensor input(stack[0]);
  const int64_t dim = stack[1];
  const bool keepdim = stack[2];
  const std::optional<Request> request = select(input, dim, median_of(length_along(input, dim)), keepdim);
  Results outs = request ? run(*request) : empty_outs(input);
  if (!request) originals<GPU>().median_out(input.get(), dim, keepdim, outs.values.get(), outs.indices.get());
  give(std::move(outs), stack);
}

template <bool GPU> void median_out(Slot *stack, uint64_t, uint64_t) {
  const Tensor input(stack[0]);
  const int64_t dim = stack[1];
  const bool keepdim = stack[2];
  Results outs = {Tensor(stack[3]), Tensor(stack[4])};
  if (!run_into(select(input, dim, median_of(length_along(input, dim)), keepdim), input, outs))
    originals<GPU>().median_out(input.get(), dim, keepdim, outs.values.get(), outs.indices.get());
  give(std::move(outs), stack);
}

template <bool GPU> void median_of_tensor(Slot *stack, uint64_t, uint64_t) {
  const Tensor input(stack[0]);
  const bool takes = has_usual_keys(input);
  taken += takes;
  stack[0] = (takes ? median_of_all(input) : Tensor::adopt(originals<GPU>().median(input.get()))).release();
}

template <bool GPU> Registration *register_all() {
  originals<GPU>().require();
  auto all = std::make_unique<Registration>("aten", GPU ? "CUDA" : "CPU");
  all->add("sort.stable", sort<GPU>);
  all->add("sort.values_stable", sort_out<GPU>);
  all->add("topk", topk<GPU>);
  all->add("topk.values", topk_out<GPU>);
  all->add("kthvalue", kthvalue<GPU>);
  all->add("kthvalue.values", kthvalue_out<GPU>);
  all->add("median.dim", median<GPU>);
  all->add("median.dim_values", median_out<GPU>);
  all->add("median", median_of_tensor<GPU>);
  return all.release();
}

} // namespace

bool switch_overrides(bool gpu, bool on) {
  static std::mutex mutex;
  static Registration *registered[2]; // not freed at exit, when PyTorch may be gone
  const std::lock_guard lock(mutex);
  const bool was_on = registered[gpu];
  if (on && !was_on) registered[gpu] = gpu ? register_all<true>() : register_all<false>();
  if (!on) delete std::exchange(registered[gpu], nullptr);
  return was_on;
}

int64_t calls_taken() { return taken; }

} // namespace radixlab::pytorch
