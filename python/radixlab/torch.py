"""Drop-in replacements for torch.sort and torch.argsort, registered as torch.ops.radixlab.sort and argsort.

A plain tensor in eager mode skips the dispatcher, whose round trip through Python costs more than a small
sort. Tracers, transforms, modes and subclasses get the operators.
"""

from typing import Any

import torch
from torch import Tensor
from torch.overrides import has_torch_function_unary

from ._core import ARGSORT, NANS_LAST, ONLY_INDICES
from ._job import Job, key_type_of
from ._torch import empty_like, in_forward_ad, is_intercepted, run

__all__ = ["argsort", "sort"]


def sort(t: Tensor, dim: int = -1, descending: bool = False, stable: bool = True) -> torch.return_types.sort:
    """What torch.sort(t, stable=True) returns. The sort is stable whatever `stable` says."""
    if _is_plain(t):
        if t.requires_grad and torch.is_grad_enabled():
            return torch.return_types.sort(_Sort.apply(t, dim, descending))
        return torch.return_types.sort(_sort(t, dim, descending))
    if in_forward_ad() or torch._C._are_functorch_transforms_active():
        # A custom operator has no forward-mode formula, and torch.func cannot use its backward one.
        indices = argsort(t, dim, descending)
        return torch.return_types.sort((t.gather(dim, indices), indices))
    return torch.return_types.sort(torch.ops.radixlab.sort.default(t, dim, descending))


def argsort(t: Tensor, dim: int = -1, descending: bool = False, stable: bool = True) -> Tensor:
    """What torch.argsort(t, stable=True) returns. The sort is stable whatever `stable` says."""
    if _is_plain(t):
        return _argsort(t, dim, descending)
    return torch.ops.radixlab.argsort.default(t.detach(), dim, descending)


def _is_plain(t: Tensor) -> bool:
    if type(t) is not Tensor and type(t) is not torch.nn.Parameter:
        if not isinstance(t, Tensor):
            raise TypeError(f"radixlab.torch takes a tensor, not {type(t).__qualname__}")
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


def _checked_dim(dim: int, dimensions: int) -> int:
    """As in PyTorch, a tensor of no dimensions counts as having one."""
    dimensions = dimensions or 1
    if not -dimensions <= dim < dimensions:
        valid = f"[{-dimensions}, {dimensions - 1}]"
        raise IndexError(f"Dimension out of range (expected to be in range of {valid}, but got {dim})")
    return dim % dimensions


def _sort_rows(
    rows: Tensor, descending: bool, values: Tensor | None, indices: Tensor, index_bytes: int
) -> None:
    """All three are contiguous."""
    count, gpu = rows.numel(), rows.is_cuda
    length = rows.shape[-1] if rows.ndim > 1 else count
    nans = 0 if gpu else NANS_LAST  # on the GPU, torch.sort orders NaNs by their bits, as CUB does
    job = Job(
        gpu,
        0 if gpu else torch.get_num_threads(),
        key_type_of(rows.dtype),
        count,
        length if length < count else 0,
        index_bytes,
        descending,
        ARGSORT | nans | (ONLY_INDICES if values is None else 0),
    )
    run(job, rows, None, None, values, indices)


def _sort_into(t: Tensor, dim: int, descending: bool, values: Tensor | None, indices: Tensor) -> None:
    """The results come from empty_like(t), which gives them the strides that torch.sort gives its own."""
    if dim == -1 and t.is_contiguous() and not t.is_neg():
        _sort_rows(t, descending, values, indices, 8)
        return
    dim = _checked_dim(dim, t.ndim)
    if dim < t.ndim - 1:
        t, indices = t.transpose(dim, -1), indices.transpose(dim, -1)
        values = None if values is None else values.transpose(dim, -1)
    rows = t.contiguous().resolve_neg()
    if indices.is_contiguous():
        _sort_rows(rows, descending, values, indices, 8)
        return
    # These indices are copied anyway, and narrow ones make that cheaper.
    narrow = rows.shape[-1] <= 1 << 31
    row_indices = torch.empty_like(rows, dtype=torch.int32 if narrow else torch.int64)
    row_values = None if values is None else torch.empty_like(rows)
    _sort_rows(rows, descending, row_values, row_indices, 4 if narrow else 8)
    indices.copy_(row_indices)
    if values is not None:
        values.copy_(row_values)


