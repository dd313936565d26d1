"""NumPy's arrays, and CuPy's, which follow them."""

import sys
from typing import Any

from ._job import Job
from ._library import Library


class NumPy(Library):
    name = "NumPy"

    def __init__(self, numpy: Any) -> None:
        self.module = numpy
        self.exports_read_only = numpy.lib.NumpyVersion(numpy.__version__) >= "2.1.0"

    def adopt(self, array: Any) -> Any:
        if type(array) is self.module.ndarray:
            return array
        if isinstance(array, getattr(sys.modules.get("numpy.ma"), "MaskedArray", ())):
            raise TypeError("radixlab cannot sort a masked array; pass its compressed() or filled() data")
        return self.module.asarray(array)

    def device(self, array: Any) -> object:
        return "cpu"

    def on_gpu(self, array: Any) -> bool:
        return False

    def is_plain(self, array: Any) -> bool:
        flags = array.flags
        return bool(flags.c_contiguous and flags.aligned and array.dtype.isnative)

    def contiguous(self, array: Any) -> Any:
        if self.is_plain(array) and (self.exports_read_only or array.flags.writeable):
            return array
        return array.astype(array.dtype.newbyteorder("="), order="C")

    def with_dtype(self, array: Any, dtype: Any) -> Any:
        return array.astype(dtype, copy=False)

    def integers(self, numbers: list[int], like: Any) -> Any:
        return self.module.array(numbers, "int64")

    def positions(self, count: int, like: Any) -> Any:
        return self.module.arange(count, dtype="int64")

    def empty(self, shape: tuple[int, ...], dtype: Any, like: Any) -> Any:
        return self.module.empty(shape, dtype)

    def check_writable(self, out: Any) -> None:
        if not out.flags.writeable:
            raise ValueError("out is read-only")

    def can_sort_into(self, out: Any) -> bool:
        return self.is_plain(out)

    def export(self, array: Any) -> object:
        if array is None:
            return None
        # As bytes, because NumPy exports neither bfloat16 nor dates.
        raw = array.ravel().view("uint8")
        return raw.__dlpack__(max_version=(1, 0)) if self.exports_read_only else raw.__dlpack__()


class CuPy(Library):
    name = "CuPy"

    def __init__(self, cupy: Any) -> None:
        self.module = cupy

    def device(self, array: Any) -> object:
        return f"cuda:{array.device.id}"

    def on_gpu(self, array: Any) -> bool:
        return True

    def contiguous(self, array: Any) -> Any:
        if array.flags.c_contiguous:
            return array
        with array.device:
            return array.copy(order="C")

    def integers(self, numbers: list[int], like: Any) -> Any:
        with like.device:
            return self.module.array(numbers, "int64")

    def positions(self, count: int, like: Any) -> Any:
        with like.device:
            return self.module.arange(count, dtype="int64")

    def empty(self, shape: tuple[int, ...], dtype: Any, like: Any) -> Any:
        with like.device:
            return self.module.empty(shape, dtype)

    def flatten(self, array: Any) -> Any:
        with array.device:
            return super().flatten(array)

    def take(self, array: Any, positions: Any) -> Any:
        with array.device:
            return super().take(array, positions)

    def assign(self, target: Any, source: Any) -> Any:
        with target.device:
            return super().assign(target, source)

    def can_sort_into(self, out: Any) -> bool:
        return bool(out.flags.c_contiguous)

    def export(self, array: Any) -> object:
        # -1 asks for no synchronisation: the sort goes on the stream that CuPy itself would use.
        return None if array is None else array.__dlpack__(stream=-1)

    def stream(self, array: Any) -> int:
        return int(self.module.cuda.get_current_stream().ptr)

    def run(self, job: Job, inputs: tuple[Any, Any, Any], outputs: tuple[Any, Any]) -> tuple[Any, Any]:
        with inputs[0].device:
            return super().run(job, inputs, outputs)
