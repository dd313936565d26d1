"""sort, argsort and sort_pairs."""

from collections.abc import Sequence
from typing import Any, Literal, Protocol, TypeVar

from ._request import Request


class Array(Protocol):
    """An array of NumPy, PyTorch, CuPy or JAX."""

    @property
    def dtype(self) -> Any: ...


Keys = TypeVar("Keys", bound=Array)
Values = TypeVar("Values", bound=Array)
Nans = Literal["last", "bits"]
Offsets = Array | Sequence[int]


def sort(
    a: Keys,
    axis: int | None = -1,
    *,
    descending: bool = False,
    nans: Nans = "last",
    bits: tuple[int, int] | None = None,
    offsets: Offsets | None = None,
    out: Keys | None = None,
) -> Keys:
    """Returns a sorted copy of `a`, of the same library and on the same device.

    axis: the axis to sort along, or None to flatten.
    nans: "last" makes every NaN greater than infinity, so that descending puts them first. "bits" is CUB's
        order, with NaNs that have the sign bit set before -inf.
    bits: (begin, end) sorts, stably, by only those bits of each key's order-preserving unsigned form.
    offsets: sorts each a[offsets[i]:offsets[i + 1]] of a 1-D array on its own. The rest is copied.
    out: where to put the result. It may be `a`.
    """
    request = Request(a, axis, descending, nans, bits, offsets)
    request.check_out(out, a.dtype)
    if request.library.records_gradient(request.keys):
        result = request.library.take(request.keys, request.positions()[1])
    else:
        result = request.run(None, None, (out, None))[0]
    delivered: Keys = request.deliver(result, a.dtype, out)
    return delivered


def argsort(
    a: Array,
    axis: int | None = -1,
    *,
    descending: bool = False,
    nans: Nans = "last",
    bits: tuple[int, int] | None = None,
    offsets: Offsets | None = None,
    out: Array | None = None,
    dtype: Any = None,
) -> Any:
    """Returns the indices that sort `a` stably, in either order. The arguments are those of `sort`.

    dtype: int64 or int32. By default that of `out`, or else int64 where the library has it.
    With offsets an index counts from its segment's start, and is -1 outside all segments.
    """
    request = Request(a, axis, descending, nans, bits, offsets)
    dtype = request.index_dtype(getattr(out, "dtype", None) if dtype is None else dtype)
    request.check_out(out, dtype)
    request.keys = request.library.detach(request.keys)
    return request.deliver(request.run(None, dtype, (None, out))[1], dtype, out)


def sort_pairs(
    keys: Keys,
    values: Values,
    axis: int | None = -1,
    *,
    descending: bool = False,
    nans: Nans = "last",
    bits: tuple[int, int] | None = None,
    offsets: Offsets | None = None,
    out: tuple[Keys, Values] | None = None,
) -> tuple[Keys, Values]:
    """Returns the keys sorted stably, and the values in the same order. The arguments are those of `sort`.

    The values have the shape of the keys, and any dtype. `out` is a pair of arrays.
    """
    request = Request(keys, axis, descending, nans, bits, offsets)
    library = request.library
    rows = request.rows_of(request.beside_keys(values, "values", keys))
    if out is not None and not (isinstance(out, tuple | list) and len(out) == 2):
        raise TypeError("out must be a pair of arrays, for the keys and the values")
    keys_out, values_out = out or (None, None)
    request.check_out(keys_out, keys.dtype)
    request.check_out(values_out, values.dtype)

    keys_need_gradient = library.records_gradient(request.keys)
    if library.is_word(rows.dtype) and not keys_need_gradient and not library.records_gradient(rows):
        sorted_keys, sorted_values = request.run(library.contiguous(rows), None, (keys_out, values_out))
    else:
        sorted_keys, positions = request.positions()
        sorted_values = library.take(rows, positions)
        if keys_need_gradient:
            sorted_keys = library.take(request.keys, positions)
    return (
        request.deliver(sorted_keys, keys.dtype, keys_out),
        request.deliver(sorted_values, values.dtype, values_out),
    )
