"""Drop-in replacements for torch.sort, argsort, msort, topk, kthvalue and median, with their signatures.

enable() makes PyTorch's own functions use them.

Every result is a slice of the stable sort, in which all NaNs tie and are the greatest keys.
"""

import operator
import warnings
from typing import Any

import torch
from torch import Tensor, return_types

from ._overlap import check_apart, check_distinct_elements
from ._torch import Torch
from ._torch_calls import (
    any_argsort,
    any_median,
    any_select,
    any_sort,
    check_tensor,
    checked,
    is_plain,
    median_of_all,
    plain_kthvalue,
    plain_median,
    plain_topk,
)
from ._torch_operators import Pair
from ._torch_overrides import disable, enable

__all__ = ["argsort", "disable", "enable", "kthvalue", "median", "msort", "sort", "topk"]


def sort(
    input: Tensor,
    dim: int | None = None,
    descending: bool = False,
    stable: bool | None = True,
    *,
    out: Pair | None = None,
    axis: int | None = None,
) -> return_types.sort:
    """What torch.sort(input, stable=True) returns. The sort is stable whatever `stable` says."""
    results = any_sort(input, _dim(dim, axis), descending)
    return return_types.sort(results if out is None else _copy_to(out, results))


def argsort(
    input: Tensor,
    dim: int | None = None,
    descending: bool = False,
    stable: bool | None = True,
    *,
    out: Tensor | None = None,
    axis: int | None = None,
) -> Tensor:
    """What torch.argsort(input, stable=True) returns. The sort is stable whatever `stable` says."""
    indices = any_argsort(input, checked(input, _dim(dim, axis))[0], descending)
    return indices if out is None else _copy_to((out,), (indices,))[0]


def msort(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The values of a sort along the first dimension."""
    values = any_sort(input, 0, False)[0]
    return values if out is None else _copy_to((out,), (values,))[0]


def topk(
    input: Tensor,
    k: int,
    dim: int | None = None,
    largest: bool = True,
    sorted: bool = True,
    *,
    out: Pair | None = None,
    axis: int | None = None,
) -> return_types.topk:
    """What torch.topk returns. Keys that tie are taken by position, and the result is always sorted."""
    dim = _dim(dim, axis)
    if not (results := plain_topk(input, k, dim, largest)):
        (dim, length), k = checked(input, dim), _integer(k)
        if not 0 <= k <= length:
            raise RuntimeError(
                f"selected index k out of range: k is {k}, and the dimension has {length} keys"
            )
        results = any_select(input, dim, largest, 0, k)
    return return_types.topk(results if out is None else _copy_to(out, results))


def kthvalue(
    input: Tensor,
    k: int,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    out: Pair | None = None,
    axis: int | None = None,
    keepdims: bool = False,
) -> return_types.kthvalue:
    """What torch.kthvalue returns: the kth smallest key, counted from 1, and its index."""
    dim, keepdim = _dim(dim, axis), keepdim or keepdims
    if not (results := plain_kthvalue(input, k, dim, keepdim)):
        (dim, length), k = checked(input, dim), _integer(k)
        _check_has_keys("kthvalue", dim, length)
        if not 1 <= k <= length:
            raise RuntimeError(f"kthvalue(): selected number k out of range for dimension {dim}")
        results = any_select(input, dim, False, k - 1, 1, keepdim)
    return return_types.kthvalue(results if out is None else _copy_to(out, results))


def median(
    input: Tensor,
    dim: int | None = None,
    keepdim: bool = False,
    *,
    out: Pair | None = None,
    axis: int | None = None,
    keepdims: bool = False,
) -> Any:
    """What torch.median returns: the lower of two middle keys, or the first NaN if there is one.

    Along a dimension the result is (values, indices), and with none it is the median of all the keys.
    """
    if dim is None and axis is None:
        if keepdim or keepdims or out is not None:
            raise TypeError("median() takes keepdim and out only with a dim")
        checked(input, 0)
        return median_of_all(input) if input.numel() else torch.median(input)
    dim, keepdim = _dim(dim, axis), keepdim or keepdims
    if not (results := plain_median(input, dim, keepdim)):
        dim, length = checked(input, dim)
        _check_has_keys("median", dim, length)
        results = any_median(input, dim, keepdim)
    return return_types.median(results if out is None else _copy_to(out, results))


def _integer(k: Any) -> Any:
    """From NumPy's integers or a tensor of one. A symbolic k stays symbolic."""
    return k if isinstance(k, int | torch.SymInt) else operator.index(k)


def _dim(dim: int | None, axis: int | None) -> int:
    """PyTorch also takes NumPy's name for it."""
    if axis is None:
        return -1 if dim is None else dim
    if dim is not None:
        raise TypeError("got both dim and axis")
    return axis


def _check_has_keys(name: str, dim: int, length: int) -> None:
    if length == 0:
        raise IndexError(f"{name}(): Expected reduction dim {dim} to have non-zero size.")


def _copy_to(outs: Any, results: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    """PyTorch's rules for `out`, all checked before anything is written."""
    if not isinstance(outs, tuple | list) or len(outs) != len(results):
        raise TypeError(f"out must be a tuple of {len(results)} tensors")
    for out, result in zip(outs, results, strict=True):
        check_tensor(out)
        if (out.dtype, out.device) != (result.dtype, result.device):
            wanted = f"dtype {result.dtype} on {result.device}"
            raise RuntimeError(f"Expected out tensor to have {wanted}, but got {out.dtype} on {out.device}")
        if (out.requires_grad or result.requires_grad) and torch.is_grad_enabled():
            raise RuntimeError("functions with out=... arguments don't support automatic differentiation")
    for out, result in zip(outs, results, strict=True):
        if out.shape != result.shape:
            if out.numel():
                shapes = f"from {list(out.shape)} to {list(result.shape)}"
                warnings.warn(f"An output with one or more elements was resized, {shapes}", stacklevel=3)
            out.resize_(result.shape)
    if all(is_plain(out) and not out.is_meta for out in outs):
        _check_memory(outs)
    for out, result in zip(outs, results, strict=True):
        out.copy_(result)
    return tuple(outs)


def _check_memory(outs: Any) -> None:
    library = Torch()
    try:
        for out in outs:
            library.check_writable(out)
            check_distinct_elements(library, out)
        if len(outs) == 2:
            check_apart(library, *outs)
    except ValueError as error:
        raise RuntimeError(str(error)) from None  # the kind that PyTorch raises
