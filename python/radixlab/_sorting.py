"""sort, argsort, sort_pairs and lexsort."""

from collections.abc import Sequence
from typing import Any

from . import _core
from ._arguments import Array, Integers, Keys, Kind, Nans, Values, wants_stable
from ._libraries import library_of, through_library
from ._overlap import check_apart
from ._request import Request
from ._shortcut import quick_argsort, quick_lexsort, quick_sort, with_shortcut


@with_shortcut(quick_sort)
@through_library
def sort(
    a: Keys,
    axis: int | None = -1,
    kind: Kind | None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
    nans: Nans = "last",
    bits: tuple[int, int] | None = None,
    offsets: Integers | None = None,
    out: Keys | None = None,
    threads: int | None = None,
) -> Keys:
    """Returns a sorted copy of `a`, of the same library and on the same device.

    axis: the axis to sort along, or None to flatten.
    kind, stable: as in NumPy. A stable sort keeps zeros of either sign in their order, and NaNs too.
    nans: "last" makes every NaN greater than infinity, so that descending puts them first. "bits" is CUB's
        order, with NaNs that have the sign bit set before -inf.
    bits: (begin, end) sorts, stably, by only those bits of each key's order-preserving unsigned form.
    offsets: sorts each a[offsets[i]:offsets[i + 1]] of a 1-D array on its own. The rest is copied.
    out: where to put the result. It may be `a`.
    threads: the most that a sort on the CPU uses.
    """
    request = Request(a, axis, descending, nans, bits, offsets, threads)
    if wants_stable(kind, stable):
        request.options |= _core.STABLE
    request.check_out(out, a.dtype)
    delivered: Keys = request.deliver(request.sorted_keys(out), a.dtype, out)
    return delivered


@with_shortcut(quick_argsort)
@through_library
def argsort(
    a: Any,
    axis: int | None = -1,
    kind: Kind | None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
    nans: Nans = "last",
    bits: tuple[int, int] | None = None,
    offsets: Integers | None = None,
    out: Array | None = None,
    dtype: Any = None,
    threads: int | None = None,
) -> Any:
    """Returns the indices that sort `a`, always stably, in either order. The arguments are those of `sort`.

    dtype: int64 or int32. By default that of `out`, or else int64 where the library has it.
    With offsets an index counts from its segment's start, and is -1 outside all segments.
    """
    wants_stable(kind, stable)
    if a.ndim == 0 and axis in (-1, 0):
        axis = None  # as in NumPy, which refuses to sort such an array but gives its argsort
    request = Request(a, axis, descending, nans, bits, offsets, threads)
    dtype = request.index_dtype(getattr(out, "dtype", None) if dtype is None else dtype)
    request.check_out(out, dtype)
    return request.deliver(request.sort(None, dtype, (None, out))[1], dtype, out)


@through_library
def sort_pairs(
    keys: Keys,
    values: Values,
    axis: int | None = -1,
    *,
    descending: bool = False,
    nans: Nans = "last",
    bits: tuple[int, int] | None = None,
    offsets: Integers | None = None,
    out: tuple[Keys, Values] | None = None,
    threads: int | None = None,
) -> tuple[Keys, Values]:
    """Returns the keys sorted stably, and the values in the same order. The arguments are those of `sort`.

    The values have the shape of the keys, and any dtype. `out` is a pair of arrays that share no memory.
    """
    request = Request(keys, axis, descending, nans, bits, offsets, threads)
    library = request.library
    rows = request.rows_of(request.beside_keys(values, "values", keys))
    if out is not None and not (isinstance(out, tuple | list) and len(out) == 2):
        raise TypeError("out must be a pair of arrays, for the keys and the values")
    keys_out, values_out = out or (None, None)
    request.check_out(keys_out, keys.dtype)
    request.check_out(values_out, values.dtype)
    if keys_out is not None and values_out is not None:
        check_apart(library, keys_out, values_out)

    keys_need_gradient = library.records_gradient(request.keys)
    if library.is_word(rows.dtype) and not keys_need_gradient and not library.records_gradient(rows):
        sorted_keys, sorted_values = request.sort(library.contiguous(rows), None, (keys_out, values_out))
    else:
        sorted_keys, positions = request.positions()
        sorted_values = library.take(rows, positions)
        if keys_need_gradient:
            sorted_keys = library.take(request.keys, positions)
    return (
        request.deliver(sorted_keys, keys.dtype, keys_out),
        request.deliver(sorted_values, values.dtype, values_out),
    )


def lexsort(keys: Array | Sequence[Array], axis: int = -1, *, threads: int | None = None) -> Any:
    """Returns the indices that sort stably by several keys. As in NumPy, the last key is the primary one.

    keys: arrays of one shape and any dtypes, or one array with a key in each row.
    """
    columns: Any = keys if isinstance(keys, Sequence) else library_of(keys).adopt(keys)
    if getattr(columns, "ndim", 2) < 2 or len(columns) == 0:
        raise ValueError("lexsort takes one or more arrays in a sequence, or as the rows of one array")
    order = quick_lexsort(columns, axis) if threads is None else None
    return sort_by_each(columns[0], columns[1:], axis, threads) if order is None else order


@through_library
def sort_by_each(first: Any, others: Any, axis: int, threads: int | None) -> Any:
    """A stable sort by each key in turn leaves the ties of one in the order of those before it."""
    request = Request(first, axis, threads=threads)
    library, dtype = request.library, request.index_dtype(None)
    others = [request.beside_keys(key, f"keys[{i}]", first) for i, key in enumerate(others, 1)]
    order = request.sort(None, dtype, (None, None))[1]
    for key in others:
        reordered = library.take_in_rows(request.rows_of(library.detach(key)), order)
        order = Request(reordered, -1, threads=threads).sort(order, None, (None, None))[1]
    return request.deliver(order, dtype)
