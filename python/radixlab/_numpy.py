"""NumPy's arrays."""

import sys
from typing import Any

from ._library import Library, subclass_error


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
        if type(array) not in (self.module.memmap, self.module.recarray):
            raise subclass_error(array, "numpy.asarray() of it")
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

    def from_list(self, numbers: list[Any], dtype: str, like: Any) -> Any:
        return self.module.array(numbers, dtype)

    def positions(self, count: int, like: Any) -> Any:
        return self.module.arange(count, dtype="int64")

    def empty(self, shape: tuple[int, ...], dtype: Any, like: Any) -> Any:
        return self.module.empty(shape, dtype)

    def check_writable(self, out: Any) -> None:
        if not out.flags.writeable:
            raise ValueError("out is read-only")

    def layout(self, out: Any) -> tuple[int, tuple[int, ...]]:
        return out.__array_interface__["data"][0], out.strides

    def can_sort_into(self, out: Any) -> bool:
        return self.is_plain(out)

    def export(self, array: Any) -> object:
        if array is None:
            return None
        # As bytes, because NumPy exports neither bfloat16 nor dates.
        raw = array if array.dtype.kind in "iuf" else array.ravel().view("uint8")
        return raw.__dlpack__(max_version=(1, 0)) if self.exports_read_only else raw.__dlpack__()
