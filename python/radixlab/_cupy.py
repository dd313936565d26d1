"""CuPy's arrays."""

import traceback
from collections.abc import Callable
from typing import Any

import cupy

from ._library import Library, subclass_error


class CuPy(Library):
    name = "CuPy"
    module = cupy

    def call(
        self, array: Any, function: Callable[..., Any], arguments: tuple[Any, ...], options: dict[str, Any]
    ) -> Any:
        with array.device:
            if not self.is_capturing(array):
                return function(*arguments, **options)
            # CuPy's pool would hand temporary memory to other arrays while the graph still writes it.
            # Memory from cudaMallocAsync that is also freed during the capture belongs to the graph.
            try:
                with cupy.cuda.using_allocator(cupy.cuda.malloc_async):
                    results = function(*arguments, **options)
            except BaseException as error:
                traceback.clear_frames(error.__traceback__)  # frees that memory before the capture ends
                raise
            return lasting(results, options.get("out"))

    def adopt(self, array: Any) -> Any:
        if type(array) is not cupy.ndarray:
            raise subclass_error(array, "its view(None, cupy.ndarray)")
        return array

    def device(self, array: Any) -> object:
        return f"cuda:{array.device.id}"

    def on_gpu(self, array: Any) -> bool:
        return True

    def is_capturing(self, array: Any) -> bool:
        return bool(cupy.cuda.get_current_stream().is_capturing())

    def contiguous(self, array: Any) -> Any:
        return array if array.flags.c_contiguous else array.copy(order="C")

    def from_list(self, numbers: list[Any], dtype: str, like: Any) -> Any:
        return cupy.array(numbers, dtype)

    def positions(self, count: int, like: Any) -> Any:
        return cupy.arange(count, dtype="int64")

    def empty(self, shape: tuple[int, ...], dtype: Any, like: Any) -> Any:
        return cupy.empty(shape, dtype)

    def layout(self, out: Any) -> tuple[int, tuple[int, ...]]:
        return out.data.ptr, out.strides

    def can_sort_into(self, out: Any) -> bool:
        return bool(out.flags.c_contiguous)

    def export(self, array: Any) -> object:
        # -1 asks for no synchronisation: the sort goes on the stream that CuPy itself would use.
        return None if array is None else array.__dlpack__(stream=-1)

    def stream(self, array: Any) -> int:
        return int(cupy.cuda.get_current_stream().ptr)


def lasting(result: Any, out: Any) -> Any:
    """Copies a result, or a pair, from the graph's memory to the caller's allocator, unless it is `out`."""
    if isinstance(result, tuple):
        return tuple(map(lasting, result, out or (None, None)))
    return result if result is out else result.copy(order="K")
