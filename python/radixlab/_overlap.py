"""Refuses arrays for results in which one element would overwrite another."""

from types import SimpleNamespace
from typing import Any

from ._library import Library


def check_distinct_elements(library: Library, out: Any) -> None:
    """Each axis must step over all that the axes with shorter strides cover."""
    if 0 in out.shape:
        return
    covered = out.dtype.itemsize
    for stride, length in sorted(zip(map(abs, library.layout(out)[1]), out.shape, strict=True)):
        if length > 1 and stride < covered:
            raise ValueError("out has elements that share memory, as a broadcast array has")
        covered += stride * (length - 1)


def check_apart(library: Library, first: Any, second: Any) -> None:
    """They may interleave, as two columns of a table do."""
    if 0 in first.shape or 0 in second.shape:
        return
    (first_begin, first_end), (second_begin, second_end) = extent(library, first), extent(library, second)
    if first_begin >= second_end or second_begin >= first_end:
        return
    import numpy

    if numpy.shares_memory(*(numpy.asarray(stand_in(library, out)) for out in (first, second))):
        raise ValueError("the two arrays of out share memory, so one result would overwrite the other")


def extent(library: Library, array: Any) -> tuple[int, int]:
    """The lowest address of the array, and the one past its highest."""
    address, strides = library.layout(array)
    reaches = [stride * (length - 1) for stride, length in zip(strides, array.shape, strict=True)]
    begin = address + sum(reach for reach in reaches if reach < 0)
    return begin, begin + sum(map(abs, reaches)) + array.dtype.itemsize


def stand_in(library: Library, array: Any) -> object:
    """Shows NumPy the addresses of any library's array. It is never read, so they may be on a GPU."""
    address, strides = library.layout(array)
    layout = {"data": (address, True), "shape": tuple(array.shape), "strides": strides}
    return SimpleNamespace(
        __array_interface__={"version": 3, "typestr": f"V{array.dtype.itemsize}", **layout}
    )
