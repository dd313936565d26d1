"""Chooses how radixlab.torch reaches the kernels, by the kind of tensor and by what is watching.

A plain tensor in eager mode goes through PyTorch's own operator, for its gradient in C++. The call names a
dispatch key that no tensor has, under which radixlab's kernel is registered, so other callers never meet it.
Tracers, transforms, modes and subclasses get torch.ops.radixlab.

Names are imported one by one. For `module.name`, torch.compile adds a slow check to every call.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.compiler import is_dynamo_compiling
from torch.overrides import has_torch_function_unary

from ._job import key_type_of
from ._torch_operators import ARGSORT, SELECT, SORT, checked_dim, in_forward_ad, is_intercepted

KEYS = torch.DispatchKeySet(torch.DispatchKey.AutogradCPU).add(torch._C._parse_dispatch_key("CustomRNGKeyId"))


def plainly(operator: Any) -> Callable[..., Any]:
    """Returns None for a tensor that is not plain, and for a call that fails: the checked route says why."""
    redispatch = operator._handle.redispatch_boxed

    def call(t: Tensor, *arguments: Any, **options: Any) -> Any:
        if not is_plain(t) or t.is_neg():
            return None
        try:
            return redispatch(KEYS, t, *arguments, **options)
        except (RuntimeError, IndexError, ValueError):
            return None

    return call


aten = torch.ops.aten
plain_sort, plain_topk = plainly(aten.sort.stable), plainly(aten.topk.default)
plain_kthvalue, plain_median = plainly(aten.kthvalue.default), plainly(aten.median.dim)
plain_median_of_all = plainly(aten.median.default)


def check_tensor(t: object) -> None:
    if not isinstance(t, Tensor):
        raise TypeError(f"radixlab.torch takes a tensor, not {type(t).__qualname__}")
    if type(t).__name__ == "DTensor":
        from . import _dtensor  # noqa: F401 (it registers the rules, and is slow to import)


def checked(t: Tensor, dim: int) -> tuple[int, int]:
    """The dimension, not negative, and its length."""
    check_tensor(t)
    if not is_dynamo_compiling():  # which warns of any cache that it traces
        key_type_of(t.dtype)
    shape = t.shape
    dim = checked_dim(dim, len(shape))
    return dim, shape[dim] if shape else 1


def is_plain(t: Tensor) -> bool:
    return (type(t) is Tensor or type(t) is torch.nn.Parameter) and not (
        is_dynamo_compiling() or has_torch_function_unary(t) or is_intercepted()
    )


def is_transformed() -> bool:
    """A custom operator has no forward-mode formula, and torch.func cannot use its backward one."""
    return in_forward_ad() or bool(torch._C._are_functorch_transforms_active())


def any_argsort(t: Tensor, dim: int, descending: bool) -> Tensor:
    return ARGSORT(t.detach() if t.requires_grad or in_forward_ad() else t, dim, descending)


def any_sort(t: Tensor, dim: int, descending: bool) -> Any:
    # Each function that is traced costs every compiled call a check, and the operator finds the same errors.
    if not is_dynamo_compiling() or type(t) is not Tensor:
        if results := plain_sort(t, stable=True, dim=dim, descending=descending):
            return results
        checked(t, dim)
    if is_transformed():
        indices = ARGSORT(t.detach(), dim, descending)
        return t.gather(dim, indices), indices
    return SORT(t, dim, descending)


def any_median(t: Tensor, dim: int, keepdim: bool) -> Any:
    return any_select(t, dim, False, (t.shape[dim] - 1) // 2 if t.ndim else 0, 1, keepdim, nan_wins=True)


def any_select(
    t: Tensor, dim: int, descending: bool, first: int, k: int, keepdim: bool = True, nan_wins: bool = False
) -> Any:
    if t.ndim == 0:
        return any_sort(t, dim, descending)
    if is_transformed():
        indices = SELECT(t.detach(), dim, descending, first, k, nan_wins)[1]
        values = t.gather(dim, indices)
    else:
        values, indices = SELECT(t, dim, descending, first, k, nan_wins)
    return (values, indices) if keepdim else (values.squeeze(dim), indices.squeeze(dim))


def median_of_all(t: Tensor) -> Tensor:
    if (value := plain_median_of_all(t)) is not None:
        return value
    value = any_median(t.detach().reshape(-1), 0, False)[0]
    if not t.is_floating_point() or not ((t.requires_grad and torch.is_grad_enabled()) or is_transformed()):
        return value
    # torch.median shares the gradient among the keys that equal the median, and so does max() among its ties.
    # The sign keeps a median of -inf from tying with the keys that are masked.
    sign = torch.where(value < 0, -1, 1)
    return torch.where((t == value) | t.isnan(), t * sign, -torch.inf).max() * sign
