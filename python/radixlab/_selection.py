"""topk, quantile and median."""

import math
import operator
from collections.abc import Sequence
from numbers import Number
from typing import TYPE_CHECKING, Any

from ._arguments import Array, Integers, Keys, checked_axis
from ._job import is_float, is_time, name_of
from ._libraries import library_of, through_library
from ._library import Library
from ._request import Request
from ._shortcut import MOST_KEYS_TO_SORT, quick_median, with_shortcut

if TYPE_CHECKING:
    from ._quantiles import Places

Axes = int | Sequence[int] | None

# Each selection reads every key, so more quantiles than this share one sort.
MOST_SELECTIONS = 3


@through_library
def topk(
    a: Keys,
    k: int,
    axis: int | None = -1,
    *,
    largest: bool = True,
    lengths: Integers | None = None,
    offsets: Integers | None = None,
    dtype: Any = None,
    threads: int | None = None,
) -> tuple[Keys, Any]:
    """Returns the k largest keys along an axis, in order, and their indices: the start of the stable sort.

    Keys that tie are taken by position. NaNs are greater than infinity.

    largest: False gives the k smallest.
    lengths: how many keys at the start of each row count. Its shape is that of `a` without the axis.
    offsets: selects from each a[offsets[i]:offsets[i + 1]] of a 1-D array. The results have a row for each.
        With either, a segment of fewer than k keys is padded with the key 0 and the index -1.
    dtype: of the indices, int64 or int32.
    threads: the most that a selection on the CPU uses.
    """
    k = operator.index(k)
    if k < 0:
        raise ValueError(f"k must be 0 or more, not {k}")
    if lengths is not None and offsets is not None:
        raise ValueError("topk takes lengths or offsets, not both")
    request = Request(a, axis, largest, offsets=offsets, threads=threads)
    dtype = request.index_dtype(dtype)
    if lengths is not None:
        request.limit_rows(lengths)
    elif offsets is None and k > request.keys.shape[-1]:
        raise ValueError(f"k is {k}, and the axis has {request.keys.shape[-1]} keys")
    keys, indices = request.select(0, k, dtype)
    return request.deliver(keys, a.dtype), request.deliver(indices, dtype)


@through_library
def quantile(
    a: Array,
    q: float | Sequence[float] | Array,
    axis: Axes = None,
    *,
    method: str = "linear",
    threads: int | None = None,
) -> Any:
    """Returns what numpy.quantile does, by any of its methods, in an array of the same library and device.

    q: from 0 to 1. If there are several, their axes come first in the result.
    axis: one or more axes to reduce, or None for all. Where they hold a NaN, the result is NaN.
    """
    from ._quantiles import locate  # imports NumPy

    request = reduction(a, axis, threads, "quantile")
    library, count = request.library, request.keys.shape[-1]
    check_readable(q)
    places = locate(q, count, method, name_of(a.dtype))
    is_small = library.name == "NumPy" and request.keys.size <= MOST_KEYS_TO_SORT
    if 0 < len(places.low) <= MOST_SELECTIONS and not is_small:
        columns = [select_quantile(request, places, i) for i in range(len(places.low))]
        result = columns[0] if len(columns) == 1 else library.module.concatenate(columns, -1)
        result = spread_nans(request, result)
    else:
        result = quantiles_by_sorting(request, places)
    shape = (*places.shape, *result.shape[:-1])
    return (library.module.moveaxis(result, -1, 0) if result.ndim > 1 else result).reshape(shape)[()]


