"""Finds the library of an array. Imports none that the caller has not imported."""

import functools
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

from ._library import Library

Function = TypeVar("Function", bound=Callable[..., Any])


def through_library(function: Function) -> Function:
    """Makes a function run inside Library.call, for the library of its first argument."""
    first = function.__code__.co_varnames[0]

    @functools.wraps(function)
    def wrapper(*arguments: Any, **options: Any) -> Any:
        array = arguments[0] if arguments else options.get(first)
        return library_of(array).call(array, function, arguments, options)

    return cast(Function, wrapper)


def library_of(array: object) -> Library:
    kind: type = type(array)
    compiler = sys.modules.get("torch.compiler")  # which warns of any cache that it traces
    return (library_of_type.__wrapped__ if compiler and compiler.is_compiling() else library_of_type)(kind)


@functools.lru_cache(maxsize=256)
def library_of_type(kind: type) -> Library:
    def is_a(module: str, name: str) -> bool:
        return issubclass(kind, getattr(sys.modules.get(module), name, ()))

    if is_a("numpy", "ndarray"):
        from ._numpy import NumPy

        return NumPy(sys.modules["numpy"])
    if is_a("cupy", "ndarray"):
        from ._cupy import CuPy

        return CuPy()
    if is_a("torch", "Tensor"):
        from ._torch import Torch

        return Torch()
    if is_a("jax", "Array") or is_a("jax.core", "Tracer"):
        from ._jax import Jax

        return Jax()
    message = f"radixlab takes NumPy, PyTorch, CuPy and JAX arrays, not {kind.__qualname__}"
    raise TypeError(message + advice_for(kind))


def advice_for(kind: type) -> str:
    package = kind.__module__.partition(".")[0]
    if package == "pyarrow":
        return "; pass column.to_numpy(zero_copy_only=False)"
    return "; pass column.to_numpy()" if package in ("pandas", "polars") else ""