def _sort(t: Tensor, dim: int = -1, descending: bool = False) -> tuple[Tensor, Tensor]:
    values, indices = empty_like(t, t.dtype, torch.int64)
    _sort_into(t, dim, descending, values, indices)
    return values, indices


def _argsort(t: Tensor, dim: int = -1, descending: bool = False) -> Tensor:
    (indices,) = empty_like(t, torch.int64)
    _sort_into(t, dim, descending, None, indices)
    return indices


def _fake_argsort(t: Tensor, dim: int = -1, descending: bool = False) -> Tensor:
    key_type_of(t.dtype)
    _checked_dim(dim, t.ndim)
    return torch.empty_like(t, dtype=torch.int64)


def _fake_sort(t: Tensor, dim: int = -1, descending: bool = False) -> tuple[Tensor, Tensor]:
    return torch.empty_like(t), _fake_argsort(t, dim)


def _save_for_backward(ctx: Any, inputs: tuple[Tensor, int, bool], output: tuple[Tensor, Tensor]) -> None:
    ctx.dim = inputs[1]
    ctx.save_for_backward(output[1])
    ctx.set_materialize_grads(False)  # or the indices would get a gradient of zeros


def _backward(ctx: Any, gradient: Tensor | None, _of_indices: None) -> tuple[Tensor | None, None, None]:
    if gradient is not None:
        gradient = torch.zeros_like(gradient).scatter(ctx.dim, ctx.saved_tensors[0], gradient)
    return gradient, None, None


class _Sort(torch.autograd.Function):  # type: ignore[misc]
    """The operator's gradient, for a plain tensor."""

    @staticmethod
    def forward(ctx: Any, t: Tensor, dim: int, descending: bool) -> tuple[Tensor, Tensor]:
        result = _sort(t, dim, descending)
        _save_for_backward(ctx, (t, dim, descending), result)
        return result

    backward = staticmethod(_backward)


def _batched_argsort(
    _info: Any, in_dims: tuple[int, ...], t: Tensor, dim: int = -1, descending: bool = False
) -> tuple[Tensor, int]:
    dim = _checked_dim(dim, t.ndim - 1)
    if t.ndim == 1:
        return torch.zeros_like(t, dtype=torch.int64), 0
    return torch.ops.radixlab.argsort.default(t.movedim(in_dims[0], 0), dim + 1, descending), 0


def _batched_sort(
    _info: Any, in_dims: tuple[int, ...], t: Tensor, dim: int = -1, descending: bool = False
) -> tuple[tuple[Tensor, Tensor], tuple[int, int]]:
    dim = _checked_dim(dim, t.ndim - 1)
    if t.ndim == 1:
        return (t.clone(), torch.zeros_like(t, dtype=torch.int64)), (0, 0)
    return torch.ops.radixlab.sort.default(t.movedim(in_dims[0], 0), dim + 1, descending), (0, 0)


def _register(name: str, returns: str, kernel: Any, fake: Any, batched: Any) -> None:
    schema = f"(Tensor t, int dim=-1, bool descending=False) -> {returns}"
    torch.library.define(name, schema, tags=(torch.Tag.pt2_compliant_tag,))
    torch.library.impl(name, ("cpu", "cuda"), kernel)
    torch.library.register_fake(name, fake)
    torch.library.register_vmap(name, batched)


_register("radixlab::sort", "(Tensor, Tensor)", _sort, _fake_sort, _batched_sort)
_register("radixlab::argsort", "Tensor", _argsort, _fake_argsort, _batched_argsort)
torch.library.register_autograd("radixlab::sort", _backward, setup_context=_save_for_backward)
