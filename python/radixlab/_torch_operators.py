"""torch.ops.radixlab: the schemas, and the rules for gradients, vmap and tracing. The kernels are C++.

Their gradients are in Python, and passing through it takes longer than a small sort. So `sort` and `select`
end in the twins `_sort` and `_select`, which have no gradient, and a compiled graph calls only those.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad

from . import _core
from ._job import Job, key_type_of

Pair = tuple[Tensor, Tensor]

SORT_SCHEMA = "(Tensor t, int dim=-1, bool descending=False)"
# Ranks `first` to `first + k - 1` of the sort. With k = 1, nan_wins gives the first NaN if there is one.
SELECT_SCHEMA = "(Tensor t, int dim, bool descending, SymInt first, SymInt k, bool nan_wins=False)"
# Any job of radixlab._job.
JOB_SCHEMA = "SymInt[] job, Tensor keys, Tensor? values, Tensor? offsets"


def is_intercepted() -> bool:
    """Whether a tracer, transform or dispatch mode is watching. Those see only operators."""
    return bool(
        torch._C._len_torch_dispatch_stack()
        or torch._C._are_functorch_transforms_active()
        or torch._C._is_tracing()
    )


def in_forward_ad() -> bool:
    return bool(forward_ad._current_level >= 0)


def checked_dim(dim: int, dimensions: int) -> int:
    """As in PyTorch, a tensor of no dimensions counts as having one."""
    dimensions = dimensions or 1
    if not -dimensions <= dim < dimensions:
        valid = f"[{-dimensions}, {dimensions - 1}]"
        raise IndexError(f"Dimension out of range (expected to be in range of {valid}, but got {dim})")
    return dim % dimensions


def fake_argsort(t: Tensor, dim: int = -1, descending: bool = False) -> Tensor:
    key_type_of(t.dtype)
    checked_dim(dim, t.ndim)
    return torch.empty_like(t, dtype=torch.int64)


def fake_sort(t: Tensor, dim: int = -1, descending: bool = False) -> Pair:
    return torch.empty_like(t), fake_argsort(t, dim)


def fake_select(t: Tensor, dim: int, descending: bool, first: int, k: int, nan_wins: bool = False) -> Pair:
    key_type_of(t.dtype)
    dim, shape = checked_dim(dim, t.ndim), tuple(t.shape)
    if not shape or first < 0 or k < 0 or first + k > shape[dim]:
        raise RuntimeError(f"dimension {dim} of the shape {shape} has no {k} ranks from {first}")
    shape = (*shape[:dim], k, *shape[dim + 1 :])
    return t.new_empty(shape), t.new_empty(shape, dtype=torch.int64)


def fake_run(fields: list[int], keys: Tensor, values: Tensor | None, _offsets: Any, shape: Any) -> Pair:
    job = Job._make(fields)
    indices = torch.int32 if job.value_bytes == 4 else torch.int64
    return (
        keys.new_empty(0 if job.options & _core.ONLY_INDICES else shape),
        keys.new_empty(shape if job.value_bytes else 0, dtype=indices if values is None else values.dtype),
    )


def batched(operator: Any, out_dims: Any) -> Callable[..., Any]:
    def rule(_info: Any, in_dims: tuple[int, ...], t: Tensor, dim: int = -1, *others: Any) -> Any:
        dim, t = checked_dim(dim, t.ndim - 1), t.movedim(in_dims[0], 0)
        if t.ndim > 1:
            return operator(t, dim + 1, *others), out_dims
        results = operator(t[:, None], 1, *others)  # a batch of scalars
        return results[:, 0] if out_dims == 0 else tuple(result[:, 0] for result in results), out_dims

    return rule


def define(name: str, schema: str, fake: Any = None, tags: tuple[Any, ...] = ()) -> Any:
    torch.library.define(f"radixlab::{name}", schema, tags=(torch.Tag.pt2_compliant_tag, *tags))
    if fake is not None:
        torch.library.register_fake(f"radixlab::{name}", fake)
    return getattr(torch.ops.radixlab, name).default


class Scatter(torch.autograd.Function):  # type: ignore[misc]
    """Runs `_sort` or `_select`. Each value's gradient goes back to where its key was."""

    @staticmethod
    def forward(ctx: Any, t: Tensor, twin: Any, arguments: tuple[Any, ...]) -> Pair:
        results: Pair = twin(t, *arguments)
        ctx.shape, ctx.dim = t.shape, arguments[0] if arguments else -1
        ctx.save_for_backward(results[1])
        ctx.set_materialize_grads(False)  # or the indices would get a gradient of zeros
        return results

    @staticmethod
    def backward(ctx: Any, gradient: Tensor | None, _of_indices: None) -> tuple[Tensor | None, None, None]:
        if gradient is None:
            return None, None, None
        zeros = gradient.new_zeros(ctx.shape)
        scatter = zeros.scatter_ if type(zeros) is Tensor else zeros.scatter  # a DTensor may have to move
        return scatter(ctx.dim, ctx.saved_tensors[0], gradient), None, None


def define_with_gradient(name: str, schema: str, fake: Any) -> Any:
    operator, twin = (define(one, f"{schema} -> (Tensor, Tensor)", fake) for one in (name, f"_{name}"))

    def with_gradient(t: Tensor, *arguments: Any) -> Any:
        needs_gradient = t.requires_grad and torch.is_grad_enabled()
        return Scatter.apply(t, twin, arguments) if needs_gradient else twin(t, *arguments)

    torch.library.impl(f"radixlab::{name}", "Autograd", with_gradient)
    for one in operator, twin:
        torch.library.register_vmap(one, batched(one, (0, 0)))
    return operator


SORT = define_with_gradient("sort", SORT_SCHEMA, fake_sort)
SELECT = define_with_gradient("select", SELECT_SCHEMA, fake_select)
ARGSORT = define("argsort", f"{SORT_SCHEMA} -> Tensor", fake_argsort)
torch.library.register_vmap(ARGSORT, batched(ARGSORT, 0))
define(
    "_run",
    f"({JOB_SCHEMA}, SymInt[] shape) -> (Tensor, Tensor)",
    fake_run,
    (torch.Tag.needs_fixed_stride_order,),
)
define("_run_into", f"({JOB_SCHEMA}, Tensor(a!)? sorted_keys, Tensor(b!)? sorted_values) -> ()")
define("_override", "(bool gpu, bool on) -> bool")
define("_calls_taken", "() -> int")
_core.register_torch()
