"""A sort or selection as the compiled module takes it, and which dtypes are keys."""

import functools
from typing import Any, NamedTuple

from . import _core


class Job(NamedTuple):
    """radixlab.h's job with a const input, less its buffers. fields.h reads the fields by position."""

    gpu: bool
    threads: int  # 0 for all, or for a tensor PyTorch's number
    key_type: int
    keys: int  # how many
    row_length: int  # 0 for one array
    value_bytes: int
    descending: bool
    options: int
    begin_bit: int = 0
    end_bit: int = _core.ALL_BITS
    segment_count: int = 0
    offset_bytes: int = 0  # 0 for no offsets
    has_ends: bool = False  # the offsets are every segment's begin, and then every segment's end
    first: int = 0
    k: int = 0

    @property
    def selects(self) -> bool:
        return bool(self.options & _core.SELECT)

    @property
    def leaves_gaps(self) -> bool:
        """Whether some of the result may lie outside all segments, where nothing is written."""
        return bool(self.offset_bytes) and not self.selects


KEY_NAMES = {
    "bool": "u8",
    **{f"uint{bits}": f"u{bits}" for bits in (8, 16, 32, 64)},
    **{f"int{bits}": f"i{bits}" for bits in (8, 16, 32, 64)},
    **{f"float{bits}": f"f{bits}" for bits in (16, 32, 64)},
    "bfloat16": "bf16",
}


def name_of(dtype: Any) -> str:
    """The name that the four libraries share, such as "int32", of a dtype, a scalar type or a name."""
    if hasattr(dtype, "isnative"):
        return numpy_name_of(dtype)
    return str(getattr(dtype, "name", None) or getattr(dtype, "__name__", dtype)).removeprefix("torch.")


@functools.lru_cache(maxsize=256)
def numpy_name_of(dtype: Any) -> str:
    """NumPy takes microseconds to work it out."""
    return str(dtype.name)


def is_float(dtype: Any) -> bool:
    return "float" in name_of(dtype)


def is_time(dtype: Any) -> bool:
    """NumPy's datetime64 and timedelta64."""
    return getattr(dtype, "kind", None) in ("m", "M")


@functools.lru_cache(maxsize=256)
def key_type_of(dtype: Any) -> int:
    name = KEY_NAMES.get(name_of(dtype))
    if name is None:
        raise TypeError(f"radixlab cannot sort keys of dtype {dtype}; it takes {', '.join(KEY_NAMES)}")
    return int(getattr(_core, name))
