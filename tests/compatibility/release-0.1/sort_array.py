"""Sorts a PyTorch or CuPy array in place on the GPU, through ctypes."""

import ctypes
from collections.abc import Callable
from ctypes import byref, c_char_p, c_int, c_size_t, c_void_p
from typing import Any

KEY_TYPES = ["<u4", "<i4", "<f4", "<u8", "<i8", "<f8"]


class Job(ctypes.Structure):
    _fields_ = [
        *((name, c_size_t) for name in ("size", "count")),
        *((name, c_int) for name in ("key_type", "value_type", "order", "begin_bit", "end_bit")),
        *((name, c_int) for name in ("block", "threads", "shared_limit")),
        *((name, c_void_p) for name in ("keys", "keys_alt", "values", "values_alt", "scratch")),
        ("scratch_bytes", c_size_t),
        *((name, c_void_p) for name in ("stream", "sorted_keys", "sorted_values")),
    ]


library = ctypes.CDLL("libradixlab.so.0")
library.radixlab_find.restype = c_void_p
library.radixlab_last_error.restype = c_char_p
hybrid = c_void_p(library.radixlab_find(b"hybrid"))  # it always ends in job.keys


def check(status: int) -> None:
    if status:
        raise RuntimeError(library.radixlab_last_error().decode())


def sort_in_place(array: Any, allocate: Callable[[int], Any], stream: int) -> None:
    """Queues the sort on the stream. allocate(n) returns an array of n bytes on the same GPU."""
    view = array.__cuda_array_interface__
    if len(view["shape"]) != 1 or view.get("strides") or view["typestr"] not in KEY_TYPES:
        raise ValueError("the array must be contiguous, of one dimension, and of 32- or 64-bit numbers")
    job = Job(
        ctypes.sizeof(Job), view["shape"][0], KEY_TYPES.index(view["typestr"]), end_bit=-1, stream=stream
    )
    scratch_bytes = c_size_t()
    check(library.radixlab_scratch_bytes(hybrid, byref(job), byref(scratch_bytes)))
    key_bytes = job.count * int(view["typestr"][2])
    memory = allocate(key_bytes + scratch_bytes.value)
    job.keys, job.keys_alt = view["data"][0], memory.__cuda_array_interface__["data"][0]
    job.scratch, job.scratch_bytes = (job.keys_alt or 0) + key_bytes, scratch_bytes.value
    check(library.radixlab_sort(hybrid, byref(job)))
