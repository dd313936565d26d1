"""torch.ops.radixlab.sort, argsort and select, and the functions that choose between them and their kernels.

A plain tensor in eager mode skips the dispatcher, whose round trip through Python costs more than a small
sort. Tracers, transforms, modes and subclasses get the operators.
"""

from typing import Any

import torch
from torch import Tensor
from torch.overrides import has_torch_function_unary

from ._core import ALL_BITS, ARGSORT, NANS_LAST, ONLY_INDICES, SELECT
from ._job import Job, key_type_of
from ._torch import empty, empty_like, in_forward_ad, is_intercepted, run

Pair = tuple[Tensor, Tensor]


def sort(t: Tensor, dim: int, descending: bool) -> Pair:
    if is_plain(t):
        needs_gradient = t.requires_grad and torch.is_grad_enabled()
        return Sort.apply(t, dim, descending) if needs_gradient else sort_kernel(t, dim, descending)
    if is_transformed():
        indices = argsort(t, dim, descending)
        return t.gather(dim, indices), indices
    values, indices = torch.ops.radixlab.sort.default(t, dim, descending)
    return values, indices


def argsort(t: Tensor, dim: int, descending: bool) -> Tensor:
    if is_plain(t):
        return argsort_kernel(t, dim, descending)
    return torch.ops.radixlab.argsort.default(t.detach(), dim, descending)


def select(t: Tensor, dim: int, descending: bool, first: int, k: int) -> Pair:
    """sort(t, dim, descending), narrowed to k ranks from `first`."""
    if is_plain(t):
        kernel = Select.apply if t.requires_grad and torch.is_grad_enabled() else select_kernel
        return kernel(t, dim, descending, first, k)
    if is_transformed():
        indices = torch.ops.radixlab.select.default(t.detach(), dim, descending, first, k)[1]
        return t.gather(dim, indices), indices
    values, indices = torch.ops.radixlab.select.default(t, dim, descending, first, k)
    return values, indices


def one_rank(t: Tensor, dim: int, descending: bool, rank: int, keepdim: bool, select: Any = select) -> Pair:
    if t.ndim == 0:
        return sort(t, dim, descending)
    values, indices = select(t, dim, descending, rank, 1)
    return (values, indices) if keepdim else (values.squeeze(dim), indices.squeeze(dim))


