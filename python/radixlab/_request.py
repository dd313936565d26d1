"""The work behind one call: checks its arguments, and turns any axis and strides into contiguous rows."""

import math
import operator
from collections.abc import Sequence
from typing import Any

from . import _core
from ._job import Job, key_type_of, name_of
from ._libraries import library_of


class Request:
    """One call's checked arguments. `keys` is contiguous, with the axis to sort moved to the end."""

    def __init__(
        self, a: Any, axis: int | None, descending: bool, nans: str, bits: Any, offsets: Any
    ) -> None:
        self.library = library = library_of(a)
        self.given = a = library.adopt(a)
        self.key_type = key_type_of(a.dtype)
        self.descending = bool(descending)
        self.flatten = axis is None
        self.shape = (math.prod(a.shape),) if axis is None else tuple(a.shape)
        self.moved_axis = None if axis is None else axis_to_move(operator.index(axis), a.ndim)
        if nans not in ("last", "bits"):
            raise ValueError(f'nans must be "last" or "bits", not {nans!r}')
        self.options = _core.NANS_LAST if nans == "last" else 0
        self.bits = (0, _core.ALL_BITS) if bits is None else bit_range(bits, a.dtype, nans)
        self.offsets = None if offsets is None else self.checked_offsets(offsets)
        self.keys = library.contiguous(self.rows_of(a))
        self.written: list[Any] = []  # the results that are already in their `out`

    def beside_keys(self, array: Any, name: str, shaped_like: Any = None) -> Any:
        library = self.library
        try:
            same_library = type(library_of(array)) is type(library)
        except TypeError:
            same_library = False
        if not same_library:
            raise TypeError(f"{name} must be a {library.name} array like the keys, not {type(array)}")
        array = library.adopt(array)
        if library.device(array) != library.device(self.given):
            raise ValueError(
                f"{name} is on {library.device(array)}, the keys on {library.device(self.given)}"
            )
        if shaped_like is not None and array.shape != shaped_like.shape:
            raise ValueError(
                f"{name} has the shape {tuple(array.shape)}, the keys {tuple(shaped_like.shape)}"
            )
        return array

    def checked_offsets(self, offsets: Any) -> Any:
        if len(self.shape) != 1:
            raise ValueError(f"offsets need keys of one dimension, or axis=None; the shape is {self.shape}")
        if isinstance(offsets, Sequence):
            offsets = self.library.integers(offset_list(offsets, self.shape[0]), self.given)
        offsets = self.beside_keys(offsets, "offsets")
        if name_of(offsets.dtype) not in ("int32", "int64", "uint32", "uint64"):
            raise TypeError(f"offsets must be integers of 32 or 64 bits, not {offsets.dtype}")
        if offsets.ndim != 1 or offsets.shape[0] == 0:
            raise ValueError(f"offsets must be one or more in a row; the shape is {tuple(offsets.shape)}")
        return self.library.contiguous(offsets)

    def index_dtype(self, wanted: Any) -> Any:
        if wanted is not None and name_of(wanted) not in ("int32", "int64"):
            raise TypeError(f"indices are int32 or int64, not {name_of(wanted)}")
        dtype = (
            self.library.index_dtype() if wanted is None else getattr(self.library.module, name_of(wanted))
        )
        if self.keys.shape[-1] > 1 << 31 and name_of(dtype) == "int32":
            raise ValueError(f"int32 cannot index {self.keys.shape[-1]} keys")
        return dtype

    def check_out(self, out: Any, dtype: Any) -> None:
        if out is None:
            return
        self.library.check_writable(self.beside_keys(out, "out"))
        if tuple(out.shape) != self.shape:
            raise ValueError(f"out has the shape {tuple(out.shape)}, the result {self.shape}")
        if out.dtype != dtype:
            raise TypeError(f"out has the dtype {out.dtype}, the result {name_of(dtype)}")

    def rows_of(self, array: Any) -> Any:
        if self.flatten:
            return self.library.flatten(array)
        return array if self.moved_axis is None else self.library.module.moveaxis(array, self.moved_axis, -1)

    def positions(self) -> tuple[Any, Any]:
        """The sorted keys, and where in the flattened rows each came from. For what the sort cannot move."""
        keys, library = self.keys, self.library
        self.keys = library.detach(keys)
        numbers = library.positions(math.prod(keys.shape), keys).reshape(keys.shape)
        results = self.run(numbers, None, (None, None))
        self.keys = keys
        return results

    def target(self, out: Any, dtype: Any, inputs: tuple[Any, ...], outside: Any) -> Any:
        """Where the sort writes a result: `out` if it can. `outside` fills what no segment covers."""
        library = self.library
        rows = None if out is None else library.adopt(out)
        if rows is not None and self.moved_axis is not None:
            rows = self.rows_of(rows)
        if rows is not None and library.can_sort_into(rows) and not self.overlaps(rows, inputs):
            library.mark_written(rows)
            self.written.append(rows)
        else:
            rows = library.empty(self.keys.shape, dtype, self.keys)
        return rows if self.offsets is None else library.assign(rows, outside)

    def overlaps(self, rows: Any, inputs: tuple[Any, ...]) -> bool:
        export = self.library.export
        return any(_core.overlap(export(rows), export(array)) for array in inputs if array is not None)

    def run(self, values: Any, index_dtype: Any, outs: tuple[Any, Any]) -> tuple[Any, Any]:
        """Sorts the keys alone, with values, or for their indices alone. The results are rows."""
        keys, offsets, options = self.keys, self.offsets, self.options
        inputs = (keys, values, offsets)
        if index_dtype is None:
            sorted_keys = self.target(outs[0], keys.dtype, inputs, keys)
            sorted_values = None if values is None else self.target(outs[1], values.dtype, inputs, values)
        else:
            sorted_keys, sorted_values = None, self.target(outs[1], index_dtype, inputs, -1)
            options |= _core.ARGSORT | _core.ONLY_INDICES
        count, length = math.prod(keys.shape), keys.shape[-1]
        gpu = self.library.on_gpu(keys)
        job = Job(
            gpu,
            0 if gpu else self.library.threads(),
            self.key_type,
            count,
            length if length < count else 0,
            0 if sorted_values is None else sorted_values.dtype.itemsize,
            self.descending,
            options,
            *self.bits,
            0 if offsets is None else offsets.shape[0] - 1,
            0 if offsets is None else offsets.dtype.itemsize,
        )
        return self.library.run(job, inputs, (sorted_keys, sorted_values))

    def deliver(self, rows: Any, dtype: Any, out: Any) -> Any:
        library = self.library
        if out is not None and any(rows is written for written in self.written):
            return out
        result = rows if self.moved_axis is None else library.module.moveaxis(rows, -1, self.moved_axis)
        return library.with_dtype(result, dtype) if out is None else library.assign(out, result)


