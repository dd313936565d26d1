"""The types of the public functions' arguments, and the checks that need no array library."""

import operator
from collections.abc import Sequence
from typing import Any, Literal, Protocol, TypeVar

from ._job import is_float, is_time


class Array(Protocol):
    """An array of NumPy, PyTorch, CuPy or JAX."""

    @property
    def dtype(self) -> Any: ...


Keys = TypeVar("Keys", bound=Array)
Values = TypeVar("Values", bound=Array)
Integers = Array | Sequence[int]
Nans = Literal["last", "bits"]
Kind = Literal["quicksort", "heapsort", "mergesort", "stable"]


def checked_axis(axis: int, dimensions: int) -> int:
    axis = operator.index(axis)
    if not -dimensions <= axis < dimensions:
        raise ValueError(f"axis {axis} is out of range for an array of {dimensions} dimensions")
    return axis % dimensions


def offset_list(offsets: Sequence[int], count: int) -> list[int]:
    """Checked here, because a GPU sort cannot refuse offsets without waiting."""
    numbers = list(map(operator.index, offsets))
    for i, (previous, offset) in enumerate(zip([0, *numbers], numbers, strict=False)):
        if not 0 <= offset <= count:
            raise ValueError(f"offsets[{i}] is {offset}, and there are {count} keys")
        if offset < previous:
            raise ValueError(f"offsets[{i}] is {offset}, less than the {previous} before it")
    return numbers


def check_lengths(least: int, most: int, row_length: int) -> None:
    if least < 0 or most > row_length:
        raise ValueError(
            f"one of the lengths is {least if least < 0 else most}, and a row has {row_length} keys"
        )


def bit_range(bits: Any, dtype: Any, nans: str) -> tuple[int, int]:
    if not isinstance(bits, tuple | list) or len(bits) != 2:
        raise TypeError(f"bits must be a pair (begin, end), not {bits!r}")
    begin, end = map(operator.index, bits)
    width = 8 * dtype.itemsize
    if not 0 <= begin <= end <= width:
        raise ValueError(f"bits {begin}:{end} are not a range within the {width} bits of {dtype}")
    if nans == "last" and end - begin < width and (is_float(dtype) or is_time(dtype)):
        raise ValueError(
            f'some of the bits of {dtype} do not show whether it is NaN or NaT; pass nans="bits"'
        )
    return begin, end


def thread_count(threads: int) -> int:
    if operator.index(threads) < 1:
        raise ValueError(f"threads must be 1 or more, not {threads}")
    return min(operator.index(threads), (1 << 31) - 1)


def wants_stable(kind: str | None, stable: bool | None) -> bool:
    """NumPy's two ways to ask for it."""
    if kind not in (None, "quicksort", "heapsort", "mergesort", "stable"):
        raise ValueError(f'kind must be "quicksort", "heapsort", "mergesort" or "stable", not {kind!r}')
    return bool(stable) or kind in ("mergesort", "stable")
