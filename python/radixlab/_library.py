"""What the sorts need from an array library. The defaults suit arrays that behave like NumPy's."""

from abc import ABC, abstractmethod
from typing import Any

from . import _core
from ._job import Job


class Library(ABC):
    name: str
    module: Any  # has NumPy's moveaxis, int32 and int64

    def adopt(self, array: Any) -> Any:
        """An argument as the library's plain array. Raises TypeError for a kind that cannot be sorted."""
        return array

    @abstractmethod
    def device(self, array: Any) -> object:
        """Equal for arrays that one sort can reach."""

    @abstractmethod
    def on_gpu(self, array: Any) -> bool: ...

    def threads(self) -> int:
        return 0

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

    @abstractmethod
    def integers(self, numbers: list[int], like: Any) -> Any:
        """A list as an array on the device of `like`."""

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

    def assign(self, target: Any, source: Any) -> Any:
        """Copies an array or a number into `target`, and returns the array that then holds it."""
        target[...] = source
        return target

    def check_writable(self, out: Any) -> None:
        """Raises if `out` must not be written."""
        return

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
        size = _core.scratch_bytes(job)
        # Freed on return, while the GPU may still use it: these allocators reuse it only on the same stream.
        scratch = self.empty((size,), self.module.uint8, inputs[0]) if size else None
        _core.sort(job, self.stream(inputs[0]), *map(self.export, (*inputs, *outputs, scratch)))
        return outputs
