"""Finds the library of an array. Imports none that the caller has not imported."""

import functools
import sys

from ._library import Library


def library_of(array: object) -> Library:
    kind: type = type(array)
    return library_of_type(kind)


@functools.lru_cache(maxsize=256)
def library_of_type(kind: type) -> Library:
    def is_a(module: str, name: str) -> bool:
        return issubclass(kind, getattr(sys.modules.get(module), name, ()))

    if is_a("numpy", "ndarray"):
        from ._numpy import NumPy

        return NumPy(sys.modules["numpy"])
    if is_a("cupy", "ndarray"):
        from ._numpy import CuPy

        return CuPy(sys.modules["cupy"])
    if is_a("torch", "Tensor"):
        from ._torch import Torch

        return Torch()
    if is_a("jax", "Array") or is_a("jax.core", "Tracer"):
        from ._jax import Jax

        return Jax()
    raise TypeError(f"radixlab takes NumPy, PyTorch, CuPy and JAX arrays, not {kind.__qualname__}")