def median(t: Tensor, dim: int, keepdim: bool, select: Any = select) -> Pair:
    """The lower of two middle keys, or the first NaN if there is one."""
    middle = one_rank(t, dim, False, (t.shape[dim] - 1) // 2 if t.ndim else 0, keepdim, select)
    if not t.is_floating_point():
        return middle
    greatest = one_rank(t, dim, True, 0, keepdim, select)
    is_nan = greatest[0].isnan()
    return torch.where(is_nan, greatest[0], middle[0]), torch.where(is_nan, greatest[1], middle[1])


def is_plain(t: Tensor) -> bool:
    if type(t) is not Tensor and type(t) is not torch.nn.Parameter:
        check_tensor(t)
        if type(t).__name__ == "DTensor":
            from . import _dtensor  # noqa: F401 (it registers the rules, and is slow to import)
        return False
    return bool(
        not (
            torch.compiler.is_compiling()
            or has_torch_function_unary(t)
            or is_intercepted()
            or in_forward_ad()
        )
        and (t.is_cuda or t.is_cpu)
        and t.layout is torch.strided
        and not t.is_nested
    )


def is_transformed() -> bool:
    """A custom operator has no forward-mode formula, and torch.func cannot use its backward one."""
    return in_forward_ad() or bool(torch._C._are_functorch_transforms_active())


def check_tensor(t: object) -> None:
    if not isinstance(t, Tensor):
        raise TypeError(f"radixlab.torch takes a tensor, not {type(t).__qualname__}")


def checked_dim(dim: int, dimensions: int) -> int:
    """As in PyTorch, a tensor of no dimensions counts as having one."""
    dimensions = dimensions or 1
    if not -dimensions <= dim < dimensions:
        valid = f"[{-dimensions}, {dimensions - 1}]"
        raise IndexError(f"Dimension out of range (expected to be in range of {valid}, but got {dim})")
    return dim % dimensions


def run_rows(
    rows: Tensor,
    descending: bool,
    options: int,
    values: Tensor | None,
    indices: Tensor,
    first: int = 0,
    k: int = 0,
) -> None:
    """All three tensors are contiguous. The job is filled in by position, which is quicker."""
    count, gpu = rows.numel(), rows.is_cuda
    length = rows.shape[-1] if rows.ndim > 1 else count
    job = Job(
        gpu,
        0 if gpu else torch.get_num_threads(),
        key_type_of(rows.dtype),
        count,
        length if length < count else 0,
        indices.itemsize,
        descending,
        options | NANS_LAST | (ONLY_INDICES if values is None else 0),
        0,
        ALL_BITS,
        0,
        0,
        False,
        first,
        k,
    )
    run(job, rows, None, None, values, indices)


def sort_into(t: Tensor, dim: int, descending: bool, values: Tensor | None, indices: Tensor) -> None:
    """The results come from empty_like(t), which gives them the strides that torch.sort gives its own."""
    if dim == -1 and t.is_contiguous() and not t.is_neg():
        run_rows(t, descending, ARGSORT, values, indices)
        return
    dim = checked_dim(dim, t.ndim)
    if dim < t.ndim - 1:
        t, indices = t.transpose(dim, -1), indices.transpose(dim, -1)
        values = None if values is None else values.transpose(dim, -1)
    rows = t.contiguous().resolve_neg()
    if indices.is_contiguous():
        run_rows(rows, descending, ARGSORT, values, indices)
        return
    # These indices are copied anyway, and narrow ones make that cheaper.
    row_indices = torch.empty_like(rows, dtype=torch.int32 if rows.shape[-1] <= 1 << 31 else torch.int64)
    row_values = None if values is None else torch.empty_like(rows)
    run_rows(rows, descending, ARGSORT, row_values, row_indices)
    indices.copy_(row_indices)
    if values is not None:
        values.copy_(row_values)


def sort_kernel(t: Tensor, dim: int = -1, descending: bool = False) -> Pair:
    values, indices = empty_like(t, t.dtype, torch.int64)
    sort_into(t, dim, descending, values, indices)
    return values, indices


def argsort_kernel(t: Tensor, dim: int = -1, descending: bool = False) -> Tensor:
    (indices,) = empty_like(t, torch.int64)
    sort_into(t, dim, descending, None, indices)
    return indices


def selection_shape(t: Tensor, dim: int, first: int, k: int) -> tuple[int, ...]:
    """dim is not negative."""
    shape = tuple(t.shape)
    if not shape or first < 0 or k < 0 or first + k > shape[dim]:
        raise RuntimeError(f"dimension {dim} of the shape {shape} has no {k} ranks from {first}")
    return (*shape[:dim], k, *shape[dim + 1 :])


def select_kernel(t: Tensor, dim: int, descending: bool, first: int, k: int) -> Pair:
    """The results are contiguous, as torch.topk's are."""
    dim = checked_dim(dim, t.ndim)
    shape = selection_shape(t, dim, first, k)
    if dim < t.ndim - 1:
        values, indices = select_kernel(t.transpose(dim, -1), -1, descending, first, k)
        return values.transpose(dim, -1).contiguous(), indices.transpose(dim, -1).contiguous()
    values, indices = empty(t, shape, t.dtype, torch.int64)
    rows = t if t.is_contiguous() and not t.is_neg() else t.contiguous().resolve_neg()
    run_rows(rows, descending, SELECT, values, indices, first, 0 if 0 in shape else k)
    return values, indices


def fake_argsort(t: Tensor, dim: int = -1, descending: bool = False) -> Tensor:
    key_type_of(t.dtype)
    checked_dim(dim, t.ndim)
    return torch.empty_like(t, dtype=torch.int64)


def fake_sort(t: Tensor, dim: int = -1, descending: bool = False) -> Pair:
    return torch.empty_like(t), fake_argsort(t, dim)


def fake_select(t: Tensor, dim: int, descending: bool, first: int, k: int) -> Pair:
    key_type_of(t.dtype)
    shape = selection_shape(t, checked_dim(dim, t.ndim), first, k)
    return t.new_empty(shape), t.new_empty(shape, dtype=torch.int64)


def save_for_backward(ctx: Any, inputs: tuple[Any, ...], output: Pair) -> None:
    ctx.shape, ctx.dim, ctx.other_inputs = inputs[0].shape, inputs[1], len(inputs) - 1
    ctx.save_for_backward(output[1])
    ctx.set_materialize_grads(False)  # or the indices would get a gradient of zeros


def scatter_gradient(ctx: Any, gradient: Tensor | None, _of_indices: None) -> tuple[Tensor | None, ...]:
    if gradient is not None:
        zeros = gradient.new_zeros(ctx.shape)
        scatter = zeros.scatter_ if type(zeros) is Tensor else zeros.scatter  # a DTensor may have to move
        gradient = scatter(ctx.dim, ctx.saved_tensors[0], gradient)
    return gradient, *[None] * ctx.other_inputs


def with_gradient(name: str, kernel: Any) -> Any:
    """The operator's gradient around its kernel, for a plain tensor."""

    def forward(ctx: Any, *inputs: Any) -> Any:
        result = kernel(*inputs)
        save_for_backward(ctx, inputs, result)
        return result

    methods = {"forward": staticmethod(forward), "backward": staticmethod(scatter_gradient)}
    return type(name, (torch.autograd.Function,), methods)


Sort, Select = with_gradient("Sort", sort_kernel), with_gradient("Select", select_kernel)


def batched_argsort(
    _info: Any, in_dims: tuple[int, ...], t: Tensor, dim: int = -1, descending: bool = False
) -> tuple[Tensor, int]:
    dim = checked_dim(dim, t.ndim - 1)
    if t.ndim == 1:
        return torch.zeros_like(t, dtype=torch.int64), 0
    return torch.ops.radixlab.argsort.default(t.movedim(in_dims[0], 0), dim + 1, descending), 0


def batched_sort(
    _info: Any, in_dims: tuple[int, ...], t: Tensor, dim: int = -1, descending: bool = False
) -> tuple[Pair, tuple[int, int]]:
    dim = checked_dim(dim, t.ndim - 1)
    if t.ndim == 1:
        return (t.clone(), torch.zeros_like(t, dtype=torch.int64)), (0, 0)
    return torch.ops.radixlab.sort.default(t.movedim(in_dims[0], 0), dim + 1, descending), (0, 0)


def batched_select(
    _info: Any, in_dims: tuple[int, ...], t: Tensor, dim: int, *rest: Any
) -> tuple[Pair, tuple[int, int]]:
    dim = checked_dim(dim, t.ndim - 1)
    return torch.ops.radixlab.select.default(t.movedim(in_dims[0], 0), dim + 1, *rest), (0, 0)


def register(name: str, schema: str, kernel: Any, fake: Any, batched: Any) -> None:
    torch.library.define(name, schema, tags=(torch.Tag.pt2_compliant_tag,))
    torch.library.impl(name, ("cpu", "cuda"), kernel)
    torch.library.register_fake(name, fake)
    torch.library.register_vmap(name, batched)


SORT_ARGUMENTS = "(Tensor t, int dim=-1, bool descending=False)"
SELECT_ARGUMENTS = "(Tensor t, int dim, bool descending, SymInt first, SymInt k)"
register("radixlab::sort", f"{SORT_ARGUMENTS} -> (Tensor, Tensor)", sort_kernel, fake_sort, batched_sort)
register("radixlab::argsort", f"{SORT_ARGUMENTS} -> Tensor", argsort_kernel, fake_argsort, batched_argsort)
register(
    "radixlab::select", f"{SELECT_ARGUMENTS} -> (Tensor, Tensor)", select_kernel, fake_select, batched_select
)
torch.library.register_autograd("radixlab::sort", scatter_gradient, setup_context=save_for_backward)
torch.library.register_autograd("radixlab::select", scatter_gradient, setup_context=save_for_backward)
