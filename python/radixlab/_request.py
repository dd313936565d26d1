"""The work behind one call: checks its arrays, and turns any axis and strides into contiguous rows."""

import math
import operator
from collections.abc import Sequence
from typing import Any

from . import _core
from ._arguments import bit_range, check_lengths, checked_axis, offset_list, thread_count
from ._job import Job, is_time, key_type_of, name_of
from ._libraries import advice_for, library_of
from ._overlap import check_distinct_elements


class Request:
    """One call's checked arguments. `keys` is contiguous, with the axis to sort moved to the end."""

    def __init__(
        self,
        a: Any,
        axis: int | None,
        descending: bool = False,
        nans: str = "last",
        bits: Any = None,
        offsets: Any = None,
        threads: int | None = None,
    ) -> None:
        self.library = library = library_of(a)
        self.given = a = library.adopt(a)
        self.has_times = is_time(a.dtype)
        find_type = key_type_of.__wrapped__ if library.is_traced(a) else key_type_of  # see library_of
        self.key_type = find_type("int64" if self.has_times else a.dtype)
        self.descending = bool(descending)
        self.threads = 0 if threads is None else thread_count(threads)
        self.flatten = axis is None
        self.shape = (math.prod(a.shape),) if axis is None else tuple(a.shape)
        axis = None if axis is None else checked_axis(axis, a.ndim)
        self.moved_axis = None if axis == a.ndim - 1 else axis
        if nans not in ("last", "bits"):
            raise ValueError(f'nans must be "last" or "bits", not {nans!r}')
        self.options = _core.NANS_LAST if nans == "last" else 0
        self.bits = (0, _core.ALL_BITS) if bits is None else bit_range(bits, a.dtype, nans)
        self.offsets = None if offsets is None else self.checked_offsets(offsets)
        self.has_ends = False
        self.keys = library.contiguous(self.rows_of(a))
        if self.has_times:
            # NaT is the least int64, so subtracting one wraps it round to the greatest.
            self.time_shift = int(nans == "last")
            self.keys = self.keys.view("int64") - self.time_shift
        self.written: list[Any] = []  # the results that are already in their `out`

    def beside_keys(self, array: Any, name: str, shaped_like: Any = None) -> Any:
        library = self.library
        try:
            same_library = type(library_of(array)) is type(library)
        except TypeError:
            same_library = False
        if not same_library:
            message = f"{name} must be a {library.name} array like the keys, not {type(array)}"
            raise TypeError(message + advice_for(type(array)))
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

    def from_list(self, numbers: list[int], name: str) -> Any:
        library = self.library
        if library.is_capturing(self.given):
            raise ValueError(
                f"a CUDA graph cannot capture {name} as a list; "
                f"pass a {library.name} array that was put on the GPU before the capture"
            )
        return library.from_list(numbers, "int64", self.given)

    def checked_offsets(self, offsets: Any) -> Any:
        if len(self.shape) != 1:
            raise ValueError(f"offsets need keys of one dimension, or axis=None; the shape is {self.shape}")
        if isinstance(offsets, Sequence):
            offsets = self.from_list(offset_list(offsets, self.shape[0]), "offsets")
        offsets = self.checked_integers(offsets, "offsets")
        if offsets.ndim != 1 or offsets.shape[0] == 0:
            raise ValueError(f"offsets must be one or more in a row; the shape is {tuple(offsets.shape)}")
        return self.library.contiguous(offsets)

    def checked_integers(self, array: Any, name: str) -> Any:
        array = self.beside_keys(array, name)
        if name_of(array.dtype) not in ("int32", "int64", "uint32", "uint64"):
            raise TypeError(f"{name} must be integers of 32 or 64 bits, not {array.dtype}")
        return array

    def limit_rows(self, lengths: Any) -> None:
        """Makes the first `lengths` keys of each row a segment."""
        library, keys = self.library, self.keys
        *rows, row_length = keys.shape
        if isinstance(lengths, Sequence):
            if len(rows) != 1:
                raise ValueError(f"lengths may be a list only for keys of two dimensions, not {keys.ndim}")
            numbers = list(map(operator.index, lengths))
            check_lengths(min(numbers, default=0), max(numbers, default=0), row_length)
            lengths = self.from_list(numbers, "lengths")
        lengths = self.checked_integers(lengths, "lengths")
        if list(lengths.shape) != rows:
            raise ValueError(f"lengths has the shape {tuple(lengths.shape)}, and the rows {tuple(rows)}")
        lengths = library.convert(library.flatten(lengths), "int64")
        if lengths.shape[0] and not library.on_gpu(lengths) and not library.is_traced(lengths):
            check_lengths(int(lengths.min()), int(lengths.max()), row_length)
        if lengths.dtype.itemsize == 4 and math.prod(keys.shape) >= 1 << 31:
            raise ValueError(f"lengths among {math.prod(keys.shape)} keys need jax_enable_x64")
        begins = library.positions(lengths.shape[0], keys) * row_length
        self.offsets = library.module.concatenate([begins, begins + lengths.clip(0, row_length)])
        self.has_ends = True

    def index_dtype(self, wanted: Any) -> Any:
        if wanted is None or wanted is int:
            dtype = self.library.index_dtype()
        elif name_of(wanted) in ("int32", "int64"):
            dtype = getattr(self.library.module, name_of(wanted))
        else:
            raise TypeError(f"indices are int32 or int64, not {name_of(wanted)}")
        if self.keys.shape[-1] > 1 << 31 and name_of(dtype) == "int32":
            raise ValueError(f"int32 cannot index {self.keys.shape[-1]} keys")
        return dtype

    def check_out(self, out: Any, dtype: Any) -> None:
        if out is None:
            return
        out = self.beside_keys(out, "out")
        if tuple(out.shape) != self.shape:
            raise ValueError(f"out has the shape {tuple(out.shape)}, the result {self.shape}")
        if out.dtype != dtype:
            raise TypeError(f"out has the dtype {out.dtype}, the result {name_of(dtype)}")
        self.library.check_writable(out)
        if not self.library.can_sort_into(out):
            check_distinct_elements(self.library, out)

    def rows_of(self, array: Any) -> Any:
        if self.flatten:
            return self.library.flatten(array)
        return array if self.moved_axis is None else self.library.module.moveaxis(array, self.moved_axis, -1)

    def positions(self) -> tuple[Any, Any]:
        """The sorted keys, and where in the flattened rows each came from. For what the sort cannot move."""
        keys = self.keys
        numbers = self.library.positions(math.prod(keys.shape), keys).reshape(keys.shape)
        return self.sort(numbers, None, (None, None))

    def target(self, out: Any, dtype: Any, inputs: tuple[Any, ...]) -> Any:
        """Where the sort writes a result: `out` if it can."""
        library = self.library
        # With offsets the target is filled before the sort, which may then refuse them.
        if out is not None and self.offsets is None:
            rows = library.adopt(out)
            rows = rows if self.moved_axis is None else self.rows_of(rows)
            if rows.dtype == dtype and library.can_sort_into(rows) and not self.overlaps(rows, inputs):
                library.mark_written(rows)
                self.written.append(rows)
                return rows
        return library.empty(self.keys.shape, dtype, self.keys)

    def overlaps(self, rows: Any, inputs: tuple[Any, ...]) -> bool:
        export = self.library.export
        return any(_core.overlap(export(rows), export(array)) for array in inputs if array is not None)

    def sort(self, values: Any, index_dtype: Any, outs: tuple[Any, Any]) -> tuple[Any, Any]:
        """Sorts the keys alone, with values, or for their indices alone. The results are rows."""
        inputs = (self.keys, values)
        if index_dtype is not None:
            indices = self.target(outs[1], index_dtype, inputs)
            return self.run(_core.ARGSORT | _core.ONLY_INDICES, None, (None, indices))
        sorted_keys = self.target(outs[0], self.keys.dtype, inputs)
        sorted_values = None if values is None else self.target(outs[1], values.dtype, inputs)
        return self.run(0, values, (sorted_keys, sorted_values))

    def sorted_keys(self, out: Any = None) -> Any:
        if self.library.records_gradient(self.keys):
            return self.library.take(self.keys, self.positions()[1])
        return self.sort(None, None, (out, None))[0]

    def select(self, first: int, k: int, index_dtype: Any = None) -> tuple[Any, Any]:
        """Each segment's keys at k ranks from `first`, as rows, and with a dtype also their indices."""
        library, keys, offsets = self.library, self.keys, self.offsets
        shape = (*keys.shape[:-1], k) if offsets is None or self.has_ends else (offsets.shape[0] - 1, k)
        needs_gradient = library.records_gradient(keys)
        if needs_gradient and index_dtype is None:
            index_dtype = library.index_dtype()
        indices = None if index_dtype is None else library.empty(shape, index_dtype, keys)
        outputs = (library.empty(shape, keys.dtype, keys), indices)
        selected, indices = self.run(_core.SELECT, None, outputs, first, 0 if 0 in shape else k)
        if needs_gradient:
            selected = library.take_selected(keys, offsets, indices)
        if self.has_times:
            selected[indices < 0] = "NaT"
        return selected, indices

    def run(
        self, options: int, values: Any, outputs: tuple[Any, Any], first: int = 0, k: int = 0
    ) -> tuple[Any, Any]:
        library, offsets = self.library, self.offsets
        keys = library.detach(self.keys)
        count, length = math.prod(keys.shape), keys.shape[-1]
        job = Job(
            library.on_gpu(keys),
            self.threads,
            self.key_type,
            count,
            length if length < count and offsets is None else 0,
            0 if outputs[1] is None else outputs[1].dtype.itemsize,
            self.descending,
            self.options | options,
            *self.bits,
            0 if offsets is None else offsets.shape[0] // 2 if self.has_ends else offsets.shape[0] - 1,
            0 if offsets is None else offsets.dtype.itemsize,
            self.has_ends,
            first,
            k,
        )
        result_keys, result_values = library.run(job, (keys, values, offsets), outputs)
        if self.has_times and result_keys is not None:
            result_keys += self.time_shift
            result_keys = result_keys.view(self.given.dtype.newbyteorder("="))
        return result_keys, result_values

    def deliver(self, rows: Any, dtype: Any, out: Any = None) -> Any:
        if out is not None and any(rows is written for written in self.written):
            return out
        result = rows if self.moved_axis is None else self.library.module.moveaxis(rows, -1, self.moved_axis)
        if out is None:
            return self.library.with_dtype(result, dtype)
        out[...] = result
        return out
