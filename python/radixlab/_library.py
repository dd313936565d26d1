"""What the sorts need from an array library. The defaults suit arrays that behave like NumPy's."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from . import _core
from ._job import Job


def subclass_error(array: object, plain: str) -> TypeError:
    lost = f"radixlab would lose what {type(array).__qualname__} adds to an array, such as a mask or a unit"
    return TypeError(f"{lost}; to sort the plain data, pass {plain}")


class Library(ABC):
    name: str
    module: Any  # has NumPy's dtypes, moveaxis, concatenate and where

    def call(
        self, array: Any, function: Callable[..., Any], arguments: tuple[Any, ...], options: dict[str, Any]
    ) -> Any:
        """Calls one of the package's public functions, whose keys are `array`."""
        return function(*arguments, **options)

    def adopt(self, array: Any) -> Any:
        """An argument as the library's plain array. Raises TypeError for a kind that cannot be sorted."""
        return array

    @abstractmethod
    def device(self, array: Any) -> object:
        """Equal for arrays that one sort can reach."""

    @abstractmethod
    def on_gpu(self, array: Any) -> bool: ...

    def is_traced(self, array: Any) -> bool:
        """Whether the array has no contents yet."""
        return False

    def is_capturing(self, array: Any) -> bool:
        """Whether a CUDA graph is capturing work on this array. If so, nothing may cross to the host."""
        return False

    def index_dtype(self) -> Any:
        return self.module.int64

    def is_word(self, dtype: Any) -> bool:
        """Whether the sort can carry such values itself: 4 or 8 plain bytes, aligned to their size."""
        return getattr(dtype, "kind", "?") in "iufmM" and dtype.itemsize in (4, 8)

    def records_gradient(self, array: Any) -> bool:
        return False

    def detach(self, array: Any) -> Any:
        return array

    @abstractmethod
    def contiguous(self, array: Any) -> Any:
        """The array, or a copy, that `export` takes."""

    def with_dtype(self, array: Any, dtype: Any) -> Any:
        """Undoes a change that `contiguous` made to the dtype."""
        return array

    def convert(self, array: Any, dtype: str) -> Any:
        return array.astype(dtype, copy=False)

    @abstractmethod
    def from_list(self, numbers: list[Any], dtype: str, like: Any) -> Any:
        """An array on the device of `like`."""

    @abstractmethod
    def positions(self, count: int, like: Any) -> Any:
        """0 to count - 1, on the device of `like`."""

    @abstractmethod
    def empty(self, shape: tuple[int, ...], dtype: Any, like: Any) -> Any:
        """A contiguous array from the library's allocator, on the device of `like`."""

    def flatten(self, array: Any) -> Any:
        return array.reshape(-1)

    def take(self, array: Any, positions: Any) -> Any:
        return self.flatten(array)[positions]

    def take_in_rows(self, rows: Any, indices: Any) -> Any:
        """NumPy's take_along_axis for the last axis. One row of indices serves every row."""
        if rows.ndim == 1:
            return self.take(rows, indices)
        starts = self.positions(math.prod(rows.shape[:-1]), rows) * rows.shape[-1]
        return self.take(rows, starts.reshape(*rows.shape[:-1], 1) + indices)

    def take_selected(self, keys: Any, offsets: Any, indices: Any) -> Any:
        """The keys of a selection, fetched by its indices so that a gradient can follow them."""
        if offsets is None:
            return self.take_in_rows(keys, indices)
        begins = self.convert(self.flatten(offsets)[: math.prod(indices.shape[:-1])], "int64")
        found, where = indices >= 0, self.module.where
        positions = where(found, begins.reshape(*indices.shape[:-1], 1) + indices, 0)
        if 0 in keys.shape:
            return where(found, keys.sum(), 0)  # all padding, and no key to fetch
        return where(found, self.take(keys, positions), 0)

    def check_writable(self, out: Any) -> None:
        """Raises if `out` must not be written."""
        return

    def layout(self, out: Any) -> tuple[int, tuple[int, ...]]:
        """The address of the first element, and the strides in bytes."""
        raise NotImplementedError

    def can_sort_into(self, out: Any) -> bool:
        """Whether `out` can be exported and written as it is."""
        return False

    def mark_written(self, out: Any) -> None:
        """Tells the library that memory changed without its knowledge."""
        return

    def export(self, array: Any) -> object:
        """A DLPack capsule, made without waiting for anything. None for None."""
        raise NotImplementedError

    def stream(self, array: Any) -> int:
        return 0

    def run(self, job: Job, inputs: tuple[Any, Any, Any], outputs: tuple[Any, Any]) -> tuple[Any, Any]:
        """Sorts (keys, values, offsets) into (keys, values), and returns the arrays that hold the result."""
        if job.leaves_gaps:
            for source, target in zip(inputs, outputs, strict=False):
                if target is not None:
                    target[...] = -1 if source is None else source
        self.launch(job, inputs, outputs)
        return outputs

    def launch(self, job: Job, inputs: tuple[Any, Any, Any], outputs: tuple[Any, Any]) -> None:
        size = _core.scratch_bytes(job)
        # Freed on return, while the GPU may still use it: these allocators reuse it only on the same stream.
        scratch = self.empty((size,), self.module.uint8, inputs[0]) if size else None
        _core.sort(job, self.stream(inputs[0]), *map(self.export, (*inputs, *outputs, scratch)))