def axis_to_move(axis: int, dimensions: int) -> int | None:
    if not -dimensions <= axis < dimensions:
        raise ValueError(f"axis {axis} is out of range for an array of {dimensions} dimensions")
    return None if axis in (-1, dimensions - 1) else axis


def offset_list(offsets: Sequence[int], count: int) -> list[int]:
    """Checked here, because a GPU sort cannot refuse offsets without waiting."""
    numbers = list(map(operator.index, offsets))
    for i, (previous, offset) in enumerate(zip([0, *numbers], numbers, strict=False)):
        if not 0 <= offset <= count:
            raise ValueError(f"offsets[{i}] is {offset}, and there are {count} keys")
        if offset < previous:
            raise ValueError(f"offsets[{i}] is {offset}, less than the {previous} before it")
    return numbers


def bit_range(bits: Any, dtype: Any, nans: str) -> tuple[int, int]:
    if not isinstance(bits, tuple | list) or len(bits) != 2:
        raise TypeError(f"bits must be a pair (begin, end), not {bits!r}")
    begin, end = map(operator.index, bits)
    width = 8 * dtype.itemsize
    if not 0 <= begin <= end <= width:
        raise ValueError(f"bits {begin}:{end} are not a range within the {width} bits of {dtype}")
    if nans == "last" and end - begin < width and "float" in name_of(dtype):
        raise ValueError('some of the bits of a float do not show whether it is NaN; pass nans="bits"')
    return begin, end