@with_shortcut(quick_median)
@through_library
def median(a: Array, axis: Axes = None, *, threads: int | None = None) -> Any:
    """Returns what numpy.median does: the middle key, or the mean of the middle two. See `quantile`."""
    request = reduction(a, axis, threads, "median")
    library, count = request.library, request.keys.shape[-1]
    dtype = name_of(a.dtype) if is_float(a.dtype) else "float64"
    middle = request.select((count - 1) // 2, 2 - count % 2)[0]
    if count % 2 == 0:
        middle = library.convert(middle, "float32" if dtype.endswith("float16") else dtype)
        middle = (middle[..., :1] + middle[..., 1:]) / 2
    return spread_nans(request, library.convert(middle, dtype))[..., 0][()]


def reduction(a: Any, axis: Axes, threads: int | None, name: str) -> Request:
    """A request with one row for each result."""
    library = library_of(a)
    a = library.adopt(a)
    if is_time(a.dtype):
        raise TypeError(f"{name} takes numbers, not {a.dtype}")
    if isinstance(axis, Sequence):
        axes = tuple(checked_axis(one, a.ndim) for one in axis)
        if len(set(axes)) < len(axes):
            raise ValueError(f"axis {tuple(axis)} repeats an axis")
        kept = a.ndim - len(axes)
        a = library.module.moveaxis(a, axes, tuple(range(kept, a.ndim)))
        a, axis = a.reshape(*a.shape[:kept], math.prod(a.shape[kept:])), -1
    request = Request(a, axis, threads=threads)
    if request.keys.shape[-1] == 0:
        raise ValueError(f"there is no {name} of no keys")
    return request


def check_readable(q: Any) -> None:
    """The host works out the ranks from q."""
    if isinstance(q, Number) or not hasattr(q, "dtype"):
        return
    library = library_of(q)
    library.adopt(q)
    if library.is_traced(q):
        raise TypeError("q must be known when the function is traced; make it a static argument")
    if library.is_capturing(q):
        raise ValueError("a CUDA graph cannot capture reading q from the GPU; pass a number or a list")
    if getattr(q, "requires_grad", False) and library.records_gradient(q):
        raise TypeError("a quantile has no gradient for q; pass q.detach()")


def select_quantile(request: Request, places: "Places", i: int) -> Any:
    first = places.low[i]
    keys = request.select(first, places.high[i] - first + 1)[0]
    if places.weights is None:
        return keys
    low, high = keys[..., :1], keys[..., -1:]
    near = low if places.near[i] == first else high
    return interpolate(request.library, low, high, near, places.weights[i], places.dtype)


def quantiles_by_sorting(request: Request, places: "Places") -> Any:
    library = request.library
    if library.is_capturing(request.keys):
        raise ValueError(f"a CUDA graph can capture at most {MOST_SELECTIONS} quantiles in one call")
    keys = request.sorted_keys()

    def at(ranks: list[int]) -> Any:
        return library.take_in_rows(keys, library.from_list(ranks, "int64", keys))

    result = at(places.near)
    if places.weights is not None:
        weights = library.from_list(places.weights, places.dtype, keys)
        result = interpolate(library, at(places.low), at(places.high), result, weights, places.dtype)
    return spread_nans(request, result, keys[..., -1:])


def interpolate(library: Library, low: Any, high: Any, near: Any, weight: Any, dtype: str) -> Any:
    convert = library.convert
    if is_float(low.dtype):
        gap = convert(high - low, dtype)
    else:
        # Exact even for keys that no float holds. It is negative only if it wrapped round.
        whole = convert(high, "int64") - convert(low, "int64")
        gap = convert(whole, dtype)
        gap = library.module.where(whole < 0, gap + 2.0 ** (8 * whole.dtype.itemsize), gap)
    return convert(convert(near, dtype) + gap * weight, dtype)


def spread_nans(request: Request, result: Any, greatest: Any = None) -> Any:
    """NaNs sort last, so a row has one if its greatest key is one."""
    library, keys = request.library, request.keys
    if not is_float(keys.dtype):
        return result
    if greatest is None:
        greatest = request.select(keys.shape[-1] - 1, 1)[0]
    greatest = library.convert(greatest, name_of(result.dtype))
    return library.module.where(library.module.isnan(greatest), greatest, result)
