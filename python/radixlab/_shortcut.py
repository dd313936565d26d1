"""Shortcuts for the usual calls on a small NumPy array, where the general checks take longer than the sort.

Each returns None for a call that it leaves to the general route, which includes every call that is in error.
"""

import functools
import sys
from collections.abc import Callable
from typing import Any, cast

from ._arguments import wants_stable
from ._core import ARGSORT, NANS_LAST, ONLY_INDICES, SELECT, STABLE, sort_ndarray
from ._libraries import Function

MOST_KEYS = 1 << 17  # larger arrays need the huge pages that NumPy's allocator asks for
MOST_KEYS_TO_SORT = 1 << 13  # for a median or quantile; beyond this, selecting is quicker
THREADED_KEYS = 1 << 18  # from this many keys, `parallel` uses several threads


def with_shortcut(shortcut: Callable[..., Any]) -> Callable[[Function], Function]:
    def decorate(function: Function) -> Function:
        @functools.wraps(function)
        def wrapper(*arguments: Any, **options: Any) -> Any:
            numpy = sys.modules.get("numpy")
            if arguments and numpy and type(arguments[0]) is numpy.ndarray:
                result = shortcut(numpy, *arguments, **options) if options else shortcut(numpy, *arguments)
                if result is not None:
                    return result
            return function(*arguments, **options)

        return cast(Function, wrapper)

    return decorate


def sorter(job_options: int) -> Callable[..., Any]:
    def shortcut(
        numpy: Any,
        a: Any,
        /,
        axis: Any = -1,
        kind: Any = None,
        *surplus: Any,
        stable: Any = None,
        descending: Any = False,
        **others: Any,
    ) -> Any:
        if surplus or others or a.size > MOST_KEYS:
            return None
        options = job_options
        if (kind is not None or stable) and wants_stable(kind, stable):
            options |= STABLE
        if axis is None:
            a, axis = a.ravel(), -1
        if type(axis) is not int or not -a.ndim <= axis < a.ndim:
            return None
        rows = numpy.ascontiguousarray(a if axis == -1 else a.swapaxes(axis, -1))
        result = numpy.empty(rows.shape, numpy.int64 if options & ARGSORT else a.dtype)
        if not sort_ndarray(rows.__array_struct__, result.__array_struct__, options, descending):
            return None
        return result if axis == -1 else result.swapaxes(axis, -1)

    return shortcut


quick_sort, quick_argsort = sorter(NANS_LAST), sorter(NANS_LAST | ARGSORT | ONLY_INDICES)


def middle_integers(numpy: Any, a: Any, axis: Any) -> Any:
    """The middle key of the whole array, or the middle two. Floats would also need a search for NaNs."""
    is_whole = axis is None or (a.ndim == 1 and type(axis) is int and axis in (-1, 0))
    if not is_whole or a.dtype.kind not in "iu":
        return None
    keys, middle = a.ravel(), numpy.empty(2 - a.size % 2, a.dtype)
    return middle if sort_ndarray(keys.__array_struct__, middle.__array_struct__, SELECT, False) else None


def quick_median(numpy: Any, a: Any, /, axis: Any = None, *surplus: Any, **others: Any) -> Any:
    if surplus or others or not 0 < a.size <= MOST_KEYS:
        return None
    if a.dtype.char == "e":  # float16, whose mean is taken in float32
        return None
    keys = quick_sort(numpy, a, axis) if a.size <= MOST_KEYS_TO_SORT else middle_integers(numpy, a, axis)
    if keys is None:
        return None
    keys = numpy.moveaxis(keys, axis, 0) if axis and keys.ndim > 1 else keys
    half, is_float = len(keys) // 2, a.dtype.kind == "f"
    middle = keys[half] if is_float else keys[half].astype("float64")
    if len(keys) % 2 == 0:
        middle = (keys[half - 1] + middle) / middle.dtype.type(2)
    return numpy.where(keys[-1] != keys[-1], keys[-1], middle)[()] if is_float else middle


def quick_lexsort(columns: Any, axis: Any) -> Any:
    numpy = sys.modules.get("numpy")
    if not numpy or type(axis) is not int or axis not in (-1, 0):
        return None
    for key in columns:
        if type(key) is not numpy.ndarray or key.ndim != 1 or len(key) != len(columns[0]):
            return None
    # On integers of 1 or 2 bytes NumPy uses a radix sort, which beats ours on one thread.
    if len(columns[0]) < THREADED_KEYS and all(k.itemsize <= 2 and k.dtype.kind in "biu" for k in columns):
        return numpy.lexsort(columns)
    order = None
    for key in columns:
        step = quick_argsort(numpy, key if order is None else key.take(order))
        if step is None:
            return None
        order = step if order is None else order.take(step)
    return order
